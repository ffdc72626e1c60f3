"""Algorithm X on bit vectors. It suits dense problems: few items, with many options each."""

import numpy as np

from dlx._cover.engines.bits.handover import Handover
from dlx._cover.engines.bits.walk import MAX_PRIMARY, BitsWalk, suits_bits
from dlx._cover.engines.interface import Can, Engine, Walk
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Part
from dlx.limits import Limits

_MOST_DELAY = 6
_MEMORY = 0.7  # of the blame from earlier runs


class BitVectors(Engine):
    name = "bits"
    method = "fewest options"
    can = Can.COUNT | Can.LIST | Can.RESUME | Can.SPLIT | Can.PROBE | Can.RESTART

    @classmethod
    def promise(cls, matrix: Matrix) -> float:
        """It is at its best where a move rules out many options, and with bounds."""
        bounded = 1 - matrix.exact / max(matrix.primary, 1)
        merit = max(matrix.crowding / 60, 2 * bounded)
        return min(merit, 1) if matrix.primary <= MAX_PRIMARY else 0.2

    @classmethod
    def prepare(cls, matrix: Matrix, budget: float, limits: Limits) -> tuple[Engine, int]:
        if suits_bits(matrix):
            return cls(matrix.grouped(), limits.memory), 0
        return Handover(matrix, limits.memory), 0

    def walk(self, part: Part) -> Walk:
        return BitsWalk(self.rest(part), part)

    def restart(self, shuffled: Matrix, run: int, last: Walk | None) -> Walk:
        """Two runs in three cover first the items that have caused dead ends."""
        blame = np.zeros(shuffled.exact)
        if isinstance(last, BitsWalk):
            failures = last.state.failures[: shuffled.exact]
            blame = _MEMORY * last.blame + failures / max(failures.sum(), 1)
        walk = BitsWalk(shuffled, Part(), blame)
        if run % 3:
            delay = np.log2((blame.max(initial=0) + 1e-9) / (blame + 1e-9)).clip(0, _MOST_DELAY)
            walk.state.shift[: shuffled.exact] += delay.astype(np.int64)
        return walk
