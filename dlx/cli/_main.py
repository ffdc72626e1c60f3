"""The `dlx` command: its subcommands, and the exit status for each way of ending."""

import gc
import io
import logging
import os
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import NoReturn, cast

import click

from dlx import errors
from dlx._version import __version__
from dlx.cli._console import note
from dlx.cli._session import COMMANDS, Session, Status, session_options


class _WithPlugins(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return [*COMMANDS, *sorted(context.ensure_object(Session).registry.commands)]

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name in COMMANDS:
            return cast(click.Command, getattr(import_module(f"dlx.cli._{name}"), name))
        return context.ensure_object(Session).command(name)


@click.group(
    "dlx",
    cls=_WithPlugins,
    commands=[*map(click.Command, COMMANDS)],  # stand-ins, for "did you mean"
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="dlx %(version)s")
@session_options
def _dlx() -> None:
    """Solve and count puzzles on a fast exact-cover engine."""


def main(arguments: Sequence[str]) -> int:
    session = Session()
    with _logging_to(session.log):
        try:
            with _dlx.make_context("dlx", list(arguments), obj=session) as context:
                status = _dlx.invoke(context)
            return status if isinstance(status, Status) else Status.ANSWERED
        except click.exceptions.Exit as leaving:
            return int(leaving.exit_code)
        except click.ClickException as error:
            error.show()
            return Status.BAD_INPUT
        except BrokenPipeError:  # the reader has seen enough, as `head` has
            return Status.ANSWERED
        except (Exception, KeyboardInterrupt) as error:
            if isinstance(error, errors.SpecError):  # a model that is too large knows no file
                error.file = error.file or session.spec_name
            status, message = _verdict(error)
            with suppress(OSError):
                if session.log.debug:
                    note(traceback.format_exc().rstrip())
                elif status == Status.FAULT:
                    message += " (--debug shows the traceback)"
                note(f"dlx: {message}")
            return int(status)


def run() -> NoReturn:
    sys.set_int_max_str_digits(0)
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    status = main(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # or Python would try again on its way out, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()
    sys.exit(int(status))


def _verdict(error: BaseException) -> tuple[Status, str]:
    match error:
        case KeyboardInterrupt() | click.Abort():
            return Status.INTERRUPTED, "interrupted"
        case errors.SpecError() | errors.UsageError() | errors.ClusterError():
            return Status.BAD_INPUT, f"error: {error}"
        case errors.Stopped(reason=reason, count=found):
            so_far = f", with {errors.counted(found, 'solution')} so far" if found else ""
            return Status.STOPPED, f"stopped, {reason}{so_far}"
        case _ if errors.is_out_of_memory(error):
            return Status.STOPPED, "stopped, out of memory"
        case OSError(strerror=str(cause), filename=file):
            return Status.BAD_INPUT, f"error: {file or 'cannot write the output'}: {cause.lower()}"
        case errors.PluginError():
            return Status.FAULT, f"error: {error}"
    return Status.FAULT, f"internal error: {errors.describe(error)}"


@contextmanager
def _logging_to(handler: logging.Handler) -> Iterator[None]:
    log = logging.getLogger("dlx")
    level, propagates = log.level, log.propagate
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    log.propagate = False
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
        log.propagate = propagates
