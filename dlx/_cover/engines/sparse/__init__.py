"""A search that learns which items fail, on a state in which forced moves are nearly free.

It suits problems with many items and few options each, such as Latin squares and colourings.
"""

import numpy as np

from dlx._cover.engines.interface import Can, Engine, Walk, sparseness
from dlx._cover.engines.sparse.kernel import WINDOW, Learning, search
from dlx._cover.engines.tree import TreeWalk
from dlx._cover.model.matrix import Matrix, Reals
from dlx._cover.model.parts import Part
from dlx._cover.reasoning.orders import orders_of
from dlx.limits import Memory

_WAVEFRONT, _WAVEFRONT_EVERY = 64, 4  # one restart in so many looks only at so many items of one


class Sparse(Engine):
    name = "sparse"
    method = "learning"
    can = Can.COUNT | Can.LIST | Can.RESUME | Can.SPLIT | Can.RESTART | Can.LEARN

    def __init__(self, matrix: Matrix, memory: Memory):
        super().__init__(matrix, memory)
        self.blame = np.ones(int(matrix.item_numbers.max(initial=0)) + 1)
        """By the whole problem's item: what the walk that ran last has learnt, for the next."""

    @classmethod
    def promise(cls, matrix: Matrix) -> float:
        return 1.5 * sparseness(matrix)

    def walk(self, part: Part) -> Walk:
        return _SparseWalk(self.rest(part), part, self.blame)

    def restart(self, shuffled: Matrix, run: int, last: Walk | None) -> Walk:
        blame = last.blame if isinstance(last, _SparseWalk) else self.blame.copy()
        if run % _WAVEFRONT_EVERY == 1 and shuffled.exact > 4 * _WAVEFRONT:
            # The fewest options would tile a large board from all its edges inward, and cut the
            # middle into regions whose faults are too large to find. A wavefront ends in a corner.
            (order,) = orders_of(self.matrix).distinct("wavefront")
            in_order = shuffled.renumbered(order[order < shuffled.exact])
            return _SparseWalk(in_order, Part(), blame, _WAVEFRONT)
        return _SparseWalk(shuffled, Part(), blame)


class _SparseWalk(TreeWalk[Learning]):
    def __init__(self, matrix: Matrix, part: Part, blame: Reals, window: int = WINDOW):
        self.blame, self._items = blame, matrix.item_numbers[: matrix.primary]
        super().__init__(
            matrix, part, Learning(matrix, blame[self._items], window), self._search_and_share
        )

    def _search_and_share(self, s: Learning) -> None:
        search(s)
        self.blame[self._items] = s.blame / s.bump

    def _fractions(self) -> tuple[Reals, Reals]:
        return self.state.passed[: self.depth + 1], self.state.portion[: self.depth]


ENGINE = Sparse
