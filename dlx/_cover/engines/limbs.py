"""Whole numbers of any size, for kernels: runs of words that hold 62 bits each, least first."""

from collections.abc import Iterable

from dlx._cover.model.matrix import Words
from dlx.jit import inline, routine
from dlx.jit.words import product_bits

LIMB_BITS = 62
LIMB = (1 << LIMB_BITS) - 1


def value_of(limbs: Iterable[int]) -> int:
    return sum(limb << LIMB_BITS * place for place, limb in enumerate(limbs))


def limbs_of(value: int, length: int) -> list[int]:
    return [value >> LIMB_BITS * place & LIMB for place in range(length)]


@inline
def add(sums: Words, to: int, terms: Words, at: int, length: int) -> int:
    """Returns the carry."""
    carry = 0
    for place in range(length):
        carry += sums[to + place] + terms[at + place]
        sums[to + place], carry = carry & LIMB, carry >> LIMB_BITS
    return carry


@routine
def add_multiple(sums: Words, to: int, terms: Words, at: int, length: int, factor: int) -> int:
    """`factor` is one limb. Returns the carry."""
    carry = 0
    for place in range(length):
        term = terms[at + place]
        low = sums[to + place] + (carry & LIMB)
        high = product_bits(term, factor, LIMB_BITS) + (carry >> LIMB_BITS) + (low >> LIMB_BITS)
        low = (low & LIMB) + (product_bits(term, factor, 0) & LIMB)
        sums[to + place], carry = low & LIMB, high + (low >> LIMB_BITS)
    return carry
