"""HiGHS's own branch and cut, as a rival. Its solutions are checked, and its proofs are doubted."""

import math

import numpy as np

from dlx import _highs
from dlx._cover.matrix import Matrix, offsets
from dlx._run.cheapest.branching import PROGRAMME_BITS
from dlx._run.cheapest.ranking import Ranking

_LARGEST_WEIGHT = 1000
_DWARFED = 100  # a solution's floats are lost in HiGHS's tolerance beside a cost so many times them
_ROUNDING = 1e-5


class IntegerRival:
    def __init__(self, matrix: Matrix, ranking: Ranking):
        self._matrix, self._ranking = matrix, ranking
        self._divisor = 1 << max(ranking.costs.largest.bit_length() - PROGRAMME_BITS, 0)
        costs = [ranking.costs.whole[k] / self._divisor for k in matrix.option_numbers.tolist()]
        self._has_erred = False
        self.search = _highs.IntegerSearch(
            _programme(matrix, costs), matrix.height, ranking.wanted, self._offer
        )

    def tell_bound(self) -> None:
        """As far as it can be trusted."""
        search, ranking = self.search, self._ranking
        if self._is_reliable and search.has_proved:
            ranking.floor = math.inf
        elif self._is_reliable and ranking.wanted == 1 and math.isfinite(search.bound):
            bound = math.floor(search.bound - _ROUNDING * (1 + abs(search.bound))) * self._divisor
            ranking.floor = max(ranking.floor, min(bound, ranking.cutoff))

    @property
    def _is_reliable(self) -> bool:
        """Whether a saving that counts is far larger than its tolerances."""
        costs, best = self._ranking.costs, self._ranking.best
        if self._has_erred or not best or self._matrix.heaviest.max(initial=1) > _LARGEST_WEIGHT:
            return False
        bulk = costs.bulk(best[0][1])
        return self._divisor == 1 or (costs.are_floats and _DWARFED * bulk > costs.largest)

    def _offer(self, chosen: list[int]) -> None:
        if self._matrix.is_solved_by(chosen):
            self._ranking.offer(self._matrix.named(chosen))
        else:
            self._has_erred = True


def _programme(matrix: Matrix, costs: list[float]) -> _highs.Programme:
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
    return _highs.Programme(
        costs=np.append(costs, np.zeros(len(kinds))),
        most=np.ones(matrix.height + len(kinds)),
        starts=offsets(np.bincount(columns)),
        rows=rows[order],
        values=np.concatenate(values)[order],
        low=np.concatenate([matrix.low, spare, np.full(len(needs), -np.inf)]),
        high=np.concatenate([matrix.high, spare + 1, np.zeros(len(needs))]),
    )
