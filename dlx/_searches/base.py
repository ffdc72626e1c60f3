"""What every search is told, and what it can do."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, TypeAlias

from dlx._engines import CHOICES as ENGINES
from dlx._run.reports import Estimate, Progress
from dlx.errors import Stopped, UsageError
from dlx.limits import Limits

Symmetries: TypeAlias = Iterable[Mapping[Any, Hashable]] | Literal["auto"]

MAX_THREADS = 1024
ESTIMATE_SECONDS = 3.0


@dataclass(frozen=True)
class Settings:
    engine: str = "auto"
    threads: int | None = None
    distinct: bool = False
    symmetries: Symmetries | None = None
    progress: Callable[[Progress], object] | None = None
    checkpoint: str | os.PathLike[str] | None = None
    cluster: Any = None
    uses_symmetry: bool = True
    """To cut the search down. It has no bearing on what is distinct."""

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise UsageError(f"engine must be one of {', '.join(ENGINES)}, not {self.engine!r}")
        if isinstance(self.symmetries, str) and self.symmetries != "auto":
            raise UsageError(f'symmetries must be renamings or "auto", not {self.symmetries!r}')
        if self.threads is not None:
            if self.threads not in range(1, MAX_THREADS + 1):
                raise UsageError(f"threads must be from 1 to {MAX_THREADS}, not {self.threads!r}")
            object.__setattr__(self, "threads", int(self.threads))  # it may be 2.0

    @property
    def cover_only(self) -> list[str]:
        """The settings in use that only the exact-cover engine has."""
        used = {
            "engine": self.engine != "auto",
            "distinct": self.distinct,
            "checkpoint": self.checkpoint is not None,
            "cluster": self.cluster is not None,
        }
        return [name for name, is_used in used.items() if is_used]


class Search(ABC):
    """Used once. `found` stays true even if it ends before it is `complete`."""

    def __init__(self, settings: Settings, limits: Limits):
        self.settings = settings
        self.limits = limits
        self.found = 0
        self.complete = False

    @property
    @abstractmethod
    def engine(self) -> str:
        """What has searched."""

    @property
    def method(self) -> str:
        """The engine, and how it went about it."""
        return self.engine

    @abstractmethod
    def _solutions(self, limit: int | None) -> Iterator[Any]: ...

    def _count(self, limit: int | None) -> None:
        for _ in self.solutions(limit):
            pass

    def solutions(self, limit: int | None = None) -> Iterator[Any]:
        with self._counted():
            for solution in islice(
                self._solutions(limit), limit if limit is None else min(limit, 2**62)
            ):
                self.found += 1
                yield solution
                if self.found != limit:
                    self.limits.check()
            self.complete = self.found != limit

    def count(self, limit: int | None = None) -> int:
        with self._counted():
            self._count(limit)
        if limit is not None and self.found > limit:
            self.found, self.complete = limit, False
        return self.found

    def estimate(self) -> Estimate:
        return self._estimate(min(ESTIMATE_SECONDS, self.limits.seconds_left / 2))

    def _estimate(self, seconds: float) -> Estimate:
        raise UsageError("only exact-cover problems can be estimated")

    def obstacle(self) -> str | None:
        """Why there is no solution, where that is plain without a search."""
        return None

    def sizes(self) -> dict[str, int]:
        return {}

    def story(self) -> Iterable[str]:
        """What was tried, and how it fared."""
        return ()

    @contextmanager
    def _counted(self) -> Iterator[None]:
        try:
            yield
        except Stopped as stop:
            stop.count = self.found = max(self.found, stop.count)
            raise
