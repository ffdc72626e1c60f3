"""The ways to set a drawing's layers on a page, and which lines are its rows."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple, TypeVar

from dlx.errors import SpecError
from dlx.spec import _grids
from dlx.spec._grids import Row
from dlx.spec._header import Header
from dlx.spec._lines import (
    FILLED,
    PLAIN,
    Line,
    Names,
    blocks,
    each_line,
    is_comment,
    is_prose,
    tokens,
    words,
)
from dlx.spec._page import Page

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


def caption(text: str, start: int) -> str:
    """A line of prose above nothing but filled and empty cells, after so many lines."""
    below = (line.text for line in islice(each_line(text), start, start + 1000))
    first, *rest = [row for row in below if row and not is_comment(row)] or [""]
    marks = set().union(*(part for row in rest for part in tokens(row))) - {"/"}
    return first if is_prose(first) and marks <= PLAIN and marks & set(FILLED) else ""


def under_title(header: Header, lines: Sequence[Line], names: Names) -> tuple[str, Sequence[Line]]:
    """No word is a row of a figure, so here a title is plain even where its width fits."""
    rows = [line for line in lines if line.text]
    prose = header.prose
    if rows and prose and prose.number == header.end and _belongs(prose, rows, names):
        gap = [Line(prose.number + 1, "")] if rows[0].number > prose.number + 1 else []
        return "", [prose, *gap, *lines]
    may_be_titled = len(rows) > 1 and header.title in ("", rows[0].text)
    if may_be_titled and is_prose(rows[0].text) and not _belongs(rows[0], rows[1:], names):
        return rows[0].text, lines[lines.index(rows[1]) :]
    return header.title, lines


def with_hidden_rows(page: Page, lines: Sequence[Line], names: Names, is_top: bool) -> list[Line]:
    """With the rows that look like comments, as `##FF#` does, and less any rules of `#`."""
    texts = [headings_in(line)[1] for line in lines]
    is_in_digits = "1" not in names and any("1" in text and not words(text) for text in texts)
    rules = [line for line in lines if is_in_digits and line.text and not line.text.strip("# ")]
    kept = set(lines).difference(rules)
    rows = [line for line in kept if line.text]

    comments = page._comments_among(lines)
    shapes = {_grids.shape(row.text) for row in rows} if comments else set()
    marks = PLAIN.union("/", *names) - (set() if is_in_digits else {"0", "1"})
    if found := [line for line in comments if _grids.fits(line.text, shapes, marks)]:
        between = page.lines[min(found + rows).number : max(found + rows).number]
        kept.update(found, (line for line in between if not line.text))

    left_out = [*rules, *comments, *(_grids.above_the_body(page) if is_top else [])]
    lost = [line for line in left_out if line not in kept and not words(line.text)]
    _grids.warn_of_lost_rows(page, rows, sorted(lost))

    headings = [line for line in comments if headings_in(Line(0, line.text.lstrip("# ")))[0]]
    if len(headings) > 1 and len(blocks(lines)) == 1:  # only `# Layer 2` parts the layers
        kept.update(Line(line.number, "") for line in headings)
    return sorted(kept)


def _belongs(line: Line, below: Sequence[Line], names: Names) -> bool:
    """Whether prose is part of the drawing below it. A lone `Level 3` is a title."""
    headings, rest = headings_in(line)
    if headings:
        first, *later = (headings_in(row)[0] for row in below)
        return len(headings) > 1 or (any(later) and not first) or bool(first and rest)
    return _is_row(line.text, below[0].text, names)


def _is_row(text: str, other: str, names: Names) -> bool:
    """Whether letters are a row of pieces, or a row with a slip in it."""
    parts = tokens(text)
    marks = parts if all(len(part) == 1 or part in names for part in parts) else "".join(parts)
    known = sum(mark in PLAIN or mark in names or mark == "/" for mark in marks)
    is_alike, has_plain = _grids.shape(text) == _grids.shape(other), not PLAIN.isdisjoint(text)
    if known == len(marks):
        is_even = marks is parts or len(set(map(len, parts))) == 1
        return (is_alike and is_even) or has_plain or bool(re.search(r"(.)\1\1", text))
    return is_alike and has_plain and 2 * known > len(marks)
