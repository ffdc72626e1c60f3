"""A count that goes level by level, and *folds* isomorphic subproblems into one by adding weights.

A node is slow, since it needs a canonical form. But where there is much symmetry, the few nodes of
a level stand for billions. It can count to the end, or leave its weighted nodes to a quicker
engine.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from dlx._cover.engines.interface import Can, Engine, Walk
from dlx._cover.model.matrix import Indices, Matrix, Words
from dlx._cover.model.parts import Ledger, Part, Solution
from dlx._cover.reasoning import propagation
from dlx._cover.reasoning.orders import frontier_widths, orders_of
from dlx._cover.reasoning.propagation import DORMANT_BIT, NONE, Live, is_live, next_live
from dlx._cover.reasoning.symmetry.canon import Canon
from dlx._cover.reasoning.symmetry.graph import ABSENT, OPTION, SECONDARY, Graph
from dlx.jit import Constant, Struct, inline, kernel
from dlx.jit.words import mix
from dlx.limits import UNLIMITED, Memory

BARREN = -1

_SPARE_BYTES = 1 << 22
_NODE_BYTES = 500  # besides its form and decisions
_PATIENCE = 3000  # work for each edge, after which a form that may not be canonical will do
_STEP, _WORK_PER_NODE = 2_000_000, 12_000
_HUGE = 1e100


class Remainder(Struct):
    live: Live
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
        self.live, self.width = Live(matrix), matrix.width
        self.labels, self.first, self.neighbours = graph
        self.whole_labels = graph.labels.copy()
        self.number, self.orbit = canon.partition.number, canon.parent
        self.decisions = np.empty(matrix.height, np.int32)
        self.branches = np.empty(2 * matrix.height + 4, np.int32)
        self.branch_of = np.zeros(graph.size, np.int32)


@kernel
def settle(r: Remainder) -> int:
    """Make the decisions and all forced moves. Returns how many options are left, or BARREN."""
    live = r.live
    propagation.start_over(live)
    for index in range(r.decision_count):
        decision = r.decisions[index]
        if live.least_spare < 0 or (decision >= 0 and not is_live(live, decision)):
            return BARREN
        if decision >= 0:
            propagation.take(live, decision, NONE)
        elif is_live(live, ~decision):
            propagation.hide(live, ~decision)
    if propagation.propagate(live) != NONE:
        return BARREN
    _label(r)
    return int(live.options - live.hidden_count)


@inline
def _label(r: Remainder) -> None:
    live, first_kind = r.live, r.width + r.live.options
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
    live, count, item = r.live, 0, _next_item(r)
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
        if r.live.spare[r.order[place]] < DORMANT_BIT:
            return int(r.order[place])
    return NONE


class Folds(Engine):
    name = "folding"
    method = "isomorphic subproblems"
    can = Can.COUNT | Can.RESUME

    def walk(self, part: Part) -> Walk:
        return Folding(self.matrix, [part], self.memory)


@dataclass(slots=True)
class _Node:
    decisions: tuple[int, ...]  # by the matrix's own numbers
    weight: int
    share: float
    gain: float = 1.0  # its weight, but for subproblems that were equal and not just isomorphic
    sketch: int = 0
    branches: list[int] = field(default_factory=list)

    def absorb(self, twin: "_Node") -> None:
        self.weight, self.share = self.weight + twin.weight, max(self.share, twin.share)
        is_same = self.sketch == twin.sketch
        self.gain = max(self.gain, twin.gain) if is_same else self.gain + twin.gain

    def children(self) -> Iterator["_Node"]:
        decisions, counts = self.branches[::2], self.branches[1::2]
        share, gain = self.share / sum(counts), min(self.gain, _HUGE)
        for decision, count in zip(decisions, counts, strict=True):
            yield _Node((*self.decisions, decision), self.weight * count, share, gain * count)


class Folding(Walk):
    """A walk of several parts at once. Its `part` has the weight that they all share.

    The largest node goes first, so all that would fold into it has come by then. Past the limit of
    memory the smallest goes first instead, and less folds. If solutions are wanted, it gives those
    that it comes upon, which are not all.
    """

    def __init__(self, matrix: Matrix, parts: Sequence[Part], memory: Memory):
        self.gain = 1.0
        """How many subproblems one of its nodes has come to stand for, thanks to symmetry."""
        self.root_order = math.inf  # how many symmetries its first node has, once that is known
        self._memory, self._room = memory, 0
        weight = math.gcd(*(part.weight for part in parts)) or 1
        super().__init__(Part(weight=weight, share=sum(part.share for part in parts)))
        self._bytes = self._other_work = 0
        self._matrix, graph = matrix, Graph.of(matrix)
        self._canon, self._patience = Canon(graph), _PATIENCE * len(graph.neighbours)
        self._remainder = Remainder(matrix, graph, self._canon)
        self._given, self._is_ordered = list(parts), False
        self._unseen: list[_Node] = []
        self._levels: dict[int, dict[bytes, _Node]] = {}  # by the options left, and then by form
        self._steps = self._run()

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        pause_at, live = self.work + work, self._remainder.live
        self._latest: list[Solution] = []
        self._room = self._memory.claim(self, 1.25 * self._bytes + _SPARE_BYTES)
        while not self.done and self.work < pause_at:
            self.done = next(self._steps, True)
            self.work = self._canon.work + live.work + self._other_work
            if not self._is_ordered and self.root_order < math.inf:
                break
        return self._latest[:wanted]

    def ledger(self) -> Ledger:
        weight = self.part.weight
        waiting = (node for level in self._levels.values() for node in level.values())
        parts = [
            Part((), 0, self._matrix.named(node.decisions), weight * node.weight, node.share)
            for node in (*waiting, *self._unseen)
        ]
        return Ledger(weight * self.found, parts + self._given)

    def _run(self) -> Iterator[bool]:
        """It yields wherever the ledger is sound."""
        while self._given or self._unseen or self._levels:
            if self._unseen:
                yield from self._examine(self._unseen[-1])
                self._unseen.pop()
                yield False
            elif self._given:
                self._admit(self._given.pop())
            else:
                self._expand()

    def _admit(self, part: Part) -> None:
        if self._matrix.holds(part):
            take = np.flatnonzero(self._matrix.among(part.take))
            omit = np.flatnonzero(self._matrix.among(part.omit))
            decisions = (*take.tolist(), *(~omit).tolist())
            self._unseen.append(_Node(decisions, part.weight // self.part.weight, part.share))

    def _expand(self) -> None:
        size = (max if self._bytes < self._room else min)(self._levels)
        form, node = self._levels[size].popitem()
        if not self._levels[size]:
            del self._levels[size]
        self._bytes -= _bytes_of(form, node)
        self.gain = max(self.gain, node.gain)
        self._unseen += node.children()

    def _examine(self, node: _Node) -> Iterator[bool]:
        r, canon = self._remainder, self._canon
        r.decisions[: len(node.decisions)], r.decision_count = node.decisions, len(node.decisions)
        size, self.nodes = settle(r), self.nodes + 1
        self._other_work += _WORK_PER_NODE
        if size == 0:
            self.found += node.weight
            taken = r.live.taken[: r.live.taken_count]
            self._latest = [self._matrix.option_numbers[taken].tolist()]
        if size in (BARREN, 0):
            return
        patient_until = canon.restart().work + self._patience
        while not canon.advance(_STEP) and (canon.work < patient_until or not canon.has_leaf):
            yield False
        form, node.sketch = canon.conclude(), r.sketch
        if self.nodes == 1 and canon.is_finished:
            self.root_order = canon.order()
        if not self._is_ordered:
            yield False  # most matrices are now known to have no symmetry, and go no further
            r.order, self._is_ordered = _thinnest_order(self._matrix), True
            self._other_work += orders_of(self._matrix).work
        if (twin := self._levels.setdefault(size, {}).setdefault(form, node)) is node:
            node.branches = r.branches[: branch(r)].tolist()
            self._bytes += _bytes_of(form, node)
        else:
            twin.absorb(node)


def _bytes_of(form: bytes, node: _Node) -> int:
    return _NODE_BYTES + len(form) + 8 * len(node.decisions) + 20 * len(node.branches)


def _thinnest_order(matrix: Matrix) -> Indices:
    """The less of the problem is half done, the fewer ways there are for it to differ."""
    orders = orders_of(matrix).distinct("greedy", "fewest neighbours", "fewest options", "board")
    thinnest = min(orders, key=lambda order: frontier_widths(matrix, order).sum())
    return thinnest[thinnest < matrix.exact].astype(np.int32)
