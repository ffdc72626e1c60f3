"""Costs, against the least over the oracle's solutions."""

import json
import math
import random
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx import _highs
from dlx._cover.text_writer import lines
from dlx._run import crew
from dlx._run.cheapest import branching, integer, search
from dlx._run.cheapest.ranking import Costs, Ranking
from dlx._searches import Settings, search_of
from dlx.testing import covers, naive_solutions, symmetric_covers, verify
from problems import deeper, dominoes, pigeons

AWKWARD = st.one_of(
    st.integers(-3, 3).map(lambda small: 2**53 + small),
    st.integers(-3, 3).map(lambda small: small - 10**30),
    st.integers(-2, 2),
)
FLOATS = st.floats(-1e12, 1e12) | st.sampled_from([0.1, 0.2, 0.3, 1e-300, 0.0])


def total(problem, solution):
    costs = problem.costs
    return sum(Fraction(costs[option]) for option in solution)


def with_costs(problem, cost):
    priced = dlx.ExactCover(problem.primary, problem.secondary, problem.bounds)
    for option in problem.options():
        priced.add(**option._asdict(), cost=cost())
    return priced


def hard(seed=0, items=70):
    rng, problem = random.Random(seed), dlx.ExactCover(range(items))
    for item in range(items):
        problem.add([item], cost=200)
    for _ in range(25 * items):
        problem.add(
            rng.sample(range(items), size := rng.randint(4, 9)), cost=rng.randint(10, 99) * size
        )
    return problem


def use(way, patch):
    """Have one of the searches settle it."""
    if way != "opening":
        patch.setattr(branching, "_OPENING", 0)
        patch.setattr(branching, "_for", lambda work, steps: FOR(work, steps) if work else ())
    if way == "dive":
        patch.setattr(branching.Branching, "_passes", lambda *_: iter(()))
    if way == "HiGHS":
        patch.setattr(search, "HEAD_START", -1)
        patch.setattr(search, "_RIVALS_TIME", 1e3)


FOR = branching._for
WAYS = st.sampled_from(["opening", "passes", "dive", "HiGHS"])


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
    monkeypatch.setattr(crew, "WORK_ALONE", 0)
    monkeypatch.setattr(search, "HEAD_START", 1e9)
    monkeypatch.setattr(branching, "SLICE", 200_000)
    use(["passes", "dive"][seed % 2], monkeypatch)
    rng = random.Random(seed)
    problem = with_costs(deeper(seed) if seed % 3 else dominoes(6, 6), lambda: rng.randint(-5, 50))
    costs = problem.costs
    expected = sorted(sum(map(costs.__getitem__, each)) for each in dlx.solutions(problem))[:20]
    assert [each.cost for each in dlx.by_cost(problem, 20, threads=seed % 3 + 1)] == expected


@pytest.mark.parametrize("threads", [1, 2])
def test_a_timeout_gives_the_best_so_far_and_a_bound(threads):
    problem, reports = hard(), []
    with pytest.raises(dlx.Stopped) as caught:
        dlx.cheapest(problem, timeout=1, threads=threads, progress=reports.append)
    best = caught.value.best
    verify(problem, best.solution)
    assert 0 < reports[-1].bound <= caught.value.bound < best.cost <= reports[-1].cost
    assert best.cost == total(problem, best.solution)


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_ctrl_c_shows_the_best_so_far(cli, monkeypatch, flags):
    def interrupt(self):
        if self.ranking.best:
            raise KeyboardInterrupt

    monkeypatch.setattr(search, "HEAD_START", 0)
    monkeypatch.setattr(search.Cheapest, "_let_the_rival_run", interrupt)
    text = "".join(lines(hard()))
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


def test_the_usual_race_finds_a_first_solution(monkeypatch):
    monkeypatch.setattr(search, "HEAD_START", 1e9)
    monkeypatch.setattr(branching.Branching, "_run", lambda _: iter([1e8] * 3))
    job = search_of(hard(), Settings(), dlx.Limits())._begin()
    ranking = Ranking(Costs(hard().costs), 1)
    search.Cheapest(job, ranking, None).run()
    verify(hard(), ranking.best[0][1])


def test_what_highs_gets_wrong_is_not_believed(monkeypatch):
    use("HiGHS", monkeypatch)
    monkeypatch.setattr(_highs.IntegerSearch, "_chosen", lambda *_: [0])
    problem = hard(items=12)
    costs = problem.costs
    least = min(sum(map(costs.__getitem__, each)) for each in dlx.solutions(problem))
    assert dlx.cheapest(problem, threads=1).cost == least


def test_highs_tells_its_bound(monkeypatch):
    monkeypatch.setattr(search, "HEAD_START", 0)
    monkeypatch.setattr(integer.IntegerRival, "_is_reliable", True)
    monkeypatch.setattr(
        _highs.IntegerSearch, "bound", property(lambda _: 1100.5, lambda *_: None), raising=False
    )
    with pytest.raises(dlx.Stopped) as caught:
        dlx.cheapest(hard(), timeout=0.5)
    assert caught.value.bound >= 1100


@pytest.mark.parametrize("cost", [math.nan, math.inf, -math.inf, "7", None, 1j, 10**400])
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


@pytest.mark.parametrize("ending", ["|", "|x", "|nan", "|1e999", "|1 |2", "| 7", "|1,5"])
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
    monkeypatch.setattr("dlx._engines.is_compiled", lambda: False)
    result = cli("solve", specs / "crew_pairing.dlx", "--cheapest", "--stats")
    assert "Cost 3,610" in result.out
    assert "engine reference" in result.err
