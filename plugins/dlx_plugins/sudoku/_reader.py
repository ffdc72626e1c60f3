"""Sudokus as they are typed: in rows, with or without rules between the boxes, or one to a line."""

import math
import re
import string
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import dlx

SIDES = (4, 6, 8, 9, 10, 12, 14, 15, 16, 18, 20, 21, 22, 24, 25)
EMPTY = "."

_BLANKS = str.maketrans(dict.fromkeys("_*?·-", EMPTY))
_PARTING = re.compile(r"[\s,;|!│┃║\[\]\"']+")
_RULE = re.compile(r"[-—=+*.:'|!\s,;\u2500-\u257f]*")
_STROKE = re.compile(r"---|[—=+\u2500\u2501\u2550]")
_HEADING = re.compile(r"(?i)#.*|//.*|\[[a-z]+\]|(?:grid|puzzle|sudoku|судоку)[ #№]*\d*:?")
_ONE_LINE = re.compile(r"([\w.*?·-]{16,625})(?:[\s,;#].*)?")
_NUMBERS = tuple(map(str, range(1, 26)))
_DIGITS = tuple(string.digits + string.ascii_uppercase)


class Grid(NamedTuple):
    cells: Sequence[str]  # in reading order
    symbols: tuple[str, ...]
    is_one_line: bool = False


def grids(spec: dlx.Spec) -> list[Grid]:
    """A spreadsheet leaves empty cells blank, so its blank rows count if the grid needs them."""
    if not re.search(r"[,;\t]{2}|^\t", spec.text[:10_000]):
        return [*of_lines(spec.body)]
    kept = {line.number for line in spec.body if line.text}
    typed = spec.text.replace("\t", ",").split("\n")
    lines = [dlx.Line(number, text.strip()) for number, text in enumerate(typed, 1)]
    try:
        return [*of_lines([line for line in lines if line.number in kept])]
    except dlx.SpecError:
        return [*of_lines([it for it in lines if it.number in kept or not it.text.strip(",;")])]


def of_lines(lines: Sequence[dlx.Line]) -> Iterator[Grid]:
    cells: list[str] = []
    numbers: list[int] = []  # of the lines that `cells` came from
    side = 0
    for number, text in lines:
        match = None if cells else _ONE_LINE.fullmatch(text)
        if match and (root := _side_of_line(match[1], lines)):
            yield _grid(match[1].upper().translate(_BLANKS), [number] * root, is_one_line=True)
        elif text.lower().startswith("[state"):  # a player's progress, in an .sdk file
            break
        elif text and not _HEADING.fullmatch(text) and not _is_rule(text):
            row = _row(text, [side] if cells else SIDES)
            cause, mend = f"this row has {len(row)} cells, but", "write . for each empty cell"
            if cells and len(row) != side:
                cause += f" the one on line {numbers[0]} has {side}"
                raise dlx.SpecError(cause, number, mend=mend)
            if (side := len(row)) not in SIDES:
                cause += f" a side has one of {', '.join(map(str, SIDES))}, and a line all"
                raise dlx.SpecError(cause, number, mend=mend)
            cells += [cell.upper().translate(_BLANKS) if cell.strip("-") else EMPTY for cell in row]
            numbers.append(number)
            if len(numbers) == side:
                yield _grid(cells, numbers, is_one_line=False)
                cells, numbers = [], []
    if cells:
        cause = f"the grid ends after {len(numbers)} rows, but has {side} columns"
        raise dlx.SpecError(cause, numbers[-1])


def _side_of_line(text: str, lines: Sequence[dlx.Line]) -> int:
    """The side of the grid if the text is a whole one, and else 0."""
    if len(text) == 16 <= len(lines):  # a 4×4 grid, unless a high digit shows rows of a 16×16
        rows = "".join(line.text for line in lines[:20] if len(line.text) == 16)
        return 0 if re.search("[5-9A-Ga-g]", rows) else 4
    side = math.isqrt(len(text))
    return side if side * side == len(text) and side in SIDES else 0


def _is_rule(text: str) -> bool:
    """Nine dashes, or dashes that are spaced, are a row of empty cells."""
    return bool(_RULE.fullmatch(text) and _STROKE.search(text)) and text != "-" * 9


def _row(text: str, sides: Collection[int]) -> Sequence[str]:
    """A spreadsheet's fields, or numbers parted by blanks, or else a cell for each character."""
    parts = [part for part in _PARTING.split(text) if part]
    fields = [field.strip() or EMPTY for field in re.split("[,;]", text)]
    if len(parts) < len(fields) and len(fields) in sides:
        return fields
    are_numbers = len(parts) > 9 and len(parts) in sides and max(map(len, parts)) <= 2
    return parts if are_numbers else "".join(parts)


def _symbols(used: set[str], side: int) -> tuple[str, ...]:
    """0 is a digit only past 9×9, beside letters and another mark for empty cells."""
    if side > 9 and not used.isdisjoint(_NUMBERS[9:]):
        return _NUMBERS[:side]
    starts_at_zero = side > 9 and "0" in used and _DIGITS[side] not in used
    if starts_at_zero and (EMPTY in used or len(used) == side):
        return _DIGITS[:side]
    if used.isdisjoint(_NUMBERS) and used - {EMPTY, "X", "0"}:
        return tuple(string.ascii_uppercase[:side])
    return _DIGITS[1 : side + 1]


def _grid(cells: Sequence[str], numbers: Sequence[int], is_one_line: bool) -> Grid:
    """`numbers` has each row's line. Cells that come as a string stay one, which is faster."""
    used, side = set(cells), len(numbers)
    symbols = _symbols(used, side)
    for blank in used.intersection("0XХ").difference(symbols):
        if isinstance(cells, str):
            cells = cells.replace(blank, EMPTY)
        else:
            cells = [EMPTY if cell == blank else cell for cell in cells]
    if stray := used.difference(symbols, "0XХ", EMPTY):
        at = min(map(cells.index, stray))
        mend = f"use {symbols[0]} to {symbols[-1]}, and . for an empty cell"
        raise dlx.SpecError(f"{cells[at][:20]!r} is no digit here", numbers[at // side], mend=mend)
    return Grid(cells, symbols, is_one_line)
