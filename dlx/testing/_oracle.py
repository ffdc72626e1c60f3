"""Slow and plain answers, straight from the definitions. They share no code with the engine."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

from dlx._cover.model.problem import ExactCover, Option
from dlx._cover.results import Refutation
from dlx.space import StateSpace


def naive_solutions(problem: ExactCover) -> list[tuple[int, ...]]:
    """Returns every solution of the `problem`, as sorted option indices, in sorted order.

    It tries each option in and out. It gives up on a subset only if the subset breaks a rule
    already, or if all the later options together cannot complete it.

    >>> dlx.testing.naive_solutions(dlx.ExactCover.from_sets(["a", "b", "ab"]))
    [(0, 1), (2,)]
    """
    options, rules = problem.options(), _Rules(problem)
    later, supply = [], Counter(dict.fromkeys(problem.primary, 0))
    for option in reversed(options):
        later.append({item: supply[item] for item in _units(option)})
        supply.update(_units(option))
    found, pending = [], [] if rules.shortage(supply) else [(0, _Subset((), {}, {}))]
    while pending:
        index, subset = pending.pop()
        if index == len(options):
            found.append(subset.chosen)
            continue
        reach = {item: subset.uses.get(item, 0) + more for item, more in later[~index].items()}
        if not rules.shortage(reach):
            pending.append((index + 1, subset))
        larger = subset.plus(index, options[index])
        if not rules.excess(larger, options[index]):
            pending.append((index + 1, larger))
    return sorted(found)


def verify(problem: ExactCover, solution: Iterable[int]) -> None:
    """Raises `AssertionError`, with the reason, unless the indices in `solution` solve `problem`.

    >>> dlx.testing.verify(dlx.ExactCover.from_sets(["a", "b", "ab"]), [0, 1])
    """
    chosen, rules, subset = list(solution), _Rules(problem), _Subset((), {}, {})
    if len(set(chosen)) < len(chosen) or not all(each in range(len(problem)) for each in chosen):
        raise AssertionError(f"{chosen} is no solution: it repeats an option, or invents one")
    for index, option in zip(chosen, problem.options(chosen), strict=True):
        subset = subset.plus(index, option)
        if fault := rules.excess(subset, option):
            raise AssertionError(f"{chosen} is no solution: {fault}")
    if fault := rules.shortage(dict.fromkeys(problem.primary, 0) | subset.uses):
        raise AssertionError(f"{chosen} is no solution: {fault}")


def verify_refutation(problem: ExactCover, refutation: Refutation) -> None:
    """Raises `AssertionError` unless the `refutation` proves that `problem` has no solution.

    >>> odd = dlx.ExactCover.from_sets(["ab", "bc", "ca"])
    >>> dlx.testing.verify_refutation(odd, dlx.refute(odd))
    """
    weight, modulus, options = Counter(refutation.weights), refutation.modulus, problem.options()
    spans = dict.fromkeys(problem.primary, (1, 1)) | dict.fromkeys(problem.secondary, (0, 1))
    spans |= problem.bounds
    if not all(type(each) is int for each in (modulus, *weight.values())) or modulus < 0:
        raise AssertionError("the weights and the modulus must be whole numbers")
    if any(weight[item] for option in options for item in option.colors):
        raise AssertionError("an item that is used with a colour has a weight")
    totals = [sum(weight[item] * n for item, n in _units(option).items()) for option in options]
    most = sum(max(weight[item] * low, weight[item] * high) for item, (low, high) in spans.items())
    if modulus and any(weight[item] and low != high for item, (low, high) in spans.items()):
        raise AssertionError("an item that has a range has a weight")
    if any(total % modulus if modulus else total < 0 for total in totals):
        raise AssertionError("an option's total is not as it must be")
    if most % modulus == 0 if modulus else most >= 0:
        raise AssertionError(f"the items' total, {most}, is one that options could make")


class _Subset(NamedTuple):
    chosen: tuple[int, ...]
    uses: dict[Hashable, int]  # a primary item's units; a secondary one's plain uses and colours
    colors: dict[Hashable, Hashable]

    def plus(self, index: int, option: Option) -> "_Subset":
        fresh = [item for item, c in option.colors.items() if (item, c) not in self.colors.items()]
        added = _units(option) | dict.fromkeys(fresh, 1)
        uses = self.uses | {item: self.uses.get(item, 0) + units for item, units in added.items()}
        return _Subset((*self.chosen, index), uses, self.colors | option.colors)


class _Rules:
    def __init__(self, problem: ExactCover):
        self._bounds = dict.fromkeys(problem.primary, (1, 1)) | problem.bounds

    def excess(self, subset: _Subset, newest: Option) -> str | None:
        """What the newest option breaks, which no further one could mend."""
        if self._bounds.keys().isdisjoint(_units(newest)):
            return "an option has no primary item"
        for item in (*_units(newest), *newest.colors):
            count = subset.uses[item]
            if item not in self._bounds and count > 1:
                return f"its uses of the secondary item {item!r} conflict"
            if item in self._bounds and count > self._bounds[item][1]:
                return f"it covers {item!r} {count} times, past the bound {self._bounds[item][1]}"
        return None

    def shortage(self, units: Mapping[Hashable, int]) -> str | None:
        for item, count in units.items():
            if item in self._bounds and count < self._bounds[item][0]:
                return f"it covers {item!r} {count} times, short of {self._bounds[item][0]}"
        return None


def _units(option: Option) -> dict[Hashable, int]:
    return dict.fromkeys(option.items, 1) | option.weights


def naive_paths(space: StateSpace[Any, Any]) -> list[tuple[Any, ...]]:
    """Returns the moves of each shortest path in `space`, from all paths that repeat no state.

    >>> len(dlx.testing.naive_paths(dlx.load("specs/missionaries.txt").model()))
    4
    """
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
