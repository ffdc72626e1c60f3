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
    rules = _with_requests(matrix, take, omit)

    def clash(members: list[int]) -> bool:
        return not _has_solution(_only(rules, members), goal)

    if clash(every := list(range(rules.width))):
        yield every, 1.0
        yield from shrinking(every[::-1], clash)  # requests go last, so the conflict keeps them


def _with_requests(matrix: Matrix, take: Sequence[int], omit: Sequence[int]) -> Matrix:
    """Each request becomes an item of its option. One without a primary item is never chosen."""
    requests, needs = np.array([*take, *omit], np.intp), np.repeat([1, 0], [len(take), len(omit)])
    added = np.flatnonzero(matrix.options_with(matrix.items < matrix.primary)[requests])
    owners = np.append(requests[added], matrix.owners)
    order = owners.argsort(kind="stable")
    return Matrix(
        offsets(np.bincount(owners, minlength=matrix.height)),
        np.append(added, matrix.items + len(needs))[order].astype(np.int32),
        np.append(np.ones(len(added), np.int32), matrix.values)[order],
        np.append(needs, matrix.low),
        np.append(needs, matrix.high),
        matrix.width + len(needs),
    )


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
