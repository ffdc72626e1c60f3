"""How long a search may run, how much memory it may take, and how large an input may be."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from numbers import Real
from typing import Any
from weakref import WeakKeyDictionary

from dlx.errors import SpecError, Stopped, UsageError

MAX_FILE_BYTES = 1 << 30
MAX_SPEC_LINES = 1_000_000
MAX_CELLS = 1_000_000
MAX_OPTIONS = 20_000_000
MAX_ENTRIES = 200_000_000
MAX_DEFAULT_MEMORY = 4 << 30

MAX_UNITS = 2**31 - 1
UNLIMITED = MAX_UNITS + 1  # only a high of None is so large, so all highs from here up act alike
MAX_COST = 1e300  # so that any sum of costs is a float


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


class Memory:
    """The bytes that all the caches of one search share. A claim ends when its owner is freed."""

    def __init__(self, size: int | None = None):
        self.given, self._lock = size, threading.Lock()
        self._claims = WeakKeyDictionary[object, float]()

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker has a budget of its own."""
        return Memory, (self.given,)

    @cached_property
    def size(self) -> float:
        if self.given is not None:
            return self.given
        from dlx._system.resources import usable_memory

        return min(usable_memory() / 2, MAX_DEFAULT_MEMORY)

    def claim(self, owner: object, wanted: float) -> int:
        """What the owner may now hold in all. A share is always left for those who come later."""
        with self._lock:
            held = self._claims.pop(owner, 0)
            usable = self.size - min(0.35 * self.size, 64 << 20)  # the rest is for tables
            free = max(usable - sum(self._claims.values()), 0)
            granted = self._claims[owner] = min(wanted, max(held, 0.8 * free))
        return int(granted)

    def shrink(self, owner: object) -> None:
        """The system has refused what the owner was granted, so there is less than it seemed."""
        with self._lock:
            half = self._claims.pop(owner, 0) / 2
            self.size = sum(self._claims.values()) + half


class Limits:
    """One search's `timeout` in seconds, and `memory` in bytes. Raises `ValueError` for a bad one.

    A search calls `check` every few milliseconds, from Python, which also lets Ctrl-C through. It
    adds the nodes that it visits to `nodes`, for `--stats`.

    >>> dlx.Limits(timeout=60).check()
    """

    def __init__(self, timeout: float | None = None, memory: int | None = None):
        if timeout is not None and not timeout >= 0:
            raise ValueError(f"timeout must be a number of seconds, 0 or more, not {timeout!r}")
        if memory is not None and not (isinstance(memory, Real) and 0 < memory < math.inf):
            raise UsageError(f"memory must be a number of bytes, above 0, not {memory!r}")
        self.memory = Memory(None if memory is None else math.ceil(memory))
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


def require_size(options: int, entries: int) -> None:
    """Refuse a problem that is past the limits, before its memory is taken."""
    if options > MAX_OPTIONS:
        raise SpecError(f"the problem is past the limit of {MAX_OPTIONS:,} options")
    if entries > MAX_ENTRIES:
        raise SpecError(f"the options are past the limit of {MAX_ENTRIES:,} items in all")
