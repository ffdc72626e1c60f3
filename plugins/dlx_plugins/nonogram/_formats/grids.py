"""Whole grids in a file: a picture to take clues from, a goal to check, or given cells."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import groupby
from typing import Any

from dlx import Spec, SpecError
from dlx_plugins.nonogram._clues import Clues, Color, Entry, Given
from dlx_plugins.nonogram._formats import common
from dlx_plugins.nonogram._formats.palettes import Draft

NO_PICTURE = "the puzzle has no clues, and its goal is not a whole picture"
UNKNOWN = -1
"""A cell that may have any colour: all its bits are set."""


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
