"""The default search: compiled probing first, then in turns with CaDiCaL once that stalls.

Both search the whole puzzle, so whichever ends first ends the search. Neither repeats the other:
CaDiCaL is told which branches the compiled search has spent, and the compiled search skips the
pictures that CaDiCaL found. Turns are measured in work, not in time, so every run is the same.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from dlx import Limits, Schedule, Stopped, Task
from dlx_plugins.nonogram._clues import Clues, Given
from dlx_plugins.nonogram._kernels.state import ROOT
from dlx_plugins.nonogram._native import Native

if TYPE_CHECKING:
    from dlx_plugins.nonogram._sat import Sat

# These count in steps of the compiled search, each about one line taken from its cache.
HEAD_START = 25.0
"""Before CaDiCaL is started, for each place of each block: its set-up grows with those."""
PROGRESS_PRICE = 0.1
"""What a step is charged at while the search keeps getting closer to a solution than ever."""
SOLUTION_CREDIT = 20.0
"""Earned by a solution, for each cell: about what CaDiCaL needs to report and forbid one."""
SLICE = 20_000  # between looks at the clock and at the progress
SLICE_PROPAGATIONS = 80_000  # the same for CaDiCaL
MAX_SAT_PLACES = 1_000_000
"""With more places open, the clauses would take gigabytes, so CaDiCaL is not started."""

WINDOW = 12
"""Most doubts are local, and quick to find while all is fixed outside a square of this side."""


def settled(clues: Clues, limits: Limits) -> Native:
    """A search of clues that have no `obstacle`, with line logic applied."""
    limits.check()
    native = Native(clues)
    while not native.settle(SLICE):
        limits.check()
    return native


def pictures(native: Native, limits: Limits) -> Iterator[bytes]:
    """Each solution of a settled search once, as each cell's colour in reading order."""
    cells, places = native.clues.height * native.clues.width, native.block_places()
    probing = _Probing(native, limits, SOLUTION_CREDIT * cells)
    learning = _Learning(native, limits, SOLUTION_CREDIT * cells)
    is_small = places * native.open_cells() <= MAX_SAT_PLACES * cells
    learning.entry_work = HEAD_START * places if is_small else math.inf
    schedule = Schedule([probing, learning], limits)
    while not native.finished and not learning.is_over:
        for task, picture in schedule.round():
            if picture and (task is learning or picture not in learning.pictures):
                yield picture


class _Probing(Task):
    def __init__(self, native: Native, limits: Limits, credit: float):
        self._native, self._limits, self._credit = native, limits, credit

    def advance(self, work: int) -> bytes | None:
        state = self._native.state
        before, nodes, closest = state.work, state.nodes, state.closest
        picture = self._native.advance(SLICE)
        self._limits.nodes += state.nodes - nodes
        self.work += (state.work - before) * (PROGRESS_PRICE if state.closest < closest else 1)
        if picture:
            self.work -= self._credit
        return picture or (b"" if self._native.finished else None)


class _Learning(Task):
    """CaDiCaL. One of its propagations counts as a step."""

    def __init__(self, native: Native, limits: Limits, credit: float):
        self._native, self._limits, self._credit = native, limits, credit
        self.pictures: set[bytes] = set()
        self._found = self._left = -1  # the other search's solutions and choices, as last seen

    def advance(self, work: int) -> bytes | None:
        sat, state = self._sat, self._native.state
        if self._found != state.found:
            self._found = state.found
            sat.forbid(self._native.spent_branches())
        if self._left != state.choices_left[ROOT]:
            self._left = state.choices_left[ROOT]
            sat.narrow(self._native.allowed_at_root())
        before, found = sat.clauses.propagations, sat.clauses.advance(SLICE_PROPAGATIONS)
        self.work += sat.clauses.propagations - before + 1 + self._credit * bool(found)
        if found:
            self.pictures.add(picture := sat.take_picture())
            return picture
        self.is_over = found is False
        return b"" if self.is_over else None

    @cached_property
    def _sat(self) -> "Sat":
        from dlx_plugins.nonogram._sat import Sat

        return Sat(self._native.clues, self._native.allowed_at_root(), self._limits)


def find(clues: Clues, picture: bytes, limits: Limits) -> tuple[set[int], set[int]]:
    """The cells that differ in some other solution, and those that there was no time for."""
    allowed = settled(clues, Limits()).allowed_at_root()
    undecided = {cell for cell, colors in enumerate(allowed) if colors.bit_count() > 1}
    proved: set[int] = set()

    def look_for_another(free: set[int], *demands: Given) -> None:
        """Prove the cells of a solution that differs from the picture only in free cells."""
        fixed = (Given(cell, 1 << color) for cell, color in enumerate(picture) if cell not in free)
        search = settled(clues._replace(givens=(*fixed, *demands)), limits)
        other = next((other for other in pictures(search, limits) if other != picture), picture)
        proved.update(cell for cell in free if other[cell] != picture[cell])
        undecided.difference_update(proved)

    with suppress(Stopped):
        for window in _windows(clues.height, clues.width):
            if window & undecided:
                look_for_another(window & (proved | undecided))
        if undecided and not proved:
            look_for_another(undecided)
        if not proved:
            undecided.clear()
        for cell in sorted(undecided):
            if cell in undecided:
                look_for_another(proved | undecided, Given(cell, ~(1 << picture[cell])))
                undecided.discard(cell)
    return proved, undecided


def _windows(height: int, width: int) -> Iterator[set[int]]:
    for top in range(0, height - WINDOW // 2, WINDOW // 2):
        for left in range(0, width - WINDOW // 2, WINDOW // 2):
            rows, columns = range(height)[top:][:WINDOW], range(width)[left:][:WINDOW]
            yield {row * width + column for row in rows for column in columns}
