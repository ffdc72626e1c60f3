"""What a `.non` file states beside its clues: its settings, a goal and given cells."""

import html
import re
from collections.abc import Mapping, Sequence

from dlx import Line, Spec, SpecError
from dlx_plugins.nonogram._clues import BLACK, WHITE, Clues, Color, Given
from dlx_plugins.nonogram._formats import common, grids
from dlx_plugins.nonogram._formats.non.outline import Part

BLANK, FILLED = "0", "1"
"""The signs of the background, and of blocks that have no sign."""

_SIDES = {"rows": "height", "height": "height", "columns": "width", "width": "width"}
_COLOR = re.compile(r'"?([^\s2-9#])"?[\s:=,;]+"?([^\s"]+)"?(?:\s.*)?')

_SPACING = re.compile(r"""[\s,;|/"']+""")
_REMARK = re.compile(r"""(?<=["'01?])\s+#\s.*""")


class Settings:
    def __init__(self, parts: Sequence[Part]):
        self._parts = parts
        self.colors = {BLANK: WHITE, FILLED: BLACK}  # by sign
        self.height, self.width = self._side("height"), self._side("width")
        for part in self.all("color"):
            self._declare_color(part)

    def all(self, key: str) -> list[Part]:
        return [part for part in self._parts if part.key == key]

    def text(self, key: str) -> str:
        return next((_string(part.value) for part in self.all(key)), "")

    def heading(self) -> str:
        """A first line that is prose, rather than a setting that dlx has no use for."""
        above, first = self._parts[:2]
        text = first.head.text.rstrip(" \t,;")
        is_prose = text[0].isupper() and re.fullmatch(r'\w[\w-][^"=:]*', text)
        return text if is_prose and not (above.body or first.key) else ""

    def size(self) -> tuple[int, int] | None:
        """Two sides in an unknown order, where they are all that is said of the size."""
        sides = common.fields(common.TIMES.sub(" ", self.text("size")[:100]))
        if self.height or self.width or len(sides) != 2 or not all(map(common.is_number, sides)):
            return None
        first, second = (common.side(s, "size", self.all("size")[0].head.number) for s in sides)
        return first, second

    def _side(self, name: str) -> int | None:
        """`rows 5` says the same as `height 5`."""
        lines: dict[int, int] = {}  # by the side that each states
        for part in self._parts:
            if _SIDES.get(part.key) == name and (part.value or part.key == name):
                line = part.head.number
                side = common.side(" ".join(common.fields(_string(part.value))), name, line)
                lines.setdefault(side, line)
                if len(lines) > 1:
                    cause = f"the {name} is already set on line {min(lines.values())}"
                    raise SpecError(cause, line, mend="keep one of the two")
        return next(iter(lines), None)

    def _declare_color(self, part: Part) -> None:
        match, line = _COLOR.fullmatch(part.value), part.head.number
        if not match:
            mend = "give a letter and its shade, as in `color r #cc0000`"
            raise SpecError(f"{common.quoted(part.value)} is not a colour", line, mend=mend)
        sign, shade = match[1], grids.rgb(match[2], line)
        color = Color(BLACK.letter if sign == FILLED else sign, repr(sign), shade)
        if self.colors.get(sign, WHITE) not in (color, WHITE, BLACK):
            cause = f"the colour {color.name} is declared twice"
            raise SpecError(cause, line, mend="keep one of the two")
        self.colors[sign] = color
        common.limit("declared colours", len(self.colors), line)


def _string(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        value = re.sub(r'\\(["\\])', r"\1", value[1:-1])
    return html.unescape(value)


def givens(spec: Spec, saved: Part, puzzle: grids.Draft) -> list[Given]:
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


def draft_of(goal: Part, settings: Settings) -> grids.Draft:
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
            colors[sign] = Color(sign, repr(sign), grids.shade_for(sign, colors.values()))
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
