"""The cheapest solutions so far, ranked by whole costs that keep the order of the given ones.

Beside such a penalty the other costs are lost, in floats and in 64-bit words alike. But any
penalty that outweighs all the rest of a solution ranks the solutions in the same way.
"""

import bisect
import heapq
import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from dlx._cover.model.holdings import Cost
from dlx.errors import UsageError

_LEAST_PENALTY = 1 << 20
_MOST_MULTIPLES = 1 << 10  # of a penalty, in one cost
_MARGIN = 8  # times over that it must outweigh the rest

TOLERANCE = 10**9  # with floats, a solution counts as cheaper if it saves one part in so many
_MOST_DIGITS = 4000  # of the common denominator

METHOD = "bounding (reduced costs)"


class Penalty(NamedTuple):
    given: int
    shrunk: int


def shrink(costs: list[int], depth: int, are_floats: bool) -> tuple[list[int], list[Penalty]]:
    """The new costs, and the penalties from the largest down. No solution has over `depth`."""
    distinct = set(costs)
    penalty = _penalty(distinct, depth)
    # Floats are near multiples of each other through rounding alone, which is better ignored.
    if not penalty or (are_floats and not any(0 < 2 * abs(cost) < penalty for cost in distinct)):
        return costs, []
    parts = [_nearest(cost, penalty) for cost in costs]
    rests, lesser = shrink([rest for _, rest in parts], depth, are_floats)
    shrunk = 3 * sum(heapq.nlargest(depth, map(abs, rests))) + 1
    new = [times * shrunk + rest for (times, _), rest in zip(parts, rests, strict=True)]
    return new, [Penalty(penalty, shrunk), *lesser]


def restore(total: int, penalties: Sequence[Penalty]) -> int:
    """A solution's total, or a bound on it, in the costs that were given."""
    restored = 0
    for given, shrunk in penalties:
        times, total = _nearest(total, shrunk)
        restored += times * given
    return restored + total


def _penalty(costs: set[int], depth: int) -> int:
    """A number of which every cost is nearly a multiple, by Euclid's algorithm; or 0."""
    largest = penalty = max(map(abs, costs), default=0)
    while penalty >= max(_LEAST_PENALTY, largest // _MOST_MULTIPLES):
        rests = (abs(_nearest(cost, penalty)[1]) for cost in costs)
        if not (misfit := next((rest for rest in rests if _MARGIN * depth * rest > penalty), 0)):
            return penalty
        penalty = misfit
    return 0


def _nearest(number: int, divisor: int) -> tuple[int, int]:
    """As `divmod`, with the remainder that is nearest to 0."""
    times = (number + divisor // 2) // divisor
    return times, number - times * divisor


class WholeCosts:
    """A float is a fraction, so nothing is lost. No solution has more options than `depth`."""

    def __init__(self, given: Sequence[Cost], depth: int):
        self._types = set(map(type, given))
        self.are_floats = float in self._types
        ratios = [cost.as_integer_ratio() for cost in given]
        denominator = _common_denominator({below for _, below in ratios})
        whole = [above * (denominator // below) for above, below in ratios]
        common = math.gcd(*whole) or 1
        self._unit = Fraction(common, denominator)
        whole = [cost // common for cost in whole]
        self.whole, self._penalties = shrink(whole, max(depth, 1), self.are_floats)
        self.least = sum(cost for cost in self.whole if cost < 0)  # no solution costs less

    def total(self, solution: Iterable[int]) -> int:
        return sum(map(self.whole.__getitem__, solution))

    def bulk(self, solution: Iterable[int]) -> int:
        return sum(abs(self.whole[option]) for option in solution)

    def least_saving(self, solution: Iterable[int]) -> int:
        return 1 + self.are_floats * self.bulk(solution) // TOLERANCE

    def as_given(self, total: int) -> Cost:
        exact = restore(total, self._penalties) * self._unit
        if self.are_floats:
            return float(exact)
        if Fraction in self._types:
            return exact
        return _as_decimal(exact) if Decimal in self._types else int(exact)


def _common_denominator(denominators: set[int]) -> int:
    common, most = 1, 10**_MOST_DIGITS
    for each in denominators:
        if (common := math.lcm(common, each)) > most:
            cause = f"the costs have no common denominator of up to {_MOST_DIGITS:,} digits"
            raise UsageError(f"{cause}; round them")
    return common


def _as_decimal(number: Fraction) -> Decimal:
    """By its digits, since a division would round to the caller's precision."""
    places = 0
    while number.denominator > 1:
        number, places = 10 * number, places + 1
    sign, digits, _ = Decimal(number.numerator).as_tuple()
    return Decimal((sign, digits, -places))


class Ranking:
    def __init__(self, costs: WholeCosts, wanted: int, gap: float = 0):
        self.costs, self.wanted, self._gap = costs, wanted, gap
        self.best: list[tuple[int, tuple[int, ...]]] = []
        """Each one's total, and its options; the cheapest first."""
        self.cutoff: float = math.inf  # the most that a solution may cost to get in
        self.floor: float = costs.least  # the least that one can cost which has not been offered
        self.claimed_floor = -math.inf
        """The same, by HiGHS's word, which a later solution may show to be wrong."""
        self.offers, self.method = 0, METHOD

    @property
    def is_settled(self) -> bool:
        if self.floor > self.cutoff or self.floor == math.inf:
            return True
        if not self._gap or not self.best:
            return False
        cost, bound = (float(each or 0) for each in self.cost_and_bound)
        return cost - bound <= self._gap * abs(cost)

    @property
    def ceiling(self) -> float:
        """No dearer option is in any of the best solutions, now or later."""
        return self.best[-1][0] - self.costs.least if len(self.best) == self.wanted else math.inf

    @property
    def cost_and_bound(self) -> tuple[Cost | None, Cost]:
        least = self.best[0][0] if self.best else math.inf
        bound = min(max(self.floor, self.claimed_floor), self.cutoff + 1, least)
        cost = self.costs.as_given(int(least)) if self.best else None
        return cost, self.costs.as_given(int(bound)) if bound < math.inf else math.inf

    def prove(self, floor: float, method: str) -> None:
        if floor > self.floor and not self.is_settled:
            self.floor, self.method = floor, method

    def offer(self, solution: Iterable[int]) -> None:
        options = tuple(sorted(solution))
        entry = self.costs.total(options), options
        at = bisect.bisect_left(self.best, entry)
        if entry[0] <= self.cutoff and self.best[at : at + 1] != [entry]:
            self.best.insert(at, entry)
            del self.best[self.wanted :]
            self.offers += 1
            if len(self.best) == self.wanted:
                self.cutoff = self.best[-1][0] - self.costs.least_saving(self.best[-1][1])
