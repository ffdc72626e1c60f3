"""The progress bar, which appears once a search has been silent for a second."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from dlx._cover.model.costs import Cost
from dlx._cover.results import Progress
from dlx.cli._console import before_writing, duration, rounded

if TYPE_CHECKING:
    import rich.progress

_SILENCE = 1.0


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None] | None]:
    """A callback that draws it, or None where standard error is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    bar = _Bar()
    before_writing.append(bar.hide)
    try:
        yield bar.update
    finally:
        before_writing.remove(bar.hide)
        bar.hide()


class _Bar:
    def __init__(self) -> None:
        self._display: rich.progress.Progress | None = None
        self._silent_since = time.monotonic()

    def update(self, progress: Progress) -> None:
        if self._display is None:
            if progress.share == 1 or time.monotonic() - self._silent_since < _SILENCE:
                return
            self._display = _new_display(has_share=progress.states is None)
            self._display.start()
        count = f"{progress.count:,}" if progress.count < 10**15 else f"{_power(progress.count)}"
        text = f"{count} solutions, {rounded(progress.rate)}/s"
        if progress.states is not None:
            text = f"{progress.states:,} states, {rounded(progress.states / progress.seconds)}/s"
            text += "" if progress.bound is None else f", no path under {_cost(progress.bound)}"
        elif progress.bound is not None:
            best = "no solution yet" if progress.cost is None else f"best {_cost(progress.cost)}"
            text = f"{best}, bound {_cost(progress.bound)}"
        elif progress.seconds_left is not None:
            text += f", {duration(progress.seconds_left)} left"
        task = self._display.task_ids[0]
        self._display.update(task, completed=progress.share, description=text, refresh=True)

    def hide(self) -> None:
        if self._display is not None:
            self._display.stop()
        self._display, self._silent_since = None, time.monotonic()


def _cost(cost: Cost) -> str:
    return f"{float(cost):,.10g}"


def _power(number: int) -> str:
    from decimal import Decimal

    return f"{Decimal(number):.2e}"


def _new_display(has_share: bool) -> "rich.progress.Progress":
    from rich import progress
    from rich.console import Console

    display = progress.Progress(
        progress.BarColumn(bar_width=20),
        progress.TaskProgressColumn("{task.percentage:5.1f}%"),
        progress.TextColumn("{task.description}"),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    display.add_task("", total=1 if has_share else None)
    return display
