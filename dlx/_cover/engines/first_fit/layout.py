"""A problem's state as a few words of bits, for the first-fit kernel.

From bit 0 up, it holds a bit for each stage, then one that stays clear, to end the scan, and then
the other items' fields. An option that has no exact item is a stage of two choices: it, or none.
"""

from typing import NamedTuple

import numpy as np

from dlx._cover.engines.fields import MAX_WORDS, fields_of, side_by_side
from dlx._cover.engines.stack import NO_OPTION
from dlx._cover.model.matrix import Ints, Matrix
from dlx._cover.reasoning.orders import lifetimes, option_stages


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
