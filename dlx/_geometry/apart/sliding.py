"""Interlocked cubes as a state space. A state has each piece's offset from the first piece."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, count

from dlx._geometry.apart.moves import Move, Pieces
from dlx._geometry.lattice import Point
from dlx._geometry.lattice.vectors import minus, plus

State = tuple[Point, ...]
Runs = dict[tuple[int, int], list[list[int]]]
"""For each line along an axis, where each stretch of a piece starts and stops."""
Gaps = list[list[float]]
"""How far each piece can slide forward along an axis before it meets each other."""

_PARTED: State = ()
_ACROSS = (1, 2), (0, 2), (0, 1)


class Sliding:
    """A move slides any set of pieces any distance. Sets are bit masks.

    Only forward moves are sought, since to slide a set back is to slide the rest forward.
    """

    def __init__(self, pieces: Pieces, max_states: int):
        self.start: State = ((0, 0, 0),) * len(pieces)
        self.max_states = max_states
        self._names = list(pieces)
        self._sizes = [len(cells) for cells in pieces.values()]
        self._runs = [[_runs(cells, axis) for axis in range(3)] for cells in pieces.values()]
        self._known: dict[tuple[int, int, Point], list[tuple[float, float]]] = {}

    def is_goal(self, state: State) -> bool:
        return state == _PARTED

    def moves(self, state: State) -> Iterator[tuple[Move, State]]:
        gaps = self._gaps(state)
        for axis in range(3):
            if free := _pushed_along(gaps[axis], math.inf):
                yield self._move(min(free, key=int.bit_count), axis, 1, frees=True), _PARTED
                return
        for axis in range(3):
            for distance in count(1):
                if not (least := _pushed_along(gaps[axis], distance)):
                    break
                for movers in _unions(least, (1 << len(state)) - 1):
                    yield self._move(movers, axis, distance), _slid(state, movers, axis, distance)

    def _move(self, movers: int, axis: int, distance: int, frees: bool = False) -> Move:
        """Told of the lighter side, as hands would make it."""
        weight = sum(size for at, size in enumerate(self._sizes) if movers >> at & 1)
        if 2 * weight > sum(self._sizes):
            movers, distance = ~movers, -distance
        names = [name for at, name in enumerate(self._names) if movers >> at & 1]
        return Move(names, _along(axis, distance), frees)

    def _gaps(self, state: State) -> list[Gaps]:
        gaps = [[[math.inf] * len(state) for _ in state] for _ in range(3)]
        for one, other in combinations(range(len(state)), 2):
            key = one, other, minus(state[one], state[other])
            if key not in self._known:
                ways = zip(self._runs[one], self._runs[other], range(3), strict=True)
                self._known[key] = [_room(*way, key[2]) for way in ways]
            for table, room in zip(gaps, self._known[key], strict=True):
                table[one][other], table[other][one] = room
        return gaps


def _runs(cells: Collection[Point], axis: int) -> Runs:
    runs: Runs = defaultdict(list)
    first, second = _ACROSS[axis]
    for cell in sorted(cells):
        line = runs[cell[first], cell[second]]
        if line and line[-1][1] == cell[axis]:
            line[-1][1] += 1
        else:
            line.append([cell[axis], cell[axis] + 1])
    return runs


def _room(mine: Runs, theirs: Runs, axis: int, offset: Point) -> tuple[float, float]:
    """How far a piece at this offset from another can slide forward, and how far back."""
    ahead = behind = math.inf
    first, second = (offset[each] for each in _ACROSS[axis])
    for (one, other), runs in mine.items():
        for their_start, their_stop in theirs.get((one + first, other + second), ()):
            for start, stop in runs:
                if (gap := their_start - stop - offset[axis]) >= 0:
                    ahead = min(ahead, gap)
                else:
                    behind = min(behind, start + offset[axis] - their_stop)
    return ahead, behind


def _pushed_along(gaps: Gaps, distance: float) -> list[int]:
    """For each piece, what must go with it if it slides so far, unless that is everything."""
    pushed = [
        sum([1 << other for other, gap in enumerate(row) if gap < distance], 1 << piece)
        for piece, row in enumerate(gaps)
    ]
    for piece in range(len(pushed)):
        further = pushed[piece]
        pushed = [each | further if each >> piece & 1 else each for each in pushed]
    return sorted({*pushed} - {(1 << len(pushed)) - 1})


def _unions(sets: Sequence[int], everything: int) -> Iterator[int]:
    """Lazily, since loose pieces have very many."""
    found, seen = list(sets), {*sets, everything}
    for each in found:
        yield each
        new = sorted({each | other for other in sets} - seen)
        found += new
        seen.update(new)


def _slid(state: State, movers: int, axis: int, distance: int) -> State:
    if movers & 1:
        movers, distance = ~movers, -distance
    step = _along(axis, distance)
    return tuple([plus(at, step) if movers >> piece & 1 else at for piece, at in enumerate(state)])


def _along(axis: int, distance: int) -> Point:
    return tuple(distance * (each == axis) for each in range(3))
