"""Weeding the locked assemblies out of an engine's output, before Python sees them."""

import threading
from collections.abc import Callable, Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from dlx._geometry.apart.sliding import (
    LOCKED,
    MAX_PIECES,
    PARTED,
    Numbers,
    Shapes,
    Sliding,
    at_origin,
    find_parting,
)
from dlx._geometry.lattice import Lattice, Point
from dlx.jit import Struct, inline, kernel

_STATES, _CACHE, _NO_PIECE = 4000, 1 << 16, -1

Rows = NDArray[np.int32]


class Sieve:
    """`cells` has each option's, and then those of the pieces that are always there.

    Of a class under the `symmetries`, which permute the options, only the member that is least by
    the options' `ranks` passes.
    `judge` decides what a short search cannot, and all that is stuck if `has_groups`.
    """

    def __init__(
        self,
        cells: Sequence[Collection[Point]],
        symmetries: NDArray[np.integer],
        ranks: Numbers,
        lattice: Lattice,
        judge: Callable[[list[int]], bool],
        has_groups: bool,
    ):
        numbers: dict[frozenset[Point], int] = {frozenset([(0, 0, 0)]): 0}
        self._judge, self._lattice, self._ranks = judge, lattice, ranks
        self._places = np.full((len(cells), 4), _NO_PIECE)  # a shape, and where it lies
        for option, own in enumerate(cells):
            if own:
                shape, origin = at_origin(own, lattice)
                self._places[option] = numbers.setdefault(shape, len(numbers)), *origin
        self._shapes, self._symmetries, self._has_groups = [*numbers], symmetries, has_groups
        self._threads, self.has_met_any = threading.local(), False

    def __call__(self, rows: Rows, numbers: Rows, taken: list[int]) -> tuple[Rows, int, int]:
        """The rows that pass, how many they are, and the work. `numbers` renames their options."""
        s = self._threads.state = getattr(self._threads, "state", None) or self._new_state()
        always = [*taken, *range(self._symmetries.shape[1], len(self._places))]
        s.rows, s.numbers, s.always = rows, numbers, np.array(always, np.int64)
        s.read = s.written = s.passed = s.sliding.shapes.work = 0
        self.has_met_any = True
        while _sift(s):
            row = rows[s.read : s.read + 1 + rows[s.read]].copy()
            if self._judge([*taken, *numbers[row[1:]].tolist()]):
                rows[s.written : s.written + len(row)] = row
                s.written, s.passed = s.written + len(row), s.passed + 1
            s.read += len(row)
        return rows[: s.written], s.passed, s.sliding.shapes.work

    def _new_state(self) -> "_State":
        s, images = _State(), self._symmetries.astype(np.int64)
        s.sliding = Sliding(Shapes(self._shapes, self._lattice, _CACHE), MAX_PIECES, _STATES)
        s.sliding.pause_at, s.has_groups, s.options = 2**62, self._has_groups, images.shape[1]
        s.places = self._places.ravel()
        s.images, s.preimages = images.ravel(), images.argsort().ravel()
        s.chosen, s.is_chosen = np.zeros((2, len(self._places)), np.int64)
        s.ranks = self._ranks
        s.members, s.parts = np.zeros((2, MAX_PIECES + 1), np.int64)
        return s


class _State(Struct):
    sliding: Sliding
    places: Numbers
    has_groups: int
    options: int
    images: Numbers  # by symmetry and option
    preimages: Numbers
    ranks: Numbers
    rows: Rows  # each is its length, and then its options
    numbers: Rows
    always: Numbers
    read: int
    written: int
    passed: int
    chosen: Numbers  # the options of the row at hand
    is_chosen: Numbers
    members: Numbers  # those of them that are pieces
    parts: Numbers  # sets of members that are still to part


@kernel
def _sift(s: _State) -> bool:
    """Returns True to have Python judge the row at `read`."""
    while s.read < len(s.rows):
        length = s.rows[s.read]
        for index in range(length):
            s.chosen[index] = s.numbers[s.rows[s.read + 1 + index]]
        for index in range(len(s.always)):
            s.chosen[length + index] = s.always[index]
        count = length + len(s.always)
        verdict = _verdict(s, count) if _is_least(s, count) else LOCKED
        if verdict == PARTED:
            for index in range(length + 1):
                s.rows[s.written + index] = s.rows[s.read + index]
            s.written, s.passed = s.written + length + 1, s.passed + 1
        elif verdict != LOCKED:
            return True
        s.read += length + 1
    return False


@inline
def _is_least(s: _State, count: int) -> bool:
    """Of two sets, the lesser has the least option that they do not share."""
    is_least, start = True, s.options
    for index in range(count):
        s.is_chosen[s.chosen[index]] = 1
    while is_least and start < len(s.images):
        own = other = s.options
        for index in range(count):
            option = s.chosen[index]
            if option < s.options and not s.is_chosen[s.preimages[start + option]]:
                own = min(own, s.ranks[option])
            if option < s.options and not s.is_chosen[s.images[start + option]]:
                other = min(other, s.ranks[s.images[start + option]])
        is_least, start = own <= other, start + s.options
        s.sliding.shapes.work += 5 * count
    for index in range(count):
        s.is_chosen[s.chosen[index]] = 0
    return is_least


@inline
def _verdict(s: _State, count: int) -> int:
    """Moves can be undone, so each part that comes free is searched from where it first lay."""
    sliding, members = s.sliding, 0
    for index in range(count):
        s.members[min(members, MAX_PIECES)] = s.chosen[index]
        members += s.places[4 * s.chosen[index]] != _NO_PIECE
    if members > MAX_PIECES:
        return -1
    s.parts[0], top = (1 << members) - 1, 1
    while top:
        top -= 1
        part, sliding.pieces, sliding.states = s.parts[top], 0, 0
        if part & part - 1:
            for member in range(members):
                at, piece = 4 * s.members[member], sliding.pieces
                sliding.shape[piece], sliding.pieces = s.places[at], piece + (part >> member & 1)
                for k in range(3):
                    sliding.origin[3 * piece + k] = s.places[at + 1 + k]
            status = find_parting(sliding)
            if status != PARTED:
                return -1 if s.has_groups else status
            free, leaving = sliding.free, 0
            for member in range(members):
                is_in = part >> member & 1
                free, leaving = free >> is_in, leaving | (free & is_in) << member
            s.parts[top], s.parts[top + 1], top = leaving, part ^ leaving, top + 2
    return PARTED
