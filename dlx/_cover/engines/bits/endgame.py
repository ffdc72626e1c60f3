"""Counting a subproblem whose options and items each fit in one word, eight nodes at a time.

A node is three words: the live options, the uncovered items, and the options still to try. Each
step pops eight nodes into the lanes of a vector, makes one child of each, and pushes back whatever
has branches left. No step branches on data, so the processor never has to guess.
"""

import numpy as np

from dlx._cover.model.matrix import Words
from dlx.jit import Struct, inline, lanes, popcount, routine
from dlx.jit.lanes import LANES, Lanes, aligned, gather, load, nonzero, popcounts, splat
from dlx.jit.words import first_bits

SIZE = 64
GAVE_UP = -1
_PENDING = 2048
_PATIENCE = 1 << 20  # nodes; there is no pausing here, so a larger subtree is handed back


class Endgame(Struct):
    options: int
    items: int
    column: Words  # by item: its options
    conflicts: Words  # by option: the options that it rules out, itself among them
    covers: Words  # by option: its items
    live: Words  # these three are the stack of pending nodes
    active: Words
    untried: Words
    pending: int
    nodes: int  # visited by the last count

    def __init__(self) -> None:
        super().__init__()
        self.column, self.conflicts, self.covers = np.zeros((3, SIZE + 1), np.int64)
        self.live, self.active, self.untried = aligned(3 * (_PENDING + 3 * LANES)).reshape(3, -1)


@routine
def count_endgame(game: Endgame, branch: int, enough: int) -> int:
    """The solutions, or GAVE_UP. It stops early once it has `enough`."""
    game.live[0], game.active[0] = first_bits(game.options), first_bits(game.items)
    game.untried[0] = game.column[branch]
    game.pending, game.nodes, found = 1, 0, 0
    while game.pending and found < enough:
        if game.nodes > _PATIENCE or game.pending > _PENDING:
            return GAVE_UP
        popped = min(game.pending, LANES)
        game.pending -= popped
        game.nodes += popped
        in_use = (1 << popped) - 1
        live, active = load(game.live, game.pending), load(game.active, game.pending)
        untried = lanes.where(in_use, load(game.untried, game.pending), splat(0))

        option = popcounts((untried - 1) & ~untried)
        _push(game, live, active, untried & (untried - 1), in_use)

        live = live & ~gather(game.conflicts, option)
        active = active & ~gather(game.covers, option)
        unsolved = nonzero(active) & in_use
        found += popped - popcount(unsolved)
        _push(game, live, active, _fewest_options(game, live, active), unsolved)
    return found


@inline
def _push(game: Endgame, live: Lanes, active: Lanes, untried: Lanes, chosen: int) -> None:
    """Those of the chosen lanes' nodes that have a branch left."""
    chosen &= nonzero(untried)
    lanes.store_selected(game.live, game.pending, live, chosen)
    lanes.store_selected(game.active, game.pending, active, chosen)
    lanes.store_selected(game.untried, game.pending, untried, chosen)
    game.pending += popcount(chosen)


@inline
def _fewest_options(game: Endgame, live: Lanes, active: Lanes) -> Lanes:
    """In each lane, the live options of the uncovered item that has the fewest."""
    best = splat(SIZE * (SIZE + 1))
    for item in range(game.items):
        key = (popcounts(live & game.column[item]) << 6) | item
        best = lanes.where(nonzero(active & (1 << item)), lanes.minimum(best, key), best)
    return live & gather(game.column, best & (SIZE - 1))
