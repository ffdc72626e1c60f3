"""Shrinking a problem before its search. Solutions and option numbers stay as they are.

An option is *blocked* if it conflicts with every way to cover some item. Dropping it may force
moves and block others, so this goes on to a fixed point, looking again only at items that have
lost options.
"""

from typing import NamedTuple

import numpy as np

from dlx._cover.model.matrix import Flags, Indices, Matrix, Words
from dlx._cover.reasoning.entries import Entries
from dlx._cover.reasoning.propagation import DORMANT_BIT, NONE, Live, hide, next_live, propagate
from dlx.jit import Struct, inline, kernel, routine
from dlx.limits import Limits

_STEP = 5_000_000  # work between looks at the clock
_WORK_PER_DROPPED = 200  # times that of hiding it
_STRIDE = 7919  # a prime


class _Columns(Entries):
    first: Indices  # by item, an index into the next two
    options: Indices
    entries: Indices
    is_implied: Flags

    def __init__(self, matrix: Matrix):
        super().__init__(matrix)
        (self.first, self.options), self.entries = matrix.columns, matrix.by_item
        self.is_implied = np.zeros(matrix.width, np.bool_)


@kernel
def _mark_implied(c: _Columns) -> None:
    """Exact items with an earlier twin, and secondary ones on which no solution could conflict."""
    for item in range(len(c.is_implied)):
        if _size(c, item) and not c.exact <= item < c.primary:
            c.is_implied[item] = _has_one_color(c, item) or _is_within_another(c, item)


@inline
def _size(c: _Columns, item: int) -> int:
    return int(c.first[item + 1] - c.first[item])


@inline
def _has_one_color(c: _Columns, item: int) -> bool:
    color = c.values[c.entries[c.first[item]]]
    if item < c.primary or color == 0:
        return False
    at = c.first[item]
    while at < c.first[item + 1] and c.values[c.entries[at]] == color:
        at += 1
    return bool(at == c.first[item + 1])


@inline
def _is_within_another(c: _Columns, item: int) -> bool:
    """Whether all its options share an exact item, which is then among its first option's."""
    option = c.options[c.first[item]]
    for entry in range(c.starts[option], c.starts[option + 1]):
        other = c.items[entry]
        may_be = item >= c.primary or (other < item and _size(c, other) == _size(c, item))
        if other < c.exact and may_be and _includes(c, other, item):
            return True
    return False


@inline
def _includes(c: _Columns, other: int, item: int) -> bool:
    for at in range(c.first[item + 1] - 1, c.first[item], -1):
        entry, end = c.starts[c.options[at]], c.starts[c.options[at] + 1]
        while entry < end and c.items[entry] != other:
            entry += 1
        if entry == end:
            return False
    return True


class Reduction(NamedTuple):
    matrix: Matrix
    work: int
    is_finished: bool


def reduce(matrix: Matrix, budget: float, limits: Limits) -> Reduction:
    """As far as the budget of work allows, and further for as long as that bears fruit."""
    r = _Reducer(matrix)
    live = r.live
    while True:
        limits.check()
        r.pause_at = live.work + int(min(budget + 1, _STEP))
        is_finished = _drop_blocked(r)
        earned = _WORK_PER_DROPPED * live.option_work * live.hidden_count
        if is_finished or live.work >= budget + earned:
            break
    dropped = np.full(matrix.height, r.is_impossible, np.bool_)
    if not r.is_impossible:
        dropped[live.hidden[: live.hidden_count]] = True
        dropped[live.taken[: live.taken_count]] = False
    if dropped.any():
        matrix = matrix.without(dropped, np.zeros(matrix.width, np.bool_))
    limits.check()
    columns = _Columns(matrix)
    _mark_implied(columns)
    if columns.is_implied.any():
        matrix = matrix.without(np.zeros(matrix.height, np.bool_), columns.is_implied)
    set_up_work = 200_000 + 40 * len(matrix.items)
    return Reduction(matrix, 2 * live.work + set_up_work, is_finished)


class _Reducer(Struct):
    live: Live
    pause_at: int
    is_impossible: int
    due: Indices  # a ring of the exact items to look at
    due_start: int
    due_end: int
    is_due: Flags
    noticed: int  # the trail's height up to which they have been listed

    stamp: int  # rises with each item and each of its options, so that no mark needs clearing
    ways: Indices  # the live options of the item at hand
    suspects: Indices  # the options that conflict with all those seen so far
    listed_at: Words  # by option
    used_at: Words  # by item: when the option at hand was seen to use it up
    color: Indices  # and in which colour, if any

    def __init__(self, matrix: Matrix):
        super().__init__()
        self.live = Live(matrix)
        self.due, self.due_end = np.arange(matrix.exact + 1, dtype=np.int32), matrix.exact
        self.is_due = np.ones(matrix.exact, np.bool_)
        self.ways, self.suspects = np.empty((2, matrix.height + 1), np.int32)
        self.listed_at = np.zeros(matrix.height, np.int64)
        self.used_at = np.zeros(matrix.width, np.int64)
        self.color = np.empty(matrix.width, np.int32)


@kernel
def _drop_blocked(r: _Reducer) -> bool:
    """Returns whether it has come to the end."""
    live = r.live
    while live.work < r.pause_at:
        if propagate(r.live) != NONE:
            r.is_impossible = True
            return True
        _notice_losses(r)
        if r.due_start == r.due_end:
            return True
        item = r.due[r.due_start]
        r.due_start, r.is_due[item] = (r.due_start + 1) % len(r.due), False
        if live.spare[item] < DORMANT_BIT:
            for index in range(_find_blocked(r, item)):
                hide(live, r.suspects[index])
    return False


@inline
def _notice_losses(r: _Reducer) -> None:
    live = r.live
    for index in range(r.noticed, live.hidden_count):
        option = live.hidden[index]
        for entry in range(live.starts[option], live.starts[option + 1]):
            item = live.items[entry]
            if item < live.exact and not r.is_due[item]:
                r.due[r.due_end], r.is_due[item] = item, True
                r.due_end = (r.due_end + 1) % len(r.due)
    live.work += live.option_work * (live.hidden_count - r.noticed)
    r.noticed = live.hidden_count


@inline
def _find_blocked(r: _Reducer, item: int) -> int:
    """List as suspects the options that leave an item uncoverable, and return their number."""
    live = r.live
    r.stamp += 1
    ways = _list_slots(r, r.ways, 0, live.first_slot[item], live.first_slot[item + 1])
    first = _shortest(r, ways)
    suspects = _list_conflicts(r, r.ways[first], item)
    # Options that lie far apart in the list have least in common, which ends this soonest.
    stride = _STRIDE if ways % _STRIDE else 1
    for turn in range(1, ways):
        if suspects == 0:
            break
        suspects = _keep_conflicts(r, r.ways[(first + turn * stride) % ways], suspects)
    return suspects


@inline
def _shortest(r: _Reducer, ways: int) -> int:
    starts, best, least = r.live.starts, 0, 1 << 62
    for index in range(ways):
        length = starts[r.ways[index] + 1] - starts[r.ways[index]]
        if length < least:
            best, least = index, length
    return best


@routine
def _list_slots(r: _Reducer, options: Indices, count: int, start: int, end: int) -> int:
    """Add the live options of some slots to a list, but for those listed since the last stamp."""
    live = r.live
    slot = next_live(live, start, end)
    while slot < end:
        option = options[count] = live.option[slot]
        count += r.listed_at[option] != r.stamp
        r.listed_at[option] = r.stamp
        slot = next_live(live, slot + 1, end)
    live.work += 10 + 2 * (end - start)
    return count


@inline
def _uses_up(live: Live, entry: int) -> bool:
    item = live.items[entry]
    return bool(item >= live.primary or live.values[entry] >= live.room[item])


@inline
def _list_conflicts(r: _Reducer, option: int, own_item: int) -> int:
    live, count = r.live, 0
    for entry in range(live.starts[option], live.starts[option + 1]):
        item = live.items[entry]
        if item != own_item and _uses_up(live, entry):
            start, end = live.first_slot[item], live.first_slot[item + 1]
            if item >= live.primary and live.values[entry]:
                count = _list_slots(r, r.suspects, count, start, live.alike[2 * entry])
                start = live.alike[2 * entry + 1]
            count = _list_slots(r, r.suspects, count, start, end)
    return count


@inline
def _keep_conflicts(r: _Reducer, option: int, suspects: int) -> int:
    live, kept = r.live, 0
    r.stamp += 1
    for entry in range(live.starts[option], live.starts[option + 1]):
        if _uses_up(live, entry):
            item, value = live.items[entry], live.values[entry]
            r.used_at[item] = r.stamp
            r.color[item] = value if item >= live.primary and value else -1
    for index in range(suspects):
        suspect, conflicts = r.suspects[index], False
        for entry in range(live.starts[suspect], live.starts[suspect + 1]):
            item = live.items[entry]
            conflicts |= (r.used_at[item] == r.stamp) & (r.color[item] != live.values[entry])
        r.suspects[kept] = suspect
        kept += conflicts
    live.work += live.option_work * (suspects + 2) // 2
    return kept
