"""dlx's own search for the cheapest: prices from a linear programme, then branch and bound.

A *dive* searches for anything better than the best so far. Beside it, *passes* search up to a
threshold that rises from the bound. Those need only the few options of low reduced cost.
"""

import math
from collections.abc import Generator, Iterator

import numpy as np

from dlx._cover import highs
from dlx._cover.engines.bounding import Bounding, Tariff
from dlx._cover.engines.bounding.prices import HUGE, highest_price
from dlx._cover.engines.interface import walk_work
from dlx._cover.model.matrix import Matrix, Words
from dlx._planning.race import Rules, Solo
from dlx._run.cheapest.ranking import Ranking
from dlx._run.crew import Crew

SLICE = 4_000_000  # work, for each thread
PROGRAMME_BITS = 20  # in the largest cost that HiGHS is given

_HEADROOM = 5  # bits by which a price may pass the largest cost
_OPENING = 1_000_000  # work without prices, in which small problems end
_DIVING = 2  # times the passes' work
_GROWTH = 2.5  # if a pass's work grows by less, the threshold's step doubles
_MOST_AT_ONCE = 2000
_TOO_DEAR = 32  # times the ceiling


class Branching:
    """`steps` yields the work that it does, and ends when the ranking is settled."""

    def __init__(self, matrix: Matrix, ranking: Ranking, rules: Rules):
        self.share_done, self.threads = 0.0, rules.threads
        self._matrix, self._ranking, self._rules = matrix, ranking, rules
        self._linear, self._highest = matrix.linear(), highest_price(matrix)
        own = [ranking.costs.whole[option] for option in matrix.option_numbers.tolist()]
        self._bits, self._dearest = max(map(abs, own), default=0).bit_length(), max(own, default=0)
        self._power = self._highest.bit_length() - _HEADROOM - self._bits
        """The kernel's costs are scaled by this power of two, and rounded down."""
        self._costs = np.zeros(len(ranking.costs.whole), np.int64)
        self._costs[matrix.option_numbers] = [_shifted(cost, self._power) for cost in own]
        self.steps = self._run()

    @property
    def is_too_coarse(self) -> bool:
        """Whether its scale is set by options that have turned out to be far too dear."""
        ample = max(1 << PROGRAMME_BITS, self._dearest // _TOO_DEAR)
        return self._ranking.ceiling < ample <= self._dearest

    def _run(self) -> Iterator[float]:
        opening = self._search(self._matrix, np.zeros(self._linear.width, np.int64), math.inf)
        yield from _for(_OPENING, opening)
        prices = yield from self._best_prices()
        dive, passes = self._search(self._matrix, prices, math.inf), self._passes(prices)
        while not self._ranking.is_settled:
            yield from _for(SLICE, passes)
            yield from _for(_DIVING * SLICE, dive)

    def _best_prices(self) -> Generator[float, None, Words]:
        matrix, prices = self._linear, np.zeros(self._linear.width)
        if highs.is_available():
            scale = 2.0 ** (self._power - min(PROGRAMME_BITS - self._bits, 0))
            costs, most = self._costs[self._matrix.option_numbers] / scale, np.ones(matrix.height)
            simplex = highs.Simplex(highs.Programme(costs, most, *matrix.arrays))
            while not simplex.is_over:
                yield simplex.advance(self._rules.limits)
            if simplex.is_optimal:
                prices = scale * simplex.prices
                if self._matrix.is_solved_by(chosen := simplex.chosen):
                    self._ranking.offer(self._matrix.named(chosen))
        return np.array(np.rint(prices.clip(-self._highest / 2, self._highest / 2)), np.int64)

    def _passes(self, prices: Words) -> Iterator[float]:
        matrix, linear, ranking = self._matrix, self._linear, self._ranking
        reduced = self._costs[matrix.option_numbers] - linear.totals(prices)
        supply = np.bincount(linear.items, linear.values, linear.width).astype(np.int64)
        units = np.minimum(np.where(prices > 0, linear.low, linear.high), supply)
        bound = int(prices @ units + reduced.clip(max=0).sum())
        ranking.floor = max(ranking.floor, -_shifted(-bound, -self._power))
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
        numbers, ranking, rules = self._matrix.item_numbers, self._ranking, self._rules
        by_number = np.zeros(numbers.max(initial=0) + 1, np.int64)
        by_number[numbers[self._linear.item_numbers]] = prices
        engine = Bounding(matrix, Tariff(self._costs, by_number, self._highest))
        crew = Crew(race := Solo(engine, rules))
        while not race.winner and not ranking.is_settled:
            engine.cutoff = self._scaled(min(threshold, ranking.cutoff))
            race.rules = rules._replace(threads=self.threads)
            work, nodes = race.work, race.nodes
            wanted = max(ranking.wanted - len(ranking.best), ranking.wanted // 8, 1)
            for turn in crew.work(min(wanted, _MOST_AT_ONCE), SLICE * self.threads / 4):
                for solution in turn.solutions:
                    ranking.offer(solution)
            rules.limits.nodes += race.nodes - nodes
            if race.winner:
                ranking.floor = max(ranking.floor, threshold + 1)
            if threshold == math.inf:
                self.share_done = race.leader.share_done
            yield race.work - work

    def _scaled(self, cost: float) -> int:
        return HUGE // 2 if cost == math.inf else min(_shifted(int(cost), self._power), HUGE // 2)


def _shifted(number: int, power: int) -> int:
    return number << power if power >= 0 else number >> -power


def _for(work: float, steps: Iterator[float]) -> Iterator[float]:
    """Some of the steps, until they have done so much work."""
    for spent in steps:
        yield spent
        if (work := work - spent) <= 0:
            break
