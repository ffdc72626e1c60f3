"""The surface of a solid cell."""

import functools
import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from dlx._geometry.lattice.lattice import Lattice, Point
from dlx._geometry.lattice.vectors import NEAR, Vector, cross, dot, mean, minus, times, unit


class Face(NamedTuple):
    normal: Vector
    corners: list[Vector]
    """From the cell's centre, anticlockwise as seen from outside."""
    step: Point | None
    """To the cell that covers it."""


@functools.cache
def faces_of(lattice: Lattice) -> list[list[Face]]:
    """For each kind of cell. A ball has none."""
    return [list(_faces(lattice, (0, 0, kind))) for kind in range(len(lattice.outlines))]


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
    bends = [
        _bend(*(outline[(at + on) % len(outline)] for on in range(3))) for at in range(len(outline))
    ]
    return min(bends) > -NEAR or max(bends) < NEAR


def _bend(first: Vector, second: Vector, third: Vector) -> float:
    (down, right), (on_down, on_right) = minus(second, first), minus(third, second)
    return right * on_down - down * on_right
