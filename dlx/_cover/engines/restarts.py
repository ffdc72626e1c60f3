"""Short searches in shuffled orders, so that one bad early choice cannot hide every solution.

Awkward pieces are best placed first, while there is room, so most runs lean that way. They are
seeded and measured in work, so every run finds the same solution.
"""

import numpy as np

from dlx._cover.engines.interface import Engine, Walk, walk_work
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Part, Solution

_RUN = 4  # set-ups' worth of search, in the shortest run
_LEANINGS = (0, 30), (4, 0), (8, 30), (0, 0), (3, 30)
_FORGETTING = 0.1


def luby(index: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, ...: within a log factor of the best fixed length, whatever that is."""
    while (index + 1) & index:
        index -= (1 << index.bit_length() - 1) - 1
    return (index + 1) // 2


class Restarts(Walk):
    """It may list a solution more than once, and is done once one run has searched its tree."""

    def __init__(self, engine: Engine, part: Part):
        super().__init__(part)
        self._engine, self._setup_work = engine, walk_work(engine.matrix)
        self._random = np.random.default_rng(0)
        self._walk: Walk | None = None
        self._neglect = np.zeros(engine.matrix.width)  # how often each item was left over
        self._runs = self._allowance = 0

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        walk = self._walk
        if walk is None or walk.work >= self._allowance:
            walk = self._walk = self._next_run()
        spent, nodes = walk.work, walk.nodes
        solutions = walk.advance(min(self._allowance - spent, work), wanted)
        self.work, self.nodes = self.work + walk.work - spent, self.nodes + walk.nodes - nodes
        if solutions:  # they come in clusters
            self._allowance = max(self._allowance, walk.work + 4 * self._setup_work)
        self.done = walk.done
        return solutions

    def _next_run(self) -> Walk:
        self._runs += 1
        self._allowance = _RUN * self._setup_work * luby(self._runs)
        self.work += 3 * self._setup_work // 2
        if self._walk is not None:
            self._note_neglect(self._walk)
        return self._engine.restart(self._shuffled(), self._runs, self._walk)

    def _note_neglect(self, walk: Walk) -> None:
        matrix, (deepest, *_) = self._engine.matrix, walk.ledger().parts
        is_neglected = np.arange(matrix.width) < matrix.exact
        is_neglected[matrix.items[matrix.among(deepest.take)[matrix.owners]]] = False
        self._neglect += (is_neglected - self._neglect) * _FORGETTING

    def _shuffled(self) -> Matrix:
        """With a leaning toward options whose items are scarce, or tend to be left over."""
        matrix, (scarce, left_over) = self._engine.matrix, _LEANINGS[self._runs % len(_LEANINGS)]
        scarcity = -np.log(matrix.sizes.clip(1)) * (np.arange(matrix.width) < matrix.exact)
        urgency = scarce * scarcity + left_over * self._neglect
        keys = np.bincount(matrix.owners, urgency[matrix.items], matrix.height)
        return matrix.reordered(np.argsort(-keys - self._random.gumbel(size=matrix.height)))
