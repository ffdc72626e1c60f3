"""Sudokus as they are typed: in rows, with or without rules between the boxes, or one to a line."""

import math
import re
import string
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import dlx

SIDES = (4, 6, 8, 9, 10, 12, 14, 15, 16, 18, 20, 21, 22, 24, 25)
EMPTY = "."

_BLANKS = str.maketrans(dict.fromkeys("_*?·-", EMPTY))
_PARTING = re.compile(r"[\s,;|!│┃║\[\]\"']+")
_RULE = re.compile(r"[-—=+*.:'|!\s,;\u2500-\u257f]*")
_HEADING = re.compile(r"(?i)#.*|//.*|\[[a-z]+\]|(?:grid|puzzle|sudoku|судоку)[ #№]*\d*:?")
_ONE_LINE = re.compile(r"([\w.*?·-]{16,625})(?:[\s,;#].*)?")
_NUMBERS = tuple(map(str, range(1, 26)))
_ALPHABETS = (*_NUMBERS[:9], *string.ascii_uppercase), (*string.digits, *string.ascii_uppercase)


class Grid(NamedTuple):
    cells: Sequence[str]
    """In reading order."""
    symbols: tuple[str, ...]
    is_one_line: bool = False


def grids(spec: dlx.Spec) -> list[Grid]:
    """A spreadsheet leaves empty cells blank, so its blank rows count if the grid needs them."""
    if not re.search(r"[,;\t]{2}|^\t", spec.text[:10_000]):
        return [*of_lines(spec.body)]
    typed, kept = (
        spec.text.replace("\t", ",").split("\n"),
        {it.number for it in spec.body if it.text},
    )
    lines = [dlx.Line(number, text.strip()) for number, text in enumerate(typed, 1)]
    try:
        return [*of_lines([line for line in lines if line.number in kept])]
    except dlx.SpecError:
        return [*of_lines([it for it in lines if it.number in kept or not it.text.strip(",;")])]


def of_lines(lines: Sequence[dlx.Line]) -> Iterator[Grid]:
    rows: list[tuple[int, list[str]]] = []
    for number, text in lines:
        match = None if rows else _ONE_LINE.fullmatch(text)
        if match and (side := _side_of_line(match[1], lines)):
            yield _grid(match[1], side, [number] * side)._replace(is_one_line=True)
        elif text.lower().startswith("[state"):  # a player's progress, in an .sdk file
            break
        elif not _HEADING.fullmatch(text) and not _is_rule(text):
            rows.append((number, _cells(text, len(rows[0][1]) if rows else 0)))
            if (side := len(rows[0][1])) not in SIDES or len(rows[-1][1]) != side:
                wanted = f"the one on line {rows[0][0]} has {side}" if rows[1:] else "a side has "
                wanted += "" if rows[1:] else f"one of {', '.join(map(str, SIDES))}, and a line all"
                cause = f"this row has {len(rows[-1][1])} cells, but {wanted}"
                raise dlx.SpecError(cause, number, mend="write . for each empty cell")
            if len(rows) == side:
                yield _grid([cell for _, row in rows for cell in row], side, [n for n, _ in rows])
                rows = []
    if rows:
        cause = f"the grid ends after {len(rows)} rows, but has {len(rows[0][1])} columns"
        raise dlx.SpecError(cause, rows[-1][0])


def _side_of_line(text: str, lines: Sequence[dlx.Line]) -> int:
    """Sixteen cells are a row, if there are such rows in sixteens and one has no place in a 4×4."""
    side = math.isqrt(len(text))
    if (
        len(text) == 16
        and len(lines) >= 16
        and any(re.search("[5-9A-Ga-g]", it.text) for it in lines[:20] if len(it.text) == 16)
    ):
        return 0
    return side if side * side == len(text) and side in SIDES and side != 5 else 0


def _is_rule(text: str) -> bool:
    """A row of empty cells may be all dots or dashes, but a rule is not spaced and has no dots."""
    if not _RULE.fullmatch(text) or set(text) <= set(",;"):
        return not text
    is_ruled = bool(re.search(r"---|[—=+\u2500-\u2501\u2550]", text))
    return not text or (is_ruled and text != "-" * 9)


def _cells(text: str, side: int) -> list[str]:
    """Parted by blanks if that gives a row's number of them, and else a character each."""
    parts = [part for part in _PARTING.split(text) if part]
    fields = [field.strip() or EMPTY for field in re.split("[,;]", text)]
    if len(parts) < len(fields) and len(fields) in ([side] if side else SIDES):
        return fields
    is_parted = len(parts) in ([side] if side else SIDES) and max(map(len, parts)) <= 2
    return (
        parts
        if is_parted and (len(parts) > 9 or len(parts) == len("".join(parts)))
        else [*"".join(parts)]
    )


def _grid(cells: Sequence[str], side: int, numbers: Sequence[int]) -> Grid:
    """0 is a digit only past 9×9, beside another mark for empty cells and letters."""
    if isinstance(cells, str):
        cells = cells.upper().translate(_BLANKS)
    else:
        cells = [
            EMPTY if not cell.strip("-") else cell.upper().translate(_BLANKS) for cell in cells
        ]
    used, symbols = set(cells), _ALPHABETS[0][:side]
    if side > 9 and not used.isdisjoint(_NUMBERS[9:]):
        symbols = _NUMBERS[:side]
    elif (
        side > 9
        and "0" in used
        and symbols[-1] not in used
        and (EMPTY in used or len(used) == side)
    ):
        symbols = _ALPHABETS[1][:side]
    elif used.isdisjoint(_NUMBERS) and used - {EMPTY, "X", "0"}:
        symbols = (*string.ascii_uppercase[:side],)
    for blank in used.intersection("0XХ").difference(symbols):
        cells = (
            cells.replace(blank, EMPTY)
            if isinstance(cells, str)
            else [EMPTY if it == blank else it for it in cells]
        )
    if stray := used.difference(symbols, "0XХ", EMPTY):
        at = min(map(cells.index, stray))
        mend = f"use {symbols[0]} to {symbols[-1]}, and . for an empty cell"
        raise dlx.SpecError(f"{cells[at][:20]!r} is no digit here", numbers[at // side], mend=mend)
    return Grid(cells, symbols)
