"""What a puzzle draws. It says what is where; renderers decide how that looks."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import index
from typing import Any, Self

from dlx._geometry.lattice import SQUARE, Lattice
from dlx._geometry.plans import plan_of, sides_of
from dlx._geometry.vectors import minus
from dlx._system.storage import replace_file
from dlx.picture._content import Cell, Content
from dlx.picture._formats import as_text, encode
from dlx.picture._geometry import lattice_in


@dataclass(frozen=True)
class Picture(Content):
    """A `Cell` for each (row, column) in `cells`, or each (layer, row, column) from the bottom up.

    The `title` stands above them, and `notes` below. `left` and `top` have a list of cells for each
    row and column of squares, as clues. `steps` are pictures that follow. `lattice` says what the
    cells are, if not squares or cubes. On squares, `paths` are lines through cells, and `borders`
    lines through their top left corners: each lists (row, column), straight or diagonally apart.
    A solid may have `moves` that take it apart, and the places of a see-through `box`.
    Raises `TypeError` or `ValueError` for a malformed one.

    >>> print(dlx.Picture.from_rows(["LLL", "L.O"], title="Two pieces"))
    Two pieces
    L L L
    L · O
    """

    def __post_init__(self) -> None:
        _expect(self.cells, Mapping, "a Picture's cells")
        _expect(self.title, str, "a Picture's title")
        _expect_each(self.notes, str, "a Picture's notes")
        _expect_each(self.steps, Picture, "a Picture's steps")
        _expect_each(list(self.cells.values()), Cell, "a Picture's cells")
        for name, labels in (("left", self.left), ("top", self.top)):
            _expect_each(labels, Sequence, f"a Picture's {name}")
            for line in labels:
                _expect_each(line, Cell, f"the labels in a Picture's {name}")
        cells = {_place(place): cell for place, cell in self.cells.items()}
        if len({*map(len, cells)}) > 1:
            raise ValueError("a Picture cannot mix (row, column) with (layer, row, column)")
        if self.lattice is not None:
            _expect(self.lattice, Lattice, "a Picture's lattice")
        _expect_each(self.moves or (), Mapping, "a Picture's moves")
        object.__setattr__(self, "cells", cells)
        lattice = lattice_in(self)
        if lattice != SQUARE and (self.left or self.top):
            raise ValueError("only a flat Picture of squares can have labels in left and top")
        for name in "paths", "borders":
            lines = [[_place(tuple(point)) for point in line] for line in getattr(self, name)]
            object.__setattr__(self, name, lines)
            for stretch in (minus(*ends) for line in lines for ends in pairwise(line)):
                if lattice != SQUARE or len(stretch) > 2 or len({*map(abs, stretch)} - {0}) > 1:
                    raise ValueError(f"a Picture's {name} run straight or diagonally, on squares")
        if self.moves:
            self._check_moves(self.moves)
        for place in (place for place, cell in cells.items() if cell.edges):
            sides = len(sides_of(plan_of(lattice))[lattice.kind(place)])
            if len(cells[place].edges) != sides:
                raise ValueError(f"the Cell at {place} has {sides} sides, and needs so many edges")

    def _check_moves(self, moves: Sequence[Mapping[str, Any]]) -> None:
        pieces = {cell.piece for cell in self.cells.values()} - {None}
        for move in moves:
            if move.keys() != {"pieces", "by", "frees"} or len(move["by"]) != 3:
                raise ValueError(f"a move has pieces, a `by` of three numbers, and frees: {move!r}")
            if not move["pieces"] or not pieces.issuperset(move["pieces"]):
                raise ValueError(f"a move must name pieces of the Picture: {move!r}")

    def __str__(self) -> str:
        """The picture as plain text."""
        return as_text(self, color=False, unicode=True, width=100)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it to a .svg, .png, .pdf or .html file. Any other ending raises `ValueError`."""
        replace_file(path, encode([self], os.path.splitext(path)[1]))

    def _repr_svg_(self) -> str:
        """What a notebook shows."""
        return encode([self], ".svg").decode()

    @classmethod
    def from_rows(cls, rows: Iterable[Iterable[object]], **details: Any) -> Self:
        """Each value is a cell's text and names its piece; `.` and None leave a gap."""
        return cls(_lettered(rows), **details)

    @classmethod
    def from_layers(cls, layers: Iterable[Iterable[Iterable[object]]], **details: Any) -> Self:
        """Like `from_rows`, for each layer of a solid from the bottom up."""
        maps = enumerate(map(_lettered, layers))
        cells = {(level, *place): cell for level, layer in maps for place, cell in layer.items()}
        return cls(cells, **details)


def _lettered(rows: Iterable[Iterable[object]]) -> dict[tuple[int, int], Cell]:
    return {
        (row, column): Cell(str(value), piece=value)
        for row, values in enumerate(rows)
        for column, value in enumerate(values)
        if value is not None and value != "."
    }


def _place(place: object) -> tuple[int, ...]:
    """The place in plain integers: numpy's would overflow when a solid is turned."""
    if isinstance(place, tuple) and len(place) in (2, 3):
        try:
            return tuple(map(index, place))
        except TypeError:
            pass
    raise TypeError(
        "a Picture's cells must be at (row, column) or (layer, row, column),"
        f" in whole numbers, not at {place!r}"
    )


def _expect(value: object, kind: type, what: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{what} must be a {kind.__name__}, not {type(value).__name__}")


def _expect_each(values: object, kind: type, what: str) -> None:
    if isinstance(values, str) or not isinstance(values, Sequence):
        raise TypeError(f"{what} must be a list, not {type(values).__name__}")
    for value in values:
        if not isinstance(value, kind):
            raise TypeError(f"{what} must each be a {kind.__name__}, not {type(value).__name__}")
