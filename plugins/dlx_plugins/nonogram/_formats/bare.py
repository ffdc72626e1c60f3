"""The formats that hold nothing but numbers: `.nin`, `.mk`, `.cwd` and tournament sets."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import PurePath

from dlx import Line, Spec, SpecError
from dlx_plugins.nonogram._clues import Clues
from dlx_plugins.nonogram._formats import common
from dlx_plugins.nonogram._formats.common import Entry, fields, is_comment, is_number

_NUMBERED = re.compile(r"\$\s*([0-9]{1,9})[\s,;]*")
_DIVIDER = re.compile(r"#[\s,;]*")
_TIMES = re.compile(r"(?<=[0-9])\s*[x×х]\s*(?=[0-9])", re.IGNORECASE)
_TOURNAMENT_SIDE = 25


def recognises(lines: Sequence[Line], whole: bool) -> bool:
    """Lines of numbers, as many as the first ones say. Rows of 0 and 1 alone are a figure."""
    if is_tournament(lines):
        return True
    if not starts_with_size(lines):
        return False
    size, rest = _split_size(lines)
    words = [word for line in rest for word in fields(line.text)]
    if not all(map(is_number, words)) or not "".join(words + size).strip("01"):
        return False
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
    entries = []
    for start, end in pairwise([*starts, len(lines)]):
        number, heading = lines[start]
        body = common.fitted(lines[start + 1 : end], 2 * _TOURNAMENT_SIDE, "lines", number)
        clues = tuple(map(common.clue, body))
        columns, rows = clues[:_TOURNAMENT_SIDE], clues[_TOURNAMENT_SIDE:]
        entries.append(Entry(Clues(rows, columns), heading.rstrip(" \t,;")))
    return entries


def read_sized(spec: Spec, lines: Sequence[Line]) -> list[Entry]:
    """The size, the rows, the columns. The layout tells which side comes first, or the ending."""
    size, rest = _split_size(lines)
    first = _content(lines)[0]
    ending = PurePath(spec.name).suffix.lower()
    dividers = [index for index, line in enumerate(rest) if _DIVIDER.fullmatch(line.text)]
    if ending not in (".nin", ".mk", ".cwd"):
        ending = ".mk" if dividers else ".cwd" if len(_size_words(first)) == 1 else ".nin"
    height, width = size[::-1] if ending == ".nin" else size
    counts = common.side(height, "height", first.number), common.side(width, "width", first.number)
    if ending == ".mk" and len(dividers) != 1:
        raise SpecError(
            f"there are {len(dividers)} lines that hold only #",
            rest[dividers[1]].number if dividers else None,
            mend="put one between the rows and the columns",
        )
    if ending == ".mk":
        rows = common.fitted(_clues(rest[: dividers[0]]), counts[0], "rows", first.number)
        below = _clues(rest[dividers[0] :])
        columns = common.fitted(below, counts[1], "columns", rest[dividers[0]].number)
    else:
        rows, columns = _parted(_clues(rest), *counts, ending == ".cwd", first.number)
    return [Entry(Clues(tuple(map(common.clue, rows)), tuple(map(common.clue, columns))))]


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
        if line.text and not is_comment(line.text) and not re.search(r"[^\W\d_]{2}", line.text):
            return lines[index:]
    return []


def _clues(lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if not is_comment(line.text)]


def _size_words(line: Line) -> list[str]:
    return fields(_TIMES.sub(" ", line.text))


def _split_size(lines: Sequence[Line]) -> tuple[list[str], Sequence[Line]]:
    size: list[str] = []
    lines = _content(lines)
    for index, line in enumerate(lines):
        size += _size_words(line)
        if len(size) >= 2:
            return size, lines[index + 1 :]
    return size, []
