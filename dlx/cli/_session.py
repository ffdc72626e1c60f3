"""What one run of `dlx` shares among its commands: the plugins, and the switch for debugging."""

from collections.abc import Callable
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from dlx.cli._console import NoteHandler

if TYPE_CHECKING:
    from dlx._plugins.registry import Registry
    from dlx.puzzle import Puzzle

Function = TypeVar("Function", bound=Callable[..., Any])

# Each command is in the module of its name, which is imported only if it is wanted.
_PUZZLE_COMMANDS = "solve", "count", "hint", "make", "rate", "sheet", "estimate", "export"
COMMANDS = *_PUZZLE_COMMANDS, "plugins", "new", "compile"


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
    def registry(self) -> "Registry":
        """Of all the plugins."""
        from dlx._plugins.registry import Registry

        if self._registry is None:
            self._registry = Registry(COMMANDS)
            self._registry.load_installed()
        for path in self.plugin_files:
            if path.resolve() not in self._loaded:
                self._loaded.add(path.resolve())
                self._registry.load_file(path)
        return self._registry

    def read(self, spec: str, name: str | None) -> "list[Puzzle]":
        from dlx._plugins.registry import sole_reader
        from dlx.spec import File

        file = File.read(spec)
        self.spec_name = file.name
        sole = None if name or self.plugin_files else sole_reader(file, COMMANDS)
        return (sole or self.registry).parse(file, name)

    def command(self, name: str) -> click.Command | None:
        """A plugin's. The plugin of the same name is asked first, to spare loading the rest."""
        from dlx._plugins.registry import Registry

        namesake = Registry(COMMANDS)
        if not self.plugin_files:
            namesake.load_named(name)
        return namesake.commands.get(name) or self.registry.commands.get(name)


def session() -> Session:
    return click.get_current_context().ensure_object(Session)


def session_options(command: Function) -> Function:
    """These work before the command's name and after it."""

    def add_files(context: click.Context, _: object, paths: tuple[Path, ...]) -> None:
        context.ensure_object(Session).plugin_files += paths

    def show(context: click.Context, _: object, is_on: bool) -> None:
        context.ensure_object(Session).log.debug |= is_on

    shared: dict[str, Any] = {"expose_value": False, "is_eager": True}
    debug = click.option("--debug", is_flag=True, callback=show, help="Show tracebacks.", **shared)
    shared |= {"metavar": "FILE.py", "multiple": True, "type": click.Path(path_type=Path)}
    plugin = click.option("--plugin", callback=add_files, help="Load a plugin's file.", **shared)
    return plugin(debug(command))
