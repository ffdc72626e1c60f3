"""A file's colours, and its whole grids: a picture to take clues from, a goal, or given cells."""

import colorsys
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import count, groupby
from string import ascii_letters
from typing import Any, NamedTuple

from dlx import Spec, SpecError
from dlx_plugins.nonogram._clues import BLACK, WHITE, Block, Clues, Color, Entry, Given
from dlx_plugins.nonogram._formats import common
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

NO_PICTURE = "the puzzle has no clues, and its goal is not a whole picture"
UNKNOWN = -1  # a cell that may have any colour: all its bits are set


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


def entry_of(picture: Sequence[Sequence[Hashable]], colors: Mapping[Any, Color]) -> Entry:
    """The puzzle of an author who gave only a picture, which has every ink of `colors`."""
    numbers = {key: number for number, key in enumerate(colors)}
    goal = bytes(numbers[key] for row in picture for key in row)
    return Entry(draft_of(picture, colors).clues(), goal=goal, drawn=True)


def draft_of(picture: Sequence[Sequence[Hashable]], colors: Mapping[Any, Color]) -> Draft:
    """The clues of equally long rows of keys of `colors`, whose first is the background."""
    common.require_side(len(picture), "rows", None)
    common.require_side(len(picture[0]), "columns", None)
    blank = next(iter(colors))
    rows, columns = (
        [[(len([*run]), key) for key, run in groupby(line) if key != blank] for line in side]
        for side in (picture, zip(*picture, strict=True))
    )
    return Draft(rows, columns, colors)


def checked_goal(
    spec: Spec, clues: Clues, goal: Sequence[Color | None], line: int | None
) -> bytes | None:
    """A stated solution, or a warning if it is none. `goal` has its cells in reading order."""
    letters = {color.name: color.letter for color in clues.palette}
    text = "".join(letters.get(color.name, "?") if color else "?" for color in goal)
    if len(text) != clues.height * clues.width:
        problem = f"has {len(text)} cells, but the grid has {clues.height * clues.width}"
    elif "?" in text:
        problem = f"has a colour in row {text.index('?') // clues.width + 1} that no clue has"
    elif flaw := clues.flaw(text):
        problem = flaw
    else:
        return bytes(map(clues.letters.index, text))
    spec.warn(f"the goal {problem}; solving without it", line)
    return None


def givens(spec: Spec, cells: Sequence[int], size: int, line: int | None) -> list[Given]:
    """From each cell's bits for the colours that it may have."""
    if len(cells) != size:
        cause = f"the grid of given cells has {len(cells):,} cells, but the puzzle has {size:,}"
        raise SpecError(cause, line, mend="list every cell, the unknown ones too")
    known = [Given(cell, colors) for cell, colors in enumerate(cells) if colors != UNKNOWN]
    if known:
        spec.note(f"starting from {len(known):,} given cell{'s' * (len(known) > 1)}", line)
    return known


def warn_of_later_givens(spec: Spec, lines: Sequence[int]) -> None:
    """A file may keep several saved grids, which begin on these lines."""
    if len(lines) > 1:
        cause = f"there are {len(lines)} saved grids, and only the one on line {lines[0]} is used"
        spec.warn(f"{cause}; put first the one that you want", lines[1])
