"""Costs as whole numbers, which put the solutions in the order that the given ones do."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from dlx._cover.model.costs import Cost
from dlx._cover.model.penalties import restore, shrink
from dlx.errors import UsageError

TOLERANCE = 10**9  # with floats, a solution counts as cheaper if it saves one part in so many
_MOST_DIGITS = 4000  # of the common denominator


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
        self.least = sum(cost for cost in self.whole if cost < 0)
        """No solution costs less."""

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
            raise UsageError(
                f"the costs have no common denominator of up to {_MOST_DIGITS:,} digits; round them"
            )
    return common


def _as_decimal(number: Fraction) -> Decimal:
    """By its digits, since a division would round to the caller's precision."""
    places = 0
    while number.denominator > 1:
        number, places = 10 * number, places + 1
    sign, digits, _ = Decimal(number.numerator).as_tuple()
    return Decimal((sign, digits, -places))
