"""Timeouts in every phase, forks, Ctrl-C, and deep searches."""

import os
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

import dlx
from dlx._cover.model.parts import Part
from dlx._cover.solver.tasks.search import Search
from dlx._system.watchdog import within
from driving import engine_for
from problems import built, queens, strip


class Endless(dlx.Puzzle):
    """One of its methods never returns, and never looks at the clock."""

    name = "endless"

    def __init__(self, phase):
        setattr(self, phase, self.spin)

    def spin(self, *_):
        while True:
            pass

    parse = classmethod(lambda cls, spec: cls("draw"))
    model = lambda self: built("a", ["a"])  # noqa: E731
    answer = check = draw = lambda self, _: True


@pytest.mark.parametrize("phase", ["obstacle", "search", "model", "symmetries", "answer", "check"])
@pytest.mark.parametrize("on_main_thread", [True, False])
def test_a_timeout_stops_every_phase_without_signals(monkeypatch, phase, on_main_thread):
    monkeypatch.delattr(signal, "setitimer")

    def search():
        return (
            dlx.count(Endless(phase), timeout=0.2)
            if phase == "symmetries"
            else dlx.solve(Endless(phase), timeout=0.2)
        )

    with pytest.raises(dlx.Stopped), ThreadPoolExecutor(1) as pool:
        search() if on_main_thread else pool.submit(search).result()


def test_a_stop_that_is_swallowed_comes_again():
    def stubborn():
        with suppress(dlx.Stopped):
            Endless.spin(None)
        Endless.spin(None)

    with pytest.raises(dlx.Stopped):
        within(dlx.Limits(0), stubborn)


def test_no_stop_strikes_after_the_call_is_over():
    for turn in range(40):
        with suppress(dlx.Stopped):
            within(dlx.Limits(0), lambda turn=turn: time.sleep(turn / 1000))
        time.sleep(0.001)
    while any(thread.name == "dlx watchdog" for thread in threading.enumerate()):
        time.sleep(0.01)
    assert within(dlx.Limits(60), lambda: 7) == 7


def test_an_import_is_not_left_half_done(tmp_path, monkeypatch):
    (tmp_path / "slow_to_import.py").write_text("import time\ntime.sleep(0.1)\nWHOLE = True\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(dlx.Stopped):
        within(dlx.Limits(0), lambda: __import__("slow_to_import") and Endless.spin(None))
    assert sys.modules.pop("slow_to_import").WHOLE


FORKING = """
import itertools, os, dlx, dlx._cover.solver.tuning
dlx._cover.solver.tuning.LISTING_ALONE = 0
problem = dlx.ExactCover(range(8))
for option in range(32):
    problem.add([option // 4])
listing = dlx.solutions(problem, threads=2, timeout=100)
first = set(itertools.islice(listing, 20_000))
if not os.fork():
    os._exit(len(first | set(listing)) != 4**8)
raise SystemExit(os.wait()[1] != 0)
"""


def test_a_listing_goes_on_after_a_fork():
    assert subprocess.run([sys.executable, "-c", FORKING], timeout=120).returncode == 0


def test_ctrl_c_brings_the_threads_to_rest_and_keeps_the_count(tmp_path, monkeypatch):
    play, turns = Search.advance, iter(range(10**9))

    def interrupting(*given):
        if next(turns) == 30:
            os.kill(os.getpid(), signal.SIGINT)
        return play(*given)

    monkeypatch.setattr(Search, "advance", interrupting)
    with pytest.raises(KeyboardInterrupt):
        dlx.count(queens(13), engine="links", threads=3, checkpoint=tmp_path / "state")
    assert "dlx" not in {thread.name for thread in threading.enumerate()}
    assert dlx.count(queens(13), checkpoint=tmp_path / "state") == 73712


def test_a_thread_that_runs_out_of_memory_loses_no_part(tmp_path, monkeypatch):
    walk_of, walks = Search._walk_of, iter(range(10**9))

    def failing(*given):
        if next(walks) == 3:
            raise MemoryError
        return walk_of(*given)

    monkeypatch.setattr(Search, "_walk_of", failing)
    assert dlx.count(queens(13), engine="links", threads=3, checkpoint=tmp_path / "state") == 73712
    assert next(walks) > 4


def test_a_deep_walk_is_taken_apart_in_linear_memory():
    walk = engine_for(strip(20_000), "sparse").walk(Part())
    walk.advance(10**12, wanted=1)
    tracemalloc.start()
    try:
        parts = walk.ledger().parts
        assert tracemalloc.get_traced_memory()[1] < 1000 * len(parts)
    finally:
        tracemalloc.stop()
    assert len(parts) > 9000


def test_a_long_strip_is_solved():
    problem = strip(100_000)
    cells = [cell for option in problem.options(dlx.solve(problem)) for cell in option.items]
    assert sorted(cells) == list(problem.primary)
