"""The search for a parting: breadth first, over each piece's offset from the first piece.

A set of pieces is a bit mask. Only forward moves are sought, since to slide a set back is to slide
the rest forward.
"""

import numpy as np
from numpy.typing import NDArray

from dlx._geometry.apart.gaps import ENDLESS, HEAD, Numbers, Shapes, entry_of
from dlx.jit import Struct, inline, kernel, routine, trailing_zeros

MAX_PIECES = 62
PARTED, LOCKED, FULL, PAUSED = range(4)
LINK = 4  # numbers for each state: its parent, and the set, axis and distance of the move to it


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
            offset = (
                int(s.offsets[size * s.at + 3 * piece + k]) + far * s.shapes.shift[3 * axis + k]
            )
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
