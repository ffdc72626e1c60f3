"""From a file's colours to a puzzle's."""

import colorsys
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import count
from string import ascii_letters
from typing import Any, NamedTuple

from dlx import SpecError
from dlx_plugins.nonogram._clues import BLACK, WHITE, Block, Clues, Color, Given
from dlx_plugins.nonogram._formats.common import limit, quoted

Blocks = Sequence[tuple[int, Hashable]]

_RGB = re.compile(r"#?((?:[0-9a-f]{3}){1,2})", re.IGNORECASE)
_BY_INITIAL = {
    "r": "#d62728",
    "g": "#2ca02c",
    "b": "#1f5fc4",
    "y": "#e6c000",
    "o": "#ff7f0e",
    "c": "#17becf",
    "m": "#d43fb0",
}
_GOLDEN_TURN = 0.381966  # hues this far apart never come close to an earlier one


def rgb(text: str, line: int | None) -> str:
    if not (match := _RGB.fullmatch(text)):
        raise SpecError(f"{quoted(text)} is not a colour", line, mend="write it as in #cc0000")
    digits = match[1].lower()
    return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))


def shade_for(name: str, others: Iterable[Color]) -> str:
    """For a colour that the file only names: what the name suggests, or else a new shade."""
    from PIL.ImageColor import colormap, getrgb

    if name.lower() in colormap:
        return "#" + bytes(getrgb(name)).hex()
    taken = {color.rgb for color in others}
    if name in _BY_INITIAL and _BY_INITIAL[name] not in taken:
        return _BY_INITIAL[name]
    hues = (colorsys.hsv_to_rgb((0.75 + turn * _GOLDEN_TURN) % 1, 0.7, 0.8) for turn in count())
    shades = ("#" + bytes(round(255 * part) for part in hue).hex() for hue in hues)
    return next(shade for shade in shades if shade not in taken)


class Draft(NamedTuple):
    """Clues as a file has them: a block is a length and a key of `colors`."""

    rows: Sequence[Blocks]
    columns: Sequence[Blocks]
    colors: Mapping[Any, Color]  # the background first

    def clues(self, givens: Iterable[Given] = ()) -> Clues:
        """With only the colours that blocks have. A given's bits follow the order of `colors`."""
        background = next(iter(self.colors))
        used = {key for line in (*self.rows, *self.columns) for _, key in line}
        limit("colours", len(used))
        inks = {key: color for key, color in self.colors.items() if key in used}
        numbers = {key: number for number, key in enumerate([background, *inks])}
        rows, columns = (
            tuple(tuple(Block(length, numbers[key]) for length, key in line) for line in side)
            for side in (self.rows, self.columns)
        )
        bits = {old: 1 << numbers[key] for old, key in enumerate(self.colors) if key in numbers}
        kept = (Given(it.cell, sum(bits[old] for old in bits if it.allows(old))) for it in givens)
        palette = _lettered(self.colors[background], [*inks.values()] or [BLACK])
        return Clues(rows, columns, palette, tuple(kept))


def _lettered(background: Color, inks: Sequence[Color]) -> tuple[Color, ...]:
    """The background is `.`; black, or a lone colour, is `#`; the others keep their own letters
    where those are letters and differ.
    """
    palette = [background._replace(letter=WHITE.letter)]
    spare = [letter for letter in ascii_letters if all(ink.letter != letter for ink in inks)]
    for ink in inks:
        letter, taken = ink.letter, {other.letter for other in palette}
        if BLACK.letter not in taken and (letter == BLACK.letter or len(inks) == 1):
            letter = BLACK.letter
        elif letter in taken or letter not in set(ascii_letters):
            letter = spare.pop(0)
        palette.append(ink._replace(letter=letter))
    return tuple(palette)
