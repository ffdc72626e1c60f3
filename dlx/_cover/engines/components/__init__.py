"""A search that counts independent components apart, multiplies, and remembers each one.

It needs no fixed order, so it suits what is thin like a tree where a sweep needs a strip, and what
falls apart once moves are forced.
"""

import math

import numpy as np

from dlx._cover.engines.components.cache import Cache
from dlx._cover.engines.components.finding import key_words, most_levels
from dlx._cover.engines.components.kernel import BULK, Counting, number_words, search
from dlx._cover.engines.interface import Can, Engine, Walk, sparseness
from dlx._cover.engines.limbs import value_of
from dlx._cover.engines.tree import TreeWalk
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Part, Solution
from dlx.limits import Limits, Memory

LEAST_CACHE_WORDS = 1 << 12  # which it takes whatever the budget
_FIRST_CACHE_WORDS, _MOST_CACHE_WORDS, _GROWTH = 1 << 21, 1 << 30, 8
_BYTES_PER_WORD = 8.25  # with its share of the chains
_MAX_STACK_WORDS = 1 << 26


class Decomposing(Engine):
    name = "components"
    method = "fewest options, cached"
    can = Can.COUNT | Can.LIST | Can.RESUME

    @classmethod
    def promise(cls, matrix: Matrix) -> float:
        return 0.5 * sparseness(matrix)

    @classmethod
    def prepare(cls, matrix: Matrix, budget: float, limits: Limits) -> tuple[Engine | None, int]:
        words = key_words(matrix) + 2 * most_levels(matrix) * number_words(matrix)
        return cls(matrix, limits.memory) if words <= _MAX_STACK_WORDS else None, 0

    def walk(self, part: Part) -> Walk:
        return _CountingWalk(self.rest(part), part, self.memory)


class _CountingWalk(TreeWalk[Counting]):
    def __init__(self, matrix: Matrix, part: Part, memory: Memory):
        self._memory = memory
        super().__init__(matrix, part, Counting(matrix, self._cache(_FIRST_CACHE_WORDS)), search)

    def _cache(self, words: int) -> Cache:
        """As large as the budget allows, up to so many words."""
        while True:
            granted = self._memory.claim(self, _BYTES_PER_WORD * min(words, _MOST_CACHE_WORDS))
            try:
                return Cache(max(int(granted / _BYTES_PER_WORD), LEAST_CACHE_WORDS))
            except MemoryError:
                if granted <= _BYTES_PER_WORD * LEAST_CACHE_WORDS:
                    raise
                self._memory.shrink(self)

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        s = self.state
        if s.is_full:  # it starts again, as moving the entries would stall the search
            words, s.cache = len(s.cache.entries), Cache(1)
            s.cache, s.is_full = self._cache(_GROWTH * words), False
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
        return math.exp(self.log_done)

    @property
    def log_done(self) -> float:
        """Also within the components that a ledger would have to count again."""
        s, level = self.state, self.state.level
        if self.done or self.part.share <= 0:
            return math.log(self.part.share) if self.part.share > 0 else -math.inf
        branch, size = 1 / s.degree[:level], s.children_size[:level].clip(1)
        child = s.components.size[s.component[1 : level + 1]].astype(np.float64) ** BULK / size
        passed = s.degree[:level] - s.left[:level] - 1 + (s.children_done[:level] / size).clip(0, 1)
        with np.errstate(divide="ignore"):
            shares = np.log(np.append(self.part.share, branch * child.clip(max=1))).cumsum()
            return float(np.logaddexp.reduce(shares[:level] + np.log(branch * passed)))

    def _number(self, index: int) -> int:
        words = self.state.numbers.words[index * self.state.pitch :]
        return value_of(words[1 : 1 + words[0]].tolist())

    def _counted(self) -> int:
        total = 0
        for level in reversed(range(1 if self.done else self.depth)):
            factor = self._number(2 * level + 1) if total else 0
            total = self._number(2 * level) + factor * total
        return total


ENGINE = Decomposing
