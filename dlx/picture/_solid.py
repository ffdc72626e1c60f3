"""A solid as a scene: a shaded isometric view from above one of its corners."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product
from math import cos, dist, floor, hypot, pi, sin, sqrt
from statistics import fmean
from typing import NamedTuple

from dlx._geometry.lattice import Lattice
from dlx._geometry.plans import Face, faces_of, hull
from dlx._geometry.vectors import NEAR, Vector, mean, plus, times
from dlx.picture._content import Cell, Cells, Place
from dlx.picture._geometry import in_order, is_inside
from dlx.picture._palette import BLANK, Colors, cell_text, fill, ink, mixed, text_on_color
from dlx.picture._scene import INK, PAPER, Dot, Fill, Point, Scene, Shape, Stroke, label

CORNERS = ("Front right", "Back right", "Back left", "Front left")

_LETTERED_UNIT = 16
_LARGEST_VIEW = 900
_SHADOW, _GLASS = "#101828", "#7d9bbd"
_BALL = 0.46 * sqrt(1.5)  # a little small, so that what joins the balls of a piece shows


class _Facet(NamedTuple):
    """A face that looks toward the viewer, with its points as seen from the cell's centre."""

    step: Place | None
    corners: list[Vector]
    normal: Vector
    edges: list[Vector]  # the middle of each
    probes: list[Vector]  # if these show, so does its text


class View:
    """Points in it are (right, down, nearness)."""

    def __init__(self, lattice: Lattice, corner: int):
        self.lattice, self.corner = lattice, corner
        self.facets = [
            [self._facet(face) for face in faces if self.seen(face.normal)[2] > NEAR]
            for faces in faces_of(lattice)
        ]
        around = [(_BALL * cos(at * pi / 6), _BALL * sin(at * pi / 6)) for at in range(12)]
        self.silhouettes = [
            hull([at for facet in facets for at in facet.corners] or around)
            for facets in self.facets
        ]
        if lattice.is_round:
            ball = _Facet(None, [(0, 0)], (1, 0, 0), [], [times(at, 0.4) for at in around[::3]])
            self.facets = [[ball] for _ in self.facets]

    def seen(self, vector: Sequence[float]) -> Vector:
        up, front, right = self._turned(vector)
        return (right - front) * sqrt(0.75), (right + front) / 2 - up, up + front + right

    def centre(self, place: Place) -> Vector:
        return self.seen(self.lattice.centre(place))

    def frame(self, places: Iterable[Place]) -> tuple[float, float, float, float]:
        """The left, top, width and height of what these cells cover."""
        xs, ys, _ = zip(*map(self.centre, places), strict=True)
        across, down = zip(*(at for each in self.silhouettes for at in each), strict=True)
        left, top = min(xs) + min(across), min(ys) + min(down)
        return left, top, max(xs) + max(across) - left, max(ys) + max(down) - top

    def _turned(self, vector: Sequence[float]) -> Vector:
        up, front, right = vector
        for _ in range(self.corner):
            front, right = right, -front
        return up, front, right

    def _facet(self, face: Face) -> _Facet:
        corners = [self.seen(corner) for corner in face.corners]
        edges = [mean(ends) for ends in pairwise([*corners, corners[0]])]
        probes = [mean([edge, edge, mean(corners)])[:2] for edge in edges]
        flat = [corner[:2] for corner in corners]
        return _Facet(face.step, flat, self._turned(face.normal), edges, probes)


class Sight:
    """What a view shows of some cells."""

    def __init__(self, cells: Cells, view: View):
        self._cells, self.view = cells, view
        # Cells of a kind that are on one line of sight hide each other exactly.
        nearest: dict[Hashable, tuple[Vector, Place]] = {}
        for place in cells:
            x, y, nearness = centre = view.centre(place)
            key = _rounded((x, y)), view.lattice.kind(place)
            if key not in nearest or nearness > nearest[key][0][2]:
                nearest[key] = centre, place
        farthest_first = in_order(nearest.values(), lambda pair: pair[0][2])
        self._shown = {place: centre for centre, place in farthest_first}
        self._reach = max(hypot(*at) for each in view.silhouettes for at in each)
        self._near: dict[tuple[int, int], list[Place]] = defaultdict(list)
        for place, (x, y, _) in self._shown.items():
            self._near[floor(x / self._reach), floor(y / self._reach)].append(place)

    def share_shown(self, pieces: Collection[Hashable]) -> float:
        """The share of these pieces' cells that have a whole face in view."""
        return fmean(
            place in self._shown and any(self._is_clear(place, f) for f in self._facets(place))
            for place, cell in self._cells.items()
            if cell.piece in pieces
        )

    def scene(
        self, frame: Sequence[float], colors: Colors, unit: float, clear: Collection[Place] = ()
    ) -> Scene:
        """The `clear` places are see-through: only their outline is drawn, over the rest."""
        left, top, width, height = frame
        unit = min(unit, _LARGEST_VIEW / max(width, height))
        draw = self._balls if self.view.lattice.is_round else self._blocks
        shapes = Scene(0, 0, list(draw(colors, unit)))
        if clear and not self.view.lattice.is_round:
            glass = Sight(dict.fromkeys(clear, Cell()), self.view)._blocks({}, unit)
            edges = (it for it in glass if isinstance(it, Stroke) and it.color == INK)
            shapes.shapes += [edge._replace(color=_GLASS, width=0.6 * edge.width) for edge in edges]
        return Scene(width * unit, height * unit, [], [((-left * unit, -top * unit), shapes)])

    def _facets(self, place: Place) -> Iterator[_Facet]:
        for facet in self.view.facets[self.view.lattice.kind(place)]:
            if facet.step is None or plus(place, facet.step) not in self._cells:
                yield facet

    def _is_clear(self, place: Place, facet: _Facet) -> bool:
        centre, kind = self._shown[place], self.view.lattice.kind
        for x, y in (plus(centre, probe) for probe in facet.probes):
            for right, down in product((-1, 0, 1), repeat=2):
                square = floor(x / self._reach) + right, floor(y / self._reach) + down
                for other in self._near.get(square, ()):
                    at, outline = self._shown[other], self.view.silhouettes[kind(other)]
                    if at[2] > centre[2] and is_inside((x - at[0], y - at[1]), outline):
                        return False
        return True

    def _points(self, place: Place, corners: Iterable[Vector], unit: float) -> list[Point]:
        x, y, _ = self._shown[place]
        return [((x + right) * unit, (y + down) * unit) for right, down in corners]

    def _blocks(self, colors: Colors, unit: float) -> Iterator[Shape]:
        """A piece is outlined, but not where two of its faces lie flush."""
        faces = {at: [(f, self._edges(at, f)) for f in self._facets(at)] for at in self._shown}
        uses = Counter(edge for own in faces.values() for _, edges in own for edge in edges)
        for place, own in faces.items():
            base, outlines = fill(self._cells[place], colors) or BLANK, []
            for facet, edges in own:
                up, _, right = facet.normal
                color = mixed(base, _SHADOW, (1 - up * up) * (0.13 + 0.17 * right))
                ring = self._points(place, [*facet.corners, facet.corners[0]], unit)
                yield Fill([ring[:-1]], color)
                yield Stroke([ring], mixed(color, INK, 0.16), min(0.8, unit / 20))
                if patch := self._cells[place].circle:
                    inner = [mean([at, at, mean(facet.corners)]) for at in facet.corners]
                    color = mixed(patch, _SHADOW, (1 - up * up) * (0.13 + 0.17 * right))
                    yield Fill([self._points(place, inner, unit)], color)
                sides = zip(pairwise(ring), edges, strict=True)
                outlines += [side for side, edge in sides if uses[edge] == 1]
                yield from self._text(place, facet, mixed(ink(patch or base), color, 0.15), unit)
            if outlines:
                yield Stroke(outlines, INK, min(1.8, unit / 14))

    def _edges(self, place: Place, facet: _Facet) -> list[Hashable]:
        """Equal for an edge that two faces of a piece share in one plane."""
        surface = self._cells[place].piece, _rounded(facet.normal)
        return [(surface, _rounded(plus(self._shown[place], edge))) for edge in facet.edges]

    def _balls(self, colors: Colors, unit: float) -> Iterator[Shape]:
        """Before each ball come its rods to those of its piece that are already drawn."""
        drawn, rim, radius = set(), min(1.4, unit / 18), _BALL * unit
        for place in self._shown:
            cell, [(x, y)] = self._cells[place], self._points(place, [(0, 0)], unit)
            base = fill(cell, colors) or BLANK
            dark = mixed(base, _SHADOW, 0.22)
            for other in self.view.lattice.neighbours(place) if cell.piece is not None else ():
                if other in drawn and self._cells[other].piece == cell.piece:
                    [(far_x, far_y)] = self._points(other, [(0, 0)], unit)
                    rod = [[(x, y), ((x + far_x) / 2, (y + far_y) / 2)]]
                    yield Stroke(rod, INK, 0.8 * radius)
                    yield Stroke(rod, dark, 0.8 * radius - 2 * rim)
            yield Dot((x, y), radius, INK)
            yield Dot((x, y), radius - rim, dark)
            yield Dot((x - 0.08 * radius, y - 0.1 * radius), 0.86 * radius - rim, base)
            glint = mixed(base, PAPER, 0.6)
            yield Dot((x - 0.38 * radius, y - 0.48 * radius), 0.14 * radius, glint)
            yield from self._text(place, next(self._facets(place)), ink(base), unit)
            drawn.add(place)

    def _text(self, place: Place, facet: _Facet, color: str, unit: float) -> Iterator[Shape]:
        if unit < _LETTERED_UNIT:
            return
        text, middle = face_text(self._cells[place]), mean(facet.corners)
        near = min(dist(middle, probe) for probe in facet.probes)
        wide = max(abs(middle[0] - right) for right, _ in facet.probes)
        room = min(1, near / 0.22, wide / 0.22)
        if text and room * unit >= _LETTERED_UNIT and self._is_clear(place, facet):
            [centre] = self._points(place, [middle], unit)
            yield label(text, centre, 0.38 * room * unit, 0.7 * room * unit, color)


def _rounded(values: Iterable[float]) -> tuple[int, ...]:
    return tuple([round(96 * value) for value in values])  # halves and thirds stay whole


def with_patches(cells: Cells, lattice: Lattice) -> Cells:
    """Colours that do not tell the pieces apart become patches, on the colours that do."""
    paints = {(cell.piece, cell.color) for cell in cells.values() if cell.piece is not None}
    painted = {color for _, color in paints if color}
    if lattice.is_round or not painted or len(paints) == len(dict(paints)) == len(painted):
        return cells
    kinds = {cell for cell in cells.values() if cell.piece is not None}
    patched = {cell: replace(cell, color=None, circle=cell.color or cell.circle) for cell in kinds}
    return {place: patched.get(cell, cell) for place, cell in cells.items()}


def face_text(cell: Cell) -> str:
    cell = replace(cell, circle=None) if cell.circle else cell
    text = cell_text(cell) if cell.pips is not None or text_on_color(cell) or cell.halves else ""
    return f"[{text}]" if cell.marked else text
