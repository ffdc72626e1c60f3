"""Orders in which first fit might cover the items, found from the matrix alone.

A good order moves across a board along its short side, whatever the cells are called. No single
rule finds one on every family of problems, so there are several, and probes pick among them.
"""

from collections.abc import Iterator

import numpy as np

from dlx._cover.model.matrix import Flags, Indices, Ints, Matrix, Reals, Words
from dlx.jit import Constant, Struct, inline, kernel

_MAX_ITEMS = 3000  # the table of neighbours is square
_MAX_PAIRS = 1 << 24
_HUB = 0.8  # an item that meets this share of all others, as a piece does, has no place on a board


def item_orders(matrix: Matrix) -> Iterator[Ints]:
    """Lists of the exact items, the likeliest to be good first. It does not hold the matrix."""
    lengths = np.diff(matrix.starts).astype(np.int64)
    if not matrix.exact or matrix.width > _MAX_ITEMS or lengths @ lengths > _MAX_PAIRS:
        return iter([np.arange(matrix.exact)])
    return _orders(_Greedy(matrix), matrix.exact, matrix.sizes)


def _orders(greedy: "_Greedy", exact: int, sizes: Ints) -> Iterator[Ints]:
    _mark_neighbours(greedy)
    near = greedy.near.reshape(greedy.width, -1)
    is_hub = near.sum(axis=1) > _HUB * greedy.width
    if is_hub[:exact].all():
        is_hub[:] = False
    near[:, is_hub] = False
    neighbours = near.sum(axis=1)
    board, hubs = np.flatnonzero(~is_hub[:exact]), np.flatnonzero(is_hub[:exact])
    options_per_neighbour = sizes[board].mean() / max(neighbours[board].mean(), 1)
    seen = set()
    for price in (2 * options_per_neighbour, float(len(greedy.starts)), 0.0, None):
        order = board if price is None else greedy.run(board, sizes, neighbours, price)
        if order.tobytes() not in seen:
            seen.add(order.tobytes())
            yield np.concatenate([order, hubs])


def frontiers(matrix: Matrix, order: Ints) -> Ints:
    """At each stage, the items that first fit has touched but not finished with."""
    places = np.full(matrix.width, matrix.exact)
    places[order] = np.arange(matrix.exact)
    stages = np.minimum.reduceat(places[matrix.items], matrix.starts[:-1])[matrix.owners]
    first, last = np.full(matrix.width, matrix.exact), np.zeros(matrix.width, np.int64)
    np.minimum.at(first, matrix.items, stages)
    np.maximum.at(last, matrix.items, stages)
    last[: matrix.exact] = places[: matrix.exact]
    size = matrix.exact + 1
    return (np.bincount(first, minlength=size) - np.bincount(last, minlength=size)).cumsum()


class _Greedy(Struct):
    """Take next the item with the least of: options left, plus `price` for each new neighbour."""

    width: Constant
    starts: Indices
    items: Indices
    column_starts: Indices
    options: Indices
    near: Flags  # by pair of items
    price: float
    cost: Reals
    touched: Flags  # by item
    used: Flags  # by option
    order: Words

    def __init__(self, matrix: Matrix):
        super().__init__()
        self.width, self.starts, self.items = matrix.width, matrix.starts, matrix.items
        self.column_starts, self.options = matrix.columns
        self.near = np.eye(matrix.width, dtype=np.bool_).ravel()

    def run(self, board: Ints, sizes: Ints, neighbours: Ints, price: float) -> Ints:
        self.price, self.cost = price, np.full(self.width, np.inf)
        self.cost[board] = (sizes + price * neighbours)[board]
        self.touched = np.zeros(self.width, np.bool_)
        self.used = np.zeros(len(self.starts), np.bool_)
        self.order = np.empty(len(board), np.int64)
        _take_cheapest(self)
        return self.order


@kernel
def _mark_neighbours(g: _Greedy) -> None:
    for option in range(len(g.starts) - 1):
        first, end = g.starts[option], g.starts[option + 1]
        for one in range(first, end):
            row = g.items[one] * g.width
            for other in range(first, end):
                g.near[row + g.items[other]] = True


@kernel
def _take_cheapest(g: _Greedy) -> None:
    for place in range(len(g.order)):
        best, least = 0, np.inf
        for item in range(g.width):
            if g.cost[item] < least:
                best, least = item, g.cost[item]
        g.order[place], g.cost[best] = best, np.inf
        _touch_neighbours(g, best)
        _use_options(g, best)


@inline
def _touch_neighbours(g: _Greedy, taken: int) -> None:
    for neighbour in range(g.width):
        if g.near[taken * g.width + neighbour] and not g.touched[neighbour]:
            g.touched[neighbour] = True
            for item in range(g.width):
                g.cost[item] -= g.price * g.near[neighbour * g.width + item]


@inline
def _use_options(g: _Greedy, taken: int) -> None:
    for at in range(g.column_starts[taken], g.column_starts[taken + 1]):
        option = g.options[at]
        if not g.used[option]:
            g.used[option] = True
            for entry in range(g.starts[option], g.starts[option + 1]):
                g.cost[g.items[entry]] -= 1
