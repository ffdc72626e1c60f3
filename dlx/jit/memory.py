"""Working with addresses: calling a kernel by its own, and fetching an element ahead of need."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from dlx.jit._llvm import WORD, Operand, call, instruction
from dlx.jit._structs import ArrayType, address

FAILED = -1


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


@instruction(types.none, ArrayType, types.Integer)
def prefetch(builder: Any, array: Operand, index: Operand) -> None:
    place = builder.bitcast(address(array, index.word), cgutils.voidptr_t)
    for_reading, to_keep, of_data = map(cgutils.int32_t, (0, 3, 1))
    call(builder, "llvm.prefetch.p0", ir.VoidType(), place, for_reading, to_keep, of_data)
