"""A spec: `key: value` lines, then a body."""

import copy
import os
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

from dlx._geometry.lattice import CUBE, SQUARE, Lattice
from dlx.errors import SpecError, shown
from dlx.spec import _drawings, _grids, _layouts
from dlx.spec._file import File
from dlx.spec._header import YES_OR_NO, Settings, setting_in
from dlx.spec._lines import Figure, Line, is_comment, trimmed
from dlx.spec._page import Page


class Spec(Page, Settings):
    """The `text` of a puzzle file: `key: value` settings, then a body.

    `name` stands for it in messages, and `path` is its file, if it has one. Whatever cannot be
    read raises `SpecError` with its line.

    - `get`, `integer`, `flag` and `size` give a setting, which is required if it has no default.
      `key in spec` and `line_of` tell whether and where it is set. Keys are asked for in lower
      case, and one that the puzzle never asks for is reported to the user as unknown.
    - `body`, `grid`, `figure` and `solid` give the body as lines, as rows of cells or as a
      drawing. For a body in several parts, the last three and `section` take a list of lines.
    - `text`, `lines`, `ending` and `title` serve formats of your own.
    - `warn` and `note` tell the user of a doubt or a guess, and `choose` settles a guess.

    >>> spec = dlx.Spec("size: 2x3\\n1 2 .\\n. 1 2")
    >>> spec.size("size"), spec.grid()
    ((2, 3), [['1', '2', '.'], ['.', '1', '2']])
    """

    def __init__(self, text: str, name: str = "<spec>", path: Path | None = None):
        Page.__init__(self, text, name, path)
        Settings.__init__(self, self._header.settings, {})
        self._figures: list[Figure] = []

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        """Read a file in UTF-8, UTF-16 or Windows-1251. `-` is standard input."""
        file = File.read(path)
        return cls(file.text, file.name, file.path)

    @property
    def title(self) -> str:
        """The `title` setting, or else a line of prose above the rest."""
        return self._header.title or _layouts.caption(self.text, self._header.end)

    @property
    def body(self) -> list[Line]:
        """The lines below the settings, without comments. Blank lines count only inside it."""
        self._has_settings = True
        return trimmed(sorted(self._uncommented + self._rows_like_comments))

    def section(self, lines: Sequence[Line], *keys: str) -> tuple[Settings, list[Line]]:
        """A part of the body as its own settings, which only `keys` may name, and its rows."""
        found = {line: setting_in(line) for line in lines}
        own = [setting for setting in found.values() if setting]
        for setting in own:
            if self._aliases.get(setting.key, setting.key) not in keys:
                mend = "move it to the top" + (f"; here go {' and '.join(keys)}" if keys else "")
                raise SpecError(f"{shown(setting.key)} cannot be set here", setting.line, mend=mend)
        settings = Settings(own, self._aliases)
        settings._reject_doubled()
        return settings, trimmed([line for line in lines if not found[line]])

    def grid(self, lines: Sequence[Line] | None = None) -> list[list[str]]:
        """The body, or the given lines, as equally long rows of cells."""
        return _grids.grid(self, self.body if lines is None else lines)

    def figure(
        self,
        lines: Sequence[Line] | None = None,
        *,
        names: Collection[str] = (),
        lattice: Lattice = SQUARE,
    ) -> Figure:
        """The filled cells of a drawing: (row, column), unless `lattice` is another grid.

        A cell may bear any of the pieces' `names`, for `shapes.lettered`.
        """
        if lines is None:
            self._has_settings = True
            lines = self._uncommented
        is_top = list(lines[:1]) == self._uncommented[:1]
        figure = _drawings.read(self, lines, frozenset(names), lattice, is_top)
        if is_top:
            self._figures.append(figure)
        return figure

    def solid(self, lines: Sequence[Line] | None = None, *, names: Collection[str] = ()) -> Figure:
        """The filled cells of a drawing in layers, as (layer, row, column), bottom layer first."""
        return self.figure(lines, names=names, lattice=CUBE)

    @cached_property
    def _uncommented(self) -> list[Line]:
        below = self.lines[self._header.end :]
        return trimmed([line for line in below if not is_comment(line.text)])

    @cached_property
    def _rows_like_comments(self) -> list[Line]:
        return _grids.rows_like_comments(self, self._uncommented)


def named_puzzle(spec: Spec) -> Line | None:
    """The value of `puzzle:`, looked up without treating the file as one that has settings."""
    setting = spec._find("puzzle")
    is_name = setting and not setting.value.startswith(("{", "["))  # unlike a program's variable
    return Line(setting.line, setting.value) if setting and is_name else None


def unread_copy(spec: Spec, aliases: Mapping[str, str]) -> Spec:
    """A twin of the spec that remembers nothing of what other readers asked for."""
    twin = copy.copy(spec)
    Settings.__init__(twin, spec._header.settings, aliases)
    twin._figures = []
    vars(twin).pop("_rows_like_comments", None)  # each reader is to hear of them
    return twin


def conclude(spec: Spec) -> str:
    """Report the settings that a puzzle has passed over, and give the title as it read the spec."""
    if not spec._has_settings:
        return ""
    spec._reject_doubled()
    if unread := spec._unread():
        raise spec._unknown(unread[0])
    if (prose := spec._header.prose) and _is_like_a_setting(spec, prose.text):
        spec.warn("this line is taken for a title; a setting needs a colon", prose.number)
    return spec._figures[0].title if spec._figures else spec._header.title


def _is_like_a_setting(spec: Spec, text: str) -> bool:
    """As `boat 3` is, where the boat is not set."""
    text = text.lower()
    for key in spec._spellings(spec._asked - {"puzzle", "title"}):
        value = text.removeprefix(key).strip(" \t,;-")
        is_value = len(value.split()) == 1 or value in YES_OR_NO or any(map(str.isdigit, value))
        if text.startswith(key) and is_value and spec._meant(key) not in spec:
            return True
    return False
