"""What vectors compile to."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from dlx.jit import lanes as vectors
from dlx.jit._compiler.llvm import WORD, Operand, Primitive, call, instruction, like_first, resized
from dlx.jit._compiler.structs import ArrayType, address, apart
from dlx.jit.lanes import LANES

VECTOR_BITS = "dlx.vector_bits"
"""A constant that `objects` sets for each target, so that numba's work serves them all."""

_INDEX = ir.IntType(32)
_BITS = ir.VectorType(ir.IntType(1), LANES)


class _LanesType(Primitive):
    def __init__(self, bitwidth: int):
        self.bitwidth = bitwidth
        super().__init__(f"lanes{bitwidth}")

    def llvm(self) -> Any:
        return ir.VectorType(ir.IntType(self.bitwidth), LANES)


_WORDS, _Int = _LanesType(64), types.Integer


def _spread(builder: Any, word: Any, like: Any) -> Any:
    element = resized(builder, word, like.element.width)
    first = builder.insert_element(like(None), element, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))


def _to_mask(builder: Any, bits: Operand) -> Any:
    return builder.bitcast(resized(builder, bits.word, LANES), _BITS)


def _vector_at(array: Operand, index: Any, kind: Any) -> Any:
    return array.builder.bitcast(address(array, index, kind.count), kind.as_pointer())


@instruction(vectors.splat, _WORDS, _Int)
def _splat(builder: Any, word: Operand) -> Any:
    return _spread(builder, word.word, _WORDS.llvm())


@instruction(vectors.load, lambda array, _: _LanesType(array.element.bitwidth), ArrayType, _Int)
def _load(builder: Any, array: Operand, index: Operand) -> Any:
    kind = _LanesType(array.kind.element.bitwidth).llvm()
    return apart(builder.load(_vector_at(array, index.word, kind), align=4))


@instruction(vectors.store, types.none, ArrayType, _Int, _LanesType)
def _store(builder: Any, array: Operand, index: Operand, lanes: Operand) -> None:
    apart(builder.store(lanes.value, _vector_at(array, index.word, lanes.value.type), align=4))


@instruction(vectors.store_selected, types.none, ArrayType, _Int, _LanesType, _Int)
def _store_selected(
    builder: Any, array: Operand, index: Operand, words: Operand, bits: Operand
) -> None:
    """Without AVX-512, LLVM's own instruction branches on every lane."""
    width = builder.load(_vector_bits(builder.module))
    with builder.if_else(builder.icmp_signed("==", width, WORD(512))) as (wide, narrow):
        with wide:
            name = f"llvm.masked.compressstore.v{LANES}i64"
            place = address(array, index.word, LANES)
            call(builder, name, ir.VoidType(), words.value, place, _to_mask(builder, bits))
        with narrow, builder.if_else(builder.icmp_signed("==", width, WORD(256))) as branches:
            for branch, step in zip(branches, (4, 1), strict=True):
                with branch:
                    _store_in_steps(array, index.word, words.value, bits.word, step)


def _vector_bits(module: Any) -> Any:
    if VECTOR_BITS not in module.globals:
        width = ir.GlobalVariable(module, WORD, VECTOR_BITS)
        width.linkage, width.global_constant, width.initializer = "linkonce_odr", True, WORD(0)
    return module.globals[VECTOR_BITS]


def _store_in_steps(array: Operand, at: Any, words: Any, bits: Any, step: int) -> None:
    builder = array.builder
    for first in range(0, LANES, step):
        chosen = builder.and_(builder.lshr(bits, WORD(first)), WORD((1 << step) - 1))
        picks = ir.VectorType(_INDEX, step)(list(range(first, first + step)))
        some = builder.shuffle_vector(words, words, picks)
        some = _packed(builder, some, chosen) if step > 1 else some
        apart(builder.store(some, _vector_at(array, at, some.type), align=4))
        at = builder.add(at, builder.ctpop(chosen))


def _packed(builder: Any, four: Any, chosen: Any) -> Any:
    """The chosen of four words, moved to the front by one of AVX2's permutations."""
    halves = ir.VectorType(_INDEX, 8)
    orders = [sorted(range(8), key=lambda half: ~bits >> half // 2 & 1) for bits in range(16)]
    table = ir.ArrayType(halves, 16)([halves(order) for order in orders])
    rows = cgutils.global_constant(builder, "packing_orders", table)
    order = builder.load(builder.gep(rows, [WORD(0), chosen]), align=4)
    moved = call(builder, "llvm.x86.avx2.permd", halves, builder.bitcast(four, halves), order)
    return builder.bitcast(moved, four.type)


@instruction(vectors.popcounts, _WORDS, _LanesType)
def _popcounts(builder: Any, words: Operand) -> Any:
    return call(builder, f"llvm.ctpop.v{LANES}i64", words.value.type, words.value)


@instruction(vectors.logarithms, like_first, _LanesType)
def _logarithms(builder: Any, lanes: Operand) -> Any:
    floats = builder.sitofp(lanes.value, ir.VectorType(ir.FloatType(), LANES))
    return builder.bitcast(floats, lanes.value.type)


@instruction(vectors.minimum, like_first, _LanesType, _LanesType)
def _minimum(builder: Any, first: Operand, second: Operand) -> Any:
    is_less = builder.icmp_signed("<", first.value, second.value)
    return builder.select(is_less, first.value, second.value)


@instruction(operator.invert, like_first, _LanesType)
def _invert(builder: Any, lanes: Operand) -> Any:
    return builder.xor(lanes.value, lanes.value.type([-1] * LANES))


@instruction(vectors.where, _WORDS, _Int, _LanesType, _LanesType)
def _where(builder: Any, bits: Operand, chosen: Operand, other: Operand) -> Any:
    return builder.select(_to_mask(builder, bits), chosen.value, other.value)


@instruction(vectors.nonzero, types.int64, _LanesType)
def _nonzero(builder: Any, lanes: Operand) -> Any:
    mask = builder.icmp_signed("!=", lanes.value, lanes.value.type(None))
    return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), WORD)


def _reduce(operation: str, builder: Any, lanes: Operand) -> Any:
    element = lanes.value.type.element
    name = f"llvm.vector.reduce.{operation}.v{LANES}i{element.width}"
    return builder.sext(call(builder, name, element, lanes.value), WORD)


instruction(vectors.least, types.int64, _LanesType)(partial(_reduce, "smin"))
instruction(vectors.total, types.int64, _LanesType)(partial(_reduce, "add"))


def _define(symbol: Any, emit: Callable[..., Any]) -> None:
    @instruction(symbol, like_first, _LanesType, types.Type)
    def apply(builder: Any, left: Operand, right: Operand) -> Any:
        if isinstance(right.kind, _LanesType):
            return emit(builder, left.value, right.value)
        return emit(builder, left.value, _spread(builder, right.word, left.value.type))


_define(operator.and_, ir.IRBuilder.and_)
_define(operator.or_, ir.IRBuilder.or_)
_define(operator.add, ir.IRBuilder.add)
_define(operator.sub, ir.IRBuilder.sub)
_define(operator.lshift, ir.IRBuilder.shl)
