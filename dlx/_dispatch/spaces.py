"""The search of a state space."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from dlx._cover.results import Progress, Reporter
from dlx._dispatch.base import Search, Settings
from dlx.errors import Stopped, UsageError
from dlx.limits import Limits, clock
from dlx.space import OutOfStates, StateSpace, choose_engine, count_at_once, paths

_INTERVAL = 0.2
_WAYS_ON = {"ida": "ida finds a shortest path in little memory", "dfs": "dfs finds any path"}


class SpaceSearch(Search):
    def __init__(self, space: StateSpace[Any, Any], settings: Settings, limits: Limits):
        super().__init__(settings, limits)
        if used := settings.cover_only:
            raise UsageError(f"{used[0]} is for exact-cover problems, and this is a state space")
        self._space = space

    def _solutions(self, limit: int | None) -> Iterator[tuple[Any, ...]]:
        self._method = choose_engine(self._space, self.settings.engine, wants_one=limit == 1)
        with self._searching() as limits:
            yield from self._varied(iter(paths(self._space, self._method, limits)))

    def _count(self, limit: int | None) -> None:
        self._method = choose_engine(self._space, self.settings.engine, wants_one=False)
        if self._method == "dfs":
            raise UsageError("a count is of the shortest paths, which dfs cannot tell; try ida")
        if self._method == "ida":
            super()._count(limit)
            return
        with self._searching() as limits:
            self.found, self.complete = count_at_once(self._space, limits), True

    @contextmanager
    def _searching(self) -> Iterator[Limits]:
        report = self.settings.progress
        limits = _Reporting(self, report) if report else self.limits
        try:
            yield limits
        except OutOfStates as stop:
            ways = ", and ".join(way for name, way in _WAYS_ON.items() if name != self._method)
            raise Stopped(f"{stop.reason} (the engine {ways})", stop.count) from None
        finally:
            self.limits.nodes = limits.nodes


class _Reporting(Limits):
    """Every search looks at its limits often, so that is where its progress is told."""

    def __init__(self, search: Search, report: Reporter):
        super().__init__(search.limits.seconds_left)
        self._search, self._report = search, report
        self._started = self._reported = clock()

    def check(self) -> None:
        super().check()
        if (now := clock()) - self._reported >= _INTERVAL:
            self._reported, seconds, found = now, now - self._started, self._search.found
            rate = found / seconds
            self._report(Progress(0, found, seconds, rate, None, None, self.bound, self.nodes))
