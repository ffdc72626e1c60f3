"""Sharing the time among the searches for the cheapest solutions.

Branch and bound has a head start. Until some solution is known, the usual race seeks one too, or a
proof that there is none. Later HiGHS gets most of the time, as nothing tells which will win.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from dlx._cover import engines, highs
from dlx._cover.highs.integer import CAN_PAUSE
from dlx._cover.model.matrix import Matrix
from dlx._cover.results import Progress
from dlx._planning.entry import AFRESH
from dlx._run.cheapest.branching import SLICE, Branching
from dlx._run.cheapest.integer import IntegerRival
from dlx._run.cheapest.ranking import Ranking
from dlx._run.crew import Crew
from dlx._run.job import Job
from dlx._run.listing import Listing
from dlx._run.meter import Meter
from dlx._system.watchdog import within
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
        self._rival_due = 0.0

    def run(self) -> None:
        if engines.is_compiled() and self._job.rules.engine == "auto":
            matrix = self._job.rest
            while not self._search(matrix):
                matrix = self._affordable(matrix)
        else:
            self._rank_all()
        self._report(0.0)

    def _rank_all(self) -> None:
        """The other engines know no costs."""
        listing = Listing(self._job, 1, lambda progress: self._report(1 - progress.share))
        try:
            for solution in listing:
                self.ranking.offer(solution)
            self.ranking.floor = math.inf
        finally:
            race = self._job.race
            engine = race.hero.entrant.kind.name if race else self._job.rules.engine
            self.method = f"{engine} (every solution)"

    def _search(self, matrix: Matrix) -> bool:
        """Returns False if it had better begin again without the dearest options."""
        job, ranking, rival = self._job, self.ranking, None
        branching = within(job.limits, lambda: Branching(matrix, ranking, job.rules))
        self._rival_due = clock() + HEAD_START + HEAD_START_AN_ENTRY * len(matrix.items)
        try:
            for _ in self._steps(branching):
                job.limits.check()
                if not ranking.is_settled and branching.is_too_coarse:
                    return False
                if not ranking.is_settled and self._is_rivals_turn:
                    rival = rival or within(job.limits, lambda: IntegerRival(matrix, ranking))
                    self._let_run(rival, branching)
                if ranking.is_settled:
                    break
                if self._meter.is_due:
                    self._report(1 - branching.share_done)
        finally:
            if rival:
                rival.search.stop()
                rival.take_reports()
        return True

    def _affordable(self, matrix: Matrix) -> Matrix:
        whole, ceiling = self.ranking.costs.whole, self.ranking.ceiling
        is_dear = np.array([whole[option] > ceiling for option in matrix.option_numbers.tolist()])
        self.ranking.claimed_floor = -math.inf
        return matrix.without(is_dear, np.zeros(matrix.width, np.bool_))

    def _steps(self, branching: Branching) -> Iterator[None]:
        seeking, owed = self._seek(branching), -_SEEKING * _SEEKING_AFTER
        for work in branching.steps:
            yield
            owed += _SEEKING * work
            while owed > 0 and not self.ranking.best:
                owed -= next(seeking)
                yield

    def _seek(self, branching: Branching) -> Iterator[float]:
        race = self._job.begin([AFRESH], is_listing=True)
        while True:
            race.rules = race.rules._replace(threads=branching.threads)
            before, turns = race.work, Crew(race).work(1, SLICE)
            for turn in turns:
                self.ranking.offer(turn.solutions[0])
            if race.winner and not turns:
                self.ranking.floor, self.method = math.inf, race.winner.name
            yield race.work - before

    @property
    def _is_rivals_turn(self) -> bool:
        has_room = CAN_PAUSE or self._job.rules.threads > 1
        return has_room and clock() > self._rival_due and highs.is_available()

    def _let_run(self, rival: IntegerRival, branching: Branching) -> None:
        """It takes one of the threads. If there is only one, it runs while that waits."""
        search, ranking, threads = rival.search, self.ranking, self._job.rules.threads
        started = clock()
        search.resume()
        if threads == 1:
            until = started + _RIVALS_TIME * (_SHORTEST_WAIT + started - self._rival_due)
            while (left := until - clock()) > 0:
                if search.has_ended.wait(min(left, _LONGEST_WAIT)):
                    break
                self._job.limits.check()
            search.pause()
        branching.threads = threads if search.has_ended.is_set() else max(threads - 1, 1)
        rival.take_reports()
        if ranking.claimed_floor > ranking.cutoff or ranking.claimed_floor == math.inf:
            ranking.floor, self.method = ranking.claimed_floor, "HiGHS (branch and cut)"
        self._rival_due = clock() + _SHORTEST_WAIT

    def _report(self, share_left: float) -> None:
        self._meter.report(self.ranking.offers, share_left, *self.ranking.cost_and_bound)
