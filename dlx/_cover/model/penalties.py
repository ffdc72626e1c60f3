"""Shrinking huge costs, such as 10**18 for "forbidden", without changing the order of solutions.

Beside such a penalty the other costs are lost, in floats and in 64-bit words alike. But any
penalty that outweighs all the rest of a solution ranks the solutions in the same way.
"""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

_LEAST_PENALTY = 1 << 20
_MOST_MULTIPLES = 1 << 10  # of a penalty, in one cost
_MARGIN = 8  # times over that it must outweigh the rest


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
