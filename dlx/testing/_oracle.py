"""Slow and plain answers, straight from the definitions. They share no code with the engine."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from dlx.cover.problem import ExactCover, Option
from dlx.space import StateSpace


def naive_solutions(problem: ExactCover) -> list[tuple[int, ...]]:
    """Every solution, as sorted option indices, in sorted order.

    It tries each option in and out. It gives up on a subset only if the subset breaks a rule
    already, or if all the later options together cannot complete it.
    """
    options, rules = problem.options(), _Rules(problem)
    supply = [Counter[Hashable]()]
    for option in reversed(options):
        supply.append(supply[-1] + _units([option]))
    found, pending = [], [(0, tuple[int, ...]())]
    while pending:
        index, chosen = pending.pop()
        taken = [options[each] for each in chosen]
        if rules.excess(taken) or rules.shortage(_units(taken) + supply[len(options) - index]):
            continue
        if index == len(options):
            found.append(chosen)
        else:
            pending += [(index + 1, chosen), (index + 1, (*chosen, index))]
    return sorted(found)


def verify(problem: ExactCover, solution: Iterable[int]) -> None:
    """Raise `AssertionError`, with the reason, unless these option indices are a solution."""
    chosen = list(solution)
    if len(set(chosen)) < len(chosen) or not all(each in range(len(problem)) for each in chosen):
        raise AssertionError(f"{chosen} is no solution: it repeats an option, or invents one")
    taken, rules = problem.options(chosen), _Rules(problem)
    if fault := rules.excess(taken) or rules.shortage(_units(taken)):
        raise AssertionError(f"{chosen} is no solution: {fault}")


class _Rules:
    def __init__(self, problem: ExactCover):
        self._bounds = dict.fromkeys(problem.primary, (1, 1)) | problem.bounds

    def excess(self, taken: Sequence[Option]) -> str | None:
        """What no further option could mend."""
        if any(self._bounds.keys().isdisjoint([*each.items, *each.weights]) for each in taken):
            return "an option has no primary item"
        uses = _units(taken)
        uses.update(item for item, _ in {pair for each in taken for pair in each.colors.items()})
        for item, count in uses.items():
            if item not in self._bounds and count > 1:
                return f"its uses of the secondary item {item!r} conflict"
            if item in self._bounds and count > self._bounds[item][1]:
                return f"it covers {item!r} {count} times, past the bound {self._bounds[item][1]}"
        return None

    def shortage(self, units: Counter[Hashable]) -> str | None:
        for item, (low, _) in self._bounds.items():
            if units[item] < low:
                return f"it covers {item!r} {units[item]} times, short of {low}"
        return None


def _units(options: Iterable[Option]) -> Counter[Hashable]:
    units = Counter[Hashable]()
    for option in options:
        units.update(option.items)
        units.update(option.weights)
    return units


def naive_paths(space: StateSpace[Any, Any]) -> list[tuple[Any, ...]]:
    """The moves of every shortest path, found among all paths that repeat no state."""
    cost = getattr(space, "cost", lambda *_: 1)
    finished = []
    pending: list[tuple[Any, tuple[Any, ...], tuple[Any, ...]]] = [(0, (space.start,), ())]
    while pending:
        total, states, moves = pending.pop()
        if space.is_goal(states[-1]):
            finished.append((total, moves))
            continue
        for move, state in space.moves(states[-1]):
            if state not in states:
                price = cost(states[-1], move, state)
                pending.append((total + price, (*states, state), (*moves, move)))
    least = min((total for total, _ in finished), default=math.inf)
    return [moves for total, moves in finished if total == least]
