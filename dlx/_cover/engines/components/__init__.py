"""A search that counts independent components apart, multiplies, and remembers each one.

It needs no fixed order, so it suits what is thin like a tree where the memo needs a strip, and what
falls apart once moves are forced.
"""

import math

import numpy as np

from dlx._cover.engines.components.cache import Cache
from dlx._cover.engines.components.finding import key_words, most_levels
from dlx._cover.engines.components.kernel import BULK, Counting, number_words, search
from dlx._cover.engines.components.numbers import value_of
from dlx._cover.engines.interface import Can, Engine, Walk, sparseness
from dlx._cover.engines.tree import TreeWalk
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Part, Solution
from dlx.limits import Limits

CACHE_WORDS = 1 << 27
_FIRST_CACHE_WORDS, _GROWTH = 1 << 21, 8
_MAX_STACK_WORDS = 1 << 26


class Decomposing(Engine):
    name = "components"
    method = "fewest options, cached"
    can = Can.COUNT | Can.LIST | Can.RESUME

    @classmethod
    def promise(cls, matrix: Matrix) -> float:
        return math.sqrt(sparseness(matrix))

    @classmethod
    def prepare(cls, matrix: Matrix, budget: float, limits: Limits) -> tuple[Engine | None, int]:
        words = key_words(matrix) + 2 * most_levels(matrix) * number_words(matrix)
        return cls(matrix) if words <= _MAX_STACK_WORDS else None, 0

    def walk(self, part: Part) -> Walk:
        return _CountingWalk(self.rest(part), part)


class _CountingWalk(TreeWalk[Counting]):
    def __init__(self, matrix: Matrix, part: Part):
        cache = Cache(min(_FIRST_CACHE_WORDS, CACHE_WORDS))
        super().__init__(matrix, part, Counting(matrix, cache), search)

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        s = self.state
        if (
            s.is_full
        ):  # it starts again, larger if it may: moving the entries would stall the search
            words = min(_GROWTH * len(s.cache.entries), CACHE_WORDS)
            s.cache, s.is_full = Cache(words), False
        s.is_listing = wanted > 0
        solutions = super().advance(work, wanted)
        self.found = s.found if wanted else self._counted()
        return solutions

    @property
    def depth(self) -> int:
        """Down to the first level whose other components are still to count."""
        s = self.state
        is_waiting = s.waiting[: s.level] > 0
        return int(is_waiting.argmax()) + 1 if is_waiting.any() else s.level

    @property
    def share_done(self) -> float:
        """Also within the components that a ledger would have to count again."""
        s, level = self.state, self.state.level
        if self.done:
            return self.part.share
        branch, size = 1 / s.degree[:level], s.children_size[:level].clip(1)
        child = s.components.size[s.component[1 : level + 1]].astype(np.float64) ** BULK / size
        shares = np.concatenate([[self.part.share], (branch * child.clip(max=1))[:-1]]).cumprod()
        passed = (
            s.degree[:level] - s.left[:level] - 1 + (s.children_done[:level] / size).clip(max=1)
        )
        return float(shares[:level] @ (branch * passed))

    def _counted(self) -> int:
        s, total = self.state, 0
        for level in reversed(range(1 if self.done else self.depth)):
            branches_done = value_of(s.numbers.words, 2 * level * s.pitch)
            factor = value_of(s.numbers.words, (2 * level + 1) * s.pitch) if total else 0
            total = branches_done + factor * total
        return total


ENGINE = Decomposing
