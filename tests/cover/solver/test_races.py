"""Real engines in races. However the turns fall, the answers are the oracle's."""

import os
import random
import subprocess
import sys
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx._cover.engines import CHOICES, sat, tables
from dlx._cover.engines.sweep import frontier
from dlx._cover.model.parts import Ledger, Part
from dlx._cover.reasoning import presolve
from dlx._cover.reasoning.refuting.refuter import Refuter
from dlx._cover.solver import tuning
from dlx._cover.solver.race import Field, Race
from dlx._cover.solver.schedule import Schedule
from dlx._cover.solver.tasks.runner import Goal, Refutation, Start
from dlx._cover.solver.tasks.search import Search
from dlx._dispatch import Settings, search_of
from dlx._dispatch.covers import QuickSearch
from dlx.testing import covers, naive_solutions, verify
from driving import matrix_of
from problems import built, deeper, dominoes, mirrors, pigeons, queens, union, unions


@pytest.fixture
def hectic(monkeypatch):
    """Turns of one node, in a random order, with reviews and threads from the start."""

    def set_up(rng):
        constants = {"TRIAL": 1e-6, "LONG": 0, "PIECE": 1e-9, "PIECES": (1e-9, 6)}
        for name, value in constants.items():
            monkeypatch.setattr(tuning, name, value)
        monkeypatch.setattr(Field, "enter_opener", lambda _: 0)
        monkeypatch.setattr(QuickSearch, "_try", lambda *_: None)
        monkeypatch.setattr(Schedule, "next_turn", lambda _, tasks: (rng.choice(tasks), 1))
        monkeypatch.setattr(tuning, "WORK_ALONE", 0)
        monkeypatch.setattr(tuning, "LISTING_ALONE", 0)
        monkeypatch.setattr(tuning, "MOST_REMEMBERED", rng.choice([0, 10, 1000]))
        monkeypatch.setattr(tuning, "DRY_SPELL", rng.choice([1.01, 2]))

    return set_up


@given(covers(max_options=12) | unions(), st.sampled_from(CHOICES), st.integers(0, 99))
@settings(max_examples=250)
def test_any_order_of_turns_gives_the_oracles_answers(hectic, problem, engine, seed):
    hectic(random.Random(seed))
    expected, how = naive_solutions(problem), {"engine": engine, "threads": seed % 3 + 1}
    assert dlx.count(problem, **how) == len(expected)
    assert sorted(dlx.solutions(problem, **how)) == expected
    assert dlx.solve(problem, **how) in (expected or [None])


@pytest.mark.parametrize("engine", CHOICES)
@pytest.mark.parametrize("seed", range(4))
def test_a_count_that_is_stopped_again_and_again_comes_out_right(hectic, tmp_path, engine, seed):
    hectic(rng := random.Random(seed))
    board, path = dominoes(4, 6), tmp_path / "state"
    how = {"symmetries": mirrors(4, 6), "distinct": seed > 1, "checkpoint": path}
    expected = dlx.count(board, **how | {"checkpoint": None})
    for limit in range(3, expected, expected // 6):
        assert dlx.count(board, limit, engine=rng.choice(CHOICES), threads=2, **how) == limit
    assert dlx.count(board, engine=engine, threads=seed % 2 + 1, **how) == expected


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_threads_share_a_listing(monkeypatch, threads):
    players, play = set(), Search.advance
    monkeypatch.setattr(tuning, "LISTING_ALONE", 0)
    monkeypatch.setattr(tuning, "MOST_REMEMBERED", 1000)
    monkeypatch.setattr(
        Search, "advance", lambda *given: players.add(threading.get_ident()) or play(*given)
    )
    found = list(dlx.solutions(queens(12), engine="links", threads=threads))
    assert len(found) == len(set(found)) == 14200
    assert (len(players) > 1) == (threads > 1)


@pytest.mark.parametrize("seed", range(10))
def test_presolve_and_renewal_keep_deeper_counts(seed):
    problem = deeper(seed)
    expected = sorted(dlx.solutions(problem, engine="links", threads=1))
    assert dlx.count(problem, threads=seed % 2 + 1) == len(expected)
    assert sorted(dlx.solutions(problem)) == expected


@pytest.mark.parametrize("engine", ["auto", "bits", "sparse"])
def test_a_count_by_symmetry(engine):
    assert dlx.count(dominoes(6, 8), symmetries=mirrors(6, 8), engine=engine) == 167089


def run_slowly(problem, monkeypatch, seconds):
    monkeypatch.setattr(tuning, "ROUND_SECONDS", seconds)
    counting, listed = (search_of(problem, Settings(threads=1), dlx.Limits()) for _ in range(2))
    return counting.count(), counting.facts(), [*listed.solutions(20_000)], listed.facts()


@pytest.mark.parametrize("problem", [queens(12), dominoes(8, 8)], ids=["queens", "dominoes"])
def test_on_one_thread_the_clock_decides_nothing(monkeypatch, problem):
    assert run_slowly(problem, monkeypatch, 1e-4) == run_slowly(problem, monkeypatch, 10)


@pytest.mark.parametrize(
    ("engine", "module", "limit"),
    [
        ("memo", frontier, "MAX_WORDS"),
        ("tables", tables, "_MAX_WORDS"),
        ("sat", sat, "_MAX_CLAUSES"),
        ("auto", frontier, "MAX_WORDS"),
    ],
)
def test_a_problem_too_large_for_an_engine_goes_to_another(monkeypatch, engine, module, limit):
    monkeypatch.setattr(module, limit, 0)
    search = search_of(queens(12), Settings(engine, threads=1), dlx.Limits())
    assert search.count() == 14200
    assert any("too large" in task["fate"] for task in search.facts()["tasks"])


def within_work(problem, question, work):
    """The answer, if `auto` gets it with so much work."""
    search = search_of(problem, Settings(threads=1), dlx.Limits(300))
    answer = search.count() if question == "count" else list(search.solutions(1))
    assert search._race.work < work, search.facts()
    return answer


def test_solve_proves_what_count_proves():
    board = dominoes(12, 12)
    corners = [(0, 0), (11, 11)]
    options = [o.items for o in board.options() if not set(corners) & set(o.items)]
    mutilated = built([cell for cell in board.primary if cell not in corners], options)
    assert within_work(mutilated, "count", 2e8) == 0
    assert within_work(mutilated, "solve", 2e8) == []


def test_independent_problems_are_multiplied():
    assert within_work(union(*[queens(9)] * 8), "count", 2e8) == 352**8


def test_one_bad_early_choice_does_not_hide_every_solution():
    """The first option leaves 30 pigeons 29 holes, which no search can refute."""
    core = pigeons(30, 30)
    options = [["gate", "h0"], ["gate"], *(option.items for option in core.options())]
    problem = built(["gate", *core.primary], options, secondary=core.secondary)
    verify(problem, *within_work(problem, "solve", 1e9))


def test_without_the_jit_the_plain_engine_runs(specs):
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    for spec, count in [("aircraft_carrier.txt", 2), ("nonogram_easy.non", 1)]:
        command = [sys.executable, "-m", "dlx", "count", specs / spec, "--stats"]
        run = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert run.stdout == f"{count}\n", run.stderr
        assert "engine reference" in run.stderr


def race_of(problem, *parts):
    goal = Goal("links", 1, dlx.Limits(), uses_symmetry=False)
    return Race(matrix_of(problem), [Start(Ledger(0, list(parts or [Part()])))], goal)


def finish(race):
    while not race.winner:
        race.advance()
    return race.winner.total


def test_a_part_that_takes_a_dropped_option_holds_nothing():
    race = race_of(built("abc", ["ab", "c", "bc"]), Part(own=(2,)), Part(own=(0,)))
    assert finish(race) == 1
    assert race.facts()["presolve"]["options"] == (3, 2)


def test_a_refutation_owes_everything_until_it_has_refuted():
    refuter = Refuter(matrix_of(pigeons(4, 3)), dlx.Limits())
    task, ledgers = Refutation(refuter, Goal("auto", 1, dlx.Limits())), []
    while not task.is_done:
        ledgers.append(task.ledger())
        task.advance(1)
    assert (ledgers[-1], task.ledger()) == (Ledger(0, [Part()]), Ledger(0, []))


def test_a_late_presolve_brings_in_a_new_field_beside_the_leader(monkeypatch):
    race = race_of(union(queens(11), built("abc", ["ab", "c", *["bc"] * 99])))
    with monkeypatch.context() as patch:
        patch.setattr(presolve, "reduce", lambda matrix, *_: (matrix, 1000, False))
        while not race.field.leader:
            race.advance(1)
    monkeypatch.setattr(tuning, "PRESOLVE", 1e6)
    race.advance(1)
    assert [search.matrix.height for search in race.field.searches] == [222, 123]
    assert finish(race) == 2680
