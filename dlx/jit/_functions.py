"""The functions that kernels call. numba gets them only when it compiles, while a search waits."""

import functools
import importlib
import logging
import os
import threading
from collections.abc import Callable, Iterable
from types import MethodType
from typing import Any, TypeVar, cast
from weakref import WeakSet

Function = TypeVar("Function", bound=Callable[..., Any])

ENABLED = os.environ.get("NUMBA_DISABLE_JIT", "0") in ("", "0")
"""False under NUMBA_DISABLE_JIT, where a kernel is a plain function."""

_log = logging.getLogger("dlx")
_interrupted = WeakSet[threading.Thread]()


class KnownToNumba:
    """numba asks any object that it does not know for its `_numba_type_`."""

    @property
    def _numba_type_(self) -> Any:
        return compiler().type_of(self)


class Declared(KnownToNumba):
    def __init__(self, function: Callable[..., Any], **options: Any):
        functools.update_wrapper(self, function)
        self.py_func, self.options = function, options

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self.py_func(*args, **keywords)

    def __get__(self, instance: object, _: object = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __reduce__(self) -> str:
        return self.py_func.__qualname__


class Routine(Declared):
    """numba compiles its body."""


class Intrinsic(Declared):
    """`_compiler` emits its instructions. A body, if it has one, is for Python."""


def routine(function: Function, **options: Any) -> Function:
    """Returns `function` as a helper that kernels call, compiled with numba's `options`.

    >>> dlx.jit.routine(lambda number: 2 * number)(21)  # from Python it runs uncompiled
    42
    """
    return cast(Function, Routine(function, **options)) if ENABLED else function


def inline(function: Function, **options: Any) -> Function:
    """Returns `function` as a `routine`, with its `options`, that is copied into each caller.

    >>> dlx.jit.inline(lambda number: 2 * number)(21)
    42
    """
    return routine(function, forceinline=True, **options)


def intrinsic(function: Function) -> Function:
    return cast(Function, Intrinsic(function))


def compiler() -> Any:
    """The half of this package that imports numba. It knows this half, so it is found by name."""
    return importlib.import_module("dlx.jit._compiler")


@functools.cache
def announce() -> None:
    _log.info("compiling a search kernel; later runs take it from the cache")


def interrupt_compiling(threads: Iterable[threading.Thread]) -> None:
    """Pass Ctrl-C on to threads that it does not reach. It ends them only while they compile."""
    _interrupted.update(threads)


def check() -> None:
    if threading.current_thread() in _interrupted:
        raise KeyboardInterrupt
