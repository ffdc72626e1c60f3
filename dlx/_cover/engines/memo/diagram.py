"""All the solutions at once, as a decision diagram that the memo's search leaves behind.

A *node* is a family of solutions: those that take its option and go on as one earlier node, and
those of another earlier node. Counts are in limbs of 31 bits, so that their products fit a word.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from dlx._cover.engines.first_fit.path import take_next_option
from dlx._cover.engines.memo import MEMO_BYTES, Memo
from dlx._cover.engines.memo.cache import GrowingCache
from dlx._cover.engines.memo.kernel import Remembering, enter_node, note_count
from dlx._cover.engines.stack import NO_OPTION, has_branch, is_running, is_spent
from dlx._cover.model.matrix import Indices, Ints, Words
from dlx._cover.model.parts import Part, Solution
from dlx.jit import Constant, Struct, inline, kernel
from dlx.limits import Limits

_NOTHING, _EMPTY_SOLUTION = 0, 1  # the first two nodes
_OPTION, _TAKEN, _OTHERS, _FIELDS = 0, 1, 2, 3
_BITS = 31
_MASK = (1 << _BITS) - 1
_STEP, _NODES_AT_ONCE, _FIRST_NODES = 5_000_000, 200_000, 1 << 16


class Diagram:
    def __init__(self, engine: Memo, nodes: Indices, total: int, limits: Limits):
        self._engine, self._limits = engine, limits
        self._sums = _Sums(nodes, _limbs_for(total))
        self._each_node(_count_below, range(2, self._sums.count))

    @classmethod
    def build(cls, engine: Memo, total: int, budget: float, limits: Limits) -> "Diagram | None":
        """None if it takes more than that work, or too much memory. `total` must not be 0."""
        cache, s = GrowingCache(engine.tables, MEMO_BYTES), _Building(engine)
        most = MEMO_BYTES // (4 * _FIELDS + 8 * _limbs_for(total))
        while s.level >= 0:
            limits.check()
            if s.work > budget or s.size > most:
                return None
            if s.size + len(s.mark) > len(s.diagram) // _FIELDS:
                s.grow()
            if not cache.make_room():
                s.cache, s.pause_at = cache.rows, s.work + min(_STEP, cache.longest_step)
                _build(s)
        limits.nodes += s.nodes
        return cls(engine, s.diagram[: _FIELDS * s.size], total, limits)

    def solutions(self, ranks: Sequence[int]) -> Iterator[Solution]:
        """The solutions at these places, in the order of the search."""
        sums, names = self._sums, self._engine.matrix.option_numbers
        sums.chosen = np.empty(len(names) + 1, np.int32)
        for rank in ranks:
            self._limits.check()
            sums.rank[:] = [rank >> _BITS * limb & _MASK for limb in range(sums.limbs)]
            yield names[sums.chosen[: _follow(sums)]].tolist()

    def frequencies(self) -> dict[int, int]:
        """By the whole problem's option."""
        sums, names = self._sums, self._engine.matrix.option_numbers.tolist()
        sums.above = np.zeros_like(sums.below)
        sums.above[-sums.limbs] = 1
        sums.uses = np.zeros((len(names) + 1) * sums.limbs, np.int64)
        self._each_node(_count_above, range(sums.count - 1, 1, -1))
        rows: Ints = sums.uses.reshape(-1, sums.limbs)[1:]
        totals = (sum(limb << _BITS * k for k, limb in enumerate(row)) for row in rows.tolist())
        return dict(zip(names, totals, strict=True))

    def _each_node(self, step: Callable[..., Any], nodes: range) -> None:
        at_once = _NODES_AT_ONCE // self._sums.limbs**2 + 1
        for start in range(0, len(nodes), at_once):
            self._limits.check()
            some = nodes[start : start + at_once]
            step(self._sums, some.start, some.stop)


def _limbs_for(total: int) -> int:
    return total.bit_length() // _BITS + 1


class _Building(Remembering):
    """In place of a count, the cache holds a node."""

    diagram: Indices
    size: int

    def __init__(self, engine: Memo):
        super().__init__(engine.matrix, Part(), engine.tables)
        self.diagram, self.size = np.zeros(_FIELDS * _FIRST_NODES, np.int32), 2

    def grow(self) -> None:
        old, self.diagram = self.diagram, np.empty(4 * len(self.diagram), np.int32)
        self.diagram[: _FIELDS * self.size] = old[: _FIELDS * self.size]


@kernel
def _build(s: _Building) -> None:
    """The last node is the whole."""
    while is_running(s) and _FIELDS * (s.size + len(s.mark)) <= len(s.diagram):
        enter_node(s)
        while is_spent(s):
            note_count(s)
            _add_node(s)
            s.level -= 1
        if has_branch(s):
            take_next_option(s)


@inline
def _add_node(s: _Building) -> None:
    sums, level, at = s.cache.sums, s.level, _FIELDS * s.size
    if sums[level] != _NOTHING:
        s.diagram[at + _OPTION] = s.current[level - 1] if level else NO_OPTION
        s.diagram[at + _TAKEN] = sums[level]
        s.diagram[at + _OTHERS] = sums[level - 1] if level else _NOTHING
        sums[max(level - 1, 0)], s.size = s.size, s.size + 1


class _Sums(Struct):
    diagram: Indices
    count: Constant  # of nodes
    limbs: Constant
    below: Indices  # by node: its solutions
    above: Indices  # and the ways to come to it
    uses: Words  # by option, after one for NO_OPTION; its limbs may pass 31 bits
    rank: Words
    chosen: Indices

    def __init__(self, diagram: Indices, limbs: int):
        super().__init__()
        self.diagram, self.count, self.limbs = diagram, len(diagram) // _FIELDS, limbs
        self.below, self.rank = np.zeros(self.count * limbs, np.int32), np.zeros(limbs, np.int64)
        self.below[_EMPTY_SOLUTION * limbs] = 1


@inline
def _add(s: _Sums, numbers: Indices, to: int, node: int) -> None:
    carry = 0
    for limb in range(s.limbs):
        carry += numbers[to * s.limbs + limb] + numbers[node * s.limbs + limb]
        numbers[to * s.limbs + limb], carry = carry & _MASK, carry >> _BITS


@kernel
def _count_below(s: _Sums, start: int, stop: int) -> None:
    for node in range(start, stop):
        _add(s, s.below, node, s.diagram[_FIELDS * node + _TAKEN])
        _add(s, s.below, node, s.diagram[_FIELDS * node + _OTHERS])


@kernel
def _count_above(s: _Sums, start: int, stop: int) -> None:
    """An option is used in as many ways as lead to its node, times those that go on from it."""
    limbs = s.limbs
    for node in range(start, stop, -1):
        taken, uses = s.diagram[_FIELDS * node + _TAKEN], s.diagram[_FIELDS * node + _OPTION] + 1
        _add(s, s.above, taken, node)
        _add(s, s.above, s.diagram[_FIELDS * node + _OTHERS], node)
        for one in range(limbs):
            ways, carry = s.above[node * limbs + one], 0
            for other in range(limbs - one if ways else 0):
                carry += ways * s.below[taken * limbs + other]
                s.uses[uses * limbs + one + other] += carry & _MASK
                carry >>= _BITS


@kernel
def _follow(s: _Sums) -> int:
    """Choose the options of the solution at `rank`, and return their number."""
    node, count = s.count - 1, 0
    while node != _EMPTY_SOLUTION:
        option, taken = s.diagram[_FIELDS * node + _OPTION], s.diagram[_FIELDS * node + _TAKEN]
        if _is_within(s, taken):
            s.chosen[count], count, node = option, count + (option != NO_OPTION), taken
        else:
            borrow = 0
            for limb in range(s.limbs):
                borrow += s.rank[limb] - s.below[taken * s.limbs + limb]
                s.rank[limb], borrow = borrow & _MASK, borrow >> _BITS
            node = s.diagram[_FIELDS * node + _OTHERS]
    return count


@inline
def _is_within(s: _Sums, node: int) -> bool:
    borrow = 0
    for limb in range(s.limbs):
        borrow = borrow + s.rank[limb] - s.below[node * s.limbs + limb] >> _BITS
    return borrow < 0
