"""Orders in which first fit might cover the items, found from the matrix alone.

A good order sweeps across a board along its short side, whatever the cells are called. No single
rule finds one on every family of problems, so there are several, and sampling picks among them.
"""

from collections.abc import Iterator

import numpy as np

from dlx.cover.matrix import Flags, Ints, Matrix, offsets

_MAX_ITEMS = 3000  # the neighbour table is square
_MAX_PAIRS = 1 << 24
_HUB = 0.8  # an item that meets this share of all others, as a piece does, has no place on a board


def ordering_seconds(matrix: Matrix) -> float:
    """About what it takes to find one order and build its tables."""
    return 4e-4 + 1.2e-5 * matrix.exact + 1.2e-7 * len(matrix.items)


def sweep_orders(matrix: Matrix) -> Iterator[Ints]:
    """Ranks for the whole problem's items, the likeliest to be good first."""
    lengths = np.diff(matrix.starts).astype(np.int64)
    if not matrix.exact or matrix.width > _MAX_ITEMS or lengths @ lengths > _MAX_PAIRS:
        yield _ranks(matrix, np.arange(matrix.exact))
        return
    near = _neighbours(matrix)
    is_hub = near.sum(axis=1) > _HUB * matrix.width
    if is_hub[: matrix.exact].all():
        is_hub[:] = False
    near[:, is_hub] = False
    board, hubs = np.flatnonzero(~is_hub[: matrix.exact]), np.flatnonzero(is_hub[: matrix.exact])
    columns = _columns(matrix)
    options_per_neighbour = matrix.sizes[board].mean() / max(near[board].sum(axis=1).mean(), 1)
    rules = (
        lambda: _greedy(matrix, near, columns, board, float(matrix.height + 1)),
        lambda: board,
        lambda: _greedy(matrix, near, columns, board, 2 * options_per_neighbour),
        lambda: _spectral(near, board),
    )
    seen = set()
    for rule in rules:
        order = np.concatenate([rule(), hubs])
        if order.tobytes() not in seen:
            seen.add(order.tobytes())
            yield _ranks(matrix, order)


def frontier(matrix: Matrix, rank: Ints) -> int:
    """The most items that a sweep has touched but not finished with: a memo's states hold them."""
    places = np.full(matrix.width, matrix.exact)
    places[np.argsort(rank[matrix.item_numbers[: matrix.exact]])] = np.arange(matrix.exact)
    stages = np.minimum.reduceat(places[matrix.items], matrix.starts[:-1])[matrix.owners]
    first, last = np.full(matrix.width, matrix.exact), np.zeros(matrix.width, np.int64)
    np.minimum.at(first, matrix.items, stages)
    np.maximum.at(last, matrix.items, stages)
    last[: matrix.exact] = places[: matrix.exact]
    size = matrix.exact + 1
    return int(
        (np.bincount(first, minlength=size) - np.bincount(last, minlength=size)).cumsum().max()
    )


def _ranks(matrix: Matrix, order: Ints) -> Ints:
    rank = np.full(int(matrix.item_numbers.max(initial=0)) + 1, len(order))
    rank[matrix.item_numbers[order]] = np.arange(len(order))
    return rank


def _neighbours(matrix: Matrix) -> Flags:
    """Which items share an option."""
    near: Flags = np.zeros(matrix.width**2, np.bool_)
    items, owners = matrix.items.astype(np.int64), matrix.owners
    for gap in range(1, int(np.diff(matrix.starts).max(initial=0))):
        near[(items[:-gap] * matrix.width + items[gap:])[owners[:-gap] == owners[gap:]]] = True
    near = near.reshape(matrix.width, -1)
    return near | near.T | np.eye(matrix.width, dtype=np.bool_)


def _columns(matrix: Matrix) -> list[Ints]:
    by_item = matrix.owners[np.argsort(matrix.items.astype(np.int16), kind="stable")]
    return np.split(by_item, offsets(matrix.sizes)[1:-1])


def _greedy(matrix: Matrix, near: Flags, columns: list[Ints], board: Ints, price: float) -> Ints:
    """Take next the item with the least of: options left, plus `price` for each new neighbour."""
    lengths = np.diff(matrix.starts)
    rows = np.full((matrix.height, lengths.max(initial=0)), matrix.width)
    rows[np.arange(rows.shape[1]) < lengths[:, None]] = matrix.items
    cost = np.full(matrix.width + 1, np.inf)  # the last is for the rows' padding
    cost[board] = (matrix.sizes + price * near.sum(axis=1))[board]
    untouched, unused = np.ones(matrix.width, np.bool_), np.ones(matrix.height, np.bool_)
    order = np.empty(len(board), np.int64)
    for place in range(len(board)):
        item = order[place] = cost.argmin()
        cost[item] = np.inf
        fresh = (near[item] & untouched).nonzero()[0]
        untouched[fresh] = False
        cost[:-1] -= price * near[fresh].sum(axis=0)
        options = columns[item][unused[columns[item]]]
        unused[options] = False
        cost -= np.bincount(rows[options].ravel(), minlength=len(cost))
    return order


def _spectral(near: Flags, board: Ints) -> Ints:
    """Along the board's slowest vibration (Fiedler's vector), which follows its long side."""
    if not 2 < len(board) <= _MAX_ITEMS // 5:
        return board
    links = near[np.ix_(board, board)].astype(np.float64)
    vectors = np.linalg.eigh(np.diag(links.sum(axis=1)) - links)[1]
    return board[np.argsort(vectors[:, 1].round(9), kind="stable")]
