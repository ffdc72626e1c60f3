"""The options that are still possible, and all that follows at once from a move.

Every entry has a *slot*, one bit, and an item's slots lie side by side, sorted by colour. So the
options that conflict with a move are the live bits of a few ranges. Each item counts its options,
and joins a queue when the count forces a move; nothing is ever scanned for that.

A *sum* is a bounded item with weights. Its options fall into groups that share an exact item, so a
solution takes at most one of each group, and exactly one if the group holds all that item's
options. That bounds what the other groups add, as a Kakuro player reckons it, and so rules out the
options that are too light or too heavy.
"""

import numpy as np

from dlx._cover.model.matrix import Flags, Indices, Ints, Matrix, Words, offsets
from dlx._cover.reasoning.entries import Entries
from dlx.jit import Constant, inline, routine, trailing_zeros
from dlx.jit.lanes import padded
from dlx.jit.words import first_bits, without_lowest

# An item that needs nothing, or has weights, has DORMANT added to its spare options. No count can
# then bring it near zero, nor clear its DORMANT_BIT.
DORMANT, DORMANT_BIT = 3 << 29, 1 << 30
NONE = -1

_ENTRIES_IN_CACHE = 300_000
_WORK_PER_SLOT = 5


class Live(Entries):
    options: Constant
    option_work: Constant  # of hiding one and bringing it back
    # By entry:
    slot: Indices
    alike: Indices  # for a colour, where the item's slots of that colour begin and end
    # By slot:
    option: Indices
    bits: Words
    # By item:
    first_slot: Indices
    spare: Indices  # its live options, less those that it needs
    room: Words  # the units that a bounded item can still take
    slack: Words  # high - low
    heaviest: Words

    hidden: Indices  # the trail: options that are taken or ruled out
    hidden_count: int
    taken: Indices
    taken_at: Indices  # the trail's height when each was taken
    taken_for: Indices  # the item for whose sake it was
    taken_count: int
    hidden_by: Indices  # by option: how many had been taken when it was hidden
    queue: Indices  # items that have had no option to spare
    queue_start: int
    queue_end: int
    least_spare: int  # negative once some item has too few options
    work: int

    has_sums: Constant
    weight: Indices  # by slot
    group: Indices  # by slot: the exact item, or if its option has none a negative of its own
    group_end: Words  # by group of the sum at hand
    group_low: Words  # its lightest option, or 0 if the group may add nothing
    group_high: Words
    waiting: Indices  # the sums that have lost options
    waiting_count: int
    is_waiting: Flags
    noticed: int  # the trail's height up to which they have been listed

    def __init__(self, matrix: Matrix):
        super().__init__(matrix)
        entries, self.options = len(matrix.items), matrix.height
        per_entry = 2 if entries < _ENTRIES_IN_CACHE else 8
        self.option_work = 8 + per_entry * entries // max(matrix.height, 1)

        by_slot = self._sort_entries(matrix)
        self.slot = np.empty(entries, np.int32)
        self.slot[by_slot] = np.arange(entries, dtype=np.int32)
        self.option, self.first_slot = matrix.owners[by_slot], offsets(matrix.sizes)
        self.bits, self.alike = np.full(entries // 64 + 2, -1), _alike(matrix, by_slot, self.slot)

        self.room, self.slack = matrix.high.copy(), matrix.high - matrix.low
        self.heaviest = matrix.heaviest
        is_needy = (matrix.low > 0) & (matrix.heaviest == 1)
        spare = (matrix.sizes[: matrix.primary] - matrix.low).clip(-1)
        self.spare = np.full(padded(matrix.width), DORMANT, np.int32)
        self.spare[: matrix.primary][is_needy] = spare[is_needy]

        by_option = np.empty((5, matrix.height + 1), np.int32)
        self.hidden, self.taken, self.taken_at, self.taken_for, self.hidden_by = by_option
        self.queue = np.empty(entries + matrix.primary + 1, np.int32)
        forced = np.flatnonzero(self.spare <= 0)
        self.queue[: len(forced)], self.queue_end = forced, len(forced)

    def _sort_entries(self, matrix: Matrix) -> Ints:
        """By item, and then by colour or group. It also sets up the sums."""
        sums = np.flatnonzero(matrix.heaviest > 1)
        self.has_sums = len(sums) > 0
        if not self.has_sums and not matrix.has_colors:
            return matrix.by_item
        group = matrix.groups()[matrix.owners] if self.has_sums else 0
        rank = np.where(np.isin(matrix.items, sums), group, matrix.values).astype(np.int64)
        by_slot = np.argsort(matrix.items.astype(np.int64) << 32 | rank + (1 << 31), kind="stable")
        if self.has_sums:
            self.weight, self.group = matrix.values[by_slot], np.asarray(group)[by_slot]
            longest = int(matrix.sizes[sums].max())
            self.group_end, self.group_low, self.group_high = np.empty((3, longest), np.int64)
            self.waiting, self.waiting_count = sums.astype(np.int32), len(sums)
            self.is_waiting = matrix.heaviest > 1
        return by_slot


def _alike(matrix: Matrix, by_slot: Ints, slot: Ints) -> Indices:
    if not matrix.has_colors:
        return np.empty(0, np.int32)
    items, values = matrix.items[by_slot], matrix.values[by_slot]
    is_first = np.concatenate([[True], (items[1:] != items[:-1]) | (values[1:] != values[:-1])])
    edges = np.append(np.flatnonzero(is_first), len(items)).astype(np.int32)
    run = is_first.cumsum()[slot]
    return np.stack([edges[run - 1], edges[run]], axis=1).ravel()


@inline
def is_live_slot(s: Live, slot: int) -> bool:
    return bool(s.bits[slot >> 6] >> (slot & 63) & 1)


@inline
def is_live(s: Live, option: int) -> bool:
    return is_live_slot(s, s.slot[s.starts[option]])


@inline
def live_bits(s: Live, start: int, end: int) -> int:
    """The first 64 of the slots start:end, wherever they lie in the words."""
    low, high, shift = s.bits[start >> 6], s.bits[(start >> 6) + 1], start & 63
    both = (low >> shift) & first_bits(64 - shift) | high << 1 << (63 - shift)
    return int(both & first_bits(end - start))


@inline
def next_live(s: Live, start: int, end: int) -> int:
    """The first live slot among start:end, or `end`."""
    bits = live_bits(s, start, end)
    while bits == 0 and start + 64 < end:
        start += 64
        bits = live_bits(s, start, end)
    return min(start + trailing_zeros(bits), end)


@inline
def hide(s: Live, option: int) -> None:
    end, least = s.queue_end, s.least_spare
    for entry in range(s.starts[option], s.starts[option + 1]):
        item, slot = s.items[entry], s.slot[entry]
        s.bits[slot >> 6] ^= 1 << (slot & 63)
        spare = s.spare[item] = s.spare[item] - 1
        s.queue[end] = item
        end, least = end + (spare <= 0), least | spare
    s.queue_end, s.least_spare = end, least
    s.hidden[s.hidden_count], s.hidden_by[option] = option, s.taken_count
    s.hidden_count += 1


@inline
def hide_slots(s: Live, start: int, end: int) -> None:
    """They are all one item's, so hiding one option hides no other of them."""
    while start < end:
        bits = live_bits(s, start, end)
        while bits:
            hide(s, s.option[start + trailing_zeros(bits)])
            bits = without_lowest(bits)
        start += 64


@inline
def take(s: Live, option: int, for_item: int) -> None:
    """Hide it and all that conflicts with it, but stop as soon as some item has too few options."""
    s.taken[s.taken_count], s.taken_at[s.taken_count] = option, s.hidden_count
    s.taken_for[s.taken_count] = for_item
    s.taken_count += 1
    _book(s, option, 1)
    hide(s, option)
    for entry in range(s.starts[option], s.starts[option + 1]):
        item = s.items[entry]
        start, end = s.first_slot[item], s.first_slot[item + 1]
        if item >= s.primary and s.values[entry]:
            hide_slots(s, start, s.alike[2 * entry])
            start = s.alike[2 * entry + 1]
        elif s.exact <= item < s.primary and s.room[item] > 0:
            continue
        hide_slots(s, start, end)
        if s.least_spare < 0:
            break


@inline
def _book(s: Live, option: int, sign: int) -> None:
    """Charge an option to its primary items, or with a sign of -1 refund it."""
    for entry in range(s.starts[option], s.starts[option + 1]):
        item = s.items[entry]
        if item < s.exact:
            s.spare[item] += sign * DORMANT
        elif item < s.primary:
            room = s.room[item] - sign * s.values[entry]
            is_last_needed = min(room, s.room[item]) == s.slack[item] and s.heaviest[item] == 1
            s.room[item] = room
            s.spare[item] += sign * (1 + DORMANT * is_last_needed)


@inline
def _make_forced_moves(s: Live) -> int:
    """Returns an item that has too few options, or NONE."""
    while s.queue_start < s.queue_end and s.least_spare >= 0:
        item = s.queue[s.queue_start]
        s.queue_start += 1
        if s.spare[item] < 0:
            return int(item)
        if s.spare[item] == 0:
            take(s, s.option[next_live(s, s.first_slot[item], s.first_slot[item + 1])], item)
    for at in range(s.queue_start, s.queue_end):
        if s.spare[s.queue[at]] < 0:
            return int(s.queue[at])
    s.queue_start = s.queue_end = 0
    return NONE


@routine
def back_to(s: Live, height: int) -> None:
    """Undo all since the trail had this height, and propagation had come to its end."""
    s.work += s.option_work * (s.hidden_count - height)
    for index in range(height, s.hidden_count):
        option = s.hidden[index]
        for entry in range(s.starts[option], s.starts[option + 1]):
            slot = s.slot[entry]
            s.bits[slot >> 6] ^= 1 << (slot & 63)
            s.spare[s.items[entry]] += 1
    while s.taken_count and s.taken_at[s.taken_count - 1] >= height:
        s.taken_count -= 1
        _book(s, s.taken[s.taken_count], -1)
        s.work += 2 * s.option_work
    for index in range(s.waiting_count):
        s.is_waiting[s.waiting[index]] = False
    s.hidden_count = s.noticed = height
    s.queue_start = s.queue_end = s.least_spare = s.waiting_count = 0


@routine
def propagate(s: Live) -> int:
    """Returns an item that can no longer be satisfied, or NONE."""
    while True:
        failed = _make_forced_moves(s)
        if failed != NONE or not s.has_sums:
            return failed
        _notice_losses(s)
        if s.waiting_count == 0:
            return NONE
        s.waiting_count -= 1
        item = s.waiting[s.waiting_count]
        s.is_waiting[item] = False
        if not _prune_sum(s, item):
            return int(item)


@inline
def start_over(s: Live) -> None:
    """Undo everything, even what was forced from the first. It will be forced again."""
    back_to(s, 0)
    for item in range(s.primary):
        s.queue[s.queue_end] = item
        s.queue_end += s.spare[item] <= 0
        if s.heaviest[item] > 1:
            _wait(s, item)


@inline
def _wait(s: Live, item: int) -> None:
    s.waiting[s.waiting_count], s.is_waiting[item] = item, True
    s.waiting_count += 1


@inline
def _notice_losses(s: Live) -> None:
    for index in range(s.noticed, s.hidden_count):
        option = s.hidden[index]
        for entry in range(s.starts[option], s.starts[option + 1]):
            item = s.items[entry]
            if item < s.primary and s.heaviest[item] > 1 and not s.is_waiting[item]:
                _wait(s, item)
    s.noticed = s.hidden_count


@routine
def _prune_sum(s: Live, item: int) -> bool:
    """Returns whether it can still be met."""
    groups, least, most = _weigh_groups(s, item)
    # How far a group may go above its lightest option, and below its heaviest.
    above, below = s.room[item] - least, most - (s.room[item] - s.slack[item])
    if above < 0 or below < 0:
        return False
    start = s.first_slot[item]
    for group in range(groups):
        low, high = s.group_high[group] - below, s.group_low[group] + above
        end = s.group_end[group]
        if low > s.group_low[group] or high < s.group_high[group]:
            kept = last = 0
            for slot in range(start, end):
                if is_live_slot(s, slot):
                    if low <= s.weight[slot] <= high:
                        kept, last = kept + 1, slot
                    else:
                        hide(s, s.option[slot])
            if low > 0 and kept == 1 and s.least_spare >= 0:
                take(s, s.option[last], item)
                break
        start = end
    return True


@inline
def _weigh_groups(s: Live, item: int) -> tuple[int, int, int]:
    """How many groups have live options, and the least and the most that they add."""
    groups = least = most = 0
    end = s.first_slot[item + 1]
    slot = next_live(s, s.first_slot[item], end)
    while slot < end:
        group, lightest, heaviest, size = s.group[slot], s.weight[slot], 0, 0
        while slot < end and s.group[slot] == group:
            lightest, heaviest = min(lightest, s.weight[slot]), max(heaviest, s.weight[slot])
            size, s.group_end[groups] = size + 1, slot + 1
            slot = next_live(s, slot + 1, end)
        if group < 0 or size <= s.spare[group]:
            lightest = 0
        s.group_low[groups], s.group_high[groups] = lightest, heaviest
        groups, least, most = groups + 1, least + lightest, most + heaviest
        s.work += _WORK_PER_SLOT * size
    s.work += 4 * _WORK_PER_SLOT
    return groups, least, most
