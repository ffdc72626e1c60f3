"""The search for a parting: breadth first, over each piece's offset from the first piece.

A set of pieces is a bit mask. Only forward moves are sought, since to slide a set back is to slide
the rest forward.
"""

from collections.abc import Collection, Sequence
from itertools import accumulate, product

import numpy as np
from numpy.typing import NDArray

from dlx._geometry.apart.moves import AXES, both_ways, passed_cells
from dlx._geometry.lattice import Lattice, Point, repeat_of
from dlx._geometry.vectors import minus
from dlx.jit import Constant, Struct, inline, kernel, routine, trailing_zeros

ENDLESS = 1 << 30
ENTRY, HEAD = 8, 2  # words of the cache: a key, and then for each axis `ahead << 32 | behind`

Numbers = NDArray[np.int64]

MAX_PIECES = 62
PARTED, LOCKED, FULL, PAUSED = range(4)
LINK = 4  # numbers for each state: its parent, and the set, axis and distance of the move to it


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
        shifts, kinds = AXES[lattice], repeat_of(lattice)
        self.axes, self.kinds, self.shift = len(shifts), len(kinds), np.ravel(shifts)
        self.stride = np.array([len(passed_cells(kinds[0], by, lattice)) for by in shifts])
        starts = product(both_ways(lattice), kinds)
        steps = [minus(passed_cells(at, way, lattice)[0], at) for way, at in starts]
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


class Sliding(Struct):
    shapes: Shapes
    pieces: int
    shape: Numbers  # by piece
    origin: Numbers  # by piece and coordinate
    is_shortest: int  # or else the least sets move by one, which reaches the same states sooner
    states: int  # 0 begins a search
    at: int  # the state to expand next
    offsets: NDArray[np.int16]  # by state, piece and coordinate
    links: Numbers
    table: Numbers  # `first` plus a state. Less is left from an earlier search.
    first: int
    pause_at: int
    free: int  # after PARTED: the set that can leave that state, and along which axis
    axis: int
    gaps: Numbers  # by axis and two pieces: how far the one can go before it meets the other
    pushed: Numbers  # by piece: all that must go with it
    waiting: Numbers  # pairs: the pieces that move, and those that do not

    def __init__(self, shapes: Shapes, pieces: int, states: int):
        super().__init__()
        self.shapes, self.first = shapes, 1
        self.shape, self.origin, self.pushed, self.waiting = np.zeros((4, 3 * pieces + 4), np.int64)
        self.offsets = np.empty(3 * pieces * (states + 1), np.int16)
        self.links = np.empty(LINK * states, np.int64)
        self.table = np.zeros(2 << states.bit_length(), np.int64)
        self.gaps = np.empty(shapes.axes * pieces**2, np.int64)


@kernel
def search(s: Sliding) -> int:
    return find_parting(s)


@routine
def find_parting(s: Sliding) -> int:
    everything = (1 << s.pieces) - 1
    if s.states == 0:
        s.first, s.at = s.first + len(s.links), 0
        for index in range(3 * s.pieces):
            s.offsets[index] = 0
        _add_state(s, 0, 0, 0)
    while s.at < s.states:
        if s.shapes.work >= s.pause_at:
            return PAUSED
        _measure(s)
        for axis in range(s.shapes.axes):
            if _push(s, axis, ENDLESS):
                s.free, s.axis = everything, axis
                for piece in range(s.pieces):
                    s.free = min(s.free, s.pushed[piece])
                return PARTED
        for axis in range(s.shapes.axes):
            distance = 1
            while (s.is_shortest or distance == 1) and _push(s, axis, distance):
                if not _slide_sets(s, axis, distance):
                    return FULL
                distance += 1
        s.at += 1
    return LOCKED


@inline
def _measure(s: Sliding) -> None:
    n, at, shapes = s.pieces, 3 * s.pieces * s.at, s.shapes
    for one in range(n):
        for other in range(one):
            a, b = 3 * one, 3 * other
            z = s.origin[a] + s.offsets[at + a] - s.origin[b] - s.offsets[at + b]
            y = s.origin[a + 1] + s.offsets[at + a + 1] - s.origin[b + 1] - s.offsets[at + b + 1]
            x = s.origin[a + 2] + s.offsets[at + a + 2] - s.origin[b + 2] - s.offsets[at + b + 2]
            entry = entry_of(shapes, s.shape[one], s.shape[other], z, y, x)
            for axis in range(shapes.axes):
                both = shapes.cache[entry + HEAD + axis]
                s.gaps[(axis * n + one) * n + other] = both >> 32
                s.gaps[(axis * n + other) * n + one] = both & 0xFFFFFFFF
    shapes.work += 100 + 15 * n * n


@routine
def _push(s: Sliding, axis: int, distance: int) -> bool:
    """Find what each piece pushes along. Returns whether some piece leaves another behind."""
    n, common = s.pieces, -1
    for one in range(n):
        pushed = 1 << one
        for other in range(n):
            pushed |= int(s.gaps[(axis * n + one) * n + other] < distance) << other
        s.pushed[one] = pushed
    for middle in range(n):
        further = s.pushed[middle]
        for one in range(n):
            s.pushed[one] |= further * (s.pushed[one] >> middle & 1)
    for one in range(n):
        common &= s.pushed[one]
    return common != (1 << n) - 1


@inline
def _slide_sets(s: Sliding, axis: int, distance: int) -> bool:
    """Each piece in turn goes or stays. Returns False if there is no room for more states."""
    everything, top = (1 << s.pieces) - 1, 2 * s.is_shortest
    for piece in range(0 if s.is_shortest else s.pieces):
        if s.pushed[piece] != everything and not _add_state(s, s.pushed[piece], axis, distance):
            return False
    s.waiting[0] = s.waiting[1] = 0
    while top:
        top -= 2
        going, staying = s.waiting[top], s.waiting[top + 1]
        while going | staying != everything:
            piece = trailing_zeros(~(going | staying))
            if not s.pushed[piece] & staying:
                s.waiting[top], s.waiting[top + 1], top = going | s.pushed[piece], staying, top + 2
            staying |= 1 << piece
        if going and staying and not _add_state(s, going, axis, distance):
            return False
    return True


@routine
def _add_state(s: Sliding, movers: int, axis: int, distance: int) -> bool:
    size, code = 3 * s.pieces, 0
    new = size * s.states
    for piece in range(s.pieces):
        far = distance * ((movers >> piece & 1) - (movers & 1))
        for k in range(3):
            offset = int(s.offsets[size * s.at + 3 * piece + k])
            offset += far * s.shapes.shift[3 * axis + k]
            s.offsets[new + 3 * piece + k], code = offset, (code * 1000003 + offset) & 0xFFFFFFFFFF
    s.shapes.work += 30 + 3 * size
    slot = (code ^ code >> 17) & len(s.table) - 1
    while s.table[slot] >= s.first:
        old, k = size * (s.table[slot] - s.first), 0
        while k < size and s.offsets[old + k] == s.offsets[new + k]:
            k += 1
        if k == size:
            return True
        slot = slot + 1 & len(s.table) - 1
    if LINK * s.states == len(s.links):
        return False
    s.table[slot], link = s.first + s.states, LINK * s.states
    s.links[link], s.links[link + 1], s.links[link + 2] = s.at, movers, axis
    s.links[link + 3], s.states = distance, s.states + 1
    return True
