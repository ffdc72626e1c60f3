"""Which cells of an author's picture its clues leave in doubt."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from dlx import Limits, Stopped
from dlx_plugins.nonogram._clues import Clues, Given
from dlx_plugins.nonogram._native import Native
from dlx_plugins.nonogram._search import SLICE, Search

WINDOW = 12
"""Most doubts are local, and quick to find while all is fixed outside a square of this side."""


class Doubts(NamedTuple):
    proved: set[int]  # cells that have another colour in some other solution
    undecided: set[int]  # cells that there was no time for


def find(clues: Clues, picture: bytes, limits: Limits) -> Doubts:
    inquiry = _Inquiry(clues, picture, limits)
    with suppress(Stopped):
        inquiry.run()
    return Doubts(inquiry.proved, inquiry.undecided)


class _Inquiry:
    def __init__(self, clues: Clues, picture: bytes, limits: Limits):
        self._clues, self._picture, self._limits = clues, picture, limits
        native = Native(clues)
        while not native.settle(SLICE):
            pass
        self.proved: set[int] = set()
        self.undecided = {c for c, left in enumerate(native.allowed_at_root()) if left & left - 1}

    def run(self) -> None:
        for window in self._windows():
            if window & self.undecided:
                self._look_for_another(window & (self.proved | self.undecided))
        if self.undecided and not self.proved and not self._look_for_another(self.undecided):
            self.undecided.clear()
        for cell in sorted(self.undecided):
            if cell in self.undecided:
                self._look_for_another(self.proved | self.undecided, changing=cell)
                self.undecided.discard(cell)

    def _windows(self) -> Iterator[set[int]]:
        height, width = self._clues.height, self._clues.width
        for top in range(0, height - WINDOW // 2, WINDOW // 2):
            for left in range(0, width - WINDOW // 2, WINDOW // 2):
                rows, columns = range(height)[top:][:WINDOW], range(width)[left:][:WINDOW]
                yield {row * width + column for row in rows for column in columns}

    def _look_for_another(self, free: set[int], changing: int | None = None) -> bool:
        """A solution that differs from the picture only in free cells, and surely in `changing`."""
        picture = self._picture
        givens = [Given(cell, 1 << c) for cell, c in enumerate(picture) if cell not in free]
        givens += [] if changing is None else [Given(changing, ~(1 << picture[changing]))]
        search = Search(self._clues._replace(givens=tuple(givens)), self._limits)
        search.apply_line_logic()
        other = next((other for other in search.pictures() if other != picture), picture)
        self.proved |= {cell for cell in free if other[cell] != picture[cell]}
        self.undecided -= self.proved
        return other != picture
