"""A flat or solid figure, and the marks that it is drawn in."""

import math
from collections.abc import Iterable

from dlx._geometry.lattice import HEX, TRIANGLE, Lattice, lattice_of
from dlx._geometry.plans import plan_of, spot
from dlx.spec._lines import Line

FILLED, EMPTY = "1#*", "0.·"
PLAIN = frozenset(FILLED + EMPTY)

Cell = tuple[int, ...]
Names = frozenset[str]  # of the pieces that a drawing may hold


class Figure(list[Cell]):
    """The list of a drawing's filled `cells`, as `Spec.figure` and `Spec.solid` return it.

    `size` has the sides of the drawing, with its empty margins. `lattice` is the grid that the
    cells lie on: by default squares for two sides, and cubes for three.

    >>> figure = dlx.Spec("110\\n010").figure()
    >>> figure, figure.size
    ([(0, 0), (0, 1), (1, 1)], (2, 3))
    """

    def __init__(
        self, cells: Iterable[Cell], size: tuple[int, ...], lattice: Lattice | None = None
    ):
        super().__init__(cells)
        self.size = size
        self.lattice = lattice_of([size], lattice)
        self.title = ""
        self.names: dict[Cell, Line] = {}
        """The name in each cell that has one, with its line."""
        self.joined: set[tuple[Cell, Cell]] | None = None
        """If the drawing has walls: the neighbours in a layer that none parts, the lesser first."""
        self._row_starts: list[Cell] = []

    def lines_up_with(self, other: "Figure") -> bool:
        """Whether the two, drawn from the same first mark, have their cells in the same places.

        Rows of hexagons must be indented alike, and first triangles must point the same way.
        """
        plan = plan_of(self.lattice)
        is_one_row = plan == HEX and len({cell[-2] for cell in self._row_starts}) == 1
        if plan not in (HEX, TRIANGLE) or is_one_row or not self._row_starts:
            return True
        lefts = (min(spot(at, f.lattice)[1] for at in f._row_starts or f) for f in (self, other))
        return math.isclose(*lefts, abs_tol=0.1)

    def without(self, axis: int) -> "Figure":
        """The same in one dimension fewer. The figure must be one cell thick along the axis."""

        def cut(cell: Cell) -> Cell:
            return cell[:axis] + cell[axis + 1 :]

        flat = Figure(map(cut, self), cut(self.size))
        flat.title = self.title
        flat.names = {cut(cell): name for cell, name in self.names.items()}
        if self.joined is not None:
            flat.joined = {(cut(one), cut(other)) for one, other in self.joined}
        return flat
