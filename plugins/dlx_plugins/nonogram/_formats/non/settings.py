"""What a `.non` file states beside its clues."""

import html
import re
from collections.abc import Sequence

from dlx import SpecError
from dlx_plugins.nonogram._clues import BLACK, WHITE, Color
from dlx_plugins.nonogram._formats import common, palettes
from dlx_plugins.nonogram._formats.non.outline import Part

BLANK, FILLED = "0", "1"
"""The signs of the background, and of blocks that have no sign."""

_SIDES = {"rows": "height", "height": "height", "columns": "width", "width": "width"}
_COLOR = re.compile(r'"?([^\s2-9#])"?[\s:=,;]+"?([^\s"]+)"?(?:\s.*)?')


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
        sign, shade = match[1], palettes.rgb(match[2], line)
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
