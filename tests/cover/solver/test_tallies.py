"""Counts by cost, by pieces and by empty cells, against listings."""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx._cover.engines import CHOICES
from dlx._cover.solver.questions.solutions import Listing
from dlx.testing import covers, naive_solutions
from problems import dominoes, total

COSTS = st.integers(-3, 3) | st.integers(-2, 2).map(lambda small: small * 10**30 + 1)


@pytest.mark.parametrize("way", [*CHOICES, "sweep"])
@given(covers(costs=COSTS, max_options=12) | covers(costs=COSTS, planted=True), st.integers(0, 1))
@settings(max_examples=60)
def test_counts_by_cost_are_the_oracles(way, problem, omitted):
    omit = list(range(min(omitted, len(problem))))
    kept = (each for each in naive_solutions(problem) if not set(omit) & set(each))
    with pytest.MonkeyPatch.context() as patch:
        if way == "sweep":
            patch.setattr(Listing, "entry_work", 1e30)
        found = dlx.count_by_cost(problem, omit=omit, engine=way.replace("sweep", "memo"))
    assert list(found.items()) == sorted(Counter(total(problem, each) for each in kept).items())


@pytest.mark.parametrize("how", [{}, {"memory": 1}, {"threads": 3}])
def test_monomers_and_dominoes(how):
    problem = dominoes(8, 8)
    for cell in problem.primary:
        problem.add([cell], cost=1)
    found = dlx.count_by_cost(problem, **how)
    assert (found[0], found[62], found[64], list(found)) == (12988816, 112, 1, [*range(0, 65, 2)])
    assert sum(found.values()) == 179788343101980135


def test_costs_must_be_whole():
    assert dlx.count_by_cost(dlx.ExactCover.from_sets(["a", "a"], costs=[2.0, 2])) == {2: 2}
    with pytest.raises(dlx.UsageError, match=r"option 1 costs 2\.5"):
        dlx.count_by_cost(dlx.ExactCover.from_sets(["a", "a"], costs=[2, 2.5]))


TRAYS = [
    "pieces: any trominoes, any monominoes\nbox: 3x3",
    "pieces: tetrominoes\nbox: 3x4\ncover: most",
    "pieces: any dominoes\nbox: 2x3\noptional: all",
]


@pytest.mark.parametrize("tray", TRAYS)
@pytest.mark.parametrize("by", ["pieces", "empty"])
def test_counts_by_what_is_used(cli, read, tray, by):
    puzzle, _ = read(text := f"puzzle: polyform\n{tray}")
    expected = Counter()
    for answer in dlx.solutions(puzzle):
        names, shapes = [*zip(*puzzle.placements(answer), strict=True)] or [(), ()]
        key = names if by == "pieces" else puzzle.packing.figure.difference(*shapes)
        expected[json.dumps(sorted(key))] += 1
    fields = json.loads(cli("count", "-", "--by", by, "--json", stdin=text).out)
    assert {json.dumps(row[by]): row["count"] for row in fields["counts"]} == expected
    assert [row["count"] for row in fields["counts"]] == sorted(expected.values())
    assert fields["count"] == expected.total()


def test_a_class_counts_for_each_key_that_it_has(cli):
    text = "puzzle: polyform\npieces: any dominoes\nbox: 1x3\noptional: all"
    out = cli("count", "-", "--by", "empty", "--distinct", stdin=text).out
    assert out == "0,0: 1\n0,0 0,1 0,2: 1\n0,2: 1\n"


def test_the_command(cli, specs):
    assert cli("count", specs / "crew_pairing.dlx", "--by", "cost").out.startswith("3610: 1\n")
    soma = "count", specs / "cube.txt", "--by", "pieces"
    assert cli(*soma, "--distinct").out == "A B L P T V Z: 240\n"
    assert cli("count", specs / "mutilated_chessboard.txt", "--by", "cost")[:2] == (0, "0\n")
    for flags in ["--limit", 2], ["--checkpoint", "file"]:
        assert cli(*soma, *flags).code == 2
    assert "pieces in a figure" in cli("count", specs / "colors.dlx", "--by", "empty").err
    assert "state space" in cli("count", specs / "missionaries.txt", "--by", "cost").err
