"""Kernels: from a call to the machine code for its arguments, which is compiled if none is stored.

A kernel that takes structs and numbers, and needs nothing of numba's at run time, is an object
file. Any other is left to a dispatcher of numba's.
"""

import functools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

from dlx.jit import _store
from dlx.jit._calling import NEEDS_NUMBA, Code, Kinds, is_plain, kind_of
from dlx.jit._fingerprint import fingerprint
from dlx.jit._functions import ENABLED, Function, Routine, compiler
from dlx.jit._store import every_target, host
from dlx.jit._structs import takes_a_struct
from dlx.limits import clock

_wheel: str | None = None  # None except within `for_every_cpu`


def kernel(function: Function, **options: Any) -> Function:
    """Returns `function` as one that is compiled on its first call, with numba's `options`.

    It runs without the GIL, and is cached. If it takes only structs and numbers, later runs do not
    import numba. Where `ENABLED` is false, under NUMBA_DISABLE_JIT=1, it stays a plain function.

    >>> dlx.jit.kernel(lambda number: 2 * number)(21)
    42
    """
    if takes_a_struct(function):  # then it allocates nothing, and needs no runtime
        options = {"_nrt": False, **options}
    return cast(Function, Kernel(function, **options)) if ENABLED else function


class Kernel(Routine):
    def __init__(self, function: Callable[..., Any], **options: Any):
        super().__init__(function, **options)
        self.ready: dict[Kinds, Callable[..., Any]] = {}
        self._lock = threading.Lock()

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        if keywords:
            return self._dispatcher(*args, **keywords)
        kinds = tuple(map(kind_of, args))
        return (self.ready.get(kinds) or self._prepare(kinds))(*args)

    @property
    def address(self) -> int:
        """Of its machine code, once it has been called, always with one kind of struct."""
        [code] = self.ready.values()
        return code.address if isinstance(code, Code) else int(compiler().address_of(code))

    def _prepare(self, kinds: Kinds) -> Callable[..., Any]:
        with self._lock:
            if kinds not in self.ready:
                is_object = is_plain(kinds) and len(kinds) == self.py_func.__code__.co_argcount
                content = self._object(kinds) if is_object else NEEDS_NUMBA
                is_ours = content != NEEDS_NUMBA
                self.ready[kinds] = Code(content, kinds) if is_ours else self._dispatcher
        return self.ready[kinds]

    def _object(self, kinds: Kinds) -> bytes:
        """The host's."""
        key = fingerprint(self, kinds)
        targets = () if _wheel is None else every_target()
        files = {target: key and f"{key}.{target.name}" for target in (host(), *targets)}
        objects = {target: _store.read(self.py_func, file) for target, file in files.items()}
        if missing := [target for target, content in objects.items() if content is None]:
            with clock.paused():
                is_current = compiler().is_current(self)
                objects |= compiler().compile_objects(self, kinds, missing)
            for target in missing if is_current else ():
                _store.write(self.py_func, files[target], objects[target])
        if _wheel and key:
            for target in targets:
                _store.ship(self.py_func, files[target], objects[target], _wheel)
        return cast(bytes, objects[host()])

    @functools.cached_property
    def _dispatcher(self) -> Callable[..., Any]:
        with clock.paused():
            return cast(Callable[..., Any], compiler().KernelDispatcher(self))


@contextmanager
def for_every_cpu(wheel: str = "") -> Iterator[None]:
    """Kernels that are first called within are compiled for every kind of this platform's CPUs.

    They go to the cache, and to their places under the folder `wheel`, if that is given.
    """
    global _wheel
    _wheel = wheel
    try:
        yield
    finally:
        _wheel = None
