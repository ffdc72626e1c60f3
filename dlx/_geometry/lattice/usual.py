"""The lattices that come with dlx. Outlines run clockwise, from the top side or the top corner."""

import functools
import math
from collections.abc import Iterable
from itertools import product

from dlx._geometry.lattice.lattice import Lattice, Point

_H = math.sqrt(3) / 2  # the height of a triangle
_R = _H / 3  # half a hexagon's side

SQUARE = Lattice("square", [(1, 0), (0, 1)], [[(0, 0), (0, 1), (1, 1), (1, 0)]])

# Each row of triangles or hexagons begins half a step right of the row above.
TRIANGLE = Lattice(
    "triangle",
    [(_H, 0.5), (0, 1)],
    [[(0, 0), (0, 1), (_H, 0.5)], [(0, 1), (_H, 1.5), (_H, 0.5)]],
)
HEX = Lattice(
    "hex",
    [(_H, 0.5), (0, 1)],
    [[(0, 0.5), (_R, 1), (3 * _R, 1), (4 * _R, 0.5), (3 * _R, 0), (_R, 0)]],
)
PRISM = TRIANGLE.stacked("prism")

# Square layers, each in the hollows of the one below.
SPHERE = Lattice("sphere", [(math.sqrt(0.5), 0.5, 0.5), (0, 1, 0), (0, 0, 1)], [[(0.5, 0.5, 0.5)]])


@functools.cache
def _cubic(dimensions: int) -> Lattice:
    shifts = [[axis == along for axis in range(dimensions)] for along in range(dimensions)]
    return Lattice("cube", shifts, [product((0, 1), repeat=dimensions)])


CUBE = _cubic(3)


def lattice_of(cells: Iterable[Point], given: Lattice | None = None) -> Lattice:
    """Where none is given, (row, column) is a square and (layer, row, column) a cube."""
    sizes = {len(cell) for cell in cells}
    if given is not None and not sizes <= {given.dimensions}:
        raise ValueError(f"a cell of the {given.name} lattice has {given.dimensions} coordinates")
    if given is None and len(sizes) != 1:
        raise ValueError("a shape needs at least one cell, and as many coordinates in each")
    return given or (SQUARE if sizes == {2} else _cubic(min(sizes)))
