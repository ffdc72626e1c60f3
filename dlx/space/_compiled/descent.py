"""IDA* in a kernel. The records of the moves from each state on the path lie one after another."""

import numpy as np
from numpy.typing import NDArray

from dlx.jit import Constant, Struct, inline, kernel
from dlx.jit.memory import call_kernel
from dlx.space._compiled.expanding import DEAD_END, ESTIMATE, ONWARD, STATE, Records
from dlx.space._compiled.table import DONE, FOUND, PAUSED

SIEVE_BITS = 12
_SPREAD = 0x1E3779B97F4A7C15


class Descent(Struct):
    records: Records
    expand: Constant
    width: Constant
    cursors: NDArray[np.int64]
    """For each depth, the record that is being tried. At depth 0 it is the start's."""
    ends: NDArray[np.int64]
    sieve: NDArray[np.int32]
    """How many states on the path have each hash, so that the path is seldom looked through."""
    depth: int
    bound: int
    beyond: int
    """The least outlook that was past the bound, or 0."""
    expanded: int


@kernel
def descend(d: Descent, budget: int) -> int:
    """One round. It pauses at each goal, with the cursor already past that goal's record."""
    r, size = d.records, STATE + d.width
    for _ in range(budget):
        depth = d.depth
        at = d.cursors[depth]
        if at == d.ends[depth]:
            if depth == 0:
                return DONE
            d.depth = depth - 1
            d.sieve[_hash(d, d.cursors[depth - 1])] -= 1
            d.cursors[depth - 1] += size
            continue
        estimate = r.words[at + ESTIMATE]
        if depth + estimate > d.bound or estimate == DEAD_END:
            if estimate < DEAD_END and (depth + estimate < d.beyond or not d.beyond):
                d.beyond = depth + estimate
        elif estimate == 0:
            d.cursors[depth] += size
            return FOUND
        elif not (d.sieve[_hash(d, at)] and _is_on_path(d, at)):
            r.wanted, r.source, r.target = ONWARD, at + STATE, d.ends[depth]
            r.behind = d.cursors[max(depth - 1, 0)] + STATE
            end = int(call_kernel(d.expand, r))
            if end < 0:
                return end
            d.sieve[_hash(d, at)] += 1
            d.cursors[depth + 1], d.ends[depth + 1], d.depth = d.ends[depth], end, depth + 1
            d.expanded += 1
            continue
        d.cursors[depth] += size
    return PAUSED


@inline
def _hash(d: Descent, at: int) -> int:
    total = 0
    for k in range(STATE, STATE + d.width):
        total = (total ^ d.records.words[at + k]) * _SPREAD
    return total >> 64 - SIEVE_BITS & (1 << SIEVE_BITS) - 1


@inline
def _is_on_path(d: Descent, at: int) -> bool:
    words = d.records.words
    for depth in range(d.depth):
        differ = 0
        for k in range(STATE, STATE + d.width):
            differ |= words[d.cursors[depth] + k] ^ words[at + k]
        if not differ:
            return True
    return False
