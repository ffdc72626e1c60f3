"""From a solid to its single pieces.

Any parting will do, and none is ever undone: moves can be reversed, and stay possible among fewer
pieces. So if a part that has come free is stuck, no other sequence would have loosened it.
"""

from collections.abc import Callable, Collection, Hashable, Sequence
from itertools import combinations

from dlx._geometry.apart.lifting import lift_off
from dlx._geometry.apart.moves import Move, Pieces
from dlx._geometry.apart.replay import replay
from dlx._geometry.apart.sliding import Sliding
from dlx._geometry.lattice import CUBE, Lattice
from dlx._geometry.lattice.vectors import plus
from dlx.errors import Stopped
from dlx.limits import Limits
from dlx.space import shortest_paths

Parts = Sequence[Collection[Hashable]]

_FEW_STATES, _MOST_STATES = 300, 1_000_000


def take_apart(
    pieces: Pieces,
    lattice: Lattice,
    limits: Limits,
    may_stay: Callable[[Parts], bool] = lambda _: False,
    max_states: int = _MOST_STATES,
) -> list[Move] | None:
    """The first parting has the fewest moves. `may_stay` allows some parts to be left whole.

    None shows that cubes do not come apart. Other pieces are only lifted straight out, one by one.
    """
    moves: list[Move] = []
    waiting, stuck = [dict(pieces)], list[Collection[Hashable]]()
    while waiting:
        part = waiting.pop()
        moves += lift_off(part, lattice, limits)
        if len(part) < 2:
            continue
        if lattice != CUBE:
            return None
        if path := _parting(part, limits, may_stay, max_states):
            for move in path[:-1]:
                part.update({p: [plus(at, move.by) for at in part[p]] for p in move.pieces})
            moves += path
            waiting += part, {piece: part.pop(piece) for piece in path[-1].pieces}
        elif may_stay([*stuck, part]):
            stuck.append(part)
        else:
            return None
    if lattice == CUBE and (left := replay(pieces, moves)) != {*map(frozenset, stuck)}:
        raise AssertionError(f"the moves that were found leave {left} together")
    return moves


def _parting(
    part: Pieces, limits: Limits, may_stay: Callable[[Parts], bool], max_states: int
) -> Sequence[Move] | None:
    def search(pieces: Pieces, states: int) -> Sequence[Move] | None:
        return next(shortest_paths(Sliding(pieces, min(states, max_states)), limits), None)

    try:
        return search(part, _FEW_STATES)
    except Stopped:
        limits.check()
    # Pieces that rattle in a cage have very many states, yet one that cannot leave settles it.
    for pair in combinations(part, 2):
        if not may_stay([pair]) and not search({each: part[each] for each in pair}, max_states):
            return None
    return search(part, max_states)
