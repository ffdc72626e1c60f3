"""Operations on single words. Words are int64: numba makes a float of uint64 mixed with an int."""

from typing import Any

from dlx.jit._functions import intrinsic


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
