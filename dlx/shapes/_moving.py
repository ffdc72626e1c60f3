"""Turning, mirroring and shifting sets of cells, on any lattice."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations, compress
from typing import TypeAlias, TypeVar

from dlx._geometry.lattice import Lattice, Point, lattice_of
from dlx._geometry.motions import Coordinate, Motion
from dlx._geometry.vectors import NEAR, cross, dot, minus

Shape: TypeAlias = tuple[Point, ...]  # cells in sorted order
Axes: TypeAlias = list[list[int]]  # for each axis, each cell's coordinate
_T = TypeVar("_T")


def interruptible(values: Iterable[_T]) -> Iterator[_T]:
    """A timeout or Ctrl-C strikes only between bytecodes, and `set(a_million_cells)` has none."""
    for value in values:  # noqa: UP028 (`yield from` does not stop to look)
        yield value


class Mover:
    """The images of some cells, each shifted as near to the origin as it can be.

    Motions share their coordinates, as the 48 of a cube share 6, and each is worked out once.
    """

    def __init__(self, cells: Collection[Point], lattice: Lattice):
        repeats = [[int(cell[axis]) for cell in cells] for axis in range(lattice.dimensions)]
        self._values = self._columns = _Coordinates(repeats, [], 1)
        if (period := len(lattice.outlines)) > 1:
            kinds = [column % period for column in repeats[-1]]
            repeats[-1] = [column // period for column in repeats[-1]]
            self._values, self._columns = (_Coordinates(repeats, kinds, by) for by in (1, period))

    def axes(self, motion: Motion) -> Axes:
        *others, last = motion.coordinates
        return [*map(self._values.__getitem__, others), self._columns[last]]

    def sides(self, motion: Motion) -> list[int]:
        """Of the box around the image."""
        return [max(values) + 1 for values in self.axes(motion)]

    def image(self, motion: Motion) -> Iterator[Point]:
        """In the order of the cells."""
        return zip(*self.axes(motion), strict=True)


class _Coordinates(dict[Coordinate, list[int]]):
    """Each is worked out when it is first wanted, and shifted by a multiple of the period."""

    def __init__(self, repeats: Axes, kinds: list[int], period: int):
        self._repeats, self._kinds, self._period = repeats, kinds, period

    def __missing__(self, coordinate: Coordinate) -> list[int]:
        factors, offsets = coordinate
        axes, steps = [*compress(self._repeats, factors)], [*filter(None, factors)]
        if self._kinds:
            axes, steps = [*axes, [offsets[kind] for kind in self._kinds]], [*steps, 1]
        values = numbered(axes, steps)
        least = min(values) // self._period * self._period
        self[coordinate] = [value - least for value in values] if least else values
        return self[coordinate]


def numbered(axes: Sequence[list[int]], steps: Sequence[int]) -> list[int]:
    """One number for each cell: its coordinates, each times the step along its axis."""
    numbers = axes[-1] if steps[-1] == 1 else [value * steps[-1] for value in axes[-1]]
    for values, step in zip(axes[:-1], steps, strict=False):
        numbers = [number + value * step for number, value in zip(numbers, values, strict=True)]
    return numbers


def normalised(cells: Collection[Point], lattice: Lattice | None = None) -> Shape:
    lattice = lattice_of(cells, lattice)
    return tuple(sorted(Mover(cells, lattice).image(lattice.motions[0])))


def lifted(cells: Collection[Point], lattice: Lattice, own: Lattice | None = None) -> Shape:
    """The cells, laid in a plane of a solid lattice if they are flat. They keep their order."""
    size = lattice_of(cells).dimensions
    if size > lattice.dimensions:
        raise ValueError("a solid piece needs a solid figure, of cells (layer, row, column)")
    planes = [tuple(range(lattice.dimensions - size, lattice.dimensions))]
    if own is not None and own != lattice and own.dimensions == size:
        # Level planes come first. Columns must stay columns, since they tell a cell's kind.
        last = lattice.dimensions - 1
        planes = [(*axes, last) for axes in combinations(range(last), size - 1)][::-1]
        planes = [axes for axes in planes if _is_section(own, lattice, axes)]
    if not planes:
        raise ValueError(f"its cells do not fit the {lattice.name} grid")
    axes, every = planes[0], range(lattice.dimensions)
    return tuple(tuple(at[axes.index(a)] if a in axes else 0 for a in every) for at in cells)


def _is_section(flat: Lattice, solid: Lattice, axes: Sequence[int]) -> bool:
    shifts = list(zip(flat.shifts, (solid.shifts[axis] for axis in axes), strict=True))
    return len(flat.outlines) == len(solid.outlines) and all(
        abs(dot(a, b) - dot(c, d)) < NEAR for a, c in shifts for b, d in shifts
    )


def _is_planar(cells: Collection[Point], lattice: Lattice) -> bool:
    first, *others = map(lattice.centre, cells)
    spokes = [minus(other, first) for other in others]
    normals = (cross(spokes[0], spoke) for spoke in spokes)
    normal = next((each for each in normals if math.hypot(*each) > NEAR), (0, 0, 0))
    return all(abs(dot(spoke, normal)) < NEAR for spoke in spokes)


def allowed_motions(cells: Collection[Point], lattice: Lattice, flips: bool) -> list[Motion]:
    """Balls that lie in one plane can be turned over into any of their mirror images."""
    flips = flips or (lattice.is_round and lattice.dimensions == 3 and _is_planar(cells, lattice))
    return [motion for motion in lattice.motions if flips or not motion.is_mirror]


def orientations(
    cells: Iterable[Point], *, flips: bool = True, lattice: Lattice | None = None
) -> list[Shape]:
    """Returns each way to turn the `cells` on their `lattice`, and with `flips` to mirror them.

    >>> shapes.orientations([(4, 4), (4, 5)])
    [((0, 0), (0, 1)), ((0, 0), (1, 0))]
    """
    cells = set(cells)
    lattice = lattice_of(cells, lattice)
    images = map(Mover(cells, lattice).image, allowed_motions(cells, lattice, flips))
    return sorted({tuple(sorted(image)) for image in images})


def self_maps(
    figure: Iterable[Point], lattice: Lattice, flips: bool = True
) -> Iterator[tuple[dict[Point, Point], Motion]]:
    """Each motion that keeps the figure, but the identity, and where it sends the cells."""
    cells = list(interruptible(figure))
    mover = Mover(cells, lattice)
    identity, *others = allowed_motions(cells, lattice, flips)
    sides = mover.sides(identity)
    steps = [math.prod(sides[axis + 1 :]) for axis in range(len(sides))]
    cell_at = dict(interruptible(zip(numbered(mover.axes(identity), steps), cells, strict=True)))
    for motion in others:
        if mover.sides(motion) == sides:
            try:
                images = [cell_at[number] for number in numbered(mover.axes(motion), steps)]
            except KeyError:
                continue
            yield dict(interruptible(zip(cells, images, strict=True))), motion


def symmetries(
    figure: Iterable[Point], *, flips: bool = True, lattice: Lattice | None = None
) -> list[dict[Point, Point]]:
    """Returns where cells go under each motion of the `lattice` that keeps the `figure`.

    Motions that move no cell are left out, and without `flips` so are reflections.

    >>> shapes.symmetries([(0, 0), (0, 1)])
    [{(0, 0): (0, 1), (0, 1): (0, 0)}]
    """
    cells, found = list(interruptible(figure)), list[dict[Point, Point]]()
    for images, _ in self_maps(cells, lattice_of(cells, lattice), flips):
        if any(cell != image for cell, image in images.items()) and images not in found:
            found.append(images)
    return found


def parts(figure: Iterable[Point], *, lattice: Lattice | None = None) -> list[list[Point]]:
    """Returns the connected parts of a `figure` on its `lattice`, each with its least cell first.

    >>> shapes.parts([(0, 0), (0, 1), (1, 2)])
    [[(0, 0), (0, 1)], [(1, 2)]]
    """
    left, found = set(figure), list[list[Point]]()
    if not left:
        return found
    neighbours = lattice_of(left, lattice).neighbours
    for first in sorted(left):
        if first in left:
            left.remove(first)
            region = [first]
            for cell in region:
                reached = left.intersection(neighbours(cell))
                left -= reached
                region += reached
            found.append(region)
    return found
