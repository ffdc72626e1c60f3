"""An order of the items that spreads from one corner, so that what is left stays in one piece.

The fewest options would tile a large board from all its edges inward, and cut the middle into
regions whose faults are too large to find. A wavefront ends in the far corner, which is small.
"""

import numpy as np

from dlx._cover.model.matrix import Flags, Indices, Ints, Matrix
from dlx.jit import Constant, Struct, inline, kernel


def wavefront(matrix: Matrix) -> Ints:
    """The exact items, breadth first from the one with the fewest options."""
    wave = _Wave(matrix)
    _spread(wave)
    return wave.order


class _Wave(Struct):
    exact: Constant
    starts: Indices
    items: Indices
    first: Indices
    options: Indices
    seeds: Indices  # where to begin, and to begin again if the problem is in several pieces
    is_reached: Flags  # by item
    is_used: Flags  # by option
    order: Indices
    count: int

    def __init__(self, matrix: Matrix):
        super().__init__()
        self.exact, self.starts, self.items = matrix.exact, matrix.starts, matrix.items
        self.first, self.options = matrix.columns
        self.seeds = matrix.sizes[: matrix.exact].argsort(kind="stable").astype(np.int32)
        self.is_reached = np.zeros(matrix.exact, np.bool_)
        self.is_used = np.zeros(matrix.height, np.bool_)
        self.order = np.empty(matrix.exact, np.int32)


@kernel
def _spread(w: _Wave) -> None:
    seed = 0
    for at in range(w.exact):
        while at == w.count:
            _reach(w, w.seeds[seed])
            seed += 1
        for slot in range(w.first[w.order[at]], w.first[w.order[at] + 1]):
            option = w.options[slot]
            if not w.is_used[option]:
                w.is_used[option] = True
                for entry in range(w.starts[option], w.starts[option + 1]):
                    _reach(w, w.items[entry])


@inline
def _reach(w: _Wave, item: int) -> None:
    if item < w.exact and not w.is_reached[item]:
        w.order[w.count], w.is_reached[item] = item, True
        w.count += 1
