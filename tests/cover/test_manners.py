"""What a Python program expects: weights, Series, labels, gaps, bars and statistics."""

import json
import random

import pandas as pd
import pytest
from hypothesis import given

import dlx
from dlx import _bar
from dlx.testing import covers, naive_solutions
from problems import queens


def test_entries_are_weights():
    problem = dlx.ExactCover.from_matrix([[2, 0], [1, 1], [1, 0], [0, 1]], bounds={0: 2})
    assert sorted(dlx.solutions(problem)) == [(0, 3), (1, 2)]
    assert dlx.count(dlx.ExactCover.from_sets(["a", "a", "a"], bounds={"a": (1, 2)})) == 6


@pytest.mark.parametrize("entry", [0.5, -1, float("nan"), 2**31, "x"])
def test_other_entries_are_refused(entry):
    with pytest.raises(dlx.ModelError, match="row 0, column 0"):
        dlx.ExactCover.from_matrix(pd.DataFrame([[entry, 1]]))


def test_a_secondary_item_has_no_weight():
    with pytest.raises(dlx.ModelError, match="secondary item 0"):
        dlx.ExactCover.from_matrix([[2, 1]], secondary=[0])


def test_a_series_works_as_a_dict():
    problem = dlx.ExactCover("ab", "x", bounds=pd.Series({"a": 2, "b": 2}))
    for item in "ab":
        problem.add(weights=pd.Series({item: 2}), colors=pd.Series({"x": "red"}))
    swap = pd.Series({"a": "b", "b": "a"})
    assert dlx.count(problem, distinct=True, symmetries=[swap]) == 1
    sets = dlx.ExactCover.from_sets(pd.Series({"p": "a", "q": "a"}), costs=pd.Series({"q": -1}))
    assert dlx.cheapest(sets).solution == ("q",)


def test_an_option_is_found_by_its_label():
    problem = dlx.ExactCover("a")
    for label in "one", ["unhashable"], "twice", "twice":
        problem.add("a", label=label)
        assert problem.index("one") == 0
    assert problem.index(["unhashable"]) == 1
    for label, count in ("twice", 2), ("none", 0):
        with pytest.raises(dlx.ModelError, match=f"{count} options"):
            problem.index(label)


@given(covers(planted=True, costs=True))
def test_a_gap_bounds_the_loss_and_a_start_is_never_made_worse(problem):
    totals = {each: sum(problem.costs[k] for k in each) for each in naive_solutions(problem)}
    start, least = max(totals, key=totals.get), min(totals.values())
    assert dlx.cheapest(problem, start=start).cost == least
    found = dlx.cheapest(problem, gap=0.5, start=start)
    assert found.bound <= least <= found.cost == totals[found.solution] <= totals[start]
    assert found.cost - found.bound <= abs(found.cost) / 2


def test_a_gap_ends_a_search_that_would_not_end():
    rng = random.Random(1)
    sets = [rng.sample(range(400), 12) for _ in range(3000)]
    problem = dlx.ExactCover.from_sets(
        sets, costs=[1] * 3000, bounds=dict.fromkeys(range(400), (1, None))
    )
    found = dlx.cheapest(problem, gap=0.6, timeout=60)
    assert 0.4 * found.cost <= found.bound < found.cost


def test_a_start_must_be_a_solution():
    with pytest.raises(dlx.UsageError, match="start"):
        dlx.cheapest(dlx.ExactCover.from_sets(["a", "b"]), start=[0])


def test_a_bar_is_shown_and_then_wiped(monkeypatch, capsys):
    monkeypatch.setattr(_bar, "_SILENCE", 0)
    monkeypatch.setattr("dlx._cover.solver.progress._INTERVAL", 0)
    assert dlx.solve(queens(24), progress=True, engine="links")
    *shown, wiped, rest = capsys.readouterr().err.split("\r")
    assert ("% 0 solutions" in shown[1], wiped.strip(), rest) == (True, "", "")


def test_statistics_come_as_data(cli, specs):
    dlx.count(queens(10), stats=(stats := {}))
    assert (stats["options"], stats["tasks"][0]["name"]) == (100, stats["method"])
    assert stats["nodes"] > 0 < stats["seconds"]
    told = json.loads(cli("count", specs / "cube.txt", "--stats", "--json").out)["stats"]
    assert told["options"] == 688


def test_an_unknown_keyword_is_refused():
    with pytest.raises(TypeError, match="unexpected keyword argument 'distinct'"):
        dlx.solve(queens(4), distinct=True)
