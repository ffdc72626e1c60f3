"""What symmetry adds to a race: *shortcuts*, or starts that hold only some of the solutions.

A *folder* takes turns like any rival. Its first node shows the matrix's symmetries; if they are
few, the engines try `split_by_symmetry`. If it goes on to fold much, its ledger becomes a start for
them, again and again as it shrinks.
"""

import math
import random
from collections.abc import Sequence

from dlx._cover import engines
from dlx._cover.engines.interface import Folding, walk_work
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Ledger
from dlx._planning import policy
from dlx._planning.entry import Entrant, Start
from dlx._planning.policy import Temper
from dlx._planning.rival import Rival, Turn
from dlx._planning.splitting import ways_to_split
from dlx.limits import Limits


class Folder(Rival):
    """It has no forecast, and is judged by what it has gained."""

    def __init__(self, matrix: Matrix, start: Start, limits: Limits):
        entrant = Entrant(engines.load(engines.FOR_SYMMETRY), matrix)
        super().__init__(entrant, start._replace(is_shortcut=True), 1, limits)
        self.promise = policy.UNFOLDED_PROMISE
        self.offers: list[Start] = []
        self._folding: Folding | None = None
        self._has_tried_group = not start.is_whole
        self._offered_share, self._offer_at = self._share, 0.0

    @property
    def temper(self) -> Temper:
        folding = self._folding
        if self._gain > policy.GAINFUL:
            return Temper.FOLDING
        is_new = not folding or folding.nodes < min(folding.root_order, policy.FOLDING_TRIAL)
        return Temper.UNPROBED if is_new else Temper.BARREN

    @property
    def work_kept(self) -> float:
        """Forms that have merged nothing would spare a later run nothing."""
        has_folded = self._folding and self._folding.gain > policy.GAINFUL * self._folding.nodes
        return super().work_kept if has_folded else -1

    @property
    def has_news(self) -> bool:
        if self._folding is None or self._folding.root_order == math.inf:
            return False
        is_due = self.temper is Temper.FOLDING and self.work >= self._offer_at
        return is_due or (not self._has_tried_group and self._has_small_group)

    def new_offers(self, work_left: float) -> list[Start]:
        """They take the place of its earlier ones. There are none if little has changed."""
        is_group_due = not self._has_tried_group and self._has_small_group
        offers = self._split_by_group(work_left) if is_group_due else self._folded()
        self.offers = offers or self.offers
        return offers

    @property
    def _gain(self) -> float:
        """For each node. A large group is taken at its word, for a while."""
        if (folding := self._folding) is None or not folding.nodes:
            return 0.0
        is_trusted = policy.SMALL_GROUP < folding.root_order < math.inf
        hope = folding.root_order if is_trusted and folding.nodes < policy.FOLDING_TRIAL else 0
        return max(folding.gain / folding.nodes, hope)

    @property
    def _has_small_group(self) -> bool:
        return bool(self._folding and 1 < self._folding.root_order <= policy.SMALL_GROUP)

    def _split_by_group(self, work_left: float) -> list[Start]:
        from dlx._cover.reasoning.symmetry.found import small_group

        self._has_tried_group = True
        group = small_group(self.entrant.matrix, policy.SMALL_GROUP, self._limits)
        pieces = work_left / group.order / policy.ORBIT_PIECE / walk_work(group.matrix)
        pieces = int(min(max(pieces, policy.FEWEST_PIECES), policy.MOST_ORBIT_PIECES))
        start = self.start._replace(group=group, pieces=pieces, note="by symmetry")
        nearest = start._replace(note="by nearest symmetry", widest=False)
        return [start, nearest][: ways_to_split(group)]

    def _folded(self) -> list[Start]:
        (total, parts), self._offer_at = self.ledger(), policy.OFFERS * self.work
        share = math.fsum(part.share for part in parts)
        if not 0 < share < policy.FOLDED * self._offered_share:
            return []
        self._offered_share = share
        parts = [part._replace(share=part.share / share * self._share) for part in parts]
        random.Random(0).shuffle(parts)
        note = f"{len(parts):,} folded subproblems"
        return [Start(Ledger(total, parts), self.work_kept, note, is_shortcut=True)]

    def _enter(self, turn: Turn, budget: float) -> None:
        engine = self.entrant.kind(self.entrant.matrix)
        turn.walk = self._folding = engine.fold(self.start.ledger.parts)
        self.engine = engine

    def _update_forecast(self) -> None:
        is_folding = self.temper is Temper.FOLDING
        self.promise = policy.folding_promise(self._gain) if is_folding else policy.UNFOLDED_PROMISE


def offers_of(folders: Sequence[Folder]) -> list[Start]:
    return [offer for folder in folders for offer in folder.offers]
