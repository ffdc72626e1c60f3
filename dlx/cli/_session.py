"""What one run of `dlx` shares among its commands: the plugins, and the switch for debugging."""

from collections.abc import Callable
from enum import IntEnum
from pathlib import Path
from typing import Any, TypeVar

import click

from dlx._registry import Registry
from dlx.cli._console import NoteHandler
from dlx.puzzle import Puzzle
from dlx.spec import File

Function = TypeVar("Function", bound=Callable[..., Any])

BUILT_IN_COMMANDS = ("solve", "count", "estimate", "export", "plugins", "new")
"""No plugin may have these. The later commands give way to a plugin's, which may be older."""


class Status(IntEnum):
    ANSWERED = 0
    IMPOSSIBLE = 1
    BAD_INPUT = 2
    STOPPED = 3
    FAULT = 4
    INTERRUPTED = 130


class Session:
    def __init__(self) -> None:
        self.log = NoteHandler()
        self.plugin_files: list[Path] = []
        self.spec_name = ""
        self._registry: Registry | None = None
        self._loaded: set[Path] = set()

    @property
    def registry(self) -> Registry:
        if self._registry is None:
            self._registry = Registry(BUILT_IN_COMMANDS)
            self._registry.load_installed()
        for path in self.plugin_files:
            if path.resolve() not in self._loaded:
                self._loaded.add(path.resolve())
                self._registry.load_file(path)
        return self._registry

    def read(self, spec: str, name: str | None) -> list[Puzzle]:
        registry, file = self.registry, File.read(spec)
        self.spec_name = file.name
        return registry.parse(file, name)


def session() -> Session:
    return click.get_current_context().ensure_object(Session)


def session_options(command: Function) -> Function:
    """These work before the command's name and after it."""

    def add_files(context: click.Context, _: object, paths: tuple[Path, ...]) -> None:
        context.ensure_object(Session).plugin_files += paths

    def debug(context: click.Context, _: object, is_on: bool) -> None:
        context.ensure_object(Session).log.debug |= is_on

    shared: dict[str, Any] = {"expose_value": False, "is_eager": True}
    command = click.option(
        "--debug", is_flag=True, callback=debug, help="Show tracebacks.", **shared
    )(command)
    return click.option(
        "--plugin",
        metavar="FILE.py",
        multiple=True,
        type=click.Path(path_type=Path),
        callback=add_files,
        help="Load a plugin from one file.",
        **shared,
    )(command)
