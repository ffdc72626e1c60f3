"""numba, set up the way dlx's own kernels use it. Importing this module imports numba."""

import functools
import logging
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event, types
from numba.extending import intrinsic

from dlx.limits import clock

__all__ = ["inline", "kernel", "popcount", "trailing_zeros"]

Function = TypeVar("Function", bound=Callable[..., Any])

_log = logging.getLogger("dlx")
_kernels: set[object] = set()


def kernel(function: Function, **options: Any) -> Function:
    """Compile `function` on first call, without the GIL, cached on disk where that is possible."""
    function.__qualname__ += _fingerprint(Path(function.__code__.co_filename).parent)
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}
    try:
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # numba found no folder that it can write to
        compiled = numba.njit(**options)(function)
    _kernels.add(compiled)
    return cast(Function, compiled)


def inline(function: Function, **options: Any) -> Function:
    """Compile a helper into the kernels that call it. Python cannot call it."""
    options = {"error_model": "numpy", "no_cfunc_wrapper": True, **options}
    return cast(
        Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **options)(function)
    )


@functools.cache
def _fingerprint(folder: Path) -> str:
    """A suffix for cache files' names, for what numba's own key leaves out.

    numba notices neither an edit to a helper in a neighbouring file nor a switch of bounds checks.
    """
    digest = zlib.crc32(repr(numba.config.BOUNDSCHECK).encode())
    for source in [Path(__file__), *sorted(folder.glob("*.py"))]:
        text = source.read_bytes() if source.is_file() else b""
        if b"jit" in text or b"kernels" in text:
            digest = zlib.crc32(text, digest)
    return f"_{digest:08x}"


class _Compiling(event.Listener):  # type: ignore[misc]
    """Says that a kernel is being compiled, and stops the search clock meanwhile."""

    announced = False

    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"] in _kernels:
            if not self.announced:
                self.announced = True
                _log.info("compiling a search kernel; later runs take it from the cache")
            clock.pause()

    def on_end(self, compilation: Any) -> None:
        if compilation.data["dispatcher"] in _kernels:
            clock.resume()


event.register("numba:compile", _Compiling())


def _bit_counter(emit: Callable[[Any, Any], Any]) -> Callable[[Any], int]:
    def count_bits(_: Any, word: Any) -> Any:
        if word not in (types.int64, types.uint64):
            return None
        return types.int64(word), lambda _, builder, __, args: emit(builder, args[0])

    return cast(Callable[[Any], int], intrinsic(count_bits))


popcount = _bit_counter(lambda builder, word: builder.ctpop(word))
"""The number of ones in a 64-bit word. For use inside kernels."""

trailing_zeros = _bit_counter(
    lambda builder, word: builder.cttz(word, numba.core.cgutils.false_bit)
)
"""The index of a 64-bit word's lowest one, or 64 if it has none. For use inside kernels."""
