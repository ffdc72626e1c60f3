"""The clues of a `.non` file, where a sign after a length is a colour."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from dlx import Line, SpecError
from dlx_plugins.nonogram._clues import Block, Clue, Clues, Color, Given
from dlx_plugins.nonogram._formats import common, palettes

BLANK, FILLED = "0", "1"
"""The signs of the background, and of blocks that have no sign."""

_PUNCTUATION = ".:?!-/|()[]{}"

_Signed = list[tuple[int, str]]  # each block's length and sign


class Colored(NamedTuple):
    rows: list[Clue]
    columns: list[Clue]
    colors: dict[str, Color]  # by sign, in the order of their numbers

    def clues(self, givens: Iterable[Given] = ()) -> Clues:
        return palettes.with_palette(self.rows, self.columns, [*self.colors.values()], givens)


def read(rows: Sequence[Line], columns: Sequence[Line], declared: Mapping[str, Color]) -> Colored:
    """An undeclared sign is a colour if both the rows and the columns have it."""
    across, down = (
        [common.signed(common.fields(text), number) for number, text in side]
        for side in (rows, columns)
    )
    in_rows, in_columns = ({sign for line in side for _, sign in line} for side in (across, down))
    colors = dict(declared)
    for line, blocks in zip((*rows, *columns), across + down, strict=True):
        for sign in dict.fromkeys(sign for _, sign in blocks if sign not in colors):
            if sign in _PUNCTUATION or sign not in in_rows & in_columns:
                mend = f"remove it, or declare it, as in `color {sign} #cc0000`"
                raise SpecError(f"the colour {sign!r} is unknown", line.number, mend=mend)
            common.limit("declared colours", len(colors), line.number)
            colors[sign] = Color(sign, repr(sign), palettes.shade_for(sign, colors.values()))
    numbers = {sign: number for number, sign in enumerate(colors)}

    def numbered(lines: list[_Signed]) -> list[Clue]:
        return [tuple(Block(n, numbers[sign]) for n, sign in line) for line in lines]

    return Colored(numbered(across), numbered(down), colors)
