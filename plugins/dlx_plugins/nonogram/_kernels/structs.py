"""A struct that kernels share with Python, passed as one pointer.

A tuple of thirty numba arrays would serve too, but it is copied into every call, and makes the
kernels several times slower to compile.
"""

import functools
import operator
from typing import Annotated, Any, NamedTuple, get_type_hints

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, lower_builtin, models, register_model, type_callable, unbox
from numpy.typing import NDArray

from dlx_plugins.nonogram._kernels.masks import Mask, MaskType

Constant = Annotated[int, "no kernel changes it"]
Numbers = NDArray[np.int64]
Reals = NDArray[np.float64]
Masks = NDArray[Mask]

_WORD = ir.IntType(64)


class Struct:
    """Subclasses declare fields: `int`, `Constant`, `Numbers`, `Reals` or `Masks`.

    Numbers start at 0. In a kernel an array has only `len` and indices from 0 up, and `nothing` is
    the empty mask. Kernels are compiled anew for each value of the `folded` constants.
    """

    nothing: Mask

    def __init__(self, mask_bits: int, **folded: int):
        layout: type = type(self)
        fields = _fields(layout)
        table = np.zeros(2 * len(fields), np.int64)  # a number, or an address and a length
        kind = _struct_type(layout, mask_bits, tuple(folded.items()))
        vars(self).update(
            _fields=fields, _table=table.data, _address=table.ctypes.data, _numba_type_=kind
        )

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._fields:
            raise AttributeError(name)
        return self._table[self._fields[name].slot]

    def __setattr__(self, name: str, value: Any) -> None:
        slot = self._fields[name].slot
        if isinstance(value, np.ndarray):
            vars(self)[name] = value
            self._table[slot], self._table[slot + 1] = value.ctypes.data, len(value)
        else:
            self._table[slot] = value


class _Field(NamedTuple):
    slot: int
    hint: Any


@functools.cache
def _fields(layout: type) -> dict[str, _Field]:
    hints = get_type_hints(layout, include_extras=True)
    return {name: _Field(2 * index, hint) for index, (name, hint) in enumerate(hints.items())}


class _StructType(types.Type):  # type: ignore[misc]
    def __init__(self, layout: type, mask_bits: int, folded: tuple[tuple[str, int], ...]):
        self.layout, self.mask_bits, self.folded = layout, mask_bits, dict(folded)
        super().__init__(f"{layout.__name__}{mask_bits}{folded}")


_struct_type = functools.cache(_StructType)


class _ArrayType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any):
        self.element = element
        super().__init__(f"field of {element}")


@register_model(_StructType)
@register_model(_ArrayType)
class _PointerIntoTable(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any):
        super().__init__(manager, kind, _WORD.as_pointer())


@unbox(_StructType)  # type: ignore[untyped-decorator]
def _unbox(_: Any, struct: Any, c: Any) -> Any:
    address = c.pyapi.object_getattr_string(struct, "_address")
    pointer = c.builder.bitcast(c.pyapi.long_as_voidptr(address), _WORD.as_pointer())
    c.pyapi.decref(address)
    return NativeValue(pointer)


def _field_type(kind: _StructType, name: str) -> Any:
    mask, hint = MaskType(kind.mask_bits), _fields(kind.layout)[name].hint
    elements = {Numbers: types.int64, Reals: types.float64, Masks: mask}
    if hint in elements:
        return _ArrayType(elements[hint])
    return mask if name == "nothing" else types.int64


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = _StructType

    def generic_resolve(self, kind: _StructType, name: str) -> Any:
        return _field_type(kind, name)


def _load_constant(builder: Any, pointer: Any) -> Any:
    value = builder.load(pointer)
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _get_field(_: Any, builder: Any, kind: _StructType, table: Any, name: str) -> Any:
    slot, hint = _fields(kind.layout)[name]
    if name == "nothing":
        return ir.IntType(kind.mask_bits)(0)
    if name in kind.folded:
        return _WORD(kind.folded[name])
    pointer = builder.gep(table, [_WORD(slot)])
    if hint == Constant:
        return _load_constant(builder, pointer)
    return builder.load(pointer) if hint is int else pointer


def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    kind, given = signature.args
    pointer = builder.gep(args[0], [_WORD(_fields(kind.layout)[name].slot)])
    builder.store(context.cast(builder, args[1], given, types.int64), pointer)


def _length(_: Any, builder: Any, __: Any, args: Any) -> Any:
    return _load_constant(builder, builder.gep(args[0], [_WORD(1)]))


def _element(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    index = context.cast(builder, args[1], signature.args[1], types.int64)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, index, _length(context, builder, signature, args))
    pointer = context.get_value_type(signature.args[0].element).as_pointer()
    return builder.gep(builder.inttoptr(_load_constant(builder, args[0]), pointer), [index])


def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(_element(context, builder, signature, args), align=8)


def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    value = context.cast(builder, args[2], signature.args[2], signature.args[0].element)
    builder.store(value, _element(context, builder, signature, args), align=8)
    return context.get_dummy_value()


def _if_array(array: Any, result: Any) -> Any:
    return (result or array.element) if isinstance(array, _ArrayType) else None


lower_getattr_generic(_StructType)(_get_field)
lower_setattr_generic(_StructType)(_set_field)
type_callable(len)(lambda _: lambda array: _if_array(array, types.int64))
type_callable(operator.getitem)(lambda _: lambda array, index: _if_array(array, None))
type_callable(operator.setitem)(lambda _: lambda array, index, value: _if_array(array, types.none))
lower_builtin(len, _ArrayType)(_length)
lower_builtin(operator.getitem, _ArrayType, types.Integer)(_get_item)
lower_builtin(operator.setitem, _ArrayType, types.Integer, types.Any)(_set_item)
