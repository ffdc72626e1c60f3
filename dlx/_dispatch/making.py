"""Making a puzzle: take a solution, give all of it, and then drop each given that can be spared."""

from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import Any

from dlx._cover.solver.minimal import shrinking
from dlx._dispatch.base import Settings
from dlx._dispatch.covers import CoverSearch, cover_of
from dlx._dispatch.puzzles import PuzzleSearch
from dlx._plugins.reading import parse_with
from dlx.errors import PluginError, SpecError, UsageError, blamed_on
from dlx.limits import Limits
from dlx.puzzle import Puzzle, implements
from dlx.spec import Spec, held_messages

Drafts = Iterator[tuple[list[Any], float]]
"""Ever fewer givens that leave one solution, each with the share that is still to try."""


def givens_of(cover: CoverSearch, seed: int | None) -> list[int] | None:
    givens = None
    for givens, left in _drafts_of_options(cover, Random(seed)):
        cover.meter.report_if_due(len(givens), left)
    return None if givens is None else sorted(givens)


def _drafts_of_options(cover: CoverSearch, rng: Random) -> Drafts:
    if not (found := cover.first(1, seed=rng.getrandbits(62) | 1)):
        return
    while len(found := cover.first(2, found[0])) > 1:  # with bounds, one may hold another
        found.sort(key=len, reverse=True)
    rng.shuffle(solution := sorted(found[0]))
    yield solution, 1.0
    yield from shrinking(solution, lambda givens: len(cover.first(2, givens)) == 1)


class Maker:
    """It makes any number of puzzles from one that has many solutions."""

    def __init__(self, puzzle: Puzzle, settings: Settings, limits: Limits):
        if not implements(type(puzzle), "with_givens"):
            raise UsageError(f"{puzzle.name} cannot be made: its plugin has no `with_givens`")
        self._puzzle, self._settings, self._limits = puzzle, settings, limits
        self._has_own_givens = implements(type(puzzle), "possible_givens")

    def drafts(self, rng: Random) -> Drafts:
        """None, if there is no solution."""
        if self._search().obstacle():
            return iter(())
        if self._has_own_givens:
            return self._own_drafts(rng)
        return _drafts_of_options(self._cover, rng)

    def spec(self, givens: list[Any]) -> str:
        labels = givens if self._has_own_givens else self._cover.problem.answer(givens)
        with blamed_on(self._puzzle.name, "with_givens"):
            text = self._puzzle.with_givens(labels).rstrip("\n") + "\n"
        return text if "puzzle: " in text else f"puzzle: {self._puzzle.name}\n{text}"

    def verify(self, spec: str) -> None:
        if not self._is_unique(spec):
            cause = "its `with_givens` wrote a spec that has not just one solution"
            raise PluginError(f"plugin {self._puzzle.name!r}: {cause}")

    def parsed(self, spec: str) -> Puzzle:
        try:
            with held_messages():
                return parse_with(type(self._puzzle), Spec(spec))[0]
        except SpecError as error:
            cause = f"its `with_givens` wrote a spec that it cannot read: {error}"
            raise PluginError(f"plugin {self._puzzle.name!r}: {cause}") from None

    @cached_property
    def _cover(self) -> CoverSearch:
        return cover_of(self._search())

    def _search(self, puzzle: Puzzle | None = None, seed: int | None = None) -> PuzzleSearch:
        settings = Settings(threads=self._settings.threads if seed is None else 1, seed=seed)
        return PuzzleSearch(puzzle or self._puzzle, settings, self._limits)

    def _is_unique(self, spec: str) -> bool:
        return self._search(self.parsed(spec)).count(2) == 1

    def _own_drafts(self, rng: Random) -> Drafts:
        def suffice(givens: list[Any]) -> bool:
            return self._is_unique(self.spec(givens))

        puzzle, seed = self._puzzle, rng.getrandbits(62)
        answer = puzzle.intended_answer() or next(self._search(seed=seed).solutions(1), None)
        if answer is not None:
            with blamed_on(puzzle.name, "possible_givens"):
                rng.shuffle(givens := list(puzzle.possible_givens(answer)))
            if not suffice(givens):
                raise UsageError("even with every given, this puzzle has several solutions")
            yield givens, 1.0
            yield from shrinking(givens, suffice)
