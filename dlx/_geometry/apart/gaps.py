"""How far one piece can slide past another, worked out once for each pair of shapes and offset."""

from collections.abc import Collection, Sequence
from itertools import accumulate, product

import numpy as np
from numpy.typing import NDArray

from dlx._geometry.apart.moves import AXES, passed_cells
from dlx._geometry.lattice import Lattice, Point
from dlx._geometry.lattice.vectors import minus
from dlx.jit import Constant, Struct, inline, routine

ENDLESS = 1 << 30
ENTRY, HEAD = 8, 2  # words of the cache: a key, and then for each axis `ahead << 32 | behind`

Numbers = NDArray[np.int64]


class Shapes(Struct):
    axes: Constant
    kinds: Constant
    shift: Numbers  # by axis and coordinate
    stride: Numbers  # by axis: the cells that a cell passes in one shift
    step: Numbers  # to the next of those, by axis, direction, kind of cell and coordinate
    first_cell: Numbers
    cells: Numbers
    sides: Numbers
    first_place: Numbers
    is_filled: NDArray[np.bool_]
    cache: Numbers
    work: int

    def __init__(self, shapes: Sequence[Collection[Point]], lattice: Lattice, entries: int):
        """Each shape lies at the origin. `entries` is a power of two."""
        super().__init__()
        shifts, kinds = AXES[lattice], [(0, 0, kind) for kind in range(len(lattice.outlines))]
        self.axes, self.kinds, self.shift = len(shifts), len(kinds), np.ravel(shifts)
        self.stride = np.array([len(passed_cells(kinds[0], by, lattice)) for by in shifts])
        ways = [way for by in shifts for way in (by, minus((0, 0, 0), by))]
        steps = [minus(passed_cells(at, way, lattice)[0], at) for way, at in product(ways, kinds)]
        arrays = [np.array(list(shape), np.int64) for shape in shapes]
        grids = [np.zeros(cells.max(axis=0) + 1, np.bool_) for cells in arrays]
        for grid, cells in zip(grids, arrays, strict=True):
            grid[tuple(cells.T)] = True
        self.step, self.cells = np.ravel(steps), np.concatenate(arrays, axis=None)
        self.first_cell = np.array([*accumulate(map(len, arrays), initial=0)])
        self.sides = np.ravel([grid.shape for grid in grids])
        self.first_place = np.array([*accumulate((grid.size for grid in grids), initial=0)])
        self.is_filled, self.cache = np.concatenate(grids, axis=None), np.full(ENTRY * entries, -1)


def at_origin(cells: Collection[Point], lattice: Lattice) -> tuple[frozenset[Point], Point]:
    """The shape, and the shift that takes it back."""
    layer, row, column = map(min, zip(*cells, strict=True))
    column -= lattice.kind((layer, row, column))
    shape = frozenset([(z - layer, y - row, x - column) for z, y, x in cells])
    return shape, (layer, row, column)


@inline
def entry_of(s: Shapes, one: int, other: int, z: int, y: int, x: int) -> int:
    """Where the cache has the gaps of one shape, at this offset from another."""
    pair, offset = one << 32 | other, (z & 0xFFFFF) << 40 | (y & 0xFFFFF) << 20 | x & 0xFFFFF
    code = (((one * 1009 + other) * 257 + z) * 263 + y) * 269 + x
    at = ENTRY * ((code & 0x7FFFFFFF) * 40503 >> 8 & len(s.cache) // ENTRY - 1)
    if s.cache[at] != pair or s.cache[at + 1] != offset:
        s.cache[at], s.cache[at + 1] = pair, offset
        for axis in range(s.axes):
            ahead = _gap(s, one, other, z, y, x, 2 * axis)
            s.cache[at + HEAD + axis] = ahead << 32 | _gap(s, one, other, z, y, x, 2 * axis + 1)
    return at


@routine
def _gap(s: Shapes, one: int, other: int, dz: int, dy: int, dx: int, way: int) -> int:
    """In shifts, along the axis `way // 2`, and backwards if `way` is odd."""
    if s.first_cell[one + 1] - s.first_cell[one] > s.first_cell[other + 1] - s.first_cell[other]:
        one, other, dz, dy, dx, way = other, one, -dz, -dy, -dx, way ^ 1
    axis, sign, nearest = way >> 1, 1 - 2 * (way & 1), ENDLESS
    high, deep, wide = s.sides[3 * other], s.sides[3 * other + 1], s.sides[3 * other + 2]
    up, front, right = s.shift[3 * axis], s.shift[3 * axis + 1], s.shift[3 * axis + 2]
    for cell in range(s.first_cell[one], s.first_cell[one + 1]):
        z, y, x = s.cells[3 * cell] + dz, s.cells[3 * cell + 1] + dy, s.cells[3 * cell + 2] + dx
        for passed in range(nearest):
            at = 3 * (way * s.kinds + (x & s.kinds - 1))
            z, y, x = z + s.step[at], y + s.step[at + 1], x + s.step[at + 2]
            s.work += 4
            if 0 <= z < high and 0 <= y < deep and 0 <= x < wide:
                if s.is_filled[s.first_place[other] + (z * deep + y) * wide + x]:
                    nearest = passed
                    break
            elif (
                _is_past(z, sign * up, high)
                or _is_past(y, sign * front, deep)
                or _is_past(x, sign * right, wide)
            ):
                break
    return nearest if nearest == ENDLESS else nearest // s.stride[axis]


@inline
def _is_past(at: int, shift: int, side: int) -> bool:
    """A triangle's column sways by one as it slides."""
    return (at < -1 and shift <= 0) or (at > side and shift >= 0)
