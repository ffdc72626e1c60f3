"""Which cells of an author's picture its clues leave in doubt."""

from collections.abc import Iterator
from contextlib import suppress

from dlx import Limits, Stopped
from dlx_plugins.nonogram._clues import Clues, Given
from dlx_plugins.nonogram._search import pictures, settled

WINDOW = 12
"""Most doubts are local, and quick to find while all is fixed outside a square of this side."""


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
