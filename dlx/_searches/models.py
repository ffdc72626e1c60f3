"""The searches of a cover and of a state space."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from dlx._cover.problem import ExactCover, labels_of, plain_obstacle
from dlx._run.cores import usable_cores
from dlx._run.reports import Estimate
from dlx._searches.base import Search, Settings
from dlx._watchdog import within
from dlx.errors import UsageError
from dlx.limits import Limits
from dlx.space import StateSpace, count_shortest_paths, engine_name, shortest_paths

if TYPE_CHECKING:
    from dlx._planning.race import Race
    from dlx._run.job import Job

_FEW = 1000  # so many solutions are better sought one by one than counted


def model_search(
    model: ExactCover | StateSpace[Any, Any], settings: Settings, limits: Limits
) -> Search:
    """A puzzle may be its own state space; here it is searched as that."""
    if isinstance(model, ExactCover):
        return CoverSearch(model, settings, limits)
    return SpaceSearch(model, settings, limits)


class CoverSearch(Search):
    """It imports the engines, and with them numba, only when it begins."""

    def __init__(self, problem: ExactCover, settings: Settings, limits: Limits):
        super().__init__(settings, limits)
        if settings.distinct and settings.symmetries is None:
            raise UsageError(
                'distinct solutions need symmetries to tell them by; give some, or "auto"'
            )
        self._problem = problem
        self._job: Job | None = None

    @property
    def engine(self) -> str:
        return self._race.hero.kind.name if self._race else self.settings.engine

    @property
    def method(self) -> str:
        return self._race.hero.name if self._race else self.settings.engine

    def story(self) -> Iterable[str]:
        from dlx._planning.story import story

        return story(self._race) if self._race else ()

    def obstacle(self) -> str | None:
        return plain_obstacle(self._problem)

    def sizes(self) -> dict[str, int]:
        problem = self._problem
        return {"items": len(problem.primary) + len(problem.secondary), "options": len(problem)}

    def _estimate(self, seconds: float) -> Estimate:
        from dlx._run.estimating import estimate

        return estimate(self._begin(), self.settings.distinct, seconds)

    @property
    def _race(self) -> "Race | None":
        return self._job.race if self._job else None

    def _begin(self) -> "Job":
        from dlx._planning.race import Rules
        from dlx._run.job import Job

        settings = self.settings
        threads = settings.threads or usable_cores()
        rules = Rules(settings.engine, threads, self.limits, uses_symmetry=settings.uses_symmetry)
        declared = None if isinstance(settings.symmetries, str) else settings.symmetries
        self._job = within(self.limits, lambda: Job(self._problem, declared, rules))
        return self._job

    def _solutions(self, limit: int | None) -> Iterator[tuple[Any, ...]]:
        from dlx._reasoning.symmetry.table import Group
        from dlx._run.listing import Listing

        job, sought = self._begin(), limit if limit is not None and limit <= _FEW else 1
        found: Iterable[list[int]] = Listing(job, sought, self.settings.progress)
        if self.settings.distinct and isinstance(job.group, Group):
            found = job.group.one_of_each(found)
        elif self.settings.distinct and job.group.order > 1:
            from dlx._run.classes import Classes

            found = Classes(job, self.settings.progress)
        for options in found:
            yield labels_of(self._problem, options)

    def _count(self, limit: int | None) -> None:
        from dlx._run.counting import Count

        settings = self.settings
        is_here_and_now = settings.checkpoint is None and settings.cluster is None
        if limit is not None and limit <= _FEW and is_here_and_now:
            super()._count(limit)
            return
        count = Count(self._begin(), settings.distinct, settings.checkpoint)
        try:
            self.complete = count.run(limit, settings.progress, settings.cluster)
        finally:
            self.found = count.found


class SpaceSearch(Search):
    def __init__(self, space: StateSpace[Any, Any], settings: Settings, limits: Limits):
        super().__init__(settings, limits)
        if used := settings.cover_only:
            raise UsageError(f"{used[0]} is for exact-cover problems, and this is a state space")
        self._space = space

    @property
    def engine(self) -> str:
        return engine_name(self._space)

    def _solutions(self, limit: int | None) -> Iterator[tuple[Any, ...]]:
        return shortest_paths(self._space, self.limits)

    def _count(self, limit: int | None) -> None:
        self.found = count_shortest_paths(self._space, self.limits)
        self.complete = True
