"""Local search: put in the option that clashes least, throw out what it clashes with, and forbid
their return for a few steps.

The chosen options never overfill an item, and each step serves one that lacks something. An exact
item that is often found lacking comes to weigh more. It finds solutions, and proves nothing.
"""

from typing import Any

import numpy as np

from dlx._cover.model.matrix import Flags, Indices, Matrix, Reals, Words
from dlx._cover.reasoning.entries import Entries
from dlx.jit import inline, kernel, routine
from dlx.jit.words import mix

_TENURE, _TENURE_SPREAD = 3, 10  # steps
_MOST_CANDIDATES = 20_000  # in one step
_RANDOM_STEP = 1000  # one step in so many takes any option
_BUMP = 0.02  # of an exact item's weight, which begins at 1
_TIE = 1e-3
_NONE, _NEVER = -1, 1 << 62


class Tabu(Entries):
    first: Indices  # by item: where its options begin, and its holders
    options: Indices
    colors: Indices  # beside the options
    low: Words
    high: Words
    seed: int
    steps: int
    work: int
    # By item:
    load: Words  # its units, or its colour
    holders: Indices  # the chosen options that use it
    holder_count: Indices
    lacking: Indices  # a list of the items that need more
    lacking_count: int
    lacking_at: Indices
    # By option:
    is_chosen: Flags
    worth: Reals  # the weights of the units that it brings, less its cost
    loss: Reals  # the worth of the chosen options that it clashes with, but for full bounds
    charged: Reals  # its worth when it was chosen
    barred_until: Words
    seen_at: Words
    stamp: int
    # With costs:
    costs: Reals  # on the scale of the weights
    gainful: Indices  # the options whose cost is negative
    total: float
    cutoff: float  # a solution must cost less

    def __init__(self, matrix: Matrix, seed: int, costs: Reals | None = None):
        super().__init__(matrix)
        self.seed, self.low, self.high = seed, matrix.low, matrix.high
        self.first, self.options = matrix.columns
        self.load = np.zeros(matrix.width, np.int64)
        self.colors = np.where(matrix.colored, matrix.values, 0)[matrix.by_item]
        self.holders = np.empty(len(matrix.items) + 1, np.int32)
        self.holder_count = np.zeros(matrix.width, np.int32)
        self.lacking, self.lacking_at = np.tile(np.arange(matrix.primary, dtype=np.int32), (2, 1))
        self.lacking_count, self.is_chosen = matrix.needy, np.zeros(matrix.height, np.bool_)
        self.barred_until, self.seen_at = np.zeros((2, matrix.height), np.int64)
        self.costs, self.cutoff = np.zeros(matrix.height) if costs is None else costs, np.inf
        weights: Any = np.zeros(matrix.width)
        weights[: matrix.needy] = 1 / matrix.heaviest[: matrix.needy]
        self.worth = matrix.totals(weights) - self.costs
        self.loss, self.charged = np.zeros((2, matrix.height))
        self.gainful = np.flatnonzero(self.costs < 0).astype(np.int32)


@kernel
def search(t: Tabu, pause_at: int) -> bool:
    """Returns whether the chosen options are a solution. The next call goes on from there."""
    while t.work < pause_at:
        t.steps, t.work = t.steps + 1, t.work + 60
        if t.lacking_count:
            item = t.lacking[_random(t, t.lacking_count)]
            for at in range(t.first[item], t.first[item + 1] * (item < t.exact)):
                t.worth[t.options[at]] += _BUMP
            _insert_best(t, t.options, t.first[item], t.first[item + 1])
        elif len(t.gainful):
            _insert_best(t, t.gainful, 0, len(t.gainful))
        else:
            _remove_any(t)
        if t.lacking_count == 0 and t.total < t.cutoff:
            return True
    return False


@inline
def _random(t: Tabu, end: int) -> int:
    t.seed += 1
    return int(mix(1, t.seed) % end)


@routine
def _insert_best(t: Tabu, options: Indices, first: int, end: int) -> None:
    count = min(end - first, _MOST_CANDIDATES if t.steps % _RANDOM_STEP else 1)
    first += _random(t, end - first - count + 1)
    best, least = _NONE, np.inf
    for at in range(first, first + count):
        option = options[at]
        loss = t.loss[option] - t.worth[option]
        if loss < least + _TIE and t.barred_until[option] < t.steps:
            loss += _loss_to_bounds(t, option) + _TIE * _random(t, 1 << 20) / (1 << 20)
            if loss < least:
                best, least = option, loss
    t.work += count
    if best != _NONE:
        _make_room(t, best)
        _insert(t, best)


@inline
def _loss_to_bounds(t: Tabu, option: int) -> float:
    """A full item loses one holder, unless the option clashes with some, which may free it."""
    loss = 0.0
    for entry in range(t.starts[option], t.starts[option + 1] * (t.primary > t.exact)):
        item = t.items[entry]
        if t.exact <= item < t.primary and t.load[item] + t.values[entry] > t.high[item]:
            loss += t.charged[_victim(t, item)] * (0.5 if t.loss[option] > _TIE else 1)
    t.work += 10
    return loss


@routine
def _charge_clashes(t: Tabu, option: int, amount: float) -> None:
    t.stamp += 1
    for entry in range(t.starts[option], t.starts[option + 1]):
        item = t.items[entry]
        color = t.values[entry] if item >= t.primary and t.values[entry] else _NONE
        end = t.first[item + 1] * (not t.exact <= item < t.primary)
        for at in range(t.first[item], end):
            other = t.options[at]
            clashes = t.colors[at] != color
            t.loss[other] += amount * (clashes & (t.seen_at[other] != t.stamp))
            t.seen_at[other] += clashes * (t.stamp - t.seen_at[other])
        t.work += 5 + max(end - t.first[item], 0)


@inline
def _victim(t: Tabu, item: int) -> int:
    return int(t.holders[t.first[item] + t.steps % t.holder_count[item]])


@inline
def _make_room(t: Tabu, option: int) -> None:
    for entry in range(t.starts[option], t.starts[option + 1]):
        item, color = t.items[entry], t.values[entry]
        clashes = item < t.exact or (item >= t.primary and (color == 0 or color != t.load[item]))
        while clashes and t.holder_count[item]:
            _remove(t, _victim(t, item))
    for entry in range(t.starts[option], t.starts[option + 1]):
        item = t.items[entry]
        while item < t.primary and t.load[item] + t.values[entry] > t.high[item]:
            _remove(t, _victim(t, item))


@inline
def _insert(t: Tabu, option: int) -> None:
    for entry in range(t.starts[option], t.starts[option + 1]):
        item = t.items[entry]
        t.holders[t.first[item] + t.holder_count[item]] = option
        t.holder_count[item] += 1
        if item < t.primary:
            _change_load(t, item, t.values[entry])
        else:
            t.load[item] = t.values[entry]
    t.is_chosen[option], t.barred_until[option] = True, _NEVER
    t.charged[option], t.total = t.worth[option], t.total + t.costs[option]
    _charge_clashes(t, option, t.charged[option])


@routine
def _remove(t: Tabu, option: int) -> None:
    for entry in range(t.starts[option], t.starts[option + 1]):
        item, at = t.items[entry], t.first[t.items[entry]]
        while t.holders[at] != option:
            at += 1
        t.holder_count[item] -= 1
        t.holders[at] = t.holders[t.first[item] + t.holder_count[item]]
        if item < t.primary:
            _change_load(t, item, -t.values[entry])
        t.work += 8 + at - t.first[item]
    t.is_chosen[option], t.total = False, t.total - t.costs[option]
    t.barred_until[option] = t.steps + _TENURE + _random(t, _TENURE_SPREAD)
    _charge_clashes(t, option, -t.charged[option])


@inline
def _remove_any(t: Tabu) -> None:
    """To leave a solution."""
    item = _random(t, max(t.primary, 1))
    if item < t.primary and t.holder_count[item]:
        _remove(t, _victim(t, item))


@inline
def _change_load(t: Tabu, item: int, units: int) -> None:
    was_lacking = t.load[item] < t.low[item]
    t.load[item] += units
    if was_lacking and t.load[item] >= t.low[item]:
        t.lacking_count -= 1
        last = t.lacking[t.lacking_count]
        t.lacking[t.lacking_at[item]], t.lacking_at[last] = last, t.lacking_at[item]
    elif not was_lacking and t.load[item] < t.low[item]:
        t.lacking[t.lacking_count], t.lacking_at[item] = item, t.lacking_count
        t.lacking_count += 1
