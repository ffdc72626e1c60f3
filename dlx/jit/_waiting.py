"""What a search sees of a compilation: a note, a clock that stands still, and Ctrl-C."""

import functools
import logging
import threading
from collections.abc import Iterable
from weakref import WeakSet

_log = logging.getLogger("dlx")
_interrupted = WeakSet[threading.Thread]()


@functools.cache
def announce() -> None:
    _log.info("compiling a search kernel; later runs take it from the cache")


def interrupt_compiling(threads: Iterable[threading.Thread]) -> None:
    """Pass Ctrl-C on to threads that it does not reach. It ends them only while they compile."""
    _interrupted.update(threads)


def check() -> None:
    if threading.current_thread() in _interrupted:
        raise KeyboardInterrupt
