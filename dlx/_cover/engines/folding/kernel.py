"""What is left of a problem after some decisions, as labels on its graph, and how to branch."""

import numpy as np

from dlx._cover.model.matrix import Indices, Matrix, Words
from dlx._cover.model.sizes import UNLIMITED
from dlx._cover.reasoning.live import DORMANT_BIT, NONE, hide, is_live, next_live, take
from dlx._cover.reasoning.propagation import Propagator, propagate, start_over
from dlx._cover.reasoning.symmetry.canon import Canon
from dlx._cover.reasoning.symmetry.graph import ABSENT, OPTION, SECONDARY, Graph
from dlx.jit import Constant, Struct, inline, kernel
from dlx.jit.words import mix

BARREN = -1


class Remainder(Struct):
    propagator: Propagator
    width: Constant
    decisions: Indices
    decision_count: int
    order: Indices  # the exact items, as they are to be covered
    sketch: int  # a hash of the labels
    # The graph:
    whole_labels: Words
    labels: Words
    first: Indices
    neighbours: Indices
    # From its canonical search:
    number: Indices
    orbit: Indices
    # The branches, each a decision and the number of alike ones that it stands for:
    branches: Indices
    branch_of: Indices  # by orbit

    def __init__(self, matrix: Matrix, graph: Graph, canon: Canon):
        super().__init__()
        self.propagator, self.width = Propagator(matrix), matrix.width
        self.labels, self.first, self.neighbours = graph
        self.whole_labels = graph.labels.copy()
        self.number, self.orbit = canon.state.partition.number, canon.state.parent
        self.decisions = np.empty(matrix.height, np.int32)
        self.branches = np.empty(2 * matrix.height + 4, np.int32)
        self.branch_of = np.zeros(graph.size, np.int32)


@kernel
def settle(r: Remainder) -> int:
    """Make the decisions and all forced moves. Returns how many options are left, or BARREN."""
    live = r.propagator.live
    start_over(r.propagator)
    for index in range(r.decision_count):
        decision = r.decisions[index]
        if live.least_spare < 0 or (decision >= 0 and not is_live(live, decision)):
            return BARREN
        if decision >= 0:
            take(live, decision, NONE)
        elif is_live(live, ~decision):
            hide(live, ~decision)
    if propagate(r.propagator) != NONE:
        return BARREN
    _label(r)
    return int(live.options - live.hidden_count)


@inline
def _label(r: Remainder) -> None:
    live, first_kind = r.propagator.live, r.width + r.propagator.live.options
    for option in range(live.options):
        r.labels[r.width + option] = OPTION if is_live(live, option) else ABSENT
    for kind in range(first_kind, len(r.labels)):
        r.labels[kind] = r.whole_labels[kind] if _uses(r, kind, r.width) else ABSENT
    for item in range(r.width):
        uses = _uses(r, item, r.width)
        if item >= live.primary:  # one plain use, or one colour, conflicts with nothing
            r.labels[item] = SECONDARY if uses > 1 else ABSENT
        else:
            need = max(live.room[item] - live.slack[item], 0)
            r.labels[item] = ~(min(live.room[item], UNLIMITED) << 31 | need) if uses else ABSENT
    for kind in range(first_kind, len(r.labels)):
        r.labels[kind] *= _uses(r, kind, 0) > _uses(r, kind, r.width)  # it goes with its item
    r.sketch = 0
    for vertex in range(len(r.labels)):
        r.sketch ^= mix(vertex, r.labels[vertex])
    live.work += 3 * len(r.labels) + len(r.neighbours)


@inline
def _uses(r: Remainder, vertex: int, least: int) -> int:
    """Its neighbours that are present, from vertex `least` on."""
    count = 0
    for edge in range(r.first[vertex], r.first[vertex + 1]):
        count += (r.neighbours[edge] >= least) & (r.labels[r.neighbours[edge]] != ABSENT)
    return count


@kernel
def branch(r: Remainder) -> int:
    """Options of one orbit are in equally many solutions. Returns the length of `branches`."""
    live, count, item = r.propagator.live, 0, _next_item(r)
    if item == NONE:  # only bounded items are left: take an option, or omit it
        option = live.option[next_live(live, 0, live.first_slot[live.primary])]
        r.branches[0], r.branches[1], r.branches[2], r.branches[3] = option, 1, ~option, 1
        return 4
    end = live.first_slot[item + 1]
    slot = next_live(live, live.first_slot[item], end)
    while slot < end:
        option = live.option[slot]
        orbit = _orbit(r, option)
        at = r.branch_of[orbit]
        if at >= count or _orbit(r, r.branches[at]) != orbit:  # the note is an old one
            at = r.branch_of[orbit] = count
            r.branches[at], r.branches[at + 1], count = option, 0, count + 2
        r.branches[at + 1] += 1
        slot = next_live(live, slot + 1, end)
    return count


@inline
def _orbit(r: Remainder, option: int) -> int:
    return int(r.orbit[r.number[r.width + option]])


@inline
def _next_item(r: Remainder) -> int:
    for place in range(len(r.order)):
        if r.propagator.live.spare[r.order[place]] < DORMANT_BIT:
            return int(r.order[place])
    return NONE
