"""Branch and bound: it lists the solutions that cost no more than a cutoff, which may fall."""

from typing import NamedTuple

import numpy as np

from dlx._cover.engines.bounding.kernel import Bounded, search
from dlx._cover.engines.bounding.prices import HUGE, highest_price
from dlx._cover.engines.interface import Can, Engine, Walk
from dlx._cover.engines.tree import TreeWalk
from dlx._cover.model.matrix import Matrix, Reals, Words
from dlx._cover.model.parts import Part, Solution
from dlx.limits import Memory


class Pricing(NamedTuple):
    """By the whole problem's numbers. No cost or price is further from 0 than `highest`."""

    costs: Words
    prices: Words
    highest: int


def _all_free(matrix: Matrix) -> Pricing:
    sizes = (each.max(initial=0) + 1 for each in (matrix.option_numbers, matrix.item_numbers))
    costs, prices = (np.zeros(size, np.int64) for size in sizes)
    return Pricing(costs, prices, highest_price(matrix))


class Bounding(Engine):
    name = "bounding"
    method = "reduced costs"
    can = Can.COUNT | Can.LIST | Can.RESUME | Can.SPLIT

    def __init__(self, matrix: Matrix, memory: Memory, pricing: Pricing | None = None):
        super().__init__(matrix, memory)
        self.pricing = pricing or _all_free(matrix)
        self.cutoff = HUGE // 2

    def walk(self, part: Part) -> Walk:
        return _BoundedWalk(self, part)


class _BoundedWalk(TreeWalk[Bounded]):
    def __init__(self, engine: Bounding, part: Part):
        rest, (costs, prices, highest) = engine.rest(part), engine.pricing
        state = Bounded(rest, costs[rest.option_numbers], prices[rest.item_numbers], highest)
        state.paid[0] = costs[part.take].sum()
        super().__init__(rest, part, state, search)
        self._engine = engine

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        self.state.cutoff = self._engine.cutoff
        return super().advance(work, wanted)

    def _fractions(self) -> tuple[Reals, Reals]:
        """Each branch is taken to be half of what its level has left."""
        tried = np.diff(self.state.mark[: self.depth + 2])
        tried[: self.depth] -= 1
        left = 0.5**tried
        return 1 - left, left[: self.depth] / 2


ENGINE = Bounding
