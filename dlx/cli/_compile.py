"""`dlx compile`."""

import logging
import sys
import time
from typing import TYPE_CHECKING

import click

from dlx.cli._console import duration, note, show
from dlx.cli._session import session, session_options
from dlx.errors import UsageError

if TYPE_CHECKING:
    from dlx._precompiling.exercises import Exercise

_log = logging.getLogger("dlx")


@click.command()
@session_options
def compile() -> None:
    """Compile the kernels that no wheel brought, so that no search has to."""
    from dlx import jit
    from dlx._precompiling.exercises import of_engines, of_puzzles

    if not jit.ENABLED:
        raise UsageError("NUMBA_DISABLE_JIT is set, so there is nothing to compile")
    started = time.perf_counter()
    exercises = [*of_engines(), *of_puzzles(session().registry.puzzles.values())]
    _log.addFilter(_is_news)
    try:
        with jit.for_every_cpu():
            _work_through(exercises)
    finally:
        _log.removeFilter(_is_news)
    show(f"The kernels are ready, after {duration(time.perf_counter() - started)}.")


def _is_news(record: logging.LogRecord) -> bool:
    return not record.getMessage().startswith("compiling")


def _has_terminal() -> bool:
    return sys.stderr.isatty()


def _work_through(exercises: "list[Exercise]") -> None:
    if not _has_terminal():
        for number, (name, run) in enumerate(exercises, 1):
            note(f"{number}/{len(exercises)} {name}")
            run()
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(20), progress.MofNCompleteColumn(), "{task.description}"
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=len(exercises))
        for name, run in exercises:
            bar.update(task, description=name)
            run()
            bar.advance(task)
