"""A large problem starts on dancing links, and goes over to bit vectors where it has shrunk."""

import numpy as np

from dlx._cover.engines.bits import walk as bits
from dlx._cover.engines.interface import Sample, Walk
from dlx._cover.engines.links import DancingLinks
from dlx._cover.engines.links.kernel import Links, search
from dlx._cover.engines.tree import TreeWalk
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Ledger, Part, Solution

# Handing over reads the whole matrix, so the links first do this much work for each entry.
PATIENCE = 300


class Handover(DancingLinks):
    method = "fewest options, then bits"

    def walk(self, part: Part) -> Walk:
        rest = self.rest(part)
        return bits.BitsWalk(rest, part) if bits.suits_bits(rest) else HandoverWalk(rest, part)


class HandoverWalk(Walk):
    def __init__(self, matrix: Matrix, part: Part):
        super().__init__(part)
        self._links = TreeWalk(matrix, part, Links(matrix), search)
        self._due = PATIENCE * len(matrix.items)
        self._shrunk = matrix
        self._handed: list[Part] = []  # parts of `_shrunk`, the deepest last
        self._small: list[Walk] = []  # the walk of one of them, or none

    @property
    def share_done(self) -> float:
        return self._links.share_done + sum(walk.share_done for walk in self._small)

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        if self._handed and not self._small:
            part = self._handed.pop()
            self._small = [bits.BitsWalk(self._shrunk.residual(part), part)]
        walk = (self._small or [self._links])[0]
        found, nodes, spent = walk.found, walk.nodes, walk.work
        solutions = walk.advance(work, wanted)
        self.found += walk.found - found
        self.nodes += walk.nodes - nodes
        self.work += walk.work - spent
        if walk.done:
            self._small = []
        elif walk is self._links and walk.work >= self._due:
            self._due = walk.work + PATIENCE * len(self._links.matrix.items)
            self._hand_over()
        self.done = self._links.done and not self._handed and not self._small
        return solutions

    def probe(self, probes: int, seed: int) -> Sample:
        sample = self._links.probe(probes, seed)
        self.work, self.nodes = self._links.work, self._links.nodes
        return sample

    def ledger(self) -> Ledger:
        parts = [part for walk in (*self._small, self._links) for part in walk.ledger().parts]
        return Ledger(self.part.weight * self.found, [*parts, *self._handed])

    def donate(self) -> Part | None:
        if part := self._links.donate():
            return part
        if len(self._handed) > 1:
            return self._handed.pop(0)
        return self._small[0].donate() if self._small else None

    def _hand_over(self) -> None:
        """Take from the links all that is left below the highest node that is small enough."""
        links, matrix, depth = self._links, self._links.matrix, self._links.state.level
        options = matrix.height - links.state.opened_at[:depth]
        items = np.minimum(matrix.width, options * len(matrix.items) // matrix.height)
        small_enough = (items <= bits.MAX_PRIMARY) | (matrix.primary <= bits.MAX_PRIMARY)
        small_enough &= 4 * options * items <= bits.MAX_BITS
        levels = np.flatnonzero(small_enough & (links.state.left[:depth] > 0)).tolist()
        if levels:
            self._shrunk = matrix.residual(links.node_at(levels[0]))
            if bits.suits_bits(self._shrunk):
                self._handed = links.give_up(levels)
