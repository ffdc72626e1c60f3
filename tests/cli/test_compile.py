"""`dlx compile`."""

import subprocess
import sys
from functools import partial

import pytest

from dlx_plugins.nonogram import Nonogram
from dlx_plugins.nonogram._native import exercises

LEFT_OUT = """
import gc, importlib, pathlib, dlx, dlx_plugins
from dlx._precompiling.exercises import of_engines, of_puzzles
from dlx.jit._calling import Code
from dlx.jit._kernels import Kernel
from dlx_plugins.balda import Balda
from dlx_plugins.nonogram import Nonogram

for _, run in [*of_engines(), *of_puzzles([Balda]), next(of_puzzles([Nonogram]))]:
    run()
for package in dlx, dlx_plugins:
    root = pathlib.Path(package.__file__).parent
    for file in root.rglob("*.py"):
        if "\\n@kernel" in file.read_text("utf-8"):
            importlib.import_module(".".join(file.relative_to(root.parent).with_suffix("").parts))
kernels = [each for each in gc.get_objects() if type(each) is Kernel and "<" not in each.__qualname__]
print(len(kernels), *(k.__name__ for k in kernels if {*map(type, k.ready.values())} != {Code}))
"""


def test_the_exercises_call_every_kernel_and_none_needs_numba_to_run():
    run = subprocess.run([sys.executable, "-c", LEFT_OUT], capture_output=True, text=True)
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
    monkeypatch.setattr("dlx.cli._compile._has_terminal", lambda: on_terminal)
    monkeypatch.setattr("dlx._precompiling.exercises.of_engines", list)
    code, out, err = cli("compile")
    assert (code, ran, "kernels are ready" in out) == (0, ["nonogram"], True)
    assert ("balda" in err) != on_terminal
