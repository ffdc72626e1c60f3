"""What a struct's fields and arrays compile to."""

import functools
import operator
from importlib.util import source_hash
from typing import Any

import numpy as np
from numba import from_dtype
from numba.core import cgutils, types
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, unbox

from dlx.jit._compiler.llvm import WORD, Operand, Primitive, instruction
from dlx.jit._compiler.masks import MaskType
from dlx.jit._structs import Constant, Field, Layout, layout_of


class _StructType(Primitive):
    def __init__(self, layout: Layout):
        # It is pickled with a kernel that numba caches, so it holds types and no classes.
        self.fields = {name: (f.slot, _field_type(layout, f)) for name, f in layout.fields.items()}
        self.variables = {name for name, f in layout.fields.items() if f.hint in (int, float)}
        self.folded = layout.folded
        # The name is the type's identity, so it must change with any field.
        super().__init__(f"{layout.name}_{source_hash(layout.description.encode()).hex()}")


struct_type = functools.cache(_StructType)


def _field_type(layout: Layout, field: Field) -> Any:
    _, hint, dtype = field
    if dtype is not None:
        return ArrayType(MaskType(layout.mask_bits) if dtype is np.void else from_dtype(dtype))
    if hint is np.void:
        return MaskType(layout.mask_bits)
    if hint in (int, Constant, float):
        return types.float64 if hint is float else types.int64
    return struct_type(layout_of(hint, 0, ()))


class ArrayType(Primitive):
    """An array field. Its value points to the field's address and length in the struct."""

    def __init__(self, element: Any):
        self.element = element
        super().__init__(f"field of {element}")


@unbox(_StructType)  # type: ignore[untyped-decorator]
def _unbox(_: Any, struct: Any, c: Any) -> Any:
    address = c.pyapi.object_getattr_string(struct, "_as_parameter_")
    pointer = c.builder.bitcast(c.pyapi.long_as_voidptr(address), WORD.as_pointer())
    c.pyapi.decref(address)
    return NativeValue(pointer)


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = _StructType

    def generic_resolve(self, kind: _StructType, name: str) -> Any:
        return kind.fields[name][1] if name in kind.fields else None


def apart(access: Any, place: str = "elements") -> Any:
    """Tell LLVM that this load or store cannot touch any other place, such as a field."""
    module = access.module
    kind = module.add_metadata([place, module.add_metadata(["dlx"]), WORD(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, WORD(0)]))
    return access


def _load_constant(builder: Any, pointer: Any) -> Any:
    value = builder.load(pointer)
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _place(context: Any, builder: Any, kind: _StructType, table: Any, name: str) -> Any:
    slot, field = kind.fields[name]
    pointer = context.get_value_type(field).as_pointer()
    return builder.bitcast(builder.gep(table, [WORD(slot)]), pointer)


@lower_getattr_generic(_StructType)  # type: ignore[untyped-decorator]
def _get_field(context: Any, builder: Any, kind: _StructType, table: Any, name: str) -> Any:
    slot, field = kind.fields[name]
    if name in kind.folded:
        return WORD(kind.folded[name])
    if isinstance(field, MaskType):  # a lone mask is the empty one, from which others are made
        return field.llvm()(0)
    if isinstance(field, ArrayType):
        return builder.gep(table, [WORD(slot)])
    place = _place(context, builder, kind, table, name)
    is_variable = name in kind.variables
    return apart(builder.load(place), name) if is_variable else _load_constant(builder, place)


@lower_setattr_generic(_StructType)  # type: ignore[untyped-decorator]
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    kind, given = signature.args
    value = context.cast(builder, args[1], given, kind.fields[name][1])
    apart(builder.store(value, _place(context, builder, kind, args[0], name)), name)


@instruction(len, types.int64, ArrayType)
def _length(builder: Any, array: Operand) -> Any:
    return _load_constant(builder, builder.gep(array.value, [WORD(1)]))


def address(array: Operand, index: Any, span: int = 1) -> Any:
    """Of an element. Under NUMBA_BOUNDSCHECK, `span` elements from there must exist."""
    context, builder = array.context, array.builder
    if context.enable_boundscheck:
        for end in (index, builder.add(index, WORD(span - 1))):
            cgutils.do_boundscheck(context, builder, end, _length(builder, array))
    pointer = context.get_data_type(array.kind.element).as_pointer()
    first = _load_constant(builder, builder.bitcast(array.value, pointer.as_pointer()))
    return builder.gep(first, [index], inbounds=True)


def _widened(array: ArrayType, *_: Any) -> Any:
    """Integers of every width are read as int64, so that numba never mixes signs into a float."""
    return types.int64 if isinstance(array.element, types.Integer) else array.element


@instruction(operator.getitem, _widened, ArrayType, types.Integer)
def _get_item(builder: Any, array: Operand, index: Operand) -> Any:
    value = apart(builder.load(address(array, index.word), align=_alignment(array)))
    value = array.context.get_data_as_value(builder, array.kind.element, value)
    return array.context.cast(builder, value, array.kind.element, _widened(array.kind))


@instruction(operator.setitem, types.none, ArrayType, types.Integer, types.Type)
def _set_item(builder: Any, array: Operand, index: Operand, value: Operand) -> None:
    element, place = array.kind.element, address(array, index.word)
    stored = array.context.get_value_as_data(builder, element, value.as_type(element))
    apart(builder.store(stored, place, align=_alignment(array)))


def _alignment(array: Operand) -> int:
    return min(getattr(array.kind.element, "bitwidth", 8) // 8, 8)
