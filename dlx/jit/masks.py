"""Bit masks wider than a word, for use inside kernels.

A mask is one of LLVM's integers of 64, 128, ... bits, so one kernel serves every width: it is a
register if it is short, and LLVM writes the carries between words if it is long. The width is part
of a struct's type, so a kernel is compiled for each width that it meets.
"""

import functools
from typing import TYPE_CHECKING, Any

import numpy as np

from dlx.jit._functions import intrinsic

__all__ = ["Mask", "dtype", "folded", "mirror"]

if TYPE_CHECKING:
    Mask = Any
else:
    Mask = np.void
"""Has `&`, `|`, `^`, `+`, `-`, `==`, `!=`, shifts, `popcount` and `trailing_zeros`. A struct's
field of this type is the empty mask."""


@functools.cache
def dtype(bits: int) -> np.dtype[np.void]:
    """The array element for masks of at least so many bits."""
    return np.dtype([("words", np.uint64, (1 << ((bits - 1) // 64).bit_length(),))])


@intrinsic
def mirror(mask: Mask, last: int) -> Mask:
    """Bits 0 to `last` in reverse order."""


@intrinsic
def folded(mask: Mask) -> Any:
    """A uint64 that depends on every word of the mask, for hashing."""
