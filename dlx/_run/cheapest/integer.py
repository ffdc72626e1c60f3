"""HiGHS's own branch and cut, as a rival. Its solutions are checked, and its proofs are doubted."""

import math

import numpy as np

from dlx._cover import highs
from dlx._cover.highs.integer import IntegerSearch
from dlx._cover.model.matrix import Matrix, offsets
from dlx._run.cheapest.branching import PROGRAMME_BITS
from dlx._run.cheapest.ranking import Ranking

_LARGEST_WEIGHT = 1000
_DWARFED = 100  # a solution's floats are lost in HiGHS's tolerance beside a cost so many times them
_ROUNDING = 1e-5


class IntegerRival:
    def __init__(self, matrix: Matrix, ranking: Ranking):
        self._matrix, self._ranking = matrix, ranking
        whole = [ranking.costs.whole[option] for option in matrix.option_numbers.tolist()]
        self._largest = max(map(abs, whole), default=0)
        self._divisor = 1 << max(self._largest.bit_length() - PROGRAMME_BITS, 0)
        programme = _programme(matrix, [cost / self._divisor for cost in whole])
        self.search = IntegerSearch(programme, matrix.height, ranking.wanted)
        self._optima = set[tuple[int, ...]]()
        self._floor = -math.inf  # it claims that no solution but its optima costs less
        self._has_erred = False

    def take_reports(self) -> None:
        """Offer its solutions to the ranking, and its bound as far as that can be trusted."""
        ranking, reports = self._ranking, self.search.reports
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


def _programme(matrix: Matrix, costs: list[float]) -> highs.Programme:
    """Each (item, colour) is a further column, which uses the item, and which its options need."""
    is_colored = matrix.colored
    codes = matrix.items[is_colored].astype(np.int64) << 32 | matrix.values[is_colored]
    kinds, kind = np.unique(codes, return_inverse=True)
    needs, rows = matrix.width + np.arange(len(codes)), matrix.items.copy()
    rows[is_colored] = needs
    columns = np.concatenate(
        [matrix.owners, matrix.height + np.append(kind, np.arange(len(kinds)))]
    )
    rows = np.concatenate([rows, needs, kinds >> 32])
    values = (
        np.where(is_colored, 1, matrix.values.clip(1)),
        -np.ones(len(kind)),
        np.ones(len(kinds)),
    )
    order, spare = columns.argsort(kind="stable"), np.zeros(matrix.width - matrix.primary)
    return highs.Programme(
        costs=np.append(costs, np.zeros(len(kinds))),
        most=np.ones(matrix.height + len(kinds)),
        starts=offsets(np.bincount(columns)),
        rows=rows[order],
        values=np.concatenate(values)[order],
        low=np.concatenate([matrix.low, spare, np.full(len(needs), -np.inf)]),
        high=np.concatenate([matrix.high, spare + 1, np.zeros(len(needs))]),
    )
