"""How long a search may run, and how large an input may be."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from dlx.errors import Stopped

MAX_FILE_BYTES = 1 << 30
MAX_SPEC_LINES = 1_000_000
MAX_CELLS = 1_000_000
MAX_OPTIONS = 20_000_000
MAX_ENTRIES = 200_000_000


class _SearchClock:
    """A monotonic clock that stands still while a kernel compiles.

    Compiling happens once. Charging it to a timeout would make a first run fail where every later
    one succeeds.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pauses = 0
        self._paused_at = 0.0
        self._skipped = 0.0

    def __call__(self) -> float:
        with self._lock:
            return (self._paused_at if self._pauses else time.perf_counter()) - self._skipped

    @contextmanager
    def paused(self) -> Iterator[None]:
        with self._lock:
            if not self._pauses:
                self._paused_at = time.perf_counter()
            self._pauses += 1
        try:
            yield
        finally:
            with self._lock:
                self._pauses -= 1
                if not self._pauses:
                    self._skipped += time.perf_counter() - self._paused_at


clock = _SearchClock()


class Limits:
    """The deadline of one search. Call `check` every few milliseconds, from Python.

    That also lets Ctrl-C through. Add the nodes you visit to `nodes`, for `--stats`.
    """

    def __init__(self, timeout: float | None = None):
        if timeout is not None and not timeout >= 0:
            raise ValueError(f"timeout must be a number of seconds, 0 or more, not {timeout!r}")
        self._deadline = math.inf if timeout is None else clock() + float(timeout)
        self.nodes = 0
        self.bound: float | None = None
        """What no path costs less than, where a search for one knows it."""

    @property
    def seconds_left(self) -> float:
        """Infinite where there is no timeout."""
        return max(0.0, self._deadline - clock())

    def check(self) -> None:
        """Raise `Stopped` if the time is up."""
        if clock() >= self._deadline:
            raise Stopped
