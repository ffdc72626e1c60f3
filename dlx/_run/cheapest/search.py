"""Sharing the time among the searches for the cheapest solutions.

Branch and bound has a head start. Until some solution is known, the usual race seeks one too, or a
proof that there is none. Later HiGHS gets most of the time, as nothing tells which will win.
"""

import math
from collections.abc import Callable, Iterator

from dlx import _engines, _highs
from dlx._planning.entry import AFRESH
from dlx._run.cheapest.branching import SLICE, Branching
from dlx._run.cheapest.integer import IntegerRival
from dlx._run.cheapest.ranking import Ranking
from dlx._run.crew import Crew
from dlx._run.job import Job
from dlx._run.listing import Listing
from dlx._run.meter import Meter
from dlx._run.reports import Progress
from dlx._watchdog import within
from dlx.limits import clock

HEAD_START, HEAD_START_AN_ENTRY = 0.06, 1e-6  # seconds
_RIVALS_TIME = 1.6  # times dlx's own, on one thread
_SHORTEST_WAIT, _LONGEST_WAIT = 0.02, 0.1
_SEEKING_AFTER, _SEEKING = 20_000_000, 0.5  # work, and then a share of it


class Cheapest:
    """The ranking holds the best so far, even after a timeout or Ctrl-C."""

    def __init__(self, job: Job, ranking: Ranking, progress: Callable[[Progress], object] | None):
        self.method = "bounding (reduced costs)"
        self._job, self.ranking, self._meter = job, ranking, Meter(progress, 0, 1.0)
        self._rival: IntegerRival | None = None
        self._rival_due = 0.0

    def run(self) -> None:
        job, ranking = self._job, self.ranking
        if not _engines.is_compiled():
            self._rank_all()
            return
        branching = within(job.limits, lambda: Branching(job.rest, ranking, job.rules))
        self._rival_due = clock() + HEAD_START + HEAD_START_AN_ENTRY * len(job.rest.items)
        try:
            for _ in self._steps(branching):
                job.limits.check()
                if not ranking.is_settled and clock() > self._rival_due and _highs.is_available():
                    self._let_the_rival_run()
                if ranking.is_settled:
                    break
                if self._meter.is_due:
                    left = 1 - branching.share_done
                    self._meter.report(ranking.offers, left, *ranking.cost_and_bound)
        finally:
            if self._rival:
                self._rival.search.stop()
        self._meter.report(ranking.offers, 0.0, *ranking.cost_and_bound)

    def _rank_all(self) -> None:
        self.method = "reference (every solution)"
        for solution in Listing(self._job, 1, None):
            self.ranking.offer(solution)
        self.ranking.floor = math.inf

    def _steps(self, branching: Branching) -> Iterator[None]:
        seeking, owed = self._seek(), -_SEEKING * _SEEKING_AFTER
        for work in branching.steps:
            yield
            owed += _SEEKING * work
            while owed > 0 and not self.ranking.best:
                owed -= next(seeking)
                yield

    def _seek(self) -> Iterator[float]:
        race = self._job.begin([AFRESH], is_listing=True)
        while True:
            before, turns = race.work, Crew(race).work(1, SLICE)
            for turn in turns:
                self.ranking.offer(turn.solutions[0])
            if race.winner and not turns:
                self.ranking.floor, self.method = math.inf, race.winner.name
            yield race.work - before

    def _let_the_rival_run(self) -> None:
        """On one thread it runs while this one waits; otherwise all the time."""
        job, started = self._job, clock()
        if self._rival is None:
            self._rival = within(job.limits, lambda: IntegerRival(job.rest, self.ranking))
        search, overrun = self._rival.search, started - self._rival_due
        search.may_run.set()
        if job.rules.threads == 1:
            until = started + _RIVALS_TIME * (_SHORTEST_WAIT + overrun)
            while clock() < until and not search.has_ended.wait(
                min(until - clock(), _LONGEST_WAIT)
            ):
                job.limits.check()
            search.may_run.clear()
        self._rival.tell_bound()
        if search.has_ended.is_set() and self.ranking.is_settled:
            self.method = "HiGHS (branch and cut)"
        self._rival_due = clock() + _SHORTEST_WAIT
