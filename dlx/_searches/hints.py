"""A next move: an option of some solution, and if possible of every one."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

from dlx._cover.problem import ExactCover, flatten, labels_of
from dlx._searches.base import Search, Settings
from dlx._searches.covers import CoverSearch
from dlx.errors import Stopped
from dlx.limits import Limits, clock

PATIENCE = 10.0  # seconds to look for a forced move, where there is no timeout


class Hint(NamedTuple):
    labels: tuple[Any, ...]
    """The move's, or none if the puzzle is finished already."""
    is_forced: bool | None = False
    """None if there was no time to tell."""
    seconds: float = 0.0


def next_move(search: Search) -> Hint | None:
    """None if there is no solution."""
    if search.obstacle() or (solution := next(search.cover().options(1), None)) is None:
        return None
    search.answer(solution)  # which checks it
    search.found, problem, left = 1, search.cover().problem, search.limits.seconds_left
    candidates, started = _plainest_first(problem, solution), clock()
    limits = Limits(PATIENCE if left == math.inf else left)
    first = labels_of(problem, candidates[:1])
    try:
        while candidates:
            other = _solution_without(problem, candidates[0], search.settings, limits)
            if other is None:
                return Hint(labels_of(problem, candidates[:1]), True)
            candidates = [option for option in candidates if option in other]
    except Stopped:
        return Hint(first, None, clock() - started)
    return Hint(first)


def _plainest_first(problem: ExactCover, solution: list[int]) -> list[int]:
    """By the fewest rivals that an option has for any of its items."""
    matrix = flatten(problem)
    sizes = matrix.sizes.copy()
    sizes[matrix.primary :] = sizes[: matrix.primary][matrix.low == 0] = matrix.height

    def rivals(option: int) -> int:
        return int(sizes[matrix.items[matrix.starts[option] : matrix.starts[option + 1]]].min())

    return sorted(sorted(solution), key=rivals)


def _solution_without(
    problem: ExactCover, option: int, settings: Settings, limits: Limits
) -> set[int] | None:
    search = CoverSearch(problem, replace(settings, omit=[option], progress=None), limits)
    solution = next(search.options(1), None)
    return None if solution is None else set(solution)
