"""A picture in text, with a character for each cell, as number-loom has it."""

import re
from collections.abc import Sequence

from dlx import Line, Spec, SpecError
from dlx_plugins.nonogram._clues import BLACK, MAX_SIDE, WHITE, Color, Entry
from dlx_plugins.nonogram._formats import common, grids

_BLANKS = " .·_0☐□⬜wW"  # the first of these that a picture has is its background
_BLACKS = "#■█⬛X*1B"
_SQUARES = {
    "🟥": "red",
    "🟧": "orange",
    "🟨": "gold",
    "🟩": "green",
    "🟦": "blue",
    "🟪": "purple",
    "🟫": "saddlebrown",
}
_TRIANGLES = re.compile("[◢◣◤◥◸◹◺◿🮜🮝🮞🮟]")
_TILES = re.compile(f"[■█⬛⬜{''.join(_SQUARES)}]")
_NO_CELL = re.compile(r"[2-9,;:\t]")  # these belong to clues and settings
_EMOJI_STYLE = "\ufe0f"


def recognises(spec: Spec, lines: Sequence[Line]) -> bool:
    """Only a picture in tiles: one in `#` and `.` is a figure for other puzzles."""
    return any(_TILES.search(line.text) for line in lines) and is_meant(spec, lines)


def is_meant(spec: Spec, lines: Sequence[Line]) -> bool:
    """Rows that are equally long, or that may have lost the spaces at their ends."""
    rows = [row.text for row in _rows(spec, lines)]
    if len(rows) < 2 or any(map(_NO_CELL.search, rows)):
        return False
    return len(set(map(len, rows))) == 1 or not any(re.search(r"[^\W\d_]{2}", r) for r in rows)


def read(spec: Spec, lines: Sequence[Line]) -> list[Entry]:
    rows = _rows(spec, lines)
    signs = set().union(*(row.text for row in rows))
    blank = next((sign for sign in _BLANKS if sign in signs), " ")
    width = max(len(row.text) for row in rows)
    for number, text in rows:
        if _TRIANGLES.search(text):
            raise SpecError("triangles that cap a block are not supported", number)
        if blank != " " and len(text) != len(rows[0].text):
            cause = f"this row has {len(text)} cells, but the first has {len(rows[0].text)}"
            raise SpecError(cause, number, mend="make the rows equally long")
    common.require_side(width, "columns", None)
    colors = {blank: WHITE} | _colors(signs - {blank})
    entry = grids.entry_of([row.text.ljust(width) for row in rows], colors)
    spec.note(f"read as a picture of {len(rows)} rows × {width} columns, with {blank!r} for blank")
    return [entry]


def _rows(spec: Spec, lines: Sequence[Line]) -> list[Line]:
    """Spaces are cells, unless the picture has another sign for blank and they only lay it out."""
    lines = common.trimmed(lines)
    if len(lines) > MAX_SIDE or not lines:
        return []
    raw = spec.text.split("\n", lines[-1].number)
    rows = [Line(n, raw[n - 1][: 4 * MAX_SIDE].replace(_EMOJI_STYLE, "")) for n, _ in lines]
    words = [row.text.split() for row in rows]
    has_blank = any(sign in row.text for row in rows for sign in _BLANKS.strip())
    is_run = all(len(row) < 2 for row in words)
    if has_blank and (is_run or all(len(word) == 1 for row in words for word in row)):
        return [Line(number, "".join(text.split())) for number, text in rows if text.strip()]
    return rows


def _colors(inks: set[str]) -> dict[str, Color]:
    common.limit("colours", len(inks))
    black = next((sign for sign in _BLACKS if sign in inks), min(inks) if len(inks) == 1 else None)
    colors = {black: BLACK} if black else {}
    for sign in sorted(inks - {black}):
        shade = grids.shade_for(_SQUARES.get(sign, sign), colors.values())
        colors[sign] = Color(sign, repr(sign), shade)
    return colors
