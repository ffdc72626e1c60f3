"""`dlx compile`."""

import logging
import time

import click

from dlx._bar import duration
from dlx.cli._console import note, progress_bar, show
from dlx.cli._session import session, session_options
from dlx.errors import UsageError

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
        with jit.for_every_cpu(), progress_bar() as bar:
            for done, (name, run) in enumerate(exercises):
                text = f"{done + 1}/{len(exercises)} {name}"
                bar.show(done / len(exercises), text) if bar else note(text)
                run()
    finally:
        _log.removeFilter(_is_news)
    show(f"The kernels are ready, after {duration(time.perf_counter() - started)}.")


def _is_news(record: logging.LogRecord) -> bool:
    return not record.getMessage().startswith("compiling")
