"""Tasks that look for a few solutions, and have no forecast: restarts, and local search."""

import math

import numpy as np

from dlx._cover.engines import tabu
from dlx._cover.engines.interface import Engine, Walk, walk_work
from dlx._cover.engines.restarts import Restarts, luby
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Part, Solution
from dlx._cover.model.ranking import Ranking
from dlx._cover.solver import tuning
from dlx._cover.solver.forecast import least_share
from dlx._cover.solver.tasks.runner import Goal, Runner, Start
from dlx._cover.solver.tasks.search import Search

_RUN = 300  # set-ups of local search, in the shortest run


class Restarting(Search):
    """It may list a solution twice."""

    @property
    def share(self) -> float:
        return self.promise * least_share() * (tuning.RESTARTS if self.goal.is_seeking else 0.1)

    @property
    def capacity(self) -> int:
        return 1

    def _walk_of(self, engine: Engine, part: Part) -> Walk:
        return Restarts(engine, part)


class LocalSearch(Runner):
    """With a ranking, it seeks only the solutions that get in."""

    name = "tabu (local search)"

    def __init__(self, matrix: Matrix, goal: Goal, ranking: Ranking | None = None):
        super().__init__(goal, Start(), 2 * walk_work(matrix))
        self.matrix, self._ranking = matrix, ranking
        self._state: tabu.Tabu | None = None
        self._runs, self._scale = 0, 1

    @property
    def share(self) -> float:
        if self._ranking:
            return tuning.IMPROVING
        return least_share() * (tuning.LOCAL_SEARCH if self.goal.is_seeking else 0.1)

    @property
    def is_needed(self) -> bool:
        return self.goal.known <= tuning.FEW

    def advance(self, work: int) -> list[Solution] | None:
        matrix, state = self.matrix, self._state
        if state is None or state.work > _RUN * walk_work(matrix) * luby(self._runs):
            state = self._state = self._restart()
        if self._ranking and self._ranking.cutoff < math.inf:
            state.cutoff = (2 * int(self._ranking.cutoff) + 1) / (2 * self._scale)
        before, steps = state.work, state.steps
        is_solved = tabu.search(state, before + work)
        self.work += state.work - before + tuning.WORK_PER_TURN
        self.nodes += state.steps - steps
        if not is_solved:
            return None
        self.work += walk_work(matrix)
        chosen = np.flatnonzero(state.is_chosen).tolist()
        assert matrix.is_solved_by(chosen)
        return [list(matrix.named(chosen))]

    def _restart(self) -> tabu.Tabu:
        self._runs, costs = self._runs + 1, None
        if self._ranking:
            whole = [self._ranking.costs.whole[k] for k in self.matrix.option_numbers.tolist()]
            sizes = sorted(abs(cost) for cost in whole if cost) or [1]
            self._scale = max(sizes[len(sizes) // 2], sum(sizes) >> 200)
            costs = np.array([cost / self._scale for cost in whole])
        return tabu.Tabu(self.matrix, self._runs << 40, costs)
