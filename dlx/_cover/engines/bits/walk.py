"""The walk on bit vectors, and the problems that it can take."""

import numpy as np

from dlx._cover.engines.bits.kernel import Bits, search
from dlx._cover.engines.tree import TreeWalk
from dlx._cover.model.matrix import Matrix, Reals
from dlx._cover.model.parts import Part

# Past these, most of every vector is zeros, and dancing links do less work.
MAX_BITS = 1 << 30
MAX_PRIMARY = 4096


def suits_bits(matrix: Matrix) -> bool:
    if matrix.primary > MAX_PRIMARY or (matrix.width + matrix.max_depth) * matrix.height > MAX_BITS:
        return False
    return (matrix.width + len(matrix.kinds[0])) * max(matrix.height, 512) <= MAX_BITS


class BitsWalk(TreeWalk[Bits]):
    """A restart is given each exact item's `blame` for earlier dead ends, and passes it on."""

    def __init__(self, matrix: Matrix, part: Part, blame: Reals | None = None):
        super().__init__(matrix, part, Bits(matrix), search)
        self.blame = np.zeros(matrix.exact) if blame is None else blame
