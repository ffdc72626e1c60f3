"""Grids of characters, and flat or solid figures of filled cells."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from dlx import limits
from dlx.errors import SpecError, shown
from dlx.spec._lines import SEPARATORS, Line, blocks

FILLED, EMPTY = "1#*", "0."

Row = tuple[int, Sequence[str]]  # the line's number, and the cells


class Figure(list[tuple[int, ...]]):
    """The filled cells. `size` has the sides of the drawing, with its empty margins."""

    def __init__(self, cells: Iterable[tuple[int, ...]], size: tuple[int, ...]):
        super().__init__(cells)
        self.size = size


def tokens(text: str) -> list[str]:
    return [token for token in SEPARATORS.split(text) if token]


def cells_of(text: str) -> list[str]:
    """A row's cells, whether they are run together or parted."""
    parts = tokens(text)
    return list(parts[0]) if len(parts) == 1 else parts


def is_drawn(text: str) -> bool:
    """Whether a line holds nothing but filled and empty cells."""
    return not SEPARATORS.sub("", text).strip(FILLED + EMPTY + "/")


def grid(lines: Sequence[Line]) -> list[list[str]]:
    _limit_size(lines)
    rows = [(line.number, cells_of(line.text)) for line in lines if line.text]
    if not rows:
        raise SpecError("the grid is missing", mend="draw it below the settings")
    _require_one_width(rows)
    return [cells for _, cells in rows]


def figure(lines: Sequence[Line]) -> Figure:
    _limit_size(lines)
    rows = [(line.number, "".join(tokens(line.text))) for line in _drawn(lines) if line.text]
    layer = _filled([rows], lines)
    return Figure((cell[1:] for cell in layer), layer.size[1:])


def solid(lines: Sequence[Line]) -> Figure:
    _limit_size(lines)
    drawn = _drawn(lines)
    if any("/" in line.text for line in drawn):
        layers = _side_by_side([line for line in drawn if line.text])
    elif any(len(_rows_in(line)) > 1 for line in drawn):
        layers = [_rows_in(line) for line in drawn if line.text]
    else:
        layers = [[_rows_in(line)[0] for line in block] for block in _layer_blocks(drawn)]
    return _filled(layers, lines)


def _drawn(lines: Sequence[Line]) -> list[Line]:
    """Among rows of digits, a line of nothing but `#` is a comment."""
    if any("1" in line.text for line in lines):
        return [line for line in lines if not line.text or line.text.strip("# ")]
    return list(lines)


def _rows_in(line: Line) -> list[Row]:
    """`1 1 0` is one row of three cells; `110 011` is two rows."""
    parts = tokens(line.text)
    if all(len(part) == 1 for part in parts):
        parts = ["".join(parts)]
    return [(line.number, part) for part in parts]


def _layer_blocks(lines: Sequence[Line]) -> list[list[Line]]:
    """In a double-spaced file, where every row stands alone, the wider gaps part the layers."""
    found = blocks(lines)
    if any(len(block) > 1 for block in found):
        return found
    gaps = [after[0].number - before[0].number for before, after in pairwise(found)]
    narrowest, layers = min(gaps, default=0), found[:1]
    if all(gap == narrowest for gap in gaps):
        return found
    for gap, block in zip(gaps, found[1:], strict=True):
        if gap == narrowest:
            layers[-1] += block
        else:
            layers.append(block)
    return layers


def _side_by_side(lines: Sequence[Line]) -> list[list[Row]]:
    layers: list[list[Row]] = [[] for _ in lines[0].text.split("/")]
    for line in lines:
        parts = line.text.split("/")
        if len(parts) != len(layers):
            raise SpecError(
                f"this line has {len(parts)} layers, but line {lines[0].number} has {len(layers)}",
                line.number,
                mend="put a / between every two layers",
            )
        for layer, part in zip(layers, parts, strict=True):
            layer += _rows_in(Line(line.number, part))
    return layers


def _filled(layers: Sequence[Sequence[Row]], lines: Sequence[Line]) -> Figure:
    rows = [row for layer in layers for row in layer]
    for number, cells in rows:
        if stray := "".join(cells).strip(FILLED + EMPTY):
            raise SpecError(
                f"{shown(stray[0])} is not a cell",
                number,
                mend="draw cells as 1 and 0, # and ., or * and ., with any settings above them",
            )
    _require_one_width(rows)
    for layer in layers:
        if len(layer) != len(layers[0]):
            raise SpecError(
                f"this layer has {len(layer)} rows, but the first has {len(layers[0])}",
                layer[0][0],
                mend="give every layer the same rows, with blank lines only between layers",
            )
    filled = [
        (level, row, column)
        for level, layer in enumerate(layers)
        for row, (_, cells) in enumerate(layer)
        for column, cell in enumerate(cells)
        if cell in FILLED
    ]
    if not filled:
        first = lines[0].number if lines else None
        raise SpecError("the figure is empty", first, mend="draw its cells as 1 or #")
    return Figure(filled, (len(layers), len(layers[0]), len(rows[0][1])))


def _require_one_width(rows: Sequence[Row]) -> None:
    for number, cells in rows:
        if len(cells) != len(rows[0][1]):
            raise SpecError(
                f"this row has {len(cells)} cells, but the one on line {rows[0][0]} has "
                f"{len(rows[0][1])}",
                number,
                mend="make the rows equally long, with any settings above them",
            )


def _limit_size(lines: Sequence[Line]) -> None:
    cells = 0
    for line in lines:
        # Separators are not cells, and there is at most one run of them for each cell.
        cells += len(line.text) - sum(map(line.text.count, " \t,;/\xa0"))
        if cells > limits.MAX_CELLS:
            raise SpecError(
                f"the drawing is larger than the limit of {limits.MAX_CELLS:,} cells", line.number
            )
