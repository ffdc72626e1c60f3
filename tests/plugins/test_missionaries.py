import json
from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx_plugins.missionaries import Missionaries, _River

NONE = None, 0
TABLE = {  # by the boat's size: fewest crossings and shortest plans, for 2 to 6 of each
    2: [(5, 4), (11, 4), NONE, NONE, NONE],
    3: [(3, 5), (5, 6), (9, 32), (11, 25), NONE],
    4: [(1, 1), (3, 5), (5, 28), (7, 43), (9, 155)],
}


def crossings_and_plans(puzzle):
    answer = dlx.solve(puzzle)
    return None if answer is None else len(answer["crossings"]), dlx.count(puzzle)


def try_every_load(missionaries, cannibals, boat):
    """The naive twin: how many plans of each length end in each state."""

    def is_safe(m, c):
        banks = (m, c), (missionaries - m, cannibals - c)
        return all(min(m, c) >= 0 and not 0 < m < c for m, c in banks)

    loads = [load for load in product(range(boat + 1), repeat=2) if 1 <= sum(load) <= boat]
    ways, seen, crossings = Counter([(missionaries, cannibals)]), set(), 0
    while ways and is_safe(missionaries, cannibals):
        if ways[0, 0]:
            return crossings, ways[0, 0]
        sign = 1 if crossings % 2 else -1
        seen |= {(*bank, sign) for bank in ways}
        following = Counter()
        for (m, c), (dm, dc) in product(ways, loads):
            bank = m + sign * dm, c + sign * dc
            if is_safe(*bank) and (*bank, -sign) not in seen:
                following[bank] += ways[m, c]
        ways, crossings = following, crossings + 1
    return NONE


def plan(*loads):
    return {"crossings": [{"missionaries": m, "cannibals": c} for m, c in loads]}


@pytest.mark.parametrize("boat", TABLE)
def test_the_table_of_crossings(boat):
    assert [crossings_and_plans(Missionaries(n, n, boat)) for n in range(2, 7)] == TABLE[boat]


@pytest.mark.parametrize("people", [7, 8, 9, 100])
def test_a_boat_of_four_takes_two_crossings_a_pair(people):
    assert len(dlx.solve(Missionaries(people, people, 4))["crossings"]) == 2 * people - 3


def test_the_work_grows_linearly():
    def states_asked_for_moves(people):
        asked = []

        class Watched(_River):
            def moves(self, state):
                asked.append(state)
                return super().moves(state)

        assert len(dlx.solve(Watched(people, people, 4))) == 2 * people - 3
        return len(asked)

    assert states_asked_for_moves(2_000) < 10.5 * states_asked_for_moves(200)


@settings(max_examples=150)
@given(st.integers(0, 10), st.integers(0, 10), st.integers(1, 7))
def test_any_numbers_match_the_twin(missionaries, cannibals, boat):
    expected = try_every_load(missionaries, cannibals, boat)
    assert crossings_and_plans(Missionaries(missionaries, cannibals, boat)) == expected
    assert dlx.count(_River(missionaries, cannibals, boat)) == expected[1]


def test_every_shortest_plan_is_listed_once():
    plans = list(dlx.solutions(Missionaries(4, 4, 3)))
    assert len(plans) == len(set(map(json.dumps, plans))) == 32
    assert {len(answer["crossings"]) for answer in plans} == {9}


def test_the_checker_accepts_a_plan_by_the_rules():
    assert Missionaries(2, 2, 3).check(plan((0, 2), (0, 1), (2, 1)))


@pytest.mark.parametrize(
    "answer",
    [
        pytest.param(plan((2, 2)), id="the boat is overloaded"),
        pytest.param(plan((0, 2), (0, 0), (2, 0)), id="nobody rows"),
        pytest.param(plan((1, 0), (1, 0), (0, 2), (0, 1), (2, 1)), id="eaten on the left"),
        pytest.param(plan((1, 2), (0, 1), (1, 1)), id="eaten on the right"),
        pytest.param(plan((0, 3), (0, 1), (2, 0)), id="more cross than there are"),
        pytest.param(plan((0, 2), (0, 1)), id="some stay behind"),
        pytest.param(plan((0, 2), (0, 1), (2, 1), (0, 1), (0, 1)), id="it goes on after the end"),
        pytest.param({"crossings": [[0, 2]]}, id="another shape"),
    ],
)
def test_the_checker_refuses(answer):
    assert not Missionaries(2, 2, 3).check(answer)


def test_both_banks_are_drawn_after_each_crossing():
    picture = Missionaries(2, 1, 2).draw(plan((1, 1), (0, 1), (1, 1)))
    drawn = [
        (part.title, "".join(cell.text for _, cell in sorted(part.cells.items())))
        for part in [picture, *picture.steps]
    ]
    assert drawn == [
        ("3 crossings", "MMCB~~..."),
        ("Crossing 1: 1 missionary and 1 cannibal over", "M..~~BM.C"),
        ("Crossing 2: 1 cannibal back", "M.CB~~M.."),
        ("Crossing 3: 1 missionary and 1 cannibal over", "...~~BMMC"),
    ]


def test_the_shipped_spec(cli, specs):
    spec = specs / "missionaries.txt"
    solved = cli("solve", spec)
    assert solved.code == 0
    assert "11 crossings" in solved.out
    assert solved.out.count("~ ~") == 12
    assert "B the boat" in solved.out
    assert cli("count", spec).out == "4\n"
    listed = json.loads(cli("solve", spec, "--all", "--json").out)
    assert [len(answer["crossings"]) for answer in listed["solutions"]] == [11] * 4


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ("missionaries: 4\ncannibals: 4", "no solution"),
        ("missionaries: 2\ncannibals: 3", "already unsafe: 3 cannibals outnumber 2 missionaries"),
        ("puzzle: missionaries\nboat: 1", "the boat carries only one"),
    ],
)
def test_an_impossible_case_says_so(cli, spec, reason):
    solved, counted = cli("solve", "-", stdin=spec), cli("count", "-", stdin=spec)
    assert solved.code == 1
    assert reason in (solved.out + solved.err).lower()
    assert (counted.code, counted.out) == (0, "0\n")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("boat: 0", "boat must be a whole number of 1 or more"),
        ("cannibals: -1", "cannibals must be a whole number from 0 to 100,000"),
        ("missionaries: three", "missionaries must be a whole number"),
        ("canibals: 3", "unknown setting 'canibals'; did you mean 'cannibals'?"),
        ("3 3 2", "this line is not a setting"),
    ],
)
def test_bad_input_names_its_line(cli, line, cause):
    result = cli("solve", "-", stdin=f"puzzle: missionaries\n{line}\n")
    assert result.code == 2
    assert f"<stdin>:2: {cause}" in result.err
