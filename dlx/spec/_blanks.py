"""Blanks that may be meant as cells: an uneven indent, and a spreadsheet's blank cell."""

import math
import re
from collections.abc import Sequence

from dlx.spec._figure import EMPTY
from dlx.spec._lines import Line, require_few_cells, tokens
from dlx.spec._page import Page

HOW_TO_MEAN_THEM = "if blanks stand for empty cells, draw those as ."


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
