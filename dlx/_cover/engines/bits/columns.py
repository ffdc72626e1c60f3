"""Sets of options as bit vectors, packed ever tighter as the search goes down.

There is a column, one bit an option, for each item, and for each *kind*: an (item, colour) or an
(item, weight) that occurs. A *tier* holds all columns for some subset of the options: tier 0 for
all of them, and each later tier for those that were live where it was packed.
"""

import numpy as np

from dlx._cover.model.matrix import Indices, Matrix, Words, offsets
from dlx._cover.reasoning.entries import Entries
from dlx.jit import Constant, inline, routine, trailing_zeros
from dlx.jit.lanes import LANES, aligned, padded, splat, store
from dlx.jit.words import first_bits, without_lowest

SHRINK = 0.6  # a tier has at most this share of the words of the one before it


class Columns(Entries):
    needy: Constant
    options: Constant
    blank: Constant  # the last column, which stays empty
    entries_per_option: Constant
    groups: Constant  # the words in a set of needy items
    needy_lanes: Constant  # the needy items, rounded up to whole vectors
    kinds: Indices  # by entry: the column of its colour or weight, else `blank`
    spared: Indices  # by entry: the column of its item's options that it does not conflict with
    first_kind: Words  # by primary item: its weights' columns are first_kind[i]:first_kind[i + 1]
    weight: Words  # by column
    # By tier:
    words: Words  # how many words a column has
    stride: Words  # and that, in whole vectors
    base: Words  # where its columns start in `bits`
    first_slot: Words  # where its options start in `option`
    # Shared by the tiers:
    bits: Words
    option: Indices  # which option each bit stands for
    across: Words  # a one-vector tier's needy columns transposed, so that a vector spans 8 items

    def __init__(self, matrix: Matrix):
        super().__init__(matrix)
        kinds, kind_of_entry = matrix.kinds
        self.options, self.needy = matrix.height, matrix.needy
        self.blank = matrix.width + len(kinds)
        self.entries_per_option = len(matrix.items) // max(matrix.height, 1) + 1
        self.groups, self.needy_lanes = matrix.needy // 64 + 1, padded(matrix.needy)
        self.kinds = kind_of_entry + np.int32(matrix.width)
        is_bounded = (matrix.items >= matrix.exact) & (matrix.items < matrix.primary)
        self.spared = np.where(is_bounded, matrix.items, self.kinds)
        self.first_kind = matrix.width + np.searchsorted(kinds >> 32, np.arange(matrix.primary + 1))
        self.weight = np.concatenate([np.zeros(matrix.width, np.int64), kinds & 0xFFFFFFFF])

        tiers = [max(-(-matrix.height // 64), 1)]
        while tiers[-1] > 1:
            tiers.append(int(SHRINK * tiers[-1]))
        self.words = np.zeros(len(tiers), np.int64)
        self.stride = np.array([padded(size) for size in tiers], np.int64)
        self.base = offsets(self.stride * (self.blank + 1)).astype(np.int64)
        self.first_slot = offsets(64 * np.array(tiers)).astype(np.int64)
        self.bits = aligned(int(self.base[-1]))
        self.option = np.arange(self.first_slot[-1], dtype=np.int32)
        self.across = aligned(len(tiers) * LANES * self.needy_lanes)


@inline
def column_at(c: Columns, tier: int, column: int) -> int:
    return int(c.base[tier] + column * c.stride[tier])


@routine
def list_live(c: Columns, tier: int, live: Words, at: int) -> None:
    """Write the live options down as the next tier's."""
    end = c.first_slot[tier + 1]
    for word in range(c.words[tier]):
        bits, slots = live[at + word], c.first_slot[tier] + 64 * word
        while bits:
            c.option[end] = c.option[slots + trailing_zeros(bits)]
            bits, end = without_lowest(bits), end + 1


@routine
def pack(c: Columns, tier: int, count: int, live: Words, at: int) -> None:
    """Build a tier's columns for the `count` options that are listed for it, and make them live."""
    c.words[tier] = max((count + 63) // 64, 1)
    stride = c.stride[tier] = (c.words[tier] + LANES - 1) // LANES * LANES
    base = c.base[tier]
    for word in range(base, base + (c.blank + 1) * stride, LANES):
        store(c.bits, word, splat(0))
    for slot in range(count):
        option, row, bit = c.option[c.first_slot[tier] + slot], base + (slot >> 6), 1 << (slot & 63)
        for entry in range(c.starts[option], c.starts[option + 1]):
            c.bits[row + c.items[entry] * stride] |= bit
            if c.kinds[entry] != c.blank:
                c.bits[row + c.kinds[entry] * stride] |= bit
    if stride == LANES:
        _transpose(c, tier)
    fill(c, tier, count, live, at)


@inline
def fill(c: Columns, tier: int, count: int, live: Words, at: int) -> None:
    for word in range(c.stride[tier]):
        live[at + word] = first_bits(max(count - 64 * word, 0))


@inline
def _transpose(c: Columns, tier: int) -> None:
    for word in range(c.words[tier]):
        row, base = (tier * LANES + word) * c.needy_lanes, c.base[tier] + word
        for item in range(c.needy):
            c.across[row + item] = c.bits[base + item * LANES]
