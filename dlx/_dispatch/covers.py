"""The search of a cover. It imports the engines, and with them numpy, only when it begins."""

import math
import operator
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from dlx._cover.engines import CHOICES, is_compiled
from dlx._cover.engines.tiny import first_solutions
from dlx._cover.model.holdings import is_boolean
from dlx._cover.model.parts import Solution
from dlx._cover.model.problem import ExactCover, labels_of, plain_obstacle
from dlx._cover.results import Estimate, Optimum, Refutation
from dlx._cover.solver.progress import Meter
from dlx._dispatch.base import Search, Settings
from dlx._system.resources import usable_cores
from dlx._system.watchdog import within
from dlx.errors import UsageError, shown
from dlx.limits import Limits

if TYPE_CHECKING:
    from dlx._cover.solver.job import Job
    from dlx._cover.solver.race import Race

_FEW = 1000  # so many solutions are better sought one by one than counted
_EXPLAINING = 300_000_000  # work, for the reason behind what a search has proved


class CoverSearch(Search):
    def __init__(self, problem: ExactCover, settings: Settings, limits: Limits):
        super().__init__(settings, limits)
        if settings.engine not in CHOICES:
            raise UsageError(
                f"the engine {settings.engine} is for state spaces, and this is a cover"
            )
        if settings.distinct and settings.symmetries is None:
            raise UsageError(
                'distinct solutions need symmetries to tell them by; give some, or "auto"'
            )
        self.problem = problem
        self._take = _indices(settings.take, "take", problem)
        self._omit = _indices(settings.omit, "omit", problem)
        self._job: Job | None = None
        self._method, self._meter = "", Meter(settings.progress)

    @property
    def engine(self) -> str:
        return self.method.partition(" (")[0]

    @property
    def method(self) -> str:
        return self._method or (self._race.name if self._race else self.settings.engine)

    def story(self) -> Iterable[str]:
        return self._race.story() if self._race else ()

    def obstacle(self) -> str | None:
        return plain_obstacle(self.problem)

    def sizes(self) -> dict[str, int]:
        problem = self.problem
        return {"items": len(problem.primary) + len(problem.secondary), "options": len(problem)}

    def cover(self) -> "CoverSearch":
        return self

    def answer(self, options: Iterable[int]) -> Any:
        return labels_of(self.problem, options)

    def refutation(self) -> Refutation | None:
        """Once a search has found no solution, it gets only a little more work."""
        if self._job is None:
            return self._begin().refutation(math.inf)
        return self._job.refutation(max(_EXPLAINING, self._race.work / 4 if self._race else 0))

    def sample(self, size: int, seed: int | None) -> list[Solution]:
        from dlx._cover.solver.questions.sample import AllSolutions

        return AllSolutions(self._begin(), self._meter).sample(size, seed)

    def frequencies(self) -> list[int]:
        from dlx._cover.solver.questions.sample import AllSolutions

        return AllSolutions(self._begin(), self._meter).frequencies()

    def tally(self, values: Sequence[int]) -> Counter[int]:
        from dlx._cover.solver.questions.tally import tally

        return tally(self._begin(), values, self._meter)

    def ranked(self, limit: int | None, unproved: "list[Optimum]") -> Iterator[Optimum]:
        """Of options. If it is stopped, `unproved` gets the best that it has not yielded."""
        from dlx._cover.solver.questions.cheapest import Cheapest

        cheapest = Cheapest(self._begin(), self.problem.costs, self._meter)
        try:
            yield from map(
                cheapest.priced, islice(self._kept(cheapest.in_order(limit or 1)), limit)
            )
        finally:
            unproved += cheapest.waiting
            self.bound, self._method = cheapest.ranking.cost_and_bound[1], cheapest.ranking.method

    def options(self, limit: int | None) -> Iterator[Solution]:
        """The solutions, as indices."""
        yield from self._tried_in_python(limit) or self._listed(limit)

    def _tried_in_python(self, limit: int | None) -> list[Solution] | None:
        settings = self.settings
        if not settings.tries_python or settings.cover_only or limit is None or limit > _FEW:
            return None
        self.limits.check()
        return first_solutions(self.problem, limit)

    def _listed(self, limit: int | None) -> Iterator[Solution]:
        from dlx._cover.reasoning.symmetry.table import Group
        from dlx._cover.solver.questions.solutions import solutions

        job, sought = self._begin(), limit if limit is not None and limit <= _FEW else 1
        if self.settings.distinct and not isinstance(job.group, Group) and job.group.order > 1:
            from dlx._cover.solver.questions.classes import Classes

            yield from Classes(job, self._meter)
        else:
            yield from self._kept(solutions(job, sought, self._meter))

    def without(self, option: int, limits: Limits) -> "CoverSearch":
        """A new search, of the solutions that lack an option."""
        return CoverSearch(self.problem, self._omitting(option), limits)

    def _omitting(self, option: int) -> Settings:
        return replace(self.settings, omit=[*self._omit, option], progress=None)

    def _kept(self, found: Iterable[Solution]) -> Iterable[Solution]:
        assert self._job is not None
        is_merging = self.settings.distinct and self._job.group.order > 1
        return self._job.group.one_of_each(found) if is_merging else found

    def _solutions(self, limit: int | None) -> Iterator[tuple[Any, ...]]:
        return map(self.answer, self.options(limit))

    def _count(self, limit: int | None) -> None:
        from dlx._cover.solver.questions.count import Count

        settings = self.settings
        if limit is not None and limit <= _FEW and settings.is_here_and_now:
            super()._count(limit)
            return
        count = Count(self._begin(), settings.distinct, settings.checkpoint)
        try:
            self.complete = count.run(limit, settings.progress, settings.cluster)
        finally:
            self.found = count.found

    def _estimate(self, seconds: float) -> Estimate:
        from dlx._cover.solver.questions.estimate import estimate

        return estimate(self._begin(), self.settings.distinct, seconds)

    @property
    def _race(self) -> "Race | None":
        return self._job.latest if self._job else None

    def _begin(self) -> "Job":
        from dlx._cover.solver.job import Job
        from dlx._cover.solver.tasks.runner import Goal

        settings = self.settings
        threads = settings.threads or usable_cores()
        goal = Goal(settings.engine, threads, self.limits, settings.uses_symmetry)
        declared = None if isinstance(settings.symmetries, str) else settings.symmetries
        asked = declared, goal, self._take, self._omit
        self._job = within(self.limits, lambda: Job(self.problem, *asked))
        return self._job


class QuickSearch(CoverSearch):
    """It plans nothing until a first try has failed. Nothing is known of how that went."""

    def options(self, limit: int | None) -> Iterator[Solution]:
        tried = self._try(_FEW if limit is None else limit)
        if tried and (tried[0] < _FEW or tried[0] == limit):
            yield from tried[1]
        else:
            yield from super().options(limit)

    def _count(self, limit: int | None) -> None:
        if (limit is None or limit > _FEW) and (tried := self._try(0)):
            self.found, self.complete = tried[0], True
        else:
            super()._count(limit)

    def _try(self, wanted: int) -> tuple[int, list[Solution]] | None:
        if not self.settings.is_plain or not is_compiled():
            return None
        from dlx._cover.engines.links.quick import quickly

        self.limits.check()
        return quickly(self.problem, self._take, self._omit, min(wanted, _FEW))


def _indices(given: Sequence[int], name: str, problem: ExactCover) -> list[int]:
    """Sorted, and each once."""
    mend = "give a list of the indices that `add` returns"
    if any(map(is_boolean, given)):
        raise UsageError(f"{name} holds booleans; {mend}, and not a mask")
    try:
        indices = sorted({*map(operator.index, given)})
    except TypeError:
        raise UsageError(f"{name} holds something that is no index; {mend}") from None
    for index in indices[:1] + indices[-1:]:
        if not 0 <= index < len(problem):
            options = f"the options are numbered below {len(problem):,}, from 0"
            raise UsageError(f"{name} holds {shown(index)}, but {options}")
    return indices
