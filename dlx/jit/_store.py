"""Compiled kernels on disk. Whatever goes wrong here costs a compilation, and nothing else.

A file is named after all that its kernel is made of, so a stale one is never asked for. It begins
with a checksum.
"""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.util import source_hash
from typing import Any

from dlx._system.storage import replace_file

SHIPPED = "__kernels__"
"""In a wheel, the folder beside a kernel's source."""

_CHECKSUM = len(source_hash(b""))

_log = logging.getLogger("dlx")


def read(function: Callable[..., Any], key: str | None) -> bytes | None:
    """A kernel without a key is never stored."""
    for folder in _folders(function) if key else ():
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


def _folders(function: Callable[..., Any]) -> Iterator[str]:
    yield from _beside(function, SHIPPED)
    yield from _caches(function)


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
