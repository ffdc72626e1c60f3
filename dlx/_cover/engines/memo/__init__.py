"""First fit with a memory. Where the covered items form a thin frontier, states recur, and it
counts each only once. So it reaches counts that nothing could list."""

import math
from functools import cached_property

from dlx._cover.engines.first_fit import InOrder
from dlx._cover.engines.first_fit.candidates import Candidate
from dlx._cover.engines.first_fit.orders import frontiers
from dlx._cover.engines.interface import Can, Walk
from dlx._cover.engines.memo.cache import LIMB_BITS, GrowingCache
from dlx._cover.engines.memo.kernel import Remembering, search
from dlx._cover.engines.tree import TreeWalk
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Part, Solution

MEMO_BYTES = 1 << 30


class Memo(InOrder):
    """Its walks share one cache, so they run one after another."""

    name = "memo"
    method = "first fit, cached"
    can = Can.COUNT | Can.LIST | Can.RESUME

    @classmethod
    def cost(cls, matrix: Matrix, candidate: Candidate) -> float:
        """A memo needs a thin frontier even more than it needs a small tree."""
        width = int(frontiers(matrix, candidate.order).max()) if matrix.height else 0
        return math.pow(math.log2(candidate.forecast + 1), 0.9) + width / 4

    def walk(self, part: Part) -> Walk:
        return _MemoWalk(self, part)

    @cached_property
    def cache(self) -> GrowingCache:
        return GrowingCache(self.tables, MEMO_BYTES)


class _MemoWalk(TreeWalk[Remembering]):
    """Once the engine's next walk has begun, this one must not go on."""

    def __init__(self, engine: Memo, part: Part):
        state = Remembering(engine.matrix, part, engine.tables)
        super().__init__(engine.matrix, part, state, search)
        self._growing = engine.cache

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        if spent := self._growing.make_room():
            self.state.work = self.work = self.work + spent
            return []
        self.state.cache = self._growing.rows
        solutions = super().advance(min(work, self._growing.longest_step), wanted)
        open_levels = 1 if self.done else self.depth
        limbs = map(sum, self._growing.sums[:open_levels].T.tolist())
        self.found = sum(limb << LIMB_BITS * place for place, limb in enumerate(limbs))
        return solutions


ENGINE = Memo
