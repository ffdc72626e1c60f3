"""A sweep whose state is the frontier: the fields of the items that are touched and still matter.

An item gives its bits back when its last stage has passed, so a key is often one word.
"""

from functools import partial

import numpy as np

from dlx._cover.engines.fields import MAX_WORDS, Fields, fields_of
from dlx._cover.engines.sweep.diagram import NOTHING, new_node
from dlx._cover.engines.sweep.engine import Sweeping
from dlx._cover.engines.sweep.layers import Worker, append, copy_count, next_states
from dlx._cover.engines.sweep.walk import Plan
from dlx._cover.engines.tree import NO_OPTION
from dlx._cover.model.matrix import Indices, Ints, Matrix, Words, offsets
from dlx._cover.reasoning.orders import frontier_widths, lifetimes, option_stages
from dlx.jit import Constant, Struct, inline, kernel, popcount
from dlx.jit.lanes import LANES, load, nonzero, splat, store_selected
from dlx.jit.words import first_bits

_BATCH = 256
_MOST_WORDS = 64
_BIT, _MASK, _LEAST, _MET, _SAFE, _FULL, _CHECK = range(7)


class Moves(Struct):
    """A stage's first slot passes a state on, since its item is covered. The others are options."""

    # By stage:
    first_slot: Indices
    own: Words  # the bit of its exact item, or -1
    kept: Words  # the bits that matter after it
    first_check: Indices
    checks: Words  # for each bounded item that it touches, the values allowed after it
    # By slot:
    option: Words
    sets: Words
    adds: Words
    forbids: Words


class Frontier(Sweeping):
    method = "frontier"

    @classmethod
    def promise(cls, matrix: Matrix) -> float:
        """A move that rules out thousands of options leaves few states alike, colours apart."""
        return 2.5 * (1 if matrix.has_colors else min(max(300 / (matrix.crowding + 1), 0.2), 1))

    @classmethod
    def plan(cls, matrix: Matrix, order: Ints, tallies: Ints) -> Plan | None:
        fields, stage = fields_of(matrix), option_stages(matrix, order)
        first, last = lifetimes(matrix, order, stage)
        places, key_words = _places(fields.sizes, first, last)
        words, stages = key_words + tallies.shape[1], len(order) + 1  # one more merges the results
        if key_words > _MOST_WORDS or (matrix.height + 2 * stages) * words > MAX_WORDS:
            return None

        m, is_loose = Moves(), np.append(order >= matrix.exact, True)
        idle = np.arange(stages)  # the slots that take no option: a loose stage has two
        slot_stage = np.concatenate([idle, idle[is_loose], stage])
        slots = np.argsort(slot_stage, kind="stable").argsort()[len(slot_stage) - matrix.height :]
        m.first_slot = offsets(sizes := np.bincount(slot_stage))
        m.option = np.full(len(slot_stage), NO_OPTION)
        m.option[slots] = np.arange(matrix.height)
        sets, adds, forbids = fields.spread(matrix, places, slots, (len(slot_stage), words))
        adds[slots, key_words:] = tallies

        m.own = np.full(stages, -1)
        m.own[~is_loose] = places[order[order < matrix.exact]]
        ended, begun = np.zeros((2, stages, words), np.int64)
        np.add.at(ended, (last, places >> 6), (1 << fields.sizes) - 1 << (places & 63))
        bounded = slice(matrix.exact, matrix.primary)
        at = places[bounded]
        np.add.at(begun, (first[bounded], at >> 6), fields.empty << (at & 63))
        adds += begun.repeat(sizes, axis=0)
        m.sets, m.adds, m.forbids = sets.ravel(), adds.ravel(), forbids.ravel()
        m.kept = ~ended.ravel()
        m.first_check, m.checks = _checks(matrix, fields, places, stage, last, stages)
        start = np.zeros((1, words), np.int64)
        effort = words * (4 + sizes.astype(np.int64))
        widths = frontier_widths(matrix, order)
        return Plan(matrix, order, start, [], effort, widths, partial(_Expanding, moves=m), _sweep)


def _places(sizes: Ints, first: Ints, last: Ints) -> tuple[Ints, int]:
    """Each item's first bit, and the words in all."""
    a = _Allocation()
    a.sizes, a.events = sizes, np.argsort(np.append(2 * first, 2 * last + 1), kind="stable")
    a.places, a.taken = np.zeros(len(sizes), np.int64), np.zeros(_MOST_WORDS + 1, np.int64)
    _allocate(a)
    return a.places, int(a.places.max(initial=0) >> 6) + 1


def _checks(
    matrix: Matrix, fields: Fields, places: Ints, stage: Ints, last: Ints, stages: int
) -> tuple[Indices, Words]:
    """A counter must be able to reach its low. Values that are met and safe are all alike."""
    is_bounded = (matrix.items >= matrix.exact) & (matrix.items < matrix.primary)
    bounded = np.arange(matrix.exact, matrix.primary)
    codes = matrix.items[is_bounded].astype(np.int64) * stages + stage[matrix.owners[is_bounded]]
    endings = bounded * stages + last[bounded]
    touches, which = np.unique(np.append(codes, endings), return_inverse=True)
    heaviest, (item, when) = np.zeros(len(touches), np.int64), np.divmod(touches, stages)
    np.maximum.at(heaviest, which[: len(codes)], matrix.values[is_bounded].astype(np.int64))
    sums = heaviest.cumsum()
    supply = sums[np.searchsorted(item, item, side="right") - 1] - sums  # of the later stages
    met, full = fields.empty[item - matrix.exact] + matrix.low[item], 1 << fields.sizes[item] - 1
    checks = np.stack([places[item], 2 * full - 1, met - supply, met, full - supply, full], axis=1)
    first = offsets(np.bincount(when, minlength=stages))
    return first, checks[when.argsort(kind="stable")].ravel()


class _Allocation(Struct):
    sizes: Words
    events: Words  # an item takes its bits; the item plus their number gives them back
    places: Words
    taken: Words


@kernel
def _allocate(a: _Allocation) -> None:
    """The lowest bits that are free. No field crosses a word or uses its sign."""
    for event in range(len(a.events)):
        item = a.events[event] % len(a.sizes)
        field = first_bits(a.sizes[item])
        if a.events[event] == item:
            word = bit = 0
            while word < _MOST_WORDS and a.taken[word] >> bit & field:
                bit += 1
                if bit + a.sizes[item] > 63 or popcount(a.taken[word]) + a.sizes[item] > 63:
                    word, bit = word + 1, 0
            a.places[item] = 64 * word + bit
        a.taken[a.places[item] >> 6] ^= field << (a.places[item] & 63)


class _Expanding(Struct):
    worker: Worker
    moves: Moves
    pitch: Constant
    uncovered: Words  # the states of a batch that the stage's options may extend
    columns: Words  # and their keys, word by word
    chosen: Words  # the states that one slot extends
    child: Words

    def __init__(self, worker: Worker, moves: Moves):
        super().__init__()
        self.worker, self.moves, self.pitch = worker, moves, _BATCH + LANES
        self.child = np.empty(worker.layers.words, np.int64)
        self.uncovered, self.chosen = np.zeros((2, self.pitch), np.int64)
        self.columns = np.zeros(self.pitch * worker.layers.words, np.int64)


@kernel
def _sweep(e: _Expanding) -> None:
    w, layers = e.worker, e.worker.layers
    while next_states(w):
        for first in range(0, w.count, _BATCH):
            end, stage = min(first + _BATCH, w.count), layers.stage
            has_checks = e.moves.first_check[stage] < e.moves.first_check[stage + 1]
            if layers.words > 1 or layers.limbs > 3 or layers.drawing.size or has_checks:
                _expand(e, first, end, layers.words, layers.limbs, False)
            elif layers.limbs == 1:
                _expand(e, first, end, 1, 1, True)
            elif layers.limbs == 2:
                _expand(e, first, end, 1, 2, True)
            else:
                _expand(e, first, end, 1, 3, True)


@inline
def _expand(e: _Expanding, first: int, end: int, words: int, limbs: int, is_plain: bool) -> None:
    m, stage = e.moves, e.worker.layers.stage
    count, uncovered = _sort_out(e, first, end, words)
    for slot in range(m.first_slot[stage], m.first_slot[stage + 1]):
        if slot > m.first_slot[stage]:
            count = _choose_fitting(e, slot, uncovered, words)
        for index in range(count):
            _extend(e, e.chosen[index], slot, words, limbs, is_plain)
        e.worker.work += 6 + count * (4 + 2 * words + limbs // 2 + 8 * (not is_plain))
    e.worker.work += (m.first_slot[stage + 1] - m.first_slot[stage]) * uncovered * words // 4


@inline
def _sort_out(e: _Expanding, first: int, end: int, words: int) -> tuple[int, int]:
    """Choose the states whose item is covered, and list the others. Returns how many of each."""
    keys, own = e.worker.keys, e.moves.own[e.worker.layers.stage]
    own_word, mask, covered, uncovered = max(own, 0) >> 6, (own >= 0) << (own & 63), 0, 0
    for state in range(first, end):
        e.chosen[covered] = e.uncovered[uncovered] = state
        for word in range(words):
            e.columns[word * e.pitch + uncovered] = keys[state * words + word]
        is_covered = keys[state * words + own_word] & mask != 0
        covered, uncovered = covered + is_covered, uncovered + (not is_covered)
    return covered, uncovered


@inline
def _choose_fitting(e: _Expanding, slot: int, uncovered: int, words: int) -> int:
    count = 0
    for at in range(0, uncovered, LANES):
        clashes = splat(0)
        for word in range(words):
            forbids = e.moves.forbids[slot * words + word]
            clashes = clashes | load(e.columns, word * e.pitch + at) & forbids
        fitting = ~nonzero(clashes) & first_bits(min(uncovered - at, LANES))
        store_selected(e.chosen, count, load(e.uncovered, at), fitting)
        count += popcount(fitting)
    return count


@inline
def _extend(e: _Expanding, state: int, slot: int, words: int, limbs: int, is_plain: bool) -> None:
    w, m, stage = e.worker, e.moves, e.worker.layers.stage
    for word in range(words):
        at = slot * words + word
        e.child[word] = (w.keys[state * words + word] | m.sets[at]) + m.adds[at]
    if not is_plain and not _is_within_bounds(e, stage):
        return
    for word in range(words):
        e.child[word] &= m.kept[stage * words + word]
    to = append(w, e.child, 0, words)
    if to:
        copy_count(w, to, w.counts, state * limbs, limbs)
        if not is_plain and w.layers.drawing.size and m.option[slot] != NO_OPTION:
            w.layers.pool[to] = new_node(w.layers.drawing, m.option[slot], w.counts[state], NOTHING)


@inline
def _is_within_bounds(e: _Expanding, stage: int) -> bool:
    m, is_within = e.moves, True
    for at in range(_CHECK * m.first_check[stage], _CHECK * m.first_check[stage + 1], _CHECK):
        word, shift = m.checks[at + _BIT] >> 6, m.checks[at + _BIT] & 63
        value = e.child[word] >> shift & m.checks[at + _MASK]
        is_within &= (m.checks[at + _LEAST] <= value) & (value <= m.checks[at + _FULL])
        surplus = max(value - m.checks[at + _MET], 0) * (value <= m.checks[at + _SAFE])
        e.child[word] -= surplus << shift
    return bool(is_within)
