"""The formats that hold little but numbers: `.nin`, `.mk`, `.cwd`, Bosch's and tournament sets."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise

from dlx import Line, Spec, SpecError
from dlx_plugins.nonogram._clues import BLACK, WHITE, Clue, Clues, Entry
from dlx_plugins.nonogram._formats import common, readings
from dlx_plugins.nonogram._formats.common import fields, is_comment, is_number
from dlx_plugins.nonogram._formats.grids import Draft

_SIDE = re.compile(r"number_of_(row|column)s:\s*(.*)")
_NAME = re.compile(r"(row|column)_([0-9]{1,9})\b:?")
_LABEL = re.compile(r"[a-z_()]++:")  # Bosch's own files differ in these words

_NUMBERED = re.compile(r"\$\s*([0-9]{1,9})[\s,;]*")
_DIVIDER = re.compile(r"#[\s,;]*")
_WORD = re.compile(r"[^\W\d_]{2}")
ENDINGS = (".nin", ".mk", ".cwd")
_TOURNAMENT_SIDE = 25


def is_bosch(lines: Sequence[Line]) -> bool:
    return any(_SIDE.fullmatch(line.text) for line in lines[:10])


def read_bosch(lines: Sequence[Line]) -> list[Entry]:
    lines = [line for line in lines if line.text and not common.is_comment(line.text)]
    names = {index: match for index, line in enumerate(lines) if (match := _NAME.match(line.text))}
    sides = {
        match[1]: common.side(match[2], f"number of {match[1]}s", line.number)
        for line in lines[: min(names, default=len(lines))]
        if (match := _SIDE.fullmatch(line.text))
    }
    if len(sides) < 2:
        mend = "begin with number_of_rows: and number_of_columns:"
        raise SpecError("the size is missing", mend=mend)
    clues: dict[tuple[str, int], Clue] = {}
    for start, end in pairwise([*names, len(lines)]):
        kind, number, line = names[start][1], int(names[start][2]), lines[start].number
        if (kind, number) in clues or not 1 <= number <= sides[kind]:
            raise SpecError(f"{kind} {number} is given twice, or lies outside the grid", line)
        text = " ".join(each.text for each in lines[start:end])[names[start].end() :]
        clues[kind, number] = _clue(Line(line, text))
    wanted = [(kind, number) for kind in ("row", "column") for number in range(1, sides[kind] + 1)]
    if missing := next((name for name in wanted if name not in clues), None):
        raise SpecError(f"{missing[0]} {missing[1]} is missing")
    found = tuple(clues[name] for name in wanted)
    return [Entry(Clues(found[: sides["row"]], found[sides["row"] :]))]


def _clue(line: Line) -> Clue:
    count, *lengths = [w for w in common.words(line.text) if not _LABEL.fullmatch(w)] or [""]
    clue = common.clue(Line(line.number, " ".join(lengths)))
    if count != str(len(clue)):
        cause = f"the number of blocks is {common.quoted(count)}, but {len(clue)} lengths follow"
        raise SpecError(cause, line.number)
    return clue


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
    filled = sum(bool(fields(line.text)) for line in rest)
    return filled <= count and (count <= len(rest) or not whole)


def is_tournament(lines: Sequence[Line]) -> bool:
    return any(_NUMBERED.fullmatch(line.text) for line in _content(lines)[:1])


def starts_with_size(lines: Sequence[Line]) -> bool:
    size, _ = _split_size(lines)
    return len(size) == 2 and all(map(is_number, size))


def read_tournament(lines: Sequence[Line]) -> list[Entry]:
    lines = _uncommented(_content(lines))
    starts = [index for index, line in enumerate(lines) if _NUMBERED.fullmatch(line.text)]
    common.limit("puzzles", len(starts))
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
    names = ("width", "height") if spec.ending == ".nin" else ("height", "width")
    sides = {name: common.side(n, name, first.number) for name, n in zip(names, size, strict=True)}
    height, width = sides["height"], sides["width"]
    ways = {
        f"as {h} rows × {w} columns": partial(_draft, rest, h, w, first)
        for h, w in ((height, width), (width, height))
    }
    mend = "write `rows` and `columns` above the clues, in place of the size"
    if spec.ending not in ENDINGS and not _dividers(rest):
        return [Entry(readings.choose(spec, ways, first.number, mend).clues())]
    stated = next(iter(ways.values()))  # it holds, unless only the other order fits
    with suppress(SpecError):
        if not (clues := stated().clues()).obstacle():
            return [Entry(clues)]
    with suppress(SpecError):
        return [Entry(readings.choose(spec, ways, first.number, mend).clues())]
    return [Entry(stated().clues())]


def _draft(lines: Sequence[Line], height: int, width: int, size: Line) -> Draft:
    if dividers := _dividers(lines):
        above, below = lines[: dividers[0]], lines[dividers[0] :]
        found = common.fitted(_uncommented(above), height, "rows", size.number)
        found += common.fitted(_uncommented(below), width, "columns", below[0].number)
    else:
        found = _undivided(_uncommented(lines), height, width, size)
    clues = [common.signed(fields(text), number, has_signs=False) for number, text in found]
    return Draft(clues[:height], clues[height:], {"0": WHITE, "1": BLACK})


def _dividers(lines: Sequence[Line]) -> list[int]:
    return [index for index, line in enumerate(lines) if _DIVIDER.fullmatch(line.text)]


def _undivided(lines: list[Line], height: int, width: int, size: Line) -> list[Line]:
    """A `.cwd` file has its size on two lines, and a blank one after the rows."""
    filled = [line for line in lines if line.text]
    gaps = [n for n, (a, b) in enumerate(pairwise(filled), 1) if b.number > a.number + 1]
    if len(filled) == height + width and gaps == [width] != [height]:
        cause = f"there should be {height} rows, but the gap in the clues comes after {width}"
        raise SpecError(cause, size.number, mend="swap the two sides")
    if len(_size_words(size)) == 1 and len(lines) > height and not lines[height].text:
        lines = lines[:height] + lines[height + 1 :]
    return common.fitted(lines, height + width, "rows and columns", size.number)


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
