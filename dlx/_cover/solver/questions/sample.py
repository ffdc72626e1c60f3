"""Questions about all the solutions at once: a fair sample, and how many hold each option.

A count comes first, on one thread, so that its work is the same on every run. That decides among
three ways: to list the solutions, to build a diagram of them, or to count parts of the problem.
"""

import math
import random
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import cast

import numpy as np

from dlx._cover import engines
from dlx._cover.engines.interface import fewest_options, walk_work
from dlx._cover.engines.splitting import branches_of
from dlx._cover.engines.sweep.diagram import Diagram
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Part, Solution
from dlx._cover.reasoning.symmetry.canon import Canon
from dlx._cover.reasoning.symmetry.graph import Graph
from dlx._cover.solver.job import Job
from dlx._cover.solver.progress import Meter
from dlx._cover.solver.questions.solutions import solutions
from dlx._cover.solver.race import Race
from dlx._cover.solver.schedule import Schedule
from dlx._cover.solver.tasks.diagram import DrawDiagram
from dlx._cover.solver.tasks.runner import Start
from dlx._system.watchdog import within

FEW = 2000  # solutions, which are simply listed
MOST_HELD = 3_000_000  # options, over all the solutions that are sorted at once
_WORK_PER_LISTED = 3000
_LEAST_PATIENCE, _PATIENCE = 30_000_000, 3  # work for a diagram; and it gets 1/3 of counting's
_FORM_WORK = 20_000_000
_BATCH = 10_000


class AllSolutions:
    def __init__(self, job: Job, meter: Meter):
        self._job, self._meter = job, meter
        self._race = self._counted(Part(), threads=1)
        self.total, winner = self._race.goal.known, self._race.winner
        self._is_symmetric = bool(winner and winner.start.is_partial)
        self._by_form: dict[bytes, int] = {}
        self._form_bytes = 0

    def sample(self, size: int, seed: int | None) -> list[Solution]:
        """Each solution has a rank, and ranks are drawn at random."""
        rng = random.Random(seed)
        ranks = [rng.randrange(self.total) for _ in range(size if self.total else 0)]
        wanted = sorted(set(ranks))
        counting = min(len(wanted), self._job.rest.max_depth) * self._race.work
        diagram = self._diagram(counting) if wanted else None
        found = diagram.solutions(self.total, wanted) if diagram else self._at_ranks(wanted)
        return list(map(dict(zip(wanted, found, strict=True)).__getitem__, ranks))

    def frequencies(self) -> list[int]:
        options, counting = self._job.whole.height, self._job.rest.height * self._race.work
        if diagram := self._diagram(counting):
            uses = diagram.frequencies(self.total)
            return [uses.get(option, 0) for option in range(options)]
        if self.total > FEW and self.total * _WORK_PER_LISTED > self._race.work:
            leaders = self._orbits()
            if len(set(leaders)) * self._race.work < self.total * _WORK_PER_LISTED:
                uses = {each: self._count(Part(own=(each,))) for each in set(leaders) if each >= 0}
                return [uses.get(leader, 0) for leader in leaders]
        tally, listing = np.zeros(options, np.int64), self._listed(Part(), self.total)
        while batch := list(islice(listing, _BATCH)):
            tally += np.bincount(np.fromiter(chain(*batch), np.intp), minlength=options)
        return list(tally.tolist())

    def _diagram(self, counting: float) -> Diagram | None:
        """It may take as much work as would the next best way."""
        job, race = self._job, self._race
        if self.total <= FEW or not engines.can_sweep(job.goal.engine):
            return None
        tasks = DrawDiagram.of_each_kind(race.field.matrix, job.goal, None)
        budget = min(self.total * _WORK_PER_LISTED, counting / _PATIENCE + _LEAST_PATIENCE)
        if type(engine := getattr(race.winner, "engine", None)) in engines.sweeps():
            tasks[1:], tasks[0].engine, budget = [], engine, math.inf
        schedule = Schedule(tasks, job.limits)
        while not all(task.is_over for task in tasks):
            if (left := budget - sum(task.work for task in tasks)) <= 0:
                break
            for _, diagram in schedule.round(left):
                if not isinstance(diagram, MemoryError) and diagram.can_count(self.total):
                    return cast(Diagram, diagram)
        return None

    def _orbits(self) -> list[int]:
        """For each option, one that is in equally many solutions; or -1 if that is plainly none."""
        matrix, leaders = self._job.rest, np.full(self._job.whole.height, -1)
        leaders[matrix.option_numbers] = matrix.option_numbers
        if self._is_symmetric:
            (canon := Canon(Graph.of(matrix)).finish(self._job.limits)).conclude()
            least = canon.orbits()[matrix.width : matrix.width + matrix.height] - matrix.width
            leaders[matrix.option_numbers] = matrix.option_numbers[least]
        return list(leaders.tolist())

    def _at_ranks(self, ranks: Sequence[int]) -> Iterator[Solution]:
        """Divide the problem until a part is small enough to list. `ranks` are sorted."""
        pending = [(Part(), self.total, ranks)] if ranks else []
        while pending:
            part, total, ranks = pending.pop()
            rest = self._job.rest.residual(part)
            is_quick = total <= FEW or total * _WORK_PER_LISTED < len(ranks) * self._race.work
            if total == 1 or (is_quick and total * rest.max_depth <= MOST_HELD):
                listed = sorted(map(sorted, self._listed(part, total)))
                yield from (listed[rank] for rank in ranks)
            else:
                pending += reversed(list(self._divided(part, rest, total, ranks)))

    def _divided(
        self, part: Part, rest: Matrix, total: int, ranks: Sequence[int]
    ) -> Iterator[tuple[Part, int, Sequence[int]]]:
        """The branches in which these ranks lie, each with its count and its own ranks."""
        branches = branches_of(part, rest, fewest_options, math.inf)
        while ranks:
            branch = branches.pop()
            count = self._count(branch) if branches else total
            within_it = bisect_left(ranks, count)
            if within_it:
                yield branch, count, ranks[:within_it]
            ranks, total = [rank - count for rank in ranks[within_it:]], total - count

    def _listed(self, part: Part, total: int) -> Iterator[Solution]:
        """It need not prove that there are no more."""
        found = islice(solutions(self._job, 1, Meter(None), part), total)
        for listed, solution in enumerate(found, 1):
            self._meter.report_if_due(listed, 1 - part.share * listed / total)
            yield solution

    def _count(self, part: Part) -> int:
        """Where symmetry has paid, isomorphic parts are counted once."""
        form = self._form(part) if self._is_symmetric else None
        if form not in self._by_form:
            count = self._counted(part, self._job.goal.threads).goal.known
            size = self._form_bytes + len(form or b"")
            if form is None or self._job.limits.memory.claim(self, size) < size:
                return count
            self._by_form[form], self._form_bytes = count, size
        return self._by_form[form]

    def _form(self, part: Part) -> bytes | None:
        rest = self._job.rest.residual(part)
        canon = Canon(Graph.of(rest)).restart()
        return canon.conclude() if canon.advance(_FORM_WORK + walk_work(rest)) else None

    def _counted(self, part: Part, threads: int) -> Race:
        job = self._job
        if part.is_whole:
            race = job.race([Start()], threads=threads)
        else:
            rest = within(job.limits, lambda: job.rest.residual(part))
            race = Race(rest, [Start()], replace(job.goal, threads=threads))
        while not race.winner:
            race.advance()
            self._meter.report_if_due(race.goal.known, 1.0)
        race.field.retire(lambda runner: runner is not race.winner)  # which frees their memory
        return race
