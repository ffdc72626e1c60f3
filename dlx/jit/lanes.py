"""Vectors of eight integers, as wide as the elements of the array that they were loaded from.

They are LLVM's vectors: one register with AVX-512, and narrower or scalar code elsewhere. They have
`~`; and `&`, `|`, `+`, `-` and `<<`, whose right side may be a number.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dlx.jit._functions import intrinsic
from dlx.jit._structs import address_of

LANES = 8
Lanes: TypeAlias = Any
_Word: TypeAlias = Any


def aligned(count: int) -> NDArray[np.int64]:
    """Zeroed words that start on a cache line, so that no vector straddles two."""
    spare = np.zeros(count + LANES, np.int64)
    skip = -address_of(spare) % 64 // 8
    return spare[skip : skip + count]


def padded(count: int) -> int:
    """Rounded up to whole vectors, at least one."""
    return max(-(-count // LANES), 1) * LANES


@intrinsic
def splat(word: int) -> Lanes:
    """One word in every lane."""


@intrinsic
def load(array: NDArray[Any], index: int) -> Lanes:
    """Eight elements, from this one on."""


@intrinsic
def store(array: NDArray[Any], index: int, lanes: Lanes) -> None:
    """Eight elements, from this one on."""


@intrinsic
def store_selected(array: NDArray[np.int64], index: int, words: Lanes, bits: int) -> None:
    """Store the lanes whose bit is set, side by side. It may spoil the rest of eight places."""


@intrinsic
def popcounts(words: Lanes) -> Lanes:
    """The number of ones in each."""


@intrinsic
def logarithms(lanes: Lanes) -> Lanes:
    """Of 32-bit lanes, as a float's bits: about (127 + log2) << 23."""


@intrinsic
def minimum(first: Lanes, second: Lanes) -> Lanes:
    """Lane by lane."""


@intrinsic
def where(bits: int, chosen: Lanes, other: Lanes) -> Lanes:
    """Lane k comes from `chosen` if bit k is set."""


@intrinsic
def nonzero(lanes: Lanes) -> _Word:
    """A bit for each lane that is not zero."""


@intrinsic
def least(lanes: Lanes) -> _Word:
    """The smallest lane."""


@intrinsic
def total(lanes: Lanes) -> _Word:
    """The sum of the lanes."""
