"""What the tasks of a race have in common, and two that only reason: presolve and refutation."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dlx._cover.engines.interface import Engine, Sieve, walk_work
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Ledger, Part, Solution
from dlx._cover.reasoning.refuting.refuter import Refuter
from dlx._cover.solver import tuning
from dlx._cover.solver.forecast import least_share
from dlx._cover.solver.schedule import Task
from dlx._system.watchdog import within
from dlx.limits import Limits


@dataclass(eq=False, repr=False)
class Goal:
    """What a race is asked, and what is known so far. It changes only between rounds."""

    engine: str
    threads: int
    limits: Limits
    uses_symmetry: bool = True
    is_listing: bool = False
    is_seeking: bool = False  # the next solution matters more than the end
    wanted: int = 1  # how many solutions one turn may list
    enough: float = math.inf  # a count may stop there
    configure: Callable[[Engine], object] | None = None
    """It is called with each engine, and no other than those asked for may stand in."""
    sieve: Sieve | None = None
    """Only the solutions that pass it count, so only the engines that visit each can enter."""
    known: int = 0  # so many solutions are known to exist, counted with their weights
    work_left: float = 0  # by the leader's forecast


class Start(NamedTuple):
    """Where a search begins."""

    ledger: Ledger = Ledger(0, [Part()])
    work: float = 0  # what earlier runs have spent on the ledger
    note: str = ""
    is_partial: bool = False  # it counts all solutions, but holds only some, thanks to symmetry
    divide: Callable[[Engine], Sequence[Part]] | None = None
    """If given, the parts for an engine to search in place of the ledger's."""


class Runner(Task):
    """A task in a race. Its result is a list of solutions, or an empty one to ask for notice."""

    may_fail = True
    name: str
    nodes = total = 0
    is_done = False  # it has accounted for all the solutions
    holds_all = False  # if it is done, it has also listed them

    def __init__(self, goal: Goal, start: Start, entry_work: float):
        self.goal, self.start, self.entry_work = goal, start, entry_work

    @property
    def is_needed(self) -> bool:
        """For a listing, one that does not hold all solutions can only show that there is none."""
        is_futile = self.goal.is_listing and self.goal.known and not self.holds_all
        return not is_futile and (self.is_done or not self.is_over)

    @property
    def work_kept(self) -> float:
        """How much work its ledger would spare a later run."""
        return -1

    def ledger(self) -> Ledger:
        """Only between rounds."""
        return Ledger(0, []) if self.is_done else self.start.ledger


class Presolve(Runner):
    """Each turn may take as much as all those before, and leaves a smaller `matrix`."""

    name, holds_all = "presolve", True

    def __init__(self, matrix: Matrix, goal: Goal):
        super().__init__(goal, Start(), 0)
        self.matrix = self._whole = matrix

    @property
    def share(self) -> float:
        return tuning.PRESOLVE * least_share()

    def advance(self, work: int) -> list[Solution]:
        from dlx._cover.reasoning.presolve import reduce

        before, limits, budget = self.matrix, self.goal.limits, self.work + walk_work(self.matrix)
        left, spent, self.is_over = within(limits, lambda: reduce(before, budget, limits))
        self.work += spent
        if left is not before:  # in the one form that a checkpoint can name
            self.matrix = self._whole.subset(left.option_numbers, left.item_numbers)
        return []


class Refutation(Runner):
    """It looks for weights on the items that show that there is no solution."""

    name = "refutation (weights on the items)"

    def __init__(self, refuter: Refuter, goal: Goal):
        super().__init__(goal, Start(), 2 * walk_work(refuter.matrix))
        self._refuter = refuter

    @property
    def share(self) -> float:
        return tuning.REFUTATION * least_share()

    @property
    def is_needed(self) -> bool:
        return super().is_needed and not self.goal.known

    def advance(self, work: int) -> list[Solution] | None:
        before = self._refuter.work
        self.is_over = self._refuter.advance(work).is_over
        self.is_done = self._refuter.found is not None
        self.work += self._refuter.work - before + tuning.WORK_PER_TURN
        return [] if self.is_over else None
