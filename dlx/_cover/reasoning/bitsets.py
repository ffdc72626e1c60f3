"""A whole subproblem in a few words, which can be copied and compared, and its forced moves.

A state has a bit for each live option, a bit for each primary item that is still *open*, and a
field for each open bounded item, with the units that it can still take.
"""

import numpy as np

from dlx._cover.model.matrix import Indices, Ints, Matrix, Words, offsets
from dlx._cover.reasoning.entries import Entries
from dlx._cover.reasoning.propagation import NONE
from dlx.jit import Constant, Struct, inline, kernel, popcount, routine, trailing_zeros
from dlx.jit.words import without_lowest


class Columns(Entries):
    """A column is a list of *pieces*: a word of the state, and the item's options in that word."""

    live_words: Constant
    open_words: Constant
    spared: Words  # by entry: added to a piece's number, it finds that colour's options in `alike`
    # By item:
    first: Indices
    room_at: Words  # the first bit of a bounded item's field
    room_mask: Words
    slack: Words  # high - low
    heaviest: Words
    # By piece:
    word: Indices
    mask: Words
    alike: Words
    # By live word, the primary items that have options there, as pieces of the open bits:
    first_near: Indices
    near_word: Indices
    near_mask: Words
    # By option, and by its bit:
    place: Words
    option: Words
    start: Words  # the state before any move

    def __init__(self, matrix: Matrix, place: Ints):
        """`place` has each option's bit."""
        super().__init__(matrix)
        self.place = place
        self.live_words = words = int(place.max(initial=0) >> 6) + 1
        self.open_words = (matrix.primary >> 6) + 1
        self.option = np.zeros(64 * words, np.int64)
        self.option[place] = np.arange(matrix.height)

        at = place[matrix.owners]
        self.first, self.word, self.mask, piece = _pieces(matrix.items, at, matrix.width, words)
        self._sort_colors(matrix, piece, 1 << (at & 63))
        pieces = self.first[matrix.primary]
        owner = np.repeat(np.arange(matrix.primary), np.diff(self.first[: matrix.primary + 1]))
        near = _pieces(self.word[:pieces], owner, words, self.open_words)
        self.first_near, self.near_word, self.near_mask, _ = near
        self._lay_out_state(matrix)

    def _sort_colors(self, matrix: Matrix, piece: Ints, bits: Ints) -> None:
        """The first row of `alike` is empty, for the uses that spare nothing."""
        lengths, self.spared = np.diff(self.first), np.zeros(len(bits), np.int64)
        if not matrix.has_colors:
            self.alike = np.zeros(len(self.word), np.int64)
            return
        (codes, counts), colored = matrix.color_codes, matrix.colored
        rows = len(self.word) + offsets(counts * lengths) - self.first
        items = matrix.items[colored]
        self.spared[colored] = rows[items] + codes[colored] * lengths[items]
        self.alike = np.zeros(int(rows[-1] + self.first[-1]), np.int64)
        np.add.at(self.alike, (self.spared + piece)[colored], bits[colored])

    def _lay_out_state(self, matrix: Matrix) -> None:
        self.slack, self.heaviest = matrix.high - matrix.low, matrix.heaviest
        self.room_at, self.room_mask = np.zeros((2, matrix.primary), np.int64)
        bit = 64 * (self.live_words + self.open_words)
        for item, high in enumerate(matrix.high[matrix.exact :].tolist(), matrix.exact):
            bit += -bit % 64 * (bit % 64 + high.bit_length() > 63)
            self.room_at[item], self.room_mask[item] = bit, (1 << high.bit_length()) - 1
            bit += high.bit_length()
        self.start = np.zeros(-(-bit // 64), np.int64)
        ones = np.append(self.place, 64 * self.live_words + np.arange(matrix.primary))
        np.add.at(self.start, ones >> 6, 1 << (ones & 63))
        at = self.room_at[matrix.exact :]
        np.add.at(self.start, at >> 6, matrix.high[matrix.exact :] << (at & 63))


def _pieces(sets: Ints, bits: Ints, count: int, words: int) -> tuple[Indices, Indices, Words, Ints]:
    """For sets of bits: where each one's pieces begin, their words and masks, and each bit's."""
    codes = sets.astype(np.int64) * words + (bits >> 6)
    if count * words > 8 * len(codes):
        used, piece = np.unique(codes, return_inverse=True)
    else:  # a table is far quicker than a sort
        is_used = np.bincount(codes) > 0
        used, piece = np.flatnonzero(is_used), (is_used.cumsum() - 1)[codes]
    masks = np.zeros(len(used), np.int64)
    np.add.at(masks, piece, 1 << (bits & 63))
    first = offsets(np.bincount(used // words, minlength=count))
    return first, (used % words).astype(np.int32), masks, piece


class Subproblem(Struct):
    columns: Columns
    state: Words
    dirty: Words  # the primary items that have lost options since they were last looked at
    taken: Indices
    taken_count: int
    work: int

    def __init__(self, columns: Columns, spare_words: int = 0):
        super().__init__()
        self.columns = columns
        self.state = np.append(columns.start, np.zeros(spare_words, np.int64))
        self.dirty = np.full(columns.open_words, -1)
        self.taken = np.empty(len(columns.place) + 1, np.int32)


@inline
def is_open(s: Subproblem, item: int) -> bool:
    return bool(s.state[s.columns.live_words + (item >> 6)] >> (item & 63) & 1)


@inline
def close(s: Subproblem, item: int) -> None:
    s.state[s.columns.live_words + (item >> 6)] &= ~(1 << (item & 63))


@inline
def live_in(s: Subproblem, piece: int) -> int:
    return int(s.state[s.columns.word[piece]] & s.columns.mask[piece])


@inline
def size_of(s: Subproblem, item: int) -> int:
    size = 0
    for piece in range(s.columns.first[item], s.columns.first[item + 1]):
        size += popcount(live_in(s, piece))
    s.work += 3 + s.columns.first[item + 1] - s.columns.first[item]
    return size


@inline
def first_option(s: Subproblem, item: int) -> int:
    """It must have one."""
    piece = s.columns.first[item]
    while live_in(s, piece) == 0:
        piece += 1
    return int(s.columns.option[64 * s.columns.word[piece] + trailing_zeros(live_in(s, piece))])


@inline
def drop(s: Subproblem, word: int, options: int) -> None:
    c, lost = s.columns, s.state[word] & options
    s.state[word] ^= lost
    for near in range(c.first_near[word], c.first_near[word + 1]):
        s.dirty[c.near_word[near]] |= c.near_mask[near] * (lost != 0)


@inline
def omit(s: Subproblem, option: int) -> None:
    drop(s, s.columns.place[option] >> 6, 1 << (s.columns.place[option] & 63))


@routine
def take(s: Subproblem, option: int) -> None:
    c = s.columns
    s.taken[s.taken_count] = option
    s.taken_count += 1
    omit(s, option)
    for entry in range(c.starts[option], c.starts[option + 1]):
        item = c.items[entry]
        if c.exact <= item < c.primary:
            if not is_open(s, item):
                continue
            s.state[c.room_at[item] >> 6] -= c.values[entry] << (c.room_at[item] & 63)
            if c.heaviest[item] > 1:
                _drop_heavier(s, item)
            if room_of(s, item) > 0:
                continue
        if item < c.primary:
            close(s, item)
        for piece in range(c.first[item], c.first[item + 1]):
            drop(s, c.word[piece], c.mask[piece] & ~c.alike[c.spared[entry] + piece])
        s.work += 4 + 2 * (c.first[item + 1] - c.first[item])


@inline
def room_of(s: Subproblem, item: int) -> int:
    at = s.columns.room_at[item]
    return int(s.state[at >> 6] >> (at & 63) & s.columns.room_mask[item])


@inline
def next_dirty(s: Subproblem) -> int:
    """An open item that has lost options, or NONE."""
    for word in range(len(s.dirty)):
        due = s.dirty[word] & s.state[s.columns.live_words + word]
        if due:
            s.dirty[word] = without_lowest(due)
            return 64 * word + trailing_zeros(due)
    return NONE


@inline
def settle(s: Subproblem, item: int) -> bool:
    """Make an item's forced move, or close it if it rules nothing out. False if it must fail."""
    c, size = s.columns, size_of(s, item)
    if item < c.exact:
        need, supply = 1, size
    else:
        room, supply = room_of(s, item), size if c.heaviest[item] == 1 else _weigh(s, item)
        need = room - c.slack[item]
        if need <= 0 and supply <= room:
            s.state[c.room_at[item] >> 6] -= room << (c.room_at[item] & 63)
            close(s, item)
    if supply == need > 0:
        take(s, first_option(s, item))
    return supply >= need


@kernel
def settle_all(s: Subproblem) -> bool:
    item = next_dirty(s)
    while item != NONE and settle(s, item):
        item = next_dirty(s)
    return item == NONE


@inline
def _weight(c: Columns, bit: int, item: int) -> int:
    entry = c.starts[c.option[bit]]
    while c.items[entry] != item:
        entry += 1
    return int(c.values[entry])


@routine
def _weigh(s: Subproblem, item: int) -> int:
    c, supply = s.columns, 0
    for piece in range(c.first[item], c.first[item + 1]):
        live = live_in(s, piece)
        while live:
            supply += _weight(c, 64 * c.word[piece] + trailing_zeros(live), item)
            live, s.work = without_lowest(live), s.work + 6
    return supply


@routine
def _drop_heavier(s: Subproblem, item: int) -> None:
    c, room = s.columns, room_of(s, item)
    for piece in range(c.first[item], c.first[item + 1] * (room < c.heaviest[item])):
        live = live_in(s, piece)
        while live:
            bit = trailing_zeros(live)
            drop(s, c.word[piece], (_weight(c, 64 * c.word[piece] + bit, item) > room) << bit)
            live, s.work = without_lowest(live), s.work + 8
