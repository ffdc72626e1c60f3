"""A count that goes level by level, and *folds* isomorphic subproblems into one by adding weights.

A node is slow, since it needs a canonical form. But where there is much symmetry, the few nodes of
a level stand for billions. It can count to the end, or leave its weighted nodes to a quicker
engine.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from dlx._cover.engines.folding.kernel import BARREN, Remainder, branch, settle
from dlx._cover.engines.interface import Can, Engine, Walk
from dlx._cover.model.matrix import Indices, Matrix
from dlx._cover.model.parts import Ledger, Part, Solution
from dlx._cover.reasoning.orders import orders_of
from dlx._cover.reasoning.symmetry.canon import Canon
from dlx._cover.reasoning.symmetry.graph import Graph
from dlx._cover.reasoning.widths import frontier_widths
from dlx.limits import Memory

_SPARE_BYTES = 1 << 22
_NODE_BYTES = 500  # besides its form and decisions
_PATIENCE = 3000  # work for each edge, after which a form that may not be canonical will do
_STEP, _WORK_PER_NODE = 2_000_000, 12_000
_HUGE = 1e100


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
        self.root_order = math.inf
        """How many symmetries its first node has, once that is known."""
        self._memory, self._room = memory, 0
        weight = math.gcd(*(part.weight for part in parts)) or 1
        self.part, self.done = Part(weight=weight, share=sum(part.share for part in parts)), False
        self.found = self.nodes = self.work = self._bytes = self._other_work = 0
        self._matrix, graph = matrix, Graph.of(matrix)
        self._canon, self._patience = Canon(graph), _PATIENCE * len(graph.neighbours)
        self._remainder = Remainder(matrix, graph, self._canon)
        self._given, self._is_ordered = list(parts), False
        self._unseen: list[_Node] = []
        self._levels: dict[int, dict[bytes, _Node]] = {}  # by the options left, and then by form
        self._steps = self._run()

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        pause_at, live = self.work + work, self._remainder.propagator.live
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
            take, omit = (
                np.flatnonzero(self._matrix.among(each)) for each in (part.take, part.omit)
            )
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
            live = r.propagator.live
            self._latest = [self._matrix.option_numbers[live.taken[: live.taken_count]].tolist()]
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


ENGINE = Folds
