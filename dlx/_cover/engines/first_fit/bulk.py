"""First fit on many states at once: counting a whole subtree, or probing it.

A depth-first walk spends most of its time on wrong guesses of the processor. Here states wait in a
bucket for each stage, and a batch from one bucket goes through short loops that never branch on
data. The deepest full bucket goes first, which bounds the memory.
"""

import numpy as np
from numpy.typing import NDArray

from dlx._cover.engines.first_fit.tables import Tables, first_uncovered, within_bounds
from dlx._cover.model.matrix import Words
from dlx.jit import Constant, Struct, inline, routine, trailing_zeros
from dlx.jit.lanes import LANES, aligned, load, nonzero, padded, store
from dlx.jit.words import mix, without_lowest

FULL = 256  # states in a bucket; a power of two
GAVE_UP = -1.0
_SHORT = 4  # words
_MOST_CHILDREN, _MAX_POOL_WORDS, _MAX_STAGES = 32 * FULL, 1 << 22, 2048


class Buckets(Struct):
    tables: Tables
    members: Words  # by chunk: the options that may be taken
    capacity: Constant  # states in a bucket; 0 where the problem is too large for buckets
    pool: Words  # the states; bucket k begins with state number k * capacity
    pool_bytes: NDArray[np.uint8]
    filled: Words  # by stage
    batch: Words  # by stage: how many states can go at once, with room for all their children
    fitting: Words  # by state in the batch: its options still to take
    parent: Words  # and where it is in the pool
    visited: int  # by the last count
    nodes: float  # in its tree, which are more if it was a probe

    def __init__(self, tables: Tables, members: Words, memory: float):
        super().__init__()
        self.tables, self.members, stages = tables, members, tables.stages
        options = np.bincount(tables.stage, minlength=stages + 1).clip(1)
        words = int(min(_MAX_POOL_WORDS, memory / 512))  # a race may have dozens of these
        room = words // ((stages + 1) * tables.words) - FULL - 2 * LANES
        children = min(room, _MOST_CHILDREN, FULL * int(options.max()))
        if stages <= _MAX_STAGES and children >= options.max():
            # The margin takes a vector stored past the last state, and staggers cache lines.
            self.capacity = FULL + children + LANES + 1
        self.pool = np.empty((stages + 1) * self.capacity * tables.words + LANES, np.int64)
        self.pool_bytes, self.filled = self.pool.view(np.uint8), aligned(padded(stages + 1))
        self.batch = np.minimum(children // options, FULL).astype(np.int64)
        self.fitting, self.parent = np.zeros((2, FULL + 1), np.int64)


@routine
def count_below(
    b: Buckets, states: Words, at: int, patience: int, enough: float, seed: int
) -> float:
    """The solutions below a state. It stops at `enough`, and gives up after `patience` nodes.

    With a `seed` it probes: whenever a bucket is full, half of all states are dropped and the rest
    count double.
    """
    lowest, found, weight = _begin(b, states, at), 0.0, 1.0
    while lowest <= b.tables.stages and found < enough:
        if b.filled[lowest] == 0:
            lowest += 1
            continue
        stage = _deepest_full(b, lowest)
        if seed and stage != lowest:
            seed = mix(seed, stage) | 1
            _halve(b, lowest, seed)
            weight = min(2 * weight, 1e280)
        elif b.visited > patience:
            return GAVE_UP
        else:
            count = min(b.filled[stage], b.batch[stage])
            b.filled[stage] -= count
            b.visited, b.nodes = b.visited + count, b.nodes + weight * count
            found += weight * _work_off(b, stage, stage * b.capacity + b.filled[stage], count)
    return found


@inline
def _begin(b: Buckets, states: Words, at: int) -> int:
    """Empty the buckets, put in one state, and return its stage."""
    t = b.tables
    lowest = first_uncovered(t, states, at)
    for stage in range(t.stages + 1):
        b.filled[stage] = stage == lowest
    for word in range(t.words):
        b.pool[lowest * b.capacity * t.words + word] = states[at + word]
    b.visited, b.nodes = 0, 0.0
    return lowest


@inline
def _deepest_full(b: Buckets, lowest: int) -> int:
    """The deepest full bucket, or else the lowest."""
    for first in range(b.tables.stages & -LANES, (lowest & -LANES) - 1, -LANES):
        full = nonzero(load(b.filled, first) & -FULL)
        if full:
            while without_lowest(full):
                full = without_lowest(full)
            return first + trailing_zeros(full)
    return lowest


@inline
def _work_off(b: Buckets, stage: int, first: int, count: int) -> int:
    """Put a batch's children in their buckets. At the last stage, return how many are solutions."""
    t, solutions = b.tables, 0
    if stage == t.stages:
        for index in range(first, first + count):
            solutions += within_bounds(t, b.pool, index * t.words)
        return solutions
    for chunk in range(t.first_chunk[stage], t.first_chunk[stage + 1]):
        fit = _find_fitting(b, chunk, first, count)
        # With its size a constant, the compiler keeps a short state in registers.
        if t.words == 1:
            _expand(b, stage, t.first_slot[chunk], fit, 1)
        elif t.words == 2:
            _expand(b, stage, t.first_slot[chunk], fit, 2)
        elif t.words == 3:
            _expand(b, stage, t.first_slot[chunk], fit, 3)
        elif t.words == _SHORT:
            _expand(b, stage, t.first_slot[chunk], fit, _SHORT)
        else:
            _expand(b, stage, t.first_slot[chunk], fit, t.words)
    return solutions


@inline
def _find_fitting(b: Buckets, chunk: int, first: int, count: int) -> int:
    """List the batch's states that some option of the chunk fits. Returns their number."""
    t, members = b.tables, b.members[chunk]
    end = t.first_table[chunk + 1]
    for index in range(count):
        b.fitting[index], b.parent[index] = members, t.words * (first + index)
    for one in range(t.first_table[chunk], end, 3):
        two, three = min(one + 1, end - 1), min(one + 2, end - 1)  # looking twice does no harm
        byte_one, byte_two, byte_three, kept = t.byte[one], t.byte[two], t.byte[three], 0
        for index in range(count):
            at = b.parent[index]
            fitting = (
                b.fitting[index]
                & t.allowed[256 * one + b.pool_bytes[8 * at + byte_one]]
                & t.allowed[256 * two + b.pool_bytes[8 * at + byte_two]]
                & t.allowed[256 * three + b.pool_bytes[8 * at + byte_three]]
            )
            b.fitting[kept], b.parent[kept] = fitting, at
            kept += fitting != 0
        count = kept
    return count if members else 0


@inline
def _expand(b: Buckets, stage: int, first_slot: int, count: int, size: int) -> None:
    """Put each listed state's children in their buckets, one child of each in a round."""
    while count:
        kept = 0
        for index in range(count):
            fitting, at = b.fitting[index], b.parent[index]
            slot = (first_slot + trailing_zeros(fitting)) * size
            fitting = without_lowest(fitting)
            b.fitting[kept], b.parent[kept] = fitting, at
            kept += fitting != 0
            if size <= _SHORT:
                _add_short_child(b, at, slot, size)
            else:
                _add_long_child(b, at, slot, stage)
        count = kept


@inline
def _add_short_child(b: Buckets, at: int, slot: int, size: int) -> None:
    t, bucket = b.tables, 0
    for word in range(size):
        bucket += trailing_zeros(~(b.pool[at + word] | t.sets[slot + word])) * (bucket == 64 * word)
    filled = b.filled[bucket]
    to = (bucket * b.capacity + filled) * size
    for word in range(size):
        b.pool[to + word] = (b.pool[at + word] | t.sets[slot + word]) + t.adds[slot + word]
    b.filled[bucket] = filled + 1


@inline
def _add_long_child(b: Buckets, at: int, slot: int, stage: int) -> None:
    t, word = b.tables, stage >> 6
    while b.pool[at + word] | t.sets[slot + word] == -1:
        word += 1
    bucket = 64 * word + trailing_zeros(~(b.pool[at + word] | t.sets[slot + word]))
    filled = b.filled[bucket]
    b.filled[bucket], to = filled + 1, (bucket * b.capacity + filled) * t.words
    for word in range(0, t.words, LANES):
        covered = load(b.pool, at + word) | load(t.sets, slot + word)
        store(b.pool, to + word, covered + load(t.adds, slot + word))


@routine
def _halve(b: Buckets, lowest: int, seed: int) -> None:
    """Keep one, at random, of every two waiting states."""
    size = b.tables.words
    for stage in range(lowest, b.tables.stages + 1):
        first, filled = stage * b.capacity * size, b.filled[stage]
        kept, coins = 0, mix(seed, stage)
        for pair in range(0, filled, 2):
            chosen = pair + (coins >> (pair >> 1) % 61 & 1)
            for word in range(size):
                b.pool[first + kept * size + word] = b.pool[first + chosen * size + word]
            kept += chosen < filled
        b.filled[stage] = kept
