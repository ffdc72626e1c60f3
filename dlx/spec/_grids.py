"""Rows of cells, and the rows that look like comments."""

from collections.abc import Collection, Sequence

from dlx.errors import SpecError
from dlx.spec import _blanks
from dlx.spec._lines import Line, cells_of, limit_size, tokens, words
from dlx.spec._page import Page

Row = tuple[int, Sequence[str]]  # the line's number, and the cells

_DIGITS = frozenset("0123456789")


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
    _blanks.warn_if_lost(page, lines)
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
