"""A search that learns which items fail, on a state in which forced moves are nearly free.

The item chosen has the fewest options for the dead ends that it has caused. So the search turns to
the hard corner of a problem, and stays there, where it would otherwise fail on that corner again
below every choice that it made elsewhere.

It suits problems with many items and few options each, such as Latin squares and colourings.
"""

import math

import numpy as np

from dlx._cover.engines import tree
from dlx._cover.engines.interface import LearningEngine, Walk, sparseness
from dlx._cover.engines.tree import Choices, TreeWalk
from dlx._cover.model.matrix import Indices, Matrix, Reals, Words
from dlx._cover.model.parts import Part
from dlx._cover.reasoning import propagation
from dlx._cover.reasoning.orders import orders_of
from dlx._cover.reasoning.propagation import DORMANT_BIT, NONE, Live, is_live_slot, next_live
from dlx.jit import Constant, inline, kernel, routine
from dlx.jit.lanes import LANES, least, load, logarithms, minimum, padded

# An item's key is the logarithm of its options over its blame, with the low bits of its number.
# At most a WINDOW of items is compared, from the first that is open, so a node's cost is bounded.
WINDOW = 1 << 14
_OCTAVE = 1 << 23
_FORGETTING = 1.001  # each dead end counts so many times the one before
_CEILING, _FLOOR = 2.0**20, 2.0**-20  # of blame; all are scaled down at the ceiling
_LONGEST_TRACED = 200  # options of an item

_WAVEFRONT, _WAVEFRONT_EVERY = 64, 4  # one restart in so many looks only at so many items of one


class Learning(Choices):
    live: Live
    scanned: Constant  # items, in whole vectors
    blame: Reals  # by primary item
    bump: float  # what a dead end adds to it
    bias: Indices  # the part of an item's key that its options do not change
    window: Constant  # how many items are compared
    culprit: int  # the item of a decision that has failed, until one on it succeeds
    first_move: int  # how many options had been taken before the last decision
    suspects: Indices  # the items that led to a dead end
    traced_at: Words  # by option taken: the node at which it was last traced
    first_open: int  # all items before it are dormant
    # By level:
    height: Words  # the trail's, before the current option was taken
    opened: Words  # `first_open` at that time

    def __init__(self, matrix: Matrix, blame: Reals, window: int):
        super().__init__(matrix.height, matrix.max_depth)
        self.live, self.scanned = Live(matrix), padded(matrix.primary)
        self.blame, self.bump, self.bias = blame, 1.0, np.zeros(self.scanned, np.int32)
        self.height, self.opened = np.empty((2, len(self.mark)), np.int64)
        self.window, self.culprit = window, NONE
        self.suspects = np.empty(matrix.height + 2, np.int32)
        self.traced_at = np.zeros(matrix.height + 1, np.int64)


@kernel
def search(s: Learning) -> None:
    live = s.live
    if s.nodes == 0:
        rescale(s, 1.0)
    while tree.is_running(s):
        failed = propagation.propagate(live)
        if failed != NONE:
            learn(s, failed)
            omit_last_option(s)
        elif not take_best_option(s):
            tree.record_solution(s, live.taken, live.taken_count)
            omit_last_option(s)
        s.nodes += 1
        s.work += 30 + live.work
        live.work = 0


@inline
def take_best_option(s: Learning) -> bool:
    """Returns False if there is none, and so a solution."""
    live, level = s.live, s.level
    if live.hidden_count == live.options:
        return False
    item = choose(s)
    if item == NONE:  # only sums and optional items are left
        first, end, degree = live.first_slot[live.exact], live.first_slot[live.primary], 2
    else:
        first, end, degree = live.first_slot[item], live.first_slot[item + 1], live.spare[item] + 1
    option = live.option[next_live(live, first, end)]
    s.height[level], s.opened[level] = live.hidden_count, s.first_open
    s.first_move = live.taken_count
    tree.branch_on(s, option, degree)
    propagation.take(live, option, item)
    return True


@inline
def omit_last_option(s: Learning) -> None:
    if tree.back_to_choice(s):
        live, level = s.live, s.level
        propagation.back_to(live, s.height[level])
        propagation.hide(live, s.current[level])
        s.first_open, s.first_move = s.opened[level], live.taken_count
        if s.culprit == NONE:
            s.culprit = live.taken_for[live.taken_count]


@inline
def choose(s: Learning) -> int:
    """The open item with the least key, or NONE. A culprit may lie past the window, so it leads."""
    spare = s.live.spare
    if s.window < s.scanned and s.culprit != NONE and spare[s.culprit] < DORMANT_BIT:
        return s.culprit
    s.culprit = NONE
    while s.scanned - s.first_open > s.window and least(load(spare, s.first_open)) >= DORMANT_BIT:
        s.first_open += LANES
    start, end = s.first_open, min(s.first_open + s.window, s.scanned)
    best = load(spare, start) | DORMANT_BIT
    for item in range(start, end, LANES):
        spares = load(spare, item)
        keys = (logarithms(spares + 1) & -WINDOW) + load(s.bias, item)
        best = minimum(best, keys | (spares & DORMANT_BIT))
    s.work += (end - start) // 8
    key = least(best)
    return NONE if key >= DORMANT_BIT else start + ((key - start) & (WINDOW - 1))


@routine
def learn(s: Learning, failed: int) -> None:
    """Blame the item that failed, those whose forced moves took its options, and so on back."""
    live, count = s.live, 1
    s.suspects[0] = failed
    while count:
        item, count = s.suspects[count - 1], count - 1
        blame(s, item)
        first, end = live.first_slot[item], live.first_slot[item + 1]
        for slot in range(first, end if end - first <= _LONGEST_TRACED else first):
            move = live.hidden_by[live.option[slot]] - 1
            # Multiplied out, since the processor could not guess these.
            is_new = (not is_live_slot(live, slot)) & (move >= s.first_move)
            move = move * is_new + live.options * (not is_new)
            cause = s.suspects[count] = live.taken_for[move]
            count += is_new & (s.traced_at[move] <= s.nodes) & (cause != NONE) & (cause != item)
            s.traced_at[move] = s.nodes + 1
        s.work += 20 + 2 * min(end - first, _LONGEST_TRACED)
    s.bump *= _FORGETTING
    if s.bump > _CEILING:
        rescale(s, 1 / s.bump)


@inline
def blame(s: Learning, item: int) -> None:
    """A sum is never chosen, so its blame goes to the items whose options feed it."""
    live, last = s.live, NONE
    if live.heaviest[item] == 1:
        add_blame(s, item)
        return
    for slot in range(live.first_slot[item], live.first_slot[item + 1]):
        group = live.group[slot]
        if group >= 0 and group != last:
            add_blame(s, group)
        last = group


@inline
def add_blame(s: Learning, item: int) -> None:
    s.blame[item] += s.bump
    set_bias(s, item)


@inline
def set_bias(s: Learning, item: int) -> None:
    weight = int((math.log2(s.blame[item]) + 48) * _OCTAVE)
    s.bias[item] = (-weight & -WINDOW) + (item & (WINDOW - 1))


@routine
def rescale(s: Learning, factor: float) -> None:
    s.bump *= factor
    for item in range(len(s.blame)):
        s.blame[item] = max(s.blame[item] * factor, _FLOOR)
        set_bias(s, item)


class Sparse(LearningEngine):
    name = "sparse"
    method = "learning"

    @classmethod
    def promise(cls, matrix: Matrix) -> float:
        return 1.5 * sparseness(matrix)

    def walk(self, part: Part) -> Walk:
        return _SparseWalk(self.rest(part), part, self.blame)

    def restart(self, shuffled: Matrix, run: int, last: Walk | None) -> Walk:
        blame = last.blame if isinstance(last, _SparseWalk) else self.blame.copy()
        if run % _WAVEFRONT_EVERY == 1 and shuffled.exact > 4 * _WAVEFRONT:
            # The fewest options would tile a large board from all its edges inward, and cut the
            # middle into regions whose faults are too large to find. A wavefront ends in a corner.
            (order,) = orders_of(self.matrix).distinct("wavefront")
            in_order = shuffled.renumbered(order[order < shuffled.exact])
            return _SparseWalk(in_order, Part(), blame, _WAVEFRONT)
        return _SparseWalk(shuffled, Part(), blame)


class _SparseWalk(TreeWalk[Learning]):
    def __init__(self, matrix: Matrix, part: Part, blame: Reals, window: int = WINDOW):
        self.blame, self._items = blame, matrix.item_numbers[: matrix.primary]
        state = Learning(matrix, blame[self._items], window)
        super().__init__(matrix, part, state, self._search_and_share)

    def _search_and_share(self, s: Learning) -> None:
        search(s)
        self.blame[self._items] = s.blame / s.bump
