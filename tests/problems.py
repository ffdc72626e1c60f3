"""Classic exact-cover problems, stated without dlx.shapes or any plugin."""

import random
from fractions import Fraction
from itertools import combinations, product

from hypothesis import strategies as st

import dlx
from dlx.testing import covers


def queens(size):
    lines = range(size)
    slants = [("/", k) for k in range(2 * size - 1)] + [("\\", k) for k in range(1 - size, size)]
    problem = dlx.ExactCover(product("rc", lines), slants)
    for row, column in product(lines, lines):
        problem.add([("r", row), ("c", column), ("/", row + column), ("\\", row - column)])
    return problem


def langford(pairs):
    problem = dlx.ExactCover([*(f"n{k}" for k in range(1, pairs + 1)), *range(2 * pairs)])
    for k in range(1, pairs + 1):
        for first in range(2 * pairs - k - 1):
            problem.add([f"n{k}", first, first + k + 1])
    return problem


def dominoes(rows, columns):
    cells = list(product(range(rows), range(columns)))
    problem = dlx.ExactCover(cells)
    for row, column in cells:
        if column + 1 < columns:
            problem.add([(row, column), (row, column + 1)])
        if row + 1 < rows:
            problem.add([(row, column), (row + 1, column)])
    return problem


def mirrors(rows, columns):
    """Generators of a board's symmetries."""
    cells = list(product(range(rows), range(columns)))
    found = [{(r, c): (rows - 1 - r, c) for r, c in cells}]
    found.append({(r, c): (c, r) if rows == columns else (r, columns - 1 - c) for r, c in cells})
    return found


def partridge(order):
    side, sizes = order * (order + 1) // 2, range(1, order + 1)
    cells = product(range(side), repeat=2)
    problem = dlx.ExactCover([*sizes, *cells], bounds={size: size for size in sizes})
    for size in sizes:
        for row, column in product(range(side - size + 1), repeat=2):
            problem.add([size, *product(range(row, row + size), range(column, column + size))])
    return problem


def built(primary, options, secondary=(), bounds=None):
    problem = dlx.ExactCover(primary, secondary, bounds)
    for items in options:
        problem.add(items)
    return problem


def strip(cells):
    """Pieces of one and two cells. Every choice leads to a solution, far down."""
    pairs = ([cell, cell + 1] for cell in range(cells - 1))
    return built(range(cells), [*([cell] for cell in range(cells)), *pairs])


def pigeons(count, holes):
    options = product(range(count), [f"h{k}" for k in range(holes)])
    return built(range(count), options, secondary=[f"h{k}" for k in range(holes)])


def exams(count):
    """They all clash, and there is one slot too few. No weights show it; symmetry does."""
    choices, clashes = product(range(count), range(count - 1)), list(combinations(range(count), 2))
    options = [
        [exam, *((pair, slot) for pair in clashes if exam in pair)] for exam, slot in choices
    ]
    return built(range(count), options, product(clashes, range(count - 1)))


def union(*problems):
    """Side by side, with no item in common."""
    listed = list(enumerate(problems))
    whole = dlx.ExactCover(
        [(k, item) for k, problem in listed for item in problem.primary],
        [(k, item) for k, problem in listed for item in problem.secondary],
        {(k, item): span for k, problem in listed for item, span in problem.bounds.items()},
    )
    for k, problem in listed:
        for items, colors, weights, _ in problem.options():
            whole.add(
                [(k, item) for item in items],
                colors={(k, item): color for item, color in colors.items()},
                weights={(k, item): weight for item, weight in weights.items()},
            )
    return whole


def unions():
    small = covers(planted=True, max_items=3, max_options=4)
    return st.lists(small, min_size=2, max_size=3).map(lambda problems: union(*problems))


def deeper(seed):
    """Too large for the oracle, but deep enough for repacking and a growing cache."""
    rng = random.Random(seed)
    items, spare = range(rng.randint(14, 22)), [f"s{k}" for k in range(rng.randint(0, 6))]
    sums = {f"b{k}": (rng.randint(0, 6), rng.randint(6, 9)) for k in range(rng.randint(0, 2))}
    twins = range(rng.choice([1, 4, 9]))  # so that a state takes one word, two, or more
    problem = dlx.ExactCover([*product(items, twins), *sums], spare, sums)
    for _ in range(rng.choice([60, 130, 600])):
        size = rng.randint(2, 4) + len(problem) // 40 % 3 + 3 * (len(problem) > 100)
        problem.add(
            product(rng.sample(items, size), twins),
            colors={item: rng.randint(0, 2) for item in spare if rng.random() < 0.15},
            weights={item: rng.randint(0, 3) for item in sums if rng.random() < 0.5},
        )
    return problem


def opaque(options, seed=0):
    """With numbers for names, and all in shuffled order."""
    rng, options = random.Random(seed), [list(option) for option in options]
    items = list(dict.fromkeys(item for option in options for item in option))
    numbers = dict(zip(items, rng.sample(range(len(items)), len(items)), strict=True))
    return built(
        range(len(items)), [map(numbers.get, o) for o in rng.sample(options, len(options))]
    )


def latin_options(order):
    cells = product(range(order), repeat=3)
    return [[("cell", r, c), ("row", r, s), ("column", c, s)] for r, c, s in cells]


def latin(order, seed=0):
    return opaque(latin_options(order), seed)


def steiner(points, seed=0):
    return opaque((combinations(triple, 2) for triple in combinations(range(points), 3)), seed)


def edge_colourings(vertices, seed=0):
    choices = product(combinations(range(vertices), 2), "abcdefghijklm"[: vertices - 1])
    return opaque(([(u, v), (u, colour), (v, colour)] for (u, v), colour in choices), seed)


def partitioning(seed=0, items=70):
    rng, problem = random.Random(seed), dlx.ExactCover(range(items))
    for item in range(items):
        problem.add([item], cost=200)
    for _ in range(25 * items):
        problem.add(
            rng.sample(range(items), size := rng.randint(4, 9)), cost=rng.randint(10, 99) * size
        )
    return problem


def total(problem, solution):
    costs = problem.costs
    return sum(Fraction(costs[option]) for option in solution)


def every_feature():
    """Tiles with colours, a bound with weights, and options that have no exact item."""
    board = dominoes(4, 6)
    bounds = {"sum": (9, 14), "spare": (0, 2)}
    problem = dlx.ExactCover([*board.primary, *bounds], ["tint", "once"], bounds)
    for k, option in enumerate(board.options()):
        colors = {"tint": k % 3} if k % 7 == 0 else {}
        problem.add(
            [*option.items, *["once"] * (k % 11 == 0)], colors=colors, weights={"sum": k % 3}
        )
    for k in range(3):
        problem.add(["spare"], weights={"sum": k})
    return problem
