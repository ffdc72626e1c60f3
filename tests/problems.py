"""Classic exact-cover problems, stated without dlx.shapes or any plugin."""

from itertools import product

import dlx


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
