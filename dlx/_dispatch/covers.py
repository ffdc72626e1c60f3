"""The search of a cover. It imports the engines, and with them numpy, only when it begins."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import count, islice
from typing import TYPE_CHECKING, Any, Self, cast

from dlx._cover.engines import CHOICES, is_compiled
from dlx._cover.engines.tiny import first_solutions
from dlx._cover.model.holdings import is_boolean
from dlx._cover.model.parts import Part, Solution
from dlx._cover.model.problem import ExactCover, plain_obstacle, points_of
from dlx._cover.results import Automorphisms, Conflict, Estimate, Optimum, Refutation
from dlx._cover.solver.progress import Meter
from dlx._dispatch.base import Search, Settings
from dlx._system.resources import usable_cores
from dlx._system.watchdog import within
from dlx.errors import Stopped, UsageError, shown
from dlx.limits import Limits

if TYPE_CHECKING:
    from dlx._cover.engines.incremental import Incremental
    from dlx._cover.solver.job import Job
    from dlx._cover.solver.questions.steps import Step
    from dlx._cover.solver.race import Race

_FEW = 1000  # so many solutions are better sought one by one than counted
_EXPLAINING = 300_000_000  # work, for the reason behind what a search has proved


class CoverSearch(Search):
    def __init__(self, problem: ExactCover, settings: Settings, limits: Limits):
        super().__init__(settings, limits)
        if settings.engine not in CHOICES:
            raise UsageError(f"the engine {settings.engine} is for state spaces, not for a cover")
        if settings.distinct and settings.symmetries is None:
            raise UsageError('distinct solutions need symmetries; give some, or "auto"')
        self.problem = problem
        self._take = _indices(settings.take, "take", problem)
        self._omit = _indices(settings.omit, "omit", problem)
        self._job: Job | None = None
        self.prepare: Callable[[Job], object] = lambda job: None
        self.meter = Meter(settings.progress)

    @property
    def method(self) -> str:
        return self._method or (self._race.name if self._race else self.settings.engine)

    def obstacle(self) -> str | None:
        return plain_obstacle(self.problem)

    def facts(self) -> dict[str, Any]:
        problem, race = self.problem, self._race.facts() if self._race else {"tasks": []}
        return {"items": len(problem.primary + problem.secondary), "options": len(problem), **race}

    def cover(self) -> "CoverSearch":
        return self

    def answer(self, options: Iterable[int]) -> Any:
        return self.problem.answer(options)

    def refutation(self) -> Refutation | None:
        """Once a search has found no solution, it gets only a little more work."""
        if self._job is None:
            return self._begin().refutation(math.inf)
        return self._job.refutation(max(_EXPLAINING, self._race.work / 4 if self._race else 0))

    def conflict(self) -> Conflict | None:
        from dlx._cover.solver.questions.conflict import conflicts

        job, members, left = self._begin(), None, 1.0
        try:
            for members, left in conflicts(job.stated, self._take, self._omit, job.goal):
                self.meter.report_if_due(len(members), left)
        except Stopped:
            if members is None:
                raise
        if members is None:
            return None
        kept, places = set(members), count()
        lists = self._take, self._omit, self.problem.primary + self.problem.secondary
        take, omit, items = (tuple(it for it in each if next(places) in kept) for each in lists)
        return Conflict(items, take, omit, is_minimal=not left or not members)  # type: ignore[arg-type]

    def automorphisms(self) -> Automorphisms:
        from dlx._cover.reasoning.symmetry.found import FoundGroup

        job, points = self._begin(), points_of(self.problem)
        group = within(self.limits, lambda: FoundGroup(job.whole, self.limits, job.cost_classes))
        renamings = ({points[a]: points[b] for a, b in each} for each in group.moves())
        return Automorphisms(group.renamings, tuple(renamings))

    def orbits(self, limit: int | None) -> Iterator[tuple[Solution, int, int]]:
        """Distinct solutions, each with the size of its class and the order of its stabiliser."""
        for solution in self.options(limit):
            assert self._job is not None
            size = self._job.group.orbit_size(solution)
            yield solution, size, self._job.group.renamings // size

    def steps(self, solution: Solution, rules_out: bool) -> "Iterator[Step]":
        """As a person would come to that solution, with items by the problem's numbers."""
        from dlx._cover.engines.incremental import Incremental
        from dlx._cover.solver.questions.steps import steps

        if not is_compiled():
            raise UsageError("rating needs the kernels, which NUMBA_DISABLE_JIT turns off")
        job = self._begin()
        search = Incremental(job.rest, len(self.problem))
        requests = job.whole.width - job.stated.width
        for step in steps(search, solution, self.passes, self.limits, rules_out):
            if step.options[0] not in self._take:
                yield step._replace(item=step.item - requests)

    def passes(self, solution: Solution) -> bool:
        """Whether a solution of the model is one of the puzzle."""
        return True

    def first(self, wanted: int, take: Sequence[int] = (), seed: int = 0) -> list[Solution]:
        """So many solutions that take these options too. It may be asked again and again."""
        self.limits.check()
        if self.incremental and (found := self.incremental.first(wanted, take, seed)) is not None:
            return found
        return list(islice(self.under(take, self.limits, seed or None)._listed(wanted), wanted))

    def under(self, decisions: Sequence[int], limits: Limits, seed: int | None = None) -> Self:
        """A new search, of the solutions that also take each `k` and omit each `~k`."""
        twin, part = copy(self), Part(own=(*self._take, *(~it for it in self._omit), *decisions))
        settings = replace(self.settings, take=part.take, omit=part.omit, progress=None, seed=seed)
        CoverSearch.__init__(twin, self.problem, settings, limits)
        twin.prepare, twin.incremental = self.prepare, None
        return twin

    @cached_property
    def incremental(self) -> "Incremental | None":
        from dlx._cover.engines.incremental import Incremental

        is_able = self.settings.engine == "auto" and is_compiled()
        return Incremental(self._begin().rest, len(self.problem)) if is_able else None

    def sample(self, size: int, seed: int | None) -> list[Solution]:
        from dlx._cover.solver.questions.sample import AllSolutions

        return AllSolutions(self._begin(), self.meter).sample(size, seed)

    def frequencies(self) -> list[int]:
        from dlx._cover.solver.questions.sample import AllSolutions

        return AllSolutions(self._begin(), self.meter).frequencies()

    def tally(self, values: Sequence[int]) -> Counter[int]:
        from dlx._cover.solver.questions.tally import tally

        return tally(self._begin(), values, self.meter)

    def ranked(self, limit: int | None, unproved: "list[Optimum[Any]]") -> Iterator[Optimum[Any]]:
        """Of options. If it is stopped, `unproved` gets the best that it has not yielded."""
        from dlx._cover.solver.questions.cheapest import Cheapest

        job, start = self._begin(), self.settings.start
        cheapest = Cheapest(job, self.problem.costs, self.meter, self.settings.gap)
        options = None if start is None else [*map(self.problem.index, start)]
        if options is not None and not job.whole.is_solved_by(options):
            raise UsageError("start must be a solution, given by the labels of its options")
        try:
            ranked = self._kept(cheapest.in_order(limit or 1, options))
            yield from map(cheapest.priced, islice(ranked, limit))
        finally:
            unproved += cheapest.waiting
            self.bound, self._method = cheapest.ranking.cost_and_bound[1], cheapest.ranking.method

    def options(self, limit: int | None) -> Iterator[Solution]:
        """The solutions, as indices."""
        if self.settings.seed is not None and limit == 1 and not self.settings.distinct:
            from random import Random

            yield from self.first(1, seed=Random(int(self.settings.seed)).getrandbits(62) | 1)
        else:
            yield from self._tried_in_python(limit) or self._listed(limit)

    def _tried_in_python(self, limit: int | None) -> list[Solution] | None:
        settings = self.settings
        if not settings.tries_python or settings.cover_only or limit is None or limit > _FEW:
            return None
        self.limits.check()
        return first_solutions(self.problem, limit)

    def _listed(self, limit: int | None) -> Iterator[Solution]:
        from dlx._cover.reasoning.symmetry.table import Group
        from dlx._cover.solver.questions.solutions import solutions

        job, sought = self._begin(), limit if limit is not None and limit <= _FEW else 1
        if self.settings.distinct and not isinstance(job.group, Group) and job.group.order > 1:
            from dlx._cover.solver.questions.classes import Classes

            yield from Classes(job, self.meter)
        else:
            yield from self._kept(solutions(job, sought, self.meter))

    def _kept(self, found: Iterable[Solution]) -> Iterable[Solution]:
        job = self._job
        if job and self.settings.distinct and not job.goal.sieve and job.group.order > 1:
            return job.group.one_of_each(found)
        return found

    def _solutions(self, limit: int | None) -> Iterator[tuple[Any, ...]]:
        return map(self.answer, self.options(limit))

    def _count(self, limit: int | None) -> None:
        from dlx._cover.solver.questions.count import Count

        settings = self.settings
        if limit is not None and limit <= _FEW and settings.is_here_and_now:
            super()._count(limit)
            return
        job = self._begin()
        counting = Count(job, settings.distinct and not job.goal.sieve, settings.checkpoint)
        try:
            self.complete = counting.run(limit, settings.progress, settings.cluster)
        finally:
            self.found = counting.found

    def _estimate(self, seconds: float) -> Estimate:
        from dlx._cover.solver.questions.estimate import estimate

        return estimate(self._begin(), self.settings.distinct, seconds)

    @property
    def _race(self) -> "Race | None":
        return self._job.latest if self._job else None

    def _begin(self) -> "Job":
        from dlx._cover.solver.job import Job
        from dlx._cover.solver.tasks.runner import Goal

        settings = self.settings
        threads = 1 if settings.seed is not None else settings.threads or usable_cores()
        goal = Goal(settings.engine, threads, self.limits, settings.uses_symmetry)
        declared = None if isinstance(settings.symmetries, str) else settings.symmetries
        asked = declared, goal, self._take, self._omit, settings.seed
        self._job = within(self.limits, lambda: Job(self.problem, *asked))
        self.prepare(self._job)
        return self._job


class QuickSearch(CoverSearch):
    """It plans nothing until a first try has failed. Nothing is known of how that went."""

    def options(self, limit: int | None) -> Iterator[Solution]:
        tried = self._try(_FEW if limit is None else limit)
        if tried and (tried[0] < _FEW or tried[0] == limit):
            yield from tried[1]
        else:
            yield from super().options(limit)

    def _count(self, limit: int | None) -> None:
        if (limit is None or limit > _FEW) and (tried := self._try(0)):
            self.found, self.complete = tried[0], True
        else:
            super()._count(limit)

    def _try(self, wanted: int) -> tuple[int, list[Solution]] | None:
        if not self.settings.is_plain or not is_compiled():
            return None
        from dlx._cover.engines.links.quick import quickly

        self.limits.check()
        return quickly(self.problem, self._take, self._omit, min(wanted, _FEW))


def cover_of(search: Search) -> CoverSearch:
    return cast(CoverSearch, search.cover())


def _indices(given: Sequence[int], name: str, problem: ExactCover) -> list[int]:
    """Sorted, and each once."""
    mend = "give a list of the indices that `add` returns"
    if any(map(is_boolean, given)):
        raise UsageError(f"{name} holds booleans; {mend}, and not a mask")
    try:
        indices = sorted({*map(operator.index, given)})
    except TypeError:
        raise UsageError(f"{name} holds something that is no index; {mend}") from None
    for index in indices[:1] + indices[-1:]:
        if not 0 <= index < len(problem):
            options = f"the options are numbered below {len(problem):,}, from 0"
            raise UsageError(f"{name} holds {shown(index)}, but {options}")
    return indices
