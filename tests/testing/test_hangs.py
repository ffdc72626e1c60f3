"""A solver that never returns fails, and one that is only slow to start does not."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numba
import numpy as np
import pytest
from numba.extending import overload

import dlx
from dlx.testing import check_solver, naive_solutions

TINY = {"max_items": 2, "max_options": 3, "examples": 4}
HANG = r"did not finish within the timeout of 0.2 s\n.*\n\nimport dlx\nproblem = "


@pytest.fixture
def is_over():
    """Lets go of the threads that a check has left behind."""
    flag = np.zeros(1, np.int64)
    yield flag
    flag[0] = 1


def loops(is_over):
    while not is_over[0]:
        with suppress(Exception):
            sum(range(100))


def sleeps(is_over):
    time.sleep(5)


def stalls_in_a_generator(is_over):
    yield from iter(lambda: loops(is_over), 1)


@numba.njit(nogil=True)
def loops_in_compiled_code(is_over):
    while not is_over[0]:
        np.random.random()  # or the compiler would read the flag only once


@pytest.mark.parametrize("hang", [loops, sleeps, stalls_in_a_generator, loops_in_compiled_code])
def test_a_hang_is_a_failure_and_is_not_waited_for_twice(hang, is_over):
    calls = []
    with pytest.raises(AssertionError, match=HANG):
        check_solver(lambda problem: calls.append(problem) or hang(is_over), timeout=0.2)
    assert len(calls) == 1


def test_a_hang_is_caught_off_the_main_thread_and_its_loop_is_ended(is_over):
    threads = []

    def solver(problem):
        threads.append(threading.current_thread())
        loops(is_over)

    with ThreadPoolExecutor(1) as pool, pytest.raises(AssertionError, match=HANG):
        pool.submit(check_solver, solver, timeout=0.2).result()
    threads[0].join(60)
    assert not threads[0].is_alive()


def test_a_hang_on_a_large_problem_is_a_failure(is_over):
    def solver(problem):
        is_long = len(problem.primary) == 1 and len(problem) == 8
        return dozes(is_over) if is_long else naive_solutions(problem)

    with pytest.raises(AssertionError, match=r"did not finish .*\nIt failed with a long column"):
        check_solver(solver, max_items=2, examples=1, timeout=1)


def test_compiling_is_not_a_hang():
    def one():
        raise NotImplementedError

    @overload(one)
    def compile_slowly():
        time.sleep(1.5)
        return lambda: 1

    kernel = numba.njit(lambda: one())
    check_solver(lambda problem: len(naive_solutions(problem)) * kernel(), timeout=1, **TINY)


def dozes(is_over):
    while not is_over[0]:
        time.sleep(0.01)


def sets_a_signal(problem):
    signal.signal(signal.SIGINT, signal.getsignal(signal.SIGINT))
    return naive_solutions(problem)


def test_a_solver_that_needs_the_main_thread_gets_it_and_still_has_a_limit(is_over):
    check_solver(sets_a_signal, **TINY)
    with pytest.raises(AssertionError, match=HANG):
        check_solver(lambda each: [sets_a_signal(each), dozes(is_over)], timeout=0.2)


def test_a_solvers_own_timeout_is_not_taken_for_the_checks():
    def solver(problem):
        raise dlx.Stopped("its own")

    with pytest.raises(dlx.Stopped, match="its own"):
        check_solver(solver, **TINY)


def test_without_a_timeout_the_solver_runs_on_the_callers_thread():
    threads = set()

    def solver(problem):
        threads.add(threading.current_thread())
        return naive_solutions(problem)

    check_solver(solver, timeout=None, **TINY)
    assert threads == {threading.current_thread()}


@pytest.mark.parametrize(
    ("fault", "message"),
    [("sum(itertools.repeat(0))", "did not finish"), ("os._exit(9)", "the process ended")],
)
def test_the_problem_is_shown_though_pytests_process_is_lost(fault, message, tmp_path):
    (tmp_path / "test_lost.py").write_text(
        "import itertools, os\n"
        "from dlx.testing import _sentinel, check_solver\n"
        "_sentinel._LEAST_SILENCE_SECONDS = 0.5\n"
        f"def test_it(): check_solver(lambda problem: {fault}, timeout=0.5)\n"
    )
    command = [sys.executable, "-m", "pytest", "test_lost.py"]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}
    run = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120
    )
    assert run.returncode
    assert message in run.stderr
    assert "\nimport dlx\nproblem = dlx.ExactCover(" in run.stderr
