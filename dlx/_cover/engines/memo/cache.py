"""A cache from whole states to exact counts.

A row is a state's words and then its count, in limbs of 62 bits. Keys are compared whole, so a full
cache forgets and is slower, but it never answers for the wrong state.
"""

import numpy as np

from dlx._cover.engines.first_fit.tables import Tables
from dlx._cover.model.matrix import Ints, Words
from dlx.jit import Constant, Struct, inline, kernel
from dlx.jit.words import mix

LIMB_BITS = 62
# A top limb this large asks for more limbs. The sums made before that can happen are far from
# overflowing it: there is at most one for each level.
CROWDED_LIMB = 1 << 38

_PLACES = 4  # that a state may have
_FIRST_ROWS = 1 << 14
_WORDS_MOVED_AT_ONCE, _WORK_PER_MOVED_WORD = 1 << 18, 8


class Cache(Struct):
    count: Constant  # of rows; a power of two
    key_words: Constant
    limbs: Constant
    filled: int
    rows: Words  # a row whose first word is 0 is free; every state below the root has bit 0 set
    sums: Words  # by level: that node's count so far

    def __init__(self, count: int, key_words: int, limbs: int, levels: int):
        super().__init__()
        self.count, self.key_words, self.limbs = count, key_words, limbs
        self.rows = np.zeros(count * (key_words + limbs), np.int64)
        self.sums = np.zeros(levels * limbs, np.int64)


class GrowingCache:
    """It grows to at most `memory` bytes; while it moves, the old rows are held too."""

    def __init__(self, tables: Tables, memory: int):
        self._memory, self._key_words, self._levels = memory, tables.words, tables.stages + 2
        self.rows = self._new(_FIRST_ROWS, limbs=1)
        self._old: Cache | None = None
        self._moved = 0

    @property
    def sums(self) -> Ints:
        return self.rows.sums.reshape(self._levels, -1)

    @property
    def longest_step(self) -> int:
        """A step stores a fraction of what the cache holds, so it can grow before it chokes."""
        count = self.rows.count
        return 24 * count if self._affordable(2 * count, self.rows.limbs) > count else 2**62

    def make_room(self) -> int:
        """Grow, if that is due, a step at a time. Returns the work done: 0 once there is room."""
        if self._old is None:
            self._grow_if_needed()
        if self._old is None:
            return 0
        old, size = self._old, self._key_words + self._old.limbs
        start, end = self._moved, min(self._moved + _WORDS_MOVED_AT_ONCE // size + 1, old.count)
        _move_rows(old, self.rows, start, end)
        self._old, self._moved = (None, 0) if end == old.count else (old, end)
        return _WORK_PER_MOVED_WORD * (end - start) * size

    def _grow_if_needed(self) -> None:
        old, sums = self.rows, self.sums
        limbs = old.limbs + (old.limbs + 1) // 2 * bool(sums[:, -1].max() >= CROWDED_LIMB)
        count = self._affordable(
            4 * old.count if 5 * old.filled > 2 * old.count else old.count, limbs
        )
        if (count, limbs) != (old.count, old.limbs):
            self._old, self.rows = old, self._new(count, limbs)
            self.sums[:, : old.limbs] = sums

    def _affordable(self, count: int, limbs: int) -> int:
        most = self._memory // (8 * (self._key_words + limbs))
        return min(count, 1 << max(most.bit_length() - 1, 0))

    def _new(self, count: int, limbs: int) -> Cache:
        return Cache(self._affordable(count, limbs), self._key_words, limbs, self._levels)


@inline
def find(cache: Cache, keys: Words, at: int) -> tuple[int, bool]:
    """Where a state's row starts, and whether it is there or merely should go there."""
    size, hashed = cache.key_words + cache.limbs, 0
    for word in range(cache.key_words):
        hashed = mix(hashed, keys[at + word])
    for place in range(hashed, hashed + _PLACES):
        row = (place & (cache.count - 1)) * size
        if cache.rows[row] == 0:
            return row, False
        difference = 0
        for word in range(cache.key_words):
            difference |= cache.rows[row + word] ^ keys[at + word]
        if difference == 0:
            return row, True
    return ((hashed + (hashed >> 40) % _PLACES) & (cache.count - 1)) * size, False


@inline
def remember(cache: Cache, keys: Words, key_at: int, sums: Words, sum_at: int, limbs: int) -> None:
    row, _ = find(cache, keys, key_at)
    cache.filled += cache.rows[row] == 0
    for word in range(cache.key_words):
        cache.rows[row + word] = keys[key_at + word]
    for limb in range(limbs):
        cache.rows[row + cache.key_words + limb] = sums[sum_at + limb]


@inline
def add_to_parent(cache: Cache, level: int) -> bool:
    """Returns whether the sum is running out of limbs."""
    parent, child, carry = (level - 1) * cache.limbs, level * cache.limbs, 0
    for limb in range(cache.limbs):
        carry += cache.sums[parent + limb] + cache.sums[child + limb]
        cache.sums[parent + limb] = carry & ((1 << LIMB_BITS) - 1)
        carry >>= LIMB_BITS
    return bool(cache.sums[child - 1] >= CROWDED_LIMB)


@kernel
def _move_rows(old: Cache, new: Cache, start: int, end: int) -> None:
    """Copy some rows to a cache that is larger, or has more limbs."""
    size = old.key_words + old.limbs
    for row in range(start * size, end * size, size):
        if old.rows[row]:
            remember(new, old.rows, row, old.rows, row + old.key_words, old.limbs)
