"""Common figures, by their sizes."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from dlx import limits
from dlx._geometry.lattice import CUBE, HEX, SPHERE, SQUARE, TRIANGLE, Lattice, Point
from dlx._geometry.plans import framed, plan_of

Makers = dict[tuple[str, int], Callable[..., Iterator[Point]]]
"""By a figure's name, and how many sides are given."""


def figure(name: str, sides: Sequence[int], lattice: Lattice) -> list[Point]:
    """Returns the cells of a figure on the `lattice`, by its `name` and `sides`.

    It is a `box` or `parallelogram`, `triangle`, `hexagon`, `pyramid` or `tetrahedron`. Sides count
    cells, or the sides of triangles. On a solid lattice, a number before a flat figure's sides
    gives its layers. Raises `ValueError`, which lists the lattice's figures, for any other.

    >>> len(shapes.figure("hexagon", [3], shapes.HEX))
    19
    """
    layer = plan_of(lattice)
    name = "box" if name == "parallelogram" else name
    flat, solid = _FLAT.get(layer, _BOX), _SOLID.get(lattice, {})
    if (name, len(sides)) in solid:
        made = solid[name, len(sides)](*sides)
    elif (name, len(sides)) in flat:
        made = flat[name, len(sides)](len(layer.outlines), *sides)
        made = made if layer == lattice else ((0, *cell) for cell in made)
    elif (name, len(sides) - 1) in flat and layer != lattice and not lattice.is_round:
        one = figure(name, sides[1:], layer)
        made = ((level, *cell) for level in range(sides[0]) for cell in one)
    else:
        sizes = ["", "N", "AxB", "AxBxC"]
        offered = ", ".join(f"{each} {sizes[count]}" for each, count in {**flat, **solid})
        raise ValueError(f"the {lattice.name} grid has no such figure, but it has {offered}")
    cells = list(islice(made, limits.MAX_CELLS + 1))
    if len(cells) > limits.MAX_CELLS:
        raise ValueError(f"the {name} is larger than the limit of {limits.MAX_CELLS:,} cells")
    return framed(cells, lattice)


def _box(kinds: int, rows: int, columns: int) -> Iterator[Point]:
    return ((row, column) for row in range(rows) for column in range(kinds * columns))


def _triangle(kinds: int, side: int) -> Iterator[Point]:
    """Its point is at the top."""
    return ((row, column) for row in range(side) for column in range(1 - kinds * row, 2))


def _staircase(_: int, side: int) -> Iterator[Point]:
    return ((row, column) for row in range(side) for column in range(row + 1))


def _hexagon(kinds: int, top: int, *others: int) -> Iterator[Point]:
    """A parallelogram less two corners. Hexagons stand where the corners of triangles would."""
    right, left = others or (top, top)
    shared = 1 if kinds == 1 else 0  # the cell at a corner counts toward both of its sides
    for row in range(right + left - shared):
        start = max(0, kinds * (left - row) - 1)
        stop = min(kinds * (top + left) - shared, kinds * (top + right + left - row - shared) - 1)
        yield from ((row, column) for column in range(start, stop))


def _pyramid(side: int) -> Iterator[Point]:
    return ((up, *cell) for up in range(side) for cell in _box(1, side - up, side - up))


def _stepped_pyramid(side: int) -> Iterator[Point]:
    for up in range(math.ceil(side / 2)):
        yield from ((up, up + y, up + x) for y, x in _box(1, side - 2 * up, side - 2 * up))


def _tetrahedron(side: int) -> Iterator[Point]:
    """It stands on an edge, since layers are square."""
    for up in range(side):
        yield from ((up, y - up, x) for y, x in _box(1, up + 1, side - up))


def _crate(layers: int, rows: int, columns: int) -> Iterator[Point]:
    """Every second layer lies in the hollows, and has a row and a column fewer."""
    if layers > 1 and min(rows, columns) == 1:
        raise ValueError("a single row of balls has no hollows for another layer")
    for up in range(layers):
        back, fewer = divmod(up, 2)
        yield from ((up, y - back, x - back) for y, x in _box(1, rows - fewer, columns - fewer))


_BOX: Makers = {("box", 2): _box}
_ON_SQUARES: Makers = {**_BOX, ("triangle", 1): _staircase}
_HEXAGONS: Makers = {("hexagon", 1): _hexagon, ("hexagon", 3): _hexagon}
_SLANTED: Makers = {**_BOX, ("triangle", 1): _triangle, **_HEXAGONS}
_BALLS: Makers = {("box", 3): _crate, ("pyramid", 1): _pyramid, ("tetrahedron", 1): _tetrahedron}
_FLAT = {SQUARE: _ON_SQUARES, TRIANGLE: _SLANTED, HEX: _SLANTED}
_SOLID: dict[Lattice, Makers] = {CUBE: {("pyramid", 1): _stepped_pyramid}, SPHERE: _BALLS}
