"""Kernels that need numba to run, as those do that take or make arrays, and their cache.

numba's own cache trusts its files, and overlooks edits to any file but the kernel's.
"""

import pickle
from typing import Any
from weakref import WeakKeyDictionary

import numba
from numba.core import caching, compiler, registry, serialize

from dlx.jit import _functions, _store
from dlx.jit._compiler.helpers import OPTIONS, helper_for
from dlx.jit._fingerprint import Recipe, fingerprint
from dlx.jit._functions import Routine
from dlx.limits import clock

_compiled_as = WeakKeyDictionary[Any, str | None]()


def is_current(kernel: Routine) -> bool:
    """Whether compiling it now gives what its fingerprint says, so that it may be stored.

    A helper that is compiled already holds the globals as they were then.
    """
    functions = Recipe((kernel,)).functions
    for function in functions:
        now = fingerprint(function)
        dispatcher = helper_for(function) if isinstance(function, Routine) else function
        if not dispatcher.overloads and not dispatcher.stats.cache_path:
            _compiled_as[function] = now
        elif _compiled_as.get(function) != now:
            _compiled_as[function] = None
    return all(map(_compiled_as.get, functions))


class KernelDispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    def __init__(self, kernel: Routine):
        super().__init__(kernel.py_func, targetoptions={**OPTIONS, "nogil": True, **kernel.options})
        self._cache = _Cache(kernel)

    def compile(self, signature: Any) -> Any:
        with clock.paused():
            return super().compile(signature)


def address_of(dispatcher: KernelDispatcher) -> int:
    [compiled] = dispatcher.overloads.values()
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


class _Cache(caching.NullCache):  # type: ignore[misc]
    """numba asks for a kernel and, if there is none, compiles and saves it, all under one lock."""

    def __init__(self, kernel: Routine):
        self._kernel = kernel
        self._key: str | None = None

    def load_overload(self, signature: Any, context: Any) -> Any:
        cpu = context.codegen().magic_tuple()
        key = fingerprint(self._kernel, repr(signature), cpu, numba.__version__)
        if content := _store.read(self._kernel.py_func, key):
            try:
                return compiler.CompileResult._rebuild(context, *pickle.loads(content))
            except ImportError:  # it was made of the same functions, in a module of another name
                pass
        _functions.announce()
        self._key = key if is_current(self._kernel) else None
        return None

    def save_overload(self, _: Any, result: Any) -> None:
        if self._key and not result.lifted and not result.library.has_dynamic_globals:
            _store.write(self._kernel.py_func, self._key, serialize.dumps(result._reduce()))
