"""Calling a function that may never return.

It runs on a thread of its own, which the caller can walk away from if it sleeps or is in compiled
code. It stays in this process, so that closures, mocks and compiled kernels are all there.
"""

import contextvars
import math
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from dlx._system.watchdog import raise_in, within
from dlx.errors import Stopped
from dlx.limits import Limits

Result = TypeVar("Result")

_POLL_SECONDS = 0.05
_GLANCES = 100
_COMPILING_MODULES = ("numba.core.compiler_lock", "numba.core.dispatcher", "dlx.jit._compiler")


class Hung(BaseException):
    """No `Exception`, so that Hypothesis does not shrink it: each step would wait out the limit."""


class TimeLimit:
    def __init__(self, seconds: float):
        self._seconds = seconds
        self._needs_callers_thread = False

    def call(self, function: Callable[[], Result]) -> Result:
        """Raise `Hung` if it takes too long.

        A function that sets a signal handler, say, works only on the thread that it was written
        for. That shows in its failing twice on another, and not on the caller's.
        """
        if self._seconds == math.inf:
            return function()
        if self._needs_callers_thread:
            return self._call_here(function)
        outcome = self._call_aside(function)
        if isinstance(outcome.exception(), Exception):
            result = self._call_here(function)
            if self._call_aside(function).exception():
                self._needs_callers_thread = True
                return result
        return outcome.result()

    def _call_here(self, function: Callable[[], Result]) -> Result:
        allowance = _Allowance(self._seconds)
        try:
            return within(allowance, function)
        except Stopped:
            if allowance.seconds_left:  # the function's own
                raise
            raise Hung from None

    def _call_aside(self, function: Callable[[], Result]) -> Future[Result]:
        outcome, context = Future[Result](), contextvars.copy_context()

        def work() -> None:
            try:
                outcome.set_result(context.run(function))
            except BaseException as error:
                outcome.set_exception(error)

        allowance = _Allowance(self._seconds)
        thread = threading.Thread(target=work, name="dlx solver under test", daemon=True)
        thread.start()
        try:
            while thread.is_alive() and allowance.seconds_left:
                thread.join(_POLL_SECONDS)
            if not outcome.done():
                raise Hung
        finally:
            if not outcome.done():  # Ctrl-C comes this way too
                _end_at_its_next_bytecode(thread)
        return outcome


class _Allowance(Limits):
    """Seconds that do not pass while numba compiles, as far as frequent readings can tell."""

    def __init__(self, seconds: float):
        super().__init__()
        self._seconds, self._read_at = seconds, time.perf_counter()

    @property
    def seconds_left(self) -> float:
        if (passed := time.perf_counter() - self._read_at) >= _POLL_SECONDS:
            self._read_at += passed
            self._seconds -= 0 if _is_numba_compiling() else passed
        return max(self._seconds, 0)


def _is_numba_compiling() -> bool:
    return any(
        frame.f_globals.get("__name__") in _COMPILING_MODULES
        for innermost in sys._current_frames().values()
        for frame, _ in traceback.walk_stack(innermost)
    )


def _end_at_its_next_bytecode(thread: threading.Thread) -> None:
    """Under a tracer such as coverage, Python 3.11 stalls all threads until this one is there."""
    if sys.gettrace() is None or _runs_python(thread):
        raise_in(thread.ident or 0, Hung)


def _runs_python(thread: threading.Thread) -> bool:
    places = set()
    for _ in range(_GLANCES):
        if frame := sys._current_frames().get(thread.ident or 0):
            places.add((frame.f_code, frame.f_lasti))
        if len(places) > 1:
            return True
        time.sleep(0.001)
    return False
