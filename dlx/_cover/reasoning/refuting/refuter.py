"""Each kind of refutation in turn, the cheapest to find first."""

import numpy as np

from dlx._cover.model.matrix import Matrix
from dlx._cover.reasoning.refuting.weights import Attempt, Weighing, as_linear, linear
from dlx.limits import Limits


class Refuter:
    """It costs nothing until it is advanced, and goes on from where it was left."""

    def __init__(self, matrix: Matrix, limits: Limits):
        self.matrix = matrix
        self.found: Weighing | None = None  # by the matrix's own items
        self.work, self.is_over = 0, False
        self._limits, self._steps = limits, _attempt(matrix, limits)

    def advance(self, work: float) -> "Refuter":
        until = self.work + work
        try:
            while not self.is_over and self.work < until:
                self._limits.check()
                self.work += next(self._steps)
        except StopIteration as end:
            self.found, self.is_over = end.value, True
        return self


def _attempt(whole: Matrix, limits: Limits) -> Attempt:
    from dlx._cover.reasoning.refuting.modular import modular

    matrix = whole.linear()
    bare = np.flatnonzero((matrix.sizes == 0) & (matrix.low > 0))
    if len(bare):
        found: Weighing | None = Weighing(-1 * (np.arange(matrix.width) == bare[0]))
    elif not matrix.low.any():
        return None
    elif found := (yield from modular(matrix)):
        found = (found.modulus > 2 and as_linear(matrix, found)) or found
    else:
        found = yield from linear(matrix, limits)
    if found is None or not found.refutes(matrix):
        return None
    weights = np.zeros(whole.width, np.int64)
    weights[matrix.item_numbers] = found.weights
    return Weighing(weights, found.modulus)
