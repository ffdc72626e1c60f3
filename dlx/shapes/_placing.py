"""Where shapes fit in a figure, and the plain reasons why they do not."""

import math
import re
from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from itertools import chain, islice, repeat
from operator import and_, mul, rshift

from dlx._geometry.lattice import CUBE, Lattice, Point, lattice_of, repeat_of
from dlx._geometry.plans import is_upright
from dlx._geometry.vectors import minus
from dlx.errors import SpecError
from dlx.shapes._moving import Mover, Shape, interruptible, lifted, numbered, orientations, parts
from dlx.shapes._pieces import Piece, Pose

_MAX_BOX = 1 << 27
_BATCH = 1 << 18  # how much is done in one go, between chances for a timeout
_NOT_BLANK = re.compile(rb"[^\0]+")
_ONES_OF_BYTE = [[bit for bit in range(8) if byte >> bit & 1] for byte in range(256)]

Copies = Mapping[str, tuple[int, int]]


class Board:
    """A figure as one long integer, with a bit for each place in its box.

    A few shifts and ANDs then find every place where a shape fits, so that placements can be
    counted, and refused if they are too many, before any is built. Bits are in the order of their
    cells, so nothing needs sorting.
    """

    def __init__(self, figure: Collection[Point], lattice: Lattice):
        mover, identity, period = Mover(figure, lattice), lattice.motions[0], len(lattice.outlines)
        self._lattice, self._sides = lattice, mover.sides(identity)
        self._sides[-1] += -self._sides[-1] % period  # so that a bit's number tells its kind
        if math.prod(self._sides) > _MAX_BOX:
            raise SpecError(f"the figure's cells spread over more than {_MAX_BOX:,} places")
        # Sides are doubled, so that a shape which sticks out meets blanks, not the next row.
        doubled = [2 * side for side in self._sides]
        self._steps = [math.prod(doubled[axis + 1 :]) for axis in range(len(doubled))]
        self._figure, self._figure_bits = figure, numbered(mover.axes(identity), self._steps)
        self._size = self._sides[0] * self._steps[0]
        self._filled = self._mask(self._figure_bits)
        self._first_kind = ((1 << self._size) - 1) // ((1 << period) - 1) if period > 1 else -1
        self._room: dict[str | None, int] = {}

    def bar(self, color: str, cells: Container[Point]) -> None:
        """Keep a piece's cells of that colour off these."""
        self._room[color] = self._mask(bit for bit, at in self.cells.items() if at not in cells)

    @cached_property
    def cells(self) -> dict[int, Point]:
        """The cell at each bit, in sorted order."""
        cells: dict[int, Point] = dict.fromkeys(_ones(self._filled), ())
        cells.update(interruptible(zip(self._figure_bits, self._figure, strict=True)))
        return cells

    def count(self, pose: Pose) -> int:
        return self._corners(pose).bit_count()

    def placements(self, pose: Pose) -> Iterator[Shape]:
        cells, offsets = self.cells, self._bits(pose.cells)
        for corner in _ones(self._corners(pose)):
            yield tuple([cells[corner + offset] for offset in offsets])

    def rows(
        self, pose: Pose, numbers: Mapping[int, int], prefix: list[int]
    ) -> Iterator["array[int]"]:
        """The placements in batches, each as `prefix` and then the `numbers` of its bits."""
        shape = pose.cells
        width, corners = len(prefix) + len(shape), _ones(self._corners(pose))
        while batch := list(islice(corners, _BATCH // width + 1)):
            rows = array("i", prefix + [0] * len(shape)) * len(batch)
            for column, offset in enumerate(self._bits(shape), len(prefix)):
                rows[column::width] = array("i", [numbers[corner + offset] for corner in batch])
            yield rows

    def unreached(self, poses: Iterable[Pose]) -> Iterator[Point]:
        """The cells that no placement in any of these poses covers, in sorted order."""
        left = self._filled
        for pose in poses:
            corners = left and self._corners(pose)
            for bit in self._bits(pose.cells) if corners else ():
                left &= ~(corners << bit)
        return (self.cells[bit] for bit in _ones(left))

    def regions(self) -> Iterator[tuple[Point, int]]:
        """The least cell and the size of each set of cells that hang together by their sides.

        Cells that follow each other in a row count as joined, which at worst merges two sets.
        """
        starts = list(_ones(_run_starts(self._filled)))
        ends = _ones(self._filled & ~(self._filled >> 1))
        leaders = list(range(len(starts)))  # union-find over the runs of cells along a row

        def leader(run: int) -> int:
            while leaders[run] != run:
                leaders[run] = leaders[leaders[run]]
                run = leaders[run]
            return run

        for pairs, step in self._joints():
            for bit in _ones(_run_starts(pairs)):
                one, other = (leader(bisect_right(starts, at) - 1) for at in (bit, bit + step))
                leaders[max(one, other)] = min(one, other)
        sizes = Counter[int]()
        for run, (start, end) in enumerate(zip(starts, ends, strict=True)):
            sizes[leader(run)] += end + 1 - start
        return ((self.cells[starts[run]], size) for run, size in sizes.items())

    def _joints(self) -> Iterator[tuple[int, int]]:
        """For each step to a neighbour beyond the next bit, the cells that have one there."""
        for kind, cell in enumerate(repeat_of(self._lattice)):
            for step in self._bits(minus(at, cell) for at in self._lattice.neighbours(cell)):
                if step > 1:
                    yield self._filled & self._first_kind << kind & self._filled >> step, step

    def _corners(self, pose: Pose) -> int:
        """The bits to which the pose's origin can be shifted."""
        extents = map(max, zip(*pose.cells, strict=True))
        if any(map(int.__ge__, extents, self._sides)):
            return 0
        found, bits = 0, self._bits(pose.cells)
        rooms = ([self._room.get(c, self._filled) for c in colors] for colors in pose.colorings)
        for room in rooms if pose.colorings else [repeat(self._filled)]:
            found |= reduce(and_, map(rshift, room, bits), self._first_kind)
        return found

    def _mask(self, bits: Iterable[int]) -> int:
        flags = bytearray(self._size // 8 + 1)
        for bit in bits:
            flags[bit >> 3] |= 1 << (bit & 7)
        return int.from_bytes(flags, "little")

    def _bits(self, cells: Iterable[Point]) -> list[int]:
        return [sum(map(mul, cell, self._steps)) for cell in cells]


def _run_starts(number: int) -> int:
    return number & ~(number << 1)


def _ones(number: int) -> Iterator[int]:
    """Which bits are set, from the lowest up."""
    data = number.to_bytes(number.bit_length() // 8 + 1, "little")
    for start in range(0, len(data), _BATCH):
        for run in _NOT_BLANK.finditer(data, start, start + _BATCH):
            for index, byte in enumerate(run[0], run.start()):
                for bit in _ONES_OF_BYTE[byte]:
                    yield 8 * index + bit


def placements(
    piece: Iterable[Point],
    figure: Iterable[Point],
    *,
    flips: bool = True,
    lattice: Lattice | None = None,
) -> Iterator[Shape]:
    """Yields each set of the `figure`'s cells that the `piece` can cover, once.

    The piece is turned on the `lattice`, and with `flips` mirrored.

    >>> list(shapes.placements([(0, 0), (1, 0)], [(0, 0), (0, 1), (0, 2)]))
    [((0, 0), (0, 1)), ((0, 1), (0, 2))]
    """
    cells = set(interruptible(figure))
    lattice = lattice_of(cells, lattice)
    board = Board(cells, lattice)
    for shape in orientations(lifted(set(piece), lattice), flips=flips, lattice=lattice):
        yield from board.placements(Pose(shape))


def cells_called(lattice: Lattice) -> str:
    return "cubes" if lattice == CUBE else "balls" if lattice.is_round else "cells"


def miscounts(
    pieces: Sequence[Piece], copies: Copies, free: int, required: int, unit: str
) -> Iterator[str]:
    """The copies are those still to place, in so many `free` cells, of which some are required."""
    is_fixed = all(piece.copies[0] == piece.copies[1] for piece in pieces)
    fewest = sum(len(piece.cells) * copies[piece.name][0] for piece in pieces)
    most = fewest if is_fixed else sum(len(it.cells) * copies[it.name][1] for it in pieces)
    area, step = f"{required:,} {unit}", math.gcd(*(len(piece.cells) for piece in pieces))
    if free < fewest:
        least = "" if is_fixed else "at least "
        yield f"the figure has {free:,} {unit}, but the pieces have {least}{fewest:,}"
    if step and free == required and required % step and not is_fixed:
        yield f"the figure has {area}, which {step} does not divide"
    if required > most:
        if not is_fixed and not most:
            yield f"the figure has {area}, too few for any piece"
        yield f"the figure has {area} to fill, but the pieces have only {most:,}"


def misfits(
    board: Board, poses: Collection[list[Pose]], optional: Collection[Point], lattice: Lattice
) -> Iterator[str]:
    """Cells that no piece can reach, and parts of the figure that none can fill."""
    for cell in board.unreached(chain(*poses)):
        if cell not in optional:
            yield f"no piece can cover {_place_name(cell, lattice)}"
    shapes = [each[0].cells for each in poses]
    step = math.gcd(*map(len, shapes))
    if step > 1 and not optional and all(len(parts(s, lattice=lattice)) == 1 for s in shapes):
        for cell, size in board.regions():
            if size % step:
                part = f"the part at {_place_name(cell, lattice)}"
                yield f"{part} has {size:,} {cells_called(lattice)}, which {step} does not divide"


def _place_name(cell: Point, lattice: Lattice) -> str:
    """Counted from 1, as people do, where columns are upright and so can be counted."""
    if not is_upright(lattice):
        return f"the cell {cell}"
    axes = ("layer", "row", "column")[-lattice.dimensions :]
    return ", ".join(f"{axis} {value + 1}" for axis, value in zip(axes, cell, strict=False))
