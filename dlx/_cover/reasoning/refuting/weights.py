"""Weights on the items: the exact test of whether they refute, and finding them by prices."""

import math
from collections.abc import Generator, Iterator
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

import numpy as np

from dlx._cover import highs
from dlx._cover.model.matrix import Ints, Matrix, Reals
from dlx.limits import Limits

Result = TypeVar("Result")

_NOISE = 1e-7
_SMALL_SCALES, _LARGEST_DENOMINATOR = 12, 10_000
_LOADING_WORK = 1_000_000
_TIDYING, _LEAST_TIDYING = 2, 50_000_000  # times the work of the first refutation, or so much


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


def linear(matrix: Matrix, limits: Limits) -> Attempt:
    yield _LOADING_WORK
    if not highs.is_available():
        return None
    costs, most = np.zeros(matrix.height), np.full(matrix.height, np.inf)
    free = highs.Programme(costs, most, *matrix.arrays)
    shortfall = free.with_shortfalls(np.flatnonzero(matrix.low))
    first, work = yield from _by_prices(matrix, shortfall, limits, math.inf)
    if first is None:
        return None
    patience = max(_TIDYING * work, _LEAST_TIDYING)
    second, _ = yield from at_once(_by_prices(matrix, _lightest(free), limits, patience))
    return min(first, second or first, key=lambda each: each.bulk)


def as_linear(matrix: Matrix, found: Weighing) -> Weighing | None:
    """A modular refutation may be a linear one in disguise, as a chessboard is."""
    half = found.modulus // 2
    for factor in range(1, found.modulus):
        weights = (factor * found.weights + half) % found.modulus - half
        if (weighing := Weighing(weights // max(np.gcd.reduce(weights), 1))).refutes(matrix):
            return weighing
    return None


def _lightest(free: highs.Programme) -> highs.Programme:
    """Its prices are the refutation whose weights add up to least.

    It asks how many times over the bounds can be met, with each item allowed to be out by one.
    """
    items, spans = len(free.low), free.high - free.low
    ranged = np.flatnonzero(spans)
    # Row i is: its options, less `times` low, less a spare part; a further row limits that part.
    limits = items + np.arange(len(ranged))
    spare_rows = np.stack([ranged, limits], axis=1).ravel()
    times_rows = np.concatenate([np.arange(items), limits])
    lengths = np.concatenate([np.diff(free.starts), np.full(len(ranged), 2), [len(times_rows)]])
    values = free.values, np.tile([-1.0, 1.0], len(ranged)), -free.low, -spans[ranged]
    return highs.Programme(
        costs=np.append(np.zeros(len(lengths) - 1), -1.0),
        most=np.full(len(lengths), np.inf),
        starts=np.append(0, lengths.cumsum()),
        rows=np.concatenate([free.rows, spare_rows, times_rows]),
        values=np.concatenate(values),
        low=np.append(np.full(items, -1.0), np.full(len(ranged), -np.inf)),
        high=np.append(np.ones(items), np.zeros(len(ranged))),
    )


def _by_prices(
    matrix: Matrix, programme: highs.Programme, limits: Limits, patience: float
) -> Generator[int, None, tuple[Weighing | None, int]]:
    simplex, work = highs.Simplex(programme), 0
    while not simplex.is_over and work < patience:
        work += (step := simplex.advance(limits))
        yield step
    if simplex.is_optimal and abs(simplex.objective) > _NOISE:
        for weights in _roundings(-simplex.prices[: matrix.width]):
            yield 0
            if Weighing(weights).refutes(matrix):
                return Weighing(weights // np.gcd.reduce(weights)), work
    return None, work


def _roundings(prices: Reals) -> Iterator[Ints]:
    """The smallest first. Rounding up lowers no option's total, so a fine enough one must do."""
    if not prices.any():
        return
    prices = prices / abs(prices).max()
    for scale in range(1, _SMALL_SCALES + 1):
        yield np.rint(scale * prices).astype(np.int64)
    fractions = (Fraction(each).limit_denominator(_LARGEST_DENOMINATOR) for each in set(prices))
    if (scale := math.lcm(*(each.denominator for each in fractions))) < _LARGEST_DENOMINATOR:
        yield np.rint(scale * prices).astype(np.int64)
    for bits in range(4, 48, 2):
        yield np.ceil(2**bits * (prices - _NOISE)).astype(np.int64)
        yield np.ceil(2**bits * (prices + _NOISE)).astype(np.int64)
