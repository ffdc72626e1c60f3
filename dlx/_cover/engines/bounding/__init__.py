"""Branch and bound: it lists the solutions that cost no more than a cutoff, which may fall."""

from typing import NamedTuple

import numpy as np

from dlx._cover.engines import tree
from dlx._cover.engines.bounding import prices
from dlx._cover.engines.bounding.prices import HUGE, Prices, cheapest_option, highest_price
from dlx._cover.engines.interface import Can, Engine, Walk
from dlx._cover.engines.tree import Choices, TreeWalk
from dlx._cover.model.matrix import Matrix, Words
from dlx._cover.model.parts import Part
from dlx._cover.reasoning.propagation import NONE, Live, back_to, hide, propagate, take
from dlx.jit import inline, kernel
from dlx.limits import Memory

_MOST_SAVED = 1 << 22  # numbers; any prices are sound, so deeper levels go without their own
_MOST_SWEEPS, _HOPE = 20, 32.0  # they go on while so many more like the last would close the gap
_SIBLINGS = 4


class Bounded(Choices):
    live: Live
    prices: Prices
    cutoff: int  # no dearer solution is wanted
    paid: Words  # the cost of the first so many options taken
    paid_count: int
    saved: Words  # (item, price) pairs
    # By level:
    height: Words  # the trail's, before the current option was taken
    saved_from: Words
    branch: Words  # the item

    def __init__(self, matrix: Matrix, cost: Words, price: Words, highest: int):
        super().__init__(matrix.height, matrix.max_depth)
        self.live = Live(matrix)
        self.prices = Prices(matrix, self.live, cost, price, highest)
        self.paid = np.zeros(matrix.height + 1, np.int64)
        self.height, self.saved_from, self.branch = np.zeros((3, len(self.mark)), np.int64)
        self.saved = np.empty(min(2 * matrix.width * len(self.mark), _MOST_SAVED), np.int64)


@kernel
def search(s: Bounded) -> None:
    live = s.live
    while tree.is_running(s):
        sibling = next_sibling(s)
        if sibling != NONE:
            take_option(s, sibling)
        elif not settle(s):
            omit_last_option(s)
        elif s.prices.option_count:
            open_item(s, scarcest_item(s.prices))
        else:
            tree.record_solution(s, live.taken, live.taken_count)
            omit_last_option(s)
        s.nodes += 1
        s.work += 50 + live.work
        live.work = 0


@inline
def settle(s: Bounded) -> bool:
    """Returns whether a solution within the cutoff may still be below."""
    p = s.prices
    while propagate(s.live) == NONE:
        prices.gather(p, cost_so_far(s))
        raise_bound(s)
        if p.bound > s.cutoff:
            break
        if not drop_dear_options(s):
            return True
    return False


@inline
def cost_so_far(s: Bounded) -> int:
    live = s.live
    for index in range(s.paid_count, live.taken_count):
        s.paid[index + 1] = s.paid[index] + s.prices.cost[live.taken[index]]
    s.paid_count = live.taken_count
    return int(s.paid[live.taken_count])


@inline
def raise_bound(s: Bounded) -> None:
    """Sweep for as long as that looks like closing the gap."""
    p, gain, sweeps = s.prices, HUGE, 0
    while 0 <= s.cutoff - p.bound < gain * _HOPE and sweeps < _MOST_SWEEPS:
        before = p.bound
        prices.sweep(p, s.cutoff)
        gain, sweeps = p.bound - before, sweeps + 1


@inline
def drop_dear_options(s: Bounded) -> bool:
    """Returns whether there were any."""
    p, live = s.prices, s.live
    gap, height = s.cutoff - p.bound, live.hidden_count
    for index in range(p.option_count):
        if p.reduced[p.options[index]] > gap:
            hide(live, p.options[index])
    return live.hidden_count > height


@inline
def scarcest_item(p: Prices) -> int:
    """An item that need not be covered comes last, unless leaving it out has a price."""
    best, least = NONE, HUGE
    for index in range(p.count):
        item, degree = p.item[index], p.first[index + 1] - p.first[index] + 1 - p.need[index]
        degree += (p.need[index] == 0 and p.price[item] >= 0) << 32
        if degree < least:
            best, least = item, degree
    return best


@inline
def next_sibling(s: Bounded) -> int:
    """One omission changes the bound little, so it is reckoned afresh only after a few."""
    level, live = s.level, s.live
    if (s.mark[level + 1] - s.mark[level]) % _SIBLINGS == 0:
        return NONE
    if live.least_spare < 0 or live.queue_end or live.has_sums:
        return NONE
    return cheapest_option(s.prices, s.branch[level])


@inline
def open_item(s: Bounded, item: int) -> None:
    p, level = s.prices, s.level
    at = s.saved_from[level]
    for index in range(p.count if at + 2 * p.count <= len(s.saved) else 0):
        s.saved[at], s.saved[at + 1], at = p.item[index], p.price[p.item[index]], at + 2
    s.saved_from[level + 1], s.branch[level] = at, item
    take_option(s, cheapest_option(p, item))


@inline
def take_option(s: Bounded, option: int) -> None:
    s.height[s.level] = s.live.hidden_count
    tree.branch_on(s, option, 2)
    take(s.live, option, NONE)


@inline
def omit_last_option(s: Bounded) -> None:
    if tree.back_to_choice(s):
        live, level = s.live, s.level
        back_to(live, s.height[level])
        hide(live, s.current[level])
        s.paid_count = min(s.paid_count, live.taken_count)
        for at in range(s.saved_from[level], s.saved_from[level + 1], 2):
            s.prices.price[s.saved[at]] = s.saved[at + 1]


class Pricing(NamedTuple):
    """By the whole problem's numbers. No cost or price is further from 0 than `highest`."""

    costs: Words
    prices: Words
    highest: int


def _all_free(matrix: Matrix) -> Pricing:
    sizes = (each.max(initial=0) + 1 for each in (matrix.option_numbers, matrix.item_numbers))
    costs, price = (np.zeros(size, np.int64) for size in sizes)
    return Pricing(costs, price, highest_price(matrix))


class Bounding(Engine):
    name = "bounding"
    method = "reduced costs"
    can = Can.COUNT | Can.LIST | Can.RESUME | Can.SPLIT

    def __init__(self, matrix: Matrix, memory: Memory, pricing: Pricing | None = None):
        super().__init__(matrix, memory)
        self.pricing = pricing or _all_free(matrix)
        self.cutoff = HUGE // 2

    def walk(self, part: Part) -> Walk:
        rest, (costs, price, highest) = self.rest(part), self.pricing
        state = Bounded(rest, costs[rest.option_numbers], price[rest.item_numbers], highest)
        state.paid[0] = costs[part.take].sum()
        return TreeWalk(rest, part, state, self._search_below_cutoff)

    def _search_below_cutoff(self, s: Bounded) -> None:
        s.cutoff = self.cutoff
        search(s)
