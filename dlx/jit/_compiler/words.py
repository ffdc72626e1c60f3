"""What the operations on words and on addresses compile to."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from dlx.jit import words
from dlx.jit._compiler.llvm import WORD, Operand, call, instruction, resized
from dlx.jit._compiler.masks import MaskType
from dlx.jit._compiler.structs import ArrayType, address


def _bits(word: Operand) -> Any:
    return word.value if isinstance(word.kind, MaskType) else word.word


@instruction(words.popcount, types.int64, types.Integer)
@instruction(words.popcount, types.int64, MaskType)
def _popcount(builder: Any, word: Operand) -> Any:
    return resized(builder, builder.ctpop(_bits(word)), 64)


@instruction(words.trailing_zeros, types.int64, types.Integer)
@instruction(words.trailing_zeros, types.int64, MaskType)
def _trailing_zeros(builder: Any, word: Operand) -> Any:
    return resized(builder, builder.cttz(_bits(word), cgutils.false_bit), 64)


@instruction(words.without_lowest, types.int64, types.Integer)
def _without_lowest(builder: Any, word: Operand) -> Any:
    return builder.and_(word.word, builder.sub(word.word, WORD(1)))


@instruction(words.first_bits, types.int64, types.Integer)
def _first_bits(builder: Any, count: Operand) -> Any:
    some = builder.not_(builder.shl(WORD(-1), builder.and_(count.word, WORD(63))))
    return builder.select(builder.icmp_signed(">", count.word, WORD(63)), WORD(-1), some)


@instruction(words.mix, types.int64, types.Integer, types.Integer)
def _mix(builder: Any, seed: Operand, value: Operand) -> Any:
    state, word = seed.word, value.word
    for multiplier in (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93):
        word = builder.mul(builder.xor(state, word), WORD(multiplier))
        state = builder.lshr(word, WORD(32))
    return builder.lshr(builder.xor(state, word), WORD(1))


@instruction(words.product_bits, types.int64, types.Integer, types.Integer, types.Integer)
def _product_bits(builder: Any, *operands: Operand) -> Any:
    first, second, start = (builder.zext(each.word, ir.IntType(128)) for each in operands)
    return builder.trunc(builder.lshr(builder.mul(first, second), start), WORD)


def _type_like(given: Any, model: Any) -> Any:
    def form(kind: Any) -> Any:
        if isinstance(kind, types.BaseTuple):
            return [*map(form, kind)]
        return isinstance(kind, types.Integer | types.Boolean)

    return model if form(given) == form(model) else None


@instruction(words.signed_like, _type_like, types.Type, types.Type)
def _signed_like(_: Any, given: Operand, model: Operand) -> Any:
    return given.as_type(model.kind)


@instruction(words.call_kernel, types.int64, types.Integer, types.Type)
def _call_kernel(builder: Any, code: Operand, struct: Operand) -> Any:
    convention, kinds = struct.context.call_conv, [struct.kind]
    pointer = convention.get_function_type(types.int64, kinds).as_pointer()
    function = builder.inttoptr(code.word, pointer)
    status, result = convention.call_function(builder, function, types.int64, kinds, [struct.value])
    return builder.select(status.is_error, WORD(words.FAILED), result)


@instruction(words.fetch_add, types.int64, ArrayType, types.Integer, types.Integer)
def _fetch_add(builder: Any, array: Operand, index: Operand, amount: Operand) -> Any:
    return builder.atomic_rmw("add", address(array, index.word), amount.word, "seq_cst")


@instruction(words.exchange, types.int64, ArrayType, types.Integer, types.Integer)
def _exchange(builder: Any, array: Operand, index: Operand, value: Operand) -> Any:
    return builder.atomic_rmw("xchg", address(array, index.word), value.word, "seq_cst")


@instruction(words.prefetch, types.none, ArrayType, types.Integer)
def _prefetch(builder: Any, array: Operand, index: Operand) -> None:
    place = builder.bitcast(address(array, index.word), cgutils.voidptr_t)
    for_reading, to_keep, of_data = map(cgutils.int32_t, (0, 3, 1))
    call(builder, "llvm.prefetch.p0", ir.VoidType(), place, for_reading, to_keep, of_data)
