"""Pieces, and the sets of them that have names."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dlx.shapes._lattice import Point, Shape, mirrored, neighbours, normalised, orientations


@dataclass(frozen=True)
class Piece:
    """A shape, and how many copies of it are used. Copies are not told apart."""

    name: str
    cells: Sequence[Point]
    copies: tuple[int, int | None] = (1, 1)
    """The fewest and the most; None for no limit."""
    flips: bool = True
    """Whether its mirror image may stand in for it. In a solid, a flat piece turns over anyway."""
    cost: float = 0
    """Of each copy."""


ORDERS = {
    "monominoes": 1,
    "dominoes": 2,
    "trominoes": 3,
    "tetrominoes": 4,
    "pentominoes": 5,
    "hexominoes": 6,
    "heptominoes": 7,
    "octominoes": 8,
}

# Spaces part rows, and slashes layers. Larger polyominoes have no customary letters.
_LETTERED = {
    1: {"O": "#"},
    2: {"I": "##"},
    3: {"I": "###", "L": "#. ##"},
    4: {"I": "####", "L": "#. #. ##", "O": "## ##", "S": ".## ##.", "T": "### .#."},
    5: {
        "F": ".## ##. .#.",
        "I": "#####",
        "L": "#. #. #. ##",
        "N": ".# .# ## #.",
        "P": "## ## #.",
        "T": "### .#. .#.",
        "U": "#.# ###",
        "V": "#.. #.. ###",
        "W": "#.. ##. .##",
        "X": ".#. ### .#.",
        "Y": ".# ## .# .#",
        "Z": "##. .#. .##",
    },
}
_SOMA = {
    "V": "## #.",
    "L": "### #..",
    "T": "### .#.",
    "Z": "##. .##",
    "A": "## #./.# ..",
    "B": "## #./.. #.",
    "P": "## #./#. ..",
}


@functools.cache
def polyominoes(order: int) -> tuple[Shape, ...]:
    """Every shape of so many squares, once, however it is turned or flipped."""
    if order < 1:
        raise ValueError(f"a polyomino has at least one square, not {order}")
    if order == 1:
        return (((0, 0),),)
    grown = {
        normalised((*smaller, beside))
        for smaller in polyominoes(order - 1)
        for cell in smaller
        for beside in neighbours(cell)
        if beside not in smaller
    }
    return tuple(sorted({orientations(shape)[0] for shape in grown}))


def piece_set(name: str) -> list[Piece]:
    """One of each piece of `soma`, or of `monominoes` to `octominoes`, perhaps `one-sided ...`.

    A one-sided set has a piece's mirror image as a piece of its own, such as F' beside F.
    """
    if name == "soma":
        return [Piece(letter, _drawn(text), flips=False) for letter, text in _SOMA.items()]
    order = ORDERS.get(name.removeprefix("one-sided "))
    if order is None:
        raise ValueError(f"there is no set of pieces called {name!r}")
    if order in _LETTERED:
        drawings = _LETTERED[order].items()
        shapes = {letter: tuple(cell[1:] for cell in _drawn(text)) for letter, text in drawings}
    else:
        shapes = {str(number): shape for number, shape in enumerate(polyominoes(order), 1)}
    pieces = [Piece(*named) for named in shapes.items()]
    return pieces if name in ORDERS else [side for piece in pieces for side in _sides(piece)]


def _sides(piece: Piece) -> list[Piece]:
    front, back = replace(piece, flips=False), normalised(mirrored(piece.cells))
    if back in orientations(piece.cells, flips=False):
        return [front]
    return [front, replace(front, name=f"{piece.name}'", cells=back)]


def _drawn(text: str) -> Shape:
    return tuple(
        (level, row, column)
        for level, layer in enumerate(text.split("/"))
        for row, marks in enumerate(layer.split())
        for column, mark in enumerate(marks)
        if mark == "#"
    )
