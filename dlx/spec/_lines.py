"""Lines, and how to tell a comment or a title from a row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from dlx import limits
from dlx.errors import SpecError

_SEPARATORS = re.compile(r"[\s,;]+")
_WORD = re.compile(r"[^\W\d_]{2,}")
_LOOKS_LIKE_A_CELL = frozenset("loixохLOIXОХ")


class Line(NamedTuple):
    """A line of a spec: its `number`, counted from 1, and its `text` without blanks at either end.

    >>> dlx.Spec("size: 2x2\\n  1 0").body
    [Line(number=2, text='1 0')]
    """

    number: int
    text: str


def each_line(text: str) -> Iterator[Line]:
    """Lazily, so that a huge file's first lines are cheap to look at."""
    for number, match in enumerate(re.finditer(r".+\n?|\n", text), 1):
        line = match[0].strip()
        # A spreadsheet saves an empty row as its separators.
        yield Line(number, "" if _SEPARATORS.fullmatch(line) else line)


def tokens(text: str) -> list[str]:
    return [token for token in _SEPARATORS.split(text) if token]


def cells_of(text: str) -> list[str]:
    """A row's cells, whether they are run together or parted."""
    parts = tokens(text)
    return list(parts[0]) if len(parts) == 1 else parts


def words(text: str) -> list[str]:
    """The runs of letters that cannot be a row with a slip in it, as `1lO` might be."""
    return [word for word in _WORD.findall(text) if not _LOOKS_LIKE_A_CELL.issuperset(word)]


def is_prose(text: str) -> bool:
    return 3 * sum(map(len, words(text))) > len(text.replace(" ", ""))


def is_comment(text: str) -> bool:
    """A row of `#` and `.` is no comment, even with a slip in it: that must be reported."""
    if not text.startswith("#"):
        return False
    marks = _SEPARATORS.sub("", text).replace("/", "")
    cells = marks.count("#") + marks.count(".")
    return cells < len(marks) and (cells < 2 or 2 * cells < len(marks) or bool(words(text)))


def trimmed(lines: Sequence[Line]) -> list[Line]:
    """Without blank lines at either end."""
    filled = [index for index, line in enumerate(lines) if line.text]
    return list(lines[filled[0] : filled[-1] + 1]) if filled else []


def blocks(lines: Iterable[Line]) -> list[list[Line]]:
    """The runs of lines between blank ones."""
    return [list(run) for filled, run in groupby(lines, lambda line: bool(line.text)) if filled]


def limit_size(lines: Sequence[Line]) -> None:
    cells = 0
    for line in lines:
        # Separators are not cells, and there is at most one run of them for each cell.
        cells += len(line.text) - sum(map(line.text.count, " \t,;/\xa0"))
        require_few_cells(cells, line.number)


def require_few_cells(cells: int, line: int) -> None:
    if cells > limits.MAX_CELLS:
        raise SpecError(f"the drawing is larger than the limit of {limits.MAX_CELLS:,} cells", line)
