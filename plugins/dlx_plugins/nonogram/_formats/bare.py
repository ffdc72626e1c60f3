"""The formats that hold nothing but numbers: `.nin`, `.mk`, `.cwd` and tournament sets."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise

from dlx import Line, Spec, SpecError
from dlx_plugins.nonogram._clues import Clues
from dlx_plugins.nonogram._entry import Entry
from dlx_plugins.nonogram._formats import common, readings
from dlx_plugins.nonogram._formats.common import fields, is_comment, is_number

_NUMBERED = re.compile(r"\$\s*([0-9]{1,9})[\s,;]*")
_DIVIDER = re.compile(r"#[\s,;]*")
_WORD = re.compile(r"[^\W\d_]{2}")
ENDINGS = (".nin", ".mk", ".cwd")
_TOURNAMENT_SIDE = 25


def resembles(lines: Sequence[Line], whole: bool) -> bool:
    """Lines of numbers, as many as the first ones say. Rows of 0 and 1 alone are a figure."""
    if not starts_with_size(lines):
        return False
    size, rest = _split_size(lines)
    words = [word for line in rest for word in fields(line.text)]
    if not all(map(is_number, words)) or not "".join(words + size).strip("01"):
        return False
    return has_stated_count(lines, whole)


def has_stated_count(lines: Sequence[Line], whole: bool = True) -> bool:
    size, rest = _split_size(lines)
    count = sum(map(int, size))
    return sum(bool(fields(line.text)) for line in rest) <= count and (
        count <= len(rest) or not whole
    )


def is_tournament(lines: Sequence[Line]) -> bool:
    return any(_NUMBERED.fullmatch(line.text) for line in _content(lines)[:1])


def starts_with_size(lines: Sequence[Line]) -> bool:
    size, _ = _split_size(lines)
    return len(size) == 2 and all(map(is_number, size))


def read_tournament(spec: Spec, lines: Sequence[Line]) -> list[Entry]:
    lines = [line for line in _content(lines) if not is_comment(line.text)]
    starts = [index for index, line in enumerate(lines) if _NUMBERED.fullmatch(line.text)]
    common.require_few_puzzles(len(starts))
    entries = []
    for start, end in pairwise([*starts, len(lines)]):
        number, heading = lines[start]
        body = common.fitted(lines[start + 1 : end], 2 * _TOURNAMENT_SIDE, "lines", number)
        clues = tuple(map(common.clue, body))
        columns, rows = clues[:_TOURNAMENT_SIDE], clues[_TOURNAMENT_SIDE:]
        entries.append(Entry(Clues(rows, columns), heading.rstrip(" \t,;")))
    return entries


def read_sized(spec: Spec, lines: Sequence[Line]) -> list[Entry]:
    """The size, the rows, the columns. The formats differ on which side comes first."""
    size, rest = _split_size(lines)
    first = _content(lines)[0]
    if heading := next((line for line in rest if _WORD.match(line.text)), None):
        raise common.not_a_heading(heading)
    layout = spec.ending if spec.ending in ENDINGS else _layout(first, rest)
    size = size[::-1] if layout == ".nin" else size
    sides = (
        common.side(size[0], "height", first.number),
        common.side(size[1], "width", first.number),
    )
    ways = {
        f"as {h} rows × {w} columns": partial(_clues_of, rest, h, w, layout, first.number)
        for h, w in (sides, sides[::-1])
    }
    mend = "write `rows` and `columns` above the clues, in place of the size"
    if layout == ".mk" or spec.ending in ENDINGS:  # the format states the order, if either fits
        stated = next(iter(ways.values()))
        with suppress(SpecError):
            if not (clues := stated()).obstacle():
                return [Entry(clues)]
        with suppress(SpecError):
            return [Entry(ways[readings.choose(spec, ways, first.number, mend)]())]
        return [Entry(stated())]
    return [Entry(ways[readings.choose(spec, ways, first.number, mend)]())]


def _layout(first: Line, rest: Sequence[Line]) -> str:
    if any(_DIVIDER.fullmatch(line.text) for line in rest):
        return ".mk"
    return ".cwd" if len(_size_words(first)) == 1 else ".nin"


def _clues_of(lines: Sequence[Line], height: int, width: int, layout: str, start: int) -> Clues:
    if layout == ".mk":
        rows, columns = _divided(lines, height, width, start)
    else:
        rows, columns = _parted(_uncommented(lines), height, width, layout == ".cwd", start)
    return Clues(tuple(map(common.clue, rows)), tuple(map(common.clue, columns)))


def _divided(
    lines: Sequence[Line], height: int, width: int, start: int
) -> tuple[list[Line], list[Line]]:
    dividers = [index for index, line in enumerate(lines) if _DIVIDER.fullmatch(line.text)]
    if len(dividers) != 1:
        raise SpecError(
            f"there are {len(dividers)} lines that hold only #",
            lines[dividers[1]].number if dividers else None,
            mend="put one between the rows and the columns",
        )
    above, below = lines[: dividers[0]], lines[dividers[0] :]
    return (
        common.fitted(_uncommented(above), height, "rows", start),
        common.fitted(_uncommented(below), width, "columns", below[0].number),
    )


def _parted(
    lines: list[Line], height: int, width: int, blank_between: bool, start: int
) -> tuple[list[Line], list[Line]]:
    filled = [line for line in lines if line.text]
    gaps = [n for n, (a, b) in enumerate(pairwise(filled), 1) if b.number > a.number + 1]
    if len(filled) == height + width:
        if len(gaps) == 1 and gaps[0] == width != height:
            raise SpecError(
                f"there should be {height} rows, but the gap in the clues comes after {width}",
                start,
                mend="swap the two sides",
            )
        return filled[:height], filled[height:]
    if blank_between and len(lines) > height and not lines[height].text:
        lines = lines[:height] + lines[height + 1 :]
    found = common.fitted(lines, height + width, "rows and columns", start)
    return found[:height], found[height:]


def _content(lines: Sequence[Line]) -> Sequence[Line]:
    """From the first line that is not blank, a comment or a title."""
    for index, line in enumerate(lines):
        if line.text and not is_comment(line.text) and not _WORD.search(line.text):
            return lines[index:]
    return []


def _uncommented(lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if not is_comment(line.text)]


def _size_words(line: Line) -> list[str]:
    return fields(common.TIMES.sub(" ", line.text))


def _split_size(lines: Sequence[Line]) -> tuple[list[str], Sequence[Line]]:
    size: list[str] = []
    lines = _content(lines)
    for index, line in enumerate(lines):
        size += _size_words(line)
        if len(size) >= 2:
            return size, lines[index + 1 :]
    return size, []
