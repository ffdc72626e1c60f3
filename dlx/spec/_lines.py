"""The lines and marks of a drawing, its figure, and how to tell a comment from a row."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from dlx import limits
from dlx._geometry.lattice import HEX, TRIANGLE, Lattice, lattice_of
from dlx._geometry.plans import plan_of, spot
from dlx.errors import SpecError

_SEPARATORS = re.compile(r"[\s,;]+")
_WORD = re.compile(r"[^\W\d_]{2,}")
_LOOKS_LIKE_A_CELL = frozenset("loixохLOIXОХ")

FILLED, EMPTY = "1#*", "0.·"
PLAIN = frozenset(FILLED + EMPTY)

Cell = tuple[int, ...]
Names = frozenset[str]  # of the pieces that a drawing may hold


class Line(NamedTuple):
    """A line of a spec: its `number`, counted from 1, and its `text` without blanks at either end.

    >>> dlx.Spec("size: 2x2\\n  1 0").body
    [Line(number=2, text='1 0')]
    """

    number: int
    text: str


def each_line(text: str) -> Iterator[Line]:
    """Lazily, so that a huge file's first lines are cheap to look at."""
    for number, match in enumerate(re.finditer(r".+\n?|\n", text), 1):
        line = match[0].strip()
        # A spreadsheet saves an empty row as its separators.
        yield Line(number, "" if _SEPARATORS.fullmatch(line) else line)


def tokens(text: str) -> list[str]:
    return [token for token in _SEPARATORS.split(text) if token]


def cells_of(text: str) -> list[str]:
    """A row's cells, whether they are run together or parted."""
    parts = tokens(text)
    return list(parts[0]) if len(parts) == 1 else parts


def words(text: str) -> list[str]:
    """The runs of letters that cannot be a row with a slip in it, as `1lO` might be."""
    return [word for word in _WORD.findall(text) if not _LOOKS_LIKE_A_CELL.issuperset(word)]


def is_prose(text: str) -> bool:
    return 3 * sum(map(len, words(text))) > len(text.replace(" ", ""))


def is_comment(text: str) -> bool:
    """A row of `#` and `.` is no comment, even with a slip in it: that must be reported."""
    if not text.startswith("#"):
        return False
    marks = _SEPARATORS.sub("", text).replace("/", "")
    cells = marks.count("#") + marks.count(".")
    return cells < len(marks) and (cells < 2 or 2 * cells < len(marks) or bool(words(text)))


def trimmed(lines: Sequence[Line]) -> list[Line]:
    """Without blank lines at either end."""
    filled = [index for index, line in enumerate(lines) if line.text]
    return list(lines[filled[0] : filled[-1] + 1]) if filled else []


def blocks(lines: Iterable[Line]) -> list[list[Line]]:
    """The runs of lines between blank ones."""
    return [list(run) for filled, run in groupby(lines, lambda line: bool(line.text)) if filled]


def limit_size(lines: Sequence[Line]) -> None:
    cells = 0
    for line in lines:
        # Separators are not cells, and there is at most one run of them for each cell.
        cells += len(line.text) - sum(map(line.text.count, " \t,;/\xa0"))
        require_few_cells(cells, line.number)


def require_few_cells(cells: int, line: int) -> None:
    if cells > limits.MAX_CELLS:
        raise SpecError(f"the drawing is larger than the limit of {limits.MAX_CELLS:,} cells", line)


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
