"""Finding the turns and mirrorings that keep a lattice."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from dlx._geometry.vectors import NEAR, Vector, combined, determinant, dot, mean, minus, plus, whole

Matrix = tuple[tuple[int, ...], ...]


class Coordinate(NamedTuple):
    """One coordinate of a cell's image."""

    factors: tuple[int, ...]  # for the coordinates of the repeat that the cell is in
    offsets: tuple[int, ...]  # by the cell's kind


@dataclass(frozen=True)
class Motion:
    coordinates: tuple[Coordinate, ...]
    is_mirror: bool

    def __call__(self, cell: tuple[int, ...]) -> tuple[int, ...]:
        across, kind = divmod(cell[-1], len(self.coordinates[0].offsets))
        repeat = *cell[:-1], across
        return tuple(dot(factors, repeat) + offsets[kind] for factors, offsets in self.coordinates)


def motions_of(shifts: Sequence[Vector], outlines: Sequence[Sequence[Vector]]) -> list[Motion]:
    """The outlines have the shifts as their axes."""
    found, origin = [], (0,) * len(shifts)
    is_box = [sorted(each) for each in outlines] == [[*product((0, 1), repeat=len(shifts))]]
    for matrix in sorted(_isometries(shifts), key=_rank):
        only_swaps_axes = all(sum(map(abs, row)) == 1 for row in matrix)
        if images := [origin] if is_box and only_swaps_axes else _landing(matrix, outlines):
            rows = [*matrix[:-1], tuple(len(outlines) * factor for factor in matrix[-1])]
            coordinates = tuple(map(Coordinate, rows, zip(*images, strict=True)))
            found.append(Motion(coordinates, determinant(matrix) < 0))
    return found


def _isometries(shifts: Sequence[Vector]) -> list[Matrix]:
    """The ways to send each shift to a sum of shifts that keep all lengths and angles."""
    sums = {each: combined(each, shifts) for each in product(range(-2, 3), repeat=len(shifts))}
    ways: list[Matrix] = [()]
    for shift in shifts:
        length, angles = math.hypot(*shift), [dot(shift, other) for other in shifts]
        as_long = [each for each in sums if abs(math.hypot(*sums[each]) - length) < NEAR]
        ways = [
            (*way, image)
            for way, image in product(ways, as_long)
            if all(
                abs(dot(sums[image], sums[earlier]) - angle) < NEAR * length
                for earlier, angle in zip(way, angles, strict=False)
            )
        ]
    return [tuple(zip(*way, strict=True)) for way in ways]


def _rank(matrix: Matrix) -> tuple[bool, list[int], list[int]]:
    """The identity, and then by axes and by signs. Checkpoints depend on this order."""
    is_identity = all(row[at] == 1 == sum(map(abs, row)) for at, row in enumerate(matrix))
    factors = [factor for row in matrix for factor in row]
    return not is_identity, [-abs(each) for each in factors], [-each for each in factors]


def _landing(matrix: Matrix, outlines: Sequence[Sequence[Vector]]) -> list[tuple[int, ...]] | None:
    """The cell that each outline falls on once it is turned, if one move puts them all on cells."""
    turned = [[combined(at, zip(*matrix, strict=True)) for at in each] for each in outlines]
    for target in outlines:
        move = minus(mean(target), mean(turned[0]))
        cells = [cell for each in turned for cell in _cells_under(each, move, outlines)]
        if len(cells) == len(turned):
            return cells
    return None


def _cells_under(
    corners: Sequence[Vector], move: Vector, outlines: Sequence[Sequence[Vector]]
) -> Iterator[tuple[int, ...]]:
    for kind, outline in enumerate(outlines):
        if repeat := whole(minus(plus(mean(corners), move), mean(outline))):
            back = minus(move, repeat)
            moved = (plus(corner, back) for corner in corners)
            if all(any(math.dist(at, each) < NEAR for each in outline) for at in moved):
                yield *repeat[:-1], repeat[-1] * len(outlines) + kind
