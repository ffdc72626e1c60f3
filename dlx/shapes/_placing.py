"""Where a shape fits in a figure."""

import math
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import repeat
from operator import add, mul

from dlx.shapes._lattice import Point, Shape, dimensions_of, lifted, orientations

_MAX_BOX = 1 << 27


class Board:
    """A figure as one long integer, with a bit for each place in its box.

    A few shifts and ANDs then find every place where a shape fits, so that placements can be
    counted, and refused if they are too many, before any is built.
    """

    def __init__(self, figure: Collection[Point]):
        self.dimensions = dimensions_of(figure)
        axes = list(zip(*figure, strict=True))
        corner = tuple(map(min, axes))
        self._sides = [max(values) - least + 1 for values, least in zip(axes, corner, strict=True)]
        if math.prod(self._sides) > _MAX_BOX:
            raise ValueError(f"the figure's cells spread over more than {_MAX_BOX:,} places")
        # Sides are doubled, so that a shape which sticks out meets blanks, not the next row.
        self._steps = [
            math.prod(2 * side for side in self._sides[axis + 1 :])
            for axis in range(self.dimensions)
        ]
        places: Iterable[int] = repeat(-self._bit(corner))
        for values, step in zip(axes, self._steps, strict=True):
            places = map(add, places, map(mul, values, repeat(step)))
        self._cells = dict(zip(places, figure, strict=True))
        bits = bytearray(max(self._cells) // 8 + 1)
        for bit in self._cells:
            bits[bit >> 3] |= 1 << (bit & 7)
        self._filled = int.from_bytes(bits, "little")

    def count(self, shape: Shape) -> int:
        return self._corners(shape).bit_count()

    def placements(self, shape: Shape) -> Iterator[Shape]:
        """Of one orientation, which must be at the origin."""
        corners = [match.start() for match in re.finditer("1", f"{self._corners(shape):b}"[::-1])]
        cells, offsets = self._cells, map(self._bit, shape)
        return zip(*([cells[at + offset] for at in corners] for offset in offsets), strict=True)

    def unreached(self, shapes: Iterable[Shape]) -> set[Point]:
        """The cells that no placement of any of these shapes covers."""
        left = self._filled
        for shape in shapes:
            corners = self._corners(shape)
            for cell in shape if corners else ():
                left &= ~(corners << self._bit(cell))
        return {self._cells[match.start()] for match in re.finditer("1", f"{left:b}"[::-1])}

    def _corners(self, shape: Shape) -> int:
        extents = map(max, zip(*shape, strict=True))
        if any(map(int.__ge__, extents, self._sides)):
            return 0
        corners = -1
        for cell in shape:
            corners &= self._filled >> self._bit(cell)
        return corners

    def _bit(self, cell: Point) -> int:
        return int(sum(map(mul, cell, self._steps)))


def placements(
    piece: Iterable[Point], figure: Iterable[Point], *, flips: bool = True
) -> Iterator[Shape]:
    """Each set of the figure's cells that the piece can cover, once."""
    board = Board(set(figure))
    for shape in orientations(lifted(set(piece), board.dimensions), flips=flips):
        yield from board.placements(shape)
