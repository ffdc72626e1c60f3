"""Turning a running search's state into reports of progress."""

import sys

from dlx._cover.model.holdings import Cost
from dlx._cover.results import Progress, Reporter
from dlx.limits import clock

_INTERVAL = 0.2


class Meter:
    """Shares in a ledger add up to at most 1, so a resumed count starts where it left off."""

    def __init__(self, callback: Reporter | None, count: int = 0, left: float = 1):
        self._callback = callback
        self._started = self._reported = clock()
        self._first_count, self._first_left = count, min(left, 1.0)
        self._left = self._first_left

    @property
    def is_due(self) -> bool:
        return self._callback is not None and clock() - self._reported >= _INTERVAL

    def report_if_due(self, count: int, left: float) -> None:
        if self.is_due:
            self.report(count, left)

    def report(
        self, count: int, left: float, cost: Cost | None = None, bound: Cost | None = None
    ) -> None:
        if self._callback is None:
            return
        self._reported, self._left = clock(), max(min(self._left, left), 0.0)
        seconds, gained = self._reported - self._started, self._first_left - self._left
        rate = min(count - self._first_count, int(sys.float_info.max) >> 32) / max(seconds, 1e-9)
        seconds_left = seconds * self._left / gained if gained > 1e-12 else None
        self._callback(Progress(1 - self._left, count, seconds, rate, seconds_left, cost, bound))
