"""Problems as plain rows, from which to build them, change them, and print them as code."""

import random
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from dlx._cover.model.problem import ExactCover


class Row(NamedTuple):
    units: dict[str, int]  # primary items, and secondary ones in plain use
    colors: dict[str, str]
    cost: Any = 0


class _Shown(ExactCover):
    """Prints itself whole, as code, so that a falsifying example can be pasted and run."""

    def __repr__(self) -> str:
        return as_code(self)


def as_code(problem: ExactCover) -> str:
    declared = [list(problem.primary), list(problem.secondary), problem.bounds]
    while len(declared) > 1 and not declared[-1]:
        declared.pop()
    lines = [f"problem = dlx.ExactCover({', '.join(map(repr, declared))})"]
    for option, cost in zip(problem.options(), problem.costs, strict=True):
        extras = {"colors": option.colors, "weights": option.weights, "cost": cost}
        named = "".join(f", {key}={value!r}" for key, value in extras.items() if value)
        lines.append(f"problem.add({list(option.items)!r}{named})")
    return "\n".join(lines)


def built(primary: Any, secondary: Any, bounds: Any, rows: Iterable[Row]) -> ExactCover:
    problem = _Shown(primary, secondary, bounds)
    for units, colors, cost in rows:
        heavy = {item: weight for item, weight in units.items() if weight > 1}
        plain = [item for item in units if item not in heavy]
        problem.add(plain, colors=colors, weights=heavy, cost=cost)
    return problem


def items_of(problem: ExactCover) -> list[Any]:
    return [*problem.primary, *problem.secondary]


def rows_of(problem: ExactCover) -> list[Row]:
    options: list[Any] = problem.options()
    return [
        Row(dict.fromkeys(each.items, 1) | each.weights, each.colors, cost)
        for each, cost in zip(options, problem.costs, strict=True)
    ]


def trimmed(problem: ExactCover) -> ExactCover:
    """Without the options that repeat another, at whatever cost, and the items in no option."""
    rows = {
        (frozenset(row.units.items()), frozenset(row.colors.items())): row
        for row in rows_of(problem)
    }.values()
    used = {item for row in rows for item in (*row.units, *row.colors)}
    return built(
        [item for item in problem.primary if item in used],
        [item for item in problem.secondary if item in used],
        {item: span for item, span in problem.bounds.items() if item in used},
        rows,
    )


def merged(problems: Sequence[ExactCover], seed: int) -> ExactCover:
    """The problems side by side, with new names, and with items and options in a new order."""
    rng, sides = random.Random(seed), list(enumerate(problems))

    def shuffled(values: Iterable[Any]) -> list[Any]:
        listed = list(values)
        return rng.sample(listed, len(listed))

    items = shuffled((side, item) for side, each in sides for item in items_of(each))
    name = {item: f"i{number}" for number, item in enumerate(items)}

    def renamed(side: int, by_item: dict[Any, Any]) -> dict[str, Any]:
        return {name[side, item]: by_item[item] for item in shuffled(by_item)}

    return built(
        shuffled(name[side, item] for side, each in sides for item in each.primary),
        shuffled(name[side, item] for side, each in sides for item in each.secondary),
        {name[side, item]: span for side, each in sides for item, span in each.bounds.items()},
        shuffled(
            Row(renamed(side, row.units), renamed(side, row.colors), row.cost)
            for side, each in sides
            for row in rows_of(each)
        ),
    )
