"""A sweep whose state is the set of live options, after all forced moves.

Its keys are longer than a frontier, and its steps slower. But it drops a hopeless state at once,
and merges states that differ only in what no longer matters, as happens most with colours.
"""

import numpy as np

from dlx._cover.engines.sweep.diagram import NOTHING, new_node
from dlx._cover.engines.sweep.engine import Sweeping
from dlx._cover.engines.sweep.layers import Worker, append, copy_count, next_states
from dlx._cover.engines.sweep.walk import Plan
from dlx._cover.engines.tree import NO_OPTION
from dlx._cover.model.matrix import Ints, Matrix, Words
from dlx._cover.reasoning.bitsets import Columns, Subproblem, omit, settle_all, take
from dlx._cover.reasoning.orders import option_stages
from dlx.jit import Constant, Struct, inline, kernel, routine, trailing_zeros
from dlx.jit.words import without_lowest

_MOST_BITS = 1 << 13


class LiveOptions(Sweeping):
    method = "live options"

    @classmethod
    def promise(cls, matrix: Matrix) -> float:
        bits = matrix.height + 4 * matrix.primary
        return 0.25 * min(4000 / (bits + 1), 1.0) if bits <= _MOST_BITS else 0

    @classmethod
    def plan(cls, matrix: Matrix, order: Ints, tallies: Ints) -> Plan | None:
        if matrix.height + matrix.primary > _MOST_BITS:
            return None
        stage = option_stages(matrix, order)
        columns = Columns(matrix, stage.argsort(kind="stable").argsort())
        branches = np.append(np.arange(matrix.exact), ~matrix.loose)[order]
        root = Subproblem(columns, tallies.shape[1])
        start = root.state[None] if settle_all(root) else root.state[None][:0]
        forced = root.taken[: root.taken_count]
        start[:, len(columns.start) :] = tallies[forced].sum(axis=0)
        effort = (100 + 10 * len(root.state)) * (1 + np.bincount(stage, minlength=len(order) + 1))

        def expanding(worker: Worker) -> _Expanding:
            return _Expanding(worker, Subproblem(columns, tallies.shape[1]), branches, tallies)

        widths = np.zeros(len(effort))
        return Plan(matrix, order, start, forced.tolist(), effort, widths, expanding, _sweep)


class _Expanding(Struct):
    worker: Worker
    child: Subproblem
    branches: Words  # by stage: its exact item, or ~option
    tallies: Words  # by option
    tally_words: Constant

    def __init__(self, worker: Worker, child: Subproblem, branches: Ints, tallies: Ints):
        super().__init__()
        self.worker, self.child, self.branches = worker, child, branches
        self.tallies, self.tally_words = tallies.ravel(), tallies.shape[1]


@kernel
def _sweep(e: _Expanding) -> None:
    w = e.worker
    while next_states(w):
        for state in range(w.count):
            if not _expand(e, state):
                _add_row(e, w.keys, state * w.layers.words, state)
        w.work, e.child.work = w.work + 3 * e.child.work // 4, 0


@inline
def _expand(e: _Expanding, state: int) -> bool:
    """Returns False if the stage has nothing left to decide in this state."""
    w, c = e.worker, e.child.columns
    if w.layers.stage == len(e.branches):
        return False
    at, item = state * w.layers.words, e.branches[w.layers.stage]
    bit = c.place[~item] if item < 0 else 64 * c.live_words + item
    if not w.keys[at + (bit >> 6)] >> (bit & 63) & 1:
        return False
    if item < 0:
        _branch(e, state, ~item, NO_OPTION)
        _branch(e, state, NO_OPTION, ~item)
        return True
    for piece in range(c.first[item], c.first[item + 1]):
        live = w.keys[at + c.word[piece]] & c.mask[piece]
        while live:
            _branch(e, state, c.option[64 * c.word[piece] + trailing_zeros(live)], NO_OPTION)
            live = without_lowest(live)
    return True


@routine
def _branch(e: _Expanding, state: int, taken: int, omitted: int) -> None:
    w, s, words = e.worker, e.child, e.worker.layers.words
    for word in range(words):
        s.state[word] = w.keys[state * words + word]
    for word in range(len(s.dirty)):
        s.dirty[word] = 0
    s.taken_count, s.work = 0, s.work + 20 + words
    if taken == NO_OPTION:
        omit(s, omitted)
    else:
        take(s, taken)
    if not settle_all(s):
        return
    for index in range(s.taken_count * e.tally_words):
        option, word = s.taken[index // e.tally_words], index % e.tally_words
        s.state[words - e.tally_words + word] += e.tallies[option * e.tally_words + word]
    to, pool = _add_row(e, s.state, 0, state), w.layers.pool
    for index in range(s.taken_count if to and w.layers.drawing.size else 0):
        pool[to] = new_node(w.layers.drawing, s.taken[index], pool[to], NOTHING)


@inline
def _add_row(e: _Expanding, keys: Words, at: int, state: int) -> int:
    w, layers = e.worker, e.worker.layers
    to = append(w, keys, at, layers.words)
    if to:
        copy_count(w, to, w.counts, state * layers.limbs, layers.limbs)
    w.work += 5 + layers.words
    return to
