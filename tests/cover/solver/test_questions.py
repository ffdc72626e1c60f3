"""What if, fair samples, frequencies and hints, against the oracle."""

import json
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import dlx
from dlx._cover.engines import CHOICES, tiny
from dlx._cover.engines.links import quick
from dlx._cover.engines.sweep import walk
from dlx._cover.model.problem import flatten, plain_arrays
from dlx._cover.solver.questions import sample
from dlx._dispatch import Settings, rating, search_of
from dlx.testing import covers, naive_solutions, verify
from problems import built, dominoes, latin, mirrors, queens, strip, unions


@st.composite
def what_ifs(draw, problems):
    """A problem, some options to take and to omit, and the oracle's solutions."""
    problem = draw(problems)
    if draw(st.integers(0, 5)) == 5:
        problem.add(problem.secondary[:1])  # which is never chosen
    some = (
        st.lists(st.sampled_from(range(len(problem))), max_size=2) if len(problem) else st.just([])
    )
    every, omit = naive_solutions(problem), draw(some)
    take = draw(some | st.sampled_from(every).map(lambda s: s[::2]) if every else some)
    left = [each for each in every if set(take) <= set(each) and not set(omit) & set(each)]
    return problem, {"take": take, "omit": omit}, left


def tally(problem, solutions):
    uses = Counter(option for solution in solutions for option in solution)
    return [uses[option] for option in range(len(problem))]


@pytest.mark.parametrize("engine", CHOICES)
@given(what_ifs(covers(costs=True) | covers(bounds=False, costs=True)))
@settings(max_examples=70)
def test_take_and_omit_on_every_function(engine, case):
    problem, asked, expected = case
    how, costs = asked | {"engine": engine}, problem.costs
    assert dlx.count(problem, **how) == dlx.estimate(problem, **how).solutions == len(expected)
    assert sorted(dlx.solutions(problem, **how)) == expected
    assert dlx.solve(problem, **how) in (expected or [None])
    assert dlx.frequencies(problem, **how) == tally(problem, expected)
    assert set(dlx.sample(problem, 3, **how)) <= set(expected)
    least = min((sum(costs[option] for option in each) for each in expected), default=None)
    assert getattr(dlx.cheapest(problem, **how), "cost", None) == least
    assert not (expected and dlx.refute(problem, **asked))


@given(what_ifs(covers(bounds=False, max_options=12)), st.integers(0, 5))
@settings(max_examples=400)
def test_the_quick_try_is_the_oracles(case, wanted):
    problem, asked, expected = case
    found, listed = quick.quickly(problem, *(sorted({*each}) for each in asked.values()), wanted)
    assert found == min(len(expected), wanted or 10**9)
    assert len(set(listed := [tuple(sorted(each)) for each in listed])) == (wanted and found)
    assert set(listed) <= set(expected)


def test_the_quick_try_gives_way_and_serves_threads():
    assert quick.quickly(queens(12), [], [], 0) is None
    assert len(list(dlx.solutions(dominoes(6, 6)))) == 6728
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(dlx.count, map(queens, [6, 7, 8] * 50))) == [4, 40, 92] * 50


@given(covers(bounds=False, max_options=12), st.integers(1, 3))
@settings(max_examples=400)
def test_the_try_in_python_finds_what_links_would(problem, wanted):
    theirs = quick.quickly(problem, [], [], wanted)[1]
    is_colored = any(plain_arrays(problem).values)
    expected = theirs if len(theirs) == wanted and not is_colored else None
    assert tiny.first_solutions(problem, wanted) == expected


def test_the_try_in_python_gives_way():
    assert len(tiny.first_solutions(queens(8), 92)) == 92
    assert tiny.first_solutions(queens(12), 1000) is None
    assert tiny.first_solutions(dominoes(20, 20), 1) is None


def test_the_prepared_form_lasts_until_an_option_is_added():
    problem = built("ab", ["ab"], bounds={"a": (1, 1)})
    twin, prepared = problem.copy(), flatten(problem)
    assert (dlx.count(problem, omit=[0]), flatten(problem)) == (0, prepared)
    problem.add("ab", cost=1)
    twin.add("a")
    assert (dlx.count(problem), dlx.count(twin), twin.costs) == (2, 1, [0, 0])


@pytest.mark.parametrize("take", [[7], [-1], ["a"], [0.0], 0])
def test_what_is_no_option_is_refused(take):
    with pytest.raises(dlx.UsageError, match="take"):
        dlx.count(built("a", ["a"]), take=take)


def test_only_covers_are_asked(specs):
    crossing = dlx.load(specs / "missionaries.txt")
    for ask in (dlx.sample, dlx.frequencies, dlx.cheapest, dlx.refute):
        with pytest.raises(dlx.UsageError, match="state space"):
            ask(crossing)
    with pytest.raises(dlx.UsageError, match="take is for exact-cover"):
        dlx.solve(crossing, take=[0])


@pytest.mark.parametrize("asked", [{"take": [0]}, {"omit": [0, 1]}, {"take": [0], "omit": [20]}])
@pytest.mark.parametrize("symmetries", ["auto", mirrors(4, 4)])
def test_symmetries_keep_what_is_taken_and_omitted(asked, symmetries):
    board = dominoes(4, 4)
    places = {frozenset(option.items): k for k, option in enumerate(board.options())}
    images = [list(range(len(board)))]
    for image in images:
        for mirror in mirrors(4, 4):
            moved = [places[frozenset(map(mirror.get, o.items))] for o in board.options(image)]
            images += [moved] * (moved not in images)
    kept = [i for i in images if all({i[k] for k in each} == set(each) for each in asked.values())]
    classes = {
        min(tuple(sorted(image[k] for k in solution)) for image in kept)
        for solution in dlx.solutions(board, **asked)
    }
    found = dlx.count(board, distinct=True, symmetries=symmetries, **asked)
    assert found == len(list(dlx.solutions(board, distinct=True, symmetries=symmetries, **asked)))
    assert found == len(classes)


def test_a_large_declared_group_cannot_be_cut_down():
    problem = built(range(8), ([k] for k in range(8)))
    symmetries = [{0: 1, 1: 0}, {k: (k + 1) % 8 for k in range(8)}]
    with pytest.raises(dlx.ModelError, match="take or omit"):
        dlx.count(problem, distinct=True, symmetries=symmetries, take=[0])


def test_a_checkpoint_knows_what_was_taken(tmp_path):
    assert dlx.count(dominoes(4, 4), take=[0], checkpoint=tmp_path / "state") == 18
    with pytest.raises(dlx.SpecError, match="another problem"):
        dlx.count(dominoes(4, 4), take=[1], checkpoint=tmp_path / "state")


def use(way, patch):
    """Returns the engine that, with these constants, goes this way."""
    if way != "listing":
        patch.setattr(sample, "FEW", 0)
        patch.setattr(sample, "_WORK_PER_LISTED", 1e30)
    return "memo" if way == "diagram" else "links"


WAYS = ["listing", "diagram", "counting"]


@pytest.mark.parametrize("way", WAYS)
@given(what_ifs(covers(planted=True) | unions()))
@settings(max_examples=60)
def test_each_way_gives_each_solution_one_rank(way, case):
    problem, asked, expected = case
    assume(len(expected) < 50)
    ranks = iter(range(len(expected)))
    with pytest.MonkeyPatch.context() as patch:
        how = asked | {"engine": use(way, patch)}
        assert dlx.frequencies(problem, **how) == tally(problem, expected)
        patch.setattr(random.Random, "randrange", lambda *_: next(ranks))
        assert sorted(dlx.sample(problem, len(expected), **how)) == expected


def chi_square(draws, solutions):
    hits, due = Counter(draws), len(draws) / len(solutions)
    assert set(hits) <= set(solutions)
    return sum((hits[each] - due) ** 2 / due for each in solutions)


UNLIKELY = 66.6  # one time in a thousand, with 35 degrees of freedom


@pytest.mark.parametrize("way", WAYS)
def test_samples_are_uniform_and_repeatable(monkeypatch, way):
    board, engine = dominoes(4, 4), use(way, monkeypatch)
    draws = dlx.sample(board, 1800, seed=1, engine=engine)
    assert chi_square(draws, naive_solutions(board)) < UNLIKELY
    assert draws == dlx.sample(board, 1800, seed=1, engine=engine, threads=2)
    assert draws != dlx.sample(board, 1800, seed=2, engine=engine)


def test_a_shuffled_first_solution_is_not():
    board, rng, draws = dominoes(4, 4), random.Random(1), []
    options = dict(enumerate(option.items for option in board.options()))
    for _ in range(1800):
        shuffled = dict(rng.sample(list(options.items()), len(options)))
        draws.append(tuple(sorted(dlx.solve(dlx.ExactCover.from_sets(shuffled)))))
    assert chi_square(draws, naive_solutions(board)) > UNLIKELY


def test_counts_of_many_limbs(monkeypatch):
    monkeypatch.setattr(walk, "_FIRST_NODES", 4)
    fibonacci = [1, 1]
    while len(fibonacci) < 400:
        fibonacci.append(sum(fibonacci[-2:]))
    problem = strip(300)
    singles = [fibonacci[cell] * fibonacci[299 - cell] for cell in range(300)]
    assert dlx.frequencies(problem)[:300] == singles
    draws = dlx.sample(problem, 400, seed=0)
    verify(problem, draws[0])
    assert all(200 < sum(cell in each for each in draws) < 290 for cell in (0, 299))


def test_a_diagram_that_is_too_large_gives_way(monkeypatch):
    monkeypatch.setattr(walk, "_FIRST_NODES", 4)
    board = dominoes(6, 6)
    assert dlx.frequencies(board, engine="memo", memory=1) == tally(board, dlx.solutions(board))


def test_frequencies_report_progress(monkeypatch):
    monkeypatch.setattr("dlx._cover.solver.progress._INTERVAL", 0)
    reports = []
    search_of(queens(6), Settings(progress=reports.append), dlx.Limits()).cover().frequencies()
    assert (reports[0].share, reports[-1].share, reports[-1].count) == (0, 1, 4)


def test_symmetry_serves_where_no_diagram_would():
    squares = latin(6)
    assert set(dlx.frequencies(squares, engine="links")) == {812851200 // 6}
    for each in dlx.sample(squares, 3, seed=0, engine="links"):
        verify(squares, each)


def test_out_of_reach_it_stops():
    with pytest.raises(dlx.Stopped):
        dlx.sample(queens(30), timeout=0.3)


def test_the_command_draws_at_random(cli, specs):
    def drawn(seed):
        result = cli("solve", specs / "cube.txt", "--random", 3, "--seed", seed, "--json")
        return json.loads(result.out)["solutions"]

    assert drawn(1) == drawn(1) == dlx.sample(dlx.load(specs / "cube.txt"), 3, seed=1) != drawn(2)
    assert cli("solve", "-", "--random", 2, stdin="puzzle: pentomino\nsize: 7x7").code == 1
    for flags in (["--random", 1, "--all"], ["--random", 1, "--cheapest"]):
        assert cli("solve", specs / "cube.txt", *flags).code == 2


@given(covers(max_options=8))
@settings(max_examples=60)
def test_a_hint_is_forced_if_any_move_is(problem):
    every = naive_solutions(problem)
    found = rating.next_move(search_of(problem, Settings(), dlx.Limits()))
    assert (found is None) == (not every)
    if every:
        forced = set(every[0]).intersection(*every)
        assert found.is_forced == bool(forced)
        assert set(found.labels) <= (forced or set().union(*every))


@given(covers(costs=st.integers(0, 2), planted=True))
def test_a_hint_leads_to_a_cheapest_solution(problem):
    totals = {each: sum(problem.costs[k] for k in each) for each in naive_solutions(problem)}
    cheapest = [each for each, cost in totals.items() if cost == min(totals.values())]
    found = rating.next_move(search_of(problem, Settings(), dlx.Limits()))
    forced = set(cheapest[0]).intersection(*cheapest)
    assert found.is_forced == bool(forced)
    assert set(found.labels) <= (forced or set().union(*cheapest))


def test_a_puzzle_that_seeks_the_cheapest_is_not_drawn_at_random(cli):
    text = "puzzle: polyform\npieces: any dominoes\nbox: 1x4\ncover: most"
    assert "every cheapest solution makes it" in cli("hint", "-", stdin=text).out
    code, out, err = cli("solve", "-", "--random", 1, stdin=text)
    assert (code, out, "asks for the cheapest" in err) == (2, "", True)


@pytest.mark.parametrize(
    ("spec", "code", "words"),
    [
        ("aircraft_carrier.txt", 0, "[T][T][T]"),
        ("cube.txt", 0, "No move is forced"),
        ("domino_frame.txt", 0, "It can be finished"),
        ("own_pieces.txt", 0, "It can be finished"),
        ("colors.dlx", 0, "option "),
        ("nonogram_easy.non", 0, "The clue of row 9 decides 15 cells"),
        ("mutilated_chessboard.txt", 1, "It cannot be finished: under these weights"),
    ],
)
def test_the_command_gives_hints(cli, specs, tmp_path, spec, code, words):
    result = cli("hint", specs / spec, "-o", tmp_path / "hint.svg")
    assert (result.code, words in result.out) == (code, True), result.out
    assert "finished" in (tmp_path / "hint.svg").read_text()


def test_hints_with_pieces_placed(cli, specs, monkeypatch):
    out = cli("hint", "-", stdin="puzzle: pentomino\nLLLL#\nL####").out
    assert "cannot be finished" in out  # it would take a second L
    out = cli("hint", "-", stdin="puzzle: pentomino\nIIIII\n####.\n#....").out
    assert (out.count("[L]"), out.count(" I"), "is forced" in out) == (5, 5, True)
    assert "no further move" in cli("hint", "-", stdin="puzzle: pentomino\nIIIII").out
    assert cli("hint", specs / "missionaries.txt").code == 0
    monkeypatch.setattr(rating, "PATIENCE", 0)
    assert "none proved forced" in cli("hint", specs / "cube.txt").out
