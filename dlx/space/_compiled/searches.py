"""Running the kernels in short slices, and reading paths off what they leave."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from dlx.jit import Constant, Struct, inline, kernel
from dlx.jit.lanes import LANES
from dlx.jit.words import call_kernel, paged_zeros
from dlx.limits import Limits, clock
from dlx.space._compiled import table
from dlx.space._compiled.expanding import DEAD_END, ESTIMATE, MOVE, ONWARD, STATE, Records
from dlx.space._compiled.space import Compiled
from dlx.space._compiled.table import DONE, FOUND, FULL, LEADS_TO_GOAL, NONE, PAUSED, Table
from dlx.space._paths import count_shortest_paths, shortest_paths
from dlx.space._protocol import overestimate, state_limit, too_many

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
    beyond: int  # the least outlook that was past the bound, or 0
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


Path = tuple[int, ...]
_Kind = TypeVar("_Kind", Table, Descent)

_SLICE = 0.01  # seconds
_MOST_NODES = 2**31 - 2


class _Runner:
    """Moves may be of any cost in time, so the budget of a slice follows the clock."""

    def __init__(self, space: Compiled, limits: Limits):
        self.expander, self.limits, self._budget = space._expander, limits, 16
        self.estimate = self.expander.estimate(space.start)

    def new(self, kind: type[_Kind]) -> _Kind:
        """Its kernels are compiled once for each width of state."""
        struct = kind(width=self.expander.width)
        struct.records, struct.width = self.expander.records(), self.expander.width
        struct.expand = self.expander.address
        return struct

    def run(self, step: Callable[[Any, int], int], struct: Table | Descent) -> int:
        """Until it has news."""
        while True:
            self.limits.check()
            started, struct.expanded = clock(), 0
            news = step(struct, self._budget)
            self.limits.nodes += struct.expanded
            if news < 0:
                self.expander.mend(struct.records, news)
            elif news != PAUSED:
                return news
            elif clock() - started < _SLICE:
                self._budget += self._budget
            else:
                self._budget = max(1, self._budget // 2)


def deepening_paths(space: Compiled, limits: Limits) -> Iterator[Path]:
    runner = _Runner(space, limits)
    d, has_found = runner.new(Descent), False
    size, d.sieve = runner.expander.size, np.zeros(1 << SIEVE_BITS, np.int32)
    d.records.words[ESTIMATE], d.records.words[STATE:size] = runner.estimate, space.start
    d.bound = runner.estimate
    while runner.estimate < DEAD_END and not has_found:
        if d.bound > state_limit(space):
            raise too_many(state_limit(space))
        d.cursors, d.ends = np.zeros(d.bound + 2, np.int64), np.full(d.bound + 2, size, np.int64)
        limits.bound, d.beyond = d.bound, 0
        while runner.run(descend, d) == FOUND:
            places = [*d.cursors[: d.depth], d.cursors[d.depth] - size]
            if d.depth < d.bound:
                goal = d.records.words[places[-1] + STATE : places[-1] + size]
                raise overestimate(runner.expander.state_in(goal.tolist()))
            has_found = True
            yield tuple(int(d.records.words[at + MOVE]) for at in places[1:])
        if not d.beyond:
            return
        d.bound = d.beyond


class TableSearch:
    """The first path comes straight from the table.

    For the others, a second pass marks the states that lie on a shortest path. Those are few, and
    the plain search lists or counts the paths through them.
    """

    def __init__(self, space: Compiled, limits: Limits):
        self._space, self._limits, self._runner = space, limits, _Runner(space, limits)
        self._most = min(state_limit(space), _MOST_NODES)
        t = self._table = self._runner.new(Table)
        t.nodes, t.links = np.append(0, space.start), np.full(1, NONE, np.int32)
        t.marks, t.count, t.goal = np.zeros(1, np.uint8), 1, NONE
        t.parents, t.ends = np.zeros((2, table.BATCH), np.int64)
        self._clear_slots()
        t.bound = t.last_bound = self._runner.estimate % DEAD_END
        t.heads = np.full(t.bound + 2, NONE, np.int32)
        if self._runner.estimate < DEAD_END:
            t.heads[t.bound], t.marks[0] = 0, 0 if self._runner.estimate else table.IS_GOAL

    def paths(self) -> Iterator[Path]:
        if self._next_goal():
            yield (first := self._path_to(self._table.goal))
            paths = shortest_paths(self._narrowed(), self._limits)
            yield from iter(paths.__next__, first)  # up to the one that is known
            yield from paths

    def count(self) -> int:
        return count_shortest_paths(self._narrowed(), self._limits) if self._next_goal() else 0

    def _next_goal(self) -> bool:
        t = self._table
        while (news := self._runner.run(table.search, t)) == FULL:
            self._limits.bound = t.bound
            self._grow()
        if news == DONE:
            return False
        if self._depth(t.goal) < t.bound:
            raise overestimate(self._state(t.goal))
        t.marks[t.goal] |= LEADS_TO_GOAL
        t.last_bound = t.bound
        return True

    def _grow(self) -> None:
        """For the records that did not fit: there are too many, or one looks too far ahead."""
        t = self._table
        if t.bound + t.farthest >= len(t.heads):
            t.heads = np.concatenate([t.heads, np.full(t.bound + t.farthest, NONE, np.int32)])
            return
        if len(t.links) >= self._most:
            raise too_many(self._most)
        room = min(self._most, max(1024, 4 * len(t.links)))
        t.nodes = _longer(t.nodes, room * (t.width + 1))
        t.links, t.marks = _longer(t.links, room), _longer(t.marks, room)
        self._clear_slots()

    def _clear_slots(self) -> None:
        """They are at most two thirds full when all room for nodes is used."""
        t, room = self._table, len(self._table.links)
        slots = max(1 << (3 * room // 2).bit_length(), LANES)
        t.slots, t.hashed = paged_zeros(slots, np.int32), 0
        t.node_mask = (1 << room.bit_length()) - 1

    def _state(self, node: int) -> Any:
        return self._runner.expander.state_in(self._node(node)[1:])

    def _depth(self, node: int) -> int:
        return self._node(node)[0] >> 32

    def _node(self, node: int) -> list[int]:
        size = self._table.width + 1
        return list(map(int, self._table.nodes[node * size : (node + 1) * size]))

    def _path_to(self, node: int) -> Path:
        nodes = [node]
        while nodes[-1]:
            self._limits.check()
            nodes.append(self._node(nodes[-1])[0] & table.LOW)
        path = []
        for here, there in pairwise(map(self._state, reversed(nodes))):
            self._limits.check()
            path.append(next(move for move, state in self._space.moves(here) if state == there))
        return tuple(path)

    def _narrowed(self) -> "_Narrowed":
        t = self._table
        while self._next_goal():
            pass
        t.heads[:], t.bound = NONE, t.bound - 1
        self._runner.run(table.mark_shortest, t)
        depths = {}
        for node in map(int, np.flatnonzero(t.marks[: t.count] & LEADS_TO_GOAL)):
            self._limits.check()
            depths[self._state(node)] = self._depth(node)
        return _Narrowed(self._space, depths)


def _longer(array: NDArray[Any], length: int) -> NDArray[Any]:
    """The new part takes no memory until it is used."""
    grown = paged_zeros(length, array.dtype)
    grown[: len(array)] = array
    return grown


class _Narrowed:
    """A space of only the moves that lie on its shortest paths."""

    def __init__(self, space: Compiled, depths: dict[Any, int]):
        self.start, self.max_states = space.start, len(depths)
        self._space, self._depths, self._length = space, depths, max(depths.values())

    def moves(self, state: Any) -> list[tuple[int, Any]]:
        depth = self._depths[state] + 1
        return [step for step in self._space.moves(state) if self._depths.get(step[1]) == depth]

    def is_goal(self, state: Any) -> bool:
        return self._depths[state] == self._length
