"""Problems as plain rows, with their solutions: from the oracle, or by construction.

A family makes a problem of any size from `SMALLEST` up, and is large in one respect alone. So a
plain solver copes with it, and a failure points at its cause.
"""

import random
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, product
from typing import Any, NamedTuple

from dlx._cover.model.problem import ExactCover
from dlx.testing._oracle import naive_solutions

Solution = tuple[int, ...]

SMALLEST = 4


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
    every = rows_of(problem)
    rows = {(frozenset(row.units.items()), frozenset(row.colors.items())): row for row in every}
    used = {item for row in rows.values() for item in (*row.units, *row.colors)}
    primary = [item for item in problem.primary if item in used]
    secondary = [item for item in problem.secondary if item in used]
    bounds = {item: span for item, span in problem.bounds.items() if item in used}
    return built(primary, secondary, bounds, rows.values())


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

    primary = shuffled(name[side, item] for side, each in sides for item in each.primary)
    secondary = shuffled(name[side, item] for side, each in sides for item in each.secondary)
    bounds = {name[side, item]: span for side, each in sides for item, span in each.bounds.items()}
    own = [(side, row) for side, each in sides for row in rows_of(each)]
    rows = [Row(renamed(side, row.units), renamed(side, row.colors), row.cost) for side, row in own]
    return built(primary, secondary, bounds, shuffled(rows))


class Case(NamedTuple):
    problem: ExactCover
    total: int
    solutions: Callable[[], Iterable[Solution]]  # lazy, as there may be far too many to list


Family = Callable[[int], Case]


def solved(problem: ExactCover) -> Case:
    return _case(problem, naive_solutions(problem))


def priced(family: Family, size: int) -> Case:
    """Only the last solution's options are free, so a search that is cut short pays more."""
    case = family(size)
    problem, free = case.problem, set(max(case.solutions()))
    rows = [row._replace(cost=int(k not in free)) for k, row in enumerate(rows_of(problem))]
    return case._replace(problem=built(problem.primary, problem.secondary, problem.bounds, rows))


def equal_options(size: int) -> Case:
    return _case(built(["p"], [], {}, [_row("p")] * size), [(index,) for index in range(size)])


def long_columns(size: int) -> Case:
    """Every item is in `size` options. A left one covers a number's ones, a right one its zeros."""
    bits = _names("p", (size - 1).bit_length())
    rows = [
        _row(side, *(bit for place, bit in enumerate(bits) if (number >> place) & 1 == digit))
        for number in range(size)
        for side, digit in (("left", 1), ("right", 0))
    ]
    return _case(built(["left", "right", *bits], [], {}, rows), _pairs(size))


def long_options(size: int) -> Case:
    """The last two options clash in the last item alone."""
    items = _names("p", size)
    spans = [items, items[:-1], items[-1:], items[:1], items[1:], [items[0], items[-1]]]
    return _case(built(items, [], {}, [_row(*span) for span in spans]), [(0,), (1, 2), (3, 4)])


def forced_moves(size: int) -> Case:
    """All that is left to choose lies in the last four items."""
    *forced, a, b, c, d = items = _names("p", size)
    choices = [[a], [b], [c], [d], [a, b], [b, c], [c, d]]
    rows = [*map(_row, forced), *(_row(*each) for each in choices)]
    endings = [(0, 1, 2, 3), (0, 1, 6), (0, 3, 5), (2, 3, 4), (4, 6)]
    start = len(forced)
    solutions = [(*range(start), *(start + index for index in each)) for each in endings]
    return _case(built(items, [], {}, rows), solutions)


def deep_choices(size: int) -> Case:
    """Each item is covered alone, or else with the last, so a search branches at every level."""
    *items, last = _names("p", size + 1)
    rows = [*map(_row, items), _row(last), *(_row(item, last) for item in items)]
    swaps = [(*range(k), *range(k + 1, size), size + 1 + k) for k in range(size)]
    return _case(built([*items, last], [], {}, rows), [tuple(range(size + 1)), *swaps])


def many_secondary_items(size: int) -> Case:
    """The left item's two options leave the same primary item, with different counts."""
    *others, last = spare = _names("s", size)
    rows = [_row("left", *others), _row("left", last)]
    rows += [_row("right", last), _row("right", *others), _row("right", others[-1])]
    return _case(built(["left", "right"], spare, {}, rows), [(0, 2), (1, 3), (1, 4)])


def many_colours(size: int) -> Case:
    rows = [Row({side: 1}, {"s": each}) for each in _names("c", size) for side in ("left", "right")]
    return _case(built(["left", "right"], ["s"], {}, rows), _pairs(size))


def high_bounds(size: int) -> Case:
    """An item that each of the others brings along. The last may leave it to a lone option."""
    items = _names("p", size)
    rows = [*(_row(item, "hub") for item in items), _row(items[-1]), _row("hub")]
    solutions = [tuple(range(size)), (*range(size - 1), size, size + 1)]
    return _case(built([*items, "hub"], [], {"hub": size}, rows), solutions)


def heavy_weights(size: int) -> Case:
    rows = [Row({"p": weight}, {}) for weight in (size, size + 1, size - 1, 1)]
    return _case(built(["p"], [], {"p": size}, rows), [(0,), (2, 3)])


def many_solutions(size: int, *, is_connected: bool, has_equal_options: bool) -> Case:
    """`size` blocks with three solutions each: a power of three has no zeros for a float to drop.

    One more option, with every item, connects them, for solvers that count the parts apart.
    """
    # Equal options make the fewer states, in whatever order a solver takes the items.
    block = ["a", "a", "a"] if has_equal_options else ["a", "b", "c", "ab", "abc"]
    ways = [(0,), (1,), (2,)] if has_equal_options else [(0, 1, 2), (2, 3), (4,)]
    rows = [_row(*(f"{item}{k}" for item in option)) for k in range(size) for option in block]
    items = [*dict.fromkeys(item for row in rows for item in row.units)]
    whole = [(0,)] if is_connected else []
    starts = range(len(whole), len(whole) + len(rows), len(block))
    choices = [[[start + index for index in way] for way in ways] for start in starts]
    return Case(
        built(items, [], {}, [_row(*items), *rows] if is_connected else rows),
        len(whole) + len(ways) ** size,
        lambda: chain(whole, (tuple(chain(*each)) for each in product(*choices))),
    )


def _case(problem: ExactCover, solutions: list[Solution]) -> Case:
    return Case(problem, len(solutions), lambda: solutions)


def _row(*items: str) -> Row:
    return Row(dict.fromkeys(items, 1), {})


def _names(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(count)]


def _pairs(count: int) -> list[Solution]:
    return [(2 * number, 2 * number + 1) for number in range(count)]
