"""Items that say nothing which the others do not."""

import numpy as np

from dlx._cover.model.matrix import Flags, Indices, Matrix
from dlx.jit import Constant, Struct, inline, kernel


def implied_items(matrix: Matrix) -> Flags:
    """Exact items with an earlier twin, and secondary ones on which no solution could conflict."""
    columns = _Columns(matrix)
    _mark_implied(columns)
    return columns.is_implied


class _Columns(Struct):
    exact: Constant
    primary: Constant
    starts: Indices
    items: Indices
    values: Indices
    first: Indices  # by item, an index into the next two
    options: Indices
    entries: Indices
    is_implied: Flags

    def __init__(self, matrix: Matrix):
        super().__init__()
        self.exact, self.primary = matrix.exact, matrix.primary
        self.starts, self.items, self.values = matrix.starts, matrix.items, matrix.values
        (self.first, self.options), self.entries = matrix.columns, matrix.by_item
        self.is_implied = np.zeros(matrix.width, np.bool_)


@kernel
def _mark_implied(c: _Columns) -> None:
    for item in range(len(c.is_implied)):
        if _size(c, item) and not c.exact <= item < c.primary:
            c.is_implied[item] = _has_one_color(c, item) or _is_within_another(c, item)


@inline
def _size(c: _Columns, item: int) -> int:
    return int(c.first[item + 1] - c.first[item])


@inline
def _has_one_color(c: _Columns, item: int) -> bool:
    color = c.values[c.entries[c.first[item]]]
    if item < c.primary or color == 0:
        return False
    at = c.first[item]
    while at < c.first[item + 1] and c.values[c.entries[at]] == color:
        at += 1
    return bool(at == c.first[item + 1])


@inline
def _is_within_another(c: _Columns, item: int) -> bool:
    """Whether all its options share an exact item, which is then among its first option's."""
    option = c.options[c.first[item]]
    for entry in range(c.starts[option], c.starts[option + 1]):
        other = c.items[entry]
        may_be = item >= c.primary or (other < item and _size(c, other) == _size(c, item))
        if other < c.exact and may_be and _includes(c, other, item):
            return True
    return False


@inline
def _includes(c: _Columns, other: int, item: int) -> bool:
    for at in range(c.first[item + 1] - 1, c.first[item], -1):
        entry, end = c.starts[c.options[at]], c.starts[c.options[at] + 1]
        while entry < end and c.items[entry] != other:
            entry += 1
        if entry == end:
            return False
    return True
