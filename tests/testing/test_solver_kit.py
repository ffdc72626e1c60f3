"""The oracle is right, the strategies reach what they promise, and wrong solvers are caught."""

from itertools import combinations

import pytest
from hypothesis import Phase, find, given, settings

import dlx
from dlx import shapes
from dlx.testing import (
    check_solver,
    covers,
    figures,
    graphs,
    naive_paths,
    naive_solutions,
    verify,
    wide_covers,
)
from problems import queens


def is_solution(problem, chosen):
    try:
        verify(problem, chosen)
    except AssertionError:
        return False
    return True


@given(covers(max_options=8))
def test_the_oracle_equals_trying_every_subset(problem):
    options = range(len(problem))
    subsets = (each for size in range(len(problem) + 1) for each in combinations(options, size))
    assert naive_solutions(problem) == sorted(s for s in subsets if is_solution(problem, s))


def test_the_oracle_finds_a_published_count():
    assert len(naive_solutions(queens(6))) == 4


@given(covers(planted=True))
def test_a_planted_problem_has_a_solution(problem):
    assert naive_solutions(problem)


@given(covers(secondary=False, bounds=False))
def test_features_can_be_switched_off(problem):
    assert not problem.secondary + tuple(problem.bounds)
    assert not any(option.weights for option in problem.options())


def test_examples_shrink_and_print_as_code():
    smallest, names = find(covers(), lambda each: len(naive_solutions(each)) > 1), {"dlx": dlx}
    assert len(smallest) <= 2
    exec(repr(smallest), names)
    assert names["problem"].options() == smallest.options()


@pytest.mark.parametrize("size", [64, 129])
def test_wide_covers_reach_the_edges(size):
    unshrunk = settings(phases=[Phase.generate], max_examples=1000)
    assert len(find(wide_covers(), lambda problem: len(problem) == size, settings=unshrunk)) == size


@given(graphs() | graphs(costs=True))
def test_the_search_finds_the_naive_paths(graph):
    assert sorted(dlx.solutions(graph)) == sorted(naive_paths(graph))


@given(figures(min_cells=3, max_cells=6))
def test_figures_are_polyominoes(figure):
    assert 3 <= len(figure) <= 6
    assert shapes.orientations(figure)[0] in shapes.polyominoes(len(figure))


def rebuilt(problem, change):
    twin = dlx.ExactCover(problem.primary, problem.secondary, problem.bounds)
    for option in problem.options():
        twin.add(**change(option)._asdict())
    return twin


def ignores_colours(problem):
    return naive_solutions(rebuilt(problem, lambda option: option._replace(colors={})))


def ignores_weights(problem):
    def plain(option):
        return option._replace(items=(*option.items, *option.weights), weights={})

    return len(naive_solutions(rebuilt(problem, plain)))


def drops_option_0(problem):
    return [[option for option in each if option] for each in naive_solutions(problem)]


def repeats_a_solution(problem):
    found = naive_solutions(problem)
    return found + found[:1]


def stops_at_the_first(problem):
    return naive_solutions(problem)[:1]


def has_one_word_for_items(problem):
    return len(naive_solutions(problem)) * (len(problem.primary) <= 64)


def knows_the_names(problem):
    return len(naive_solutions(problem)) * ("p0" in problem.primary)


@pytest.mark.parametrize(
    ("solver", "message"),
    [
        (ignores_colours, "conflict"),
        (ignores_weights, "the count is"),
        (drops_option_0, "is no solution|came twice"),
        (repeats_a_solution, "came twice"),
        (stops_at_the_first, "was missed"),
        (has_one_word_for_items, "the count is"),
        (knows_the_names, "on renaming"),
    ],
)
def test_a_wrong_solver_is_caught(solver, message):
    with pytest.raises(AssertionError, match=message):
        check_solver(solver)


def test_a_solver_is_not_blamed_for_what_it_never_claimed():
    check_solver(ignores_colours, colors=False, examples=40)
