"""Kernels as object files: calling them, loading them, and choosing one for the CPU."""

import math
import signal
import subprocess
import sys

import numpy as np
import pytest
from numpy.typing import NDArray

from dlx.jit import Struct, _calling, kernel
from dlx.jit._store import best_for, every_target, optimised_as


class Box(Struct):
    numbers: NDArray[np.int64]


def box(*numbers):
    made = Box()
    made.numbers = np.array(numbers, np.int64)
    return made


TABLE = np.array([3, 1, 4, 1, 5])


def uses_a_table_and_libc(b: Box, scale: float) -> float:
    total = math.log2(TABLE[b.numbers[0]]) * scale
    for place in range(len(b.numbers)):
        b.numbers[place] = 0
    return total


@pytest.mark.parametrize("load", [_calling.load, _calling.load_by_llvm])
def test_both_loaders_give_what_python_does(load, monkeypatch):
    monkeypatch.setattr(_calling, "load", load)
    compiled, given = kernel(uses_a_table_and_libc), box(*[2] * 300)
    assert compiled(given, 1.5) == uses_a_table_and_libc(box(2), 1.5) == 3
    assert not given.numbers.any()
    assert [type(code) for code in compiled.ready.values()] == [_calling.Code]


@kernel
def echo(_: Box, value):
    return value


@pytest.mark.parametrize("value", [-(2**63), 2**63 - 1, 2**64 - 1, 0.1, True, np.int8(-3), (1, 2)])
def test_no_argument_or_result_is_cut_short(value):
    assert echo(box(), value) == value


def test_an_integer_that_fits_no_word_is_refused():
    with pytest.raises(Exception, match=r"too (large|big)"):
        echo(box(), 2**64)


def test_arguments_may_be_named_or_left_to_their_defaults():
    @kernel
    def scaled(b: Box, times: int = 2) -> int:
        return b.numbers[0] * times

    assert [scaled(box(5)), scaled(box(5), 3), scaled(box(5), times=4)] == [10, 15, 20]


def test_an_exception_reaches_python():
    @kernel
    def picky(b: Box) -> None:
        if b.numbers[0]:
            raise ValueError("not zero")

    assert picky(box(0)) is None
    with pytest.raises(ValueError, match="not zero"):
        picky(box(1))


@pytest.mark.parametrize(
    ("features", "name"),
    [
        ("", "generic"),
        ("SSE SSE2 SSE3", "generic"),
        ("X86_V2", "sse4"),
        ("SSE42 POPCNT AVX F16C", "sse4"),
        ("X86_V2 X86_V3", "avx2"),
        ("SSE42 POPCNT F16C FMA3 AVX2 AVX512F AVX512_KNL", "avx2"),
        ("X86_V2 X86_V3 X86_V4", "avx512"),
        ("X86_V2 X86_V3 X86_V4 AVX512_ICL", "avx512-popcount"),
        ("NEON ASIMD", "generic"),
    ],
)
def test_a_cpu_gets_the_best_that_it_runs(features, name):
    assert best_for(set(features.split())).name == name


def test_every_target_is_optimised_as_one_that_is_built_too():
    assert set(map(optimised_as, every_target())) <= set(every_target())


PRESSING = """
import os, signal, sys
from numba.core import event

class Press(event.Listener):
    passes = 0
    def on_start(self, _):
        Press.passes += 1
        if Press.passes == 30:
            os.kill(os.getpid(), signal.SIGINT)
    def on_end(self, _):
        pass

event.register("numba:run_pass", Press())
from dlx.jit import _store
_store.read = lambda *_: None
_store.write = lambda *_: print("a compilation ran to its end")
from dlx.__main__ import run
run()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it sends itself a signal")
@pytest.mark.parametrize("on_another_thread", [False, True])
def test_ctrl_c_ends_a_compilation(on_another_thread, specs, tmp_path, cli):
    count = ["count", specs / "aircraft_carrier.txt", "--engine", "sparse", "--no-symmetry"]
    count += ["--checkpoint", tmp_path / "saved"] * on_another_thread
    run = subprocess.run(
        [sys.executable, "-c", PRESSING, *count],
        capture_output=True,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    assert (run.returncode, "ran to its end" in run.stdout) == (130, False), run.stderr
    assert cli(*count).out == "2\n"
