"""Tasks that do not search: presolve, and the refutation."""

from dlx._cover.engines.interface import walk_work
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Solution
from dlx._cover.reasoning.refuting.refuter import Refuter
from dlx._cover.solver import tuning
from dlx._cover.solver.forecast import least_share
from dlx._cover.solver.tasks.runner import Goal, Runner, Start
from dlx._system.watchdog import within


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
