"""A flat map of cells as a scene: fills, outlines, labels, and what is drawn within each cell."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from math import cos, dist, pi, sin, sqrt
from typing import NamedTuple

from dlx._geometry.lattice import SQUARE, Lattice
from dlx._geometry.plans import Side, clearance, sides_of
from dlx._geometry.vectors import NEAR, determinant, minus, times
from dlx.picture import _scene
from dlx.picture._content import Cell, Cells, Content, Place, one_line, places_of_pieces
from dlx.picture._geometry import Area, pip_places
from dlx.picture._palette import Colors, background, cell_text, fill, ink, mixed, text_on_color
from dlx.picture._scene import FAINT, INK, Dot, Fill, Point, Scene, Shape, Stroke, label, rectangle

READABLE = 9  # the side of the smallest square that text is written in
WITHIN_EDGES = 0.5  # the share of a cell's width that its coloured edges leave

_MARK = "#e8590c"

_USUAL_SIDE, _LONGEST_SIDE = 1400, 4000
_RULE, _PATH = "#b6bbc2", "#1c64b4"
_PLAIN = Content()
_RING = [(0.47 * sin(at * pi / 12), 0.47 * cos(at * pi / 12)) for at in range(24)]  # a ball

Pen = tuple[float, str]  # a line's width and colour


class Outline(NamedTuple):
    centre: Point
    spokes: list[Point]  # from the centre to each corner
    size: float  # across the largest circle within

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
        at, color = outline.at(-0.42 * size, -0.3 * size), ink(background(cell, colors))
        small = label(one_line(cell.corner), at, 0.26 * size, 0.84 * size, color)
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


def flat(
    cells: Cells, area: Area, plan: Lattice, colors: Colors, unit: float, extras: Content = _PLAIN
) -> Scene:
    """With the labels and lines of `extras`. A cell is at most as large as a square of `unit`."""
    left, top = extras.left, extras.top
    beside, above = max(map(len, left), default=0), max(map(len, top), default=0)
    width, height = area.width + beside, area.height + above
    longest = max(width, height, 1) * enlargement(plan)
    if (left or top) and longest * READABLE > _LONGEST_SIDE:
        scene = flat(cells, area, plan, colors, unit, replace(extras, left=(), top=()))
        remark = _scene.remark("The labels are left out: they would be too small to read.")
        return _scene.stacked([remark, scene])
    unit = min(unit, max(_USUAL_SIDE / longest, READABLE), _LONGEST_SIDE / longest)

    # Ruled in fives, as clue puzzles are on paper.
    in_fives = bool(left and top) and max(area.height, area.width) >= 10
    shapes = _Map(plan, colors, unit).shapes(cells, in_fives, extras)
    for row, labels in enumerate(left):
        for column, cell in enumerate(labels, int(area.left) - len(labels)):
            shapes += _label(column, row, cell, fill(cell, colors), unit)
    for column, labels in enumerate(top):
        for row, cell in enumerate(labels, int(area.top) - len(labels)):
            shapes += _label(column, row, cell, fill(cell, colors), unit)

    scale = unit * enlargement(plan)
    origin = (beside - area.left) * scale, (above - area.top) * scale
    scene = Scene(width * scale, height * scale, [], [(origin, Scene(0, 0, shapes))])
    if unit < READABLE and any(map(text_on_color, cells.values())):
        return _scene.stacked([_scene.remark("The letters are left out."), scene])
    return scene


def enlargement(plan: Lattice) -> float:
    """What makes a cell as large as a square."""
    return sqrt(len(plan.outlines) / abs(determinant(plan.shifts)))


class _Map:
    def __init__(self, plan: Lattice, colors: Colors, unit: float):
        self._plan, self._colors, self._unit = plan, colors, unit
        self._scale = unit * enlargement(plan)
        self._sides = sides_of(plan)
        corners = ([side.start for side in sides] or _RING for sides in self._sides)
        self._spokes = [[self._point(*corner) for corner in each] for each in corners]
        self._sizes = [2 * clearance(sides) * self._scale for sides in self._sides]
        self._thin, self._heavy = min(1, unit / 14), min(2.5, unit / 9)

    def shapes(self, cells: Cells, in_fives: bool, extras: Content) -> list[Shape]:
        tiles = _tiles(cells) if self._plan == SQUARE else []
        in_tiles = {place for tile in tiles for place in tile}
        plain = {place: cell for place, cell in cells.items() if place not in in_tiles}
        shapes = self._balls(plain) if self._plan.is_round else self._fills(plain)
        for place, cell in plain.items():
            if cell.edges or cell.halves:
                shapes += decorations(cell, self._outline(place), self._colors)
        shapes += self._lines(plain, in_fives)
        for tile in tiles:
            shapes += _tile(tile, background(cells[tile[0]], self._colors), self._unit)
        for lines, inset, color in (extras.borders, 0, INK), (extras.paths, 0.5, _PATH):
            if points := [[self._point(y + inset, x + inset) for y, x in line] for line in lines]:
                shapes.append(Stroke(points, color, self._unit * (0.07 + inset / 9)))
        is_lettered = self._unit >= READABLE
        for place, cell in cells.items():
            if cell.marked or cell.pips or cell.circle or (is_lettered and cell_text(cell)):
                shapes += contents(cell, self._outline(place), self._colors, is_lettered)
        return shapes

    def _point(self, down: float, right: float) -> Point:
        return right * self._scale, down * self._scale

    def _at(self, place: Place, offset: Sequence[float] = (0, 0)) -> Point:
        down, right = self._plan.centre(place)
        return self._point(down + offset[0], right + offset[1])

    def _outline(self, place: Place) -> Outline:
        kind = self._plan.kind(place)
        return Outline(self._at(place), self._spokes[kind], self._sizes[kind])

    def _fills(self, cells: Cells) -> list[Shape]:
        rows: dict[tuple[str, int], list[int]] = defaultdict(list)
        for (row, column), cell in cells.items():
            rows[background(cell, self._colors), row].append(column)
        polygons: dict[str, list[list[Point]]] = defaultdict(list)
        for (color, row), columns in rows.items():
            if self._plan == SQUARE:  # a million squares would make a huge file
                ends = (((row, first), (row + 1, last + 1)) for first, last in _runs(columns))
                corners = (times((x, y, right, down), self._unit) for (y, x), (down, right) in ends)
                polygons[color] += (rectangle(*each) for each in corners)
            else:
                polygons[color] += (self._outline((row, at)).shrunk(1) for at in columns)
        return [Fill(group, color) for color, group in polygons.items()]

    def _balls(self, cells: Cells) -> list[Shape]:
        """Those of a piece are joined. Each is drawn over a larger one in ink, for its outline."""
        under: list[Shape] = []
        over: list[Shape] = []
        for place, cell in cells.items():
            color, centre = background(cell, self._colors), self._at(place)
            rim = self._thin if cell.piece is None else 0.7 * self._heavy
            under.append(Dot(centre, 0.47 * self._scale, FAINT if cell.piece is None else INK))
            over.append(Dot(centre, 0.47 * self._scale - rim, color))
            for other in self._plan.neighbours(place) if cell.piece is not None else ():
                if other > place and other in cells and cells[other].piece == cell.piece:
                    bar = [[centre, self._at(other)]]
                    under.append(Stroke(bar, INK, 0.5 * self._scale))
                    over.insert(0, Stroke(bar, color, 0.5 * self._scale - 2 * rim))
        return under + over

    def _lines(self, cells: Cells, in_fives: bool) -> list[Shape]:
        """Each side once. Sides that continue each other make one line."""
        ways = [[(side, self._axis(side)) for side in sides] for sides in self._sides]
        runs: dict[tuple[Pen, int, int, int], list[int]] = defaultdict(list)
        for place, cell in cells.items():
            for number, ((_, _, step), axis) in enumerate(ways[kind := place[1] % len(ways)]):
                other = step and cells.get((place[0] + step[0], place[1] + step[1]))
                if not (step and other) or step < (0, 0):
                    across = place[1 - (axis or 0)]
                    pen = self._pen(cell, other or None, in_fives and across % 5 == 0)
                    runs[pen, kind, number, across].append(place[axis or 0])
        lines: dict[Pen, list[list[Point]]] = defaultdict(list)
        for (pen, kind, number, across), members in runs.items():
            side, axis = ways[kind][number]
            forward = side.start[axis or 0] < side.end[axis or 0]
            stride = 0 if axis is None else len(ways) if axis else 1
            for run in _runs(members, stride):
                places = ((across, at) if axis else (at, across) for at in run)
                lines[pen].append([*map(self._at, places, side[:2] if forward else side[1::-1])])
        return [Stroke(lines[width, color], color, width) for width, color in sorted(lines)]

    def _axis(self, side: Side) -> int | None:
        """The one along which the side runs on into the same side of the next repeat, if any."""
        spans = minus(side.end, side.start), minus(side.start, side.end)
        shifts = enumerate(self._plan.shifts)
        return next((at for at, by in shifts if any(dist(by, each) < NEAR for each in spans)), None)

    def _pen(self, cell: Cell, other: Cell | None, is_ruled: bool) -> Pen:
        """Heavy around pieces, and light between other cells."""
        if cell.piece != (other.piece if other else None):
            return self._heavy, INK
        if cell.piece is not None:
            return self._thin, mixed(background(cell, self._colors), INK, 0.16)
        if other is None or is_ruled or cell.edges:
            return 1.4 * self._thin, INK if cell.edges else FAINT
        return self._thin, _RULE


def _runs(numbers: Sequence[int], stride: int = 1) -> Iterator[tuple[int, int]]:
    """The first and last of each run of numbers that are `stride` apart."""
    for _, run in groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - stride * pair[0]):
        members = [number for _, number in run]
        yield members[0], members[-1]


def _tiles(cells: Cells) -> list[list[Place]]:
    """The pieces that are dominoes: two cells with pips, side by side and of one colour."""
    pairs = (sorted(places) for places in places_of_pieces(cells).values() if len(places) == 2)
    return [
        [one, other]
        for one, other in pairs
        if dist(one, other) == 1
        and None not in (cells[one].pips, cells[other].pips)
        and cells[one].color == cells[other].color
    ]


def _tile(places: list[Place], color: str, unit: float) -> list[Shape]:
    """A rounded tile with a bar across its middle."""
    (top, left), (row, column) = places
    radius, inset = 0.14, 0.18
    corners = rectangle(left + inset, top + inset, column + 1 - inset, row + 1 - inset)
    outline = [
        ((x + radius * cos(angle)) * unit, (y + radius * sin(angle)) * unit)
        for quarter, (x, y) in enumerate(corners, 2)
        for angle in (pi / 2 * (quarter + step / 4) for step in range(5))
    ]
    down, right = (1, 0) if row == top else (0, 1)
    bar = [((column + right * at) * unit, (row + down * at) * unit) for at in (inset, 1 - inset)]
    return [
        Fill([outline], color),
        Stroke([bar], mixed(color, ink(color), 0.45), unit / 36),
        Stroke([[*outline, outline[0]]], INK, unit / 24),
    ]


def _label(column: int, row: int, cell: Cell, color: str | None, unit: float) -> Iterator[Shape]:
    x, y, reach = (column + 0.5) * unit, (row + 0.5) * unit, 0.44 * unit
    if color:
        yield Fill([rectangle(x - reach, y - reach, x + reach, y + reach)], color)
    size = min(0.66 * unit, 16)
    yield label(one_line(cell.text), (x, y), size, 0.84 * unit, ink(color) if color else INK)
