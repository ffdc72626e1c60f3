"""Bosch's format, which pbnsolve calls LP: the size, then each line's name, count and lengths."""

import re
from collections.abc import Sequence
from itertools import pairwise

from dlx import Line, SpecError
from dlx_plugins.nonogram._clues import Clue, Clues, Entry
from dlx_plugins.nonogram._formats import common

_SIDE = re.compile(r"number_of_(row|column)s:\s*(.*)")
_NAME = re.compile(r"(row|column)_([0-9]{1,9})\b:?")
_LABEL = re.compile(r"[a-z_()]++:")  # Bosch's own files differ in these words


def recognises(lines: Sequence[Line]) -> bool:
    return any(_SIDE.fullmatch(line.text) for line in lines[:10])


def read(lines: Sequence[Line]) -> list[Entry]:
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
