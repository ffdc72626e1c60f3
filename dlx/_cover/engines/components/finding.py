"""Dividing the live options into components: sets that no longer constrain each other.

An item links its options unless it is *settled*: a secondary one whose options all agree on its
colour, or a bounded one that neither needs more nor can overflow.

A component is known by its key: the index and number of the words that its options span, those
words, and what each unsettled bounded item still needs and allows. Equal keys have equal counts.
"""

import numpy as np

from dlx._cover.model.matrix import Indices, Matrix, Words
from dlx._cover.model.sizes import UNLIMITED
from dlx._cover.reasoning.live import DORMANT_BIT, NONE, Live, is_live, live_bits, next_live
from dlx.jit import Struct, inline, routine, trailing_zeros
from dlx.jit.words import mix, without_lowest

_HEADER = 2
_NO_SCORE = 1 << 62


class Components(Struct):
    """A stack of them."""

    live: Live
    weight_at: Indices  # by slot
    count: int
    first: Words  # component k's key is keys[first[k]:first[k + 1]]
    keys: Words
    hashed: Words
    size: Words  # its options
    branch: Words  # the item to branch on; NONE for a lone option that nothing constrains

    stamp: int  # rises with each division, so that no mark needs clearing
    option_seen: Words
    item_seen: Words
    found: Indices  # the options of the component at hand
    found_count: int
    bounds: Words  # and its unsettled bounded items, two words each
    bounds_count: int
    best: int  # the least score of its items

    def __init__(self, matrix: Matrix, live: Live):
        super().__init__()
        self.live = live
        self.weight_at = np.empty(len(live.slot), np.int32)
        self.weight_at[live.slot] = matrix.values
        self.first = np.zeros(_most_components(matrix) + 1, np.int64)
        self.hashed, self.size, self.branch = np.empty((3, len(self.first)), np.int64)
        self.keys = np.empty(key_words(matrix), np.int64)
        self.option_seen = np.zeros(matrix.height, np.int64)
        self.item_seen = np.zeros(matrix.width, np.int64)
        self.found = np.empty(matrix.height + 1, np.int32)
        self.bounds = np.empty(2 * matrix.primary, np.int64)
        # The first component is the whole problem.
        words = matrix.height // 64 + 1
        self.keys[:_HEADER], self.keys[_HEADER : _HEADER + words] = (0, words), -1
        self.keys[_HEADER + words - 1] = (1 << matrix.height % 64) - 1
        self.count, self.first[1] = 1, _HEADER + words


def most_levels(matrix: Matrix) -> int:
    """Each covers an exact item, or decides on one option."""
    return (matrix.height if matrix.primary > matrix.exact else matrix.max_depth) + 1


def _most_components(matrix: Matrix) -> int:
    """One a level, and those that wait, which have no option in common."""
    return most_levels(matrix) + matrix.height + 1


def key_words(matrix: Matrix) -> int:
    """The most that the keys on the stack can take."""
    bounds = 2 * (matrix.primary - matrix.exact) * (most_levels(matrix) + 1)
    return _most_components(matrix) * (_HEADER + matrix.height // 64 + 1) + bounds


@routine
def divide(c: Components, whole: int, keep_together: bool) -> None:
    """Push the components of what is still live of one; or else all of that, even if empty."""
    live, key = c.live, c.first[whole]
    c.stamp += 1
    _begin(c)
    for word in range(c.keys[key + 1]):
        bits = c.keys[key + _HEADER + word]
        while bits:
            option = 64 * (c.keys[key] + word) + trailing_zeros(bits)
            bits = without_lowest(bits)
            if c.option_seen[option] != c.stamp and is_live(live, option):
                _gather_from(c, option)
                if not keep_together:
                    _push(c)
    if keep_together:
        _push(c)
    live.work += 20 + 2 * c.size[whole] * (whole > 0)


@inline
def _begin(c: Components) -> None:
    c.found_count = c.bounds_count = 0
    c.best = _NO_SCORE


@inline
def _gather_from(c: Components, seed: int) -> None:
    live, at = c.live, c.found_count
    c.found[at], c.option_seen[seed] = seed, c.stamp
    c.found_count += 1
    while at < c.found_count:
        option = c.found[at]
        for entry in range(live.starts[option], live.starts[option + 1]):
            item = live.items[entry]
            if c.item_seen[item] != c.stamp:
                c.item_seen[item] = c.stamp
                if _links_options(c, item, entry):
                    _gather_options(c, live.first_slot[item], live.first_slot[item + 1])
        at += 1


@inline
def _gather_options(c: Components, start: int, end: int) -> None:
    live, count = c.live, c.found_count
    for first in range(start, end, 64):
        bits = live_bits(live, first, end)
        while bits:
            option = c.found[count] = live.option[first + trailing_zeros(bits)]
            count += c.option_seen[option] != c.stamp
            c.option_seen[option], bits = c.stamp, without_lowest(bits)
    c.found_count = count
    live.work += 8


@inline
def _links_options(c: Components, item: int, entry: int) -> bool:
    live = c.live
    start, end = live.first_slot[item], live.first_slot[item + 1]
    if item < live.exact:
        c.best = min(c.best, _score(c, item))
        return True
    if item < live.primary:
        return _is_unsettled(c, item, start, end)
    if live.values[entry] == 0:
        return True
    first, last = live.alike[2 * entry], live.alike[2 * entry + 1]
    return bool(next_live(live, start, first) < first or next_live(live, last, end) < end)


@routine
def _is_unsettled(c: Components, item: int, start: int, end: int) -> bool:
    """If so, it goes into the key."""
    live, supply, slot = c.live, 0, next_live(c.live, start, end)
    while slot < end:
        supply, slot = supply + c.weight_at[slot], next_live(live, slot + 1, end)
    need = max(live.room[item] - live.slack[item], 0)
    if need == 0 and supply <= live.room[item]:
        return False
    c.bounds[c.bounds_count] = item
    c.bounds[c.bounds_count + 1] = need << 32 | min(live.room[item], supply, UNLIMITED)
    c.bounds_count += 2
    c.best = min(c.best, _score(c, item))
    return True


@inline
def _score(c: Components, item: int) -> int:
    return int(min(c.live.spare[item], DORMANT_BIT) << 31 | item)


@inline
def _push(c: Components) -> None:
    keys, key = c.keys, c.first[c.count]
    lowest = highest = c.found[0] >> 6 if c.found_count else 0
    for index in range(c.found_count):
        highest = max(highest, c.found[index] >> 6)
    words = highest - lowest + 1
    keys[key], keys[key + 1] = lowest, words
    for word in range(words):
        keys[key + _HEADER + word] = 0
    for index in range(c.found_count):
        keys[key + _HEADER + (c.found[index] >> 6) - lowest] |= 1 << (c.found[index] & 63)
    for index in range(c.bounds_count):
        keys[key + _HEADER + words + index] = c.bounds[index]
    end, hashed = key + _HEADER + words + c.bounds_count, 0
    for at in range(key, end):
        hashed = mix(hashed, keys[at])
    c.hashed[c.count], c.size[c.count] = hashed, c.found_count
    c.branch[c.count] = NONE if c.best == _NO_SCORE else c.best & ((1 << 31) - 1)
    c.count += 1
    c.first[c.count] = end
    c.live.work += 30 + 3 * (end - key) + c.found_count * c.live.option_work
    _begin(c)


@inline
def first_option(c: Components, component: int) -> int:
    key = c.first[component]
    return int(64 * c.keys[key] + trailing_zeros(c.keys[key + _HEADER]))
