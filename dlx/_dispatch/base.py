"""What every search is told, and what it can do."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal, Protocol, Self, TypeAlias, TypeVar

from dlx._bar import Bar
from dlx._cover.engines import CHOICES
from dlx._cover.model.holdings import Cost
from dlx._cover.model.parts import Solution
from dlx._cover.model.problem import ExactCover
from dlx._cover.results import Estimate, Optimum, Reporter, SolutionClass
from dlx.errors import Stopped, UsageError
from dlx.limits import Limits, clock
from dlx.space import ENGINES as SPACE_ENGINES

Symmetries: TypeAlias = Iterable[Mapping[Any, Hashable]] | Literal["auto"]

ENGINES = CHOICES + SPACE_ENGINES
MAX_THREADS = 1024
ESTIMATE_SECONDS = 3.0
_VARIETY = 100
Found = TypeVar("Found")


@dataclass(frozen=True, eq=False, repr=False)
class Settings:
    """How one search is to be made."""

    engine: str = "auto"
    threads: int | None = None
    distinct: bool = False
    symmetries: Symmetries | None = None
    progress: Reporter | None = None
    checkpoint: str | os.PathLike[str] | None = None
    cluster: Any = None
    uses_symmetry: bool = True
    """To cut the search down. It has no bearing on what is distinct."""
    take: Sequence[int] = ()
    omit: Sequence[int] = ()
    rotations_only: bool = False  # mirror images are distinct
    apart: bool = False
    by: str | None = None  # what a count is split by
    tries_python: bool = False
    """For a process that wants a few solutions, and no word of how they were found."""
    seed: int | None = None
    gap: float = 0
    start: Sequence[Any] | None = None
    stats: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise UsageError(f"engine must be one of {', '.join(ENGINES)}, not {self.engine!r}")
        if isinstance(self.symmetries, str) and self.symmetries != "auto":
            raise UsageError(f'symmetries must be renamings or "auto", not {self.symmetries!r}')
        if not 0 <= self.gap < math.inf:
            raise UsageError(f"gap must be a share of the cost, 0 or more, not {self.gap!r}")
        if self.rotations_only:
            object.__setattr__(self, "distinct", True)
        if self.threads is not None:
            if self.threads not in range(1, MAX_THREADS + 1):
                raise UsageError(f"threads must be from 1 to {MAX_THREADS}, not {self.threads!r}")
            object.__setattr__(self, "threads", int(self.threads))  # it may be 2.0

    @property
    def cover_only(self) -> list[str]:
        """The settings in use that only the exact-cover engine has."""
        used = {
            f"the engine {self.engine}": self.engine not in ("auto", *SPACE_ENGINES),
            "distinct": self.distinct,
            "checkpoint": self.checkpoint is not None,
            "cluster": self.cluster is not None,
            "take": bool(self.take),
            "omit": bool(self.omit),
        }
        return [name for name, is_used in used.items() if is_used]

    @property
    def packing_only(self) -> list[str]:
        """The settings in use that need pieces in a figure."""
        used = {"apart": self.apart, "rotations only": self.rotations_only}
        used[f"a count by {self.by}"] = self.by in ("pieces", "empty")
        return [name for name, is_used in used.items() if is_used]

    @property
    def is_plain(self) -> bool:
        """Whether an answer is all that is asked for."""
        extras = self.distinct or self.symmetries or self.progress or self.seed is not None
        return self.engine == "auto" and not extras and self.stats is None and self.is_here_and_now

    @property
    def is_here_and_now(self) -> bool:
        return self.checkpoint is None and self.cluster is None


class Cover(Protocol):
    """It speaks of options by their indices."""

    problem: ExactCover
    bound: Cost

    def ranked(self, limit: int | None, unproved: list[Optimum[Any]]) -> Iterator[Optimum[Any]]: ...
    def orbits(self, limit: int | None) -> Iterator[tuple[Solution, int, int]]: ...
    def sample(self, size: int, seed: int | None) -> list[Solution]: ...
    def tally(self, values: Sequence[int]) -> Mapping[int, int]: ...


class Search(ABC):
    """Used once. `found` stays true even if it ends before it is `complete`."""

    def __init__(self, settings: Settings, limits: Limits):
        self.settings = settings
        self.limits = limits
        self.found = 0
        self.complete = False
        self.bound: Cost = -math.inf  # after `cheapest`: what no solution costs less than
        self.unproved: list[Optimum[Any]] = []
        """If `cheapest` was stopped: the best that it had still to yield."""
        self._started, self._method = clock(), ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if isinstance(self.settings.progress, Bar):
            self.settings.progress.hide()
        if self.settings.stats is not None:
            self.settings.stats.update(self.stats())

    def stats(self) -> dict[str, Any]:
        how = {"engine": self.engine, "method": self.method, "seconds": clock() - self._started}
        return self.facts() | {"nodes": self.limits.nodes} | how

    def closing(self, found: Iterator[Found]) -> Iterator[Found]:
        with self:
            yield from found

    @property
    def engine(self) -> str:
        return self.method.partition(" (")[0]

    @property
    def method(self) -> str:
        """What has searched, and in brackets how it went about it."""
        return self._method or self.settings.engine

    @abstractmethod
    def _solutions(self, limit: int | None) -> Iterator[Any]: ...

    def _count(self, limit: int | None) -> None:
        for _ in self.solutions(limit):
            pass

    def solutions(self, limit: int | None = None) -> Iterator[Any]:
        return self._tallied(self._solutions, limit)

    def cheapest(self, limit: int | None = None) -> Iterator[Optimum[Any]]:
        """In order of cost."""
        return self._tallied(self._cheapest, limit)

    def classes(self, limit: int | None = None) -> Iterator[SolutionClass[Any]]:
        orbits = () if self._is_ruled_out else self.cover().orbits(limit)
        found = (SolutionClass(self.answer(options), *orders) for options, *orders in orbits)
        return self._tallied(lambda _: found, limit)

    def random(self, size: int, seed: int | None) -> Iterator[Any]:
        """None, if there is no solution."""
        return self._tallied(lambda _: self._random(size, seed), size)

    def cover(self) -> "Cover":
        """The search that can answer what only an exact cover can be asked."""
        raise UsageError("only an exact-cover problem can be asked that, and this is a state space")

    def answer(self, options: Iterable[int]) -> Any:
        """What a solution of the cover is to the caller."""
        raise NotImplementedError

    def _varied(self, found: Iterator[Any]) -> Iterator[Any]:
        """For a search that knows no seed: its first solutions come in a random order."""
        if self.settings.seed is not None:
            from random import Random

            Random(self.settings.seed).shuffle(first := list(islice(found, _VARIETY)))
            yield from first
        yield from found

    def _random(self, size: int, seed: int | None) -> Iterator[Any]:
        return map(self.answer, () if self._is_ruled_out else self.cover().sample(size, seed))

    def _cheapest(self, limit: int | None) -> Iterator[Optimum[Any]]:
        if self._is_ruled_out:
            return
        cover, unproved = self.cover(), list[Optimum[Any]]()
        try:
            for found in cover.ranked(limit, unproved):
                yield replace(found, solution=self.answer(found.solution))
        except (Stopped, KeyboardInterrupt) as stop:
            self.bound = cover.bound
            self.unproved = [Optimum(self.answer(each.solution), each.cost) for each in unproved]
            vars(stop).update(best=next(iter(self.unproved), None), bound=self.bound)
            raise

    @property
    def _is_ruled_out(self) -> bool:
        """Whether it is plain, without a model, that there is no solution."""
        return False

    def _tallied(
        self, find: Callable[[int | None], Iterator[Any]], limit: int | None
    ) -> Iterator[Any]:
        limit = limit if limit is None else min(limit, 2**62)
        try:
            for solution in islice(find(limit), limit):
                self.found += 1
                yield solution
                if self.found != limit:
                    self.limits.check()
            self.complete = self.found != limit
        except Stopped as stop:
            self._note(stop)
            raise

    def count(self, limit: int | None = None) -> int:
        try:
            self._count(limit)
        except Stopped as stop:
            self._note(stop)
            raise
        if limit is not None and self.found > limit:
            self.found, self.complete = limit, False
        return self.found

    def count_by(self) -> dict[Any, int]:
        """By "cost", from the cheapest; or by "pieces" or "empty", from the rarest."""
        what = self.settings.by
        if not self.settings.is_here_and_now:
            raise UsageError(f"a count by {what} has no checkpoint and no cluster")
        counts = {} if self._is_ruled_out else self._count_by()
        self.found, self.complete = sum(counts.values()), True
        return dict(sorted(counts.items(), key=lambda row: row if what == "cost" else row[::-1]))

    def _count_by(self) -> Mapping[Any, int]:
        if self.settings.distinct or self.settings.apart:
            raise UsageError("a count by cost is of all the solutions, so it has no other filter")
        costs = self.cover().problem.costs
        for option, cost in enumerate(costs):
            if cost != int(cost):
                raise UsageError(
                    f"a count by cost needs whole costs, but option {option} costs {cost}; "
                    "give them in a smaller unit"
                )
        return self.cover().tally([int(cost) for cost in costs])

    def estimate(self) -> Estimate:
        return self._estimate(min(ESTIMATE_SECONDS, self.limits.seconds_left / 2))

    def _estimate(self, seconds: float) -> Estimate:
        raise UsageError("only exact-cover problems can be estimated")

    def obstacle(self) -> str | None:
        """Why there is no solution, where that is plain without a search."""
        return None

    def facts(self) -> dict[str, Any]:
        """The sizes of the model, and how each task fared."""
        return {}

    def _note(self, stop: Stopped) -> None:
        stop.count = self.found = max(self.found, stop.count)
