"""Rows of cells, with the blanks that may be cells and the rows that look like comments."""

import math
import re
from collections.abc import Collection, Sequence

from dlx.errors import SpecError
from dlx.spec._lines import EMPTY, Line, cells_of, limit_size, require_few_cells, tokens, words
from dlx.spec._page import Page

HOW_TO_MEAN_THEM = "if blanks stand for empty cells, draw those as ."

Row = tuple[int, Sequence[str]]  # the line's number, and the cells

_DIGITS = frozenset("0123456789")


def read_as_cells(page: Page, lines: list[Line]) -> list[Line]:
    """In a drawing that has no other mark for an empty cell, and is ragged without them."""
    rows = [line for line in lines if line.text]
    if not rows or any("/" in row.text for row in rows):
        return lines
    table: Sequence[Sequence[str]] = []
    if not any(mark in row.text for row in rows for mark in EMPTY):
        table = _ragged_sheet(page, rows) or _ragged_columns(page, rows)
    if not table:
        warn_if_lost(page, rows)
        return lines
    width = max(map(len, table))
    require_few_cells(width * len(table), rows[0].number)
    page.warn("blanks are read as empty cells; to be sure, draw those as .", rows[0].number)
    texts = ("".join(cell.strip() or "." for cell in cells).ljust(width, ".") for cells in table)
    return [Line(line.number, next(texts)) if line.text else line for line in lines]


def warn_if_lost(page: Page, rows: Sequence[Line]) -> None:
    for row, cells in zip(rows, _spreadsheet_cells(page, rows), strict=False):
        if "  " in " ".join(cells).strip():
            page.warn(f"a blank cell in this row is passed over; {HOW_TO_MEAN_THEM}", row.number)
            return
    for row in rows:
        is_uneven = "  " in row.text and len(set(re.findall(" +", row.text))) > 1
        if is_uneven and _has_single_marks(row.text):
            page.warn(f"a wide gap in this row is passed over; {HOW_TO_MEAN_THEM}", row.number)
            return
    margins = indents(page, rows)
    uneven = [row for row, margin in zip(rows, margins, strict=True) if margin != margins[0]]
    if uneven and all(_has_single_marks(row.text) for row in rows):
        cause = f"the indent differs from that of line {rows[0].number}, and is passed over"
        page.warn(f"{cause}; {HOW_TO_MEAN_THEM}", uneven[0].number)


def indents(page: Page, rows: Sequence[Line]) -> list[int]:
    typed = (page._as_typed(row).expandtabs() for row in rows)
    return [len(text) - len(text.lstrip(" \xa0,;")) for text in typed]


def _has_single_marks(text: str) -> bool:
    """Wider cells may be set flush right, so their indents mean nothing."""
    parts = tokens(text)
    return len(parts) == 1 or all(len(part) == 1 for part in parts)


def _spreadsheet_cells(page: Page, rows: Sequence[Line]) -> list[list[str]]:
    """The rows with their blank cells, if commas, semicolons or tabs part single marks."""
    for separator in ",;\t":
        if any(separator in row.text for row in rows):
            table = [[*map(str.strip, page._as_typed(row).split(separator))] for row in rows]
            return table if all(len(cell) <= 1 for cells in table for cell in cells) else []
    return []


def _ragged_sheet(page: Page, rows: Sequence[Line]) -> list[list[str]]:
    table = _spreadsheet_cells(page, rows)
    filled = {tuple(at for at, cell in enumerate(cells) if cell) for cells in table}
    is_ragged = len(filled) > 1 and len(set(map(len, table))) == 1
    return table if is_ragged else []


def _ragged_columns(page: Page, rows: Sequence[Line]) -> list[str]:
    """Marks that stand in columns, with blanks before or between them."""
    texts = [page._as_typed(row).rstrip() for row in rows]
    if any(mark in text for text in texts for mark in ",;\t"):
        return []
    counts = {len("".join(text.split())) for text in texts}
    if len(counts) == 1 or not all(map(_has_single_marks, texts)):
        return []
    columns = {at for text in texts for at, mark in enumerate(text) if not mark.isspace()}
    left = min(columns)
    pitch = math.gcd(*(at - left for at in columns)) or 1
    cells = [text[left::pitch] for text in texts]
    return cells if any(mark.isspace() for row in cells for mark in row) else []


def grid(page: Page, lines: Sequence[Line]) -> list[list[str]]:
    limit_size(lines)
    lines = [line for line in lines if line.text]
    if not lines:
        raise SpecError("the grid is missing", mend="draw it below the settings")
    rows = [(line.number, cells_of(line.text)) for line in lines]
    require_one_width(rows)
    has_words = any(words(line.text) for line in lines)
    left_out = [*page._comments_among(lines), *above_the_body(page)]
    warn_of_lost_rows(page, lines, [each for each in left_out if has_words or not words(each.text)])
    warn_if_lost(page, lines)
    return [cells for _, cells in rows]


def shape(text: str) -> tuple[int, int]:
    """The same for all rows of a grid: how many parts the line has, and how many cells."""
    parts = tokens(text)
    are_alike = len(set(map(len, parts))) == 1  # as one run of cells is, or a layer's rows are
    return len(parts), sum(map(len, parts)) if are_alike else len(parts)


def rows_like_comments(page: Page, body: Sequence[Line]) -> list[Line]:
    """The lines that start with `#`, yet have the width and the marks of a grid's rows."""
    comments = page._comments_among(body)
    rows = [line.text for line in body if line.text]
    if not comments or len(shapes := set(map(shape, rows))) > 1 or max(shapes)[1] < 3:
        return []
    marks = set("#.").union(*rows)
    marks |= _DIGITS if marks & _DIGITS else set()
    found = [line for line in comments if fits(line.text, shapes, marks)]
    doubtful = [line for line in found if line.text.count("#") + line.text.count(".") == 1]
    if doubtful:
        page.warn("this line is read as a row of the grid, not as a comment", doubtful[0].number)
    return found


def fits(comment: str, shapes: Collection[tuple[int, int]], marks: Collection[str]) -> bool:
    """Whether a comment could be a row. `#1 0 1` is not: it is one that was put out of use."""
    first, *rest = tokens(comment)
    is_put_out_of_use = bool(rest) and len(first) > max(map(len, rest))
    return (
        shape(comment) in shapes
        and all(mark in marks for part in (first[1:], *rest) for mark in part)
        and not (is_put_out_of_use or _is_remark(comment))
    )


def above_the_body(page: Page) -> list[Line]:
    """The header's lines that could be rows: one of nothing but `#`, or a title like `AABB`."""
    _, prose, end = page._header
    lines = [line for line in page.lines[:end] if line.text and not line.text.strip("# ")]
    return [*lines, prose] if prose and not prose.text.istitle() else lines


def warn_of_lost_rows(page: Page, rows: Sequence[Line], left_out: Sequence[Line]) -> None:
    shapes = {shape(row.text) for row in rows} if left_out else set()
    for line in left_out:
        if shape(line.text) in shapes and not _is_remark(line.text):
            kind = "comment" if line.text.startswith("#") else "title"
            page.warn(f"this line is as wide as a row, but is taken for a {kind}", line.number)
            return


def _is_remark(text: str) -> bool:
    return " " in text and any(word != word.upper() for word in words(text))


def require_one_width(rows: Sequence[Row]) -> None:
    for number, cells in rows:
        if len(cells) != len(rows[0][1]):
            first, width = rows[0][0], len(rows[0][1])
            cause = f"this row has {len(cells)} cells, but the one on line {first} has {width}"
            mend = "make the rows equally long, with any settings above them"
            raise SpecError(cause, number, mend=mend)
