"""Holding code that never looks at the clock, such as a plugin's `model`, to a deadline.

Signals reach only the main thread, and Windows has no alarm. So one thread watches the deadlines,
and has the interpreter raise `Stopped` in whichever thread is late, between two of its bytecodes.
"""

import math
import os
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import TypeVar

from dlx.errors import Stopped
from dlx.limits import Limits

Result = TypeVar("Result")

_POLL_SECONDS = 0.02
# Stopping these half way could leave a module half imported, or a lock held.
_IMPORTING, _COMPILING = ("importlib", "_frozen_importlib"), ("numba", "llvmlite", "dlx.jit")
_FRAGILE = (*_IMPORTING, *_COMPILING, "threading", "logging")


def within(limits: Limits, function: Callable[[], Result]) -> Result:
    """Call a function that may be stopped anywhere, and raise `Stopped` if the time runs out."""
    if limits.seconds_left == math.inf:
        return function()
    frame = sys._getframe()
    try:
        _watchdog.watch(frame, limits)
        return function()
    finally:
        _watchdog.release(frame)
        del frame  # or it would hold itself, and all that it refers to


def raise_in(thread: int, error: type[BaseException]) -> None:
    """At that thread's next bytecode."""
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(error))


class _Watchdog:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._lock = threading.Lock()
        self._watched: dict[FrameType, tuple[int, Limits]] = {}
        self._is_running = False

    def watch(self, frame: FrameType, limits: Limits) -> None:
        with self._lock:
            self._watched[frame] = threading.get_ident(), limits
            if not self._is_running:
                threading.Thread(target=self._run, name="dlx watchdog", daemon=True).start()
                self._is_running = True

    def release(self, frame: FrameType) -> None:
        """A stop that is already on its way arrives here at the latest."""
        with self._lock:
            self._watched.pop(frame, None)

    def _run(self) -> None:
        while True:
            time.sleep(_POLL_SECONDS)
            with self._lock:
                for frame, (thread, limits) in list(self._watched.items()):
                    if not limits.seconds_left:
                        self._stop(thread, frame)
                if not self._watched:
                    self._is_running = False
                    return

    def _stop(self, thread: int, watched: FrameType) -> None:
        """Again at each poll, in case the function swallows it."""
        frame = sys._current_frames().get(thread)
        while frame is not None and frame is not watched:
            module = str(frame.f_globals.get("__name__"))
            if module == __name__ or module.startswith(_FRAGILE):
                return
            frame = frame.f_back
        if frame is None:  # an earlier stop struck before it could be released
            del self._watched[watched]
        else:
            raise_in(thread, Stopped)


_watchdog = _Watchdog()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_watchdog.reset)
