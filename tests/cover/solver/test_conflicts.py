"""Conflicts, against the oracle."""

import json
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx._cover.engines import incremental
from dlx._cover.solver.questions import conflict as question
from dlx.testing import covers, naive_solutions


def is_possible(problem, members):
    """With no rules but these."""
    items = {item for kind, item in members if kind == "item"}
    spans = dict.fromkeys(problem.primary, (1, 1)) | problem.bounds
    bounds = {item: span if item in items else (0, None) for item, span in spans.items()}
    relaxed = dlx.ExactCover(
        problem.primary, [it for it in problem.secondary if it in items], bounds
    )
    for plain, colors, weights, _ in problem.options():
        kept = [item for item in plain if item in items or item in spans]
        relaxed.add(kept, colors={k: v for k, v in colors.items() if k in items}, weights=weights)
    requests = [(option, kind == "take") for kind, option in members if kind != "item"]
    solutions = naive_solutions(relaxed)
    return any(all((it in each) == wanted for it, wanted in requests) for each in solutions)


def members_of(items, take, omit):
    named = {"item": items, "take": take, "omit": omit}
    return {(kind, each) for kind, listed in named.items() for each in listed}


@given(covers(max_options=8), st.data(), st.sampled_from([0, incremental.TRY_WORK]))
@settings(max_examples=200)
def test_a_conflict_is_impossible_and_needs_each_member(problem, data, work):
    options = st.lists(st.sampled_from(range(len(problem) or 1)), max_size=min(len(problem), 2))
    take, omit = data.draw(options), data.draw(options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(incremental, "TRY_WORK", work)
        found = dlx.conflict(problem, take=take, omit=omit)
    every = members_of(problem.primary + problem.secondary, take, omit)
    assert (found is None) == is_possible(problem, every)
    if found:
        members = members_of(found.items, found.take, found.omit)
        assert found.is_minimal
        assert members <= every
        assert not is_possible(problem, members)
        assert all(is_possible(problem, members - {each}) for each in members)


def test_out_of_time_it_is_sound(monkeypatch):
    problem, calls = dlx.ExactCover.from_sets([*combinations("abc", 2), *"defghij"]), []
    ask = question._has_solution

    def tiring(*arguments):
        calls.append(1)
        if len(calls) > 2:
            raise dlx.Stopped
        return ask(*arguments)

    monkeypatch.setattr(question, "_has_solution", tiring)
    found = dlx.conflict(problem)
    assert (found.is_minimal, {*"abc"} < {*found.items}) == (False, True)


ROTA = """| Who works Saturday works Sunday
2|Sat Sun AnnSat AnnSun BobSat BobSun Spare | Ann Bob
Spare
"""
for who in "Ann", "Bob":
    for day in "Sat", "Sun":
        ROTA += f"{who}{day} {day} {who}:1\n{who}{day} {who}:0\n"


def test_solve_names_the_rules_that_clash(cli):
    result = cli("solve", "-", stdin=ROTA)
    assert (result.code, result.out.splitlines()[:2]) == (
        1,
        ["No solution: these 6 rules clash.", "exactly 2 times: Sat"],
    )
    assert json.loads(cli("solve", "-", "--json", stdin=ROTA).out)["conflict"] == {
        "items": ["Sat", "Sun", "AnnSun", "BobSun", "Ann", "Bob"],
        "minimal": True,
    }


def test_a_conflict_is_drawn_in_the_puzzles_own_names(cli):
    out = cli("solve", "-", "--why", stdin="puzzle: sudoku\n12..\n..3.\n..4.\n....").out
    assert "No solution" in out
    assert "row 1, column 3" in out or "of row" in out or "of box" in out
    out = cli("solve", "-", "--why", stdin="puzzle: pentomino\n#####\n#####").out
    assert "[" in out
    assert "exactly once: row " in out
