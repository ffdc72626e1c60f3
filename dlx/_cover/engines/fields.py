"""An item's state as a field of bits, for the engines that cover the items in a fixed order.

An option fits if the state has none of the bits that it `forbids`. Taking it makes the state
`(state | sets) + adds`. The field is:

- for an exact item, or a secondary one without colours, a bit;
- for one with colours, the colour's code and the code's complement, so that two colours always
  clash in some bit. Plain use sets and forbids them all;
- for a bounded item, a counter that starts at `empty`, so its top bit comes on when it is full.
"""

from typing import NamedTuple

import numpy as np

from dlx._cover.model.matrix import Ints, Matrix

MAX_WORDS = 1 << 23  # options times state words


class Fields(NamedTuple):
    sizes: Ints  # by item, in bits
    empty: Ints  # by bounded item
    sets: Ints  # by entry, as are the next two
    adds: Ints
    forbids: Ints

    def spread(self, matrix: Matrix, places: Ints, rows: Ints, shape: tuple[int, int]) -> Ints:
        """Sets, adds and forbids as whole states. Items have `places`, and options `rows`."""
        at, states = places[matrix.items], np.zeros((3, shape[0] * shape[1]), np.int64)
        words = rows[matrix.owners] * shape[1] + (at >> 6)
        for each, fields in zip(states, (self.sets, self.adds, self.forbids), strict=True):
            np.add.at(each, words, fields << (at & 63))
        return states.reshape(3, *shape)


def fields_of(matrix: Matrix) -> Fields:
    exact, primary, items = matrix.exact, matrix.primary, matrix.items
    sizes, counter_bits = np.ones(matrix.width, np.int64), bit_lengths(matrix.high[exact:])
    sizes[exact:primary] += counter_bits
    sets, adds, forbids = np.ones((3, len(items)), np.int64)
    adds[:] = 0
    if primary > exact:
        bounded = (items >= exact) & (items < primary)
        sets[bounded], adds[bounded] = 0, matrix.values[bounded]
        forbids[bounded] = 1 << counter_bits[items[bounded] - exact]
    if matrix.has_colors:
        codes, counts = matrix.color_codes
        code_bits = np.where(counts, bit_lengths(counts - 1).clip(1), 0)
        sizes[primary:], secondary = (2 * code_bits[primary:]).clip(1), items >= primary
        code, own = codes[secondary], items[secondary]
        everything = (1 << sizes[own]) - 1
        colored = code | (~code << code_bits[own] & everything)
        sets[secondary] = np.where(code < 0, everything, colored)
        forbids[secondary] = np.where(code < 0, everything, everything & ~colored)
    return Fields(sizes, (1 << counter_bits) - matrix.high[exact:], sets, adds, forbids)


def bit_lengths(numbers: Ints) -> Ints:
    return np.searchsorted(1 << np.arange(63), numbers, side="right")


def side_by_side(sizes: Ints, bit: int) -> tuple[list[int], int]:
    """Each field's first bit, and the words in all. No field crosses a word or uses its sign."""
    places = []
    for size in sizes.tolist():
        if bit % 64 + size > 63:
            bit += -bit % 64
        places.append(bit)
        bit += size
    return places, -(-bit // 64)
