"""`dlx compile`."""

import functools
import logging
import sys
import time
from collections.abc import Callable, Iterator

import click

from dlx._cover import ExactCover
from dlx._engines import is_compiled
from dlx.api import count
from dlx.cli._console import duration, note, show
from dlx.cli._session import session, session_options
from dlx.errors import UsageError, blamed_on
from dlx.space import Compiled

_log = logging.getLogger("dlx")


@click.command("compile")
@session_options
def compile_kernels() -> None:
    """Compile every kernel now, as for an image or a worker, so that no search has to."""
    from dlx._planning.exercises import exercises

    if not is_compiled():
        raise UsageError("NUMBA_DISABLE_JIT is set, so there is nothing to compile")
    started = time.perf_counter()
    jobs: list[tuple[str, Callable[[], object]]] = [
        ("small problems", lambda: count(ExactCover())),
        *exercises(),
        ("state spaces", _search_a_space),
    ]
    for name, kind in session().registry.puzzles.items():
        with blamed_on(name, "kernels"):
            jobs += [(name, functools.partial(_run, name, job)) for job in kind.kernels()]
    _log.addFilter(_is_news)
    try:
        _work_through(jobs)
    finally:
        _log.removeFilter(_is_news)
    show(f"The kernels are ready, after {duration(time.perf_counter() - started)}.")


def _search_a_space() -> None:
    def moves(number: int) -> Iterator[tuple[int, int]]:
        yield 0, number + 1

    for engine in "bfs", "ida":
        count(Compiled(0, moves, lambda number: number == 2), engine=engine)


def _run(name: str, job: Callable[[], object]) -> None:
    with blamed_on(name, "kernels"):
        job()


def _is_news(record: logging.LogRecord) -> bool:
    return not record.getMessage().startswith("compiling")


def _has_terminal() -> bool:
    return sys.stderr.isatty()


def _work_through(jobs: list[tuple[str, Callable[[], object]]]) -> None:
    if not _has_terminal():
        for number, (name, job) in enumerate(jobs, 1):
            note(f"{number}/{len(jobs)} {name}")
            job()
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(20), progress.MofNCompleteColumn(), "{task.description}"
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=len(jobs))
        for name, job in jobs:
            bar.update(task, description=name)
            job()
            bar.advance(task)
