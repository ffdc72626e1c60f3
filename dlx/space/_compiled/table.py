"""A* on a table of all the states reached. With no heuristic, it is breadth-first search.

A node is a state with the moves that led to it. Open nodes wait in a linked list for each outlook,
which is their depth plus their estimate. A state that is reached in fewer moves gets a new node.
"""

import numpy as np
from numpy.typing import NDArray

from dlx.jit import Constant, Struct, inline, kernel, lanes, trailing_zeros
from dlx.jit.lanes import LANES
from dlx.jit.words import call_kernel, mix, prefetch, without_lowest
from dlx.space._compiled.expanding import DEAD_END, ESTIMATE, MOVE, ONWARD, STATE, Records

PAUSED, FOUND, DONE, FULL = 0, 1, 2, 3
"""How a kernel ends, unless it gives the trouble that `expand` had."""
IS_GOAL, IS_STALE, LEADS_TO_GOAL = 1, 2, 4
NONE = -1
BATCH = 32  # so many nodes are expanded together, so that their waits for memory overlap
LOW = (1 << 32) - 1

_HASH = MOVE  # a record's move is not needed here, and gives up its place


class Table(Struct):
    records: Records
    expand: Constant
    width: Constant
    nodes: NDArray[np.int64]  # for each, its depth above its parent in one word, and then its state
    links: NDArray[np.int32]
    marks: NDArray[np.uint8]
    slots: NDArray[np.int32]
    """In buckets of one vector. A slot has a node plus 1, and the top of its hash above that."""
    node_mask: Constant
    heads: NDArray[np.int32]
    parents: NDArray[np.int64]
    ends: NDArray[np.int64]
    """The nodes of the batch that have children, and the end of each one's records."""
    farthest: int  # the largest estimate so far
    count: int
    hashed: int  # the nodes that have been entered in `slots` since it last grew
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
    """Of a batch from the head of the list. If they do not fit, the batch stays in the list."""
    r, size, start, head = t.records, STATE + t.width, 2 * t.width, t.heads[t.bound]
    end = _expand_batch(t, start)
    if t.heads[t.bound] == head:  # none was taken, so `end` is the first node's trouble
        return end
    for at in range(start, end, size):
        t.farthest = max(t.farthest, r.words[at + ESTIMATE] & DEAD_END - 1)
        r.words[at + _HASH] = _hash(t, r.words, at + STATE)
        prefetch(t.slots, _bucket(t, r.words[at + _HASH]))
    if t.bound + t.farthest >= len(t.heads):
        t.heads[t.bound] = head
        return FULL
    for at in range(start, end, size):
        bucket = _bucket(t, r.words[at + _HASH])
        alike = _alike(t, bucket, r.words[at + _HASH])
        if alike:
            prefetch(t.nodes, _state(t, _node_in(t, bucket + trailing_zeros(alike))))
    k, first = 0, start
    for at in range(start, end, size):
        is_next = at == t.ends[k]  # a loop for each parent would be mispredicted at its ends
        k, first = k + is_next, at if is_next else first
        child = first + t.ends[k] - size - at  # backwards, so that the first move heads its list
        if r.words[child + ESTIMATE] < DEAD_END:
            _reach(t, child, t.parents[k])
    return PAUSED


@inline
def _expand_batch(t: Table, start: int) -> int:
    """Gives the end of its records, or the first node's trouble. Any other's is left for later."""
    taken, end, most = 0, start, start + (len(t.links) - t.count) * (STATE + t.width)
    for tried in range(BATCH):
        node = t.heads[t.bound]
        if node == NONE or t.marks[node]:
            break
        following = _expand(t, node, end)
        if following < 0:
            return end if tried else following
        if following > most:
            return end if tried else FULL
        t.heads[t.bound], t.parents[taken], t.ends[taken] = t.links[node], node, following
        taken, end = taken + (following > end), following
    return end


@inline
def _reach(t: Table, at: int, parent: int) -> None:
    r, node, depth = t.records, t.count, _depth(t, parent) + 1
    tag = r.words[at + _HASH]
    slot = _slot_of(t, tag, r.words, at + STATE)
    known = _node_in(t, slot)
    if known != NONE:
        if _depth(t, known) <= depth:
            return
        t.marks[known] |= IS_STALE
    t.slots[slot] = _top(t, tag) | node + 1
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
                child = _node_in(t, _slot_of(t, _hash(t, r.words, at), r.words, at))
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
        prefetch(t.slots, _bucket(t, _hash(t, t.nodes, _state(t, node))))
    for node in range(first, last):
        tag = _hash(t, t.nodes, _state(t, node))
        t.slots[_slot_of(t, tag, t.nodes, _state(t, node))] = _top(t, tag) | node + 1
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
    bucket = _bucket(t, tag)
    while True:
        alike = _alike(t, bucket, tag)
        while alike:
            slot = bucket + trailing_zeros(alike)
            first, differ = _state(t, _node_in(t, slot)), 0
            for k in range(t.width):
                differ |= t.nodes[first + k] ^ words[at + k]
            if not differ:
                return slot
            alike = without_lowest(alike)
        used = trailing_zeros(~lanes.nonzero(lanes.load(t.slots, bucket)))
        if used < LANES:
            return bucket + used
        bucket = _bucket(t, bucket + LANES)


@inline
def _alike(t: Table, bucket: int, tag: int) -> int:
    """A bit for each slot in the bucket whose state may have this hash."""
    slots = lanes.load(t.slots, bucket)
    return int(lanes.nonzero(slots) & ~lanes.nonzero((slots & ~t.node_mask) - _top(t, tag)))


@inline
def _bucket(t: Table, tag: int) -> int:
    return tag & len(t.slots) - LANES


@inline
def _top(t: Table, tag: int) -> int:
    return tag >> 32 & ~t.node_mask


@inline
def _node_in(t: Table, slot: int) -> int:
    return int(t.slots[slot] & t.node_mask) - 1
