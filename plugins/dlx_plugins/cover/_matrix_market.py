"""The Matrix Market exchange format."""

import io
from collections import defaultdict

import dlx
from dlx_plugins.cover._puzzle import require_size, text_of

_BANNER = (
    ("%%matrixmarket", "%matrixmarket"),
    ("matrix",),
    ("coordinate", "array"),
    ("pattern", "integer", "real", "double", "unsigned-integer"),
    ("general", "symmetric"),
)


def read(file: dlx.File) -> dlx.ExactCover:
    numbered = enumerate(io.StringIO(text_of(file)), 1)
    lines = ((number, text.split()) for number, text in numbered if text.strip())
    is_sparse, has_values, is_symmetric = _banner(*next(lines, (1, [])))
    lines = ((number, words) for number, words in lines if not words[0].startswith("%"))
    line, words = next(lines, (1, []))
    rows, columns, promised = _size(line, words, is_sparse, is_symmetric)
    # A dense matrix goes column by column, and if symmetric gives only its lower triangle.
    places = ((y, x) for x in range(columns) for y in range(x if is_symmetric else 0, rows))
    wanted = ["row", "column"] * is_sparse + ["value"] * has_values
    options: dict[int, dict[int, bool]] = defaultdict(dict)
    found = 0
    for found, (number, words) in enumerate(lines, 1):
        if found > promised:
            raise dlx.SpecError(f"line {line} promises only {promised:,} entries", number)
        if len(words) != len(wanted):
            raise dlx.SpecError(f"expected an entry's {', '.join(wanted)}", number)
        row, column = _place(words, rows, columns, number) if is_sparse else next(places)
        value = not has_values or _value(words[-1], number)
        if column in options[row]:
            raise dlx.SpecError(f"row {row + 1}, column {column + 1} is given twice", number)
        if value or is_sparse:
            options[row][column] = value
            if is_symmetric:
                options[column][row] = value
    if found < promised:
        raise dlx.SpecError(f"this line promises {promised:,} entries, but {found:,} follow", line)
    problem = dlx.ExactCover(range(columns))
    for row in range(rows):
        problem.add(sorted(column for column, value in options.pop(row, {}).items() if value))
    return problem


def _banner(line: int, words: list[str]) -> tuple[bool, bool, bool]:
    words = [word.lower() for word in words]
    if len(words) != len(_BANNER) or words[0] not in _BANNER[0]:
        mend = "begin as in `%%MatrixMarket matrix coordinate pattern general`"
        raise dlx.SpecError("this is no Matrix Market banner", line, mend=mend)
    for word, choices in zip(words, _BANNER, strict=True):
        if word not in choices:
            cause = f"a cover's matrix cannot be {word[:40]!r}"
            raise dlx.SpecError(cause, line, mend=f"use {' or '.join(choices[:3])}")
    layout, field, symmetry = words[2:]
    return layout == "coordinate", layout == "array" or field != "pattern", symmetry == "symmetric"


def _size(line: int, words: list[str], is_sparse: bool, is_symmetric: bool) -> tuple[int, int, int]:
    if len(words) != 2 + is_sparse or not all(map(_is_number, words)):
        wanted = "rows, columns and entries" if is_sparse else "rows and columns"
        raise dlx.SpecError(f"expected the numbers of {wanted}", line)
    rows, columns, *entries = map(int, words)
    if is_symmetric and rows != columns:
        raise dlx.SpecError("a symmetric matrix must be square", line)
    dense = rows * (rows + 1) // 2 if is_symmetric else rows * columns
    promised = entries[0] if entries else dense
    require_size(rows, columns, promised, line)
    return rows, columns, promised


def _place(words: list[str], rows: int, columns: int, line: int) -> tuple[int, int]:
    row, column = (int(word) if _is_number(word) else 0 for word in words[:2])
    if not (0 < row <= rows and 0 < column <= columns):
        cause = f"this entry is outside the matrix of {rows:,} rows and {columns:,} columns"
        raise dlx.SpecError(cause, line, mend="count both from 1")
    return row - 1, column - 1


def _is_number(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) < 19


def _value(word: str, line: int) -> bool:
    try:
        return {0.0: False, 1.0: True}[float(word)]
    except (ValueError, KeyError):
        raise dlx.SpecError(f"{word[:40]!r} is neither 0 nor 1", line) from None
