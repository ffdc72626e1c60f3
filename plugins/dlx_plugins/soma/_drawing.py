"""A Soma figure in dlx's own notation, and how to tell one from a board or a matrix."""

import re

import dlx

CUBES = 27

_SEPARATORS = " \t\xa0,;/"
_NAMES = tuple("VLTZABP")
_NEAR = range(CUBES - 4, CUBES + 5)
_WIDE_GAP = re.compile(r"\s\s+|,,|;;")
_LAYERED_ROW = re.compile(r"/|[^\s,;]{2}[\s,;]+[^\s,;]{2}")
_LONGEST_TEXT = 2_000_000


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
    if _is_plainly_none(spec) or re.search(r"(?m)^[01]\.0+[ ,;e][+ 01]", spec.text):
        return False  # numbers such as 1.0 are a matrix's
    try:
        figure = read_figure(spec)
    except dlx.SpecError:
        return _is_nearly_a_figure([line.text for line in spec.body])
    return len(figure) in _NEAR and 1 not in figure.size[:2]  # unlike a board, it is not flat


def is_doubtful_figure(spec: dlx.Spec) -> bool:
    """It has layers or has 27 cubes, but not both."""
    if _is_plainly_none(spec):
        return False
    figure = read_figure(spec)
    return (len(figure) == CUBES) == (1 in figure.size[:2])


def _is_plainly_none(spec: dlx.Spec) -> bool:
    return len(spec.text) > _LONGEST_TEXT or len(re.findall("[2-9]", spec.text[:10_000])) > 200


def _spaced(row: str) -> str:
    return row.translate(dict.fromkeys(map(ord, _SEPARATORS), " "))


def _is_nearly_a_figure(rows: list[str]) -> bool:
    """Blank lines may stand in any file, so they show layers only around about 27 cubes."""
    drawn = [row for row in rows if not re.search("[a-zа-я]{3}", row)]  # no titles or headings
    marks = "".join(_spaced("".join(drawn)).split())
    cubes = sum(map(marks.count, (*"1#*Xx", *_NAMES)))
    strays = len(marks) - cubes - sum(map(marks.count, "0.·"))
    has_layers = 2 * sum(bool(_LAYERED_ROW.search(row)) for row in rows) > len(rows)
    has_layers |= sum(row.endswith(":") for row in rows) > 1 or ("" in rows and cubes in _NEAR)
    return has_layers and strays < min(3, len(marks))
