"""The pluggy hooks, and the loading of plugins one by one."""

import difflib
import importlib.metadata
import importlib.util
import inspect
import logging
import re
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

import pluggy

from dlx._reading import Choice, puzzle_called
from dlx.errors import PluginError, SpecError, describe
from dlx.puzzle import Format, Puzzle
from dlx.spec import File

if TYPE_CHECKING:
    import click

hookimpl = pluggy.HookimplMarker("dlx")
_hookspec = pluggy.HookspecMarker("dlx")
_log = logging.getLogger("dlx")

DISTRIBUTION = "dlx-puzzles"
_HOOKS = ("dlx_puzzles", "dlx_formats", "dlx_commands")


class _Hooks:
    @_hookspec
    def dlx_puzzles(self) -> Iterable[type[Puzzle]]:
        """The plugin's puzzle classes."""
        raise NotImplementedError

    @_hookspec
    def dlx_formats(self) -> Iterable[type[Format]]:
        """The plugin's file formats."""
        raise NotImplementedError

    @_hookspec
    def dlx_commands(self) -> Iterable["click.Command"]:
        """The plugin's subcommands of `dlx`."""
        raise NotImplementedError


class Failure(NamedTuple):
    plugin: str
    package: str
    reason: str


class Registry:
    """The puzzles, formats and commands of the plugins that loaded, and why the others did not."""

    def __init__(self, reserved_commands: Iterable[str] = ()):
        self.puzzles: dict[str, type[Puzzle]] = {}
        self.formats: dict[str, type[Format]] = {}
        self.packages: dict[str, str] = {}
        self.commands: dict[str, click.Command] = {}
        self.failures: list[Failure] = []
        self._reserved = set(reserved_commands)

    def load_installed(self) -> None:
        """dlx's own plugins go first, so that no stranger can take their names."""
        found = [
            (point.dist.name if point.dist else "?", point)
            for point in importlib.metadata.entry_points(group="dlx")
        ]
        for package, point in sorted(found, key=lambda p: (p[0] != DISTRIBUTION, p[0], p[1].name)):
            try:
                self._register(point.load, package)
            except (Exception, SystemExit) as error:
                self.failures.append(Failure(point.name, package, describe(error)))
                _log.warning(
                    "plugin %r from %s was left out: %s", *self.failures[-1], exc_info=True
                )

    def load_file(self, path: Path) -> None:
        """Load a file that the user named. Its faults are fatal, since it was asked for."""
        if not path.is_file():
            raise SpecError("there is no such plugin file", file=str(path))
        try:
            self._register(partial(_import_file, path), str(path))
        except (Exception, SystemExit) as error:
            raise PluginError(f"plugin {path} cannot be loaded: {describe(error)}") from error

    def parse(self, file: File, name: str | None = None) -> list[Puzzle]:
        """The puzzles in a file, read by the plugin that is named, or that recognises it."""
        readers = {key: form for key, form in self.formats.items() if _has(form, "read")}
        try:
            return Choice(file, self.puzzles, readers).read(name)
        except SpecError as error:
            error.file = error.file or file.name
            raise

    def writers(self) -> list[type[Format]]:
        return [form for form in self.formats.values() if _has(form, "write")]

    def named(self, name: str) -> type[Puzzle]:
        return puzzle_called(name, self.puzzles)

    def _register(self, load: Callable[[], Any], package: str) -> None:
        """All of a plugin or none of it."""
        hooks = _hooks_of(load())
        puzzles, formats, commands = (_listed(hooks, name) for name in _HOOKS)
        if not (puzzles or formats or commands):
            raise PluginError(
                "it offers nothing; add `@dlx.hookimpl def dlx_puzzles(): return [YourPuzzle]`"
            )
        owners = dict(self.packages)
        for puzzle in puzzles:
            check_puzzle_class(puzzle)
        for form in formats:
            _check_format_class(form)
        for kind in (*puzzles, *formats):
            if kind.name in owners:
                raise PluginError(
                    f"the name {kind.name!r} is taken by {owners[kind.name]}; "
                    f"give {kind.__name__} another `name`"
                )
            owners[kind.name] = package
        for command in commands:
            if not hasattr(command, "make_context"):
                raise PluginError(f"dlx_commands must list click commands, not {command!r}")
            if command.name in self.commands or command.name in self._reserved:
                raise PluginError(f"the command {command.name!r} is taken; give it another name")
        self.packages = owners
        self.puzzles |= {puzzle.name: puzzle for puzzle in puzzles}
        self.formats |= {form.name: form for form in formats}
        self.commands |= {command.name: command for command in commands}


def puzzles_of(plugin: object) -> list[type[Puzzle]]:
    return _listed(_hooks_of(plugin), "dlx_puzzles")


def _hooks_of(plugin: object) -> pluggy.HookRelay:
    """A manager for each plugin keeps one's fault from the rest."""
    _check_hook_names(plugin)
    manager = pluggy.PluginManager("dlx")
    manager.add_hookspecs(_Hooks)
    manager.register(plugin)
    manager.check_pending()
    return manager.hook


def _import_file(path: Path) -> ModuleType:
    found = importlib.util.spec_from_file_location(f"dlx_plugin_file_{path.stem}", path)
    if found is None or found.loader is None:
        raise PluginError("it is not a Python file; its name must end in .py")
    module = sys.modules[found.name] = importlib.util.module_from_spec(found)
    found.loader.exec_module(module)
    return module


def _check_hook_names(plugin: object) -> None:
    """pluggy would catch half of these, in words meant for people who know pluggy."""
    for name, member in inspect.getmembers(plugin, inspect.isroutine):
        mark = getattr(member, "dlx_impl", None)
        if name in _HOOKS and not mark:
            raise PluginError(f"{name} is not marked as a hook; put @dlx.hookimpl above it")
        if mark and (mark.get("specname") or name) not in _HOOKS:
            near = difflib.get_close_matches(name, _HOOKS, n=1, cutoff=0)[0]
            raise PluginError(f"there is no hook called {name}; did you mean {near}?")


def _listed(hooks: pluggy.HookRelay, hook: str) -> list[Any]:
    results = getattr(hooks, hook)()
    if not all(isinstance(result, Iterable) for result in results):
        raise PluginError(f"{hook} must return a list; put brackets around what it returns")
    return [entry for result in results for entry in result]


def check_puzzle_class(puzzle: Any) -> None:
    if not (isinstance(puzzle, type) and issubclass(puzzle, Puzzle)):
        raise PluginError(f"dlx_puzzles must list subclasses of dlx.Puzzle, not {puzzle!r}")
    _check_name(puzzle)
    if missing := sorted(puzzle.__abstractmethods__):
        raise PluginError(f"{puzzle.__name__} lacks {', '.join(missing)}; add the missing methods")
    if not inspect.ismethod(puzzle.parse):
        raise PluginError(f"{puzzle.__name__}.parse needs @classmethod above it")


def _check_format_class(form: Any) -> None:
    if not (isinstance(form, type) and issubclass(form, Format)):
        raise PluginError(f"dlx_formats must list subclasses of dlx.Format, not {form!r}")
    _check_name(form)
    if not isinstance(getattr(form, "puzzles", None), tuple | list):
        raise PluginError(f'{form.__name__} must name its puzzles, as in `puzzles = ("soma",)`')
    for method in ("recognises", "resembles", "read", "write"):
        if not inspect.ismethod(getattr(form, method)):
            raise PluginError(f"{form.__name__}.{method} needs @classmethod above it")
    if not (_has(form, "read") or _has(form, "write")):
        raise PluginError(f"{form.__name__} lacks read and write; add one of them")


def _check_name(kind: type) -> None:
    name = getattr(kind, "name", None)
    if not isinstance(name, str) or not re.fullmatch(r"[\w-]+", name) or name != name.lower():
        raise PluginError(f'{kind.__name__} needs a lower-case name, as in `name = "queens"`')


def _has(form: type[Format], method: str) -> bool:
    return getattr(form, method).__func__ is not getattr(Format, method).__func__
