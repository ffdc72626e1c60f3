"""Tables that tell at a glance which options fit a state. They serve all of a problem's parts.

The whole state is a few words (see `layout`). A *stage* is an exact item together with the options
that have no earlier one, in chunks of 64. For each byte of the state that a chunk cares about, a
table maps the byte's value to the options that it allows.

From bit 0 up, it holds a bit for each stage, then one that stays clear, to end the scan, and then
the other items' fields. An option that has no exact item is a stage of two choices: it, or none.
"""

from typing import NamedTuple

import numpy as np

from dlx._cover.engines.fields import MAX_WORDS, fields_of, side_by_side
from dlx._cover.engines.tree import NO_OPTION
from dlx._cover.model.matrix import Indices, Ints, Matrix, Words, offsets
from dlx._cover.reasoning.orders import lifetimes, option_stages
from dlx.jit import Constant, Struct, inline, kernel, popcount, trailing_zeros
from dlx.jit.lanes import LANES

MAX_TABLES = 1 << 16  # of 2 KiB each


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
    """None if the state is too large."""
    exact, primary, stages, fields = matrix.exact, matrix.primary, len(order), fields_of(matrix)
    others, words = side_by_side(fields.sizes[exact:], stages + 1)
    if max(matrix.height + len(matrix.loose), stages) * words > MAX_WORDS:
        return None
    places = np.append(order.argsort()[:exact], np.array(others, np.int64))

    own_stage = option_stages(matrix, order)
    stage = np.append(own_stage, own_stage[matrix.loose])
    option = np.append(np.arange(matrix.height), np.full(len(matrix.loose), NO_OPTION))
    by_stage = np.argsort(stage, kind="stable")
    stage, option = stage[by_stage], option[by_stage]
    sets, adds, forbids = fields.spread(matrix, places, by_stage.argsort(), (len(stage), words))
    sets[np.arange(len(stage)), stage >> 6] |= 1 << (stage & 63)

    at, full = places[exact:primary], 1 << fields.sizes[exact:primary] - 1
    start = np.zeros(words, np.int64)
    np.add.at(start, at >> 6, fields.empty << (at & 63))
    last = lifetimes(matrix, order, own_stage)[1][exact:primary] if primary > exact else at
    counters = np.stack([at, 2 * full - 1, fields.empty + matrix.low[exact:], full], axis=1)
    counters = counters[np.argsort(last, kind="stable")].ravel()
    return Layout(stages, stage, option, sets, adds, forbids, start, counters, np.sort(last))


class Tables(Struct):
    stages: Constant
    words: Constant  # in a state
    most_chunks: Constant  # in a stage
    start: Words  # the state before any option is taken
    counters: Words  # as in the layout
    # By stage:
    first_chunk: Indices
    closed: Words  # how many counters no option from here on adds to
    # By chunk:
    first_slot: Words
    members: Words  # a bit for each of its options
    first_table: Indices
    # By table:
    byte: Indices  # which byte of the state it reads
    allowed: Words
    # By slot:
    stage: Words
    option: Words
    sets: Words  # taking it makes the state (state | sets) + adds
    adds: Words
    forbids: Words  # the bits of the state that rule it out

    def __init__(self, layout: Layout):
        super().__init__()
        self.stages, self.words = layout.stages, len(layout.start)
        self.start, self.counters = layout.start, layout.counters
        self.closed = np.searchsorted(layout.last_stage, np.arange(layout.stages + 1))
        self.closed[-1] = len(layout.last_stage)
        self.stage, self.option, self.forbids = layout.stage, layout.option, layout.forbids.ravel()
        margin = np.zeros(LANES, np.int64)  # so that a vector can be read from the last slot
        self.sets, self.adds = np.append(layout.sets, margin), np.append(layout.adds, margin)

        sizes = np.bincount(layout.stage, minlength=layout.stages + 1)
        self.first_chunk = offsets(-(-sizes // 64))
        self.most_chunks = max(int(np.diff(self.first_chunk).max()), 1)
        place_in_stage = np.arange(len(layout.stage)) - offsets(sizes)[layout.stage]
        self.first_slot = np.flatnonzero(place_in_stage % 64 == 0)
        members = np.diff(self.first_slot, append=len(layout.stage)).astype(np.uint64)
        self.members = (~np.uint64(0) >> (np.uint64(64) - members)).view(np.int64)
        watched = np.bitwise_or.reduceat(layout.forbids, self.first_slot)
        chunk_of_table, byte = np.nonzero(watched.astype("<i8").view(np.uint8))
        self.first_table = offsets(np.bincount(chunk_of_table, minlength=len(self.first_slot)))
        self.byte = byte.astype(np.int32)


def build_tables(matrix: Matrix, order: Ints) -> Tables | None:
    """For one order of the exact items. None if they would be too large."""
    if (layout := lay_out(matrix, order)) is None:
        return None
    t = Tables(layout)
    if len(t.byte) > MAX_TABLES or t.stages * t.most_chunks > 256 * MAX_TABLES:
        return None
    t.allowed = np.empty(256 * len(t.byte), np.int64)
    _fill(t)
    return t


def building_work(matrix: Matrix) -> int:
    """About what it takes to find one order and build its tables."""
    return 400_000 + 90 * len(matrix.items)


@kernel
def _fill(t: Tables) -> None:
    for chunk in range(len(t.members)):
        for table in range(t.first_table[chunk], t.first_table[chunk + 1]):
            word, shift = t.byte[table] >> 3, 8 * (t.byte[table] & 7)
            t.allowed[256 * table] = -1
            for bit in range(8):
                allowed = -1
                for member in range(popcount(t.members[chunk])):
                    forbidden = t.forbids[(t.first_slot[chunk] + member) * t.words + word]
                    allowed &= ~((forbidden >> (shift + bit) & 1) << member)
                for value in range(256 * table, 256 * table + (1 << bit)):
                    t.allowed[value + (1 << bit)] = t.allowed[value] & allowed


@inline
def first_uncovered(t: Tables, states: Words, at: int) -> int:
    """A state's stage. The bit after the last stage's is never set, so this ends."""
    word = 0
    while states[at + word] == -1:
        word += 1
    return 64 * word + trailing_zeros(~states[at + word])


@inline
def within_bounds(t: Tables, states: Words, at: int, first: int, end: int) -> bool:
    """Whether the counters first:end have values that they may end on."""
    for counter in range(4 * first, 4 * end, 4):
        bit = t.counters[counter]
        value = states[at + (bit >> 6)] >> (bit & 63) & t.counters[counter + 1]
        if not t.counters[counter + 2] <= value <= t.counters[counter + 3]:
            return False
    return True
