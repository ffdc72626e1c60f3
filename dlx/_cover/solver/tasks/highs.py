"""HiGHS's own branch and cut. Its solutions are checked, and its proofs are doubted.

It runs in a child process, whose work cannot be counted, so the clock stands in for that.
"""

import math
from time import perf_counter
from typing import Self

from dlx._cover.highs.covers import programme_of
from dlx._cover.highs.integer import CAN_PAUSE, IntegerSearch
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.ranking import Ranking
from dlx._cover.solver import tuning
from dlx._cover.solver.schedule import Task
from dlx._cover.solver.tasks.bounding import PROGRAMME_BITS
from dlx._cover.solver.tasks.runner import Goal
from dlx._system.watchdog import within

_TURN_SECONDS, _WORK_PER_SECOND = 0.03, 1e9
_LARGEST_WEIGHT = 1000
_DWARFED = 100  # a solution's floats are lost in HiGHS's tolerance beside a cost so many times them
_ROUNDING = 1e-5


class BranchAndCut(Task):
    """It takes one of the goal's threads. If there is only one, it runs while that waits."""

    def __init__(self, matrix: Matrix, ranking: Ranking, goal: Goal):
        self._matrix, self._ranking, self._goal, self._threads = matrix, ranking, goal, goal.threads
        self.entry_work = tuning.HEAD_START + 1000 * len(matrix.items)
        self.is_over = not CAN_PAUSE and goal.threads == 1
        self._search: IntegerSearch | None = None
        self._largest = self._divisor = 1
        self._optima = set[tuple[int, ...]]()
        self._floor = -math.inf  # it claims that no solution but its optima costs less
        self._has_erred = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._search:
            self._search.stop()
            self._take_reports(self._search)

    @property
    def share(self) -> float:
        """The longer a search lasts, the likelier it is that only cutting planes can end it."""
        growth = min(self.work / _WORK_PER_SECOND, tuning.HIGHS_GROWTH) if self._is_reliable else 0
        return tuning.HIGHS * (1 + growth)

    def advance(self, work: int) -> bool:
        search = self._search = self._search or within(self._goal.limits, self._begin)
        started = perf_counter()
        search.resume()
        if self._threads == 1:
            search.has_ended.wait(_TURN_SECONDS)
            search.pause()
        self.work += _WORK_PER_SECOND * max(perf_counter() - started, _TURN_SECONDS)
        self.is_over = search.has_ended.is_set()
        self._goal.threads = self._threads if self.is_over else max(self._threads - 1, 1)
        self._take_reports(search)
        ranking = self._ranking
        if ranking.claimed_floor > ranking.cutoff or ranking.claimed_floor == math.inf:
            ranking.prove(ranking.claimed_floor, "HiGHS (branch and cut)")
        return True

    def _begin(self) -> IntegerSearch:
        matrix, ranking = self._matrix, self._ranking
        whole = [ranking.costs.whole[option] for option in matrix.option_numbers.tolist()]
        self._largest = max(map(abs, whole), default=0)
        self._divisor = 1 << max(self._largest.bit_length() - PROGRAMME_BITS, 0)
        programme = programme_of(matrix, [cost / self._divisor for cost in whole])
        return IntegerSearch(programme, matrix.height, ranking.wanted)

    def _take_reports(self, search: IntegerSearch) -> None:
        """Offer its solutions to the ranking, and its bound as far as that can be trusted."""
        ranking, reports = self._ranking, search.reports
        while reports:
            kind, value = reports.popleft()
            if kind == "bound":
                self._floor = max(self._floor, self._rounded_down(value))
            elif not self._matrix.is_solved_by(value):
                self._has_erred = True
            else:
                ranking.offer(options := tuple(sorted(self._matrix.named(value))))
                self._test_floor(total := ranking.costs.total(options), options)
                if kind == "optimum":
                    self._optima.add(options)
                    self._floor = max(self._floor, total)
        for total, options in ranking.best:
            self._test_floor(total, options)
        ranking.claimed_floor = self._floor if self._is_reliable else -math.inf

    def _test_floor(self, total: int, options: tuple[int, ...]) -> None:
        if total < self._floor and options not in self._optima:
            self._has_erred |= total + self._ranking.costs.least_saving(options) <= self._floor

    def _rounded_down(self, bound: float) -> float:
        if bound == math.inf:
            return bound
        return math.floor(bound - _ROUNDING * (1 + abs(bound))) * self._divisor

    @property
    def _is_reliable(self) -> bool:
        """Whether a saving that counts is far larger than its tolerances."""
        costs, best = self._ranking.costs, self._ranking.best
        if self._has_erred or not best or self._matrix.heaviest.max(initial=1) > _LARGEST_WEIGHT:
            return False
        bulk = costs.bulk(best[0][1])
        return self._divisor == 1 or (costs.are_floats and _DWARFED * bulk > self._largest)
