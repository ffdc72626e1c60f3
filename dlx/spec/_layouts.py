"""The ways to set a drawing's layers on a page."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from dlx.errors import SpecError
from dlx.spec._figure import Names
from dlx.spec._grids import Row
from dlx.spec._lines import Line, blocks, tokens

Layers = list[list[Row]]
Typed = Sequence[tuple[int, str]]  # the lines of a layer, numbered, and with their indents
_Layer = TypeVar("_Layer")

SAME_ROWS = "give every layer the same rows, with blank lines only between layers"
_LAYER_WORDS = ("layer", "level", "слой", "уровень", "ярус")
_HEADING = (
    rf"(?i)\[?(?:{'|'.join(_LAYER_WORDS)})\s*[№#]?\s*([0-9]{{1,6}})(?![0-9])"
    r"\s*(?:\(([^()]{0,40})\))?\]?(?:\s*:|\.(?=\s|$))?[\s,;]*"
)
_VIEWS = {"Front", "Right", "Back", "Left"}


class Heading(NamedTuple):
    number: int
    is_top: bool
    line: int
    column: int


class Band(NamedTuple):
    """The layers that stand side by side under one line of headings."""

    headings: list[Heading]
    lines: list[Line]


def rows_in(line: Line, names: Names) -> list[Row]:
    """`1 1 0` is one row of three cells; `110 011` is two rows."""
    parts = tokens(line.text)
    if all(len(part) == 1 or part in names for part in parts):
        return [(line.number, parts)]
    return [(line.number, part) for part in parts]


def unheaded_layers(lines: Sequence[Line], names: Names) -> Layers:
    if any("/" in line.text for line in lines):
        rows = [line for line in lines if line.text]
        count = rows[0].text.count("/") + 1
        return _side_by_side(rows, count, f"line {rows[0].number}", names)
    if is_a_layer_a_line(lines, names):
        return [rows_in(line, names) for line in lines if line.text]
    return [[rows_in(line, names)[0] for line in block] for block in _layer_blocks(lines)]


def is_a_layer_a_line(lines: Sequence[Line], names: Names) -> bool:
    return any(len(rows_in(line, names)) > 1 for line in lines)


def headings_in(line: Line) -> tuple[list[Heading], str]:
    """The headings that a line begins with, such as `Layer 1:`, and the rest of it."""
    found: list[Heading] = []
    end = 0
    if line.text.lstrip("[").lower().startswith(_LAYER_WORDS):  # spares compiling the pattern
        while match := re.compile(_HEADING).match(line.text, end):
            is_top = (match[2] or "").lower().startswith(("top", "верх"))
            found.append(Heading(int(match[1]), is_top, line.number, end))
            end = match.end()
    return found, line.text[end:]


def bands(lines: Sequence[Line]) -> list[Band]:
    """Empty if there are no headings. The views that dlx prints below the layers are left out."""
    parsed = [(line, *headings_in(line)) for line in lines]
    if not any(headings for _, headings, _ in parsed):
        return []
    found: list[Band] = []
    is_a_view = False
    for line, headings, rest in parsed:
        if headings:
            found.append(Band(headings, [Line(line.number, rest)] if rest else []))
            is_a_view = False
        elif line.text and not found:
            raise SpecError("this row is in no layer", line.number, mend="put a heading above it")
        elif line.text and _VIEWS.issuperset(line.text.split()):
            is_a_view = True
        elif line.text and not is_a_view:
            found[-1].lines.append(line)
    for band in found:
        if not band.lines:
            raise SpecError("this layer has no rows", band.headings[0].line, mend="draw them below")
    return found


def layers_of(band: Band, names: Names) -> Layers:
    if len(band.headings) == 1:
        return [[row for line in band.lines for row in rows_in(line, names)]]
    lines = [Line(line.number, _slashed(line.text, len(band.headings))) for line in band.lines]
    return _side_by_side(lines, len(band.headings), "the heading", names)


def bottom_up(layers: Sequence[_Layer], bands: Sequence[Band]) -> list[_Layer]:
    """Sort layers, which are in the order of the bands' headings, by the numbers in those."""
    headings = [heading for band in bands for heading in band.headings]
    order = sorted(range(len(headings)), key=lambda index: headings[index].number)
    for below, above in pairwise(headings[index] for index in order):
        if above.number == below.number:
            raise SpecError(f"there is already a layer {above.number}", above.line)
        if above.number > below.number + 1:
            raise SpecError(f"layer {below.number + 1} is missing", above.line)
    if (lowest := headings[order[0]]).number > 1:
        raise SpecError("layer 1 is missing", lowest.line)
    return [layers[index] for index in (order[::-1] if lowest.is_top else order)]


def _slashed(text: str, layers: int) -> str:
    """Under headings, blanks part the layers as well as slashes do."""
    if "/" in text:
        return text
    words = text.split()
    width, rest = divmod(len(words), layers)
    if rest:
        return re.sub(r"\s\s+|\t", "/", text)
    return "/".join(" ".join(words[at : at + width]) for at in range(0, len(words), width))


def _side_by_side(lines: Sequence[Line], count: int, model: str, names: Names) -> Layers:
    layers: Layers = [[] for _ in range(count)]
    for line in lines:
        parts = line.text.split("/")
        if len(parts) != count:
            cause = f"this line has {len(parts)} layers, but {model} has {count}"
            raise SpecError(cause, line.number, mend="put a / between every two layers")
        for layer, part in zip(layers, parts, strict=True):
            layer += rows_in(Line(line.number, part), names)
    return layers


def _layer_blocks(lines: Sequence[Line]) -> list[list[Line]]:
    """In a double-spaced file, where every row stands alone, the wider gaps part the layers."""
    found = blocks(lines)
    gaps = [after[0].number - before[0].number for before, after in pairwise(found)]
    if any(len(block) > 1 for block in found) or len(set(gaps)) < 2:
        return found
    narrowest = min(gaps)
    cuts = [index for index, gap in enumerate(gaps, 1) if gap > narrowest]
    return [[row for (row,) in found[start:end]] for start, end in pairwise([0, *cuts, None])]
