"""The search of a puzzle: its own, or else that of its model."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from dlx._cover.model.problem import ExactCover
from dlx._cover.results import Estimate
from dlx._dispatch.base import Cover, Search, Settings
from dlx._dispatch.covers import CoverSearch
from dlx._dispatch.relaxed import Filter, RelaxedSearch
from dlx._dispatch.spaces import SpaceSearch
from dlx._system.watchdog import within
from dlx.errors import ModelError, PluginError, Stopped, UsageError, blamed_on, shown
from dlx.limits import Limits, clock
from dlx.puzzle import Puzzle, implements
from dlx.space import StateSpace

Result = TypeVar("Result")


class PuzzleSearch(Search):
    """Its solutions are the puzzle's answers, each checked against the puzzle's own rules."""

    def __init__(self, puzzle: Puzzle, settings: Settings, limits: Limits):
        super().__init__(settings, limits)
        self._puzzle = puzzle
        self._name: str = getattr(puzzle, "name", type(puzzle).__name__)
        self._inner: Search | None = None

    @property
    def method(self) -> str:
        return self._inner.method if self._inner else super().method

    def obstacle(self) -> str | None:
        return self._obstacle or (self._inner.obstacle() if self._inner else None)

    def facts(self) -> dict[str, Any]:
        return self._inner.facts() if self._inner else {}

    def _estimate(self, seconds: float) -> Estimate:
        if self._obstacle:
            return Estimate(0, (0, 0), 0.0, (0.0, 0.0), exact=True)
        if self._is_listed:
            return self._try_counting(seconds)
        with self._modelled(counting=True) as search:
            return search._estimate(seconds)

    def _try_counting(self, seconds: float) -> Estimate:
        """Probes of the model would say nothing of a puzzle's own search, or of its check."""
        limits, started = Limits(seconds, self.limits.memory.given), clock()
        trial = type(self)(self._puzzle, self.settings, limits)
        try:
            found = trial.count()
        except Stopped as stop:
            way = "a search of its own" if self._own_search is not None else "a relaxed model"
            mend = "" if self._filter else "; name an engine to estimate its cover"
            raise UsageError(
                f"{self._name} has {way}, whose end cannot be foreseen: it found "
                f"{stop.count:,} solutions in {seconds:.2g} s{mend}"
            ) from None
        spent = clock() - started
        return Estimate(found, (found, found), spent, (spent, spent), exact=True)

    def cover(self) -> Cover:
        if self._inner is not None:
            return self._inner.cover()
        with self._modelled(counting=False) as search:
            return search.cover()

    def answer(self, options: Iterable[int]) -> Any:
        """It is given even when the time is up, as the best so far must be."""
        assert self._inner is not None
        with blamed_on(self._name, "answer"):
            answer = self._puzzle.answer(self._inner.answer(options))
        with blamed_on(self._name, "check"):
            return self._checked(answer, self._puzzle.check(answer))

    @property
    def is_modelled(self) -> bool:
        """Whether it is a cover that has been searched."""
        return isinstance(self._inner, CoverSearch)

    @property
    def has_exact_cover(self) -> bool:
        """Whether its solutions are just those of a cover."""
        is_other = self._obstacle or self._filter or self.settings.apart
        return not is_other and isinstance(self.model, ExactCover)

    @property
    def _is_ruled_out(self) -> bool:
        return bool(self._obstacle)

    def _solutions(self, limit: int | None) -> Iterator[Any]:
        for answer in self._answers(limit):
            yield self._checked(answer, self._ask("check", self._puzzle.check, answer))

    def _checked(self, answer: Any, verdict: object) -> Any:
        if not verdict:
            mend = "`check` must return True or False"
            if verdict is not None:
                mend = "mend `model` or `answer`, or else `check`"
            raise PluginError(
                f"plugin {self._name!r} gave an answer that fails its own check; {mend}. "
                f"The answer: {shown(repr(answer), 300)[1:-1]}"
            )
        return answer

    def _answers(self, limit: int | None) -> Iterator[Any]:
        if self._obstacle:
            return
        if self._own_search is not None:
            self._method = self._name
            yield from self._varied(self._own_search)
            return
        for solution in self.modelled_solutions(limit):
            yield self._ask("answer", self._puzzle.answer, solution)

    def modelled_solutions(self, limit: int | None) -> Iterator[tuple[Any, ...]]:
        """Labels or moves, before they are made into answers."""
        with self._modelled(counting=False) as search:
            if self._filter and not self.is_modelled:
                found = self._filter.apply(search._solutions(None), tuple, self.limits, True)
            else:
                found = search._solutions(limit)
            yield from found

    @cached_property
    def model(self) -> ExactCover | StateSpace[Any, Any]:
        return within(self.limits, lambda: model_of(self._puzzle))

    def _count(self, limit: int | None) -> None:
        if self._obstacle or self._is_listed:
            if not self._obstacle and not self.settings.is_here_and_now:
                raise UsageError(
                    f"each solution of {self._name} must pass its `check`, so its count has no "
                    "checkpoint and no cluster; if all do, its plugin can say `is_relaxed = False`"
                )
            super()._count(limit)
            return
        with self._modelled(counting=True) as search:
            try:
                search.count(limit)
            finally:
                self.found, self.complete = search.found, search.complete

    def _ask(self, method: str, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call the plugin, within the time limit."""
        with blamed_on(self._name, method):
            return within(self.limits, lambda: function(*arguments))

    @cached_property
    def _obstacle(self) -> str | None:
        if obstacle := self._ask("obstacle", self._puzzle.obstacle):
            self._method = "none"
        return obstacle

    @property
    def _is_listed(self) -> bool:
        """Whether its solutions can be counted only one by one."""
        return self._own_search is not None or self._filter is not None

    @property
    def _own_search(self) -> Iterator[Any] | None:
        needs_model = self.settings.cover_only or self.settings.engine != "auto"
        return None if needs_model else self._own_answers

    @cached_property
    def _own_answers(self) -> Iterator[Any] | None:
        def blamed(answers: Iterator[Any]) -> Iterator[Any]:
            with blamed_on(self._name, "search"):
                yield from answers

        answers = self._ask("search", self._puzzle.search, self.limits)
        return None if answers is None else blamed(answers)

    @cached_property
    def _filter(self) -> Filter | None:
        """A puzzle may have a search of its own just because its model cannot say all its rules."""
        is_relaxed = self._puzzle.is_relaxed
        own = self._own_answers if is_relaxed is None else None
        faults = self._faulty_parts if implements(type(self._puzzle), "faulty_parts") else None
        is_filtered = is_relaxed or own is not None
        return Filter(self._name, self._passes, own, faults) if is_filtered else None

    def _faulty_parts(self, solution: tuple[Any, ...]) -> list[list[Any]]:
        return self._ask("faulty_parts", lambda: [*map(list, self._puzzle.faulty_parts(solution))])

    def _passes(self, solution: tuple[Any, ...]) -> bool:
        with blamed_on(self._name, "answer"):
            answer = self._puzzle.answer(solution)
        with blamed_on(self._name, "check"):
            return bool(self._puzzle.check(answer))

    @contextmanager
    def _modelled(self, counting: bool) -> Iterator[Search]:
        settings, model = self.settings, self.model
        if settings.symmetries is None and (counting or settings.distinct):
            symmetries = self._ask("symmetries", self._symmetries)
            settings = replace(settings, symmetries="auto" if symmetries is None else symmetries)
        if self._filter and isinstance(model, ExactCover):
            search: Search = RelaxedSearch(model, settings, self.limits, self._filter)
        else:
            search = model_search(model, settings, self.limits)
        self._inner = search
        try:
            with nullcontext() if self.is_modelled else blamed_on(self._name, "its state space"):
                yield search
        except ModelError as error:
            raise PluginError(f"plugin {self._name!r}: {error}") from error

    def _symmetries(self) -> list[Any] | None:
        symmetries = self._puzzle.symmetries()
        return None if symmetries is None else list(symmetries)


def model_search(
    model: ExactCover | StateSpace[Any, Any], settings: Settings, limits: Limits
) -> Search:
    """A puzzle may be its own state space; here it is searched as that."""
    if isinstance(model, ExactCover):
        return CoverSearch(model, settings, limits)
    return SpaceSearch(model, settings, limits)


def model_of(puzzle: Puzzle) -> ExactCover | StateSpace[Any, Any]:
    name = getattr(puzzle, "name", type(puzzle).__name__)
    with blamed_on(name, "model"):
        model = puzzle.model()
    if not isinstance(model, ExactCover | StateSpace):
        raise PluginError(
            f"plugin {name!r}: model must return an ExactCover, or a state space with `start`, "
            f"`moves` and `is_goal`, not {type(model).__name__}"
        )
    return model
