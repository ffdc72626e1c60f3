"""Drawings of triangles, hexagons and balls, where each mark stands at its cell's place.

Dots fill a drawing out to a rectangle, so that a row which has slipped cannot be another shape.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dlx._geometry.lattice import HEX, TRIANGLE, Lattice
from dlx._geometry.plans import drift, plan_of
from dlx.errors import SpecError, shown
from dlx.spec._grids import require_one_width
from dlx.spec._layouts import SAME_ROWS, Typed
from dlx.spec._lines import EMPTY, PLAIN, Cell, Figure, Line, Names

_POINTS_UP = {**dict.fromkeys("^▲△", True), **dict.fromkeys("v▼▽", False)}
_WALLS = " \xa0/\\|-+│─╭╮╰╯├┤┬┴┼"
_FILL_OUT = "fill each row out with dots, on the left too"


class _Row(NamedTuple):
    line: int
    marks: list[str]
    places: list[float]  # of the marks' middles, along the line
    points_up: list[tuple[int, bool]]  # for the triangles that show it, by their index


def is_row(text: str, names: Names, lattice: Lattice) -> bool:
    return _known(names, lattice).issuperset(_row(0, text, names, lattice).marks)


def read(typed: Sequence[Typed], names: Names, lattice: Lattice) -> Figure:
    """The first mark is the cell (0, 0), or (0, 1) if it is a triangle that points up."""
    layers = [
        [_row(number, text, names, lattice) for number, text in lines if text.strip(_WALLS)]
        for lines in typed
    ]
    if not layers or not all(layers):
        raise SpecError("the figure is empty", mend="draw its cells")
    for row in (row for rows in layers for row in rows):
        if strays := [mark for mark in row.marks if mark not in _known(names, lattice)]:
            cells = "^ and v" if plan_of(lattice) == TRIANGLE else "#"
            mend = f"draw cells as {cells}, and gaps as ., with any settings above them"
            raise SpecError(f"{shown(strays[0])} is not a cell", row.line, mend=mend)
    size = len(layers), len(layers[0]), len(layers[0][0].marks)
    figure = Figure([], size[-lattice.dimensions :], lattice)
    for (level, number, first), row in _first_cells(layers, lattice):
        figure._row_starts.append((level, number, first)[-lattice.dimensions :])
        for column, mark in enumerate(row.marks, first):
            if mark in names or mark not in EMPTY:
                figure.append((level, number, column)[-lattice.dimensions :])
            if mark in names:
                figure.names[figure[-1]] = Line(row.line, mark)
    if not figure:
        raise SpecError("the figure is empty", layers[0][0].line, mend="draw its cells")
    return figure


def _known(names: Names, lattice: Lattice) -> Names:
    return PLAIN.union(names, _POINTS_UP if plan_of(lattice) == TRIANGLE else ())


def _row(line: int, text: str, names: Names, lattice: Lattice) -> _Row:
    row, text = _Row(line, [], [], []), text.expandtabs()
    is_pointed = plan_of(lattice) == TRIANGLE
    for match in re.finditer(r"[/\\]|[^\s,;|│/\\]+", text):
        word, index = match[0], len(row.marks)
        if is_pointed and word in "/\\":  # the left side of the next triangle
            row.points_up.append((index, word == "/"))
        elif word in names:
            row.marks.append(word)
            row.places.append(match.start() + (len(word) - 1) / 2)
        else:
            row.marks.extend(word)
            row.places.extend(range(*match.span()))
            pointed = ((at, mark) for at, mark in enumerate(word, index) if mark not in names)
            row.points_up.extend((at, _POINTS_UP[m]) for at, m in pointed if m in _POINTS_UP)
    return row


def _first_cells(layers: list[list[_Row]], lattice: Lattice) -> Iterator[tuple[Cell, _Row]]:
    """Each row, after the cell that its first mark stands for."""
    plan, is_nested = plan_of(lattice), drift(lattice, 1) == (0.5, 0.5)
    phase = _phase(layers) if plan == TRIANGLE else 0
    for level, rows in enumerate(layers):
        if plan == HEX:
            columns = _staggered(rows)
        else:
            require_one_width([(row.line, row.marks) for row in rows])
            _require_in_line(rows, [rows[0].places[0]] * len(rows))
            columns = [phase - number * (plan == TRIANGLE) for number in range(len(rows))]
        outline = [(column, len(row.marks)) for column, row in zip(columns, rows, strict=True)]
        if not level:
            bottom = outline
        top, left = _nested(rows, layers[0], level) if is_nested else (0, 0)
        if not is_nested and outline != bottom:
            cause = "this layer has other rows than the first"
            raise SpecError(cause, rows[0].line, mend=SAME_ROWS)
        for number, (column, row) in enumerate(zip(columns, rows, strict=True)):
            yield (level, top + number, left + column), row


def _phase(layers: list[list[_Row]]) -> int:
    """1 if the first triangle points up. The others take turns, along rows and down columns."""
    lines = defaultdict(list)
    for rows in layers:
        for number, row in enumerate(rows):
            for index, points_up in row.points_up:
                lines[(number + index + points_up) % 2].append(row.line)
    if not lines:
        mend = "draw them as ^ and v, or put slashes beside a mark, as in /A\\"
        raise SpecError("nothing shows which way the triangles point", layers[0][0].line, mend=mend)
    phase = max(lines, key=lambda each: len(lines[each]))
    if wrong := lines[1 - phase]:
        mend = f"^ and v take turns along a row and down a column; {_FILL_OUT}"
        raise SpecError("a triangle in this row points the wrong way", wrong[0], mend=mend)
    return phase


def _staggered(rows: list[_Row]) -> list[int]:
    """The first column of each row of hexagons."""
    if len(rows) == 1:
        _require_in_line(rows, rows[0].places[:1])
        return [0]
    (first, second), pitch = (row.places[0] for row in rows[:2]), _pitch(rows)
    side = 1 if second > first else -1
    half = pitch / 2 if pitch else max(1, abs(second - first))
    mend = f"part the cells by spaces, and indent every second row by half a cell; {_FILL_OUT}"
    _require_in_line(rows, [first + side * half * (at % 2) for at in range(len(rows))], mend)
    for alike in rows[::2], rows[1::2]:
        require_one_width([(row.line, row.marks) for row in alike])
    if side * (len(rows[0].marks) - len(rows[1].marks)) not in (0, 1):
        cause = f"this row does not end half a cell from the end of line {rows[0].line}"
        raise SpecError(cause, rows[1].line, mend=_FILL_OUT)
    return [-((number + (side < 0)) // 2) for number in range(len(rows))]


def _pitch(rows: list[_Row]) -> int:
    """From one mark to the next, or 0 if no row has two."""
    places = max((row.places for row in rows), key=len)
    return round((places[-1] - places[0]) / max(1, len(places) - 1))


def _require_in_line(rows: list[_Row], starts: Sequence[float], mend: str = _FILL_OUT) -> None:
    pitch = _pitch(rows)
    slack = (pitch or 2) / 4  # names of several letters cannot always be centred
    for row, start in zip(rows, starts, strict=True):
        if abs(row.places[0] - start) >= slack:
            raise SpecError(f"this row is shifted against line {rows[0].line}", row.line, mend=mend)
        if any(abs(place - start - at * pitch) >= slack for at, place in enumerate(row.places)):
            cause = "the cells of this row are unevenly spaced"
            raise SpecError(cause, row.line, mend="part all cells alike, and draw gaps as dots")


def _nested(rows: list[_Row], bottom: list[_Row], level: int) -> tuple[int, int]:
    """The first row and column of a layer that is centred over the bottom one."""
    down, across = len(bottom) - len(rows), len(bottom[0].marks) - len(rows[0].marks)
    if (down - level) % 2 or (across - level) % 2:
        cause = f"this layer, of {len(rows)}x{len(rows[0].marks)}, misses the hollows below it"
        mend = "layers are centred: give each a row and a column fewer or more, using dots"
        raise SpecError(cause, rows[0].line, mend=mend)
    return (down - level) // 2, (across - level) // 2
