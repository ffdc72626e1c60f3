"""A sweep that draws a diagram of all the solutions, from which the cheapest can be read."""

import math

import numpy as np

from dlx._cover import engines
from dlx._cover.engines.sweep.diagram import Diagram
from dlx._cover.engines.sweep.engine import Sweeping
from dlx._cover.engines.sweep.walk import DrawingSweep
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.ranking import Ranking
from dlx._cover.solver import tuning
from dlx._cover.solver.forecast import least_share, share_for
from dlx._cover.solver.schedule import Task
from dlx._cover.solver.tasks.runner import Goal
from dlx._system.watchdog import within


class DrawDiagram(Task):
    """Its result is the diagram. Given a ranking, it settles that too."""

    may_fail = True

    def __init__(self, kind: type[Sweeping], matrix: Matrix, goal: Goal, ranking: Ranking | None):
        self.engine: Sweeping | None = None
        self._kind, self._matrix, self._limits, self._ranking = kind, matrix, goal.limits, ranking
        self.entry_work, self._promise = kind.entry_work(matrix), kind.promise(matrix) or 1e-3
        self._sweep: DrawingSweep | None = None
        self._share = least_share()

    @classmethod
    def of_each_kind(
        cls, matrix: Matrix, goal: Goal, ranking: Ranking | None
    ) -> list["DrawDiagram"]:
        return [cls(kind, matrix, goal, ranking) for kind in engines.sweeps()]

    @property
    def share(self) -> float:
        return tuning.DIAGRAM * self._promise * self._share

    def advance(self, work: int) -> Diagram | None:
        sweep, self._sweep = self._sweep or within(self._limits, self._begin), None
        before, nodes = sweep.work, sweep.nodes
        sweep.advance(work)  # if it runs out of memory, it is let go
        self.work += sweep.work - before + tuning.WORK_PER_TURN
        self._limits.nodes += sweep.nodes - nodes
        if not sweep.done:
            self._sweep, self._promise = sweep, sweep.promise or self._promise
            self._share = share_for(self.work, sweep.work_left)
            return None
        self.is_over, diagram = True, sweep.diagram(self._limits)
        if self._ranking:
            self._rank(diagram, self._ranking)
        return diagram

    def _begin(self) -> DrawingSweep:
        if not (engine := self.engine or self._kind.prepare(self._matrix, 0, self._limits)[0]):
            raise MemoryError
        self.work, self.entry_work = self.entry_work, 0
        return engine.draw()

    def _rank(self, diagram: Diagram, ranking: Ranking) -> None:
        """Costs that are too large for a word are rounded down, which still gives a bound."""
        whole = [ranking.costs.whole[option] for option in self._matrix.option_numbers.tolist()]
        bits = (max(map(abs, whole), default=0) * self._matrix.max_depth).bit_length()
        shift, method = max(bits - 60, 0), f"memo ({self._kind.method})"
        for total, solution in diagram.by_cost(np.array([it >> shift for it in whole], np.int64)):
            ranking.offer(solution)
            ranking.prove(total << shift, method)
            if ranking.is_settled:
                return
        ranking.prove(math.inf, method)
