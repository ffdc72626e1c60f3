"""A layer as dlx prints it where names do not tell the pieces apart: with walls between them."""

import re
from collections.abc import Sequence

from dlx.errors import SpecError
from dlx.spec._figure import Cell
from dlx.spec._grids import Row
from dlx.spec._layouts import Typed
from dlx.spec._lines import require_few_cells

_UPRIGHT = "│|╭╮╰╯├┤┬┴┼+"
_WALLS = _UPRIGHT + "─- "
_WIDEST_CELL = 24


def is_wall(text: str) -> bool:
    return ("─" in text or "+-" in text) and not text.strip(_WALLS)


def walled_layer(lines: Typed, level: int, joined: set[tuple[Cell, Cell]]) -> list[Row]:
    """The layer's rows. The neighbours that no wall parts are added to `joined`."""
    texts = dict(lines)
    marks = [
        (number, match.start(), match[0])
        for number, text in lines
        if text.strip(_WALLS)
        for match in re.finditer(r"[^\s│|]+", text)
    ]
    if not marks:
        raise SpecError("there is nothing inside these walls", lines[0][0])
    top = marks[0][0]
    left, pitch = _ruling(lines, marks)
    cells = {((number - top) // 2, (at - left) // pitch): mark for number, at, mark in marks}
    if len(cells) < len(marks) or any((number - top) % 2 for number, _, _ in marks):
        raise SpecError("rows and walls must take turns", top, mend="keep them as dlx printed them")

    def is_open(number: int, column: int) -> bool:
        return not texts.get(number, "")[column : column + 1].strip()

    for row, column in cells:
        number, wall = top + 2 * row, left + pitch * column
        if (row, column - 1) in cells and is_open(number, wall):
            joined.add(((level, row, column - 1), (level, row, column)))
        if (row - 1, column) in cells and is_open(number - 1, wall + 1):
            joined.add(((level, row - 1, column), (level, row, column)))
    height, width = (max(axis) + 1 for axis in zip(*cells, strict=True))
    require_few_cells(height * width, top)
    rows = [[cells.get((row, column), ".") for column in range(width)] for row in range(height)]
    return [(top + 2 * row, marks) for row, marks in enumerate(rows)]


def _ruling(lines: Typed, marks: Sequence[tuple[int, int, str]]) -> tuple[int, int]:
    """Where the first column starts, and the widest pitch that gives each mark its own cell."""
    posts = {at for _, text in lines for at, mark in enumerate(text) if mark in _UPRIGHT}
    first = min(at for _, at, _ in marks)
    if not posts:  # a layer of nothing but gaps
        starts = sorted({at for _, at, _ in marks})
        return first, starts[1] - first if len(starts) > 1 else 1
    for pitch in range(_WIDEST_CELL, 1, -1):
        left = first - (first - min(posts)) % pitch
        cells = {(number, (at - left) // pitch) for number, at, _ in marks}
        if len(cells) == len(marks) and all((post - left) % pitch == 0 for post in posts):
            return left, pitch
    cause = "the walls of this drawing do not line up"
    raise SpecError(cause, lines[0][0], mend="keep them as dlx printed them")
