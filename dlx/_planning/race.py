"""The rivals of one search, and the steps that concern them all.

One engine opens alone, and small problems end there. Then the matrix is reduced, and the others
enter as the policy finds them worth their set-up. At ever longer intervals comes a *review*.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from dlx._cover import engines
from dlx._cover.engines.interface import Can, Engine, walk_work
from dlx._cover.model.matrix import Matrix
from dlx._cover.reasoning.refuting.refuter import Refuter
from dlx._planning import policy
from dlx._planning.entry import AFRESH, Entrant, Start, variants
from dlx._planning.refuting import Sceptic
from dlx._planning.rival import Rival, Turn
from dlx._planning.shortcuts import Folder, offers_of
from dlx._system.watchdog import within
from dlx.limits import Limits


class Rules(NamedTuple):
    engine: str
    threads: int
    limits: Limits
    is_listing: bool = False
    uses_symmetry: bool = True


class Race:
    """Each start is a whole account of the problem; a resumed count may also begin afresh."""

    def __init__(
        self, matrix: Matrix, starts: Sequence[Start], rules: Rules, refuter: Refuter | None = None
    ):
        """Under `auto`, a `refuter` takes turns too, until a solution is known."""
        self.rules, self.matrix, self._starts = rules, matrix, starts
        self.is_seeking = rules.is_listing
        """Whether the next solution matters more than the end."""
        self.known = max(start.ledger.total for start in starts)
        """So many solutions are known to exist, counted with their weights."""
        self.enough: float = math.inf
        self.winner: Rival | None = None
        self.finder: Rival | None = None
        """Who found the last solution that was new."""
        self.retired: list[Rival] = []
        self.reductions: list[tuple[Matrix, Matrix]] = []
        self._field = engines.folders_for(rules.engine)
        self._folders: list[Folder] = []
        self._uses_symmetry = rules.uses_symmetry and engines.is_compiled()
        self._is_open = False
        self._is_reduced = not engines.is_compiled()
        self._reviewing_work = 0
        self._refuter = refuter if rules.engine == "auto" and engines.is_compiled() else None
        opener = engines.opener(rules.engine)
        start = starts[0]._replace(is_brief=True) if rules.engine == "auto" else starts[0]
        entrant = Entrant(engines.load(opener), matrix)
        self.rivals = [Rival(entrant, start, rules.threads, rules.limits)]
        opening = policy.SEEKING_OPENING if rules.is_listing else 0
        self._review_at: float = policy.OPENING * walk_work(matrix) + opening

    @property
    def work(self) -> float:
        rivals = (*self.rivals, *self.retired)
        return self._reviewing_work + sum(rival.work for rival in rivals if rival.engine)

    @property
    def nodes(self) -> int:
        return sum(rival.nodes for rival in (*self.rivals, *self.retired))

    @property
    def leader(self) -> Rival:
        return self.winner or policy.leader_of(self.rivals)

    @property
    def hero(self) -> Rival:
        """The rival to which the answer is owed."""
        return self.winner or self.finder or self.leader

    @property
    def review_is_due(self) -> bool:
        has_news = any(folder.has_news for folder in self._folders)
        return self.winner is None and (has_news or self.work >= self._review_at)

    def next_turn(self, among: Sequence[Rival]) -> tuple[Rival, int]:
        return policy.next_turn(among, self.leader, self.is_seeking)

    def is_due(self, rival: Rival) -> bool:
        leader = self.leader
        return policy.lag(rival, leader, self.is_seeking) <= leader.work

    def play(self, turn: Turn, wanted: int) -> None:
        turn.rival.play(turn, wanted, self._budget)

    def note(self, rival: Rival) -> None:
        """Take in what has become of a rival."""
        self.known = max(self.known, rival.total)
        if self._uses_symmetry and self.rules.is_listing and (self.known or self.finder):
            self._end_shortcuts()  # they could only have shown that there is no solution
        if self._refuter and (self.known or self.finder):
            self._refuter = None
            self._swap([each for each in self.rivals if isinstance(each, Sceptic)], [])
        if rival.done and (rival in self.rivals or not rival.start.is_shortcut):
            self.winner = self.winner or rival
        elif rival.has_withdrawn and rival in self.rivals:
            is_last = all(each is rival or each.start.is_shortcut for each in self.rivals)
            self._field = engines.stand_ins() if is_last else self._field
            self._swap([rival], self._line_up(self._entrants()) if is_last else [])
        if self.known > policy.FEW and not self.is_seeking:
            for each in self.rivals:
                each.is_outnumbered = True

    def review(self) -> None:
        """Only while no thread is at work."""
        work, limits = self.work, self.rules.limits
        for folder in self._folders:
            if folder.has_news:
                self._take_offers(folder)
        if work < self._review_at:
            return
        has_shrunk = not self._is_reduced and within(limits, lambda: self._shrink(work))
        if has_shrunk or not self._is_open:
            self._renew(has_shrunk)
        else:
            within(limits, lambda: self._improve(self._budget))
        leader, step = self.leader, walk_work(self.matrix)
        if leader.is_shared and Can.PROBE in leader.can and not self.is_seeking:
            pieces = min(leader.left / policy.PIECE / step, work / step / 4, policy.MOST_PIECES)
            leader.scatter(int(pieces) if pieces >= policy.FEWEST_PIECES else 0)
        self.put_off_review(policy.REVIEWS)

    def put_off_review(self, factor: float) -> None:
        self._review_at = factor * self.work

    def narrow(self) -> Rival:
        """Let the best rival that lists no solution twice go on alone."""
        self._end_shortcuts()
        able = [each for each in self.rivals if not each.start.as_scouts]
        kept = min(able, key=lambda each: (Can.RESUME not in each.can, not each.total, each.left))
        self._swap(self.rivals, [kept])
        self._is_open = self._is_reduced = True
        return kept

    @property
    def _budget(self) -> float:
        """What a rival may spend on finding a good way to search."""
        patient = (
            policy.FIRST_PREPARING * walk_work(self.matrix) + policy.LATER_PREPARING * self.work
        )
        return min(policy.PREPARING * self.leader.left, policy.HASTE * self.work, patient)

    def _shrink(self, work: float) -> bool:
        """Returns whether the matrix has shrunk enough for rivals to begin again."""
        from dlx._cover.reasoning.presolve import reduce

        before = self.matrix
        budget = min(work, policy.REDUCING * policy.horizon(self.leader))
        budget = max(budget, walk_work(before))
        self.matrix, spent, self._is_reduced = reduce(before, budget, self.rules.limits)
        self._reviewing_work += spent
        self.reductions.append((before, self.matrix))
        return len(self.matrix.items) < policy.SHRUNK * len(before.items)

    def _renew(self, has_shrunk: bool) -> None:
        """Enter the whole field, on the matrix as it now is."""
        leader, field = self.leader, self._line_up(self._entrants())
        twins = [
            r for r in field if r.entrant.kind is leader.entrant.kind and r.start is leader.start
        ]
        if self._is_open:
            field.insert(0, leader)
        elif twins and not has_shrunk:  # the opener might as well go on
            field[field.index(twins[0])] = leader
        if self._uses_symmetry and not self._is_open:
            # A reduction that is half done may have dropped an option, and not yet its twins.
            matrix = self.matrix if self._is_reduced else self.reductions[0][0]
            self._folders = [Folder(matrix, start, self.rules.limits) for start in self._starts]
        field += [rival for rival in self.rivals if isinstance(rival, Sceptic)]
        if self._refuter and not self._is_open and not self.known:
            field.append(Sceptic(self._refuter, self._starts[-1], self.rules.limits))
        self._swap(self.rivals, field + self._folders)
        self._is_open = True

    def _take_offers(self, folder: Folder) -> None:
        leader, outdone = self.leader, folder.offers
        if offers := within(self.rules.limits, lambda: folder.new_offers(leader.work_left)):
            entrants = {rival.entrant.kind: rival.entrant for rival in (leader, *self.rivals)}
            for rival in self.rivals:
                if offers[0].group and rival.is_shared:
                    rival.promise *= policy.BLIND_PROMISE
            old = [r for r in self.rivals if r is not leader and any(r.start is o for o in outdone)]
            self._swap(old, self._line_up(list(entrants.values()), offers))

    def _end_shortcuts(self) -> None:
        self._swap([rival for rival in self.rivals if rival.start.is_shortcut], [])
        self._uses_symmetry, self._folders = False, []

    def _improve(self, budget: float) -> None:
        """Engines that were prepared in haste may now find a better way."""
        for rival in list(self.rivals):
            entrant = rival.entrant
            if entrant.engine and entrant.is_latest and rival.start is self._starts[-1]:
                engine, spent = entrant.engine.improved(budget, self.rules.limits)
                self._reviewing_work += spent
                if engine:
                    entrant.is_latest = False
                    old = [r for r in self.rivals if r.entrant is entrant and r is not self.leader]
                    self._swap(old, self._line_up([Entrant(entrant.kind, engine.matrix, engine)]))

    def _swap(self, old: list[Rival], new: list[Rival]) -> None:
        self.retired += [rival for rival in old if rival not in new]
        self.rivals = [rival for rival in self.rivals if rival not in old] + new

    def _entrants(self) -> list[Entrant]:
        return [Entrant(engines.load(folder), self.matrix) for folder in self._field]

    def _line_up(self, entrants: list[Entrant], starts: Sequence[Start] = ()) -> list[Rival]:
        rules, needed = self.rules, Can.LIST if self.rules.is_listing else Can.COUNT
        return [
            Rival(entrant.for_a_rival(), variant, rules.threads, rules.limits)
            for entrant in entrants
            if needed in entrant.kind.can
            for start in starts or (*offers_of(self._folders), *self._starts)
            for variant in variants(start, entrant.kind.can, rules.is_listing)
        ]


class Solo(Race):
    """One engine that has been prepared, with no rivals and no reviews."""

    def __init__(self, engine: Engine, rules: Rules):
        super().__init__(engine.matrix, [start := AFRESH._replace(is_brief=True)], rules)
        entrant = Entrant(type(engine), engine.matrix, engine)
        self.rivals = [Rival(entrant, start, rules.threads, rules.limits)]
        self._review_at = math.inf
