"""Colourings, matchings, labellings and subsets of random graphs."""

from itertools import combinations, permutations, product
from math import dist
from random import Random

from .problem import Problem, option, shuffled

Edges = list[tuple[int, int]]


def dense_coloring(vertices: int, percent_edges: int, colors: int, seed: int) -> Problem:
    size = vertices * (vertices - 1) * percent_edges // 200
    return _coloring(vertices, _random_graph(vertices, size, seed), colors)


def sparse_coloring(vertices: int, edges: int, seed: int) -> Problem:
    """In three colours. Near 2.3 edges a vertex, about half of such graphs have none."""
    return _coloring(vertices, _random_graph(vertices, edges, seed), 3)


def geometric_coloring(vertices: int, edges: int, colors: int, seed: int) -> Problem:
    """The closest pairs of some random points in a square are joined."""
    rng = Random(seed)
    points = sorted((rng.random(), rng.random()) for _ in range(vertices))
    pairs = sorted(combinations(range(vertices), 2), key=lambda e: dist(points[e[0]], points[e[1]]))
    return _coloring(vertices, sorted(pairs[:edges]), colors)


def matchings(vertices: int, degree: int, seed: int) -> Problem:
    """The perfect matchings of a union of random ones."""
    rng, edges = Random(seed), set()
    for _ in range(degree):
        order = shuffled(range(vertices), rng)
        edges |= {tuple(sorted(order[k : k + 2])) for k in range(0, vertices, 2)}
    return Problem.of(range(vertices), (option(*edge) for edge in sorted(edges)))


def independent_sets(vertices: int, size: int, seed: int) -> Problem:
    """Of any size, in a graph with `size` edges. Each vertex is either in or out."""
    edges = _random_graph(vertices, size, seed)
    options = [option(v, *(edge for edge in edges if v in edge)) for v in range(vertices)]
    return Problem.of(range(vertices), options + [option(v) for v in range(vertices)])


def binary_constraints(vertices: int, edges: int, values: int, percent: int, seed: int) -> Problem:
    """Each edge of a random graph allows some random pairs of values at its ends."""
    rng, pairs = Random(seed), list(product(range(values), repeat=2))
    options = [
        option(edge, colors=dict(zip(edge, pair, strict=True)))
        for edge in _random_graph(vertices, edges, seed)
        for pair in rng.sample(pairs, len(pairs) * percent // 100)
    ]
    return Problem.of(_random_graph(vertices, edges, seed), options)


def graceful(vertices: int, size: int, seed: int) -> Problem:
    """Label a connected graph's vertices so that its edges' differences are 1, 2, ... `size`."""
    rng = Random(seed)
    edges = [(rng.randrange(v), v) for v in range(1, vertices)]
    others = [edge for edge in combinations(range(vertices), 2) if edge not in edges]
    edges += rng.sample(others, size - len(edges))
    return Problem.of(
        [*edges, *(("difference", d + 1) for d in range(size))],
        (
            option(
                (u, v),
                ("difference", abs(a - b)),
                colors={u: a, v: b, ("label", a): u, ("label", b): v},
            )
            for u, v in edges
            for a, b in permutations(range(size + 1), 2)
        ),
    )


def _random_graph(vertices: int, size: int, seed: int) -> Edges:
    return sorted(Random(seed).sample(list(combinations(range(vertices), 2)), size))


def _coloring(vertices: int, edges: Edges, colors: int) -> Problem:
    """The ends of the first edge take the first two colours."""
    fixed = {vertex: color for color, vertex in enumerate(edges[0])}
    return Problem.of(
        range(vertices),
        (
            option(vertex, *((edge, color) for edge in edges if vertex in edge))
            for vertex, color in product(range(vertices), range(colors))
            if fixed.get(vertex, color) == color
        ),
    )
