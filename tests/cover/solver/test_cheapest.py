"""Costs, against the least over the oracle's solutions."""

import json
import math
import random
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx._cover.model.ranking import WholeCosts
from dlx._cover.model.text_writer import lines
from dlx._cover.solver import tuning
from dlx._cover.solver.questions.cheapest import Cheapest
from dlx._cover.solver.tasks import bounding
from dlx._dispatch import Settings, search_of
from dlx.shapes import Packing, Piece
from dlx.testing import covers, naive_solutions, symmetric_covers, verify
from problems import deeper, dominoes, partitioning, pigeons, total

AWKWARD = st.one_of(
    st.integers(-3, 3).map(lambda small: 2**53 + small),
    st.integers(-3, 3).map(lambda small: small - 10**30),
    st.integers(-2, 2),
)
FLOATS = st.floats(-1e12, 1e12) | st.sampled_from([0.1, 0.2, 0.3, 1e-300, 0.0])


def with_costs(problem, cost):
    priced = dlx.ExactCover(problem.primary, problem.secondary, problem.bounds)
    for option in problem.options():
        priced.add(**option._asdict(), cost=cost())
    return priced


def use(way, patch):
    """Have one of the searches settle it."""
    patch.setattr(tuning, "DIAGRAM", 1e9 if way == "diagram" else 1e-9)
    if way != "opening":
        patch.setattr(bounding, "_OPENING", 0)
    if way == "dive":
        patch.setattr(bounding.BranchAndBound, "_passes", lambda _: iter(()))


WAYS = st.sampled_from(["opening", "passes", "dive", "diagram"])


@given(
    covers(costs=True, max_options=12) | covers(costs=AWKWARD, planted=True),
    WAYS,
    st.integers(1, 4),
)
@settings(max_examples=500)
def test_the_cheapest_few_are_the_oracles(problem, way, limit):
    expected = sorted(total(problem, each) for each in naive_solutions(problem))[:limit]
    with pytest.MonkeyPatch.context() as patch:
        use(way, patch)
        found = list(dlx.by_cost(problem, limit, threads=1))
    assert [each.cost for each in found] == expected
    assert len({each.solution for each in found}) == len(found)
    for each in found:
        verify(problem, each.solution)
        assert (type(each.cost), each.cost) == (int, total(problem, each.solution))


@given(covers(costs=FLOATS, planted=True), WAYS)
@settings(max_examples=200)
def test_floats_are_within_the_tolerance(problem, way):
    with pytest.MonkeyPatch.context() as patch:
        use(way, patch)
        found = dlx.cheapest(problem, threads=1)
    costs = [problem.costs[option] for option in found.solution]
    least = min(total(problem, each) for each in naive_solutions(problem))
    assert found.cost == math.fsum(costs)
    assert total(problem, found.solution) - least <= Fraction(math.fsum(map(abs, costs))) / 10**9


@given(covers(costs=True, planted=True, max_options=12))
def test_without_a_limit_all_come_in_order(problem):
    found = list(dlx.by_cost(problem))
    assert sorted(each.solution for each in found) == naive_solutions(problem)
    assert [each.cost for each in found] == sorted(total(problem, f.solution) for f in found)


@pytest.mark.parametrize("seed", range(12))
def test_deeper_problems_on_threads(monkeypatch, seed):
    monkeypatch.setattr(tuning, "WORK_ALONE", 0)
    monkeypatch.setattr(tuning, "HEAD_START", 1e9)
    monkeypatch.setattr(bounding, "_STEP", 200_000)
    use(["passes", "dive"][seed % 2], monkeypatch)
    rng = random.Random(seed)
    problem = with_costs(deeper(seed) if seed % 3 else dominoes(6, 6), lambda: rng.randint(-5, 50))
    costs = problem.costs
    expected = sorted(sum(map(costs.__getitem__, each)) for each in dlx.solutions(problem))[:20]
    assert [each.cost for each in dlx.by_cost(problem, 20, threads=seed % 3 + 1)] == expected


@pytest.mark.parametrize("threads", [1, 2])
def test_a_timeout_gives_the_best_so_far_and_a_bound(threads):
    problem, reports = partitioning(), []
    with pytest.raises(dlx.Stopped) as caught:
        dlx.cheapest(problem, timeout=1, threads=threads, progress=reports.append)
    best = caught.value.best
    verify(problem, best.solution)
    assert 0 < reports[-1].bound <= caught.value.bound < best.cost <= reports[-1].cost
    assert best.cost == total(problem, best.solution)


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_ctrl_c_shows_the_best_so_far(cli, monkeypatch, flags):
    def interrupt(self, *given):
        if self.ranking.best:
            raise KeyboardInterrupt
        take_round(self, *given)

    take_round = Cheapest._round
    monkeypatch.setattr(tuning, "HEAD_START", 0)
    monkeypatch.setattr(Cheapest, "_round", interrupt)
    text = "".join(lines(partitioning()))
    result = cli("solve", "-", "--puzzle", "cover", "--cheapest", *flags, stdin=text)
    assert result.code == 130
    if flags:
        fields = json.loads(result.out)
        assert (fields["status"], fields["count"]) == ("stopped", 1)
        assert fields["bound"] < fields["cost"]
    else:
        assert "unproved: no solution costs less than" in result.out


def test_the_usual_race_proves_that_there_is_nothing_to_price():
    assert dlx.cheapest(with_costs(pigeons(20, 19), lambda: 1), threads=1) is None


@pytest.mark.parametrize("share", ["FIRST_SOLUTION", "IMPROVING"])
def test_the_usual_race_and_local_search_find_solutions_too(monkeypatch, share):
    for name in ("_dive", "_passes"):
        monkeypatch.setattr(bounding.BranchAndBound, name, lambda _: iter(()))
    for name in {"FIRST_SOLUTION", "IMPROVING", "HIGHS", "DIAGRAM"} - {share}:
        monkeypatch.setattr(tuning, name, 1e-9)
    with pytest.raises(dlx.Stopped) as caught:
        dlx.cheapest(partitioning(), timeout=1)
    verify(partitioning(), caught.value.best.solution)


def test_a_thin_frontier_is_swept(monkeypatch):
    monkeypatch.setattr(tuning, "HIGHS", 1e-9)
    rng, bent = random.Random(0), Piece("L", [(0, 0), (0, 1), (1, 0)], (0, None))
    trominoes = Packing(product(range(90), range(6)), [bent]).model()
    problem = with_costs(trominoes, lambda: rng.randint(1, 99))
    search = search_of(problem, Settings(threads=1), dlx.Limits(100))
    assert next(search.cheapest(1)).cost == min(dlx.count_by_cost(problem))
    assert search.engine == "memo"


EXACT = st.one_of(
    st.integers(-3, 3).map(lambda small: Decimal(f"1{'0' * 30}.{small + 3}")),
    st.decimals(-9, 9, places=2),
    st.integers(-2, 2),
)
FRACTIONS = st.fractions(-3, 3, max_denominator=30) | st.just(1 + Fraction(1, 10**40))
PENALTIES = st.builds(
    lambda small, times, penalty: small + times * penalty,
    st.integers(-9, 9),
    st.integers(-1, 3),
    st.sampled_from([0, 0, 10**9, 10**18, 10**30]),
)


@given(
    st.one_of([covers(costs=kind, planted=True) for kind in (EXACT, FRACTIONS, PENALTIES)]), WAYS
)
@settings(max_examples=400)
def test_exact_costs_stay_exact(problem, way):
    with pytest.MonkeyPatch.context() as patch:
        use(way, patch)
        found = [each.cost for each in dlx.by_cost(problem, 5, threads=1)]
    assert found == sorted(total(problem, each) for each in naive_solutions(problem))[:5]


@pytest.mark.parametrize("kind", [Decimal, Fraction])
def test_an_exact_cost_keeps_its_type_to_the_command_line(cli, monkeypatch, kind):
    costs = [kind("1.00000000000000000002"), least := kind("1.00000000000000000001")]
    problem = dlx.ExactCover.from_sets(["a", "a"], costs=costs)
    found = dlx.cheapest(problem)
    assert (found, type(found.cost)) == (dlx.Optimum((1,), least), kind)
    monkeypatch.setattr(dlx.ExactCover, "from_dlx", lambda _: problem)
    command = "solve", "-", "--puzzle", "cover", "--cheapest"
    assert f"Cost {least}\n" in cli(*command, stdin="a").out
    assert json.loads(cli(*command, "--json", stdin="a").out)["cost"] == str(least)
    assert cli("export", "-", "--puzzle", "cover", stdin="a").code == 2 * (kind is Fraction)


def test_a_long_double_is_not_rounded():
    costs = np.longdouble(1) + np.array([np.finfo(np.longdouble).eps, 0])
    assert dlx.ExactCover.from_sets(["a", "a"], costs=costs).costs[0] > 1


def test_fractions_without_a_common_denominator_are_refused():
    costs = [Fraction(1, prime**5000) for prime in (3, 7)]
    with pytest.raises(dlx.UsageError, match="no common denominator"):
        dlx.cheapest(dlx.ExactCover.from_sets(["a", "a"], costs=costs))


@given(st.lists(PENALTIES, min_size=1, max_size=5), st.integers(1, 3), st.integers(-50, 50))
def test_shrunk_penalties_keep_totals_and_bounds(given, depth, offset):
    costs = WholeCosts(given, depth)
    sets = [each for size in range(depth + 1) for each in combinations(range(len(given)), size)]
    totals = sorted((costs.total(each), sum(given[k] for k in each)) for each in sets)
    for place, (shrunk, true) in enumerate(totals):
        assert costs.as_given(shrunk) == true == min(later for _, later in totals[place:])
        assert costs.as_given(shrunk - abs(offset)) <= true


def assignment(changes):
    """Of 14 to 14. It costs 114, and option 0 is no part of that."""
    costs = {k: 1 + k * k % 97 for k in range(196)} | changes
    return dlx.ExactCover.from_sets([[k // 14, 14 + k % 14] for k in range(196)], costs=costs)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({0: 10**9}, 114),
        ({0: 10**18}, 114),
        ({0: 1e30}, 114),
        ({0: 1e299}, 114),
        ({0: 10**18, 13: 1e30}, 114),
        ({0: 7**50, 13: 5**60, 12: 3**88}, 114),
        ({k: 10**18 + 1 + k * k % 97 for k in range(1, 14)} | {0: 10**19}, 10**18 + 114),
        ({k: 1 + k * k % 97 - 10**18 for k in range(1, 14)} | {0: 10**18}, 114 - 10**18),
    ],
)
def test_forbidden_costs_take_no_more_nodes(monkeypatch, changes, expected):
    monkeypatch.setattr(tuning, "HEAD_START", 1e9)
    limits = dlx.Limits(60)
    found = next(search_of(assignment(changes), Settings(threads=1), limits).cheapest(1))
    assert (found.cost, limits.nodes < 100_000) == (expected, True)


@pytest.mark.parametrize("engine", ["links", "bits", "sat", "reference"])
def test_the_engine_that_is_asked_for_finds_the_cheapest(cli, specs, engine):
    result = cli("solve", specs / "crew_pairing.dlx", "--cheapest", "--engine", engine, "--stats")
    assert "Cost 3,610" in result.out
    assert f"engine {engine} (every solution)" in result.err


@pytest.mark.parametrize(
    "cost",
    [math.nan, math.inf, -math.inf, "7", None, 1j, 10**400, Decimal("nan"), np.complex64(1j)],
)
def test_what_is_no_cost_is_refused(cost):
    problem = dlx.ExactCover("a")
    with pytest.raises(dlx.ModelError, match="option 0 has the cost"):
        problem.add("a", cost=cost)
    assert len(problem) == 0


def test_numpy_costs_become_plain_ones():
    problem = dlx.ExactCover.from_sets(["a", "a"], costs=np.array([3, 2], np.uint8))
    assert dlx.cheapest(problem) == dlx.Optimum((1,), 2)
    assert dlx.cheapest(dlx.ExactCover()) == dlx.Optimum((), 0)


@given(symmetric_covers(costs=st.integers(0, 1)))
@settings(max_examples=60)
def test_options_of_other_costs_are_never_alike(problem):
    classes = list(dlx.solutions(problem, 500, distinct=True, symmetries="auto"))
    if len(classes) < 500 and len(every := list(dlx.solutions(problem, 3000))) < 3000:
        assert {total(problem, each) for each in classes} == {total(problem, s) for s in every}


def test_dlx_text_has_costs(cli):
    text = "| costs\na b\na |3\n|9 is a comment\nb |-4.5\na |1e1 b\nb\n"
    problem = dlx.ExactCover.from_dlx(text)
    assert problem.costs == [3, -4.5, 10.0, 0]
    assert dlx.ExactCover.from_dlx(cli("export", "-", stdin=text).out).costs == problem.costs
    fields = json.loads(cli("solve", "-", "--cheapest", "--limit", 2, "--json", stdin=text).out)
    assert (fields["cost"], fields["costs"]) == (-1.5, [-1.5, 3.0])


@pytest.mark.parametrize("ending", ["|", "|x", "|nan", "|1e999", "|1 |x", "| 7", "|1,5"])
def test_a_bad_cost_names_its_line(ending):
    with pytest.raises(dlx.SpecError, match=r"line 3: .*cost"):
        dlx.ExactCover.from_dlx(f"a\na\na {ending}\n")


def test_the_crews(cli, specs):
    problem = dlx.load(specs / "crew_pairing.dlx").model()
    least = min(total(problem, each) for each in naive_solutions(problem))
    assert f"Cost {int(least):,}\n" in cli("solve", specs / "crew_pairing.dlx", "--cheapest").out
    assert "no option has a cost" in cli("solve", specs / "cube.txt", "--cheapest").err


@pytest.mark.parametrize("flags", [["--puzzle", "cover"], []])
def test_the_cheapest_of_each_class(cli, flags):
    text = "puzzle: polyform\npieces: any dominoes, any monominoes\nbox: 2x2\ncosts: I=3, O=1"
    text = cli("export", "-", stdin=text).out if flags else text
    result = cli("solve", "-", *flags, "--cheapest", "--all", "--distinct", "--json", stdin=text)
    assert json.loads(result.out)["costs"] == [4, 5, 6]


def test_polyforms_cover_as_much_as_they_can(cli):
    text = "puzzle: polyform\npieces: tetrominoes\nbox: 4x5\ncover: most"
    assert "Pieces: 4, on 16 of 20 cells" in cli("solve", "-", stdin=text).out
    aimless = "puzzle: polyform\npieces: any dominoes\nbox: 3x3\noptional: all"
    assert "add `cover: most`" in cli("solve", "-", stdin=aimless).err
    own = (
        "puzzle: polyform\npieces: any monominoes\nbox: 1x5\n[piece D]\ncopies: any\ncost: -0.5\n##"
    )
    assert "Cost -1.0" in cli("solve", "-", "--cheapest", stdin=own).out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("cover: some", "most or all"),
        ("costs: Q=1", "no piece called 'Q'"),
        ("costs: 5", "names no piece"),
        ("costs: T=nan", "is no cost"),
        ("costs: T=1 T=2", "given twice"),
        ("cover: most\ncosts: T=1", "there are costs"),
    ],
)
def test_bad_costs_of_pieces(read, line, cause):
    with pytest.raises(dlx.SpecError, match=f":4: .*{cause}"):
        read(f"puzzle: polyform\npieces: tetrominoes\nbox: 4x5\n{line}\n")


def test_without_the_jit_every_solution_is_priced(cli, specs, monkeypatch):
    monkeypatch.setattr("dlx._cover.engines.is_compiled", lambda: False)
    result = cli("solve", specs / "crew_pairing.dlx", "--cheapest", "--stats")
    assert "Cost 3,610" in result.out
    assert "engine reference" in result.err
