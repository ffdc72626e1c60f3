"""First fit's walk. It keeps the stack, and has subtrees of a handy size counted in bulk."""

from collections.abc import Sequence

import numpy as np

from dlx._cover.engines import tree
from dlx._cover.engines.first_fit.bulk import GAVE_UP, Buckets, count_below
from dlx._cover.engines.first_fit.tables import Tables, first_uncovered, within_bounds
from dlx._cover.engines.tree import Stack
from dlx._cover.model.matrix import Ints, Matrix, Words
from dlx._cover.model.parts import Part
from dlx.jit import Constant, inline, kernel, popcount, routine, trailing_zeros
from dlx.jit.words import without_lowest

_WORK_PER_NODE = 14

# A bulk count cannot pause, so it is tried where the last subtree took at most HANDY work, and
# abandoned after PATIENCE.
HANDY, PATIENCE = 1_500_000, 10_000_000
_WORTH_A_LOOK = 200  # nodes; a listing enters a smaller subtree without asking whether it is barren
_WORK_PER_PROBED_NODE = 12


class Batched(Stack):
    """It keeps the whole matrix's tables, with a part's options taken and left out."""

    tables: Tables
    members: Words  # by chunk: the options that the part does not omit
    buckets: Buckets
    bulk_work: Constant  # a node
    handy: Constant  # nodes
    # By level:
    state: Words
    fitting: Words  # the options still to try, a word a chunk
    stage: Words
    chunk: Words  # how many of the stage's chunks are spent
    entered: Words  # the node count on entering
    below: Words  # the nodes of the last subtree that branched here, or 0 before the first

    def __init__(self, matrix: Matrix, part: Part, tables: Tables, memory: float = 2**40):
        super().__init__(matrix.height, tables.stages)
        levels, words, self.tables = len(self.mark), tables.words, tables

        def slots(numbers: Sequence[int]) -> Ints:
            is_listed = np.append(matrix.among(numbers), False)
            return np.flatnonzero(is_listed[tables.option])  # NO_OPTION reads the last

        self.state, self.members = np.zeros(levels * words, np.int64), tables.members.copy()
        self.state[:words] = tables.start
        if take := part.take:
            taken = slots(take)[:, None] * words + np.arange(words)
            self.state[:words] |= np.bitwise_or.reduce(tables.sets[taken])
            self.state[:words] += tables.adds[taken].sum(axis=0)
        if (omit := part.omit) and len(omitted := slots(omit)):
            chunks = np.searchsorted(tables.first_slot, omitted, side="right") - 1
            np.bitwise_and.at(self.members, chunks, ~(1 << omitted - tables.first_slot[chunks]))
        self.fitting = np.zeros(levels * tables.most_chunks, np.int64)
        self.stage, self.chunk, self.entered, self.below = np.zeros((4, levels), np.int64)
        self.buckets = Buckets(tables, self.members, memory)
        self.bulk_work = bulk_work(tables)
        self.handy = HANDY // self.bulk_work if self.buckets.capacity else 0


@inline
def find_fitting(s: Batched) -> int:
    """Find the node's stage and the options that fit it, and return their number."""
    t, level = s.tables, s.level
    at, degree = level * t.words, 0
    stage = s.stage[level] = first_uncovered(t, s.state, at)
    first, end = t.first_chunk[stage], t.first_chunk[min(stage + 1, t.stages)]
    for chunk in range(first, end):
        fitting = s.members[chunk]
        for table in range(t.first_table[chunk], t.first_table[chunk + 1]):
            byte = t.byte[table]
            fitting &= t.allowed[256 * table + (s.state[at + (byte >> 3)] >> 8 * (byte & 7) & 255)]
        s.fitting[level * t.most_chunks + chunk - first] = fitting
        degree += popcount(fitting)
    s.chunk[level] = 0
    s.nodes += 1
    s.work += _WORK_PER_NODE + 2 * t.words + t.first_table[end] - t.first_table[first]
    return degree


@inline
def next_slot(s: Batched) -> int:
    t, level = s.tables, s.level
    at, chunk = level * t.most_chunks, s.chunk[level]
    while s.fitting[at + chunk] == 0:
        chunk += 1
    fitting = s.fitting[at + chunk]
    s.fitting[at + chunk], s.chunk[level] = without_lowest(fitting), chunk
    return int(t.first_slot[t.first_chunk[s.stage[level]] + chunk] + trailing_zeros(fitting))


@inline
def take_next_option(s: Batched) -> None:
    t, slot = s.tables, next_slot(s)
    at = s.level * t.words
    tree.note_branch(s, t.option[slot])
    for word in range(t.words):
        covered = s.state[at + word] | t.sets[slot * t.words + word]
        s.state[at + t.words + word] = covered + t.adds[slot * t.words + word]
    tree.descend(s)


def bulk_work(tables: Tables) -> int:
    """About what a node costs."""
    tables_a_stage = len(tables.byte) // max(int(np.count_nonzero(np.diff(tables.first_chunk))), 1)
    return int(2 + 1.5 * tables.most_chunks + tables_a_stage / 6 + 0.7 * tables.words)


@kernel
def search(s: Batched) -> None:
    if s.probes and s.handy:
        probe_in_bulk(s)
        return
    while tree.is_running(s):
        enter_node(s)
        while tree.is_spent(s):
            leave_node(s)
        if tree.has_branch(s):
            take_next_option(s)


@inline
def enter_node(s: Batched) -> None:
    t, level = s.tables, s.level
    s.entered[level], degree = s.nodes, find_fitting(s)
    if s.stage[level] == t.stages:
        if within_bounds(t, s.state, level * t.words):
            tree.record_solution(s, s.current, level)
    elif degree > 1 and (_WORTH_A_LOOK if s.wanted else 1) < s.below[level] < s.handy:
        degree = 0 if count_in_bulk(s) else degree
    for _ in range(tree.open_level(s, degree)):
        next_slot(s)


@inline
def leave_node(s: Batched) -> None:
    if s.degree[s.level] > 1:
        s.below[s.level] = s.nodes - s.entered[s.level]
    s.level -= 1


@routine
def count_in_bulk(s: Batched) -> bool:
    """Whether it has. When listing, it only says whether the subtree is worth entering."""
    b, enough = s.buckets, 1.0 if s.wanted else np.inf
    found = count_below(b, s.state, s.level * s.tables.words, PATIENCE // s.bulk_work, enough, 0)
    s.nodes += b.visited - 1
    s.work += b.visited * s.bulk_work + s.tables.stages
    if found == GAVE_UP or found >= enough:
        return False
    s.found += int(found)
    s.below[s.level] = b.visited
    return True


@routine
def probe_in_bulk(s: Batched) -> None:
    """A crowd of states that is thinned as it goes varies far less than single probes do."""
    for each in range(s.probes):
        s.probed_solutions += count_below(s.buckets, s.state, 0, 1 << 62, np.inf, s.seed + each + 1)
        s.probed_nodes += s.buckets.nodes
        s.work += (_WORK_PER_PROBED_NODE + s.bulk_work) * s.buckets.visited
