"""Things that combinatorialists and physicists count."""

from itertools import combinations, product
from random import Random

from .grids import cells_of
from .problem import Problem, option


def permanent(size: int, percent_ones: int, seed: int) -> Problem:
    """Of a random matrix of zeros and ones."""
    ones = sorted(Random(seed).sample(cells_of(size, size), size * size * percent_ones // 100))
    return Problem.of(product("rc", range(size)), (option(("r", r), ("c", c)) for r, c in ones))


def square_ice(side: int) -> Problem:
    """Alternating sign matrices: two arrows enter each vertex, and those on the rim are fixed."""
    options = []
    for r, c in cells_of(side, side):
        for west, east, north, south in product((0, 1), repeat=4):
            rim = (c, west, 0), (side - 1 - c, east, 1), (r, north, 0), (side - 1 - r, south, 1)
            if west + south == east + north and all(far or is_ == due for far, is_, due in rim):
                across = {("across", r, c): west, ("across", r, c + 1): east}
                down = {("down", r, c): north, ("down", r + 1, c): south}
                options.append(option((r, c), colors=across | down))
    return Problem.of(cells_of(side, side), options)


def kings(side: int, count: int) -> Problem:
    """So many kings, of which no two touch."""
    options = (option("kings", *product((r, r + 1), (c, c + 1))) for r, c in cells_of(side, side))
    return Problem.of([], options, {"kings": (count, count)})


def starters(pairs: int) -> Problem:
    """Pairs that use each residue but 0 once, and each difference, and whose sums differ."""
    modulus = 2 * pairs + 1
    options = [
        option(a, b, ("gap", min(b - a, modulus + a - b)), ("sum", (a + b) % modulus))
        for a, b in combinations(range(1, modulus), 2)
    ]
    return Problem.of([*range(1, modulus), *(("gap", k + 1) for k in range(pairs))], options)


def triangle_factors(vertices: int, percent_edges: int, seed: int) -> Problem:
    """A random graph's vertices, parted into triangles."""
    pairs = list(combinations(range(vertices), 2))
    edges = set(Random(seed).sample(pairs, len(pairs) * percent_edges // 100))
    triples = combinations(range(vertices), 3)
    triangles = [each for each in triples if edges.issuperset(combinations(each, 2))]
    return Problem.of(range(vertices), (option(*each) for each in triangles))


def round_robin(teams: int, percent_barred: int, seed: int) -> Problem:
    """Every two teams meet once, and each plays in every round. Some dates suit no match."""
    rng, matches, rounds = Random(seed), list(combinations(range(teams), 2)), range(teams - 1)
    options = [
        option(("match", a, b), (a, day), (b, day))
        for (a, b), day in product(matches, rounds)
        if rng.randrange(100) >= percent_barred
    ]
    return Problem.of([*(("match", *m) for m in matches), *product(range(teams), rounds)], options)


def rods(layers: int, rows: int, columns: int, length: int) -> Problem:
    """Straight rods fill a box."""
    box = list(product(range(layers), range(rows), range(columns)))
    lines = [
        [(*cell[:axis], cell[axis] + k, *cell[axis + 1 :]) for k in range(length)]
        for cell, axis in product(box, range(3))
    ]
    return Problem.of(box, (option(*line) for line in lines if line[-1] in box))
