"""Compiled kernels on disk. Whatever goes wrong here costs a compilation, and nothing else.

numba's own cache trusts its files, and overlooks edits to any file but the kernel's. Here a file is
named after all that the kernel is made of, and begins with a checksum.
"""

import functools
import hashlib
import logging
import pickle
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import caching, serialize

from dlx._storage import replace_file

_log = logging.getLogger("dlx")


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], options: Mapping[str, Any]):
        super().__init__(function)
        self._options = options

    def load_overload(self, signature: Any, context: Any) -> Any:
        if self._options.get("_nrt", True):
            context.refresh()  # it imports most of numba, which takes longer than most searches
        try:
            content = self._path(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        if content[:32] != _digest(content[32:]):
            return None
        try:
            return self._impl.rebuild(context, pickle.loads(content[32:]))
        except ImportError:  # it was made of the same functions, in a module of another name
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if not self._impl.check_cachable(result):
            return
        content, path = (
            serialize.dumps(self._impl.reduce(result)),
            self._path(signature, result.codegen),
        )
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(path, _digest(content) + content)
        except OSError as error:
            _log.warning("cannot keep a kernel in %s: %s", path.parent, error.strerror)

    def _path(self, signature: Any, codegen: Any) -> Path:
        settings = numba.__version__, numba.config.BOUNDSCHECK, numba.config.OPT, self._options
        recipe = [signature, codegen.magic_tuple(), settings, _dialect()]
        recipe += _ingredients(self._py_func, set())
        name = f"{self._impl.filename_base}.{_digest(repr(recipe).encode()).hex()[:16]}.nbc"
        return Path(self._cache_path, name)


def fingerprint(*functions: Any) -> bytes:
    """It changes with the functions' code, and with any global that they read."""
    return _digest(repr([*_ingredients(functions, set())]).encode())


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


@functools.cache
def _dialect() -> bytes:
    """This package's source decides what fields and vectors compile to."""
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return _digest(b"".join(source.read_bytes() for source in sources))


def _ingredients(value: Any, seen: set[int]) -> Iterator[object]:
    """The code and the constants that a function is made of, and those of all that it calls."""
    value = getattr(value, "py_func", value)
    if isinstance(value, FunctionType):
        if id(value) not in seen:
            seen.add(id(value))
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            for each in (value.__code__, value.__defaults__, *cells, *_globals_of(value)):
                yield from _ingredients(each, seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names
        yield from _ingredients(value.co_consts, seen)
    elif isinstance(value, tuple):
        for each in value:
            yield from _ingredients(each, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, _digest(value.tobytes())
    elif isinstance(value, int | float | complex | str | bytes | np.generic | None):
        yield value


def _globals_of(function: FunctionType) -> Iterator[object]:
    """With those that it reads from a module, as in `settings.SIZE`."""
    names, codes = list[str](), [function.__code__]
    for code in codes:
        names += code.co_names
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    spaces = [function.__globals__]
    for space in spaces:
        for value in (space[name] for name in names if name in space):
            if not isinstance(value, ModuleType):
                yield value
            elif not _is_library(value) and all(vars(value) is not each for each in spaces):
                spaces.append(vars(value))


def _is_library(module: ModuleType) -> bool:
    return module.__name__.partition(".")[0] in ("numpy", "numba")
