"""A lattice as it is seen: its cells' surfaces, its plan from above, and the rows of a drawing."""

import functools
import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from dlx._geometry.lattice import Lattice, Point, repeat_of
from dlx._geometry.vectors import NEAR, Vector, cross, determinant, dot, mean, minus, times, unit


class Face(NamedTuple):
    normal: Vector
    corners: list[Vector]  # from the cell's centre, anticlockwise as seen from outside
    step: Point | None  # to the cell that covers it


@functools.cache
def faces_of(lattice: Lattice) -> list[list[Face]]:
    """For each kind of cell. A ball has none."""
    return [list(_faces(lattice, cell)) for cell in repeat_of(lattice)]


def _faces(lattice: Lattice, cell: Point) -> Iterator[Face]:
    centre, found = lattice.centre(cell), set()
    corners = [minus(corner, centre) for corner in lattice.outline(cell)]
    around = {
        minus(other, cell): [minus(corner, centre) for corner in lattice.outline(other)]
        for other in lattice.neighbours(cell)
    }
    for first, second, third in combinations(corners, 3):
        normal = cross(minus(second, first), minus(third, first))
        if math.hypot(*normal) > NEAR:
            normal = unit(times(normal, math.copysign(1, dot(normal, first))))
            rim = tuple(at for at in corners if dot(minus(at, first), normal) > -NEAR)
            if rim not in found and all(dot(minus(at, first), normal) < NEAR for at in rim):
                found.add(rim)
                steps = (step for step, theirs in around.items() if holds(theirs, rim))
                yield Face(normal, _in_turn(rim, normal), next(steps, None))


def holds(corners: Sequence[Vector], others: Sequence[Vector]) -> bool:
    return all(any(math.dist(each, corner) < NEAR for corner in corners) for each in others)


def _in_turn(corners: Sequence[Vector], normal: Vector) -> list[Vector]:
    middle = mean(corners)
    right = minus(corners[0], middle)
    up = cross(normal, right)

    def angle(corner: Vector) -> float:
        spoke = minus(corner, middle)
        return math.atan2(dot(spoke, up), dot(spoke, right))

    return sorted(corners, key=angle)


def hull(points: Sequence[Vector]) -> list[Vector]:
    """The convex outline of (down, right) places, clockwise from the top left."""
    ordered = sorted({(round(down, 6), round(right, 6)) for down, right in points})
    outline: list[Vector] = []
    for half in ordered, ordered[::-1]:
        chain: list[Vector] = []
        for point in half:
            while len(chain) > 1 and _bend(chain[-2], chain[-1], point) < 1e-5:
                chain.pop()
            chain.append(point)
        outline += chain[:-1]
    return outline or [*ordered]


def is_convex(outline: Sequence[Vector]) -> bool:
    ring = [*outline] * 3  # enough to go round even a lone corner
    bends = [_bend(*ring[at : at + 3]) for at in range(len(outline))]
    return min(bends) > -NEAR or max(bends) < NEAR


def _bend(first: Vector, second: Vector, third: Vector) -> float:
    (down, right), (on_down, on_right) = minus(second, first), minus(third, second)
    return right * on_down - down * on_right


@functools.cache
def plan_of(lattice: Lattice) -> Lattice:
    """The flat lattice of a solid one's layer 0, or a flat one itself."""
    if lattice.dimensions == 2:
        return lattice
    outlines = [hull([corner[1:] for corner in outline]) for outline in lattice.outlines]
    return Lattice(lattice.name, [shift[1:] for shift in lattice.shifts[1:]], outlines)


def drift(lattice: Lattice, layer: int) -> Vector:
    """How far to the front and to the right of layer 0 another lies."""
    return times(lattice.shifts[0][1:], layer) if lattice.dimensions == 3 else (0, 0)


class Side(NamedTuple):
    start: Vector
    end: Vector  # both from the cell's centre
    step: Point | None  # to the cell beyond it


@functools.cache
def sides_of(plan: Lattice) -> list[list[Side]]:
    """For each kind of flat cell, in the order of its outline. A ball has none."""
    return [list(_sides(plan, cell)) for cell in repeat_of(plan)]


def _sides(plan: Lattice, cell: Point) -> Iterator[Side]:
    centre, corners = plan.centre(cell), plan.outline(cell)
    for ends in pairwise([*corners, corners[0]] if len(corners) > 1 else []):
        beyond = (other for other in plan.neighbours(cell) if holds(plan.outline(other), ends))
        step = next((minus(other, cell) for other in beyond), None)
        yield Side(minus(ends[0], centre), minus(ends[1], centre), step)


def clearance(sides: Iterable[Side]) -> float:
    """From a cell's centre to its nearest side."""
    heights = (abs(determinant([start, end])) / math.dist(start, end) for start, end, _ in sides)
    return min(heights, default=0.5)


def spot(cell: Point, lattice: Lattice) -> Vector:
    """Where a drawing has the cell's mark: amid its box, so that a row of triangles is level."""
    plan, (row, column) = plan_of(lattice), cell[-2:]
    repeat, kind = divmod(column, len(plan.outlines))
    ways = zip(*plan.shifts, _middles(plan)[kind], drift(lattice, cell[0]), strict=True)
    return tuple([row * down + repeat * right + middle + off for down, right, middle, off in ways])


@functools.cache
def _middles(plan: Lattice) -> list[Vector]:
    sides = (zip(*outline, strict=True) for outline in plan.outlines)
    return [tuple((min(values) + max(values)) / 2 for values in each) for each in sides]


def cell_size(lattice: Lattice) -> Vector:
    """The height and width of a box that holds any cell, as seen from above. A ball is 1 across."""
    outlines = plan_of(lattice).outlines
    return tuple(max(_span([at[axis] for at in each]) for each in outlines) or 1 for axis in (0, 1))


class Frame(NamedTuple):
    """A rectangle of marks. A drawing shows every cell in it, as a dot if the cell is not there."""

    top: float
    left: float
    bottom: float
    right: float

    @classmethod
    def around(cls, cells: Iterable[Point], lattice: Lattice) -> "Frame":
        downs, rights = zip(*(spot(cell, lattice) for cell in cells), strict=True)
        top, left, height, width = min(downs), min(rights), _span(downs), _span(rights)
        (step, slant), (_, across) = plan_of(lattice).shifts
        if height > NEAR and len(lattice.outlines) == 1:  # no staggered row is to be without a mark
            width = max(width, slant)
        if any(drift(lattice, 1)):  # whole steps, so that such layers are centred on each other
            height, width = _rounded_up(height, step), _rounded_up(width, across)
        return cls(top, left, top + height, left + width)

    def rows(self, lattice: Lattice, *layer: int) -> Iterator[list[Point]]:
        """The cells in it, of a lattice whose rows are level."""
        plan, first = plan_of(lattice), spot((*layer, 0, 0), lattice)
        (step, slant), (_, across) = plan.shifts
        pitch = across / len(plan.outlines)
        for row in _steps(self.top - first[0], self.bottom - first[0], step):
            start = first[1] + row * slant
            columns = _steps(self.left - start, self.right - start, pitch)
            yield [(*layer, row, column) for column in columns]


def is_upright(lattice: Lattice) -> bool:
    """Whether a column runs straight down a drawing, and up through the layers."""
    return all(not any(shift[axis + 1 :]) for axis, shift in enumerate(lattice.shifts))


@functools.cache
def has_level_rows(lattice: Lattice) -> bool:
    """Whether the marks of a row stand side by side, evenly."""
    plan = plan_of(lattice)
    (step, _), (_, across) = plan.shifts
    kinds, first = len(plan.outlines), spot((0, 0), plan)
    offsets = (minus(spot((0, column), plan), first) for column in range(kinds + 1))
    is_even = all(math.dist(at, (0, n * across / kinds)) < NEAR for n, at in enumerate(offsets))
    return is_even and min(step, across) > 0


def framed(cells: Collection[Point], lattice: Lattice) -> list[Point]:
    """The cells, shifted to where they would be if they were read from their drawing."""
    if is_upright(lattice) or not has_level_rows(lattice):
        return list(cells)
    layer = [0] * (lattice.dimensions - 2)
    *_, row, column = next(Frame.around(cells, lattice).rows(lattice, *layer))[0]
    shift = *layer, row, column - lattice.kind((column,))
    return [minus(cell, shift) for cell in cells]


def _span(values: Collection[float]) -> float:
    return max(values) - min(values)


def _rounded_up(length: float, step: float) -> float:
    return step * math.ceil(length / step - NEAR)


def _steps(low: float, high: float, step: float) -> range:
    return range(math.ceil(low / step - NEAR), math.floor(high / step + NEAR) + 1)
