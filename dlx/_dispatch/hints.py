"""A next move: an option of some cheapest solution, and if possible of every one."""

import math
from typing import Any, NamedTuple

from dlx._cover.model.problem import ExactCover, flatten, labels_of
from dlx._cover.results import Optimum
from dlx._dispatch.base import Cover, Search
from dlx.errors import Stopped
from dlx.limits import Limits, clock

PATIENCE = 10.0  # seconds to look for a forced move, where there is no timeout
_TIE = 2e-9  # float costs that differ by less than this share cannot be told apart


class Hint(NamedTuple):
    labels: tuple[Any, ...]
    """The move's, or none if the puzzle is finished already."""
    is_forced: bool | None = False
    """None if there was no time to tell."""
    seconds: float = 0.0


def next_move(search: Search) -> Hint | None:
    """None if there is no solution."""
    if search.obstacle() or (best := _best(cover := search.cover())) is None:
        return None
    search.answer(best.solution)  # which checks it
    search.found, problem, left = 1, cover.problem, search.limits.seconds_left
    candidates, started = _plainest_first(problem, best.solution), clock()
    limits = Limits(PATIENCE if left == math.inf else left, search.limits.memory.given)
    first = labels_of(problem, candidates[:1])
    try:
        while candidates:
            other = _best(cover.without(candidates[0], limits))
            if other is None or _is_dearer(other, best):
                return Hint(labels_of(problem, candidates[:1]), True)
            shared = set(other.solution)
            candidates = [option for option in candidates if option in shared]
    except Stopped:
        return Hint(first, None, clock() - started)
    return Hint(first)


def _best(cover: Cover) -> Optimum | None:
    if any(cover.problem.costs):
        return next(cover.ranked(1, []), None)
    return next((Optimum(solution, 0) for solution in cover.options(1)), None)


def _is_dearer(one: Optimum, other: Optimum) -> bool:
    is_tie = isinstance(one.cost, float) and math.isclose(one.cost, other.cost, rel_tol=_TIE)
    return one.cost > other.cost and not is_tie


def _plainest_first(problem: ExactCover, solution: list[int]) -> list[int]:
    """By the fewest rivals that an option has for any of its items."""
    matrix = flatten(problem)
    sizes = matrix.sizes.copy()
    sizes[matrix.primary :] = sizes[: matrix.primary][matrix.low == 0] = matrix.height

    def rivals(option: int) -> int:
        return int(sizes[matrix.items[matrix.starts[option] : matrix.starts[option + 1]]].min())

    return sorted(sorted(solution), key=rivals)
