"""Branch and bound, on prices from a linear programme.

A *dive* searches for anything better than the best so far. Beside it, *passes* search up to a
threshold that rises from the bound. Those need only the few options of low reduced cost.
"""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from dlx._cover import highs
from dlx._cover.engines.bounding import Bounding, Pricing
from dlx._cover.engines.bounding.prices import HUGE, highest_price
from dlx._cover.engines.interface import walk_work
from dlx._cover.model.matrix import Matrix, Words
from dlx._cover.model.ranking import METHOD, Ranking
from dlx._cover.solver import tuning
from dlx._cover.solver.schedule import Schedule, Steps
from dlx._cover.solver.tasks.runner import Goal, Start
from dlx._cover.solver.tasks.search import Search

PROGRAMME_BITS = 20  # in the largest cost that HiGHS is given

_STEP = 1_000_000  # work
_HEADROOM = 5  # bits by which a price may pass the largest cost
_OPENING = 1  # steps without prices, in which small problems end
_GROWTH = 2.5  # if a pass's work grows by less, the threshold's step doubles
_MOST_AT_ONCE = 2000
_TOO_DEAR = 32  # times the ceiling


class BranchAndBound:
    """Its two `tasks` end when the ranking is settled."""

    def __init__(self, matrix: Matrix, ranking: Ranking, goal: Goal):
        self.share_done, self._matrix, self._ranking, self._goal = 0.0, matrix, ranking, goal
        self._linear, self._highest = matrix.linear(), highest_price(matrix)
        own = [ranking.costs.whole[option] for option in matrix.option_numbers.tolist()]
        self._bits, self._dearest = max(map(abs, own), default=0).bit_length(), max(own, default=0)
        self._power = self._highest.bit_length() - _HEADROOM - self._bits
        """The kernel's costs are scaled by this power of two, and rounded down."""
        self._costs = np.zeros(len(ranking.costs.whole), np.int64)
        self._costs[matrix.option_numbers] = [_shifted(cost, self._power) for cost in own]
        self._prices: Words | None = None
        self.tasks = [Steps(self._dive(), tuning.PRICING), Steps(self._passes())]

    @property
    def is_too_coarse(self) -> bool:
        """Whether its scale is set by options that have turned out to be far too dear."""
        ample = max(1 << PROGRAMME_BITS, self._dearest // _TOO_DEAR)
        return self._ranking.ceiling < ample <= self._dearest

    def _dive(self) -> Iterator[float]:
        opening = self._search(self._matrix, np.zeros(self._linear.width, np.int64), math.inf)
        yield from islice(opening, _OPENING)
        self._prices = yield from self._best_prices()
        self.tasks[0].weight = tuning.DIVE
        yield from self._search(self._matrix, self._prices, math.inf)

    def _best_prices(self) -> Generator[float, None, Words]:
        matrix, prices = self._linear, np.zeros(self._linear.width)
        if highs.is_available():
            scale = 2.0 ** (self._power - min(PROGRAMME_BITS - self._bits, 0))
            costs, most = self._costs[self._matrix.option_numbers] / scale, np.ones(matrix.height)
            simplex = highs.Simplex(highs.Programme(costs, most, *matrix.arrays))
            while not simplex.is_over:
                yield simplex.advance(self._goal.limits)
            if simplex.is_optimal:
                prices = scale * simplex.prices
                if self._matrix.is_solved_by(chosen := simplex.chosen):
                    self._ranking.offer(self._matrix.named(chosen))
        return np.array(np.rint(prices.clip(-self._highest / 2, self._highest / 2)), np.int64)

    def _passes(self) -> Iterator[float]:
        while (prices := self._prices) is None:
            yield tuning.SHORTEST_TURN
        matrix, linear, ranking = self._matrix, self._linear, self._ranking
        reduced = self._costs[matrix.option_numbers] - linear.totals(prices)
        supply = np.bincount(linear.items, linear.values, linear.width).astype(np.int64)
        units = np.minimum(np.where(prices > 0, linear.low, linear.high), supply)
        bound = int(prices @ units + reduced.clip(max=0).sum())
        ranking.prove(-_shifted(-bound, -self._power), METHOD)
        # The first step lets in about as many options as a quarter of the items.
        nearest = np.sort(reduced[reduced > 0])[: matrix.width].max(initial=0)
        step = _shifted(int(nearest), -self._power) // 4 + 1
        threshold, last_work = int(ranking.floor), 0.0
        while threshold < ranking.cutoff and self._scaled(threshold) < HUGE // 2:
            is_dear = reduced > self._scaled(threshold) - bound
            core, work = matrix.without(is_dear, np.zeros(matrix.width, np.bool_)), 0.0
            yield walk_work(matrix)
            for spent in self._search(core, prices, threshold):
                yield spent
                work += spent
            step *= 2 if work < _GROWTH * last_work else 1
            threshold, last_work = threshold + step, work

    def _search(self, matrix: Matrix, prices: Words, threshold: float) -> Iterator[float]:
        numbers, ranking, limits = self._matrix.item_numbers, self._ranking, self._goal.limits
        by_number = np.zeros(numbers.max(initial=0) + 1, np.int64)
        by_number[numbers[self._linear.item_numbers]] = prices
        goal = replace(self._goal, is_listing=True)
        search = Search(Bounding, matrix, Start(), goal)
        engine = Bounding(matrix, limits.memory, Pricing(self._costs, by_number, self._highest))
        search.prepared, search.review_at, search.may_fail = engine, math.inf, False
        schedule = Schedule([search], limits)
        while not search.is_done and not ranking.is_settled:
            engine.cutoff = self._scaled(min(threshold, ranking.cutoff))
            wanted = max(ranking.wanted - len(ranking.best), ranking.wanted // 8, 1)
            work, nodes, goal.wanted = search.work, search.nodes, min(wanted, _MOST_AT_ONCE)
            threads = self._goal.threads if work > tuning.WORK_ALONE else 1
            for _, solutions in schedule.round(_STEP * threads**2, threads):
                for solution in solutions:
                    ranking.offer(solution)
            limits.nodes += search.nodes - nodes
            if search.is_done:
                ranking.prove(threshold + 1, METHOD)
            if threshold == math.inf:
                self.share_done = search.share_done
            yield search.work - work

    def _scaled(self, cost: float) -> int:
        return HUGE // 2 if cost == math.inf else min(_shifted(int(cost), self._power), HUGE // 2)


def _shifted(number: int, power: int) -> int:
    return number << power if power >= 0 else number >> -power
