"""`goal` and `saved` in a `.non` file: a sign for each cell, on one line or on several."""

import re
from collections.abc import Mapping

from dlx import Line, Spec, SpecError
from dlx_plugins.nonogram._clues import Clues, Color, Given
from dlx_plugins.nonogram._formats import common, grids, palettes
from dlx_plugins.nonogram._formats.non.outline import Part
from dlx_plugins.nonogram._formats.non.settings import BLANK, FILLED, Settings

_SPACING = re.compile(r"""[\s,;|/"']+""")
_REMARK = re.compile(r"""(?<=["'01?])\s+#\s.*""")


def givens(spec: Spec, saved: Part, puzzle: palettes.Draft) -> list[Given]:
    bits = {sign: 1 << number for number, sign in enumerate(puzzle.colors)}
    if not any(sign == FILLED for clue in puzzle.rows for _, sign in clue):
        bits[FILLED] = ~bits[BLANK]  # with no black in the puzzle, it means any colour
    bits["?"] = grids.UNKNOWN
    cells = []
    for number, text in _rows(saved):
        if stray := next((sign for sign in text if sign not in bits), None):
            mend = "write 1 or a colour's letter for a filled cell, 0 for a blank, ? for the rest"
            raise SpecError(f"{stray!r} is not a given cell", number, mend=mend)
        cells += [bits[sign] for sign in text]
    return grids.givens(spec, cells, len(puzzle.rows) * len(puzzle.columns), saved.head.number)


def checked_goal(spec: Spec, goal: Part, clues: Clues, colors: Mapping[str, Color]) -> bytes | None:
    """All but 0 is filled, though only a colour's own sign says with what."""
    cells = "".join(row.text for row in _rows(goal))
    meanings = {"#": colors[FILLED], **colors, _blank_in(cells): colors[BLANK]}
    inks = set(cells) - {_blank_in(cells)}
    if len(clues.palette) == 2:
        meanings |= dict.fromkeys(inks, clues.palette[1])
    elif inks == {FILLED}:  # it does not say which colours
        return None
    return grids.checked_goal(spec, clues, [*map(meanings.get, cells)], goal.head.number)


def draft_of(goal: Part, settings: Settings) -> palettes.Draft:
    """A file may have a goal in place of its clues."""
    rows, height, width = _rows(goal), settings.height, settings.width
    cells = "".join(row.text for row in rows)
    width = width or (len(cells) // height if height else len(rows[0].text) * (len(rows) > 1))
    if not cells or not width or len(cells) != width * (height or len(cells) // width):
        mend = "give the `width`, the `height`, and a sign for each cell"
        raise SpecError(grids.NO_PICTURE, goal.head.number, mend=mend)
    colors, blank = dict(settings.colors), _blank_in(cells)
    inks = sorted(set(cells) - {blank})
    common.limit("colours", len(inks), goal.head.number)
    for sign in inks:
        if sign not in (*colors, "#") and len(inks) > 1:
            colors[sign] = Color(sign, repr(sign), palettes.shade_for(sign, colors.values()))
    keys = {sign: sign if sign in colors else FILLED for sign in inks} | {blank: BLANK}
    picture = cells.translate(str.maketrans(keys))
    return grids.draft_of([picture[at : at + width] for at in range(0, len(cells), width)], colors)


def _rows(part: Part) -> list[Line]:
    lines = [Line(part.head.number, part.value), *part.body]
    common.limit("characters in a grid", sum(len(line.text) for line in lines), part.head.number)
    rows = [Line(number, _SPACING.sub("", _REMARK.sub("", text))) for number, text in lines]
    return [row for row in rows if row.text] or rows[:1]


def _blank_in(cells: str) -> str:
    return BLANK if BLANK in cells else "."
