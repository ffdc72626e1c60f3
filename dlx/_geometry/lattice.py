"""A lattice is its shifts and the outlines of its cells. All else about it follows from those."""

import functools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product
from operator import mul
from typing import TypeAlias

from dlx._geometry import vectors
from dlx._geometry.motions import Motion, motions_of
from dlx._geometry.vectors import NEAR, Vector, combined, minus, plus

Point: TypeAlias = tuple[int, ...]  # a cell: (row, column), or (layer, row, column)
_Places: TypeAlias = Iterable[Iterable[float]]


class Lattice:
    """A pattern of cells that repeats in the plane or in space, called `name` in messages.

    Places are (down, right), or (up, front, right). `outlines` has the corners of each cell of one
    repeat: in turn around a flat cell, and in any order for a solid one, which is convex. A lone
    corner is the centre of a ball that is 1 across. `shifts` says where the next repeat lies along
    each axis; only the first may go up. A repeat takes a column for each of its cells. Neighbours
    share a whole side. Raises `ValueError` if the shifts and outlines make no such pattern.

    >>> bricks = shapes.Lattice("bricks", [(1, 0), (0, 2)], [[(0, 0), (0, 2), (1, 2), (1, 0)]])
    >>> len(bricks.neighbours((0, 0))), len(bricks.motions)
    (4, 4)
    """

    def __init__(self, name: str, shifts: _Places, outlines: Iterable[_Places]):
        self.name = name
        self.shifts = tuple(tuple(map(float, shift)) for shift in shifts)
        self.outlines = tuple(tuple(tuple(map(float, at)) for at in each) for each in outlines)
        self.dimensions = len(self.shifts)
        sizes = {len(place) for each in (self.shifts, *self.outlines) for place in each}
        if sizes != {self.dimensions} or abs(vectors.determinant(self.shifts)) < NEAR:
            raise ValueError("a lattice needs as many independent shifts as a place has numbers")
        if self.dimensions == 3 and any(up for up, _, _ in self.shifts[1:]):
            raise ValueError("a layer must be level: only the first shift may go up")
        self.is_round = {*map(len, self.outlines)} == {1}
        if not self.is_round and min(map(len, self.outlines), default=0) <= self.dimensions:
            raise ValueError("a lattice needs outlines: all of balls, or each with some area")
        every = self.shifts, *self.outlines
        self._pattern = tuple(tuple(round(it, 3) for at in each for it in at) for each in every)
        self._centres = [vectors.mean(corners) for corners in self.outlines]
        # For each kind of cell and each axis: the shifts along it, and then the first centre.
        self._placers = [[*zip(*self.shifts, centre, strict=True)] for centre in self._centres]

    def __repr__(self) -> str:
        return f"<{self.name} lattice>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lattice) and self._pattern == other._pattern

    def __hash__(self) -> int:
        return hash(self._pattern)

    def kind(self, cell: Point) -> int:
        """Which outline it has. A shift carries a cell to any other of its kind."""
        return cell[-1] % len(self.outlines)

    def outline(self, cell: Point) -> list[Vector]:
        shift = minus(self.centre(cell), self._centres[self.kind(cell)])
        return [plus(shift, corner) for corner in self.outlines[self.kind(cell)]]

    def centre(self, cell: Point) -> Vector:
        repeat, kind = divmod(cell[-1], len(self.outlines))
        factors = *cell[:-1], repeat, 1
        return tuple([sum(map(mul, factors, axis)) for axis in self._placers[kind]])

    def neighbours(self, cell: Point) -> list[Point]:
        """The cells that share a side with it, or the balls that touch it."""
        return [plus(cell, step) for step in self._steps[self.kind(cell)]]

    @cached_property
    def motions(self) -> Sequence[Motion]:
        """The turns and mirrorings that keep the lattice, each a function of a cell.

        The identity comes first. Any other motion is one of these and then a shift.
        """
        return motions_of(self.shifts, self._in_shifts)

    def stacked(self, name: str) -> "Lattice":
        """A flat lattice in layers that are 1 thick."""
        shifts = [(1, 0, 0), *((0, *shift) for shift in self.shifts)]
        heights = [0.5] if self.is_round else [0, 1]
        outlines = ([(up, *at) for up in heights for at in each] for each in self.outlines)
        return Lattice(name, shifts, outlines)

    @cached_property
    def _in_shifts(self) -> list[list[Vector]]:
        """The outlines, with the shifts as axes: there, a move to another repeat is whole."""
        axes = range(self.dimensions)
        inverse = [vectors.factors_of([a == axis for a in axes], self.shifts) for axis in axes]
        return [[combined(corner, inverse) for corner in each] for each in self.outlines]

    @cached_property
    def _steps(self) -> list[list[Point]]:
        """For each kind of cell, the steps to its neighbours."""
        kinds = range(len(self.outlines))
        touching = self._touching_balls if self.is_round else self._sharing_a_side
        return [
            sorted(
                (*repeat[:-1], repeat[-1] * len(kinds) + other - kind)
                for other in kinds
                for repeat in touching(kind, other)
                if other != kind or any(repeat)
            )
            for kind in kinds
        ]

    def _sharing_a_side(self, kind: int, other: int) -> Iterator[Point]:
        pairs = product(self._in_shifts[kind], self._in_shifts[other])
        shared = Counter(vectors.whole(minus(mine, theirs)) for mine, theirs in pairs)
        too_few = 2 ** (self.dimensions - 2)  # a corner in the plane, and an edge in space
        return (repeat for repeat, corners in shared.items() if repeat and corners > too_few)

    def _touching_balls(self, kind: int, other: int) -> Iterator[Point]:
        apart = minus(self._centres[kind], self._centres[other])
        for repeat in product(range(-2, 3), repeat=self.dimensions):
            if math.dist(combined(repeat, self.shifts), apart) < 1 + NEAR:
                yield repeat


_H = math.sqrt(3) / 2  # the height of a triangle
_R = _H / 3  # half a hexagon's side

SQUARE = Lattice("square", [(1, 0), (0, 1)], [[(0, 0), (0, 1), (1, 1), (1, 0)]])

# Each row of triangles or hexagons begins half a step right of the row above.
_SLANTED = (_H, 0.5), (0, 1)
_TRIANGLES = [(0, 0), (0, 1), (_H, 0.5)], [(0, 1), (_H, 1.5), (_H, 0.5)]
_HEXAGON = (0, 0.5), (_R, 1), (3 * _R, 1), (4 * _R, 0.5), (3 * _R, 0), (_R, 0)
TRIANGLE = Lattice("triangle", _SLANTED, _TRIANGLES)
HEX = Lattice("hex", _SLANTED, [_HEXAGON])
PRISM = TRIANGLE.stacked("prism")

# Square layers, each in the hollows of the one below.
SPHERE = Lattice("sphere", [(math.sqrt(0.5), 0.5, 0.5), (0, 1, 0), (0, 0, 1)], [[(0.5, 0.5, 0.5)]])


@functools.cache
def _cubic(dimensions: int) -> Lattice:
    shifts = [[axis == along for axis in range(dimensions)] for along in range(dimensions)]
    return Lattice("cube", shifts, [product((0, 1), repeat=dimensions)])


CUBE = _cubic(3)


def repeat_of(lattice: Lattice) -> list[Point]:
    """The cells of the repeat at the origin: one of each kind."""
    return [(0,) * (lattice.dimensions - 1) + (kind,) for kind in range(len(lattice.outlines))]


def lattice_of(cells: Iterable[Point], given: Lattice | None = None) -> Lattice:
    """Where none is given, (row, column) is a square and (layer, row, column) a cube."""
    sizes = {len(cell) for cell in cells}
    if given is not None and not sizes <= {given.dimensions}:
        raise ValueError(f"a cell of the {given.name} lattice has {given.dimensions} coordinates")
    if given is None and len(sizes) != 1:
        raise ValueError("a shape needs at least one cell, and as many coordinates in each")
    return given or (SQUARE if sizes == {2} else _cubic(min(sizes)))
