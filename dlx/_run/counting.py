"""Counting a cover's solutions to the end."""

import logging
import os
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from dlx._cover.model.parts import Ledger, Part
from dlx._cover.reasoning.symmetry.table import MAX_ORDER, Factors
from dlx._cover.results import Progress
from dlx._planning.entry import AFRESH, Start
from dlx._planning.race import Race
from dlx._planning.rival import Rival
from dlx._run.books import Account, Books
from dlx._run.crew import Crew
from dlx._run.job import Job
from dlx._run.meter import Meter
from dlx.limits import clock

SAVE_SECONDS = 2.0
_FIXED_SHARE = 1e-3  # of the progress bar, for the solutions that one symmetry fixes
_SAVING = 20  # a large checkpoint waits for so many times what it took to write

_log = logging.getLogger("dlx")


class Count:
    """`found` holds what is known to exist, even after a timeout or Ctrl-C."""

    def __init__(self, job: Job, distinct: bool, checkpoint: str | os.PathLike[str] | None = None):
        self._job, self._file = job, None
        self.divisor = job.group.order if distinct else 1
        self.books = Books(0, {(): Account(Ledger(0, [Part()]))})
        self._lacks_accounts = distinct
        if checkpoint is not None:
            from dlx._run.checkpoint import Checkpoint

            self._file = Checkpoint(checkpoint, job, distinct)
            if (saved := self._file.load()) and not self._file.is_of_unknown_group:
                self.books, self._lacks_accounts = saved, False
            elif saved:
                _log.warning("the checkpoint does not record the costs, so some work is redone")
                if (every := saved.accounts.get(())) and every.is_whole:
                    self.books = Books(0, {(): every})
        self._total, self._save_at = self.books.total, 0.0

    @property
    def found(self) -> int:
        return -(-max(self._total, self.books.total) // self.divisor)

    def run(
        self, limit: int | None, progress: Callable[[Progress], object] | None, cluster: Any
    ) -> bool:
        """Returns whether the count is complete, as it is unless it has reached the limit."""
        if self._lacks_accounts:
            self._open_accounts(progress)
        elif not self.books.accounts:
            return self._is_complete()
        self._save()
        meter = Meter(progress, self.found, self._share_left() if progress else 1.0)
        with _connected(cluster, self._job.rules.threads) as client:
            try:
                while self.books.accounts and (limit is None or self.found < limit):
                    factors = max(self.books.accounts, key=len)  # the identity's is the longest
                    self._count(factors, limit, meter, client)
                    if clock() >= self._save_at:
                        self._save()
            finally:
                self._save()
        if not self.books.accounts:
            meter.report(self.found, 0.0)
        return self._is_complete()

    def _is_complete(self) -> bool:
        """Burnside's lemma leaves no remainder, unless a file's group was another."""
        if self._file and not self.books.accounts and self.books.total % self.divisor:
            raise self._file.refusal_of_other_costs()
        return not self.books.accounts

    def begin(self, factors: Factors) -> Race:
        """What an earlier run left may suit no engine, so a fresh start races against it."""
        ledger, work, is_whole = self.books.accounts[factors]
        starts = [Start(ledger, work, "resumed" * (work > 0))]
        if work and is_whole and not factors:
            starts.append(AFRESH)
        return self._job.begin(starts, factors)

    def book(self, factors: Factors, race: Race) -> None:
        """Enter the state of the winner, or else of the rival that has the most to lose.

        The total never falls, except for a shortcut, which may count nothing until near its end.
        """
        before = self.books.accounts[factors]

        def claim(rival: Rival) -> tuple[bool, float]:
            return rival.start.is_shortcut or rival.total >= before.ledger.total, rival.work_kept

        rival = race.winner or max(race.rivals + race.retired, key=claim)
        account = Account(rival.ledger(), int(rival.work_kept), before.is_whole)
        self.books = self.books.with_account(factors, account)

    def _open_accounts(self, progress: Callable[[Progress], object] | None) -> None:
        """Conjugate symmetries fix equally many solutions, so one stands for its class.

        A large group may have more such classes than the solutions have. So those are listed
        meanwhile, with as much work, and whichever ends first decides.
        """
        group, accounts, listing = self._job.group, dict(self.books.accounts), None
        if group.order > MAX_ORDER:
            from dlx._run.classes import Classes

            listing = Classes(self._job, progress)
        for factors, size in group.conjugacy_classes():
            if size and factors:
                accounts[factors] = Account(Ledger(0, [Part(weight=size, share=_FIXED_SHARE)]))
            if listing:
                is_listed = listing.keep_pace()
                self._total = listing.found * group.order
                if is_listed:
                    self.books = Books(self._total, {})
                    return
        self.books = Books(self.books.settled, accounts)

    def _count(self, factors: Factors, limit: int | None, meter: Meter, client: Any) -> None:
        race = self.begin(factors)
        others = self.books.total - self.books.accounts[factors].ledger.total
        if limit is not None:
            race.enough = (limit - 1) * self.divisor + 1 - others
        crew = _crew(race, client, is_sheltered=self._file is not None)
        try:
            while not race.winner and race.known < race.enough:
                crew.work()
                self._total = max(self._total, others + race.known)
                if meter.is_due and not race.winner:
                    meter.report(self.found, self._share_left(factors) + race.leader.share_left)
                if self._file and clock() >= self._save_at and not race.winner:
                    self.book(factors, race)
                    self._save()
        finally:
            self._job.limits.nodes += race.nodes
            self._total = max(self._total, others + race.known)
            if race.winner or (self._file and crew.is_between_turns):
                self.book(factors, race)

    def _share_left(self, but: Factors | None = None) -> float:
        accounts = (account for key, account in self.books.accounts.items() if key != but)
        return sum(part.share for account in accounts for part in account.ledger.parts)

    def _save(self) -> None:
        if self._file:
            started = clock()
            self._file.save(self.books)
            self._save_at = clock() + max(SAVE_SECONDS, _SAVING * (clock() - started))


def _connected(cluster: Any, threads: int) -> Any:
    if cluster is None:
        return nullcontext()
    from dlx._system.connecting import connected

    return connected(cluster, threads)


def _crew(race: Race, client: Any, is_sheltered: bool) -> Crew:
    if client is None:
        return Crew(race, is_sheltered)
    from dlx._run.cluster import ClusterCrew

    return ClusterCrew(race, client)
