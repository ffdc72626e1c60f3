"""All that follows at once from a move: forced moves, and what the sums no longer allow.

A *sum* is a bounded item with weights. Its options fall into groups that share an exact item, so a
solution takes at most one of each group, and exactly one if the group holds all that item's
options. That bounds what the other groups add, as a Kakuro player reckons it, and so rules out the
options that are too light or too heavy.
"""

import numpy as np

from dlx._cover.model.matrix import Flags, Indices, Matrix, Words
from dlx._cover.reasoning.live import (
    NONE,
    Live,
    hide,
    is_live_slot,
    make_forced_moves,
    next_live,
    take,
    undo,
)
from dlx.jit import Constant, Struct, inline, routine

_WORK_PER_SLOT = 5


class Propagator(Struct):
    live: Live
    has_sums: Constant
    # By slot, for sums:
    weight: Indices
    group: Indices  # the exact item, or for an option that has none a negative number of its own
    # By group of the sum at hand:
    group_end: Words
    lightest: Words  # 0 if the group may add nothing
    heaviest: Words

    waiting: Indices  # the sums that have lost options
    waiting_count: int
    is_waiting: Flags
    noticed: int  # the trail's height up to which they have been listed

    def __init__(self, matrix: Matrix):
        super().__init__()
        sums = np.flatnonzero(matrix.heaviest > 1)
        by_slot, self.has_sums = matrix.by_item, len(sums) > 0
        if len(sums) or matrix.has_colors:
            group = matrix.groups()[matrix.owners] if len(sums) else 0
            is_sum = np.isin(matrix.items, sums)
            rank = np.where(is_sum, group, matrix.values).astype(np.int64) + (1 << 31)
            by_slot = np.argsort(matrix.items.astype(np.int64) << 32 | rank, kind="stable").astype(
                np.int32
            )
        self.live = Live(matrix, by_slot)
        if len(sums):
            self.weight, self.group = matrix.values[by_slot], np.asarray(group)[by_slot]
            longest = int(matrix.sizes[sums].max())
            self.group_end, self.lightest, self.heaviest = np.empty((3, longest), np.int64)
            self.waiting, self.waiting_count = sums.astype(np.int32), len(sums)
            self.is_waiting = matrix.heaviest > 1


@routine
def propagate(p: Propagator) -> int:
    """Returns an item that can no longer be satisfied, or NONE."""
    while True:
        failed = make_forced_moves(p.live)
        if failed != NONE or not p.has_sums:
            return failed
        _notice_losses(p)
        if p.waiting_count == 0:
            return NONE
        p.waiting_count -= 1
        item = p.waiting[p.waiting_count]
        p.is_waiting[item] = False
        if not _prune_sum(p, item):
            return int(item)


@inline
def back_to(p: Propagator, height: int) -> None:
    """Undo all since the trail had this height, and propagation had come to its end."""
    undo(p.live, height)
    for index in range(p.waiting_count):
        p.is_waiting[p.waiting[index]] = False
    p.waiting_count, p.noticed = 0, height


@inline
def start_over(p: Propagator) -> None:
    """Undo everything, even what was forced from the first. It will be forced again."""
    s = p.live
    back_to(p, 0)
    for item in range(s.primary):
        s.queue[s.queue_end] = item
        s.queue_end += s.spare[item] <= 0
        if s.heaviest[item] > 1:
            _wait(p, item)


@inline
def _wait(p: Propagator, item: int) -> None:
    p.waiting[p.waiting_count], p.is_waiting[item] = item, True
    p.waiting_count += 1


@inline
def _notice_losses(p: Propagator) -> None:
    s = p.live
    for index in range(p.noticed, s.hidden_count):
        option = s.hidden[index]
        for entry in range(s.starts[option], s.starts[option + 1]):
            item = s.items[entry]
            if item < s.primary and s.heaviest[item] > 1 and not p.is_waiting[item]:
                _wait(p, item)
    p.noticed = s.hidden_count


@routine
def _prune_sum(p: Propagator, item: int) -> bool:
    """Returns whether it can still be met."""
    s = p.live
    groups, least, most = _weigh_groups(p, item)
    # How far a group may go above its lightest option, and below its heaviest.
    above, below = s.room[item] - least, most - (s.room[item] - s.slack[item])
    if above < 0 or below < 0:
        return False
    start = s.first_slot[item]
    for group in range(groups):
        low, high, end = p.heaviest[group] - below, p.lightest[group] + above, p.group_end[group]
        if low > p.lightest[group] or high < p.heaviest[group]:
            kept = last = 0
            for slot in range(start, end):
                if is_live_slot(s, slot):
                    if low <= p.weight[slot] <= high:
                        kept, last = kept + 1, slot
                    else:
                        hide(s, s.option[slot])
            if low > 0 and kept == 1 and s.least_spare >= 0:
                take(s, s.option[last], item)
                break
        start = end
    return True


@inline
def _weigh_groups(p: Propagator, item: int) -> tuple[int, int, int]:
    """How many groups have live options, and the least and the most that they add."""
    s, groups, least, most = p.live, 0, 0, 0
    end = s.first_slot[item + 1]
    slot = next_live(s, s.first_slot[item], end)
    while slot < end:
        group, lightest, heaviest, size = p.group[slot], p.weight[slot], 0, 0
        while slot < end and p.group[slot] == group:
            lightest, heaviest = min(lightest, p.weight[slot]), max(heaviest, p.weight[slot])
            size, p.group_end[groups] = size + 1, slot + 1
            slot = next_live(s, slot + 1, end)
        if group < 0 or size <= s.spare[group]:
            lightest = 0
        p.lightest[groups], p.heaviest[groups] = lightest, heaviest
        groups, least, most = groups + 1, least + lightest, most + heaviest
        s.work += _WORK_PER_SLOT * size
    s.work += 4 * _WORK_PER_SLOT
    return groups, least, most
