"""Whole numbers of any size, in arrays of words: a length, and then so many limbs, least first."""

from dlx._cover.model.matrix import Words
from dlx.jit import Struct, inline, routine

LIMB_BITS = 31  # so that a product of two limbs, and two more limbs, fit in a word
_LIMB = (1 << LIMB_BITS) - 1


class Numbers(Struct):
    words: Words
    scratch: Words


def value_of(words: Words, at: int) -> int:
    limbs = words[at + 1 : at + 1 + words[at]].tolist()
    return sum(limb << LIMB_BITS * place for place, limb in enumerate(limbs))


@inline
def set_small(n: Numbers, at: int, value: int) -> None:
    """Zero has no limbs."""
    n.words[at], n.words[at + 1] = value != 0, value


@inline
def is_zero(n: Numbers, at: int) -> bool:
    return bool(n.words[at] == 0)


@inline
def add(n: Numbers, to: int, other: int) -> None:
    words, carry = n.words, 0
    length = max(words[to], words[other])
    for place in range(1, length + 1):
        carry += words[to + place] * (place <= words[to])
        carry += words[other + place] * (place <= words[other])
        words[to + place], carry = carry & _LIMB, carry >> LIMB_BITS
    words[to], words[to + length + 1] = length + carry, carry


@routine
def multiply(n: Numbers, to: int, others: Words, other: int) -> None:
    words, scratch = n.words, n.scratch
    length = words[to] + others[other]
    for place in range(length):
        scratch[place] = 0
    for mine in range(words[to]):
        carry = 0
        for theirs in range(others[other]):
            carry += scratch[mine + theirs] + words[to + 1 + mine] * others[other + 1 + theirs]
            scratch[mine + theirs], carry = carry & _LIMB, carry >> LIMB_BITS
        scratch[mine + others[other]] = carry
    while length and scratch[length - 1] == 0:
        length -= 1
    words[to] = length
    for place in range(length):
        words[to + 1 + place] = scratch[place]
