"""BurrTools' grids. Its x runs to the right, its y to the back, and its z up."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from dlx import shapes

Point = tuple[int, ...]

MOST_VOXELS = 4_000_000
UNSUPPORTED = {3: "rhombic", 4: "tetrahedra-octahedra"}


class Grid(NamedTuple):
    lattice: shapes.Lattice
    cell_at: Callable[[int, int, int], Point]
    voxel_of: Callable[[int, int, int], Point]
    even_axes: int  # a shift must have an even sum along so many of x, y and z

    def cells(self, voxels: Collection[Point]) -> list[Point]:
        """In the same order, and as near to the origin as a shift brings them."""
        cells = [self.cell_at(*voxel) for voxel in voxels]
        layer, row, column = map(min, zip(*cells, strict=True))
        column -= self.lattice.kind((layer, row, column))
        return [(z - layer, y - row, x - column) for z, y, x in cells]

    def voxels(self, cells: Collection[Point]) -> list[Point]:
        voxels = [self.voxel_of(*cell) for cell in cells]
        least = [min(values) for values in zip(*voxels, strict=True)]
        least[0] -= sum(least[: self.even_axes]) % 2
        return [(x - least[0], y - least[1], z - least[2]) for x, y, z in voxels]


GRIDS = [
    Grid(shapes.CUBE, lambda x, y, z: (z, -y, x), lambda z, row, column: (column, -row, z), 0),
    # Where x + y is odd, a triangle points to the front.
    Grid(
        shapes.PRISM,
        lambda x, y, z: (z, -y, x + y + 1),
        lambda z, row, column: (column + row - 1, -row, z),
        2,
    ),
    # The balls are where x + y + z is even, so their rows run diagonally.
    Grid(
        shapes.SPHERE,
        lambda x, y, z: (z, (x - y - z) // 2, (x + y - z) // 2),
        lambda z, row, column: (column + row + z, column - row, z),
        3,
    ),
]
