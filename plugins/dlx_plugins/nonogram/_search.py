"""The default search: compiled probing first, then in turns with CaDiCaL once that stalls.

Both search the whole puzzle, so whichever ends first ends the search. Neither repeats the other:
CaDiCaL is told which branches the compiled search has spent, and the compiled search skips the
pictures that CaDiCaL found. Turns are measured in work, not in time, so every run is the same.
"""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from dlx import Limits, Schedule, Task
from dlx_plugins.nonogram._clues import Clues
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
SLICE = 20_000
"""Between looks at the clock and at the progress."""
MAX_SAT_PLACES = 1_000_000
"""With more places open, the clauses would take gigabytes, so CaDiCaL is not started."""


class Search:
    """One search of clues that have no `obstacle`."""

    def __init__(self, clues: Clues, limits: Limits):
        self._clues, self._limits = clues, limits
        self._native = Native(clues)

    def apply_line_logic(self) -> int:
        """Call this first. It returns the number of cells that are left open."""
        self._limits.check()
        while not self._native.settle(SLICE):
            self._limits.check()
        return self._native.open_cells()

    def pictures(self) -> Iterator[bytes]:
        """Each solution once, as each cell's colour in reading order."""
        cells, places = self._clues.height * self._clues.width, self._native.block_places()
        probing = _Probing(self._native, self._limits, SOLUTION_CREDIT * cells)
        learning = _Learning(self._clues, self._limits, probing)
        is_small = places * self._native.open_cells() <= MAX_SAT_PLACES * cells
        learning.entry_work = HEAD_START * places if is_small else math.inf
        schedule = Schedule([probing, learning], self._limits)
        while not self._native.finished and not learning.is_over:
            for task, picture in schedule.round():
                if picture and (task is learning or picture not in learning.pictures):
                    yield picture


class _Probing(Task):
    def __init__(self, native: Native, limits: Limits, credit: float):
        self.native, self._limits, self.credit, self.found = native, limits, credit, 0

    def advance(self, work: int) -> bytes | None:
        native = self.native
        before, nodes, closest = native.work, native.nodes, native.closest
        picture = native.advance(SLICE)
        self._limits.nodes += native.nodes - nodes
        self.work += (native.work - before) * (PROGRESS_PRICE if native.closest < closest else 1)
        if picture is not None:
            self.work, self.found = self.work - self.credit, self.found + 1
        return picture or (b"" if native.finished else None)


class _Learning(Task):
    """CaDiCaL. One of its propagations counts as a step."""

    def __init__(self, clues: Clues, limits: Limits, probing: _Probing):
        self._clues, self._limits, self._probing = clues, limits, probing
        self.pictures, self._told, self._left = set[bytes](), -1, 0
        self._sat: Sat | None = None

    def advance(self, work: int) -> bytes | None:
        native, sat = self._probing.native, self._sat or self._encoded()
        if self._told < self._probing.found:
            self._told = self._probing.found
            sat.forbid(native.spent_branches())
        if self._left != native.left_at_root:
            self._left = native.left_at_root
            sat.narrow(native.allowed_at_root())
        before, found = sat.propagations, sat.advance()
        self.work += sat.propagations - before + 1 + self._probing.credit * bool(found)
        if found:
            self.pictures.add(picture := sat.take_picture())
            return picture
        self.is_over = found is False
        return b"" if self.is_over else None

    def _encoded(self) -> "Sat":
        from dlx_plugins.nonogram._sat import Sat

        self._sat, self._left = Sat(self._clues, self._limits), self._probing.native.left_at_root
        self._sat.encode(self._probing.native.allowed_at_root())
        return self._sat
