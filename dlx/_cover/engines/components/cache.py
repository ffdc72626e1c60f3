"""A cache from components to their counts. Keys are compared whole, never by their hash alone.

An entry is the place of the next in its chain, the key's hash and length, the key, and the count.
"""

import numpy as np

from dlx._cover.model.matrix import Indices, Words
from dlx.jit import Struct, inline

MISSING = 0
_NEXT, _HASH, _LENGTH, _KEY = range(4)
_WORDS_PER_CHAIN = 16


class Cache(Struct):
    chains: Indices  # by hash: the place of the newest entry
    entries: Words
    end: int

    def __init__(self, words: int):
        super().__init__()
        self.chains = np.zeros(1 << max(words // _WORDS_PER_CHAIN, 1).bit_length() - 1, np.int32)
        self.entries, self.end = np.empty(words, np.int64), 1


@inline
def find(cache: Cache, keys: Words, start: int, end: int, hashed: int) -> int:
    """Where in `entries` the count of keys[start:end] is, or MISSING."""
    entries, at = cache.entries, cache.chains[hashed & (len(cache.chains) - 1)]
    while at != MISSING:
        if entries[at + _HASH] == hashed and entries[at + _LENGTH] == end - start:
            difference = 0
            for word in range(end - start):
                difference |= entries[at + _KEY + word] ^ keys[start + word]
            if difference == 0:
                return int(at + _KEY + end - start)
        at = entries[at + _NEXT]
    return MISSING


@inline
def remember(
    cache: Cache, keys: Words, start: int, end: int, hashed: int, counts: Words, count: int
) -> bool:
    """Returns whether there was room."""
    entries, at, chain = cache.entries, cache.end, hashed & (len(cache.chains) - 1)
    value = at + _KEY + end - start
    if value + counts[count] + 1 > len(entries):
        return False
    entries[at + _NEXT], cache.chains[chain] = cache.chains[chain], at
    entries[at + _HASH], entries[at + _LENGTH] = hashed, end - start
    for word in range(end - start):
        entries[at + _KEY + word] = keys[start + word]
    for word in range(counts[count] + 1):
        entries[value + word] = counts[count + word]
    cache.end = value + counts[count] + 1
    return True
