"""A problem's state as a few words of bits, for the first-fit kernel.

An option fits if the state has none of the bits that it `forbids`. Taking it makes the state
`(state | sets) + adds`. From bit 0 up, the state holds:

- a bit for each stage: the exact items in order, then each option that has no exact item, as a
  stage of two choices, that option or none. One more bit stays clear, to end the scan;
- for each secondary item, a bit if it has no colours. Otherwise its colour's code and the code's
  complement, so that two colours always clash in some bit; plain use sets and forbids them all;
- for each bounded item, a counter that starts so that its top bit comes on when the item is full.
"""

from typing import NamedTuple

import numpy as np

from dlx._cover.engines.stack import NO_OPTION
from dlx._cover.model.matrix import Ints, Matrix

MAX_WORDS = 1 << 23  # options times state words


class Layout(NamedTuple):
    """Slots are the choices, sorted by stage. The bit arrays have a row of words for each."""

    stages: int
    stage: Ints
    option: Ints
    sets: Ints
    adds: Ints
    forbids: Ints
    start: Ints
    counters: Ints
    """For each bounded item: its first bit, its mask, and its least and greatest final value."""
    last_stage: Ints
    """For each bounded item, the last stage that can add to it. They are sorted by this."""


def lay_out(matrix: Matrix, order: Ints) -> Layout | None:
    """`order` lists the exact items. None if the state is too large."""
    exact, primary, owners = matrix.exact, matrix.primary, matrix.owners
    position = np.zeros(matrix.width, np.int64)
    position[order] = np.arange(exact)
    is_exact = matrix.items < exact
    stage = np.full(matrix.height, exact, np.int64)
    np.minimum.at(stage, owners[is_exact], position[matrix.items[is_exact]])
    loose = np.flatnonzero(stage == exact)
    if len(loose):  # an item whose options come together is soon settled
        loose = loose[
            np.minimum.reduceat(matrix.items, matrix.starts[:-1])[loose].argsort(kind="stable")
        ]
    stages = exact + len(loose)
    stage[loose] = np.arange(exact, stages)

    code, code_bits = _color_codes(matrix)
    counter_bits = np.array([int(high).bit_length() for high in matrix.high[exact:]], np.int64)
    field_bits = np.concatenate([counter_bits + 1, np.maximum(2 * code_bits, 1)])
    position[exact:], words = _place(field_bits.tolist(), stages + 1)
    slots = matrix.height + len(loose)
    if max(slots, stages) * words > MAX_WORDS:
        return None

    sets, adds, forbids = is_exact.astype(np.int64), *np.zeros((2, len(owners)), np.int64)
    forbids += sets
    bounded, secondary = ~is_exact & (matrix.items < primary), matrix.items >= primary
    adds[bounded] = matrix.values[bounded]
    forbids[bounded] = 1 << counter_bits[matrix.items[bounded] - exact]
    size = code_bits[matrix.items[secondary] - primary]
    everything = (1 << field_bits[matrix.items[secondary] - exact]) - 1
    colored = code | (~code << size & everything)
    sets[secondary] = np.where(code < 0, everything, colored)
    forbids[secondary] = np.where(code < 0, everything, everything & ~colored)

    last_stage = np.zeros(primary - exact, np.int64)
    np.maximum.at(last_stage, matrix.items[bounded] - exact, stage[owners[bounded]])

    stage = np.concatenate([stage, stage[loose]])
    option = np.concatenate([np.arange(matrix.height), np.full(len(loose), NO_OPTION)])
    by_stage = np.argsort(stage, kind="stable")
    at = position[matrix.items]
    rows = np.zeros((3, slots * words), np.int64)
    for row, fields in zip(rows, (sets, adds, forbids), strict=True):
        np.add.at(row, owners.astype(np.int64) * words + (at >> 6), fields << (at & 63))
    own = np.flatnonzero(stage >= exact)
    rows[0, own * words + (stage[own] >> 6)] |= 1 << (stage[own] & 63)

    at, empty = position[exact:primary], (1 << counter_bits) - matrix.high[exact:]
    start = np.zeros(words, np.int64)
    np.add.at(start, at >> 6, empty << (at & 63))
    limits = [at, (2 << counter_bits) - 1, empty + matrix.low[exact:], 1 << counter_bits]
    sets, adds, forbids = (row.reshape(slots, words)[by_stage] for row in rows)
    counters = np.stack(limits, axis=1)[np.argsort(last_stage, kind="stable")].ravel()
    stage, option, last_stage = stage[by_stage], option[by_stage], np.sort(last_stage)
    return Layout(stages, stage, option, sets, adds, forbids, start, counters, last_stage)


def _color_codes(matrix: Matrix) -> tuple[Ints, Ints]:
    """Each secondary entry's colour counted from 0 (-1 if plain), and each item's code length."""
    secondary = matrix.items >= matrix.primary
    items = matrix.items[secondary].astype(np.int64) - matrix.primary
    colors = matrix.values[secondary]
    kinds, which = np.unique((items << 32 | colors)[colors > 0], return_inverse=True)
    first = np.searchsorted(kinds >> 32, np.arange(matrix.width - matrix.primary + 1))
    code = np.full(len(items), -1, np.int64)
    code[colors > 0] = which - first[items[colors > 0]]
    counts = np.diff(first).tolist()
    return code, np.array(
        [count and max((count - 1).bit_length(), 1) for count in counts], np.int64
    )


def _place(sizes: list[int], bit: int) -> tuple[list[int], int]:
    """Each field's first bit, and the words in all. No field crosses a word or uses its sign."""
    places = []
    for size in sizes:
        if bit % 64 + size > 63:
            bit += -bit % 64
        places.append(bit)
        bit += size
    return places, -(-bit // 64)
