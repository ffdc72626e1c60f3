"""What a solver may return, with costs or without, and how its failure reads."""

from itertools import cycle, islice

import numpy as np
import pytest
from hypothesis import strategies as st

import dlx
from dlx.testing import check_solver, naive_solutions

SMALL = {"max_items": 8, "max_options": 8, "examples": 30}


def refills_a_list(problem):
    shared = []
    for solution in naive_solutions(problem):
        shared[:] = solution
        yield shared


def yields_views_of_an_array(problem):
    shared = np.zeros(len(problem), int)
    for solution in naive_solutions(problem):
        shared[: len(solution)] = solution
        yield shared[: len(solution)]


def starts_again(problem):
    return cycle(naive_solutions(problem))


def never_ends_a_solution(problem):
    return map(cycle, naive_solutions(problem))


@pytest.mark.parametrize(
    ("solver", "message"),
    [
        (refills_a_list, "changed after it was yielded"),
        (yields_views_of_an_array, "changed after it was yielded"),
        (starts_again, "came twice"),
        (never_ends_a_solution, "repeats an option"),
    ],
)
def test_a_wrong_listing_is_caught(solver, message):
    with pytest.raises(AssertionError, match=message):
        check_solver(solver, **SMALL)


def test_solutions_may_be_iterators():
    check_solver(lambda problem: map(iter, naive_solutions(problem)), **SMALL)


def test_a_crash_keeps_its_type_and_gets_the_code_of_the_untouched_problem():
    def solver(problem):
        if len(problem) < 2:
            return naive_solutions(problem)
        problem.add(problem.primary)
        raise KeyError("lost")

    with pytest.raises(KeyError, match="lost") as failure:
        check_solver(solver, **SMALL)
    [note], names = failure.value.__notes__, {}
    exec(note.partition("\n\n")[2], names)
    assert len(names["problem"]) == 2


def test_a_crash_that_does_not_come_again_is_reported():
    faults = [KeyError("once")]

    def solver(problem):
        if faults:
            raise faults.pop()
        return naive_solutions(problem)

    with pytest.raises(KeyError, match="once"):
        check_solver(solver, **SMALL)


def by_cost(problem, price=lambda cost: cost):
    costs = [price(cost) for cost in problem.costs]
    return sorted((sum(costs[k] for k in each), each) for each in naive_solutions(problem))


def least_cost(problem):
    return next((cost for cost, _ in by_cost(problem)), None)


def cheapest_solution(problem, **arguments):
    return next((solution for _, solution in by_cost(problem, **arguments)), None)


@pytest.mark.parametrize(
    ("solver", "costs"),
    [
        (dlx.cheapest, True),
        (cheapest_solution, True),
        (least_cost, True),
        (lambda problem: (cost := least_cost(problem)) and cost * (1 + 1e-12), st.floats(1, 9)),
    ],
)
def test_a_right_optimum_passes(solver, costs):
    check_solver(solver, costs=costs, **{**SMALL, "max_options": 4 if costs is not True else 8})


def misprices(problem):
    best = dlx.cheapest(problem)
    return best and dlx.Optimum(best.solution, best.cost + 1)


def gives_up_after_20(problem):
    found = islice(naive_solutions(problem), 20)
    return min(found, key=lambda each: sum(problem.costs[k] for k in each), default=None)


def adds_floats(problem):
    return None if (cost := least_cost(problem)) is None else float(cost)


@pytest.mark.parametrize(
    ("solver", "costs", "message"),
    [
        (lambda problem: cheapest_solution(problem, price=abs), True, "but .* costs"),
        (lambda problem: least_cost(problem) or 0, True, "there is no solution"),
        (lambda problem: None, True, "not None"),
        (lambda problem: (), True, "is no solution"),
        (misprices, True, "the least cost is"),
        (adds_floats, st.integers(2**60 + 1, 2**60 + 9), "the least cost is"),
        (gives_up_after_20, st.just(1), "but .* costs"),
    ],
)
@pytest.mark.usefixtures("patient")
def test_a_wrong_optimum_is_caught(solver, costs, message):
    with pytest.raises(AssertionError, match=message):
        check_solver(solver, costs=costs, bounds=False, max_items=3, max_options=24, examples=60)
