"""Algorithm X on bit vectors. It suits dense problems: few items, with many options each."""

import numpy as np

from dlx._cover.engines.bits.kernel import Bits, search
from dlx._cover.engines.interface import Can, Engine, Walk
from dlx._cover.engines.links import kernel as links
from dlx._cover.engines.tree import TreeWalk
from dlx._cover.model.matrix import Matrix, Reals
from dlx._cover.model.parts import Part

# Past these, most of every vector is zeros, and dancing links do less work.
MAX_BITS = 1 << 30
MAX_PRIMARY = 4096

_MOST_DELAY = 6
_MEMORY = 0.7  # of the blame from earlier runs


def suits_bits(matrix: Matrix) -> bool:
    if matrix.primary > MAX_PRIMARY or (matrix.width + matrix.max_depth) * matrix.height > MAX_BITS:
        return False
    return (matrix.width + len(matrix.kinds[0])) * max(matrix.height, 512) <= MAX_BITS


class BitsWalk(TreeWalk[Bits]):
    """A restart is given each exact item's `blame` for earlier dead ends, and passes it on."""

    def __init__(self, matrix: Matrix, part: Part, blame: Reals | None = None):
        super().__init__(matrix, part, Bits(matrix), search)
        self.blame = np.zeros(matrix.exact) if blame is None else blame


class BitVectors(Engine):
    name = "bits"
    method = "fewest options"
    can = Can.COUNT | Can.LIST | Can.RESUME | Can.SPLIT | Can.PROBE | Can.RESTART

    @classmethod
    def promise(cls, matrix: Matrix) -> float:
        """It is at its best where a move rules out many options, and with bounds."""
        bounded = 1 - matrix.exact / max(matrix.primary, 1)
        merit = max(matrix.crowding / 60, 2 * bounded)
        return min(merit, 1) if matrix.primary <= MAX_PRIMARY else 0.2

    def walk(self, part: Part) -> Walk:
        """A long search is split into parts, so even a huge problem may come to suit it."""
        if suits_bits(rest := self.rest(part)):
            return BitsWalk(rest, part)
        return TreeWalk(rest, part, links.Links(rest), links.search)

    def restart(self, shuffled: Matrix, run: int, last: Walk | None) -> Walk:
        """Two runs in three cover first the items that have caused dead ends."""
        if not suits_bits(shuffled):
            return super().restart(shuffled, run, last)
        blame = np.zeros(shuffled.exact)
        if isinstance(last, BitsWalk):
            failures = last.state.failures[: shuffled.exact]
            blame = _MEMORY * last.blame + failures / max(failures.sum(), 1)
        walk = BitsWalk(shuffled, Part(), blame)
        if run % 3:
            delay = np.log2((blame.max(initial=0) + 1e-9) / (blame + 1e-9)).clip(0, _MOST_DELAY)
            walk.state.shift[: shuffled.exact] += delay.astype(np.int64)
        return walk
