"""Whatever could change a kernel's code changes its fingerprint, or leaves it without one."""

import dis
import enum
import math
import operator
import sys
from collections import namedtuple
from types import CodeType, FunctionType, ModuleType

import numba
import numpy as np
import pytest

import dlx
from dlx._precompiling import exercises
from dlx.jit import fingerprint, routine
from dlx.jit._fingerprint import globals_read
from dlx.space import Compiled


def reading(value):
    return routine(lambda: value)


def module_with(**values):
    module = ModuleType("settings")
    vars(module).update(values)
    return module


def with_default(number):
    return routine(lambda value=number: value)


DIFFERENT = {
    "nesting": lambda k: [((0, 1, 2), (3, 4, 5)), ((0, 1), (2, 3), (4, 5))][k],
    "builtins": lambda k: [min, max][k],
    "operators": lambda k: [operator.add, operator.mul][k],
    "mathematics": lambda k: [math.floor, math.ceil][k],
    "ufuncs": lambda k: [np.minimum, np.maximum][k],
    "types": lambda k: [np.int8, np.int64][k],
    "numba's types": lambda k: [numba.uint8, numba.int64][k],
    "a whole number and a float": lambda k: [1, 1.0][k],
    "a whole number and a truth": lambda k: [1, True][k],
    "zeros": lambda k: [0.0, -0.0][k],
    "scalars' types": lambda k: [np.int8(1), np.uint8(1)][k],
    "shapes": lambda k: np.zeros([(2, 3), (3, 2)][k]),
    "the middle of a long array": lambda k: np.arange(5000) == 2500 + k,
    "an enum's values": lambda k: enum.IntEnum("Rule", {"GOAL": k}),
    "an enum's members": lambda k: list(enum.Enum("Rule", "A B"))[k],
    "fields' names": lambda k: namedtuple("Pair", ["a b", "b a"][k])(1, 2),
    "a class's fields": lambda k: namedtuple("Pair", ["a b", "b a"][k]),
    "a helper's constant": reading,
    "a helper's default": with_default,
    "a helper's options": lambda k: routine(abs_of, error_model=["python", "numpy"][k]),
    "the constant of numba's helper": lambda k: numba.njit(lambda: k),
    "a module's member": lambda k: (module_with(size=k), routine(lambda module: module.size)),
}


def abs_of(number):
    return abs(number)


@pytest.mark.parametrize("make", DIFFERENT.values(), ids=DIFFERENT)
def test_it_tells_apart(make):
    first, other, again = (fingerprint(reading(make(k))) for k in (0, 1, 0))
    assert None not in (first, other)
    assert other != first == again


@pytest.mark.parametrize("value", [[1], {1: 2}, object(), abs_of, np.array([None]), (1, [2])])
def test_what_it_does_not_understand_has_none(value):
    assert fingerprint(reading(value)) is None


def test_it_finds_the_globals_that_dis_does():
    def named(code):
        steps = dis.get_instructions(code)
        inner = (named(each) for each in code.co_consts if isinstance(each, CodeType))
        return {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}.union(*inner)

    modules = [module for name, module in sys.modules.items() if name.startswith("dlx.")]
    members = [getattr(each, "py_func", each) for m in modules for each in vars(m).values()]
    codes = [each.__code__ for each in members if isinstance(each, FunctionType)]
    assert exercises.of_engines.__code__ in codes
    assert all(globals_read(code) == named(code) for code in codes)


def test_a_space_does_not_run_the_kernel_of_one_whose_tuple_is_nested_otherwise():
    def lamps(groups):
        def moves(lit):
            for number in range(len(groups)):
                after = lit
                for lamp in groups[number]:
                    after ^= 1 << lamp
                yield number, after

        return Compiled(0, moves, lambda lit: lit == 0b001111)

    assert dlx.solve(lamps(((0, 1, 2), (3, 4, 5)))) is None
    assert dlx.solve(lamps(((0, 1), (2, 3), (4, 5)))) == (0, 1)


def counting_to(goal, step):
    def moves(number):
        if number < 100:
            yield 0, step(number, 2)

    return Compiled(2, moves, lambda number: number == goal.VALUE)


def test_nor_of_one_with_another_builtin_or_enum():
    far, near = (enum.IntEnum("Goal", {"VALUE": value}) for value in (64, 8))
    spaces = (far, operator.add), (far, operator.mul), (near, operator.mul)
    assert [len(dlx.solve(counting_to(*each))) for each in spaces] == [31, 5, 2]
