"""Working with addresses: calling a kernel by its own, sharing words, and fetching them early."""

import mmap
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dlx.jit._functions import intrinsic
from dlx.jit._structs import Struct
from dlx.jit.lanes import aligned

FAILED = -1
_HUGE_PAGE = 2 << 20


@intrinsic
def call_kernel(address: int, struct: Struct) -> Any:
    """The int that it gives, or `FAILED` if it raises. The caller is compiled once for them all."""


def paged_zeros(length: int, dtype: Any) -> NDArray[Any]:
    """They start on a cache line. Many lie on huge pages, if possible, which spares page faults."""
    size = length * np.dtype(dtype).itemsize
    if size >= _HUGE_PAGE // 8 and hasattr(mmap, "MADV_HUGEPAGE"):
        with suppress(OSError):
            pages = mmap.mmap(-1, size + -size % _HUGE_PAGE, mmap.MAP_PRIVATE)
            pages.madvise(mmap.MADV_HUGEPAGE)
            return np.frombuffer(pages, dtype, length)
    return np.frombuffer(aligned(size // 8 + 1).data, dtype, length)


@intrinsic
def fetch_add(words: NDArray[np.int64], index: int, amount: int) -> Any:
    """Add to a word that threads share, and return what it was. It orders all other accesses."""


@intrinsic
def exchange(words: NDArray[np.int64], index: int, value: int) -> Any:
    """As `fetch_add`, but the word is replaced."""


@intrinsic
def prefetch(array: NDArray[Any], index: int) -> None:
    """Begin to bring an element into the cache."""
