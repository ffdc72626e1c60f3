"""Operations on words and addresses.

Words are int64, since numba makes a float of uint64 mixed with an int.
"""

import mmap
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dlx.jit._functions import intrinsic
from dlx.jit._structs import Struct
from dlx.jit.lanes import aligned

FAILED = -1
_HUGE_PAGE = 2 << 20


@intrinsic
def popcount(word: Any) -> int:
    """Returns the number of ones in `word`, which is a 64-bit word or a mask.

    >>> dlx.jit.popcount(0b1100)
    2
    """
    return (int(word) % 2**64).bit_count()


@intrinsic
def trailing_zeros(word: Any) -> int:
    """Returns the index of the lowest one in `word`, a word or a mask; or its width if it has none.

    >>> dlx.jit.trailing_zeros(0b1100)
    2
    """
    return popcount(~int(word) & int(word) - 1)


@intrinsic
def without_lowest(word: int) -> Any:
    """`word & (word - 1)`, which numba would take the liberty to miscompile at bit 63."""


@intrinsic
def first_bits(count: int) -> Any:
    """A word with its lowest `count` bits set. `count` is 0 or more."""


@intrinsic
def mix(seed: int, value: int) -> Any:
    """One step of a hash, or of a random sequence. The result is never negative."""


@intrinsic
def product_bits(first: int, second: int, start: int) -> Any:
    """64 bits, from bit `start` up, of the whole product of two words taken as unsigned."""


@intrinsic
def signed_like(words: Any, model: Any) -> Any:
    """An integer, or a tuple of them, as int64. It compiles only if it has the model's form."""
    return words


@intrinsic
def call_kernel(address: int, struct: Struct) -> Any:
    """The int that it gives, or `FAILED` if it raises. The caller is compiled once for them all."""


def paged_zeros(length: int, dtype: Any) -> NDArray[Any]:
    """They start on a cache line. Many lie on huge pages, if possible, which spares page faults."""
    size = length * np.dtype(dtype).itemsize
    if size >= _HUGE_PAGE // 8 and hasattr(mmap, "MADV_HUGEPAGE"):
        with suppress(OSError):
            pages = mmap.mmap(-1, size + -size % _HUGE_PAGE, mmap.MAP_PRIVATE)
            pages.madvise(mmap.MADV_HUGEPAGE)
            return np.frombuffer(pages, dtype, length)
    return np.frombuffer(aligned(size // 8 + 1).data, dtype, length)


@intrinsic
def fetch_add(words: NDArray[np.int64], index: int, amount: int) -> Any:
    """Add to a word that threads share, and return what it was. It orders all other accesses."""


@intrinsic
def exchange(words: NDArray[np.int64], index: int, value: int) -> Any:
    """As `fetch_add`, but the word is replaced."""


@intrinsic
def prefetch(array: NDArray[Any], index: int) -> None:
    """Begin to bring an element into the cache."""
