"""Calling a kernel's object file, by numba's convention but without numba.

The function takes a place for its result, a place for an exception, and then the arguments.
"""

import ctypes
from typing import Any, cast

import numpy as np

from dlx.jit._loading import load
from dlx.jit._structs import Layout, Struct

Kinds = tuple[Layout | type, ...]
"""Of a call's arguments. Each combination is compiled apart."""

ENTRY = "kernel"
NEEDS_NUMBA = b""
"""Stored in place of an object, so that the attempt is not repeated."""

NO_RESULT = "V"
_RETURNED, _RETURNED_NONE = 0, -2
_C_TYPES: dict[object, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}
_NUMPY_TYPES: dict[type, type] = {np.int64: int, np.float64: float, np.bool_: bool}


def kind_of(argument: Any) -> Layout | type:
    if isinstance(argument, Struct):
        return cast(Layout, argument._layout)
    kind = type(argument)
    if kind is int and not -(2**63) <= argument < 2**63:  # ctypes would cut it short
        return object
    return _NUMPY_TYPES.get(kind, kind)


def is_plain(kinds: Kinds) -> bool:
    """Whether they are structs, at least one, and numbers."""
    others = [kind for kind in kinds if not isinstance(kind, Layout)]
    return len(others) < len(kinds) and all(kind in _C_TYPES for kind in others)


class _Exception(ctypes.Structure):
    _fields_ = (("pickled", ctypes.c_void_p), ("length", ctypes.c_int32))


class Code:
    """`content` is numpy's letter for the type of the result, and then the object file."""

    def __init__(self, content: bytes, kinds: Kinds):
        self._owner, self.address = load(content[1:], ENTRY)
        letter = chr(content[0])
        result = np.ctypeslib.as_ctypes_type(int if letter == NO_RESULT else letter)
        self._result: Any = result
        places = ctypes.POINTER(result), ctypes.POINTER(ctypes.c_void_p)
        arguments = [_C_TYPES.get(kind, ctypes.c_void_p) for kind in kinds]
        self._function = ctypes.CFUNCTYPE(ctypes.c_int32, *places, *arguments)(self.address)
        self._has_result = letter != NO_RESULT

    def __call__(self, *args: Any) -> Any:
        result, exception = self._result(), ctypes.c_void_p()
        status = self._function(result, exception, *args)
        if status not in (_RETURNED, _RETURNED_NONE):
            raise _raised(exception.value)
        return result.value if self._has_result else None


def _raised(address: int | None) -> Any:
    import pickle

    if address is None:
        return RuntimeError("a kernel failed, and gave no reason")
    exception = _Exception.from_address(address)
    kind, args, _ = pickle.loads(ctypes.string_at(exception.pickled, exception.length))
    return kind(*args)
