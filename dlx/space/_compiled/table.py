"""A* on a table of all the states reached. With no heuristic, it is breadth-first search.

A node is a state with the moves that led to it. Open nodes wait in a linked list for each outlook,
which is their depth plus their estimate. A state that is reached in fewer moves gets a new node.
"""

import numpy as np
from numpy.typing import NDArray

from dlx.jit import Constant, Struct, inline, kernel
from dlx.jit.memory import call_kernel, prefetch
from dlx.jit.words import mix
from dlx.space._compiled.expanding import DEAD_END, ESTIMATE, MOVE, ONWARD, STATE, Records

PAUSED, FOUND, DONE, FULL = 0, 1, 2, 3
"""How a kernel ends, unless it gives the trouble that `expand` had."""
IS_GOAL, IS_STALE, LEADS_TO_GOAL = 1, 2, 4
NONE = -1
BATCH = 32
"""So many nodes are expanded together, so that their waits for memory overlap."""
LOW = (1 << 32) - 1

_HASH = MOVE  # a record's move is not needed here, and gives up its place


class Table(Struct):
    records: Records
    expand: Constant
    width: Constant
    nodes: NDArray[np.int64]
    """For each, its depth above its parent in one word, and then its state."""
    links: NDArray[np.int32]
    marks: NDArray[np.uint8]
    slots: NDArray[np.int64]
    """Open addressing: the top of a state's hash, above its node plus 1."""
    heads: NDArray[np.int32]
    ends: NDArray[np.int64]
    """Of the records of each node in the batch."""
    count: int
    hashed: int
    """The nodes that have been entered in `slots` since it last grew."""
    linked: int
    bound: int
    last_bound: int
    goal: int
    expanded: int


@kernel
def search(t: Table, budget: int) -> int:
    """It pauses at each goal. Set `last_bound` to that goal's depth to find the other nearest."""
    for _ in range(budget):
        node = t.heads[t.bound]
        if t.hashed < t.count:
            _enter_again(t)
        elif node == NONE:
            if t.bound >= t.last_bound:
                return DONE
            t.bound += 1
        elif t.marks[node]:
            t.heads[t.bound] = t.links[node]
            if t.marks[node] == IS_GOAL:
                t.goal = node
                return FOUND
        else:
            news = _open_children(t)
            if news != PAUSED:
                return news
    return PAUSED


@inline
def _open_children(t: Table) -> int:
    """Of a batch from the head of the list. Any trouble is left until it is the first node's."""
    r, size, start = t.records, STATE + t.width, 2 * t.width
    first, taken, end = t.heads[t.bound], 0, start
    while taken < BATCH and t.heads[t.bound] != NONE and not t.marks[t.heads[t.bound]]:
        node = t.heads[t.bound]
        following = _expand(t, node, end)
        if following < 0 or not _has_room(t, node, end, following):
            if taken:
                break
            return following if following < 0 else FULL
        t.heads[t.bound] = t.links[node]
        t.ends[taken], taken, end = following, taken + 1, following
    for at in range(start, end, size):
        known = t.slots[r.words[at + _HASH] & len(t.slots) - 1] & LOW
        prefetch(t.nodes, max(known - 1, 0) * (t.width + 1))
    for k in range(taken):
        depth = _depth(t, first) + 1
        for at in range(start, t.ends[k], size):
            if r.words[at + ESTIMATE] < DEAD_END:
                _reach(t, at, first, depth)
        first, start = t.links[first], t.ends[k]
    return PAUSED


@inline
def _has_room(t: Table, node: int, start: int, end: int) -> bool:
    """For the batch's records so far. It hashes the new ones as it looks them over."""
    r, size, farthest = t.records, STATE + t.width, 0
    for at in range(start, end, size):
        farthest = max(farthest, r.words[at + ESTIMATE] & DEAD_END - 1)
        r.words[at + _HASH] = _hash(t, r.words, at + STATE)
        prefetch(t.slots, r.words[at + _HASH] & len(t.slots) - 1)
    has_nodes = end - 2 * t.width <= (len(t.links) - t.count) * size
    return has_nodes and _depth(t, node) + 1 + farthest < len(t.heads)


@inline
def _reach(t: Table, at: int, parent: int, depth: int) -> None:
    r, node, tag = t.records, t.count, t.records.words[at + _HASH]
    slot = _slot_of(t, tag, r.words, at + STATE)
    if t.slots[slot]:
        known = (t.slots[slot] & LOW) - 1
        if _depth(t, known) <= depth:
            return
        t.marks[known] |= IS_STALE
    t.slots[slot] = tag & ~LOW | node + 1
    t.nodes[node * (t.width + 1)] = depth << 32 | parent
    for k in range(t.width):
        t.nodes[_state(t, node) + k] = r.words[at + STATE + k]
    t.marks[node] = 0 if r.words[at + ESTIMATE] else IS_GOAL
    outlook = max(t.bound, depth + r.words[at + ESTIMATE])  # a heuristic need not be consistent
    t.links[node], t.heads[outlook] = t.heads[outlook], node
    t.count = t.hashed = node + 1
    if t.goal == NONE:
        t.last_bound = max(t.last_bound, outlook)


@kernel
def mark_shortest(t: Table, budget: int) -> int:
    """Back from the goals, which are marked. The lists, now emptied, are reused for the depths."""
    r, start = t.records, 2 * t.width
    for _ in range(budget):
        if t.linked < t.count:
            depth = _depth(t, t.linked)
            if depth <= t.bound and not t.marks[t.linked]:
                t.links[t.linked], t.heads[depth] = t.heads[depth], t.linked
            t.linked += 1
        elif t.bound < 0:
            return DONE
        elif t.heads[t.bound] == NONE:
            t.bound -= 1
        else:
            node = t.heads[t.bound]
            end = _expand(t, node, start)
            if end < 0:
                return end
            t.heads[t.bound] = t.links[node]
            for at in range(start + STATE, end, STATE + t.width):
                child = (t.slots[_slot_of(t, _hash(t, r.words, at), r.words, at)] & LOW) - 1
                if child != NONE and t.marks[child] & LEADS_TO_GOAL and _depth(t, child) > t.bound:
                    t.marks[node] = LEADS_TO_GOAL
    return PAUSED


@inline
def _expand(t: Table, node: int, target: int) -> int:
    r, width = t.records, t.width
    here, behind = _state(t, node), _state(t, t.nodes[node * (width + 1)] & LOW)
    for k in range(width):
        r.words[k], r.words[width + k] = t.nodes[here + k], t.nodes[behind + k]
    r.wanted, r.source, r.behind, r.target = ONWARD, 0, width, target
    t.expanded += 1
    return int(call_kernel(t.expand, r))


@inline
def _enter_again(t: Table) -> None:
    """A later node of a state takes the slot of an earlier one."""
    first, last = t.hashed, min(t.count, t.hashed + 4 * BATCH)
    for node in range(first, last):
        prefetch(t.slots, _hash(t, t.nodes, _state(t, node)) & len(t.slots) - 1)
    for node in range(first, last):
        tag = _hash(t, t.nodes, _state(t, node))
        t.slots[_slot_of(t, tag, t.nodes, _state(t, node))] = tag & ~LOW | node + 1
    t.hashed = last


@inline
def _depth(t: Table, node: int) -> int:
    return int(t.nodes[node * (t.width + 1)] >> 32)


@inline
def _state(t: Table, node: int) -> int:
    return node * (t.width + 1) + 1


@inline
def _hash(t: Table, words: NDArray[np.int64], at: int) -> int:
    tag = 0
    for k in range(t.width):
        tag = mix(tag, words[at + k])
    return tag


@inline
def _slot_of(t: Table, tag: int, words: NDArray[np.int64], at: int) -> int:
    """The slot that holds the state, or else the empty one where it belongs."""
    slot = tag & len(t.slots) - 1
    while t.slots[slot]:
        if not (t.slots[slot] ^ tag) & ~LOW:
            first, differ = _state(t, (t.slots[slot] & LOW) - 1), 0
            for k in range(t.width):
                differ |= t.nodes[first + k] ^ words[at + k]
            if not differ:
                break
        slot = slot + 1 & len(t.slots) - 1
    return slot
