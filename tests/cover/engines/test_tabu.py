"""Local search: all that it calls a solution is one, and it soon finds one of a small problem."""

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st

from dlx._cover.engines import tabu
from dlx.testing import covers, naive_solutions
from driving import examples, matrix_of
from problems import queens


def searched(matrix, seed, costs=None, cutoff=np.inf):
    state = tabu.Tabu(matrix, seed << 40, costs)
    state.cutoff = cutoff
    if tabu.search(state, 300_000):
        return tuple(sorted(matrix.named(np.flatnonzero(state.is_chosen).tolist())))
    return None


@given(covers(max_options=12) | covers(planted=True, max_options=12))
@examples(300)
def test_it_finds_a_solution_just_if_there_is_one(problem):
    assume((matrix := matrix_of(problem)).needy)
    found, expected = {searched(matrix, seed) for seed in range(5)}, naive_solutions(problem)
    assert found - {None} <= set(expected)
    assert bool(found - {None}) == bool(expected)


@given(covers(planted=True, costs=True), st.integers(-5, 20))
@examples(150)
def test_with_costs_it_finds_only_what_is_below_the_cutoff(problem, cutoff):
    matrix, costs = matrix_of(problem), np.array(problem.costs, float)
    found = searched(matrix, 0, costs[matrix.option_numbers], cutoff + 0.5)
    assert found in [None, *(s for s in naive_solutions(problem) if costs[[*s]].sum() <= cutoff)]


def test_many_queens():
    matrix = matrix_of(queens(100))
    assert tabu.search(state := tabu.Tabu(matrix, 0), 10**9)
    assert matrix.is_solved_by(np.flatnonzero(state.is_chosen).tolist())
