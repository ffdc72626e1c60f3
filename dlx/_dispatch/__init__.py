"""One face for every kind of search: a cover's, a state space's, and a puzzle's."""

from typing import Any

from dlx._cover.model.problem import ExactCover
from dlx._dispatch.base import ENGINES, MAX_THREADS, Search, Settings, Symmetries
from dlx._dispatch.covers import QuickSearch, cover_of
from dlx._dispatch.puzzles import PuzzleSearch, model_of, model_search
from dlx.limits import Limits
from dlx.puzzle import Puzzle
from dlx.space import StateSpace


def puzzle_search(puzzle: Any, settings: Settings, limits: Limits) -> PuzzleSearch:
    if not settings.packing_only:
        return PuzzleSearch(puzzle, settings, limits)
    from dlx._dispatch.packings import packing_search

    return packing_search(puzzle, settings, limits)


def search_of(problem: object, settings: Settings, limits: Limits) -> Search:
    if isinstance(problem, Puzzle) or settings.packing_only:
        return puzzle_search(problem, settings, limits)
    if isinstance(problem, ExactCover):
        return QuickSearch(problem, settings, limits)
    if isinstance(problem, StateSpace):
        return model_search(problem, settings, limits)
    raise TypeError(
        "expected an ExactCover, a Puzzle, or a state space with `start`, `moves` and `is_goal`, "
        f"not {type(problem).__name__}"
    )
