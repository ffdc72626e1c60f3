"""Tables that tell at a glance which options fit a state. They serve all of a problem's parts.

The whole state is a few words. A *stage* is an exact item together with the options that have no
earlier one, in chunks of 64. For each byte of the state that a chunk cares about, a table maps the
byte's value to the options that it allows.

From bit 0 up, a state has a bit for each stage, then one that stays clear, to end the scan, and
then the other items' fields. An option that has no exact item is a stage of two choices: it or not.
"""

import numpy as np

from dlx._cover.engines.fields import MAX_WORDS, Fields, fields_of, side_by_side
from dlx._cover.engines.tree import NO_OPTION
from dlx._cover.model.matrix import Indices, Ints, Matrix, Words, offsets
from dlx._cover.reasoning.orders import option_stages
from dlx.jit import Constant, Struct, inline, kernel, popcount, trailing_zeros
from dlx.jit.lanes import LANES

MAX_TABLES = 1 << 16  # of 2 KiB each


class Tables(Struct):
    stages: Constant
    words: Constant  # in a state
    most_chunks: Constant  # in a stage
    start: Words  # the state before any option is taken
    counters: Words  # for each bounded item: its first bit, its mask, its least and greatest end
    # By stage:
    first_chunk: Indices
    # By chunk:
    first_slot: Words
    members: Words  # a bit for each of its options
    first_table: Indices
    # By table:
    byte: Indices  # which byte of the state it reads
    allowed: Words
    # By slot, which is a choice. They are sorted by stage:
    stage: Words
    option: Words
    sets: Words  # taking it makes the state (state | sets) + adds
    adds: Words
    forbids: Words  # the bits of the state that rule it out

    def __init__(self, matrix: Matrix, order: Ints, fields: Fields, places: Ints, words: int):
        """`places` has each item's first bit."""
        super().__init__()
        self.stages, self.words = len(order), words
        bounded = slice(matrix.exact, matrix.primary)
        at, full = places[bounded], 1 << fields.sizes[bounded] - 1
        self.start = np.zeros(words, np.int64)
        np.add.at(self.start, at >> 6, fields.empty << (at & 63))
        least = fields.empty + matrix.low[bounded]
        self.counters = np.stack([at, 2 * full - 1, least, full], axis=1).ravel()

        own_stage = option_stages(matrix, order)
        stage = np.append(own_stage, own_stage[matrix.loose])
        option = np.append(np.arange(matrix.height), np.full(len(matrix.loose), NO_OPTION))
        by_stage, slots = np.argsort(stage, kind="stable"), np.arange(len(stage))
        self.stage, self.option = stage[by_stage], option[by_stage]
        sets, adds, forbids = fields.spread(matrix, places, by_stage.argsort(), (len(slots), words))
        sets[slots, self.stage >> 6] |= 1 << (self.stage & 63)
        margin = np.zeros(LANES, np.int64)  # so that a vector can be read from the last slot
        self.sets, self.adds = np.append(sets, margin), np.append(adds, margin)
        self.forbids = forbids.ravel()

        sizes = np.bincount(stage, minlength=self.stages + 1)
        self.first_chunk = offsets(-(-sizes // 64))
        self.most_chunks = max(int(np.diff(self.first_chunk).max()), 1)
        self.first_slot = np.flatnonzero((slots - offsets(sizes)[self.stage]) % 64 == 0)
        members = np.diff(self.first_slot, append=len(slots)).astype(np.uint64)
        self.members = (~np.uint64(0) >> (np.uint64(64) - members)).view(np.int64)
        watched = np.bitwise_or.reduceat(forbids, self.first_slot)
        chunk_of_table, byte = np.nonzero(watched.astype("<i8").view(np.uint8))
        self.first_table = offsets(np.bincount(chunk_of_table, minlength=len(self.first_slot)))
        self.byte = byte.astype(np.int32)


def build_tables(matrix: Matrix, order: Ints) -> Tables | None:
    """For one order of the exact items. None if they would be too large."""
    fields = fields_of(matrix)
    others, words = side_by_side(fields.sizes[matrix.exact :], len(order) + 1)
    if max(matrix.height + len(matrix.loose), len(order)) * words > MAX_WORDS:
        return None
    places = np.append(order.argsort()[: matrix.exact], np.array(others, np.int64))
    t = Tables(matrix, order, fields, places, words)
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
def within_bounds(t: Tables, states: Words, at: int) -> bool:
    """Whether the counters have values that they may end on."""
    for counter in range(0, len(t.counters), 4):
        bit = t.counters[counter]
        value = states[at + (bit >> 6)] >> (bit & 63) & t.counters[counter + 1]
        if not t.counters[counter + 2] <= value <= t.counters[counter + 3]:
            return False
    return True
