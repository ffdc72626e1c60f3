"""Lifting single pieces straight out, as hands would: from the top down, and upward if possible."""

import functools
import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import chain, combinations, groupby, product

from dlx._geometry.apart.moves import AXES, BOX, Move, Pieces, in_space
from dlx._geometry.lattice import CUBE, Lattice, Point
from dlx._geometry.lattice.faces import faces_of
from dlx._geometry.lattice.vectors import NEAR, Vector, cross, dot, minus, times, unit
from dlx.limits import Limits

_UP = (1, 0, 0)


def lift_off(
    part: dict[Hashable, Collection[Point]], lattice: Lattice, limits: Limits
) -> Iterator[Move]:
    """It takes each piece out of `part`, until one is left, or none is free."""
    if len(part) < 2:
        return
    solid = _Cubes(part) if lattice == CUBE else _Cells(part, lattice)

    def height(piece: Hashable) -> tuple[int, float]:
        return min(part[piece])[0], sum(map(sum, part[piece])) / len(part[piece])

    left = dict.fromkeys(sorted(part, key=height))
    ways = [way for way in solid.ways if way[0] >= 0 or lattice in AXES]
    tiers = [list(alike) for _, alike in groupby(ways, key=_steepness)]
    while len(left) > 1:
        for piece, way in ((p, way) for ways in tiers for p in reversed(left) for way in ways):
            limits.check()
            if piece != BOX and solid.is_free(piece, way):
                break
        else:
            return
        solid.remove(piece)
        del left[piece], part[piece]
        yield Move([piece], way, frees=True)


def lift_together(part: Pieces, lattice: Lattice, limits: Limits) -> Move | None:
    """The fewest pieces that can go straight out as one, and not downward."""
    solid, found = _Cells(part, lattice), []
    for way in (way for way in solid.ways if way[0] >= 0):
        limits.check()
        ahead = {
            one: [it for it in part if it != one and solid.meets(one, it, way)] for one in part
        }
        for piece in part:
            going = [piece]
            for each in going:
                going += [other for other in ahead[each] if other not in going]
            found += [Move(going, way, frees=True)] * (len(going) < len(part))
    return min(found, key=lambda move: (move.by[0] == 0, len(move.pieces)), default=None)


def _steepness(way: Vector) -> tuple[bool, ...]:
    return way == _UP, way[0] > 0, way[0] == 0


class _Cubes:
    """Each line of cubes is a bit mask."""

    ways: Sequence[Vector] = _UP, (0, 1, 0), (0, 0, 1), (0, 0, -1), (0, -1, 0), (-1, 0, 0)

    def __init__(self, pieces: Pieces):
        least = min(min(cell) for cells in pieces.values() for cell in cells)
        self._own = {
            piece: [_lines(cells, axis, least) for axis in range(3)]
            for piece, cells in pieces.items()
        }
        self._all = [_lines(chain(*pieces.values()), axis, least) for axis in range(3)]

    def is_free(self, piece: Hashable, way: Vector) -> bool:
        axis = next(axis for axis, step in enumerate(way) if step)
        for line, own in self._own[piece][axis].items():
            passed = -(own & -own) if way[axis] > 0 else (1 << own.bit_length()) - 1
            if (self._all[axis][line] ^ own) & passed:
                return False
        return True

    def remove(self, piece: Hashable) -> None:
        for lines, own in zip(self._all, self._own.pop(piece), strict=True):
            for line, mask in own.items():
                lines[line] ^= mask


def _lines(cells: Iterable[Point], axis: int, least: int) -> dict[Point, int]:
    lines: dict[Point, int] = defaultdict(int)
    for cell in cells:
        lines[cell[:axis] + cell[axis + 1 :]] |= 1 << (cell[axis] - least)
    return lines


class _Cells:
    """On any lattice, by comparing every two cells."""

    def __init__(self, pieces: Pieces, lattice: Lattice):
        self._pieces, self._lattice = dict(pieces), lattice
        self.ways = _ways(lattice)

    def is_free(self, piece: Hashable, way: Vector) -> bool:
        return not any(self.meets(piece, other, way) for other in self._pieces if other != piece)

    def meets(self, piece: Hashable, other: Hashable, way: Vector) -> bool:
        lattice, vector = self._lattice, tuple(in_space(way, self._lattice))
        return any(
            _is_in_the_way(lattice, lattice.kind(mine), minus(theirs, mine), vector)
            for mine, theirs in product(self._pieces[piece], self._pieces[other])
        )

    def remove(self, piece: Hashable) -> None:
        del self._pieces[piece]


@functools.cache
def _ways(lattice: Lattice) -> Sequence[Vector]:
    """Toward each cell within two steps, the steepest first."""
    if lattice in AXES:
        return sorted(
            [*AXES[lattice], *(minus((0, 0, 0), it) for it in AXES[lattice])], reverse=True
        )
    found = set()
    for cell in ((0, 0, kind) for kind in range(len(lattice.outlines))):
        near = lattice.neighbours(cell)
        for other in {*near, *chain(*map(lattice.neighbours, near))} - {cell}:
            way = unit(minus(lattice.centre(other), lattice.centre(cell)))
            found.add(tuple(round(each, 6) + 0.0 for each in way))
    return sorted(found | {_UP}, reverse=True)


@functools.lru_cache(1 << 16)
def _is_in_the_way(lattice: Lattice, kind: int, step: Point, way: Vector) -> bool:
    """Of a sliding cell of this kind: unless a plane parts them that the cell never crosses."""
    cell, other = (0, 0, kind), (*step[:2], kind + step[2])
    mine, theirs = lattice.outline(cell), lattice.outline(other)
    if lattice.is_round:
        apart = minus(theirs[0], mine[0])
        return dot(apart, way) > 0 and math.hypot(*cross(apart, way)) < 1 - NEAR
    normals = [face.normal for faces in faces_of(lattice) for face in faces]
    normals += [
        cross(minus(*ends), way) for each in (mine, theirs) for ends in combinations(each, 2)
    ]
    normals = [unit(normal) for normal in normals if math.hypot(*normal) > NEAR]
    return not any(
        dot(normal, way) > -1e-4
        and min(dot(at, normal) for at in mine) > max(dot(at, normal) for at in theirs) - NEAR
        for normal in (*normals, *(times(normal, -1) for normal in normals))
    )
