"""`dlx compile`."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from dlx_plugins.nonogram import Nonogram
from dlx_plugins.nonogram._native import exercises

LEFT_OUT = """
from dlx._precompiling.exercises import of_engines, of_puzzles
from dlx.jit._calling import Code
from dlx_plugins.balda import Balda
from dlx_plugins.nonogram import Nonogram
from kernels import every_kernel

for _, run in [*of_engines(), *of_puzzles([Balda]), next(of_puzzles([Nonogram]))]:
    run()
forms = {name: {*map(type, kernel.ready.values())} for name, kernel in every_kernel().items()}
print(len(forms), *(name for name in forms if forms[name] != {Code}))
"""


def test_the_exercises_call_every_kernel_and_none_needs_numba_to_run():
    command, tests = [sys.executable, "-c", LEFT_OUT], Path(__file__).parents[1]
    run = subprocess.run(command, cwd=tests, capture_output=True, text=True)
    count, *left_out = run.stdout.split() or [0]
    assert (int(count) > 30, left_out) == (True, []), run.stderr


def test_a_nonogram_has_an_exercise_for_each_kind_of_kernel():
    from dlx_plugins.nonogram._kernels.state import State

    kinds = {State(*exercise.args)._layout for exercise in exercises()}
    assert len(kinds) == 10


@pytest.mark.parametrize("on_terminal", [False, True])
def test_it_runs_each_plugins_exercises(cli, monkeypatch, on_terminal):
    ran, first = [], next(exercises())  # the wider ones would take a minute
    monkeypatch.setattr(Nonogram, "kernels", lambda: [first, partial(ran.append, "nonogram")])
    monkeypatch.setattr(type(sys.stderr), "isatty", lambda _: on_terminal, raising=False)
    monkeypatch.setattr("dlx._precompiling.exercises.of_engines", list)
    code, out, err = cli("compile")
    assert (code, ran, "kernels are ready" in out) == (0, ["nonogram"], True)
    assert ("balda" in err, "\r[" in err) == (True, on_terminal)
