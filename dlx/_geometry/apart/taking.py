"""From a solid to its single pieces.

Any parting will do, and none is ever undone: moves can be reversed, and stay possible among fewer
pieces. So if a part that has come free is stuck, no other sequence would have loosened it.
"""

import functools
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from itertools import chain, combinations, groupby, product

from dlx._geometry.apart.moves import AXES, BOX, Move, Pieces, both_ways, in_space, replay
from dlx._geometry.lattice import CUBE, Lattice, Point, repeat_of
from dlx._geometry.plans import faces_of
from dlx._geometry.vectors import NEAR, Vector, cross, dot, minus, plus, times, unit
from dlx.errors import Stopped
from dlx.limits import Limits

_UP = (1, 0, 0)

Parts = Sequence[Collection[Hashable]]

_FEW_STATES, _MOST_STATES, _SLICE = 300, 1_000_000, 20_000_000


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
    # Straight up is tried first, then slanting up, level, and downward.
    tiers = [
        list(alike) for _, alike in groupby(ways, lambda it: (it == _UP, it[0] > 0, it[0] == 0))
    ]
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
        ahead = {piece: [*solid.in_the_way(piece, way)] for piece in part}
        for piece in part:
            going = [piece]
            for each in going:
                going += [other for other in ahead[each] if other not in going]
            found += [Move(going, way, frees=True)] * (len(going) < len(part))
    return min(found, key=lambda move: (move.by[0] == 0, len(move.pieces)), default=None)


class _Cubes:
    """Each line of cubes is a bit mask."""

    ways: Sequence[Vector] = _UP, (0, 1, 0), (0, 0, 1), (0, 0, -1), (0, -1, 0), (-1, 0, 0)

    def __init__(self, pieces: Pieces):
        least = min(min(cell) for cells in pieces.values() for cell in cells)
        self._own = {piece: _lines(cells, least) for piece, cells in pieces.items()}
        self._all = _lines([*chain(*pieces.values())], least)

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


def _lines(cells: Collection[Point], least: int) -> list[dict[Point, int]]:
    lines: list[dict[Point, int]] = [defaultdict(int) for _ in range(3)]
    for axis, cell in product(range(3), cells):
        lines[axis][cell[:axis] + cell[axis + 1 :]] |= 1 << (cell[axis] - least)
    return lines


class _Cells:
    """On any lattice, by comparing every two cells."""

    def __init__(self, pieces: Pieces, lattice: Lattice):
        self._pieces, self._lattice = dict(pieces), lattice
        self.ways = _ways(lattice)

    def is_free(self, piece: Hashable, way: Vector) -> bool:
        return not any(True for _ in self.in_the_way(piece, way))

    def in_the_way(self, piece: Hashable, way: Vector) -> Iterator[Hashable]:
        lattice, vector = self._lattice, tuple(in_space(way, self._lattice))
        for other, cells in self._pieces.items():
            pairs = product(self._pieces[piece], cells) if other != piece else ()
            if any(_is_in_the_way(lattice, lattice.kind(a), minus(b, a), vector) for a, b in pairs):
                yield other

    def remove(self, piece: Hashable) -> None:
        del self._pieces[piece]


@functools.cache
def _ways(lattice: Lattice) -> Sequence[Vector]:
    """Toward each cell within two steps, the steepest first."""
    if lattice in AXES:
        return sorted(both_ways(lattice), reverse=True)
    found = set()
    for cell in repeat_of(lattice):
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
    normals += [cross(minus(*ends), way) for it in (mine, theirs) for ends in combinations(it, 2)]
    normals = [unit(normal) for normal in normals if math.hypot(*normal) > NEAR]
    return not any(
        dot(normal, way) > -1e-4
        and min(dot(at, normal) for at in mine) > max(dot(at, normal) for at in theirs) - NEAR
        for normal in (*normals, *(times(normal, -1) for normal in normals))
    )


def take_apart(
    pieces: Pieces,
    lattice: Lattice,
    limits: Limits,
    may_stay: Callable[[Parts], bool] = lambda _: False,
    max_states: int = _MOST_STATES,
    is_shortest: bool = True,
) -> list[Move] | None:
    """Each parting has the fewest moves. `may_stay` allows some parts to be left whole.

    None shows that cubes or prisms do not come apart. Others are only lifted straight out.
    """

    def parting(part: Pieces) -> Sequence[Move] | None:
        if lattice not in AXES:
            return [move] if (move := lift_together(part, lattice, limits)) else None
        try:
            return _parting(part, lattice, limits, min(_FEW_STATES, max_states), is_shortest)
        except Stopped:
            limits.check()
        # Pieces that rattle in a cage have very many states, yet one that cannot leave settles it.
        for pair in ({each: part[each] for each in two} for two in combinations(part, 2)):
            if not may_stay([pair]) and not _parting(pair, lattice, limits, max_states, False):
                return None
        return _parting(part, lattice, limits, max_states, is_shortest)

    moves: list[Move] = []
    waiting, stuck = [dict(pieces)], list[Collection[Hashable]]()
    while waiting:
        part = waiting.pop()
        moves += lift_off(part, lattice, limits)
        if len(part) < 2:
            continue
        if path := parting(part):
            for move in path[:-1]:
                part.update({p: [plus(at, move.by) for at in part[p]] for p in move.pieces})
            moves += path
            waiting += part, {piece: part.pop(piece) for piece in path[-1].pieces}
        elif may_stay([*stuck, part]):
            stuck.append(part)
        else:
            return None
    if lattice in AXES and (left := replay(pieces, moves, lattice)) != {*map(frozenset, stuck)}:
        raise AssertionError(f"the moves that were found leave {left} together")
    return moves


def _parting(
    part: Pieces, lattice: Lattice, limits: Limits, max_states: int, is_shortest: bool
) -> list[Move] | None:
    from dlx._geometry.apart import sliding

    if len(part) > sliding.MAX_PIECES:
        raise Stopped(f"more than {sliding.MAX_PIECES} pieces hold each other")
    shapes, origins = zip(*(sliding.at_origin(it, lattice) for it in part.values()), strict=True)
    s = sliding.Sliding(sliding.Shapes(shapes, lattice, 1 << 12), len(part), max_states)
    s.shape[: len(part)], s.origin[: 3 * len(part)] = range(len(part)), sum(origins, ())
    s.pieces, s.is_shortest, status = len(part), is_shortest, sliding.PAUSED
    while status == sliding.PAUSED:
        limits.check()
        s.pause_at = s.shapes.work + _SLICE
        status = sliding.search(s)
    limits.nodes += s.states
    if status == sliding.FULL:
        raise Stopped(f"a parting has more than {max_states:,} states")
    if status == sliding.LOCKED:
        return None
    path, state = [_move(part, s.free, AXES[lattice][s.axis], 1)._replace(frees=True)], s.at
    while state:
        state, movers, axis, distance = s.links[sliding.LINK * state :][: sliding.LINK].tolist()
        path.append(_move(part, movers, AXES[lattice][axis], distance))
    return path[::-1]


def _move(part: Pieces, movers: int, shift: Sequence[int], distance: int) -> Move:
    """Told of the lighter side, as hands would make it. A box stays where it is."""
    sides = [[piece for at, piece in enumerate(part) if movers >> at & 1 == bit] for bit in (1, 0)]
    lighter = min(sides, key=lambda side: (BOX in side, sum(len(part[piece]) for piece in side)))
    distance *= 1 if lighter is sides[0] else -1
    return Move(lighter, tuple(distance * each for each in shift))
