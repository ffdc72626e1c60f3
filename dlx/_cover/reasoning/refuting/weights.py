"""Weights on the items, and the exact test of whether they refute a problem."""

from collections.abc import Generator
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

import numpy as np

from dlx._cover.model.matrix import Ints, Matrix

Result = TypeVar("Result")


class Weighing(NamedTuple):
    weights: Ints
    modulus: int = 0

    @property
    def bulk(self) -> tuple[int, int]:
        """The less, the easier it is to read."""
        return int(abs(self.weights).max()), int(np.count_nonzero(self.weights))

    def refutes(self, matrix: Matrix) -> bool:
        """`matrix` is a linear one, in which every item is primary."""
        weights: Any = self.weights
        heaviest = self.bulk[0] * int(matrix.values.sum(dtype=np.int64) + matrix.high.sum())
        weights = weights.astype(np.int64 if heaviest < 2**62 else object)
        totals = matrix.totals(weights)
        whole = (weights * np.where(weights < 0, matrix.low, matrix.high)).sum()
        if not self.modulus:
            return bool((totals >= 0).all() and whole < 0)
        is_fixed = not weights[matrix.low != matrix.high].any()
        return bool(is_fixed and not (totals % self.modulus).any() and whole % self.modulus)


Attempt: TypeAlias = Generator[int, None, Weighing | None]
"""It yields the work that it has done since it last yielded."""


def at_once(steps: Generator[int, None, Result]) -> Generator[int, None, Result]:
    """They count as no work, so they wait for no turn: a refutation is known, and only tidied."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return cast(Result, end.value)
        yield 0
