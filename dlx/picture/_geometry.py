"""Where cells are: their extent, their neighbours, and flat views of a solid.

In a solid, columns run to the right, rows towards the viewer, and layers up.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from heapq import merge
from itertools import islice, pairwise
from math import ceil, prod
from typing import Any, NamedTuple, TypeVar

from dlx._geometry.lattice import CUBE, SQUARE, Lattice, lattice_of
from dlx._geometry.lattice.plans import Frame, drift, plan_of, spot
from dlx._geometry.lattice.vectors import minus, plus
from dlx.picture._content import Cell, Cells, Content, Place

MAX_PLACES = 4_000_000
"""The most places, gaps included, that a drawing spans."""
_BATCH = 30_000
_T = TypeVar("_T")


class Area(NamedTuple):
    """What a map shows of the plane."""

    top: float
    left: float
    height: float
    width: float


def lattice_in(picture: Content) -> Lattice:
    return lattice_of(islice(picture.cells, 1), picture.lattice) if picture.cells else SQUARE


def extent(picture: Content) -> list[range]:
    """The places to draw along each axis. It takes in the origin and every label."""
    least = (0, len(picture.left), len(picture.top))[-lattice_in(picture).dimensions :]
    axes = [[place[axis] for place in picture.cells] or [-1] for axis in range(len(least))]
    return [
        range(min(0, min(axis)) if picture.cells else 0, max(size, max(axis) + 1))
        for axis, size in zip(axes, least, strict=True)
    ]


def area(cells: Cells, spans: list[range], lattice: Lattice) -> Area:
    """Squares are drawn from the origin. Where rows slant, that would only add empty corners."""
    if lattice in (SQUARE, CUBE):
        rows, across = spans[-2:]
        return Area(rows.start, across.start, rows.stop - rows.start, across.stop - across.start)
    top, left, bottom, right = Frame.around(cells, lattice)
    corners = [list(zip(*outline, strict=True)) for outline in plan_of(lattice).outlines]
    high, wide = (max(max(at) - min(at) for at in axis) or 1 for axis in zip(*corners, strict=True))
    return Area(top - high / 2, left - wide / 2, bottom - top + high, right - left + wide)


def too_large(picture: Content, spans: list[range]) -> str:
    """The line to show in place of a drawing that spans too much, or nothing."""
    sizes = [span.stop - span.start for span in spans]
    if prod(sizes) <= MAX_PLACES and (lattice := lattice_in(picture)) not in (SQUARE, CUBE):
        sizes[-2:] = map(ceil, area(picture.cells, spans, lattice)[2:])
    if prod(sizes) <= MAX_PLACES:
        return ""
    return f"Not drawn: {' x '.join(map(str, sizes))} is over {MAX_PLACES:,} places."


def in_order(values: Iterable[_T], key: Callable[[_T], Any] | None = None) -> list[_T]:
    """Like `sorted`, in batches: a timeout or Ctrl-C cannot enter a single sort."""
    rest: Iterator[Any] = iter(values)
    batches = []
    while batch := sorted(islice(rest, _BATCH), key=key):
        batches.append(batch)
    return list(merge(*batches, key=key))


def touching(cells: Cells, lattice: Lattice) -> Iterator[tuple[Cell, Cell]]:
    """Each pair of cells that share a side."""
    kinds = [(0, 0, kind)[-lattice.dimensions :] for kind in range(len(lattice.outlines))]
    onward = [[minus(at, each) for at in lattice.neighbours(each) if at > each] for each in kinds]
    for place, cell in cells.items():
        for step in onward[place[-1] % len(kinds)]:
            if (other := cells.get(plus(place, step))) is not None:
                yield cell, other


def layers(cells: Cells) -> dict[int, dict[Place, Cell]]:
    """The flat map of each layer; an empty layer gives an empty map."""
    maps: dict[int, dict[Place, Cell]] = defaultdict(dict)
    for (layer, row, column), cell in cells.items():
        maps[layer][row, column] = cell
    return maps


def layer_name(number: int, levels: range) -> str:
    return "Layer 1 (bottom)" if number == 1 and len(levels) > 1 else f"Layer {number}"


def layer_area(whole: Area, lattice: Lattice, layer: int) -> Area:
    """The area that a solid covers, as seen from one layer's own origin."""
    down, right = drift(lattice, layer)
    return whole._replace(top=whole.top - down, left=whole.left - right)


def side_views(
    cells: Cells, spans: list[range], lattice: Lattice
) -> list[tuple[Cells, list[range]]]:
    """From the front, right, back and left: the nearest cell on each line of sight, as a square."""
    levels, *plane = spans
    if lattice != CUBE:
        cells, plane = _squared(cells, lattice)
    views: list[tuple[Cells, list[range]]] = []
    for depth, sign, mirror in (1, 1, 1), (2, 1, -1), (1, -1, -1), (2, -1, 1):
        nearest: dict[Place, Place] = {}
        for place in cells:
            sight = -place[0], mirror * place[3 - depth]
            if sign * place[depth] >= sign * nearest.get(sight, place)[depth]:
                nearest[sight] = place
        across = plane[2 - depth] if mirror > 0 else _negated(plane[2 - depth])
        views.append(
            ({at: cells[place] for at, place in nearest.items()}, [_negated(levels), across])
        )
    return views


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
