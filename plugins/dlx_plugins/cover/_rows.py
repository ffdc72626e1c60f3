"""The lines of a matrix as text, parted into cells."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import dlx
from dlx_plugins.cover._sizes import require_size

ZERO, ONE, BLANK, OTHER = range(4)
BITS = bytes([ZERO, ONE])
SAMPLED_ROWS = 50

_WORDS = {"false": ZERO, "true": ONE, "ложь": ZERO, "истина": ONE, "": BLANK}
_NUMBER = re.compile(r"([01])(?:[.,]0*)?(?:e[+-]?0+)?")
_SKIPPED = re.compile(
    r"(?:puzzle|головоломка|задача)\s*[:=].*(?:cover|matrix|покрытие)|sep=.$|```", re.IGNORECASE
)
_CONTENT = re.compile(r'[^\s,;|"]')
_COMMENT = re.compile(r"%|#(?!N/A|Н/Д|\S+[!?]$)")  # a spreadsheet's #REF! is a faulty cell


class _Codes(dict[str, int]):
    def __missing__(self, cell: str) -> int:
        text = cell.strip().lower()
        code = int(number[1]) if (number := _NUMBER.fullmatch(text)) else _WORDS.get(text, OTHER)
        if code != OTHER:
            self[cell] = code
        return code


class Row(NamedTuple):
    line: int
    start: str
    """The first characters of its text."""
    codes: bytes
    """What each cell is, without the blank ones at the end."""
    odd: dict[int, str]
    """The first cell, and every one that is neither a bit nor blank."""
    is_comment: bool

    def text(self, column: int) -> str:
        code = self.codes[column] if column < len(self.codes) else BLANK
        return self.odd.get(column, ("0", "1", "", "")[code])

    @property
    def texts(self) -> list[str]:
        return [*map(self.text, range(len(self.codes)))]


def rows_of(text: str) -> Iterator[Row]:
    if text.lstrip().startswith(("[[", "[\n")):  # as Python prints lists and arrays
        text = re.sub(r"[][]", "", re.sub(r"\],?[ \t]*(?=\[)", "\n", text))
    lines = [
        (number, line)
        for number, line in enumerate(text.split("\n"), 1)
        if _CONTENT.search(line) and not _SKIPPED.match(line.lstrip())
    ]
    sample = [line for _, line in lines[:SAMPLED_ROWS] if line.lstrip()[0] not in "#%"]
    codes = _Codes()
    separator = _separator([line[:1000].strip(" \t") for line in sample[2:] or sample[-1:]], codes)
    unread = iter(lines)
    for number, line in unread:
        cells = _cells(line, separator, number, (text for _, text in unread))
        require_size(0, len(cells) - 1, 0, number)
        found, first = bytes(map(codes.__getitem__, cells)), cells[0].strip()
        suspects = enumerate(found if OTHER in found[1:] else b"")
        odd = {at: cells[at].strip() for at, code in suspects if code == OTHER} | {0: first}
        found = found.rstrip(bytes([BLANK])) or found
        yield Row(number, line.strip()[:40], found, odd, bool(_COMMENT.match(first)))


def _separator(sample: list[str], codes: _Codes) -> str | None:
    """The one that parts the most bits, since a note may hold any of the others."""

    def bits(mark: str | None) -> int:
        return sum(codes[cell.strip('"')] in BITS for line in sample for cell in line.split(mark))

    common = [mark for mark in ";\t,|" if 2 * sum(mark in line for line in sample) > len(sample)]
    return max([*common, None], key=bits)


def _cells(line: str, separator: str | None, number: int, later: Iterator[str]) -> list[str]:
    """A quoted note may go on over `later` lines."""
    if separator and separator in line and '"' not in line:
        return line.split(separator)
    if '"' in line:
        is_open, mark = line.count('"') % 2 == 1, separator or " "
        lines = chain([line], later if is_open else ())
        try:
            return next(csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=is_open))
        except csv.Error:
            raise dlx.SpecError("cannot read the quotes in this row", number) from None
    words = line.split()
    runs = [word for word in words if word.isdigit()]
    if separator or len(words) > 2 or len(runs) != 1 or runs[0].strip("01"):
        return words
    return [cell for word in words for cell in (word if word in runs else [word])]
