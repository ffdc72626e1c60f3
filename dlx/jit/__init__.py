"""The dialect of numba that all kernels are written in. Importing it imports numba."""

from dlx.jit import masks
from dlx.jit._cache import fingerprint as fingerprint
from dlx.jit._compiling import inline, kernel, routine
from dlx.jit._structs import Constant, Struct
from dlx.jit.words import popcount, trailing_zeros

__all__ = [
    "Constant",
    "Struct",
    "inline",
    "kernel",
    "masks",
    "popcount",
    "routine",
    "trailing_zeros",
]
