"""The dialect of numba that all kernels are written in.

Running a kernel needs only its machine code. numba is imported when one has to be compiled, by
way of `_compiler`.
"""

from dlx.jit import masks
from dlx.jit._fingerprint import fingerprint as fingerprint
from dlx.jit._functions import ENABLED, inline, routine
from dlx.jit._kernels import for_every_cpu as for_every_cpu
from dlx.jit._kernels import kernel
from dlx.jit._structs import Constant, Struct
from dlx.jit._waiting import interrupt_compiling as interrupt_compiling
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
