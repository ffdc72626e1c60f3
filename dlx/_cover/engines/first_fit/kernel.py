"""First fit's walk. It keeps the stack, and has subtrees of a handy size counted in bulk."""

import numpy as np

from dlx._cover.engines.first_fit.bulk import GAVE_UP, Buckets, count_below
from dlx._cover.engines.first_fit.path import Path, find_fitting, next_slot, take_next_option
from dlx._cover.engines.first_fit.tables import Tables, within_bounds
from dlx._cover.engines.stack import has_branch, is_running, is_spent, open_level, record_solution
from dlx._cover.model.matrix import Matrix, Words
from dlx._cover.model.parts import Part
from dlx.jit import Constant, inline, kernel, routine

# A bulk count cannot pause, so it is tried where the last subtree took at most HANDY work, and
# abandoned after PATIENCE.
HANDY, PATIENCE = 1_500_000, 10_000_000
_WORTH_A_LOOK = 200  # nodes; a listing enters a smaller subtree without asking whether it is barren
_WORK_PER_PROBED_NODE = 12


class Batched(Path):
    buckets: Buckets
    bulk_work: Constant  # a node
    handy: Constant  # nodes
    # By level:
    entered: Words  # the node count on entering
    below: Words  # the nodes of the last subtree that branched here, or 0 before the first

    def __init__(self, matrix: Matrix, part: Part, tables: Tables, memory: float = 2**40):
        super().__init__(matrix, part, tables)
        self.buckets = Buckets(tables, self.members, memory)
        self.bulk_work = bulk_work(tables)
        self.handy = HANDY // self.bulk_work if self.buckets.capacity else 0
        self.entered, self.below = np.zeros((2, len(self.mark)), np.int64)


def bulk_work(tables: Tables) -> int:
    """About what a node costs."""
    tables_a_stage = len(tables.byte) // max(int(np.count_nonzero(np.diff(tables.first_chunk))), 1)
    return int(2 + 1.5 * tables.most_chunks + tables_a_stage / 6 + 0.7 * tables.words)


@kernel
def search(s: Batched) -> None:
    """Go on until the work allowed is done, enough solutions are out, or the tree is spent."""
    if s.probes and s.handy:
        probe_in_bulk(s)
        return
    while is_running(s):
        enter_node(s)
        while is_spent(s):
            leave_node(s)
        if has_branch(s):
            take_next_option(s)


@inline
def enter_node(s: Batched) -> None:
    t, level = s.tables, s.level
    s.entered[level], degree = s.nodes, find_fitting(s)
    if s.stage[level] == t.stages:
        if within_bounds(t, s.state, level * t.words, 0, t.closed[t.stages]):
            record_solution(s, s.current, level)
    elif degree > 1 and (_WORTH_A_LOOK if s.wanted else 1) < s.below[level] < s.handy:
        degree = 0 if count_in_bulk(s) else degree
    for _ in range(open_level(s, degree)):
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
