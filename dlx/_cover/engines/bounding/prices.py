"""A lower bound on the cost of what is left, from a *price* on each item.

An option's *reduced cost* is its cost less the prices of what it covers. No solution costs less
than the prices of all that must be covered, plus every negative reduced cost. That holds for any
prices, and is reckoned in whole numbers, so good prices only make it sharper.

A *sweep* gives each item in turn its best price, given the others. That is any price between two
neighbouring options' costs; one near the middle leaves most room to the items that follow
(Wedelin).
"""

import numpy as np

from dlx._cover.model.matrix import Flags, Indices, Matrix, Words
from dlx._cover.reasoning.propagation import NONE, Live, live_bits, next_live
from dlx.jit import Constant, Struct, inline, routine, trailing_zeros
from dlx.jit.words import without_lowest

HUGE = 1 << 62
_EIGHTHS = 5  # of the way up its best range, a price is set


def highest_price(matrix: Matrix) -> int:
    """With costs and prices up to this, no sum overflows."""
    units = int(matrix.values[matrix.items < matrix.primary].sum(dtype=np.int64))
    return HUGE // (4 * (units + len(matrix.items) + 1))


class Prices(Struct):
    live: Live
    highest: Constant
    cost: Words  # by option
    reduced: Words
    price: Words  # by item
    is_colored: Flags  # such an item has no price
    units: Indices  # by slot
    bound: int

    # The items that have live options:
    count: int
    item: Indices
    need: Words
    room: Words
    first: Indices  # into the next two
    members: Indices
    member_units: Indices
    # The live options:
    option_count: int
    options: Indices
    listed_at: Words
    stamp: int
    ratio: Words  # for one item: the price at which each of its options breaks even

    def __init__(self, matrix: Matrix, live: Live, cost: Words, price: Words, highest: int):
        super().__init__()
        self.live, self.cost, self.price, self.highest = live, cost, price, highest
        self.is_colored = np.zeros(matrix.width, np.bool_)
        self.is_colored[matrix.items[matrix.colored]] = True
        self.units, self.members, self.member_units = np.empty((3, len(matrix.items)), np.int32)
        self.units[live.slot] = matrix.values.clip(1)
        self.item, self.first = np.zeros((2, matrix.width + 1), np.int32)
        self.need, self.room = np.empty((2, matrix.width), np.int64)
        self.reduced, self.listed_at, self.ratio = np.zeros((3, matrix.height), np.int64)
        self.options = np.empty(matrix.height + 1, np.int32)


@routine
def gather(p: Prices, spent: int) -> None:
    """List what is live, and reckon the bound, given the cost of all that has been taken."""
    live = p.live
    p.stamp, p.count, p.option_count, p.bound = p.stamp + 1, 0, 0, spent
    for item in range(len(p.price)):
        if not p.is_colored[item]:
            _list_item(p, item)
    for index in range(p.option_count):
        p.bound += min(p.reduced[p.options[index]], 0)
    live.work += 6 * len(p.price) + len(live.bits) + 5 * p.first[p.count]


@inline
def _list_item(p: Prices, item: int) -> None:
    live, at, price, supply = p.live, p.first[p.count], p.price[item], 0
    end, listed, stamp = live.first_slot[item + 1], p.option_count, p.stamp
    for start in range(live.first_slot[item], end, 64):
        bits = live_bits(live, start, end)
        while bits:
            slot, bits = start + trailing_zeros(bits), without_lowest(bits)
            option, units = live.option[slot], p.units[slot]
            is_new = p.listed_at[option] != stamp
            before = p.cost[option] if is_new else p.reduced[option]
            p.reduced[option], p.listed_at[option] = before - units * price, stamp
            p.options[listed], p.members[at], p.member_units[at] = option, option, units
            listed, at, supply = listed + is_new, at + 1, supply + units
    if supply:
        room = live.room[item] if item < live.primary else 1
        need = max(room - live.slack[item], 0) if item < live.primary else 0
        p.item[p.count], p.need[p.count], p.room[p.count] = item, need, min(room, supply)
        p.bound += _worth(p, p.count, price)
        p.count, p.option_count = p.count + 1, listed
        p.first[p.count] = at


@routine
def cheapest_option(p: Prices, item: int) -> int:
    """Of an item's live ones, by their reduced costs; or NONE."""
    live, best, least = p.live, NONE, HUGE
    end = live.first_slot[item + 1]
    slot = next_live(live, live.first_slot[item], end)
    while slot < end:
        option = live.option[slot]
        reduced = p.cost[option]
        for entry in range(live.starts[option], live.starts[option + 1]):
            reduced -= p.price[live.items[entry]] * p.units[live.slot[entry]]
        if reduced < least:
            best, least = option, reduced
        slot, live.work = next_live(live, slot + 1, end), live.work + live.option_work
    return best


@inline
def _worth(p: Prices, index: int, price: int) -> int:
    """The least that covering an item can bring in."""
    return int(price * (p.need[index] if price > 0 else p.room[index]))


@routine
def sweep(p: Prices, cutoff: int) -> None:
    """It stops once the bound is past the cutoff."""
    live = p.live
    for index in range(p.count):
        item = p.item[index]
        if item < live.exact or item >= live.primary:
            low, high = _range_for_one(p, index)
        else:
            low, high = _range_for_many(p, index)
        _reprice(p, index, min(max(low + (high - low >> 3) * _EIGHTHS, -p.highest), p.highest))
        live.work += 15 + 3 * (p.first[index + 1] - p.first[index])
        if p.bound > cutoff:
            break


@inline
def _range_for_one(p: Prices, index: int) -> tuple[int, int]:
    """From the best option's break-even to the next one's. Taking none breaks even at 0."""
    price = p.price[p.item[index]]
    least, second = HUGE if p.need[index] else -price, HUGE
    for at in range(p.first[index], p.first[index + 1]):
        reduced = p.reduced[p.members[at]]
        least, second = min(least, reduced), min(second, max(least, reduced))
    high = price + (least if second == HUGE else second)
    return price + least, high if p.need[index] else min(high, 0)


@routine
def _range_for_many(p: Prices, index: int) -> tuple[int, int]:
    first, end, price = p.first[index], p.first[index + 1], p.price[p.item[index]]
    need, room, gainful = p.need[index], p.room[index], 0
    for at in range(first, end):
        reduced, units = p.reduced[p.members[at]], p.member_units[at]
        ratio = p.ratio[at - first] = price + (reduced if units == 1 else reduced // units)
        gainful += units * (ratio < 0)
    if gainful < room and (gainful > need or need == 0):
        return 0, 0
    low, high = _break_even(p, index, room if gainful >= room else need)
    if need == room:
        return low, high
    return (low, min(high, 0)) if gainful >= room else (max(low, 0), max(high, 0))


@inline
def _break_even(p: Prices, index: int, wanted: int) -> tuple[int, int]:
    """The prices at which so many units pay, and one more, by quickselect."""
    first, count = p.first[index], p.first[index + 1] - p.first[index]
    below, above, pivot = -HUGE, HUGE, p.price[p.item[index]]
    while True:
        less, equal, previous, following, lower, higher = 0, 0, -HUGE, HUGE, pivot, pivot
        for at in range(count):
            ratio, units = p.ratio[at], p.member_units[first + at]
            less, equal = less + units * (ratio < pivot), equal + units * (ratio == pivot)
            previous = max(previous, ratio if ratio < pivot else -HUGE)
            following = min(following, ratio if ratio > pivot else HUGE)
            lower = ratio if below < ratio < pivot else lower
            higher = ratio if pivot < ratio < above else higher
        p.live.work += 4 * count
        if less == wanted:
            return previous, pivot if equal or following == HUGE else following
        if less > wanted:
            above, pivot = pivot, lower
        elif less + equal < wanted and following < HUGE:
            below, pivot = pivot, higher
        else:
            return pivot, following if less + equal == wanted and following < HUGE else pivot


@inline
def _reprice(p: Prices, index: int, price: int) -> None:
    item, gain = p.item[index], 0
    rise = price - p.price[item]
    for at in range(p.first[index], p.first[index + 1]):
        before = p.reduced[p.members[at]]
        after = p.reduced[p.members[at]] = before - rise * p.member_units[at]
        gain += min(after, 0) - min(before, 0)
    p.bound += gain + _worth(p, index, price) - _worth(p, index, p.price[item])
    p.price[item] = price
