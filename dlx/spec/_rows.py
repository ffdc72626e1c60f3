"""Which lines are a figure's rows. Letters for pieces make some look like titles or comments."""

import re
from collections.abc import Sequence
from itertools import islice

from dlx.spec import _grids
from dlx.spec._figure import FILLED, PLAIN, Names
from dlx.spec._header import Header
from dlx.spec._layouts import headings_in
from dlx.spec._lines import Line, blocks, each_line, is_comment, is_prose, tokens, words
from dlx.spec._page import Page


def caption(text: str, start: int) -> str:
    """A line of prose above nothing but filled and empty cells, after so many lines."""
    below = (line.text for line in islice(each_line(text), start, start + 1000))
    first, *rest = [row for row in below if row and not is_comment(row)] or [""]
    marks = set().union(*(part for row in rest for part in tokens(row))) - {"/"}
    return first if is_prose(first) and marks <= PLAIN and marks & set(FILLED) else ""


def under_title(header: Header, lines: Sequence[Line], names: Names) -> tuple[str, Sequence[Line]]:
    """No word is a row of a figure, so here a title is plain even where its width fits."""
    rows = [line for line in lines if line.text]
    prose = header.prose
    if rows and prose and prose.number == header.end and _belongs(prose, rows, names):
        gap = [Line(prose.number + 1, "")] if rows[0].number > prose.number + 1 else []
        return "", [prose, *gap, *lines]
    may_be_titled = len(rows) > 1 and header.title in ("", rows[0].text)
    if may_be_titled and is_prose(rows[0].text) and not _belongs(rows[0], rows[1:], names):
        return rows[0].text, lines[lines.index(rows[1]) :]
    return header.title, lines


def with_hidden_rows(page: Page, lines: Sequence[Line], names: Names, is_top: bool) -> list[Line]:
    """With the rows that look like comments, as `##FF#` does, and less any rules of `#`."""
    texts = [headings_in(line)[1] for line in lines]
    is_in_digits = "1" not in names and any("1" in text and not words(text) for text in texts)
    rules = [line for line in lines if is_in_digits and line.text and not line.text.strip("# ")]
    kept = set(lines).difference(rules)
    rows = [line for line in kept if line.text]

    comments = page._comments_among(lines)
    shapes = {_grids.shape(row.text) for row in rows} if comments else set()
    marks = PLAIN.union("/", *names) - (set() if is_in_digits else {"0", "1"})
    if found := [line for line in comments if _grids.fits(line.text, shapes, marks)]:
        between = page.lines[min(found + rows).number : max(found + rows).number]
        kept.update(found, (line for line in between if not line.text))

    left_out = [*rules, *comments, *(_grids.above_the_body(page) if is_top else [])]
    lost = [line for line in left_out if line not in kept and not words(line.text)]
    _grids.warn_of_lost_rows(page, rows, sorted(lost))

    headings = [line for line in comments if headings_in(Line(0, line.text.lstrip("# ")))[0]]
    if len(headings) > 1 and len(blocks(lines)) == 1:  # only `# Layer 2` parts the layers
        kept.update(Line(line.number, "") for line in headings)
    return sorted(kept)


def _belongs(line: Line, below: Sequence[Line], names: Names) -> bool:
    """Whether prose is part of the drawing below it. A lone `Level 3` is a title."""
    headings, rest = headings_in(line)
    if headings:
        first, *later = (headings_in(row)[0] for row in below)
        return len(headings) > 1 or (any(later) and not first) or bool(first and rest)
    return _is_row(line.text, below[0].text, names)


def _is_row(text: str, other: str, names: Names) -> bool:
    """Whether letters are a row of pieces, or a row with a slip in it."""
    parts = tokens(text)
    marks = parts if all(len(part) == 1 or part in names for part in parts) else "".join(parts)
    known = sum(mark in PLAIN or mark in names or mark == "/" for mark in marks)
    is_alike, has_plain = _grids.shape(text) == _grids.shape(other), not PLAIN.isdisjoint(text)
    if known == len(marks):
        is_even = marks is parts or len(set(map(len, parts))) == 1
        return (is_alike and is_even) or has_plain or bool(re.search(r"(.)\1\1", text))
    return is_alike and has_plain and 2 * known > len(marks)
