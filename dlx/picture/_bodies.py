"""A piece as a watertight body, a little smaller than its cells. The unit is a cell."""

import functools
from collections.abc import Collection, Iterable, Sequence
from itertools import product

import numpy as np
from manifold3d import Manifold, OpType

from dlx._geometry.lattice import Lattice, Point
from dlx._geometry.lattice.faces import faces_of, holds
from dlx._geometry.lattice.vectors import plus, times

_ROD = 0.2  # the rods of two pieces pass each other 0.5 apart
_SEGMENTS = 32
_SLIVER = 1e-5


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
    return [
        Manifold.hull_points((np.array(each)[:, None] + tips).reshape(-1, 3)) for each in corners
    ]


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
