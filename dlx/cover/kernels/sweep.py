"""First fit: cover the items in one fixed order, and look up in tables which options fit.

The whole state is a few words (see `dlx.cover.layout`). A *stage* is an exact item together with
the options that have no earlier one, in chunks of 64. For each byte of the state that a chunk cares
about, a table maps the byte's value to the options that it allows. Since the covered items form a
thin frontier, states recur, and a `Memo` can count each only once.
"""

from typing import NamedTuple

from dlx.cover.kernels.machine import inline, kernel, raw, without_lowest
from dlx.cover.kernels.memo import (
    KEY_WORDS,
    ROWS,
    SUM_WORDS,
    Memo,
    add_to_parent,
    find,
    remember,
)
from dlx.cover.kernels.stack import (
    LEVEL,
    NODES,
    PAUSE_AT,
    WANTED,
    WORK,
    Stack,
    dives_again,
    open_level,
    push,
    record_solution,
)
from dlx.cover.matrix import Ints
from dlx.jit import popcount, trailing_zeros

# Registers. Before the stage CACHED_FROM some options are left out, so counts there are not the
# whole problem's, and the cache is neither read nor written.
STAGES, WORDS, COUNTERS, MOST_CHUNKS, CACHED_FROM = range(5)
WORK_PER_NODE, WORK_PER_LOOKUP = 14, 50


class Sweep(NamedTuple):
    reg: Ints
    # By stage:
    first_chunk: Ints
    relevant: Ints  # the bits of the state that still matter from here on
    # By chunk:
    first_slot: Ints
    members: Ints  # a bit for each of its options
    first_table: Ints
    # By table:
    byte: Ints  # which byte of the state it reads
    tables: Ints
    # By slot:
    option: Ints
    sets: Ints  # taking it makes the state (state | sets) + adds
    adds: Ints
    counters: Ints  # for each bounded item: first bit, mask, least and greatest final value
    # By level:
    state: Ints
    fitting: Ints  # the options still to try, a word a chunk
    stage: Ints
    chunk: Ints  # how many of the stage's chunks are spent


@kernel
def build_tables(sweep: Sweep, forbids: Ints) -> None:
    """`forbids` holds, by slot, the bits of the state that rule the option out."""
    words = sweep.reg[WORDS]
    for chunk in range(len(sweep.members)):
        for table in range(sweep.first_table[chunk], sweep.first_table[chunk + 1]):
            word, shift = sweep.byte[table] >> 3, 8 * (sweep.byte[table] & 7)
            sweep.tables[256 * table] = -1
            for bit in range(8):
                allowed = -1
                for member in range(popcount(sweep.members[chunk])):
                    forbidden = forbids[(sweep.first_slot[chunk] + member) * words + word]
                    allowed &= ~((forbidden >> (shift + bit) & 1) << member)
                for value in range(256 * table, 256 * table + (1 << bit)):
                    sweep.tables[value + (1 << bit)] = sweep.tables[value] & allowed


@inline
def first_uncovered(w: Sweep, level: int) -> int:
    """The bit after the last stage's is never set, so this ends."""
    at, word = level * w.reg[WORDS], 0
    while w.state[at + word] == -1:
        word += 1
    return 64 * word + trailing_zeros(~w.state[at + word])


@inline
def find_fitting(w: Sweep, level: int, stage: int) -> int:
    at, degree, first = level * w.reg[WORDS], 0, w.first_chunk[stage]
    for chunk in range(first, w.first_chunk[stage + 1]):
        fitting = w.members[chunk]
        for table in range(w.first_table[chunk], w.first_table[chunk + 1]):
            byte = w.byte[table]
            fitting &= w.tables[256 * table + (w.state[at + (byte >> 3)] >> 8 * (byte & 7) & 255)]
        w.fitting[level * w.reg[MOST_CHUNKS] + chunk - first] = fitting
        degree += popcount(fitting)
    return degree


@inline
def next_slot(w: Sweep, level: int) -> int:
    at, chunk = level * w.reg[MOST_CHUNKS], w.chunk[level]
    while w.fitting[at + chunk] == 0:
        chunk += 1
    fitting = w.fitting[at + chunk]
    w.fitting[at + chunk], w.chunk[level] = without_lowest(fitting), chunk
    return int(w.first_slot[w.first_chunk[w.stage[level]] + chunk] + trailing_zeros(fitting))


@inline
def within_bounds(w: Sweep, level: int) -> bool:
    for at in range(0, 4 * w.reg[COUNTERS], 4):
        bit = w.counters[at]
        value = w.state[level * w.reg[WORDS] + (bit >> 6)] >> (bit & 63) & w.counters[at + 1]
        if not w.counters[at + 2] <= value <= w.counters[at + 3]:
            return False
    return True


@inline
def recall(w: Sweep, memo: Memo, level: int, stage: int, listing: bool) -> bool:
    """Take a node's count from the cache, if it is there. A listing may skip only barren nodes."""
    words, size = memo.reg[KEY_WORDS], memo.reg[SUM_WORDS]
    for word in range(words):
        w.state[level * words + word] &= w.relevant[stage * words + word]
    row, known = find(memo, w.state, level * words)
    if not known:
        return False
    for limb in range(1, size):
        if listing and memo.rows[row + words + limb]:
            return False
    for word in range(size):
        memo.sums[level * size + word] = memo.rows[row + words + word]
    return True


@kernel
def search(stack: Stack, sweep: Sweep, cache: Memo) -> None:
    """Go on until the work allowed is done, enough solutions are out, or the tree is spent."""
    s, w, memo = raw(stack), raw(sweep), raw(cache)
    level, nodes, work = s.reg[LEVEL], s.reg[NODES], s.reg[WORK]
    words, size = w.reg[WORDS], memo.reg[SUM_WORDS]
    remembering, listing = memo.reg[ROWS] > 0, s.reg[WANTED] > 0
    while work < s.reg[PAUSE_AT]:
        stage = first_uncovered(w, level)
        degree = find_fitting(w, level, stage)
        solved = stage == w.reg[STAGES] and within_bounds(w, level)
        nodes, work = nodes + 1, work + WORK_PER_NODE + words
        if remembering:
            for word in range(size):
                memo.sums[level * size + word] = word == 0 or (solved and word == 1)
            # A forced move is quicker made than looked up.
            if degree > 1 and stage >= w.reg[CACHED_FROM]:
                work += WORK_PER_LOOKUP + size
                if recall(w, memo, level, stage, listing):
                    degree = 0
        w.stage[level], w.chunk[level] = stage, 0
        for _ in range(open_level(s, level, degree)):
            next_slot(w, level)
        if solved:
            record_solution(s, level)

        while level >= 0 and s.left[level] == 0:
            if remembering and level:
                if s.degree[level] > 1 and w.stage[level] >= w.reg[CACHED_FROM]:
                    remember(memo, w.state, level * words, memo.sums, level * size, size)
                if add_to_parent(memo, level):
                    s.reg[PAUSE_AT] = 0
            level -= 1
        if level < 0:
            if not dives_again(s):
                break
            level = 0
            continue

        slot = next_slot(w, level)
        push(s, level, w.option[slot])
        for word in range(words):
            covered = w.state[level * words + word] | w.sets[slot * words + word]
            w.state[(level + 1) * words + word] = covered + w.adds[slot * words + word]
        level += 1
    s.reg[LEVEL], s.reg[NODES], s.reg[WORK] = level, nodes, work
