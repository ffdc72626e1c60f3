"""A flat or solid figure, and the marks that it is drawn in."""

from collections.abc import Iterable

from dlx._lattice import Lattice, lattice_of
from dlx.spec._lines import Line

FILLED, EMPTY = "1#*", "0.·"
PLAIN = frozenset(FILLED + EMPTY)

Cell = tuple[int, ...]


class Figure(list[Cell]):
    """The filled cells. `size` has the sides of the drawing, with its empty margins."""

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
