"""Counting a cover's solutions to the end."""

import logging
import os
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

from dlx._cover.model.parts import Account, Accounts, Ledger, Part
from dlx._cover.reasoning.symmetry.table import MAX_ORDER, Factors
from dlx._cover.results import Reporter
from dlx._cover.solver.job import Job
from dlx._cover.solver.progress import Meter
from dlx._cover.solver.race import Race
from dlx._cover.solver.schedule import Schedule, Steps
from dlx._cover.solver.tasks.runner import Runner, Start
from dlx.limits import clock

SAVE_SECONDS = 2.0
_FIXED_SHARE = 1e-3  # of the progress bar, for the solutions that one symmetry fixes
_SAVING = 5  # a large checkpoint waits for so many times what it took to write

_log = logging.getLogger("dlx")


class Count:
    """`found` holds what is known to exist, even after a timeout or Ctrl-C."""

    def __init__(self, job: Job, distinct: bool, checkpoint: str | os.PathLike[str] | None = None):
        self._job, self._file = job, None
        self.divisor = job.group.order if distinct else 1
        self.accounts = Accounts(0, {(): Account(Ledger(0, [Part()]))})
        self._lacks_accounts = distinct
        if checkpoint is not None:
            from dlx._cover.solver.checkpoint import Checkpoint

            self._file = Checkpoint(checkpoint, job, distinct)
            if (saved := self._file.load()) and not self._file.is_of_unknown_group:
                self.accounts, self._lacks_accounts = saved, False
            elif saved:
                _log.warning("the checkpoint does not record the costs, so some work is redone")
                if (every := saved.open.get(())) and every.is_whole:
                    self.accounts = Accounts(0, {(): every})
        self._total, self._save_at = self.accounts.total, 0.0

    @property
    def found(self) -> int:
        return -(-max(self._total, self.accounts.total) // self.divisor)

    def run(self, limit: int | None, progress: Reporter | None, cluster: Any) -> bool:
        """Returns whether the count is complete, as it is unless it has reached the limit."""
        if self._lacks_accounts:
            self._open_accounts(progress)
        elif not self.accounts.open:
            return self._is_complete()
        self._save()
        meter = Meter(progress, self.found, self._share_left() if progress else 1.0)
        with _connected(cluster, self._job.goal.threads) as client:
            try:
                while self.accounts.open and (limit is None or self.found < limit):
                    factors = max(self.accounts.open, key=len)  # the identity's is the longest
                    self._count(factors, limit, meter, client)
                    if clock() >= self._save_at:
                        self._save()
            finally:
                self._save()
        if not self.accounts.open:
            meter.report(self.found, 0.0)
        return self._is_complete()

    def _is_complete(self) -> bool:
        """Burnside's lemma leaves no remainder, unless a file's group was another."""
        if self._file and not self.accounts.open and self.accounts.total % self.divisor:
            raise self._file.refusal_of_other_costs()
        return not self.accounts.open

    def begin(self, factors: Factors) -> Race:
        """What an earlier run left may suit no engine, so a fresh start races against it."""
        ledger, work, is_whole = self.accounts.open[factors]
        starts = [Start(ledger, work, "resumed" * (work > 0))]
        if work and is_whole and not factors:
            starts.append(Start())
        return self._job.race(starts, factors)

    def record(self, factors: Factors, race: Race) -> None:
        """Enter the state of the winner, or else of the task that has the most to lose.

        The total never falls, except for a task that may count nothing until near its end.
        """
        before = self.accounts.open[factors]

        def is_ahead(runner: Runner) -> bool:
            counts_late = runner.start.is_partial or not runner.holds_all
            is_behind = runner.total < before.ledger.total and not counts_late
            return runner.work_kept > before.work and not is_behind

        ahead = filter(is_ahead, race.field.runners)
        if runner := race.winner or max(ahead, key=lambda it: it.work_kept, default=None):
            account = Account(runner.ledger(), max(int(runner.work_kept), 1), before.is_whole)
            self.accounts = self.accounts.with_account(factors, account)

    def _open_accounts(self, progress: Reporter | None) -> None:
        """Conjugate symmetries fix equally many solutions, so one stands for its class.

        A large group may have more such classes than the solutions have. So those are listed
        meanwhile, with as much work, and whichever ends first decides.
        """
        group, accounts = self._job.group, dict(self.accounts.open)

        def find_classes() -> Iterator[float]:
            spent = 0
            for factors, size in group.conjugacy_classes():
                if size and factors:
                    accounts[factors] = Account(Ledger(0, [Part(weight=size, share=_FIXED_SHARE)]))
                yield getattr(group, "work", 0) - spent
                spent = getattr(group, "work", 0)

        finding, listing = Steps(find_classes()), None
        if group.order > MAX_ORDER:
            from dlx._cover.solver.questions.classes import Classes

            listing = Classes(self._job, Meter(progress))
        schedule = Schedule(filter(None, [finding, listing]), self._job.limits)
        while not finding.is_over and not (listing and listing.is_over):
            schedule.round()
            self._total = listing.found * group.order if listing else self._total
        if finding.is_over:
            self.accounts = Accounts(self.accounts.settled, accounts)
        else:
            self.accounts = Accounts(self._total, {})

    def _count(self, factors: Factors, limit: int | None, meter: Meter, client: Any) -> None:
        race = self.begin(factors)
        others = self.accounts.total - self.accounts.open[factors].ledger.total
        goal = race.goal
        if limit is not None:
            goal.enough = (limit - 1) * self.divisor + 1 - others
        if client is not None:
            from dlx._cover.solver.cluster import ClusterSchedule

            race.schedule = ClusterSchedule(race, client)
        race.schedule.is_sheltered = self._file is not None or client is not None
        try:
            while not race.winner and goal.known < goal.enough:
                race.advance()
                self._total = max(self._total, others + goal.known)
                if meter.is_due and not race.winner:
                    meter.report(self.found, self._share_left(factors) + race.share_left)
                if self._file and clock() >= self._save_at and not race.winner:
                    started = clock()
                    self.record(factors, race)
                    self._save(started)
        finally:
            self._total = max(self._total, others + goal.known)
            if race.winner or self._file:
                self.record(factors, race)

    def _share_left(self, but: Factors | None = None) -> float:
        accounts = (account for key, account in self.accounts.open.items() if key != but)
        return sum(part.share for account in accounts for part in account.ledger.parts)

    def _save(self, started: float | None = None) -> None:
        if self._file:
            started = started or clock()
            self._file.save(self.accounts)
            self._save_at = clock() + max(SAVE_SECONDS, _SAVING * (clock() - started))


def _connected(cluster: Any, threads: int) -> Any:
    if cluster is None:
        return nullcontext()
    from dlx._system.connecting import connected

    return connected(cluster, threads)
