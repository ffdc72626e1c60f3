"""Where cells are: their extent, their neighbours, and flat views of a solid.

In a solid, columns run to the right, rows towards the viewer, and layers up.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from heapq import merge
from itertools import islice, pairwise
from math import ceil, prod
from typing import Any, NamedTuple, TypeVar

from dlx._geometry.lattice import CUBE, SQUARE, Lattice, lattice_of, repeat_of
from dlx._geometry.plans import Frame, cell_size, spot
from dlx._geometry.vectors import minus, plus
from dlx.picture._content import Cell, Cells, Content, Place

MAX_PLACES = 4_000_000  # the most places, gaps included, that a drawing spans
_BATCH = 30_000
_T = TypeVar("_T")


class Area(NamedTuple):
    """What a map shows of the plane."""

    top: float
    left: float
    height: float
    width: float


class Layer(NamedTuple):
    name: str
    level: int
    cells: Cells


def lattice_in(picture: Content) -> Lattice:
    return lattice_of(islice(picture.cells, 1), picture.lattice) if picture.cells else SQUARE


class Drawing:
    """A picture, measured. `spans` has the places to draw along each axis."""

    def __init__(self, picture: Content):
        self.picture, self.cells = picture, picture.cells
        self.lattice = lattice_in(picture)
        self.spans: list[range] = []
        labelled = (0, len(picture.left), len(picture.top))[-self.lattice.dimensions :]
        for axis, size in enumerate(labelled):
            values = [place[axis] for place in self.cells]
            first = min(0, min(values, default=0))  # never beyond the origin
            self.spans.append(range(first, max(size, max(values, default=-1) + 1)))

    @cached_property
    def area(self) -> Area:
        """Squares are drawn from the origin. Where rows slant, that would add empty corners."""
        if self.lattice in (SQUARE, CUBE):
            down, over = self.spans[-2:]
            return Area(down.start, over.start, down.stop - down.start, over.stop - over.start)
        top, left, bottom, right = Frame.around(self.cells, self.lattice)
        high, wide = cell_size(self.lattice)
        return Area(top - high / 2, left - wide / 2, bottom - top + high, right - left + wide)

    def refusal(self) -> str:
        """The line to show in place of a drawing that spans too much, or nothing."""
        sizes = [span.stop - span.start for span in self.spans]
        if prod(sizes) <= MAX_PLACES and self.lattice not in (SQUARE, CUBE):
            sizes[-2:] = map(ceil, self.area[2:])
        if prod(sizes) <= MAX_PLACES:
            return ""
        return f"Not drawn: {' x '.join(map(str, sizes))} is over {MAX_PLACES:,} places."

    def layers(self) -> Iterator[Layer]:
        """The flat maps of a solid from the bottom up, with the empty ones."""
        maps: dict[int, dict[Place, Cell]] = defaultdict(dict)
        for (level, row, column), cell in self.cells.items():
            maps[level][row, column] = cell
        for number, level in enumerate(self.spans[0], 1):
            is_bottom = number == 1 and len(self.spans[0]) > 1
            yield Layer("Layer 1 (bottom)" if is_bottom else f"Layer {number}", level, maps[level])

    def side_views(self) -> Iterator[tuple[Cells, list[range]]]:
        """From the front, right, back and left: the nearest cell on each line of sight."""
        cells, (levels, *plane) = self.cells, self.spans
        if self.lattice != CUBE:
            cells, plane = _squared(cells, self.lattice)
        for depth, sign, mirror in (1, 1, 1), (2, 1, -1), (1, -1, -1), (2, -1, 1):
            nearest: dict[Place, Place] = {}
            for place in cells:
                sight = -place[0], mirror * place[3 - depth]
                if sign * place[depth] >= sign * nearest.get(sight, place)[depth]:
                    nearest[sight] = place
            across = plane[2 - depth] if mirror > 0 else _negated(plane[2 - depth])
            yield {at: cells[place] for at, place in nearest.items()}, [_negated(levels), across]


def in_order(values: Iterable[_T], key: Callable[[_T], Any] | None = None) -> list[_T]:
    """Like `sorted`, in batches: a timeout or Ctrl-C cannot enter a single sort."""
    rest: Iterator[Any] = iter(values)
    batches = []
    while batch := sorted(islice(rest, _BATCH), key=key):
        batches.append(batch)
    return list(merge(*batches, key=key))


def touching(cells: Cells, lattice: Lattice) -> Iterator[tuple[Cell, Cell]]:
    """Each pair of cells that share a side."""
    kinds = repeat_of(lattice)
    onward = [[minus(at, each) for at in lattice.neighbours(each) if at > each] for each in kinds]
    for place, cell in cells.items():
        for step in onward[place[-1] % len(kinds)]:
            if (other := cells.get(plus(place, step))) is not None:
                yield cell, other


def _squared(cells: Cells, lattice: Lattice) -> tuple[Cells, list[range]]:
    """The cells on the coarsest upright grid that gives each a place, and that grid's extent."""
    axes = []
    for values in zip(*(spot(place, lattice) for place in cells), strict=True):
        ordered = sorted({round(value, 3) for value in values})
        pitch = max(0.1, min((high - low for low, high in pairwise(ordered)), default=1))
        axes.append([round((value - ordered[0]) / pitch) for value in values])
    places = zip((place[0] for place in cells), *axes, strict=True)
    return dict(zip(places, cells.values(), strict=True)), [range(max(axis) + 1) for axis in axes]


def _negated(span: range) -> range:
    return range(1 - span.stop, 1 - span.start)


def pip_places(pips: int) -> list[tuple[int, int]]:
    """The (row, column) of each dot on a 3 x 3 face."""
    pairs = [((0, 2), (2, 0)), ((0, 0), (2, 2)), ((1, 0), (1, 2)), ((0, 1), (2, 1))]
    return [dot for pair in pairs[: pips // 2] for dot in pair] + [(1, 1)] * (pips % 2)


def is_inside(point: tuple[float, ...], outline: list[tuple[float, ...]]) -> bool:
    """By the sides that a ray from it crosses."""
    (one, other), is_in = point, False
    for (a, b), (c, d) in pairwise([*outline, outline[0]]):
        if (a > one) != (c > one) and other < b + (one - a) * (d - b) / (c - a):
            is_in = not is_in
    return is_in
