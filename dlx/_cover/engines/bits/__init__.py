"""Algorithm X on bit vectors. It suits dense problems: few items, with many options each."""

from dlx._cover.engines.bits.kernel import Bits, search
from dlx._cover.engines.interface import Can, Engine, Walk
from dlx._cover.engines.links import kernel as links
from dlx._cover.engines.tree import TreeWalk
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Part

# Past these, most of every vector is zeros, and dancing links do less work.
MAX_BITS = 1 << 30
MAX_PRIMARY = 4096


def suits_bits(matrix: Matrix) -> bool:
    if matrix.primary > MAX_PRIMARY or (matrix.width + matrix.max_depth) * matrix.height > MAX_BITS:
        return False
    return (matrix.width + len(matrix.kinds[0])) * max(matrix.height, 512) <= MAX_BITS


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
            return TreeWalk(rest, part, Bits(rest), search)
        return TreeWalk(rest, part, links.Links(rest), links.search)
