"""A Soma figure in dlx's own notation, and how to tell one from a board or a matrix."""

import re

import dlx

CUBES = 27

_CELLS, _SEPARATORS = "01#*.·Xx", " \t\xa0,;/"
_NAMES = tuple("VLTZABP")
_NEAR = range(CUBES - 4, CUBES + 5)
_WIDE_GAP = re.compile(r"\s\s+|,,|;;")
_LONGEST_TEXT, _LONGEST_DOUBTFUL_TEXT = 20_000_000, 100_000


def read_figure(spec: dlx.Spec) -> dlx.Figure:
    """No figure is flat, so wide gaps in a single block of parted cells must part its layers."""
    body = spec.body if len(spec.text) < 10_000 and "/" not in spec.text else []
    tables = [[_spaced(part).split() for part in _WIDE_GAP.split(line.text)] for line in body]
    widths = {tuple(map(len, table)) for table in tables}
    is_parted = all(len(cell) == 1 for table in tables for row in table for cell in row)
    if len(widths) == 1 and len(width := min(widths)) > 1 and min(width) > 1 and is_parted:
        spec.note("wide gaps are read as parting the layers", body[0].number)
        return spec.solid([dlx.Line(n, _WIDE_GAP.sub("/", text)) for n, text in body], names=_NAMES)
    return spec.solid(names=_NAMES)


def is_figure(spec: dlx.Spec) -> bool:
    """A figure with a slip in it is still one, and `parse` will point to the slip."""
    if len(spec.text) > _LONGEST_TEXT:
        return False
    rows = [line.text[:1000] for line in spec.body[:1000] if line.text]
    drawn = [row for row in rows if _is_drawn(row)]
    if not drawn or 2 * len(drawn) < len(rows) - 1:
        return False
    parts = [part for row in drawn for part in _spaced(row).split()]
    if all(re.fullmatch(r"[01]\.0*(e.*)?", part) for part in parts):  # numbers, such as 1.0
        return False
    is_table = 2 * (parts.count("0") + parts.count("1")) > len(parts) and "/" not in drawn[0]
    try:
        figure = read_figure(spec)
    except dlx.SpecError:
        has_gaps = any(not line.text for line in spec.body)
        if is_table:
            return has_gaps and parts.count("1") in _NEAR
        is_layered = has_gaps or len(parts) > 1.5 * len(drawn) or len(drawn) < len(rows) - 1
        return is_layered and _is_mostly_cells(rows)
    return len(figure) in _NEAR and not _is_flat(figure)


def is_doubtful_figure(spec: dlx.Spec) -> bool:
    """It has layers or has 27 cubes, but not both."""
    if len(spec.text) > _LONGEST_DOUBTFUL_TEXT:
        return False
    figure = read_figure(spec)
    return (len(figure) == CUBES) == _is_flat(figure)


def _is_flat(figure: dlx.Figure) -> bool:
    """No Soma figure is, but a board or a matrix is."""
    return 1 in figure.size[:2]


def _spaced(row: str) -> str:
    return row.translate(dict.fromkeys(map(ord, _SEPARATORS), " "))


def _is_drawn(row: str) -> bool:
    marks = _spaced(row.rpartition(":")[2]).replace(" ", "")
    return 2 * sum(mark in _CELLS or mark in _NAMES for mark in marks) > len(marks)


def _is_mostly_cells(rows: list[str]) -> bool:
    """But for a title, and the headings of layers."""
    below_title = rows if rows[0][0] in _CELLS + "|" else rows[1:]
    marks = "".join("".join(_spaced(row).split()) for row in below_title if not row.endswith(":"))
    strays = sum(mark not in _CELLS and mark not in _NAMES for mark in marks)
    return 10 * strays < len(marks) and any(mark in _CELLS for mark in marks)
