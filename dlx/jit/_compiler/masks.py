"""What masks compile to."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types

from dlx.jit import masks
from dlx.jit._compiler.llvm import WORD, Operand, Primitive, instruction, like_first, resized


class MaskType(Primitive):
    def __init__(self, bitwidth: int):
        self.bitwidth = bitwidth
        super().__init__(f"mask{bitwidth}")

    def llvm(self) -> Any:
        return ir.IntType(self.bitwidth)


@instruction(masks.mirror, like_first, MaskType, types.Integer)
def _mirror(builder: Any, mask: Operand, last: Operand) -> Any:
    unused = builder.sub(WORD(mask.kind.bitwidth - 1), last.word)
    reverse = builder.bitreverse(mask.value)
    return builder.lshr(reverse, resized(builder, unused, mask.kind.bitwidth))


@instruction(masks.folded, types.uint64, MaskType)
def _folded(builder: Any, mask: Operand) -> Any:
    total = resized(builder, mask.value, 64)
    for shift in range(64, mask.kind.bitwidth, 64):
        word = resized(builder, builder.lshr(mask.value, mask.value.type(shift)), 64)
        total = builder.add(builder.mul(total, WORD(0x2545F4914F6CDD1D)), word)
    return total


def _define(name: str, emit: Callable[..., Any], result: Any = like_first) -> None:
    """Give masks an operator. Its right side may be a mask or a number that is 0 or more."""

    def apply(builder: Any, left: Operand, right: Operand) -> Any:
        return emit(builder, left.value, resized(builder, right.value, left.kind.bitwidth))

    for spelling in (f"__{name}__", f"__i{name}__"):
        if symbol := getattr(operator, spelling, None):
            instruction(symbol, result, MaskType, types.Type)(apply)


_define("and", ir.IRBuilder.and_)
_define("or", ir.IRBuilder.or_)
_define("xor", ir.IRBuilder.xor)
_define("add", ir.IRBuilder.add)
_define("sub", ir.IRBuilder.sub)
_define("lshift", ir.IRBuilder.shl)
_define("rshift", ir.IRBuilder.lshr)
_define("eq", lambda builder, a, b: builder.icmp_unsigned("==", a, b), types.boolean)
_define("ne", lambda builder, a, b: builder.icmp_unsigned("!=", a, b), types.boolean)
