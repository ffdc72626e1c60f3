"""The file that `-o` names."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from dlx._system.storage import replace_file
from dlx.cli._console import note
from dlx.cli._session import Function, session
from dlx.errors import PluginError, SpecError, blamed_on
from dlx.puzzle import Format, Puzzle


def output_option(help: str, required: bool = False) -> Callable[[Function], Function]:
    kind = click.Path(path_type=Path, readable=False)
    return click.option("-o", "--output", type=kind, metavar="FILE", help=help, required=required)


def formats_for(path: Path) -> list[type[Format]]:
    return [form for form in session().registry.writers() if path.suffix.lower() in form.endings]


def refuse_unfit(path: Path, *specs: str) -> None:
    """At once, before a long search is spent on it. Even a drawing could overwrite a source."""
    if os.path.isfile(path) and any(os.path.isfile(it) and path.samefile(it) for it in specs):
        cause = "this is the file that is being read"
        raise SpecError(cause, mend="give -o another name", file=str(path))
    if os.path.isdir(path):
        raise unwritable(path, "this is a folder")
    if not os.path.isdir(path.parent):
        raise unwritable(path, "there is no such folder")
    if not os.access(path if os.path.exists(path) else path.parent, os.W_OK):
        raise unwritable(path, "permission denied")


def unwritable(path: Path, cause: str) -> SpecError:
    return SpecError(f"cannot write it: {cause}", file=str(path))


def write_file(path: Path, data: bytes, remark: str = "") -> None:
    try:
        replace_file(path, data)
    except OSError as error:
        raise unwritable(path, str(error.strerror).lower()) from None
    note(f"wrote {path}{remark}")


def write_puzzle(puzzles: Sequence[Puzzle], path: Path) -> None:
    name = puzzles[0].name
    try:
        if not (form := next((it for it in formats_for(path) if name in it.puzzles), None)):
            raise SpecError(f"a {path.suffix} file cannot hold a {name} puzzle")
        with blamed_on(form.name, "write"):
            data = form.write_all(puzzles)
    except SpecError as error:
        error.file = str(path)
        raise
    if not isinstance(data, bytes):
        raise PluginError(f"plugin {form.name!r}: write must return bytes; encode the text")
    write_file(path, data)
