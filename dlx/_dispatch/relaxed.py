"""Searching a model that may have more solutions than its puzzle."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from dlx._cover.model.parts import Solution
from dlx._cover.model.problem import ExactCover
from dlx._cover.results import Conflict, Optimum
from dlx._dispatch.base import Settings
from dlx._dispatch.covers import CoverSearch
from dlx._system.watchdog import within
from dlx.errors import PluginError, UsageError
from dlx.limits import Limits

Found = TypeVar("Found")
Faults = Callable[[tuple[Any, ...]], list[list[Any]]] | None


class Filter:
    """It keeps the solutions whose labels pass the puzzle's check.

    Given the puzzle's `own` search, it runs that in step, and refuses if their numbers differ.
    """

    def __init__(
        self, name: str, passes: Callable[[Any], bool], own: Iterator[Any] | None, faults: Faults
    ):
        self.passes, self.faults, self.name, self._own = passes, faults, name, own
        self.has_passed, self._own_count = False, 0

    def apply(
        self, found: Iterable[Found], labels: Callable[[Found], Any], limits: Limits, is_all: bool
    ) -> Iterator[Found]:
        count = 0
        for solution in found:
            limits.check()
            self.has_passed = within(limits, partial(self.passes, labels(solution)))
            if self.has_passed:
                self._require_own(count := count + 1, True)
                yield solution
        if is_all:
            self._require_own(count + 1, False)

    def _require_own(self, number: int, is_there: bool) -> None:
        if self._own is None:
            return
        self._own_count += sum(1 for _ in islice(self._own, max(number - self._own_count, 0)))
        if (self._own_count >= number) != is_there:
            more = "more" if is_there else "fewer"
            raise UsageError(
                f"this needs the model of {self.name}, where {more} answers pass `check` than "
                "its own search gives; only a plain solve or count can be trusted"
            )


class RelaxedSearch(CoverSearch):
    """Every question is answered by listing the solutions."""

    def __init__(self, problem: ExactCover, settings: Settings, limits: Limits, only: Filter):
        super().__init__(problem, settings, limits)
        self._filter = only

    incremental = None  # it knows no check

    def passes(self, solution: Solution) -> bool:
        return self._filter.passes(self.answer(solution))

    def conflict(self) -> Conflict | None:
        if (found := super().conflict()) is None and not self.first(1):
            raise UsageError(f"{self._filter.name}'s model has solutions, but all fail `check`")
        return found

    def orbits(self, limit: int | None) -> Iterator[tuple[Solution, int, int]]:
        if self.settings.symmetries == "auto":
            raise UsageError(f"{self._filter.name}'s `check` may not share its model's symmetries")
        return super().orbits(limit)

    def _tried_in_python(self, limit: int | None) -> None:
        return None

    def _listed(self, limit: int | None) -> Iterator[Solution]:
        from dlx._cover.solver.questions.solutions import avoiding, solutions

        job, is_learning = self._begin(), self._filter.faults and self.settings.engine == "auto"
        found = avoiding(job, self._faults, self.meter) if is_learning else None
        yield from self._kept(found or solutions(job, 1, self.meter))

    def _faults(self, solution: Solution) -> Iterator[Solution]:
        """Of the solution that was tested last. Equal labels only make a part larger."""
        if self._filter.faults and not self._filter.has_passed:
            labelled = [*zip(sorted(solution), labels := self.answer(solution), strict=True)]
            for part in self._filter.faults(labels):
                if stray := [label for label in part if label not in labels]:
                    cause = f"`faulty_parts` names {stray[0]!r}, which is not in the solution"
                    raise PluginError(f"plugin {self._filter.name!r}: {cause}")
                yield [option for option, label in labelled if label in part]

    def ranked(self, limit: int | None, unproved: list[Optimum[Any]]) -> Iterator[Optimum[Any]]:
        try:
            yield from super().ranked(limit, unproved)
        finally:
            unproved[:] = [each for each in unproved if self.passes(each.solution)]

    def sample(self, size: int, seed: int | None) -> list[Solution]:
        """Sorted, so that the order of the listing has no say."""
        from random import Random

        listed, rng = sorted(map(sorted, self.options(None))), Random(seed)
        return [rng.choice(listed) for _ in range(size if listed else 0)]

    def frequencies(self) -> list[int]:
        uses = Counter(chain.from_iterable(self.options(None)))
        return [uses[option] for option in range(len(self.problem))]

    def tally(self, values: Sequence[int]) -> Counter[int]:
        return Counter(sum(map(values.__getitem__, each)) for each in self.options(None))

    def _kept(self, found: Iterable[Solution]) -> Iterable[Solution]:
        is_all = not self._take and not self._omit
        return super()._kept(self._filter.apply(found, self.answer, self.limits, is_all))
