"""The dialect of numba that all kernels are written in.

Running a kernel needs only its machine code. numba is imported when one has to be compiled, by
way of `_compiler`.
"""

from dlx.jit import masks
from dlx.jit._fingerprint import fingerprint
from dlx.jit._functions import ENABLED, inline, interrupt_compiling, routine
from dlx.jit._kernels import for_every_cpu, kernel
from dlx.jit._structs import Constant, Struct
from dlx.jit.words import popcount, trailing_zeros

__all__ = [
    "ENABLED",
    "Constant",
    "Struct",
    "inline",
    "kernel",
    "masks",
    "popcount",
    "routine",
    "trailing_zeros",
]
