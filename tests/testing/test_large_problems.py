"""Faults that only size shows are caught, and the caller's limits hold."""

import numpy as np
import pytest
from hypothesis import assume

import dlx
from dlx.testing import _cases as cases
from dlx.testing import check_solver, naive_solutions
from dlx.testing._solvers import Scope

PLAIN = {"secondary": False, "bounds": False}


def counted(problem, kept=int):
    """For plain problems. It takes the items in order, and counts each state once."""
    bit = {item: 1 << place for place, item in enumerate(problem.primary)}
    starting_at = {each: [] for each in bit.values()}
    for option in problem.options():
        mask = sum(bit[item] for item in option.items)
        starting_at[mask & -mask].append(mask)
    ways = {0: 1}
    for first, masks in starting_at.items():
        before, ways = ways, {}
        for used, number in before.items():
            for mask in [0] if used & first else (each for each in masks if not each & used):
                ways[used | mask] = ways.get(used | mask, 0) + number
    return kept(sum(ways.values()))


def failing_problem(solver, **arguments):
    """Run the code that the failure ends with."""
    with pytest.raises(AssertionError) as failure:
        check_solver(solver, **{"examples": 1, **arguments})
    names = {}
    exec(str(failure.value).partition("\n\n")[2], names)
    return names["problem"]


def every_family():
    for degenerate in (True, False):
        scope = Scope(True, True, True, True, False, degenerate, None, None, 1)
        yield from (family for family, _ in scope.large_counts())
    yield cases.equal_options
    yield from (family for family, _ in scope.large_problems())


@pytest.mark.parametrize("size", [cases.SMALLEST, 5])
@pytest.mark.parametrize("family", list(every_family()))
def test_the_oracle_agrees_with_each_construction(family, size):
    case = family(size)
    assert sorted(case.solutions()) == naive_solutions(case.problem)
    assert case.total == len(naive_solutions(case.problem))


def shortest_column(problem):
    options = problem.options()
    return min(sum(item in each.items for each in options) for item in problem.primary)


def longest_option(problem):
    return max((len(each.items) for each in problem.options()), default=0)


def depth(problem):
    return len(dlx.solve(problem) or ())


def colours(problem):
    return len({colour for each in problem.options() for colour in each.colors.values()})


def highest_bound(problem):
    return max((high for _, high in problem.bounds.values()), default=0)


def heaviest_weight(problem):
    return max((n for each in problem.options() for n in each.weights.values()), default=0)


@pytest.mark.usefixtures("patient")
@pytest.mark.parametrize(
    ("measure", "capacity", "arguments"),
    [
        (shortest_column, 255, PLAIN),
        (shortest_column, 30, {**PLAIN, "degenerate": False}),
        (longest_option, 100, PLAIN),
        (depth, 299, PLAIN),
        (lambda problem: len(problem.secondary), 64, {"max_items": 70}),
        (colours, 32, {"max_options": 70}),
        (highest_bound, 31, {"max_options": 40}),
        (heaviest_weight, 127, {"max_options": 8}),
    ],
)
def test_a_solver_with_a_capacity_fails_just_past_it(measure, capacity, arguments):
    def solver(problem):
        return dlx.count(problem) if measure(problem) <= capacity else 0

    assert measure(failing_problem(solver, **arguments)) == capacity + 1


@pytest.mark.usefixtures("patient")
@pytest.mark.parametrize(
    ("kept", "bits"),
    [
        (lambda count: count % 2**16, 16),
        (np.float32, 24),
        (lambda count: np.int64(count).astype(np.int32), 31),
        (float, 53),
        (np.float64, 53),
    ],
)
@pytest.mark.parametrize("degenerate", [True, False])
def test_a_narrow_count_is_caught(kept, bits, degenerate, monkeypatch):
    monkeypatch.setattr(Scope, "large_problems", lambda _: [])  # they have small counts
    problem = failing_problem(lambda each: counted(each, kept), degenerate=degenerate, **PLAIN)
    assert 2**bits < counted(problem) < 3 * 2**bits


@pytest.mark.usefixtures("patient")
def test_a_count_that_is_narrow_only_in_connected_problems_is_caught():
    def solver(problem):
        is_connected = longest_option(problem) == len(problem.primary)
        return counted(problem, float if is_connected else int)

    assert counted(failing_problem(solver, max_options=120, **PLAIN)) > 2**53


@pytest.mark.usefixtures("patient")
def test_64_bits_are_enough_unless_more_is_asked():
    check_solver(lambda each: counted(each, np.int64), examples=1, **PLAIN)
    problem = failing_problem(
        lambda each: counted(each) % 2**64, max_options=150, max_count=2**70, **PLAIN
    )
    assert counted(problem) > 2**64


def test_a_solver_that_counts_by_listing_passes():
    check_solver(lambda problem: len(naive_solutions(problem)), examples=1, **PLAIN)


@pytest.mark.usefixtures("patient")
def test_pythons_recursion_limit_is_excused_only_in_large_problems():
    def overflows_past(options):
        def solver(problem):
            if len(problem) > options:
                raise RecursionError
            return counted(problem)

        return solver

    check_solver(overflows_past(200), examples=1, max_items=8, **PLAIN)
    with pytest.raises(RecursionError):
        check_solver(overflows_past(20), examples=1, max_items=8, **PLAIN)


@pytest.mark.usefixtures("patient")
@pytest.mark.parametrize(("items", "options"), [(1, 1), (3, 4), (21, 50)])
def test_problems_reach_the_limits_and_keep_within_them(items, options):
    seen = []

    def solver(problem):
        seen.append((len(problem.primary + problem.secondary), len(problem), dlx.count(problem)))
        return seen[-1][-1]

    check_solver(solver, max_items=items, max_options=options, max_count=options, examples=20)
    assert [max(each) for each in zip(*seen, strict=True)] == [items, options, options]


@pytest.mark.usefixtures("patient")
def test_a_higher_limit_makes_larger_problems():
    problem = failing_problem(lambda each: min(counted(each), 1500), max_options=1600, **PLAIN)
    assert len(problem) == 1501


def is_degenerate(problem):
    uses = [dict.fromkeys(each.items) | each.colors | each.weights for each in problem.options()]
    unused = {*problem.primary, *problem.secondary}.difference(*uses)
    return bool(unused) or any(uses.count(each) > 1 for each in uses)


def test_degenerate_problems_can_be_left_out():
    def solver(problem):
        return -1 if is_degenerate(problem) else dlx.count(problem)

    check_solver(solver, degenerate=False, max_options=25, examples=30)
    assert is_degenerate(failing_problem(solver))


@pytest.mark.filterwarnings("error:Using `assume`")
def test_a_solver_may_decline_problems():
    def solver(problem):
        assume(len(problem) not in (0, 12))
        return counted(problem) if len(problem) not in (0, 12) else -1

    check_solver(solver, examples=4, max_options=20, **PLAIN)


@pytest.mark.parametrize("name", ["max_items", "max_options", "max_count", "timeout"])
def test_a_limit_of_zero_is_refused(name):
    with pytest.raises(ValueError, match=name):
        check_solver(dlx.count, **{name: 0})
