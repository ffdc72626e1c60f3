"""The puzzle's own file, where `-o` names one of a format that can be written."""

import os
from collections.abc import Sequence
from pathlib import Path

from dlx._system.storage import replace_file
from dlx.cli._console import note
from dlx.cli._session import session
from dlx.errors import PluginError, SpecError, blamed_on
from dlx.puzzle import Format, Puzzle


def formats_for(path: Path) -> list[type[Format]]:
    return [form for form in session().registry.writers() if path.suffix.lower() in form.endings]


def refuse_the_source(path: Path, spec: str) -> None:
    """A puzzle may come from a picture, so even a drawing could overwrite it."""
    if os.path.isfile(path) and os.path.isfile(spec) and path.samefile(spec):
        cause = "this is the file that is being read"
        raise SpecError(cause, mend="give -o another name", file=str(path))


def write_puzzle(puzzles: Sequence[Puzzle], path: Path) -> None:
    try:
        replace_file(path, _encoded(puzzles, path))
    except OSError as error:
        raise SpecError(f"cannot write it: {str(error.strerror).lower()}", file=str(path)) from None
    except SpecError as error:
        error.file = str(path)
        raise
    note(f"wrote {path}")


def _encoded(puzzles: Sequence[Puzzle], path: Path) -> bytes:
    puzzle = puzzles[0]
    form = next((form for form in formats_for(path) if puzzle.name in form.puzzles), None)
    if form is None:
        raise SpecError(f"a {path.suffix} file cannot hold a {puzzle.name} puzzle")
    with blamed_on(form.name, "write"):
        data = form.write_all(puzzles)
    if not isinstance(data, bytes):
        raise PluginError(f"plugin {form.name!r}: write must return bytes; encode the text")
    return data
