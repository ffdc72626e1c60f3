"""The cheapest solutions so far, and their exact costs."""

import bisect
import math
from collections.abc import Iterable

from dlx._cover.model.costs import Cost
from dlx._cover.model.whole_costs import WholeCosts

METHOD = "bounding (reduced costs)"


class Ranking:
    def __init__(self, costs: WholeCosts, wanted: int, gap: float = 0):
        self.costs, self.wanted, self._gap = costs, wanted, gap
        self.best: list[tuple[int, tuple[int, ...]]] = []
        """Each one's total, and its options; the cheapest first."""
        self.cutoff: float = math.inf
        """The most that a solution may cost to get in."""
        self.floor: float = costs.least
        """The least that one can cost which has not been offered."""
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
        as_given = self.costs.as_given
        return (
            as_given(int(least)) if self.best else None,
            as_given(int(bound)) if bound < math.inf else math.inf,
        )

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
