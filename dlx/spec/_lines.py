"""Lines, and how to tell a comment or a title from a row."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

SEPARATORS = re.compile(r"[\s,;]+")
_WORD = re.compile(r"[^\W\d_]{2,}")
_LOOKS_LIKE_A_CELL = frozenset("loixохLOIXОХ")


class Line(NamedTuple):
    """A line's number, counted from 1, and its text without blanks at either end."""

    number: int
    text: str


def each_line(text: str) -> Iterator[Line]:
    """Lazily, so that a huge file's first lines are cheap to look at."""
    start, number = 0, 1
    while start < len(text):
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        line = text[start:end].strip()
        # A spreadsheet saves an empty row as its separators.
        yield Line(number, "" if SEPARATORS.fullmatch(line) else line)
        start, number = end + 1, number + 1


def words(text: str) -> list[str]:
    """The runs of letters that cannot be a row with a slip in it, as `1lO` might be."""
    return [word for word in _WORD.findall(text) if not _LOOKS_LIKE_A_CELL.issuperset(word)]


def is_comment(text: str) -> bool:
    """A row of `#` and `.` is no comment, even with a slip in it: that must be reported."""
    if not text.startswith("#"):
        return False
    marks = SEPARATORS.sub("", text).replace("/", "")
    cells = marks.count("#") + marks.count(".")
    return cells < len(marks) and (cells < 2 or 2 * cells < len(marks) or bool(words(text)))


def blocks(lines: Iterable[Line]) -> list[list[Line]]:
    """The runs of lines between blank ones."""
    return [list(run) for filled, run in groupby(lines, lambda line: bool(line.text)) if filled]
