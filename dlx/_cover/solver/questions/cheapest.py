"""The solutions in order of cost: the cheapest few, and then more and more of them."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import numpy as np

from dlx._cover import engines, highs
from dlx._cover.model.holdings import Cost
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Solution
from dlx._cover.model.ranking import Ranking, WholeCosts
from dlx._cover.results import Optimum
from dlx._cover.solver import tuning
from dlx._cover.solver.job import Job
from dlx._cover.solver.progress import Meter
from dlx._cover.solver.questions.solutions import Listing
from dlx._cover.solver.schedule import Schedule, Steps, Task
from dlx._cover.solver.tasks.bounding import BranchAndBound
from dlx._cover.solver.tasks.diagram import DrawDiagram
from dlx._cover.solver.tasks.highs import BranchAndCut
from dlx._cover.solver.tasks.seeking import LocalSearch
from dlx._system.watchdog import within

_GROWTH = 8


class Cheapest:
    """`ranking` holds the best so far, even after a timeout or Ctrl-C."""

    def __init__(self, job: Job, costs: Sequence[Cost], meter: Meter, gap: float = 0):
        self._gap = gap
        self._job, self._meter, self._costs = job, meter, WholeCosts(costs, job.rest.max_depth)
        self.ranking, self._given = Ranking(self._costs, 1), set[tuple[int, ...]]()

    def in_order(self, wanted: int, start: Solution | None = None) -> Iterator[Solution]:
        while True:
            self.ranking = Ranking(self._costs, wanted, self._gap)
            # Those that have been given out may contradict what HiGHS says next.
            for options in self._given if start is None else [*self._given, start]:
                self.ranking.offer(options)
            self._settle()
            for optimum in self.waiting:
                self._given.add(optimum.solution)
                yield list(optimum.solution)
            if len(self.ranking.best) < wanted:
                return
            wanted *= _GROWTH

    @property
    def waiting(self) -> list[Optimum[Any]]:
        """The best that are known, and have not been given out."""
        return [self.priced(it) for _, it in list(self.ranking.best) if it not in self._given]

    def priced(self, options: Sequence[int]) -> Optimum[Any]:
        bound = self.ranking.cost_and_bound[1] if self._gap else None
        return Optimum(options, self._costs.as_given(self._costs.total(options)), bound)

    def _settle(self) -> None:
        job, ranking, matrix = self._job, self.ranking, self._job.rest
        if job.goal.engine != "auto" or not engines.is_compiled():
            self._rank_all()
        while not ranking.is_settled:
            self._search(matrix)
            # Options that have turned out to be far too dear would spoil the scale of the prices.
            whole, numbers = ranking.costs.whole, matrix.option_numbers.tolist()
            is_dear = np.array([whole[option] > ranking.ceiling for option in numbers], np.bool_)
            matrix = matrix.without(is_dear, np.zeros(matrix.width, np.bool_))
            ranking.claimed_floor = ranking.claimed_floor if ranking.is_settled else -math.inf
        self._report(0.0)

    def _rank_all(self) -> None:
        """Of the engines that can be asked for, only a sweep knows costs."""
        job, listing = self._job, Listing(self._job, 1)
        tasks: list[Task] = [listing]
        if engines.can_sweep(job.goal.engine):
            tasks += DrawDiagram.of_each_kind(job.rest, job.goal, self.ranking)
        schedule = Schedule(tasks, job.limits)
        while not self.ranking.is_settled:
            self.ranking.method = f"{listing.race.name.partition(' (')[0]} (every solution)"
            self._round(schedule, listing.race.share_left)
            if listing.is_over:
                self.ranking.floor = math.inf

    def _search(self, matrix: Matrix) -> None:
        job, ranking, goal = self._job, self.ranking, replace(self._job.goal)
        bounding = within(job.limits, lambda: BranchAndBound(matrix, ranking, goal))
        seeking = Steps(self._seek(), tuning.FIRST_SOLUTION, tuning.HEAD_START / 5)
        tasks = [*bounding.tasks, seeking, LocalSearch(matrix, goal, ranking)]
        tasks += DrawDiagram.of_each_kind(matrix, goal, ranking)
        with ExitStack() as stack:
            if highs.is_available():
                tasks.append(stack.enter_context(BranchAndCut(matrix, ranking, goal)))
            schedule = Schedule(tasks, job.limits)
            while not ranking.is_settled and not bounding.is_too_coarse:
                self._round(schedule, 1 - bounding.share_done)

    def _round(self, schedule: Schedule, share_left: float) -> None:
        results: Any = schedule.round()
        for _, found in results:
            for solution in found if isinstance(found, list) else ():
                self.ranking.offer(solution)
        if self._meter.is_due:
            self._report(share_left)

    def _seek(self) -> Iterator[float]:
        """The usual race, until some solution is known."""
        listing = Listing(self._job, 1)
        while not self.ranking.best and not listing.is_over:
            before = listing.work
            for solution in listing.advance(tuning.LONGEST_TURN) or ():
                self.ranking.offer(solution)
            yield listing.work - before
        if not self.ranking.best:
            self.ranking.prove(math.inf, listing.race.name)

    def _report(self, share_left: float) -> None:
        self._meter.report(self.ranking.offers, share_left, *self.ranking.cost_and_bound)
