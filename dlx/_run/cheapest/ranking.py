"""The cheapest solutions so far, and their exact costs."""

import bisect
import math
import threading
from collections.abc import Iterable, Sequence
from fractions import Fraction

TOLERANCE = 10**9  # with floats, a solution counts as cheaper if it saves one part in so many


class Costs:
    """As whole numbers of one `unit`. A float is a fraction, so nothing is lost."""

    def __init__(self, given: Sequence[int | float]):
        self.are_floats = float in set(map(type, given))
        denominator, whole = 1, list(given)
        if self.are_floats:
            ratios = [cost.as_integer_ratio() for cost in given]
            denominator = max(below for _, below in ratios)  # they are powers of two
            whole = [above * (denominator // below) for above, below in ratios]
        common = math.gcd(*map(int, whole)) or 1
        self.whole, self.unit = (
            [int(cost // common) for cost in whole],
            Fraction(common, denominator),
        )
        self.largest = max(map(abs, self.whole), default=0)

    def times_power_of_two(self, power: int) -> list[int]:
        """Rounded down."""
        return [shifted(cost, power) for cost in self.whole]

    def total(self, solution: Iterable[int]) -> int:
        return sum(map(self.whole.__getitem__, solution))

    def bulk(self, solution: Iterable[int]) -> int:
        return sum(abs(self.whole[option]) for option in solution)

    def least_saving(self, solution: Iterable[int]) -> int:
        return 1 + self.are_floats * self.bulk(solution) // TOLERANCE

    def as_given(self, total: int) -> int | float:
        return float(total * self.unit) if self.are_floats else int(total * self.unit)


def shifted(number: int, power: int) -> int:
    return number << power if power >= 0 else number >> -power


class Ranking:
    """Any thread may offer a solution."""

    def __init__(self, costs: Costs, wanted: int):
        self.costs, self.wanted = costs, wanted
        self.best: list[tuple[int, tuple[int, ...]]] = []
        """Each one's total, and its options; the cheapest first."""
        self.cutoff: float = math.inf
        """The most that a solution may cost to get in."""
        self.floor: float = sum(cost for cost in costs.whole if cost < 0)
        """The least that one can cost which has not been offered."""
        self.offers, self._lock = 0, threading.Lock()

    @property
    def is_settled(self) -> bool:
        return self.floor > self.cutoff or self.floor == math.inf

    @property
    def cost_and_bound(self) -> tuple[float | None, float]:
        least = self.best[0][0] if self.best else math.inf
        bound, as_given = min(self.floor, self.cutoff + 1, least), self.costs.as_given
        return (
            as_given(int(least)) if self.best else None,
            as_given(int(bound)) if bound < math.inf else math.inf,
        )

    def offer(self, solution: Iterable[int]) -> None:
        options = tuple(sorted(solution))
        entry = self.costs.total(options), options
        with self._lock:
            at = bisect.bisect_left(self.best, entry)
            if entry[0] <= self.cutoff and self.best[at : at + 1] != [entry]:
                self.best.insert(at, entry)
                del self.best[self.wanted :]
                self.offers += 1
                if len(self.best) == self.wanted:
                    self.cutoff = self.best[-1][0] - self.costs.least_saving(self.best[-1][1])
