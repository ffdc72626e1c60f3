"""The one layer over LLVM: functions and operators that emit their own instructions."""

import inspect
from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model, type_callable

WORD = ir.IntType(64)


class Primitive(types.Type):  # type: ignore[misc]
    """A numba type that is one LLVM value: a pointer, unless a subclass says otherwise."""

    def llvm(self) -> Any:
        return WORD.as_pointer()

    def __init_subclass__(cls) -> None:
        register_model(cls)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.llvm()))


class Operand:
    """An argument of an instruction: its numba type and its LLVM value."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any):
        self.context, self.builder, self.kind, self.value = context, builder, kind, value

    def as_type(self, kind: Any) -> Any:
        return self.context.cast(self.builder, self.value, self.kind, kind)

    @property
    def word(self) -> Any:
        return self.as_type(types.int64)


def instruction(
    symbol: Any, result: Any, *operands: Any
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Define an intrinsic, operator or builtin by a function of a builder and `Operand`s.

    `operands` are the classes of numba types that it takes. `result` is a type, or a function from
    the operands' types to one.
    """
    symbol = getattr(symbol, "py_func", symbol)

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        def typer(*given: Any) -> Any:
            if not all(map(isinstance, given, operands)):
                return None
            return result if isinstance(result, types.Type) else result(*given)

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            pairs = zip(signature.args, values, strict=True)
            emitted = emit(builder, *(Operand(context, builder, *pair) for pair in pairs))
            return context.get_dummy_value() if emitted is None else emitted

        names = [inspect.Parameter(f"_{k}", 1) for k in range(len(operands))]  # type: ignore[arg-type]
        cast(Any, typer).__signature__ = inspect.Signature(names)
        type_callable(symbol)(lambda _: typer)
        lower_builtin(symbol, *operands)(lower)
        return emit

    return define


def like_first(first: Any, *_: Any) -> Any:
    return first


def call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    """Call one of LLVM's intrinsics."""
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def resized(builder: Any, value: Any, bits: int) -> Any:
    return (builder.zext if value.type.width < bits else builder.trunc)(value, ir.IntType(bits))
