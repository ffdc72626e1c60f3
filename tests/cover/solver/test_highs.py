"""HiGHS as a task: what is believed of it, and what it leaves behind."""

import math
import os
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx._cover.highs import integer as child
from dlx._cover.highs import worker
from dlx._cover.highs.covers import programme_of
from dlx._cover.model.problem import flatten
from dlx._cover.model.ranking import Ranking, WholeCosts
from dlx._cover.solver import tuning
from dlx._cover.solver.schedule import Schedule
from dlx._cover.solver.tasks import bounding, highs
from dlx._cover.solver.tasks.highs import BranchAndCut
from dlx._cover.solver.tasks.runner import Goal
from dlx._dispatch import Settings, search_of
from dlx.testing import covers, naive_solutions
from problems import partitioning, total

linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


class Scripted:
    """An `IntegerSearch` without a process, which has ended."""

    def __init__(self, reports):
        self.reports, self.has_ended = deque(reports), threading.Event()
        self.has_ended.set()

    resume = pause = stop = lambda self: None


def in_this_process(*task):
    reports = []
    worker.search(*task, lambda *report: reports.append(report))
    return Scripted(reports)


def only_highs(patch):
    """The other tasks wait until it has ended."""
    patch.setattr(
        Schedule,
        "next_turn",
        lambda _, tasks: (
            min(tasks, key=lambda it: (type(it) is not BranchAndCut, it.work)),
            10**5,
        ),
    )


@pytest.fixture
def launched(monkeypatch):
    """The child processes. The first starts at once."""
    processes, launch = [], child._launch
    monkeypatch.setattr(tuning, "HIGHS", 1e9)
    monkeypatch.setattr(child, "_launch", lambda: processes.append(launch()) or processes[-1])
    return processes


@given(covers(costs=True, planted=True, max_options=12), st.integers(1, 4))
@settings(max_examples=150)
def test_highs_alone_finds_the_cheapest_few(problem, limit):
    with pytest.MonkeyPatch.context() as patch:
        only_highs(patch)
        patch.setattr(highs, "IntegerSearch", in_this_process)
        found = [each.cost for each in dlx.by_cost(problem, limit, threads=1)]
    assert found == sorted(total(problem, each) for each in naive_solutions(problem))[:limit]


@pytest.mark.parametrize("threads", [1, 2])
def test_its_process_settles_a_problem(launched, monkeypatch, threads):
    problem = partitioning(items=12)
    expected = sorted(total(problem, each) for each in dlx.solutions(problem))[:3]
    only_highs(monkeypatch)
    ranked = search_of(problem, Settings(threads=threads), dlx.Limits(120))
    assert [each.cost for each in ranked.cheapest(3)] == expected
    assert (ranked.engine, len(launched)) == ("HiGHS", 1)


def task_that_reports(reports, wanted=1):
    """Each option is a solution."""
    problem = dlx.ExactCover.from_sets(["a"] * 3, costs=[5, 7, 9])
    ranking = Ranking(WholeCosts(problem.costs, 1), wanted)
    task = BranchAndCut(flatten(problem), ranking, Goal("auto", 2, dlx.Limits()))
    return partial(task._take_reports, Scripted(reports)), ranking


@pytest.mark.parametrize("is_known_first", [False, True])
@pytest.mark.parametrize(
    ("reports", "wanted"),
    [
        ([("bound", math.inf)], 1),
        ([("bound", 6.5)], 1),
        ([("optimum", [1])], 1),
        ([("optimum", [0, 1])], 1),
        ([("optimum", [1]), ("optimum", [2])], 2),
        ([("optimum", [1]), ("optimum", [0])], 2),
        ([("optimum", [1]), ("bound", math.inf)], 3),
    ],
)
def test_a_verdict_that_a_solution_contradicts_is_dropped(reports, wanted, is_known_first):
    take_reports, ranking = task_that_reports(reports, wanted)
    if not is_known_first:
        take_reports()
    ranking.offer([0])
    take_reports()
    assert (ranking.claimed_floor, ranking.cost_and_bound) == (-math.inf, (5, 0))


def test_a_bound_that_nothing_contradicts_is_told():
    take_reports, ranking = task_that_reports([("solution", [2]), ("bound", 4.5)])
    take_reports()
    assert ranking.cost_and_bound == (9, 4)


def test_the_search_goes_on_after_a_false_verdict(monkeypatch):
    problem = partitioning(items=24)
    expected = dlx.cheapest(problem).cost
    monkeypatch.setattr(tuning, "HIGHS", 1e9)
    monkeypatch.setattr(bounding, "_STEP", 1000)
    monkeypatch.setattr(highs, "IntegerSearch", lambda *_: Scripted([("bound", math.inf)]))
    assert dlx.cheapest(problem, threads=1).cost == expected


def interrupt(_):
    raise KeyboardInterrupt


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("how", [{"timeout": 1}, {"progress": interrupt}])
def test_it_ends_when_the_call_does(launched, threads, how):
    before = set(threading.enumerate())
    with pytest.raises((dlx.Stopped, KeyboardInterrupt)):
        dlx.cheapest(partitioning(items=200), threads=threads, **how)
    assert [process.returncode for process in launched] == [-signal.SIGKILL]
    assert {each.name for each in set(threading.enumerate()) - before} <= {"dlx watchdog"}


def state_of(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return "Z"


def comes_to(state, process_id):
    deadline = time.monotonic() + 30
    while state_of(process_id) != state and time.monotonic() < deadline:
        time.sleep(0.005)
    return state_of(process_id) == state


@linux
@pytest.mark.parametrize("threads", [1, 3])
def test_it_takes_one_of_the_threads(launched, monkeypatch, threads):
    advance, hands = BranchAndCut.advance, []

    def watched(task, work):
        advance(task, work)
        is_paused = threads == 1 and comes_to("T", launched[0].pid)
        hands.append(task._goal.threads + (not is_paused))
        if len(hands) == 10:
            raise KeyboardInterrupt

    monkeypatch.setattr(BranchAndCut, "advance", watched)
    with pytest.raises(KeyboardInterrupt):
        dlx.cheapest(partitioning(items=200), threads=threads)
    assert set(hands) == {threads}


KILLED = """
import os, sys, dlx, problems
from dlx._cover.highs.integer import IntegerSearch
pause = IntegerSearch.pause
def watched(self):
    if sys.argv[1] == "paused" or not self.reports:
        pause(self)
    if self.reports:
        print(self._process.pid, flush=True)
        os.kill(os.getpid(), 9)
IntegerSearch.pause = watched
dlx.cheapest(problems.partitioning(items=200), threads=1)
"""


@linux
@pytest.mark.parametrize("state", ["running", "paused"])
def test_it_does_not_outlive_a_caller_that_is_killed(state):
    run = subprocess.run(
        [sys.executable, "-c", KILLED, state], stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]
    )
    assert comes_to("Z", int(run.stdout))


@pytest.mark.parametrize("python", ["", os.devnull])
def test_the_search_goes_on_if_no_process_can_start(monkeypatch, caplog, python):
    expected = dlx.cheapest(problem := partitioning(items=24)).cost
    monkeypatch.setattr(tuning, "HIGHS", 1e9)
    monkeypatch.setattr(sys, "executable", python)
    assert dlx.cheapest(problem).cost == expected
    assert caplog.text.count("HiGHS cannot start") == 1


def test_the_callers_own_highs_works_before_and_after():
    import highspy

    def own(threads):
        solver = highspy.Highs()
        solver.silent()
        solver.setOptionValue("threads", threads)
        solver.addVariable(0, 1)
        solver.run()
        return solver.getModelStatus().name

    def both():
        for _ in range(2):
            programme = programme_of(flatten(dlx.ExactCover.from_sets(["a"])), [1.0])
            (simplex := dlx._cover.highs.Simplex(programme)).advance(dlx.Limits())
            results.append((simplex.is_optimal, own(3)))

    results = []
    (thread := threading.Thread(target=both)).start()  # one that has not yet run HiGHS
    thread.join()
    assert results == [(True, "kOptimal")] * 2
