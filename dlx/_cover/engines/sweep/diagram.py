"""All the solutions at once, as a decision diagram that a sweep can draw in place of counting.

A *node* is a family of partial solutions: those of one earlier node with its option added, and
those of another earlier node as they are.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from dlx._cover.engines.limbs import LIMB, LIMB_BITS, add, add_multiple, limbs_of, value_of
from dlx._cover.engines.tree import NO_OPTION
from dlx._cover.model.matrix import Indices, Ints, Words
from dlx._cover.model.parts import Solution
from dlx.jit import Constant, Struct, inline, kernel
from dlx.limits import Limits

NOTHING, EMPTY_SOLUTION = 0, 1  # the first two nodes
_OPTION, _TAKEN, _OTHERS, FIELDS = range(4)
_NODES_AT_ONCE = 400_000
_NO_COST = 1 << 62


class Drawing(Struct):
    """A diagram in the making. Once it is full, it only counts the nodes that it would need."""

    nodes: Indices
    size: int  # 0 if it is not in use
    kept: int  # its size when the current layer began

    def __init__(self, room: int = 0):
        super().__init__()
        self.nodes, self.size = np.zeros(FIELDS * room, np.int32), min(room, 2)


@inline
def new_node(d: Drawing, option: int, taken: int, others: int) -> int:
    if not is_full(d):
        at = FIELDS * d.size
        d.nodes[at + _OPTION], d.nodes[at + _TAKEN], d.nodes[at + _OTHERS] = option, taken, others
        d.size += 1
    return d.size - 1


@inline
def union(d: Drawing, one: int, other: int) -> int:
    return other if one == NOTHING else new_node(d, NO_OPTION, one, other)


@inline
def is_full(d: Drawing) -> bool:
    return d.size > 0 and FIELDS * d.size == len(d.nodes)


class Diagram:
    """`names` has each option's number in the whole problem."""

    def __init__(self, nodes: Indices, root: int, names: Ints, limits: Limits):
        self._walk, self._root = _Walk(), root
        self._walk.nodes = nodes[: FIELDS * max(root + 1, 2)]
        self._names, self._limits = names, limits

    def can_count(self, total: int) -> bool:
        """Whether the memory has room for the counts of its nodes, which it then claims."""
        size = self._walk.nodes.nbytes + 16 * (self._root + 1) * _limbs_for(total)
        return self._limits.memory.claim(self, size) == size

    def solutions(self, total: int, ranks: Sequence[int]) -> Iterator[Solution]:
        """Those at these places in an order of its own. `total` is their number."""
        w = self._counted(total)
        w.chosen = np.empty(len(self._names) + 1, np.int32)
        for rank in ranks:
            self._limits.check()
            w.rank = np.array(limbs_of(rank, w.limbs))
            yield self._names[w.chosen[: _follow(w, self._root)]].tolist()

    def frequencies(self, total: int) -> dict[int, int]:
        w = self._counted(total)
        w.above, w.uses = np.zeros_like(w.below), np.zeros(len(self._names) * w.limbs, np.int64)
        w.above[self._root * w.limbs] = 1
        self._each_node(_count_above, range(self._root, 1, -1))
        totals = map(value_of, w.uses.reshape(-1, w.limbs).tolist())
        return dict(zip(self._names.tolist(), totals, strict=True))

    def by_cost(self, costs: Words) -> Iterator[tuple[int, Solution]]:
        """From the cheapest up. The costs are by its own options, and their sums must fit."""
        w = self._walk
        w.costs, w.below = costs, np.zeros(len(w.nodes) // FIELDS, np.int64)
        w.below[NOTHING] = _NO_COST
        self._each_node(_find_least, range(2, self._root + 1))
        least, nodes = w.below.data, w.nodes.data
        # Each entry is a least total, a node, and the options above it as a linked list.
        heap: list[Any] = [(least[self._root], self._root, 0, None)] if self._root else []
        serial = 0
        while heap:
            self._limits.check()
            total, node, _, above = heapq.heappop(heap)
            while node != EMPTY_SOLUTION:
                option, taken, others = nodes[FIELDS * node : FIELDS * (node + 1)]
                if others != NOTHING:  # a union: go the cheaper way, and note the other
                    taken, others = sorted((taken, others), key=least.__getitem__)
                    dearer, serial = total + least[others] - least[taken], serial + 1
                    heapq.heappush(heap, (dearer, others, serial, above))
                node, above = taken, above if option == NO_OPTION else (option, above)
            yield total, self._names[[*_unlinked(above)]].tolist()

    def _counted(self, total: int) -> "_Walk":
        w = self._walk
        w.limbs = _limbs_for(total)
        w.below = np.zeros(len(w.nodes) // FIELDS * w.limbs, np.int64)
        w.below[EMPTY_SOLUTION * w.limbs] = 1
        self._each_node(_count_below, range(2, self._root + 1))
        return w

    def _each_node(self, step: Callable[..., Any], nodes: range) -> None:
        at_once = _NODES_AT_ONCE // max(self._walk.limbs, 1) ** 2 + 1
        for start in range(0, len(nodes), at_once):
            self._limits.check()
            some = nodes[start : start + at_once]
            step(self._walk, some.start, some.stop)


def _limbs_for(total: int) -> int:
    """Only a node that leads to no solution can have more, and its count is never used."""
    return total.bit_length() // LIMB_BITS + 1


def _unlinked(options: Any) -> Iterator[int]:
    while options:
        option, options = options
        yield option


class _Walk(Struct):
    nodes: Indices
    limbs: Constant
    below: Words  # by node: its partial solutions, or their least cost
    above: Words  # and the ways to finish them
    uses: Words  # by option
    costs: Words
    rank: Words
    chosen: Indices


@kernel
def _count_below(w: _Walk, start: int, stop: int) -> None:
    for node in range(start, stop):
        for field in (_TAKEN, _OTHERS):
            add(w.below, node * w.limbs, w.below, w.nodes[FIELDS * node + field] * w.limbs, w.limbs)


@kernel
def _count_above(w: _Walk, start: int, stop: int) -> None:
    """An option is used in as many ways as lead to its node, times those that go on from it."""
    limbs = w.limbs
    for node in range(start, stop, -1):
        option, taken = w.nodes[FIELDS * node + _OPTION], w.nodes[FIELDS * node + _TAKEN]
        add(w.above, taken * limbs, w.above, node * limbs, limbs)
        add(w.above, w.nodes[FIELDS * node + _OTHERS] * limbs, w.above, node * limbs, limbs)
        for limb in range(limbs if option != NO_OPTION else 0):
            ways = w.above[node * limbs + limb]
            if ways:
                to = option * limbs + limb
                add_multiple(w.uses, to, w.below, taken * limbs, limbs - limb, ways)


@kernel
def _find_least(w: _Walk, start: int, stop: int) -> None:
    for node in range(start, stop):
        option, taken = w.nodes[FIELDS * node + _OPTION], w.nodes[FIELDS * node + _TAKEN]
        cost = w.below[taken] + (w.costs[option] if option != NO_OPTION else 0)
        w.below[node] = min(cost, w.below[w.nodes[FIELDS * node + _OTHERS]])


@kernel
def _follow(w: _Walk, node: int) -> int:
    """Choose the options of the solution at `rank`, and return their number."""
    count = 0
    while node != EMPTY_SOLUTION:
        option, taken = w.nodes[FIELDS * node + _OPTION], w.nodes[FIELDS * node + _TAKEN]
        if _is_within(w, taken):
            w.chosen[count], count, node = option, count + (option != NO_OPTION), taken
        else:
            borrow = 0
            for limb in range(w.limbs):
                borrow += w.rank[limb] - w.below[taken * w.limbs + limb]
                w.rank[limb], borrow = borrow & LIMB, borrow >> LIMB_BITS
            node = w.nodes[FIELDS * node + _OTHERS]
    return count


@inline
def _is_within(w: _Walk, node: int) -> bool:
    borrow = 0
    for limb in range(w.limbs):
        borrow = borrow + w.rank[limb] - w.below[node * w.limbs + limb] >> LIMB_BITS
    return borrow < 0
