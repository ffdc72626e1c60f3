"""What the readers of all formats share."""

import functools
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dlx import Line, Spec, SpecError
from dlx_plugins.nonogram._clues import (
    BLACK,
    MAX_COLORS,
    MAX_SIDE,
    WHITE,
    Block,
    Clue,
    Clues,
    Color,
)

SEPARATORS = re.compile(r"[\s,;]+")
_BLOCK = re.compile(r"([0-9]{1,9})([A-Za-z]?)")
_RGB = re.compile(r"#?((?:[0-9a-f]{3}){1,2})", re.IGNORECASE)
_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"


class Entry(NamedTuple):
    """One puzzle of a file."""

    clues: Clues
    title: str = ""
    author: str = ""


def quoted(text: str) -> str:
    """A user's text for a message: short, and with control characters spelt out."""
    return repr(text if len(text) <= 40 else text[:40] + "...")


def is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= 9


def is_comment(text: str) -> bool:
    return text.startswith("#")


def fields(text: str) -> list[str]:
    """A line's words, without a remark after `#` or the quotes that a spreadsheet adds."""
    if len(text) > 100 * MAX_SIDE:
        text = SEPARATORS.sub(" ", text)[: 100 * MAX_SIDE]  # still too many for any clue
    return [word for word in SEPARATORS.split(text.partition("#")[0].replace('"', " ")) if word]


def side(text: str, name: str, line: int | None) -> int:
    if is_number(text) and 1 <= int(text) <= MAX_SIDE:
        return int(text)
    raise SpecError(f"the {name} must be a number from 1 to {MAX_SIDE:,}, not {quoted(text)}", line)


def clue(line: Line, colors: Mapping[str, int] | None = None) -> Clue:
    """Block lengths, each followed by a letter of `colors` unless it is black."""
    words = fields(line.text)
    require_short_clue(len(words), line.number)
    blocks = []
    for word in words:
        length, letter = _block(word)
        if length < 0 or (letter and colors is None):
            raise SpecError(
                f"{quoted(word)} is not a block length",
                line.number,
                mend="write whole numbers parted by commas or spaces, and 0 for an empty line",
            )
        if letter and letter not in (colors or {}):
            mend = f"declare it above the clues, as in `color {letter} #cc0000`"
            raise SpecError(f"the colour {letter!r} is unknown", line.number, mend=mend)
        if length:
            blocks.append(Block(length, colors[letter] if colors and letter else 1))
    return tuple(blocks)


@functools.lru_cache(4096)
def _block(word: str) -> tuple[int, str]:
    match = _BLOCK.fullmatch(word)
    return (int(match[1]), match[2]) if match else (-1, "")


def require_short_clue(blocks: int, line: int | None) -> None:
    if blocks > MAX_SIDE:
        raise SpecError(f"this clue is past the limit of {MAX_SIDE:,} blocks", line)


def fitted(lines: Sequence[Line], count: int | None, name: str, start: int | None) -> list[Line]:
    """One line for each row or column, given how many there must be, if that is known.

    A blank line is an empty clue only where the count calls for it, and leaves no doubt which.
    """
    filled = [index for index, line in enumerate(lines) if line.text]
    first, end = (filled[0], filled[-1] + 1) if filled else (0, 0)
    if count is None:
        count = end - first
        if not 1 <= count <= MAX_SIDE:
            raise SpecError(f"there must be 1 to {MAX_SIDE:,} {name}, not {count:,}", start)
    if len(filled) == count:
        return [lines[index] for index in filled]
    if end - first == count:
        return list(lines[first:end])
    if end <= count <= len(lines):
        return list(lines[:count])
    raise SpecError(
        f"there should be {count} {name}, but there are clues for {len(filled)}"
        + (f" and {len(lines) - len(filled)} blank lines" if end - first > len(filled) else ""),
        start,
        mend="give each one a line, with 0 for an empty one",
    )


def rgb(text: str, line: int | None) -> str:
    if not (match := _RGB.fullmatch(text)):
        raise SpecError(f"{quoted(text)} is not a colour", line, mend="write it as in #cc0000")
    digits = match[1].lower()
    return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))


def with_palette(rows: Sequence[Clue], columns: Sequence[Clue], colors: Sequence[Color]) -> Clues:
    """Keep the colours that are used, and letter them.

    The background is `.`; black, or a lone colour, is `#`; the others keep their own letters
    where those are letters and differ.
    """
    used = sorted({block.color for line in (*rows, *columns) for block in line})
    if len(used) > MAX_COLORS:
        raise SpecError(f"there are {len(used)} colours, past the limit of {MAX_COLORS}")
    palette = [colors[0]._replace(letter=WHITE.letter)]
    spare = [letter for letter in _LETTERS if all(colors[n].letter != letter for n in used)]
    for color in (colors[number] for number in used):
        taken = {other.letter for other in palette}
        if BLACK.letter not in taken and (color.letter == BLACK.letter or len(used) == 1):
            color = color._replace(letter=BLACK.letter)
        elif color.letter in taken or color.letter not in set(_LETTERS):
            color = color._replace(letter=spare.pop(0))
        palette.append(color)
    renumbered = {old: new for new, old in enumerate(used, 1)}

    def renumber(lines: Sequence[Clue]) -> tuple[Clue, ...]:
        return tuple(tuple(Block(n, renumbered[color]) for n, color in line) for line in lines)

    return Clues(renumber(rows), renumber(columns), tuple(palette) if used else (palette[0], BLACK))


def check_goal(spec: Spec, clues: Clues, goal: Sequence[Color | None], line: int | None) -> None:
    """Warn of a stated solution that is none. `goal` has each cell's colour in reading order."""
    letters = {color.name: color.letter for color in clues.palette}
    text = "".join(letters.get(color.name, "?") if color else "?" for color in goal)
    if len(text) != clues.height * clues.width:
        problem = f"has {len(text)} cells, but the grid has {clues.height * clues.width}"
    elif "?" in text:
        problem = f"has a colour in row {text.index('?') // clues.width + 1} that no clue has"
    elif broken := clues.broken_line([text]):
        problem = f"does not meet the clue of {broken}"
    else:
        return
    spec.warn(f"the goal {problem}; solving from the clues alone", line)
