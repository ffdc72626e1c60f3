"""A little linear algebra. numpy takes longer to import than a small puzzle takes to solve."""

import math
import operator
from collections.abc import Collection, Iterable, Sequence
from typing import TypeAlias, TypeVar

Vector: TypeAlias = tuple[float, ...]
_N = TypeVar("_N", bound=float)

NEAR = 0.005  # lengths closer than this are equal, so that 0.866 will do for half the root of 3


def plus(one: Iterable[_N], other: Iterable[_N]) -> tuple[_N, ...]:
    return tuple(map(operator.add, one, other))


def minus(one: Iterable[_N], other: Iterable[_N]) -> tuple[_N, ...]:
    return tuple(map(operator.sub, one, other))


def times(vector: Iterable[float], factor: float) -> Vector:
    return tuple([each * factor for each in vector])


def dot(one: Iterable[_N], other: Iterable[_N]) -> _N:
    total: _N = sum(map(operator.mul, one, other))
    return total


def cross(one: Sequence[float], other: Sequence[float]) -> Vector:
    (a, b, c), (x, y, z) = one, other
    return b * z - c * y, c * x - a * z, a * y - b * x


def unit(vector: Sequence[float]) -> Vector:
    return times(vector, 1 / math.hypot(*vector))


def mean(points: Collection[Sequence[float]]) -> Vector:
    return tuple([sum(values) / len(points) for values in zip(*points, strict=True)])


def combined(factors: Sequence[float], vectors: Iterable[Sequence[float]]) -> Vector:
    """The sum of the vectors, each times its factor."""
    return tuple([dot(factors, values) for values in zip(*vectors, strict=True)])


def determinant(rows: Sequence[Sequence[float]]) -> float:
    if not rows:
        return 1
    return sum(
        value * (-1) ** at * determinant([[*row[:at], *row[at + 1 :]] for row in rows[1:]])
        for at, value in enumerate(rows[0])
        if value
    )


def factors_of(point: Sequence[float], basis: Sequence[Sequence[float]]) -> Vector:
    """The inverse of `combined`, by Cramer's rule."""
    whole = determinant(basis)
    swapped = ([*basis[:at], point, *basis[at + 1 :]] for at in range(len(basis)))
    return tuple(determinant(rows) / whole for rows in swapped)


def whole(vector: Sequence[float]) -> tuple[int, ...] | None:
    """The same in integers, if it is that near to them."""
    rounded = tuple(map(round, vector))
    return rounded if math.dist(vector, rounded) < NEAR else None
