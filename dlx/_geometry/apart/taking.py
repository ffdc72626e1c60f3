"""From a solid to its single pieces.

Any parting will do, and none is ever undone: moves can be reversed, and stay possible among fewer
pieces. So if a part that has come free is stuck, no other sequence would have loosened it.
"""

from collections.abc import Callable, Collection, Hashable, Sequence
from itertools import combinations

from dlx._geometry.apart.lifting import lift_off, lift_together
from dlx._geometry.apart.moves import AXES, BOX, Move, Pieces
from dlx._geometry.apart.replay import replay
from dlx._geometry.lattice import Lattice
from dlx._geometry.lattice.vectors import plus
from dlx.errors import Stopped
from dlx.limits import Limits

Parts = Sequence[Collection[Hashable]]

_FEW_STATES, _MOST_STATES, _SLICE = 300, 1_000_000, 20_000_000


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
    from dlx._geometry.apart import gaps, sliding

    if len(part) > sliding.MAX_PIECES:
        raise Stopped(f"more than {sliding.MAX_PIECES} pieces hold each other")
    shapes, origins = zip(*(gaps.at_origin(cells, lattice) for cells in part.values()), strict=True)
    s = sliding.Sliding(gaps.Shapes(shapes, lattice, 1 << 12), len(part), max_states)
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
