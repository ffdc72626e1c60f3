"""A next move: one that a person could prove, or else one that every cheapest solution makes."""

import math
from typing import Any, NamedTuple

from dlx._cover import engines
from dlx._cover.results import Optimum
from dlx._dispatch.base import Search
from dlx._dispatch.covers import CoverSearch, cover_of
from dlx._dispatch.rating import told_steps
from dlx.errors import Stopped
from dlx.limits import Limits, clock
from dlx.puzzle import Puzzle

PATIENCE = 10.0  # seconds to look for a forced move, where there is no timeout
_TIE = 2e-9  # float costs that differ by less than this share cannot be told apart


class Hint(NamedTuple):
    labels: tuple[Any, ...]
    """The move's, or none if the puzzle is finished already."""
    is_forced: bool | None = False
    """None if there was no time to tell."""
    seconds: float = 0.0
    reason: str = ""


def next_move(search: Search, puzzle: Puzzle | None = None) -> Hint | None:
    """None if there is no solution."""
    if search.obstacle() or (best := _best(cover := cover_of(search))) is None:
        return None
    search.answer(best.solution)  # which checks it
    search.found, labels, left = 1, cover.problem.answer, search.limits.seconds_left
    candidates, started = sorted(best.solution), clock()
    limits = Limits(PATIENCE if left == math.inf else left, search.limits.memory.given)
    try:
        if candidates and engines.is_compiled():
            step = next(told_steps(cover.under([], limits), candidates, puzzle, rules_out=False))
            if step.is_proved:
                return Hint(labels([step.option]), True, reason=step.text)
        rest = candidates
        while rest:
            other = _best(cover.under([~rest[0]], limits))
            if other is None or _is_dearer(other, best):
                return Hint(labels(rest[:1]), True)
            rest = sorted(set(rest).intersection(other.solution))
    except Stopped:
        return Hint(labels(candidates[:1]), None, clock() - started)
    return Hint(labels(candidates[:1]))


def _best(cover: CoverSearch) -> Optimum[Any] | None:
    if any(cover.problem.costs):
        return next(cover.ranked(1, []), None)
    return next((Optimum(solution, 0) for solution in cover.options(1)), None)


def _is_dearer(one: Optimum[Any], other: Optimum[Any]) -> bool:
    is_tie = isinstance(one.cost, float) and math.isclose(one.cost, other.cost, rel_tol=_TIE)
    return one.cost > other.cost and not is_tie
