"""The task that looks for symmetry, and offers the engines starts that hold only some solutions.

It folds isomorphic subproblems. Its first node shows the matrix's symmetries; if they are few, the
engines branch on their orbits. If it goes on to fold much, its ledger becomes their start, again
and again as it shrinks. It may also come to the end by itself.
"""

import math
import random
from collections.abc import Sequence
from functools import partial

from dlx._cover.engines.folding import Folding
from dlx._cover.engines.interface import Can, Engine, walk_work
from dlx._cover.engines.splitting import split_by_symmetry, ways_to_split
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Ledger, Part, Solution
from dlx._cover.reasoning.symmetry.found import small_group
from dlx._cover.reasoning.symmetry.table import Group
from dlx._cover.solver import tuning
from dlx._cover.solver.forecast import least_share
from dlx._cover.solver.tasks.runner import Goal, Runner, Start
from dlx._system.watchdog import within

_GAINFUL = 4  # subproblems for each node
_PIECE = 5  # set-ups of search


class Symmetry(Runner):
    name = "folding (isomorphic subproblems)"

    def __init__(self, matrix: Matrix, start: Start, goal: Goal):
        super().__init__(goal, start._replace(is_partial=True), 3 * walk_work(matrix))
        self._matrix, self.total = matrix, start.ledger.total
        self.offers: list[tuple[Start, Can]] = []
        """New starts, each with what an engine needs to make use of it."""
        self._folding: Folding | None = None
        self._whole = self._offered_share = sum(part.share for part in start.ledger.parts)
        self._has_tried_group = not start.ledger.is_whole
        self._offer_at = 0.0

    @property
    def share(self) -> float:
        if self._gain > _GAINFUL:
            return max(min(math.log(self._gain, tuning.FULL_GAIN), 1) ** 2, least_share())
        order = self._folding.root_order if self._folding else math.inf
        is_new = self.nodes < min(order, tuning.FOLDING_TRIAL)
        return tuning.FIRST_LOOK if is_new else tuning.NO_SYMMETRY

    @property
    def work_kept(self) -> float:
        """Forms that have merged nothing would spare a later run nothing."""
        has_folded = self._folding and self._folding.gain > _GAINFUL * self.nodes
        return self.start.work + self.work if has_folded else -1

    def ledger(self) -> Ledger:
        if self._folding is None:
            return self.start.ledger
        return Ledger.joined([Ledger(self.start.ledger.total, []), self._folding.ledger()])

    def advance(self, work: int) -> list[Solution] | None:
        limits, parts = self.goal.limits, self.start.ledger.parts
        begin = partial(Folding, self._matrix, parts, limits.memory)
        folding = self._folding or within(limits, begin)
        self._folding, before = folding, folding.work
        solutions = folding.advance(work, int(self.goal.is_listing))
        self.work += folding.work - before + tuning.WORK_PER_TURN
        self.nodes, self.is_over, self.is_done = folding.nodes, folding.done, folding.done
        self.total = self.start.ledger.total + folding.part.weight * folding.found
        self.offers = [] if self.is_over else within(limits, lambda: self._new_offers(folding))
        is_due = self.offers or self.is_over or self.goal.known < self.goal.enough <= self.total
        return solutions if solutions or is_due else None

    @property
    def _gain(self) -> float:
        """For each node. A large group is taken at its word, for a while."""
        if (folding := self._folding) is None or not folding.nodes:
            return 0.0
        is_trusted = tuning.SMALL_GROUP < folding.root_order < math.inf
        hope = folding.root_order if is_trusted and folding.nodes < tuning.FOLDING_TRIAL else 0
        return max(folding.gain / folding.nodes, hope)

    def _new_offers(self, folding: Folding) -> list[tuple[Start, Can]]:
        if not self._has_tried_group and 1 < folding.root_order <= tuning.SMALL_GROUP:
            self._has_tried_group = True
            group = small_group(self._matrix, tuning.SMALL_GROUP, self.goal.limits)
            # Fixing a piece first can spoil a good order of branching, which only probes show.
            ways = [("by symmetry", True, Can.SPLIT), ("by nearest symmetry", False, Can.PROBE)]
            return [
                (self.start._replace(note=note, divide=partial(self._orbits, group, widest)), can)
                for note, widest, can in ways[: ways_to_split(group)]
            ]
        if self._gain <= _GAINFUL or self.work < self._offer_at:
            return []
        (total, parts), self._offer_at = self.ledger(), 2 * self.work
        if not 0 < (share := math.fsum(part.share for part in parts)) < self._offered_share / 2:
            return []
        parts = [part._replace(share=part.share / share * self._whole) for part in parts]
        random.Random(0).shuffle(parts)
        self._offered_share, note = share, f"{len(parts):,} folded subproblems"
        return [(Start(Ledger(total, parts), self.work_kept, note, True), Can.SPLIT)]

    def _orbits(self, group: Group, widest: bool, engine: Engine) -> Sequence[Part]:
        """The longer the race looks, the more pieces are worth their set-up."""
        pieces = self.goal.work_left / group.order / (_PIECE * walk_work(group.matrix))
        pieces = int(min(max(pieces, tuning.PIECES[0]), tuning.ORBIT_PIECES))
        parts = split_by_symmetry(engine, group, pieces, widest, self.goal.limits)
        parts = [part for part in parts if engine.matrix.holds(part)]
        (whole,), scale = self.start.ledger.parts, sum(part.share for part in parts)
        return [
            part._replace(weight=part.weight * whole.weight, share=part.share / scale * whole.share)
            for part in parts
        ]
