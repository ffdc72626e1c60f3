"""The progress bar: one line on standard error, which a terminal and a notebook both overwrite."""

import sys
import time

from dlx._cover.results import Progress

_SILENCE, _WIDTH = 1.0, 20


class Bar:
    """A callback for `progress`. It appears once a search has been silent for a second."""

    def __init__(self, noun: str = "solutions") -> None:
        self._noun, self._length, self._silent_since = noun, 0, time.monotonic()

    def __call__(self, progress: Progress) -> None:
        is_due = progress.share < 1 and time.monotonic() > self._silent_since + _SILENCE
        if self._length or is_due:
            self.show(progress.share if progress.states is None else None, self._told(progress))

    def show(self, share: float | None, text: str) -> None:
        import shutil

        if share is not None:
            text = f"[{'#' * int(share * _WIDTH):-<{_WIDTH}}] {share:6.1%} {text}"
        self._write(text[: shutil.get_terminal_size().columns - 1], "")

    def hide(self) -> None:
        if self._length:
            self._write("", "\r")
        self._silent_since = time.monotonic()

    def _write(self, text: str, end: str) -> None:
        print(f"\r{text:{self._length}}", end=end, file=sys.stderr, flush=True)
        self._length = len(text)

    def _told(self, progress: Progress) -> str:
        from decimal import Decimal

        bound = None if progress.bound is None else f"{float(progress.bound):,.10g}"
        if progress.states is not None:
            text = f"{progress.states:,} states, {rounded(progress.states / progress.seconds)}/s"
            return f"{text}, no path under {bound}" if bound else text
        if bound:
            best = None if progress.cost is None else f"best {float(progress.cost):,.10g}"
            return f"{best or 'no solution yet'}, bound {bound}"
        count = format(Decimal(progress.count), "," if progress.count < 10**15 else ".2e")
        left = "" if progress.seconds_left is None else f", {duration(progress.seconds_left)} left"
        return f"{count} {self._noun}, {rounded(progress.rate)}/s{left}"


def duration(seconds: float) -> str:
    units = (("year", 31_557_600), ("day", 86_400), ("hour", 3600), ("minute", 60))
    for unit, length in units:
        if seconds >= 2 * length:
            return f"{rounded(seconds / length)} {unit}s"
    return f"{rounded(seconds)} seconds"


def rounded(value: float, digits: int = 2) -> str:
    value = float(f"{value:.{digits}g}")
    return f"{value:,.0f}" if 10**digits <= value < 1e12 else f"{value:.{digits}g}"
