"""A picture's pieces as watertight bodies on a printer's bed, in STL or 3MF."""

import functools
import logging
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from io import BytesIO
from itertools import product
from math import sqrt
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

import numpy as np
from manifold3d import Manifold, OpType
from numpy.typing import NDArray

from dlx._geometry.lattice import Lattice, Point
from dlx._geometry.plans import faces_of, holds, is_convex
from dlx._geometry.vectors import plus, times
from dlx.errors import UsageError
from dlx.picture._content import Content, one_line, places_of_pieces
from dlx.picture._geometry import lattice_in
from dlx.picture._scene import ASSETS

_ROD = 0.2  # the rods of two pieces pass each other 0.5 apart
_SEGMENTS = 32
_SLIVER = 1e-5

MAX_CUBES, MAX_BALLS = 20_000, 1000

_GAP = 5.0  # millimetres between pieces
_3MF = {"[Content_Types].xml": "types", "_rels/.rels": "rels", "3D/3dmodel.model": "model"}
"""The parts of the archive, and their templates."""
_log = logging.getLogger("dlx")


def body(cells: Collection[Point], lattice: Lattice, clearance: float) -> Manifold:
    """It keeps half the clearance from every other cell. Its axes are right, back and up."""
    if lattice.is_round:
        return _balls(set(cells), lattice, clearance)
    around = {plus(at, step) for at in cells for step in _touching(lattice, lattice.kind(at))}

    def swollen(places: Iterable[Point]) -> Manifold:
        """These overlap, so that no union depends on two faces meeting exactly."""
        kinds = _swollen_kinds(lattice, clearance / 2)
        moved = (kinds[lattice.kind(at)].translate(_xyz(lattice.centre(at))) for at in places)
        return _union(moved)

    return (swollen(cells) - swollen(around.difference(cells))).simplify(_SLIVER)


@functools.cache
def _touching(lattice: Lattice, kind: int) -> list[Point]:
    """The steps to the cells that share so much as a corner with one of this kind."""
    cell, reach = (0, 0, kind), 2 * len(lattice.outlines)
    mine = lattice.outline(cell)
    return [
        step
        for step in product(range(-1, 2), range(-2, 3), range(-reach, reach + 1))
        if any(holds(mine, [corner]) for corner in lattice.outline(plus(cell, step)))
    ]


@functools.lru_cache(8)
def _swollen_kinds(lattice: Lattice, margin: float) -> list[Manifold]:
    """Each kind of cell with its faces moved out by the margin, and its corners kept blunt."""
    nib = Manifold.cube((8 * margin,) * 3, center=True)
    for face, side in product((face for faces in faces_of(lattice) for face in faces), (1, -1)):
        nib = nib.trim_by_plane(_xyz(times(face.normal, side)), -margin)
    tips = np.asarray(nib.to_mesh64().vert_properties)
    corners = ([_xyz(at) for face in faces for at in face.corners] for faces in faces_of(lattice))
    clouds = (np.array(each)[:, None] + tips for each in corners)
    return [Manifold.hull_points(cloud.reshape(-1, 3)) for cloud in clouds]


def _balls(cells: set[Point], lattice: Lattice, clearance: float) -> Manifold:
    ball = Manifold.sphere((1 - clearance) / 2, _SEGMENTS)
    knob = Manifold.sphere(min(_ROD, 0.25 - clearance / 2), _SEGMENTS // 2)
    parts = [ball.translate(_xyz(lattice.centre(cell))) for cell in cells]
    for cell in cells:
        for other in cells.intersection(lattice.neighbours(cell)):
            if other > cell:
                ends = (knob.translate(_xyz(lattice.centre(end))) for end in (cell, other))
                parts.append(Manifold.batch_hull(list(ends)))
    return _union(parts).simplify(_SLIVER)


def _union(parts: Iterable[Manifold]) -> Manifold:
    return Manifold.batch_boolean(list(parts), OpType.Add)


def _xyz(place: Sequence[float]) -> tuple[float, float, float]:
    up, front, right = place
    return right, -front, up


class Body(NamedTuple):
    name: str
    vertices: NDArray[np.float64]
    triangles: NDArray[np.int64]


def laid_out(picture: Content, cell_size: float, clearance: float) -> list[Body]:
    """Flat pieces are one cell thick."""
    lattice = lattice_in(picture)
    if lattice.dimensions == 2:
        if not all(map(is_convex, lattice.outlines)):
            raise UsageError(f"the cells of the {lattice.name} lattice are not convex")
        lattice = lattice.stacked(lattice.name)
    pieces = places_of_pieces(picture.cells)
    if sum(map(len, pieces.values())) > (most := MAX_BALLS if lattice.is_round else MAX_CUBES):
        raise UsageError(f"the pieces are past the limit of {most:,} cells")
    bodies = []
    for piece, places in sorted(pieces.items(), key=lambda pair: str(pair[0])):
        name = one_line(str(piece))
        cells = [(0, *place)[-3:] for place in places]
        solid = body(_lying(cells, lattice), lattice, clearance / cell_size)
        if (parts := sum(each.volume() > 0 for each in solid.decompose())) > 1:
            _log.warning("the piece %s will print as %d parts, which share no face", name, parts)
        mesh = solid.to_mesh64()
        vertices = np.asarray(mesh.vert_properties)[:, :3] * cell_size
        bodies.append(Body(name, vertices - vertices.min(0), np.asarray(mesh.tri_verts, np.int64)))
    return list(_in_rows(bodies))


def _lying(cells: list[Point], lattice: Lattice) -> list[Point]:
    """Turned so that the fewest cells hang in the air, and then so that it is lowest."""

    def awkwardness(turned: list[Point]) -> tuple[int, int]:
        floor, below = min(turned)[0], set() if lattice.is_round else set(turned)
        hanging = sum(up > floor and (up - 1, *rest) not in below for up, *rest in turned)
        return hanging, max(turned)[0] - floor

    turns = (motion for motion in lattice.motions if not motion.is_mirror)
    return min(([*map(turn, cells)] for turn in turns), key=awkwardness)


def _in_rows(bodies: list[Body]) -> Iterator[Body]:
    """The deepest first, on a bed that is about square."""
    sizes = [each.vertices.max(0)[:2] + _GAP for each in bodies]
    width = 1.15 * sqrt(sum(size.prod() for size in sizes))
    x = y = depth = 0.0
    for at in sorted(range(len(bodies)), key=lambda at: -round(sizes[at][1], 3)):
        if x and x + sizes[at][0] > width:
            x, y, depth = 0, y + depth, 0
        yield bodies[at]._replace(vertices=bodies[at].vertices + np.array([x, y, 0]))
        x, depth = x + sizes[at][0], max(depth, sizes[at][1])


def summary(bed: Sequence[Body]) -> str:
    width, depth, _ = np.max([each.vertices.max(0) for each in bed], axis=0)
    return f"{len(bed):,} piece{'s' * (len(bed) > 1)} on {width:,.0f} x {depth:,.0f} mm"


def stl(bed: Sequence[Body]) -> bytes:
    corners = np.concatenate([each.vertices[each.triangles] for each in bed])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facets = np.zeros(len(corners), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("", "<u2")])
    facets["normal"] = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    facets["corners"] = corners
    return b"dlx, in millimetres".ljust(80) + len(facets).to_bytes(4, "little") + facets.tobytes()


def three_mf(bed: Sequence[Body]) -> bytes:
    """Each piece is an object with its name."""
    objects = "".join(_object(number, each) for number, each in enumerate(bed, 1))
    items = "".join(f'<item objectid="{number + 1}"/>' for number in range(len(bed)))
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for part, name in _3MF.items():
            template = (ASSETS / "3mf" / f"{name}.xml").read_text(encoding="utf-8")
            archive.writestr(part, template.format(objects=objects, items=items))
    return file.getvalue()


def _object(number: int, piece: Body) -> str:
    points = "".join(f'<vertex x="{x:.5f}" y="{y:.5f}" z="{z:.5f}"/>' for x, y, z in piece.vertices)
    triangles = "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}"/>' for a, b, c in piece.triangles)
    return (
        f'<object id="{number}" type="model" name={quoteattr(piece.name)}><mesh>'
        f"<vertices>{points}</vertices><triangles>{triangles}</triangles></mesh></object>"
    )
