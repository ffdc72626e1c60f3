"""Reduction, sums and learning: they lose no solution, and they do shrink the tree."""

import math
from itertools import product

import pytest
from hypothesis import given

import dlx
from dlx import shapes
from dlx._cover.engines.sparse import WINDOW
from dlx._cover.model.parts import Part
from dlx._cover.reasoning import presolve as reduction
from dlx._cover.reasoning.presolve import reduce
from dlx.testing import covers, naive_solutions
from driving import counted, engine_for, examples, listed, matrix_of
from problems import built, deeper, pigeons, strip, union, unions


def reduced(problem, budget=math.inf):
    return reduce(matrix_of(problem), budget, dlx.Limits()).matrix


def conflict(one, other):
    shared = {*one.items, *one.colors} & {*other.items, *other.colors}
    return any(one.colors.get(item, 0) != other.colors.get(item, 1) for item in shared)


def naively_reduced(problem):
    """Drop one blocked option after another."""
    left = problem.options()
    while True:
        columns = [[o for o in left if item in o.items] for item in problem.primary]
        kept = [
            o
            for o in left
            if all(any(o is w or not conflict(o, w) for w in c) or o in c for c in columns)
        ]
        if len(kept) == len(left):
            return [option.label for option in left]
        left = kept


@given(covers(max_options=12) | unions())
@examples(300)
def test_reduction_keeps_solutions_and_their_numbers(problem):
    assert listed(engine_for(reduced(problem), "reference")) == naive_solutions(problem)


@given(covers(max_options=14, bounds=False))
@examples(300)
def test_reduction_reaches_the_fixed_point(problem):
    assert reduced(problem).option_numbers.tolist() == naively_reduced(problem)


@pytest.mark.parametrize("seed", range(20))
def test_a_reduction_that_is_cut_short_loses_nothing(monkeypatch, seed):
    monkeypatch.setattr(reduction, "_STEP", 1)
    problem = deeper(seed)
    expected = counted(engine_for(problem, "links"))
    for budget in (0, 20_000, math.inf):
        assert counted(engine_for(reduced(problem, budget), "links")) == expected


def test_reduction_drops_blocked_options_and_twin_items():
    matrix = reduced(built("abcd", ["ab", "cd", "abc", "abcd"]))
    assert (matrix.option_numbers.tolist(), matrix.width) == ([0, 1, 3], 2)


def test_a_piece_with_a_hole_is_found_out():
    ring = shapes.Piece("O", [cell for cell in product(range(3), repeat=2) if cell != (1, 1)])
    domino = shapes.Piece("I", [(0, 0), (0, 1)], (0, None))
    assert reduced(shapes.Packing(product(range(20), repeat=2), [ring, domino]).model()).height == 0


def test_a_sum_rules_out_what_is_too_light_or_too_heavy():
    """As in Kakuro: 17 in two cells, and 6 in three."""
    problem = dlx.ExactCover([*"abcde", "high", "low"], bounds={"high": 17, "low": 6})
    for cell, digit in product("abcde", range(1, 10)):
        problem.add(cell, weights={"high" if cell in "ab" else "low": digit}, label=(cell, digit))
    left = {option.label for option in problem.options(reduced(problem).option_numbers.tolist())}
    assert left == {*product("ab", (8, 9)), *product("cde", range(1, 5))}


def test_learning_stays_with_the_corner_that_fails():
    """The fewest options would try all 2**40 ways of the easy part, and fail below each."""
    easy = built(range(40), [[item] for item in range(40)] * 2)
    walk = engine_for(union(easy, pigeons(5, 4)), "sparse").walk(Part())
    while not walk.done and walk.nodes < 100_000:
        walk.advance(10**6)
    assert (walk.done, walk.found) == (True, 0)


def test_a_window_of_items_misses_none():
    problem = strip(2 * WINDOW + 100)
    walk = engine_for(problem, "sparse").walk(Part())
    found = walk.advance(10**12, wanted=3)
    assert len({frozenset(solution) for solution in found}) == 3
    for solution in found:
        items = [item for option in problem.options(solution) for item in option.items]
        assert sorted(items) == list(problem.primary)
