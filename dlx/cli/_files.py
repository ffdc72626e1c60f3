"""The file that `-o` names: a puzzle, or a gallery of pictures."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

import click

from dlx._system.storage import replace_file
from dlx.cli._console import note, unfinished_files
from dlx.cli._session import Function, session
from dlx.errors import PluginError, SpecError, UsageError, blamed_on
from dlx.picture import FORMATS, MAX_GALLERY, MESHES, Picture, Sizes, encode, mesh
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


class Gallery:
    """It is written when its `with` block ends, with all that was found, whatever ended it."""

    def __init__(self, path: Path, sizes: Sizes | None = None):
        """With `sizes`, the file may be one for a 3D printer."""
        self.is_open = False  # whether there may be more solutions than were added
        self._path = path
        self._sizes = sizes.checked() if sizes and path.suffix.lower() in MESHES else None
        self._pictures: list[Picture] = []
        self._total = 0
        if path.suffix.lower() not in FORMATS and not self._sizes:
            mend = f"end its name with {', '.join(FORMATS[:-1])} or {FORMATS[-1]}"
            mend += f"; to print the pieces, with {' or '.join(MESHES)}" * bool(sizes)
            if endings := [end for form in session().registry.writers() for end in form.endings]:
                mend += f"; to write the puzzle itself, with one of {' '.join(endings)}"
            raise SpecError("cannot tell which kind of picture to write", mend=mend, file=str(path))
        refuse_unfit(path)

    def __enter__(self) -> Self:
        unfinished_files.append(self.has_room)
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        unfinished_files.remove(self.has_room)
        self.is_open |= failure is not None
        if self._pictures or failure is None:
            self._save()

    def has_room(self) -> bool:
        return self._total < MAX_GALLERY

    def add(self, picture: Picture | None) -> None:
        """Past the cap, solutions are only counted, and need no picture."""
        if picture is not None and self.has_room():
            self._pictures.append(picture)
        self._total += 1

    def _save(self) -> None:
        if self._sizes:
            self._save_pieces(self._sizes)
        elif self._pictures:
            total = f"{self._total:,}{' or more' * self.is_open}"
            is_cut = self._total + self.is_open > MAX_GALLERY
            data = encode(self._pictures, self._path.suffix, self._total, self.is_open)
            write_file(self._path, data, f": the first {MAX_GALLERY} of {total}" if is_cut else "")
        else:
            self._warn_unwritten("a solution")

    def _warn_unwritten(self, lack: str) -> None:
        stale = "; the file of that name is an old one" * self._path.is_file()
        note(f"dlx: warning: {self._path} is not written, for want of {lack}{stale}")

    def _save_pieces(self, sizes: Sizes) -> None:
        solved = (p for p in self._pictures if any(c.piece is not None for c in p.cells.values()))
        if (picture := next(solved, None)) is None:
            self._warn_unwritten("a solution with pieces")
            return
        try:
            data, summary = mesh(picture, self._path.suffix, sizes)
        except UsageError as error:
            raise unwritable(self._path, str(error)) from None
        write_file(self._path, data, f": {summary}{', of the first solution' * (self._total > 1)}")
