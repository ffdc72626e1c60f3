"""How many states an order may have, by the look of the matrix."""

import numpy as np

from dlx._cover.model.matrix import Ints, Matrix, Reals
from dlx._cover.reasoning.orders import lifetimes, option_stages

_ENTROPY = 0.35  # measured: the logarithm of the states, for each bit of a frontier


def frontier_widths(matrix: Matrix, order: Ints) -> Reals:
    """Before each stage, the bits that tell a state, in the shorter of two ways.

    Those are the values of the items that still matter, and the options that have set them.
    """
    stages, places = option_stages(matrix, order), len(order) + 1
    first, last = lifetimes(matrix, order, stages)
    values = np.full(matrix.width, 2.0)
    supply = matrix.sizes[: matrix.primary] * matrix.heaviest
    values[: matrix.primary] = np.minimum(matrix.high, supply) + 1
    if matrix.has_colors:
        values = np.maximum(values, matrix.color_codes[1])
    of_items = _sums(first, last, np.log2(values), places)

    reach = np.maximum.reduceat(last[matrix.items], matrix.starts[:-1])
    furthest_first = np.argsort(stages * places - reach)
    stages, reach = stages[furthest_first], reach[furthest_first]
    rank = np.arange(1, matrix.height + 1) - np.searchsorted(stages, stages)
    return np.minimum(of_items, _sums(stages, reach, np.log2(1 + 1 / rank), places))


def bulk(widths: Reals) -> float:
    """The width of one layer that would hold the states of all."""
    return float(np.logaddexp.reduce(_ENTROPY * widths)) / _ENTROPY


def _sums(first: Ints, last: Ints, bits: Reals, places: int) -> Reals:
    begun, ended = (np.bincount(each + 1, bits, places)[:places] for each in (first, last))
    return np.cumsum(begun - ended).clip(0)
