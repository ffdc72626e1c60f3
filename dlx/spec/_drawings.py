"""From the lines of a drawing to its figure."""

import re
from collections.abc import Sequence
from itertools import islice

from dlx._geometry.lattice import CUBE, SQUARE, Lattice
from dlx.errors import SpecError, shown
from dlx.spec import _grids, _layouts, _slanted
from dlx.spec._grids import Row, require_one_width
from dlx.spec._layouts import Band, Layers, Typed
from dlx.spec._lines import (
    FILLED,
    PLAIN,
    Cell,
    Figure,
    Line,
    Names,
    blocks,
    limit_size,
    require_few_cells,
)
from dlx.spec._page import Page

_UPRIGHT = "│|╭╮╰╯├┤┬┴┼+"
_WALLS = _UPRIGHT + "─- "
_WIDEST_CELL = 24

_CROSSES = frozenset("XxХх")  # Latin and Cyrillic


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


def read(page: Page, lines: Sequence[Line], names: Names, lattice: Lattice, is_top: bool) -> Figure:
    """A drawing at the top of the body may have the title, or have lost a row to the header."""
    limit_size(lines)
    first = lines[0].number if lines else None
    title, lines = _layouts.under_title(page._header, lines, names) if is_top else ("", lines)
    crosses = _CROSSES.intersection("".join(line.text for line in lines)).difference(names)
    names, is_solid = _names_in_use(names, lines) | crosses, lattice == CUBE
    if lattice not in (SQUARE, CUBE):
        figure = _other_cells(page, lines, names, lattice)
    elif any(is_wall(line.text) for line in lines):
        joined: set[tuple[Cell, Cell]] = set()
        typed = _typed_layers(page, lines, is_solid, blanks_part=False)
        layers = [walled_layer(layer, level, joined) for level, layer in enumerate(typed)]
        figure = _filled(layers, names, first)
        figure.joined = joined
    else:
        lines = _layouts.with_hidden_rows(page, lines, names, is_top)
        layers = _solid(page, lines, names) if is_solid else _flat(page, lines, names)
        figure = _filled(layers, names, first)
    _take_crosses_for_cells(figure, crosses)
    figure.title = title
    return figure.without(0) if lattice == SQUARE else figure


def _take_crosses_for_cells(figure: Figure, crosses: Names) -> None:
    """Beside another mark for a filled cell, a cross may as well mean an empty one."""
    named = {cell: name for cell, name in figure.names.items() if name.text not in crosses}
    if len(named) < len(figure.names) < len(figure):
        line, cross = min(name for name in figure.names.values() if name.text in crosses)
        mend = "draw all filled cells with one mark, and empty ones as ."
        raise SpecError(f"{shown(cross)} is not a cell in this drawing", line, mend=mend)
    figure.names = named


def _other_cells(page: Page, lines: Sequence[Line], names: Names, lattice: Lattice) -> Figure:
    """A row such as `# A A` looks like a comment."""
    comments = page._comments_among([line for line in lines if line.text])
    hidden = [line for line in comments if _slanted.is_row(line.text, names, lattice)]
    every = [Line(*line) for line in sorted(dict([*lines, *hidden]).items())]
    layers = _typed_layers(page, every, lattice.dimensions == 3, blanks_part=True)
    return _slanted.read(layers, names, lattice)


def _names_in_use(names: Names, lines: Sequence[Line]) -> Names:
    """Where pieces have numbers, 1 is a plain cell unless other numbers stand beside it."""
    texts = (_layouts.headings_in(line)[1] for line in lines)
    has_numbers = any(digit in text for text in texts for digit in "23456789")
    return frozenset(name for name in names if has_numbers or not PLAIN.issuperset(name))


def _flat(page: Page, lines: list[Line], names: Names) -> Layers:
    rows = [line for line in _grids.read_as_cells(page, lines) if line.text]
    if _layouts.is_a_layer_a_line(rows, names):
        cause = "the blanks inside the rows are passed over"
        page.warn(f"{cause}; {_grids.HOW_TO_MEAN_THEM}", rows[0].number)
    parted = [(row.number, _layouts.rows_in(row, names)) for row in rows]
    return [[(at, [cell for _, part in parts for cell in part]) for at, parts in parted]]


def _solid(page: Page, lines: list[Line], names: Names) -> Layers:
    bands = _layouts.bands(lines)
    if sum(len(band.headings) for band in bands) > 1:
        return _headed(page, bands, names)
    if bands:  # one heading parts nothing
        rows = bands[0].lines
        gaps = [x for x in lines if not x.text and rows[0].number < x.number < rows[-1].number]
        lines = sorted(rows + gaps)
    lines = _grids.read_as_cells(page, lines)
    rows = [line for line in lines if line.text]
    has_gaps = _layouts.is_a_layer_a_line(rows, names) and not any("/" in x.text for x in rows)
    if has_gaps and 1 < len(blocks(lines)) < len(rows):
        cause = "each line is read as a layer, with blanks between its rows"
        page.warn(f"{cause}; {_grids.HOW_TO_MEAN_THEM}", rows[0].number)
    return _layouts.unheaded_layers(lines, names)


def _headed(page: Page, bands: list[Band], names: Names) -> Layers:
    if all(len(band.headings) == 1 for band in bands):
        own = [line for band in bands for line in band.lines]
        rows = iter(_grids.read_as_cells(page, own))
        bands = [Band(band.headings, list(islice(rows, len(band.lines)))) for band in bands]
    layers = [layer for band in bands for layer in _layouts.layers_of(band, names)]
    return _layouts.bottom_up(layers, bands)


def _typed_layers(
    page: Page, lines: Sequence[Line], is_solid: bool, blanks_part: bool
) -> list[Typed]:
    """The layers with their indents, bottom first, from under their headings if they have any."""
    runs = blocks(lines) if is_solid and blanks_part else [[line for line in lines if line.text]]
    bands = _layouts.bands(lines) if is_solid else []
    found: list[Typed] = []
    for band in bands or [Band([], run) for run in runs]:
        typed = [(line.number, page._as_typed(line)) for line in band.lines]
        starts = [0]
        for heading in band.headings[1:]:
            starts.append(heading.column + _grids.indents(page, [page.lines[heading.line - 1]])[0])
        for start, end in zip(starts, [*starts[1:], None], strict=True):
            found.append([(at, text[start:end]) for at, text in typed])
    return _layouts.bottom_up(found, bands) if bands else found


def _filled(layers: Layers, names: Names, first: int | None) -> Figure:
    rows, known = [row for layer in layers for row in layer], PLAIN | names
    for number, cells in rows:
        if not known.issuperset(cells):
            stray = next(cell for cell in cells if cell not in known)
            mend = "draw cells as 1, #, * or X, and gaps as 0 or ., with any settings above them"
            mend += f", and placed pieces as {' '.join(sorted(names)[:12])}" if names else ""
            raise SpecError(f"{shown(stray)} is not a cell", number, mend=mend)
    require_one_width(rows)
    for layer in layers:
        if len(layer) != len(layers[0]):
            cause = f"this layer has {len(layer)} rows, but the first has {len(layers[0])}"
            raise SpecError(cause, layer[0][0], mend=_layouts.SAME_ROWS)
    filled = [
        (level, row, column)
        for level, layer in enumerate(layers)
        for row, (_, cells) in enumerate(layer)
        for column, cell in enumerate(cells)
        if cell in names or cell in FILLED
    ]
    if not filled:
        raise SpecError("the figure is empty", first, mend="draw its cells as 1 or #")
    figure = Figure(filled, (len(layers), len(layers[0]), len(rows[0][1])))
    for level, row, column in filled if names else ():
        number, cells = layers[level][row]
        if cells[column] in names:
            figure.names[level, row, column] = Line(number, cells[column])
    return figure
