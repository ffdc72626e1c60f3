"""Questions about all the solutions at once: a fair sample, and how many hold each option.

A count comes first, on one thread, so that its work is the same on every run. That decides among
three ways: to list the solutions, to build a diagram of them, or to count parts of the problem.
"""

import math
import random
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from dlx._cover import engines
from dlx._cover.engines.interface import fewest_options, walk_work
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Part, Solution
from dlx._cover.results import Progress
from dlx._planning.entry import AFRESH
from dlx._planning.race import Race
from dlx._planning.splitting import branches_of
from dlx._run.crew import Crew
from dlx._run.job import Job
from dlx._run.listing import Listing
from dlx._run.meter import Meter
from dlx._system.watchdog import within

if TYPE_CHECKING:
    from dlx._cover.engines.memo.diagram import Diagram

FEW = 2000  # solutions, which are simply listed
MOST_HELD = 3_000_000  # options, over all the solutions that are sorted at once
_WORK_PER_LISTED = 3000
_LEAST_PATIENCE, _PATIENCE = 30_000_000, 3  # work for a diagram; and it gets 1/3 of counting's
_FORM_WORK, _MOST_FORM_BYTES = 20_000_000, 1 << 28
_BATCH = 10_000


class Census:
    def __init__(self, job: Job, progress: Callable[[Progress], object] | None):
        self._job, self._meter = job, Meter(progress, 0, 1.0)
        self._race = self._counted(Part(), threads=1)
        self.total = self._race.known
        self._by_form: dict[bytes, int] = {}
        self._form_bytes = 0

    def sample(self, size: int, seed: int | None) -> list[Solution]:
        """Each solution has a rank, and ranks are drawn at random."""
        rng = random.Random(seed)
        ranks = [rng.randrange(self.total) for _ in range(size if self.total else 0)]
        wanted = sorted(set(ranks))
        counting = min(len(wanted), self._job.rest.max_depth) * self._race.work
        diagram = self._diagram(counting) if wanted else None
        found = diagram.solutions(wanted) if diagram else self._at_ranks(wanted)
        return list(map(dict(zip(wanted, found, strict=True)).__getitem__, ranks))

    def frequencies(self) -> list[int]:
        options, counting = self._job.whole.height, self._job.rest.height * self._race.work
        if diagram := self._diagram(counting):
            uses = diagram.frequencies()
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

    def _diagram(self, counting: float) -> "Diagram | None":
        """It may take as much work as would the next best way."""
        job, race = self._job, self._race
        if self.total <= FEW or "memo" not in engines.folders_for(job.rules.engine):
            return None
        from dlx._cover.engines.memo import Memo
        from dlx._cover.engines.memo.diagram import Diagram

        engine = race.hero.engine if isinstance(race.hero.engine, Memo) else None
        budget = math.inf
        if engine is None:
            budget = min(self.total * _WORK_PER_LISTED, counting / _PATIENCE + _LEAST_PATIENCE)
            prepare = partial(Memo.prepare, race.matrix, budget / 10, job.limits)
            engine, _ = within(job.limits, prepare)
        return Diagram.build(engine, self.total, budget, job.limits) if engine else None

    def _orbits(self) -> list[int]:
        """For each option, one that is in equally many solutions; or -1 if that is plainly none."""
        matrix, leaders = self._job.rest, np.full(self._job.whole.height, -1)
        leaders[matrix.option_numbers] = matrix.option_numbers
        if self._race.hero.start.is_shortcut:
            from dlx._cover.reasoning.symmetry.canon import Canon
            from dlx._cover.reasoning.symmetry.graph import Graph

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
        for listed, solution in enumerate(islice(Listing(self._job, 1, None, part), total), 1):
            if self._meter.is_due:
                self._meter.report(listed, 1 - part.share * listed / total)
            yield solution

    def _count(self, part: Part) -> int:
        """Where symmetry has paid, isomorphic parts are counted once."""
        form = self._form(part) if self._race.hero.start.is_shortcut else None
        if form not in self._by_form:
            count = self._counted(part, self._job.rules.threads).known
            if form is None or self._form_bytes > _MOST_FORM_BYTES:
                return count
            self._by_form[form], self._form_bytes = count, self._form_bytes + len(form)
        return self._by_form[form]

    def _form(self, part: Part) -> bytes | None:
        from dlx._cover.reasoning.symmetry.canon import Canon
        from dlx._cover.reasoning.symmetry.graph import Graph

        rest = self._job.rest.residual(part)
        canon = Canon(Graph.of(rest)).restart()
        return canon.conclude() if canon.advance(_FORM_WORK + walk_work(rest)) else None

    def _counted(self, part: Part, threads: int) -> Race:
        job = self._job
        if part.is_whole:
            race = job.begin([AFRESH], threads=threads)
        else:
            rest = within(job.limits, lambda: job.rest.residual(part))
            race = Race(rest, [AFRESH], job.rules._replace(threads=threads))
        crew = Crew(race)
        while not race.winner:
            crew.work()
            if self._meter.is_due:
                self._meter.report(race.known, 1.0)
        job.limits.nodes += race.nodes
        return race
