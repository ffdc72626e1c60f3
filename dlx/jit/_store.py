"""Compiled kernels on disk, for each kind of CPU. What goes wrong here costs only a compilation.

A file is named after all that its kernel is made of, so a stale one is never asked for. It begins
with a checksum.
"""

import functools
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.util import source_hash
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from dlx._system.storage import replace_file

SHIPPED = "__kernels__"  # in a wheel, the folder beside a kernel's source

_CHECKSUM = len(source_hash(b""))

_log = logging.getLogger("dlx")


class Target(NamedTuple):
    name: str
    cpu: str
    features: str = ""
    vector_bits: int = 128


_GENERIC = Target("generic", "generic")
_ICE_LAKE = "+avx512vpopcntdq,+avx512bitalg,+avx512vbmi,+avx512vbmi2,+gfni"

# From the best down, with numpy's names for what each needs: since numpy 2.4, and before it.
_X86 = {
    Target("avx512-popcount", "x86-64-v4", _ICE_LAKE, 512): [{"AVX512_ICL"}],
    Target("avx512", "x86-64-v4", "", 512): [{"X86_V4"}, {"AVX512_SKX"}],
    Target("avx2", "x86-64-v3", "", 256): [{"X86_V3"}, {"AVX2", "FMA3", "F16C"}],
    Target("sse4", "x86-64-v2"): [{"X86_V2"}, {"SSE42", "POPCNT"}],
}


@functools.cache
def host() -> Target:
    """The best that this CPU runs, unless NUMBA_CPU_NAME gives one of LLVM's names."""
    if name := os.environ.get("NUMBA_CPU_NAME"):
        return Target(name, name, "", 0)
    found = np.show_config("dicts").get("SIMD Extensions", {})
    return best_for({*found.get("baseline", ()), *found.get("found", ())})


def best_for(features: set[str]) -> Target:
    suitable = (target for target, needs in _X86.items() if any(map(features.issuperset, needs)))
    return next(suitable, _GENERIC)


def optimised_as(target: Target) -> Target:
    """Optimising takes most of LLVM's time, so two targets share it, and each gets its own code."""
    widest, avx512, avx2, sse4 = _X86
    return {avx512: widest, sse4: avx2}.get(target, target)


def every_target() -> tuple[Target, ...]:
    import sysconfig

    return tuple(_X86) if sysconfig.get_platform().endswith(("x86_64", "amd64")) else (_GENERIC,)


def read(function: Callable[..., Any], key: str | None) -> bytes | None:
    """A kernel without a key is never stored."""
    for folder in chain(_beside(function, SHIPPED), _caches(function)) if key else ():
        with suppress(OSError), open(os.path.join(folder, _name(function, key)), "rb") as file:
            checksum, content = file.read(_CHECKSUM), file.read()
            if checksum == source_hash(content):
                return content
    return None


def write(function: Callable[..., Any], key: str | None, content: Any) -> None:
    """Into the first cache that can be written."""
    if key is None:
        return
    for folder in _caches(function):
        try:
            _write(folder, _name(function, key), content)
            return
        except OSError as error:
            trouble = folder, error.strerror
    _log.warning("cannot keep a kernel in %s: %s", *trouble)


def ship(function: Callable[..., Any], key: str | None, content: Any, wheel: str) -> None:
    package = function.__globals__["__package__"].split(".")
    _write(os.path.join(wheel, *package, SHIPPED), _name(function, key), content)


def _write(folder: str, name: str, content: bytes) -> None:
    os.makedirs(folder, exist_ok=True)
    replace_file(os.path.join(folder, name), source_hash(content) + content)


def _name(function: Callable[..., Any], key: str | None) -> str:
    return f"{function.__name__.strip('<>')}.{key}.kernel"


def _caches(function: Callable[..., Any]) -> Iterator[str]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield os.path.join(chosen, "dlx")
    yield from _beside(function, "__pycache__")
    import platformdirs

    yield os.path.join(platformdirs.user_cache_dir("dlx", appauthor=False), "kernels")


def _beside(function: Callable[..., Any], name: str) -> Iterator[str]:
    """A function that was typed at a prompt has no file."""
    if os.path.isfile(source := function.__code__.co_filename):
        yield os.path.join(os.path.dirname(source), name)
