"""A matrix as kernels read it."""

from dlx._cover.model.matrix import Indices, Matrix
from dlx.jit import Constant, Struct


class Entries(Struct):
    """Its fields are those of `Matrix`."""

    exact: Constant
    primary: Constant
    starts: Indices
    items: Indices
    values: Indices

    def __init__(self, matrix: Matrix):
        super().__init__()
        self.exact, self.primary = matrix.exact, matrix.primary
        self.starts, self.items, self.values = matrix.starts, matrix.items, matrix.values
