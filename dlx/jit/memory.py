"""Working with addresses: calling a kernel by its own, and shortening the waits for memory."""

import mmap
from contextlib import suppress
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numpy.typing import NDArray

from dlx.jit._llvm import WORD, Operand, call, instruction
from dlx.jit._structs import ArrayType, address
from dlx.jit.lanes import aligned

FAILED = -1
_HUGE_PAGE = 2 << 20


def address_of_kernel(function: Any) -> int:
    """It takes one struct and gives an int, and has been called."""
    [compiled] = function.overloads.values()
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


@instruction(types.int64, types.Integer, types.Type)
def call_kernel(builder: Any, code: Operand, struct: Operand) -> Any:
    """What it gives, or `FAILED` if it raises. The caller is compiled once for all such kernels."""
    convention, kinds = struct.context.call_conv, [struct.kind]
    pointer = convention.get_function_type(types.int64, kinds).as_pointer()
    function = builder.inttoptr(code.word, pointer)
    status, result = convention.call_function(builder, function, types.int64, kinds, [struct.value])
    return builder.select(status.is_error, WORD(FAILED), result)


def paged_zeros(length: int, dtype: Any) -> NDArray[Any]:
    """They start on a cache line. Many lie on huge pages, if possible, which spares page faults."""
    size = length * np.dtype(dtype).itemsize
    if size >= _HUGE_PAGE // 8 and hasattr(mmap, "MADV_HUGEPAGE"):
        with suppress(OSError):
            pages = mmap.mmap(-1, size + -size % _HUGE_PAGE, mmap.MAP_PRIVATE)
            pages.madvise(mmap.MADV_HUGEPAGE)
            return np.frombuffer(pages, dtype, length)
    return np.frombuffer(aligned(size // 8 + 1).data, dtype, length)


@instruction(types.none, ArrayType, types.Integer)
def prefetch(builder: Any, array: Operand, index: Operand) -> None:
    place = builder.bitcast(address(array, index.word), cgutils.voidptr_t)
    for_reading, to_keep, of_data = map(cgutils.int32_t, (0, 3, 1))
    call(builder, "llvm.prefetch.p0", ir.VoidType(), place, for_reading, to_keep, of_data)
