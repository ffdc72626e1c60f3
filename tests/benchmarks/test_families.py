"""The benchmarks' generators state the problems that they claim to, and its clauses match them."""

import sys
from math import prod
from pathlib import Path

import pytest
from pysat.solvers import Cadical195

import dlx
from dlx.testing import naive_solutions

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))

from clauses import clauses
from families import (
    Problem,
    allocations,
    designs,
    enumerations,
    graphs,
    grids,
    packings,
    pencil,
    squares,
)

KNOWN = [
    (squares.latin, (4, 16, 1), 576),
    (squares.sudoku, (2, 16, 1), 288),
    (squares.transversals, (3, 1), 3),
    (squares.magic, (3, 0, 1), 8),
    (designs.skolem, (5,), 10),
    (designs.skolem, (6,), 0),
    (designs.all_interval, (6,), 24),
    (designs.costas, (5,), 40),
    (designs.steiner, (7, 100, 1), 30),
    (designs.no_three_in_line, (5, 0, 1), 32),
    (designs.dominating_queens, (4, 4, 2), 12),
    (graphs.dense_coloring, (4, 100, 5, 1), 3 * 2),  # K4, with two colours fixed
    (graphs.sparse_coloring, (4, 6, 1), 0),
    (graphs.geometric_coloring, (3, 2, 3, 1), 2),  # a path
    (graphs.matchings, (6, 40, 1), 5 * 3),  # so many matchings make up K6
    (graphs.independent_sets, (5, 10, 1), 1 + 5),  # K5
    (graphs.graceful, (4, 6, 1), 2 * 24),  # K4: the rulers 0 1 4 6 and 0 2 5 6, in any order
    (grids.slitherlink, (3, 0, 1), 322),  # sets of disjoint cycles on 4×4 points
    (packings.holed_trominoes, (4, 6, 0, 1), 18),
    (packings.mutilated_board, (4, 0, 1), 36),
    (packings.mutilated_board, (4, 2, 1), 0),
    (graphs.binary_constraints, (3, 3, 2, 100, 1), 8),
    (allocations.latin_union, (2, 3, 9), 144),
    (packings.strip, (2, 6, 2, 2), 13),
    (enumerations.permanent, (4, 100, 1), 24),
    (enumerations.square_ice, (5,), 429),
    (enumerations.kings, (4, 4), 79),
    (enumerations.starters, (3,), 2),
    (enumerations.triangle_factors, (6, 100, 1), 10),
    (enumerations.round_robin, (4, 0, 1), 6),
    (enumerations.rods, (2, 2, 2, 2), 9),
    (pencil.futoshiki, (3, 0, 0, 1), 12),
    (pencil.light_up, (3, 0, 1), 6),  # three rooks
    (pencil.shikaku, (2, 4, 1), 1),
    (allocations.roster, (6, 1, 6, 1), 90),  # three pairs out of six
]
PLANTED = [
    (squares.latin, (6, 18, 2)),
    (squares.sudoku, (3, 45, 2)),
    (squares.kakuro, (3, 30, 1)),
    (squares.magic, (5, 20, 1)),
    (squares.tomography, (5, 50, 1)),
    (grids.slitherlink, (4, 70, 1)),
    (grids.numberlink, (4, 3, 1)),
    (grids.edge_matching, (3, 3, 1)),
    (grids.dominosa, (3, 1)),
    (grids.dominosa, (4, 1)),
    (pencil.futoshiki, (4, 4, 2, 1)),
    (pencil.minesweeper, (5, 40, 1)),
    (pencil.tents, (6, 6, 1)),
    (packings.polycubes, (2, 2, 3, 3, 1)),
    (allocations.bin_packing, (3, 2, 12, 1)),
    (allocations.set_partition, (12, 30, 3, 1)),
]


def named(value):
    return getattr(value, "__name__", str(value))


def count_models(problem):
    options, count = range(1, len(problem.options) + 1), 0
    with Cadical195() as solver:
        for clause in clauses(problem):
            solver.add_clause(clause)
        while solver.solve():
            count += 1
            solver.add_clause([-literal for literal in solver.get_model()[: len(options)]])
    return count


@pytest.mark.parametrize(("family", "arguments", "count"), KNOWN, ids=named)
def test_known_counts(family, arguments, count):
    problem = family(*arguments)
    assert count_models(problem) == count
    assert dlx.count(dlx.ExactCover.from_dlx(problem.text())) == count


@pytest.mark.parametrize(("family", "arguments"), PLANTED, ids=named)
def test_a_planted_solution_survives_text_and_disguise(family, arguments):
    problem = family(*arguments)
    count = count_models(problem)
    assert count > 0
    assert dlx.count(Problem.from_text(problem.text()).disguised().for_dlx()) == count


def test_clauses_agree_with_the_oracle_on_bounds_weights_and_colours():
    text = "2:5|a 0:1|b 1:9|c | x\na*2 x:A\na*3 b x:A\na c x:B\nc*4 x\na b\nc\na*6\n"
    problem = Problem.from_text(text)
    assert count_models(problem) == len(naive_solutions(problem.for_dlx())) > 0


def test_a_disjoint_union_multiplies():
    union = allocations.disjoint_union(2, 1)
    parts = [
        Problem.of(
            [item for item in union.primary if item.startswith(prefix)],
            [option for option in union.options if option.items[0].startswith(prefix)],
        )
        for prefix in ("0_", "1_")
    ]
    assert dlx.count(union.for_dlx()) == prod(map(count_models, parts)) > 0
