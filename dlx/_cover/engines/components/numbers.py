"""Counts as the search keeps them: a length, and then so many limbs."""

from dlx._cover.engines import limbs
from dlx._cover.model.matrix import Words
from dlx.jit import Struct, inline, routine


class Numbers(Struct):
    words: Words
    scratch: Words


@inline
def set_small(n: Numbers, at: int, value: int) -> None:
    """Zero has no limbs."""
    n.words[at], n.words[at + 1] = value != 0, value


@inline
def is_zero(n: Numbers, at: int) -> bool:
    return bool(n.words[at] == 0)


@inline
def add(n: Numbers, to: int, other: int) -> None:
    words, length = n.words, max(n.words[to], n.words[other])
    for at in (to, other):
        for place in range(words[at], length):
            words[at + 1 + place] = 0
    carry = limbs.add(words, to + 1, words, other + 1, length)
    words[to], words[to + length + 1] = length + carry, carry


@routine
def multiply(n: Numbers, to: int, others: Words, other: int) -> None:
    words, scratch, theirs = n.words, n.scratch, others[other]
    length = words[to] + theirs
    for place in range(length):
        scratch[place] = 0
    for mine in range(words[to]):
        factor = words[to + 1 + mine]
        scratch[mine + theirs] = limbs.add_multiple(
            scratch, mine, others, other + 1, theirs, factor
        )
    while length and scratch[length - 1] == 0:
        length -= 1
    words[to] = length
    for place in range(length):
        words[to + 1 + place] = scratch[place]
