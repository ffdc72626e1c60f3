"""Bit masks as wide as a line needs, for use inside kernels.

A mask is one of LLVM's integers of 64, 128, ... bits, so one line solver serves every width: it is
a register for short lines, and LLVM writes the carries between words for long ones. The width is
part of the state's type, so a kernel is compiled for each width that it meets.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Mask = Any
"""Supports `&`, `|`, `^`, `+`, `-`, `==`, `!=`, and shifts by less than its width."""


@functools.cache
def mask_dtype(longest_line: int) -> np.dtype[np.void]:
    """The array element for lines of this length, with a bit to spare for the line's far end."""
    return np.dtype([("words", np.uint64, (1 << (longest_line // 64).bit_length(),))])


class MaskType(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int):
        self.bits = bits
        super().__init__(f"mask{bits}")


@register_model(MaskType)
class _MaskModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: MaskType):
        super().__init__(manager, kind, ir.IntType(kind.bits))


def _intrinsic(typer: Callable[..., Any]) -> Callable[..., Any]:
    compiled: Callable[..., Any] = intrinsic(typer)
    return compiled


def _resized(builder: Any, value: Any, bits: int) -> Any:
    return (builder.zext if value.type.width < bits else builder.trunc)(value, ir.IntType(bits))


@_intrinsic
def count(_: Any, mask: Any) -> Any:
    """The number of ones."""
    return types.int64(mask), lambda _, b, __, args: _resized(b, b.ctpop(args[0]), 64)


@_intrinsic
def lowest(_: Any, mask: Any) -> Any:
    """The index of the lowest one."""

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return _resized(builder, builder.cttz(args[0], cgutils.false_bit), 64)

    return types.int64(mask), emit


@_intrinsic
def mirror(_: Any, mask: Any, last: Any) -> Any:
    """Bits 0 to `last` in reverse order."""

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        unused = builder.sub(args[1].type(mask.bits - 1), args[1])
        return builder.lshr(builder.bitreverse(args[0]), _resized(builder, unused, mask.bits))

    return mask(mask, types.int64), emit


@_intrinsic
def folded(_: Any, mask: Any) -> Any:
    """A uint64 that depends on every word of the mask, for hashing."""

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        total = _resized(builder, args[0], 64)
        for shift in range(64, mask.bits, 64):
            word = _resized(builder, builder.lshr(args[0], args[0].type(shift)), 64)
            total = builder.add(builder.mul(total, total.type(0x2545F4914F6CDD1D)), word)
        return total

    return types.uint64(mask), emit


def _define(operation: Any, emit: Callable[..., Any], result: Any = None) -> None:
    """Give masks a binary operator. Its right side may be a mask or a number that is 0 or more."""

    def typer(left: Any, right: Any) -> Any:
        return (result or left) if isinstance(left, MaskType) else None

    def lower(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return emit(builder, args[0], _resized(builder, args[1], args[0].type.width))

    type_callable(operation)(lambda _: typer)
    for right in (MaskType, types.Integer, types.Boolean):
        lower_builtin(operation, MaskType, right)(lower)


for _name, _emit in {
    "and": ir.IRBuilder.and_,
    "or": ir.IRBuilder.or_,
    "xor": ir.IRBuilder.xor,
    "add": ir.IRBuilder.add,
    "sub": ir.IRBuilder.sub,
    "lshift": ir.IRBuilder.shl,
    "rshift": ir.IRBuilder.lshr,
}.items():
    _define(getattr(operator, f"__{_name}__"), _emit)
    _define(getattr(operator, f"__i{_name}__"), _emit)
_define(operator.eq, lambda builder, a, b: builder.icmp_unsigned("==", a, b), types.boolean)
_define(operator.ne, lambda builder, a, b: builder.icmp_unsigned("!=", a, b), types.boolean)
