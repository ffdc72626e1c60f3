"""Values that a narrower type would change."""

import random
from decimal import Decimal
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import dlx
from dlx._cover.engines import CHOICES, MODULES
from driving import counted, engine_for

MOST = 2**31 - 1


def test_a_high_of_none_is_no_limit():
    problem = dlx.ExactCover(["bytes"], bounds={"bytes": (1, None)})
    for _ in range(3):
        problem.add(weights={"bytes": 10**9}, cost=-1)
    assert (dlx.count(problem), dlx.cheapest(problem).cost) == (7, -3)
    problem = dlx.ExactCover([*"abc", "bytes"], bounds={"bytes": (1, None)})
    for item in "abc":
        problem.add([item], weights={"bytes": 10**9})
    assert (dlx.solve(problem), dlx.refute(problem)) == ((0, 1, 2), None)


def heavy(seed):
    """A problem with huge weights, and its solutions."""
    rng = random.Random(seed)
    bounds = {item: (rng.choice([0, 1, MOST]), rng.choice([None, None, MOST])) for item in "xy"}
    problem, rows = dlx.ExactCover("xy", bounds=bounds), []
    for _ in range(9):
        rows.append({item: rng.choice([10**9, MOST]) for item in rng.choice(["x", "y", "xy"])})
        problem.add(weights=rows[-1], cost=-1)

    def fits(chosen):
        sums = {item: sum(rows[k].get(item, 0) for k in chosen) for item in bounds}
        return all(low <= sums[i] <= (high or sums[i]) for i, (low, high) in bounds.items())

    subsets = [each for size in range(10) for each in combinations(range(9), size)]
    return problem, list(filter(fits, subsets))


@pytest.mark.parametrize("seed", range(25))
def test_every_engine_adds_up_past_32_bits(seed):
    problem, every = heavy(seed)
    assert {counted(engine_for(problem, folder)) for folder in MODULES} == {len(every)}
    for engine in CHOICES:
        assert dlx.count(problem, take=[0], engine=engine) == sum(0 in each for each in every)
    assert dlx.cheapest(problem).cost == -max(map(len, every))


def test_a_symmetry_may_fix_solutions_that_pass_32_bits():
    problem = dlx.ExactCover(["sum"], "abc", bounds={"sum": (MOST, None)})
    for item in "abc":
        problem.add([item], weights={"sum": MOST})
    assert dlx.count(problem, distinct=True, symmetries="auto") == 3


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pd.array])
def test_a_mask_is_not_read_as_indices(kind):
    problem = dlx.ExactCover.from_sets(["ac", "b", "ab", "c"])
    mask = kind([False, False, True, False])
    for argument in "take", "omit":
        with pytest.raises(dlx.UsageError, match=f"{argument} holds booleans"):
            dlx.count(problem, **{argument: mask})
    with pytest.raises(dlx.UsageError, match="booleans"):
        problem.options(mask)
    with pytest.raises(dlx.ModelError, match="booleans"):
        dlx.ExactCover.from_matrix(np.eye(4), secondary=mask)


def test_two_costs_for_one_label_are_refused():
    with pytest.raises(dlx.ModelError, match="2 costs for 0"):
        dlx.ExactCover.from_sets(["a", "a"], costs=pd.Series([1, 2], [0, 0]))


def test_a_small_numpy_limit_does_not_overflow():
    problem = dlx.ExactCover.from_sets([[option // 4] for option in range(20)])
    assert len(list(dlx.by_cost(problem, np.uint8(255)))) == 255


def test_the_decimal_costs_of_a_space_stay_exact():
    class Fork:
        start = "here"
        moves = staticmethod(lambda state: [("1", "there"), ("2", "there")] * (state == "here"))
        is_goal = staticmethod(lambda state: state == "there")
        cost = staticmethod(lambda _, move, __: Decimal(f"1.{'0' * 20}{move}"))

    assert list(dlx.solutions(Fork())) == [("1",)]
