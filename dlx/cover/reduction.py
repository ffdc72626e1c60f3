"""Shrinking a problem before its search. Solutions and option numbers stay as they are."""

import numpy as np

from dlx.cover.matrix import Flags, Ints, Matrix, offsets

_MAX_WORDS = 1 << 22
_MAX_ROUNDS = 6


def reduction_seconds(matrix: Matrix) -> float:
    """About what one round takes. Infinite where it would need too much memory."""
    words = len(matrix.items) * (matrix.height // 64 + 1)
    return 5e-4 + 6e-9 * words if words <= _MAX_WORDS else float("inf")


def reduced(matrix: Matrix) -> Matrix:
    """Drop options that would leave an item uncoverable, then items that another implies."""
    no_items = np.zeros(matrix.width, np.bool_)
    for _ in range(_MAX_ROUNDS):
        if not matrix.exact or not matrix.sizes[: matrix.exact].all():
            return matrix
        blocked = _blocked(matrix)
        if not blocked.any():
            break
        matrix = matrix.without(blocked, no_items[: matrix.width])
    return matrix.without(np.zeros(matrix.height, np.bool_), _implied(matrix))


def _option_sets(matrix: Matrix, set_of_entry: Ints, sets: int) -> Ints:
    """For each set of entries, their options as a row of bits."""
    words = matrix.height // 64 + 1
    bits = np.zeros(sets * words, np.int64)
    owners = matrix.owners.astype(np.int64)
    np.add.at(bits, set_of_entry * words + (owners >> 6), 1 << (owners & 63))
    return bits.reshape(sets, words)


def _blocked(matrix: Matrix) -> Flags:
    """The options that conflict with every way to cover some other exact item."""
    columns = _option_sets(matrix, matrix.items, matrix.width)
    columns[matrix.exact : matrix.primary] = 0
    clashes = columns[matrix.items]
    colored = (matrix.items >= matrix.primary) & (matrix.values > 0)
    if colored.any():
        kinds, kind = np.unique(matrix.items.astype(np.int64) << 32 | matrix.values, False, True)
        clashes[colored] &= ~_option_sets(matrix, kind, len(kinds))[kind[colored]]
    conflicts = np.bitwise_or.reduceat(clashes, matrix.starts[:-1])
    starts = offsets(matrix.sizes[: matrix.exact])
    by_item = matrix.owners[np.argsort(matrix.items, kind="stable")[: starts[-1]]]
    with_all = np.bitwise_and.reduceat(conflicts[by_item], starts[:-1])
    blocked = np.bitwise_or.reduce(with_all & ~columns[: matrix.exact]).astype("<i8")
    return np.unpackbits(blocked.view(np.uint8), count=matrix.height, bitorder="little") > 0


def _implied(matrix: Matrix) -> Flags:
    """Exact items with a twin, and secondary items whose options all share an exact item."""
    columns = _option_sets(matrix, matrix.items, matrix.width)
    implied = np.zeros(matrix.width, np.bool_)
    first: dict[bytes, int] = {}
    for item in range(matrix.exact):
        implied[item] = first.setdefault(columns[item].tobytes(), item) != item
    some_option = np.zeros(matrix.width, np.int64)
    some_option[matrix.items] = matrix.owners
    for item in range(matrix.primary, matrix.width):
        others = matrix.items[
            matrix.starts[some_option[item]] : matrix.starts[some_option[item] + 1]
        ]
        outside = columns[item] & ~columns[others[others < matrix.exact]]
        implied[item] = not outside.any(axis=1).all()
    return implied
