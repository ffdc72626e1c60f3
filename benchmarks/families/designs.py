"""Sequences, triple systems and arrangements of points."""

from collections import defaultdict
from itertools import combinations, permutations, product
from math import gcd
from random import Random

from .grids import cells_of
from .problem import Problem, option


def skolem(pairs: int) -> Problem:
    """The two copies of k lie k apart. It is impossible if `pairs` is 2 or 3 modulo 4."""
    numbers, slots = range(1, pairs + 1), range(2 * pairs)
    return Problem.of(
        [*(("n", k) for k in numbers), *slots],
        (option(("n", k), at, at + k) for k in numbers for at in slots[:-k]),
    )


def all_interval(length: int) -> Problem:
    """Permutations in which neighbours differ by 1, 2, ... each once."""
    steps = range(1, length)
    return Problem.of(
        product(("step", "interval"), steps),
        (
            option(
                ("step", k),
                ("interval", abs(a - b)),
                colors={k - 1: a, k: b, ("place", a): k - 1, ("place", b): k},
            )
            for k in steps
            for a, b in permutations(range(length), 2)
        ),
    )


def costas(order: int) -> Problem:
    """Permutation matrices in which no two pairs of dots are the same vector apart."""
    lines = range(order)
    pairs = list(combinations(lines, 2))
    dots = [option(("r", r), ("c", c), colors={r: c}) for r, c in product(lines, lines)]
    vectors = [
        option((r, s), ("vector", s - r, b - a), colors={r: a, s: b})
        for r, s in pairs
        for a, b in permutations(lines, 2)
    ]
    return Problem.of([*product("rc", lines), *pairs], dots + vectors)


def steiner(points: int, percent_allowed: int, seed: int) -> Problem:
    """Steiner triple systems made from a random share of all triples."""
    triples = list(combinations(range(points), 3))
    allowed = sorted(Random(seed).sample(triples, len(triples) * percent_allowed // 100))
    return Problem.of(
        combinations(range(points), 2), (option(*combinations(triple, 2)) for triple in allowed)
    )


def latin_squares(order: int) -> Problem:
    triples = product(range(order), repeat=3)
    options = [option(("p", r, c), ("r", r, s), ("c", c, s)) for r, c, s in triples]
    return Problem.of(product("prc", range(order), range(order)), options)


def edge_colourings(vertices: int) -> Problem:
    """Of a complete graph on an even number of vertices, with as few colours as can be."""
    edges, colours = list(combinations(range(vertices), 2)), [f"c{k}" for k in range(1, vertices)]
    options = [option((u, v), (u, c), (v, c)) for (u, v), c in product(edges, colours)]
    return Problem.of([*edges, *product(range(vertices), colours)], options)


def one_factorisations(vertices: int) -> Problem:
    """The same without the colours' names: an option is a perfect matching."""

    def matchings(left: list[int]) -> list[list[tuple[int, int]]]:
        if not left:
            return [[]]
        first, *others = left
        rests = ((mate, matchings([v for v in others if v != mate])) for mate in others)
        return [[(first, mate), *rest] for mate, each in rests for rest in each]

    options = [option(*matching) for matching in matchings(list(range(vertices)))]
    return Problem.of(combinations(range(vertices), 2), options)


def no_three_in_line(side: int, blocked: int, seed: int) -> Problem:
    """Two points in each row and column, on a board with some cells blocked."""
    cells = sorted(Random(seed).sample(cells_of(side, side), side * side - blocked))
    on_line = defaultdict(set)
    for (r, c), (s, d) in combinations(cells, 2):
        if r != s and c != d:
            unit = gcd(s - r, d - c)
            down, across = (s - r) // unit, (d - c) // unit
            on_line[down, across, r * across - c * down] |= {(r, c), (s, d)}
    slants = [line for line, points in on_line.items() if len(points) > 2]
    return Problem.of(
        [],
        (
            option(("r", r), ("c", c), *(line for line in slants if (r, c) in on_line[line]))
            for r, c in cells
        ),
        dict.fromkeys(product("rc", range(side)), (2, 2)) | dict.fromkeys(slants, (0, 2)),
    )


def dominating_queens(rows: int, columns: int, queens: int) -> Problem:
    """So many queens that every cell is occupied or attacked."""
    cells = cells_of(rows, columns)

    def reach(r: int, c: int) -> list:
        return [(s, d) for s, d in cells if r == s or c == d or abs(r - s) == abs(c - d)]

    return Problem.of(
        [],
        (option("queens", *reach(*cell)) for cell in cells),
        {"queens": (queens, queens)} | dict.fromkeys(cells, (1, queens)),
    )
