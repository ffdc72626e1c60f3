"""Why there is no solution: a minimal set of items and requests that clash."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dlx._cover import engines
from dlx._cover.engines.incremental import Incremental
from dlx._cover.model.matrix import Matrix, offsets
from dlx._cover.model.parts import Part
from dlx._cover.reasoning.refuting.refuter import Refuter
from dlx._cover.solver.minimal import shrinking
from dlx._cover.solver.race import Race
from dlx._cover.solver.tasks.runner import Goal, Start


def conflicts(
    matrix: Matrix, take: Sequence[int], omit: Sequence[int], goal: Goal
) -> Iterator[tuple[list[int], float]]:
    """Ever smaller conflicts, as `shrinking` gives them, or none if there is a solution.

    A member is numbered by its place among the takes, the omissions and then the items.
    """
    requests, needs = np.array([*take, *omit], np.intp), np.repeat([1, 0], [len(take), len(omit)])
    possible = np.flatnonzero(matrix.choosable[requests])
    rules = matrix.with_items(needs, requests[possible], possible)  # each request is an item

    def clash(members: list[int]) -> bool:
        return not _has_solution(_only(rules, members), goal)

    if clash(every := list(range(rules.width))):
        yield every, 1.0
        yield from shrinking(every[::-1], clash)  # requests go last, so the conflict keeps them


def _only(matrix: Matrix, items: list[int]) -> Matrix:
    """With every other item's rule dropped, and without the options that meet no need."""
    is_kept = np.bincount(np.array(items, np.intp), minlength=matrix.width) > 0
    low, entries = matrix.low * is_kept[: matrix.primary], is_kept[matrix.items]
    entries &= matrix.options_with(np.isin(matrix.items, np.flatnonzero(low)))[matrix.owners]
    kept = offsets(entries)[matrix.starts], matrix.items[entries], matrix.values[entries]
    return Matrix(*kept, low, matrix.high, matrix.width)


def _has_solution(whole: Matrix, goal: Goal) -> bool:
    goal.limits.check()
    matrix = whole.residual(Part())
    found = Incremental(matrix, whole.height).first(1, []) if engines.is_compiled() else None
    if found is not None:
        return bool(found)
    goal = replace(goal, is_listing=True, is_seeking=True)
    race = Race(matrix, [Start()], goal, Refuter(whole, goal.limits))
    while not race.is_over and not goal.known:
        race.advance()
    return goal.known > 0
