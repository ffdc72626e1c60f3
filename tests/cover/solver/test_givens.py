"""Seeded solutions, givens and ratings, against the oracle."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dlx
from dlx._cover.engines import incremental
from dlx._cover.engines.incremental import Incremental
from dlx._cover.solver.minimal import shrinking
from dlx.testing import covers, naive_solutions
from driving import matrix_of
from problems import dominoes, queens

SEEDS = st.integers(0, 2**70)


@given(covers(), st.data())
def test_one_state_answers_under_any_assumptions(problem, data):
    search, every = Incremental(matrix_of(problem), len(problem)), naive_solutions(problem)
    decisions = st.sampled_from([0, *range(-len(problem), len(problem))][1:] or [None])
    for seed in range(4):
        assumed = data.draw(st.lists(decisions, max_size=3, unique=True)) if len(problem) else []
        fitting = [s for s in every if all((max(k, ~k) in s) == (k >= 0) for k in assumed)]
        found = search.first(10**6, assumed, seed)
        assert sorted(tuple(sorted(each)) for each in found) == fitting


@given(st.lists(st.sets(st.integers(0, 29), min_size=1), min_size=1))
def test_shrinking_is_plain_deletion(enough):
    def suffice(members):
        return any(each <= {*members} for each in enough)

    kept = list(range(30))
    for member in range(30):
        kept = smaller if suffice(smaller := [it for it in kept if it != member]) else kept
    assert [*shrinking(range(30), suffice)][-1] == (kept, 0)


@given(covers(), SEEDS, st.sampled_from([0, incremental.TRY_WORK]))
def test_givens_leave_one_solution_and_none_can_be_spared(problem, seed, work):
    every = naive_solutions(problem)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(incremental, "TRY_WORK", work)  # with none, races answer
        givens = dlx.givens(problem, seed=seed)
        assert givens == dlx.givens(problem, seed=seed)
        assert dlx.solve(problem, seed=seed) in (every or [None])
    assert (givens is None) == (not every)
    for spared in [None, *givens] if every else ():
        left = sum({*givens} - {spared} <= {*solution} for solution in every)
        assert (left == 1) == (spared is None)


@pytest.mark.parametrize("engine", ["auto", "bits", "sat"])
def test_a_seed_varies_the_solution_without_a_count(engine):
    problem = dominoes(12, 12) if engine != "sat" else queens(12)
    found = [dlx.solve(problem, seed=seed % 6, engine=engine) for seed in range(12)]
    assert found[:6] == found[6:]
    assert len(set(found)) > 4


def test_a_seed_varies_a_path(specs):
    puzzle = dlx.load(specs / "missionaries.txt")
    assert len({str(dlx.solve(puzzle, seed=seed)) for seed in range(30)}) == 4


@given(covers())
def test_a_rating_knows_whether_the_solution_is_unique(problem):
    every, rating = naive_solutions(problem), dlx.rate(problem)
    assert (rating and rating.unique) == (len(every) == 1 if every else None)


@given(covers(planted=True))
def test_what_a_step_proves_is_true(problem):
    from dlx._dispatch import Settings
    from dlx._dispatch.covers import CoverSearch

    left = naive_solutions(problem)
    for step in CoverSearch(problem, Settings(), dlx.Limits()).steps(list(left[0]), True):
        holding = [each for each in left if {*step.options} & {*each}]
        assert holding == ([] if step.kind == "out" else holding if step.kind == "choice" else left)
        left = holding or left


def test_the_score_rises_with_the_depth_of_the_trials():
    forced = dlx.ExactCover.from_sets(["ab", "bc", "c"])
    by_trial = dlx.ExactCover.from_sets(["ab", "bc", "ca", "abc"])
    ratings = [dlx.rate(forced), dlx.rate(by_trial), dlx.rate(queens(8))]
    assert [each.level for each in ratings] == ["easy", "medium", "hard"]
    assert ratings[0].score < ratings[1].score < ratings[2].score
    assert ratings[1].steps[0] == "Rule out what meets a dead end in 1 move: 0; 1; 2."
    assert dlx.rate(by_trial, take=[3]).steps == ()
