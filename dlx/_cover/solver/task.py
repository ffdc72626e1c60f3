"""Anything that takes turns."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any


class Task(ABC):
    """A computation that goes on in turns, and counts its own work."""

    work: float = 0
    """Done so far."""
    entry_work: float = 0
    """What it would take to begin. Its first turn waits until its share has covered that."""
    is_over = False
    may_fail = False
    """Whether others can go on without it. If so, its MemoryError is only a result."""

    @abstractmethod
    def advance(self, work: int) -> Any:
        """Do about so much more, and add it to `work`. A result other than None ends the round."""

    @property
    def share(self) -> float:
        """Tasks get work in proportion to this."""
        return 1.0

    @property
    def capacity(self) -> int:
        """How many threads may advance it at once."""
        return 1


class Steps(Task):
    """A generator as a task. It yields the work of each step."""

    def __init__(self, steps: Iterator[float], share: float = 1.0, entry_work: float = 0):
        self._steps, self.weight, self.entry_work = steps, share, entry_work

    @property
    def share(self) -> float:
        return self.weight

    def advance(self, work: int) -> "Steps":
        """One step, however long. It ends the round, so that the caller sees what has changed."""
        spent = next(self._steps, None)
        self.work, self.is_over = self.work + (spent or 1), spent is None
        return self
