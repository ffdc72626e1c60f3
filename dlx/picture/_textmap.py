"""A flat map of any lattice as text: each mark at its cell's place, amid walls or colours."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, filterfalse
from math import ceil, floor

from dlx._geometry.lattice import TRIANGLE, Lattice
from dlx._geometry.plans import Frame, cell_size, clearance, has_level_rows, sides_of, spot
from dlx._geometry.vectors import NEAR, Vector, mean, plus, times
from dlx.picture._content import Cell, Cells, Place, columns
from dlx.picture._flat import WITHIN_EDGES
from dlx.picture._geometry import is_inside
from dlx.picture._palette import Colors, cell_text, colored, fill, ink, text_on_color
from dlx.picture._textgrid import Block

_MOST_PAINTED = 5000


@dataclass(frozen=True)
class MapStyle:
    colors: Colors | None
    unicode: bool
    lines: float
    columns: float  # both to a unit of length
    walls: bool = False
    in_rows: bool = False
    """As a spec draws it, with a line of marks for each row, and dots for gaps."""
    is_painted: bool = False  # whole cells have their colours, and not just their marks

    def width(self, frame: Frame) -> int:
        return ceil((frame.right - frame.left + 1) * self.columns) + 1


def styles(
    cells: Cells, plan: Lattice, colors: Colors | None, unicode: bool, walls: bool
) -> Iterator[MapStyle]:
    """The ways to draw these cells, roomiest first."""
    width = max(columns(_text(cell)) for cell in cells.values())
    may_paint = colors is not None and len(cells) <= _MOST_PAINTED
    is_solid_color = may_paint and all(fill(cell, colors or {}) for cell in cells.values())
    (step, slant), (_, across) = plan.shifts
    if (has_edges := any(cell.edges for cell in cells.values())) or not has_level_rows(plan):
        radius, sides = min(map(clearance, sides_of(plan))), max(map(len, plan.outlines))
        lines = _whole_per(step, (1 + has_edges) / radius)
        roomy = max(1.2 * width + 2.5, 4, sides) if has_edges else width + 2
        walls = walls or has_edges or not is_solid_color
        for room in roomy, max(width + 1, roomy - 2):
            wide = _whole_per(across / 2, room / radius)
            yield MapStyle(colors, unicode, lines, wide, walls, is_painted=may_paint)
        return
    pitch = across / len(plan.outlines)
    is_staggered = bool(round(2 * slant / pitch) % 2)

    def in_rows(lines: int, least: int, **look: bool) -> MapStyle:
        each = least + least % 2 * is_staggered
        return MapStyle(colors, unicode, lines / step, each / pitch, in_rows=True, **look)

    if walls and not plan.is_round:
        yield in_rows(2, width + (1 if plan == TRIANGLE else 3), walls=True)
        return
    if is_solid_color and unicode:
        yield in_rows(3, max(width + 2, floor(6.95 * pitch / step)), is_painted=True)
    yield in_rows(1, max(width, 1) + 1, walls=plan == TRIANGLE)


def _whole_per(length: float, scale: float) -> float:
    """The scale, raised until the length is whole, so that every repeat looks the same."""
    return ceil(abs(length) * scale - NEAR) / abs(length) if length else scale


def _text(cell: Cell) -> str:
    return cell_text(cell) + "*" * cell.marked


class TextMap:
    """Characters by (line, column), over colours by (half a line, column)."""

    def __init__(self, frame: Frame, plan: Lattice, style: MapStyle):
        self._frame, self._plan, self._style, self._sides = frame, plan, style, sides_of(plan)
        self._texts: dict[int, dict[int, tuple[str, str | None]]] = defaultdict(dict)
        self._paints: dict[tuple[int, int], str] = {}
        # Every layer of a solid gets the same extent.
        margin = times(cell_size(plan), 0.5) if style.walls or style.is_painted else (0, 0)
        self._first = self._on_canvas((frame.top - margin[0], frame.left - margin[1]))
        self._last = self._on_canvas((frame.bottom + margin[0], frame.right + margin[1]))

    def draw(self, cells: Cells, letters: Mapping[str, str]) -> Block:
        """`letters` stand for the colours of edges."""
        style, plan = self._style, self._plan
        for place, cell in cells.items():
            if style.is_painted:
                self._paint(place, cell)
            if style.walls:
                self._wall(place, cells)
        if style.in_rows and not style.is_painted:
            for place in filterfalse(cells.__contains__, chain(*self._frame.rows(plan))):
                self._write(spot(place, plan), "·" if style.unicode else ".")
        for place, cell in cells.items():
            self._mark(place, cell, letters)
        return self._block()

    def _on_canvas(self, at: Vector) -> Vector:
        top, left = self._frame[:2]
        return (at[0] - top) * self._style.lines, (at[1] - left) * self._style.columns

    def _paint(self, place: Place, cell: Cell) -> None:
        centre, sides = self._plan.centre(place), self._sides[self._plan.kind(place)]
        ball = [(0.45 * y, 0.45 * x) for y, x in ((-1, 0), (-0.7, 0.7), (0, 1), (0.7, 0.7))]
        corners = [side.start for side in sides] or ball + [times(at, -1) for at in ball]
        self._fill(centre, corners, fill(cell, self._style.colors or {}))
        for (start, end, _), color in zip(sides, cell.edges, strict=False):
            band = start, end, times(end, WITHIN_EDGES), times(start, WITHIN_EDGES)
            self._fill(centre, band, color)

    def _fill(self, centre: Vector, corners: Iterable[Vector], color: str | None) -> None:
        outline = [self._on_canvas(plus(centre, corner)) for corner in corners]
        lines, across = zip(*outline, strict=True)
        for half in range(floor(2 * min(lines)), ceil(2 * max(lines)) + 1) if color else ():
            for column in range(floor(min(across)), ceil(max(across)) + 1):
                if color and is_inside((half / 2 - 0.25 + NEAR, column + NEAR / 7), outline):
                    self._paints[half, column] = color

    def _wall(self, place: Place, cells: Cells) -> None:
        cell, centre = cells[place], self._plan.centre(place)
        for start, end, step in self._sides[self._plan.kind(place)]:
            other = cells.get(plus(place, step)) if step else None
            if other is None or other.piece != cell.piece or cell.piece is None:
                self._stroke(*sorted(self._on_canvas(plus(centre, at)) for at in (start, end)))

    def _stroke(self, upper: Vector, lower: Vector) -> None:
        (top, x), (bottom, other_x) = upper, lower
        if abs(other_x - x) > 5 * (bottom - top):
            is_between_lines = self._style.in_rows and abs(top - round(top)) > NEAR
            for column in () if is_between_lines else _whole(*sorted((x, other_x))):
                down = top + (bottom - top) * (column - x) / (other_x - x)
                self._texts[_nearest(down)].setdefault(column, ("-", None))
        else:
            lean = (other_x - x) / (bottom - top)
            mark = "|" if abs(lean) < 0.4 else "\\" if lean > 0 else "/"
            for line in _whole(top, bottom):
                self._texts[line][_nearest(x + lean * (line - top))] = mark, None
        for down, right in upper, lower:
            if abs(down - round(down)) < NEAR:
                self._texts[round(down)][_nearest(right)] = "+", None

    def _mark(self, place: Place, cell: Cell, letters: Mapping[str, str]) -> None:
        style, centre = self._style, self._plan.centre(place)
        color = None if style.colors is None else fill(cell, style.colors)
        text = _text(cell if text_on_color(cell) or not color else replace(cell, text=""))
        if not text:
            text = " " if color or cell.edges else "·" if style.unicode else "."
        for side, edge in zip(self._sides[self._plan.kind(place)], cell.edges, strict=False):
            if edge and not style.is_painted:
                self._write(plus(centre, times(mean(side[:2]), 0.5)), letters[edge])
        self._write(spot(place, self._plan) if style.in_rows else centre, text, color)

    def _write(self, at: Vector, text: str, color: str | None = None) -> None:
        line, middle = self._on_canvas(at)
        first, texts = _nearest(middle - (columns(text) - 1) / 2), self._texts[_nearest(line)]
        texts.update(dict.fromkeys(range(first, first + columns(text)), ("", color)))
        texts[first] = text, color

    def _block(self) -> Block:
        written = [column for texts in self._texts.values() for column in texts]
        first, last = _nearest(self._first[1]), _nearest(self._last[1])
        across = range(min([first, *written]), max([last, *written]) + 1)
        numbers = range(ceil(self._first[0] - 0.4), floor(self._last[0] + 0.4) + 1)
        lines = ["".join(self._character(line, column) for column in across) for line in numbers]
        return Block(lines, len(across))

    def _character(self, line: int, column: int) -> str:
        upper, lower = (self._paints.get((2 * line + half, column)) for half in (0, 1))
        if column in self._texts[line]:
            text, color = self._texts[line][column]
            return colored(text, color and ink(color), color)
        if upper == lower or not self._style.unicode:
            return colored(" ", None, upper or lower)
        return colored("▀", upper, lower) if upper else colored("▄", lower, None)


def _whole(low: float, high: float) -> range:
    """The whole numbers strictly between."""
    return range(floor(low + NEAR) + 1, ceil(high - NEAR))


def _nearest(value: float) -> int:
    """Halves always go down, unlike those of `round`, so that columns stay even."""
    return ceil(value - 0.5 - NEAR)
