"""What is drawn within one flat cell: text, pips, a frame, coloured edges and halves."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import cos, pi, sin
from typing import NamedTuple

from dlx._geometry.lattice.plans import Side, clearance
from dlx.picture._content import Cell
from dlx.picture._geometry import pip_places
from dlx.picture._palette import Colors, background, fill, ink, mixed, text_on_color
from dlx.picture._scene import INK, Dot, Fill, Point, Shape, Stroke, label
from dlx.picture._text import one_line

READABLE = 9
"""The side of the smallest square that text is written in."""
WITHIN_EDGES = 0.5
"""The share of a cell's width that its coloured edges leave."""

_MARK = "#e8590c"


class Outline(NamedTuple):
    centre: Point
    spokes: list[Point]
    """From the centre to each corner."""
    size: float
    """Across the largest circle within."""

    @classmethod
    def of(cls, sides: Sequence[Side], scale: float) -> "Outline":
        ring = [(0.47 * sin(at * pi / 12), 0.47 * cos(at * pi / 12)) for at in range(24)]
        corners = [side.start for side in sides] or ring
        spokes = [(right * scale, down * scale) for down, right in corners]
        return cls((0, 0), spokes, 2 * clearance(sides) * scale)

    def at(self, right: float, down: float) -> Point:
        return self.centre[0] + right, self.centre[1] + down

    def shrunk(self, share: float) -> list[Point]:
        return [self.at(right * share, down * share) for right, down in self.spokes]


def decorations(cell: Cell, outline: Outline, colors: Colors) -> Iterator[Shape]:
    """The halves and the edges, which lie under a map's lines."""
    for half, side in zip(cell.halves, (1, -1), strict=False):
        corners, cut = _halved(outline, side)
        color = fill(half, colors) or background(cell, colors)
        yield Fill([corners], color)
        if side < 0:
            yield Stroke([cut], mixed(color, ink(color), 0.6), outline.size / 30)
    outer, inner = outline.shrunk(1), outline.shrunk(WITHIN_EDGES)
    for at, edge in enumerate(cell.edges):
        if edge:
            after = (at + 1) % len(outer)
            yield Fill([[outer[at], outer[after], inner[after], inner[at]]], edge)


def _halved(outline: Outline, side: int) -> tuple[list[Point], list[Point]]:
    """The part below the falling diagonal (1) or above it (-1), and the ends of the cut."""
    corners, cut = [], []
    for (x, y), (next_x, next_y) in pairwise([*outline.spokes, outline.spokes[0]]):
        here, there = side * (y - x), side * (next_y - next_x)
        if here > 0:
            corners.append(outline.at(x, y))
        if (here > 0) != (there > 0):
            share = here / (here - there)
            cut.append(outline.at(x + share * (next_x - x), y + share * (next_y - y)))
            corners.append(cut[-1])
    return corners, cut


def contents(cell: Cell, outline: Outline, colors: Colors, is_lettered: bool) -> Iterator[Shape]:
    ground, size = background(cell, colors), outline.size
    if cell.marked:
        frame, color = outline.shrunk(0.78), _MARK if cell.piece is None else ink(ground)
        yield Stroke([[*frame, frame[0]]], color, max(size / 14, min(1.5, size / 6)))
    if cell.circle:
        yield Dot(outline.centre, 0.36 * size, INK)
        yield Dot(outline.centre, 0.33 * size, ground := cell.circle)
    if cell.corner and is_lettered:
        small = label(
            one_line(cell.corner),
            outline.at(-0.42 * size, -0.3 * size),
            0.26 * size,
            0.84 * size,
            ink(background(cell, colors)),
        )
        yield small._replace(centred=False)
    if cell.halves:
        for half, side in zip(cell.halves, (0.23, -0.23), strict=True) if is_lettered else ():
            if text := one_line(text_on_color(half)):
                at, color = outline.at(-side * size, side * size), ink(fill(half, colors) or ground)
                yield label(text, at, 0.32 * size, 0.42 * size, color)
        return
    size *= 1.3 * WITHIN_EDGES if any(cell.edges) else 1
    if cell.pips is not None:
        for down, right in pip_places(cell.pips):
            centre = outline.at((right - 1) * 0.24 * size, (down - 1) * 0.24 * size)
            yield Dot(centre, 0.08 * size, ink(ground))
    elif is_lettered and (text := text_on_color(cell)):
        yield label(one_line(text), outline.centre, 0.5 * size, 0.82 * size, ink(ground))
