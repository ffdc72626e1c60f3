"""Structs and vectors, against plain Python."""

import mmap

import numba
import numpy as np
import pytest
from numpy.typing import NDArray

from dlx.jit import Struct, _kernels, inline, kernel, popcount, trailing_zeros
from dlx.jit.lanes import load, store_selected
from dlx.jit.words import first_bits, paged_zeros, without_lowest


class Words(Struct):
    given: NDArray[np.int64]
    out: NDArray[np.int64]


@inline
def twice(number: int) -> int:
    return 2 * number


def select(w: Words, bits: int) -> None:
    store_selected(w.out, 1, load(w.given, 0), bits)


@kernel
def describe(w: Words, count: int) -> None:
    word = w.given[0]
    w.out[0], w.out[1], w.out[2] = popcount(word), trailing_zeros(word), without_lowest(word)
    w.out[3] = first_bits(count)


def words(*given):
    w = Words()
    w.given, w.out = np.array(given, np.int64), np.zeros(9, np.int64)
    return w


@pytest.mark.parametrize("vector_bits", [None, 128, 512], ids=["own", "narrow", "wide"])
def test_selected_lanes_are_stored_side_by_side(vector_bits, monkeypatch):
    """LLVM runs the code for AVX-512 on any CPU, if slowly."""
    if vector_bits:
        target = _kernels.host()._replace(name=f"as{vector_bits}", vector_bits=vector_bits)
        monkeypatch.setattr(_kernels, "host", lambda: target)
    compiled, w = kernel(select), words(*(-(3**k) << 30 for k in range(8)))
    for bits in range(256):
        compiled(w, bits)
        expected = [0, *(word for lane, word in enumerate(w.given) if bits >> lane & 1)]
        assert w.out[: len(expected)].tolist() == expected


def test_kernels_and_numbas_own_functions_call_each_other():
    theirs = numba.njit(lambda word: twice(popcount(word)))
    ours = kernel(lambda w: theirs(w.given[0]) + 1)
    assert (theirs(7), ours(words(7)), twice(4)) == (6, 7, 8)


@pytest.mark.parametrize(
    ("word", "count", "expected"),
    [
        (0, 0, [0, 64, 0, 0]),
        (12, 3, [2, 2, 8, 7]),
        (-1, 63, [64, 0, -2, 2**63 - 1]),
        (-(2**63), 64, [1, 63, 0, -1]),
        (2**62, 700, [1, 62, 0, -1]),
    ],
)
def test_single_words(word, count, expected):
    describe(w := words(word), count)
    assert w.out[:4].tolist() == expected
    assert [popcount(word), trailing_zeros(word)] == expected[:2]


@pytest.mark.parametrize(
    "array", [np.zeros(4, np.int32), np.zeros((2, 2), int), np.zeros(4, int)[::2]]
)
def test_an_array_that_a_kernel_would_misread_is_refused(array):
    with pytest.raises(TypeError, match="contiguous array of int64"):
        Words().given = array


@pytest.mark.parametrize("advice", ["taken", "refused", "unknown"])
@pytest.mark.parametrize("length", [1, 1000, 1_000_001])
def test_paged_zeros_are_an_ordinary_array_on_any_system(length, advice, monkeypatch):
    if advice == "refused":
        monkeypatch.setattr(mmap, "MADV_HUGEPAGE", -1, raising=False)
    elif advice == "unknown":
        monkeypatch.delattr(mmap, "MADV_HUGEPAGE", raising=False)
    zeros = paged_zeros(length, np.int32)
    zeros[-1] = 7
    assert (zeros.dtype, len(zeros), zeros.sum()) == (np.int32, length, 7)
    assert zeros.ctypes.data % 64 == 0
