"""A name for all that a kernel is made of: its code, its constants, and those of all that it calls.

numba takes every global and every variable of a closure for a constant. Only the kinds of value
that are listed here are understood. A kernel that reads any other has no fingerprint, and so is
neither stored nor shared.
"""

import enum
import functools
import opcode
import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import source_hash
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from dlx.jit._functions import Intrinsic, Routine
from dlx.jit._structs import Layout

_LITERALS = (type(None), type(...), bool, int, float, complex, str, bytes, slice, range)
_LIBRARIES = ("builtins", "math", "cmath", "operator", "_operator", "random", "numpy", "numba")
_SETTINGS = ("NUMBA_BOUNDSCHECK", "NUMBA_OPT")
_LOAD_GLOBAL = opcode.opmap["LOAD_GLOBAL"]


def fingerprint(*values: Any) -> str | None:
    """Of kernels, routines, and what they may read."""
    recipe = Recipe(values)
    settings = EXTENSION_SUFFIXES[0], _dialect(), *map(os.environ.get, _SETTINGS)
    return source_hash(repr((recipe.parts, settings)).encode()).hex() if recipe.is_whole else None


class Recipe:
    """Functions and modules may refer to each other in circles, so each is known by a number."""

    def __init__(self, values: tuple[Any, ...]):
        self.is_whole = True
        self.functions: list[Any] = []
        self._modules: list[ModuleType] = []
        self._names: set[str] = set()
        self.parts = [self._describe(values)]
        described, read = 0, set[tuple[int, str]]()
        while True:
            for function in self.functions[described:]:
                self.parts.append(self._function(function))
                described += 1
            # A module may be passed around, so any name in any of the code may be read from it.
            wanted = {
                (number, name)
                for number, module in enumerate(self._modules)
                for name in self._names & vars(module).keys()
            }
            for number, name in sorted(wanted - read):
                self.parts.append((number, name, self._describe(vars(self._modules[number])[name])))
            if wanted == read and described == len(self.functions):
                return
            read = wanted

    def _describe(self, value: Any) -> Any:
        kind = type(value)
        if kind in _LITERALS:
            self._names.update([value] if kind is str else ())  # as in getattr(module, "name")
            return value
        if kind is tuple:
            return tuple(map(self._describe, value))
        if kind is CodeType:
            return self._code(value)
        if kind is Intrinsic:
            return ["intrinsic", value.__module__, value.__name__]
        if kind is Layout:
            return ["struct", value.description]
        if isinstance(value, Routine) or kind.__name__ == "CPUDispatcher":
            return ["function", _number_in(self.functions, value)]
        return self._rare(value, kind)

    def _rare(self, value: Any, kind: type) -> Any:
        if kind is ModuleType and _is_fixed(value.__name__):
            return ["library", value.__name__]
        if kind is ModuleType and "__getattr__" not in vars(value):
            return ["module", _number_in(self._modules, value)]
        if (kind is np.ndarray or isinstance(value, np.generic)) and not value.dtype.hasobject:
            return [kind, value.dtype, value.shape, value.strides, source_hash(value.tobytes())]
        if kind is frozenset:
            return ["set", sorted(repr(self._describe(each)) for each in value)]
        if isinstance(value, enum.Enum):
            return [self._describe(kind), value.name, self._describe(value.value)]
        if isinstance(value, enum.EnumType):
            members: Any = value.__members__.items()
            values = tuple((name, member.value) for name, member in members)
            return ["enum", issubclass(value, int), value.__qualname__, self._describe(values)]
        if _is_named_tuple(kind):
            return [self._describe(kind), self._describe(tuple(value))]
        if _is_named_tuple(value):
            defaults = tuple(value._field_defaults.items())
            return ["named tuple", value.__qualname__, value._fields, self._describe(defaults)]
        if isinstance(value, np.dtype) or kind.__module__ == "numba.core.types.scalars":
            return ["type", kind, value]
        if name := _lasting_name(value):
            return ["library", name]
        self.is_whole = False
        return None

    def _function(self, declared: Any) -> Any:
        function: FunctionType = declared.py_func
        if isinstance(declared, Routine):
            options = declared.options
        else:  # one of numba's, which may have been given types
            types = declared.locals, declared._can_compile or declared.nopython_signatures
            options = {**declared.targetoptions, "types": repr(types)}
        space, names = function.__globals__, globals_read(function.__code__)
        try:
            cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
        except ValueError:  # a variable that is not set yet
            cells = (object(),)
        named = options, function.__kwdefaults__ or {}, {n: space[n] for n in names if n in space}
        pairs = tuple(tuple(sorted(each.items())) for each in named)
        return self._describe((function.__code__, function.__defaults__, cells, pairs))

    def _code(self, code: CodeType) -> Any:
        self._names.update(code.co_names)
        shape = code.co_argcount, code.co_kwonlyargcount, code.co_flags, code.co_exceptiontable
        names = code.co_names, code.co_varnames, code.co_cellvars, code.co_freevars
        return [code.co_code, shape, names, self._describe(code.co_consts)]


def globals_read(code: CodeType) -> set[str]:
    """`dis` would take longer than loading the kernel does."""
    if len(code.co_names) > 127:  # their numbers then take more than a byte
        names = set(code.co_names)
    else:
        steps = zip(code.co_code[::2], code.co_code[1::2], strict=True)
        names = {code.co_names[number >> 1] for step, number in steps if step == _LOAD_GLOBAL}
    return names.union(*(globals_read(each) for each in code.co_consts if type(each) is CodeType))


def _number_in(known: list[Any], value: Any) -> int:
    if value not in known:
        known.append(value)
    return known.index(value)


def _is_named_tuple(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, tuple) and hasattr(kind, "_fields")


def _is_fixed(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES or module == "dlx" or module.startswith("dlx.jit")


def _lasting_name(value: Any) -> str | None:
    """Of a library's function or class, or of an exception: it means the same in every process."""
    module = "numpy" if isinstance(value, np.ufunc) else str(getattr(value, "__module__", None))
    name = str(getattr(value, "__name__", None))
    if getattr(sys.modules.get(module), name, None) is not value:
        return None
    if _is_fixed(module):
        return f"{module.partition('.')[0]}.{name}"
    is_exception = isinstance(value, type) and issubclass(value, BaseException)
    return f"{module}.{name}" if is_exception and module != "__main__" else None


@functools.cache
def _dialect() -> bytes:
    """This package's source decides what fields and vectors compile to."""
    content, here = b"", os.path.dirname(__file__)
    for folder in here, os.path.join(here, "_compiler"):
        for name in sorted(name for name in os.listdir(folder) if name.endswith(".py")):
            with open(os.path.join(folder, name), "rb") as file:
                content += file.read()
    return source_hash(content)
