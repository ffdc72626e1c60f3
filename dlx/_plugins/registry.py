"""The plugins that are loaded, by the names of what they offer."""

import importlib.util
import logging
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from dlx._plugins.hooks import Offer, implements, offer_of
from dlx._plugins.installed import DISTRIBUTION, entry_points, resolve
from dlx._plugins.reading import Choice, puzzle_called
from dlx.errors import PluginError, SpecError, Stopped, describe
from dlx.puzzle import Format, Puzzle
from dlx.spec import File, Spec, named_puzzle

if TYPE_CHECKING:
    import click

_log = logging.getLogger("dlx")


class Failure(NamedTuple):
    plugin: str
    package: str
    reason: str


class Registry:
    """The puzzles, formats and commands of the plugins that loaded, and why the others did not.

    A name belongs to whoever had it first, and a plugin that asks for it again is left out.
    """

    def __init__(self, own_commands: Iterable[str] = ()):
        self.puzzles: dict[str, type[Puzzle]] = {}
        self.formats: dict[str, type[Format]] = {}
        self.commands: dict[str, click.Command] = {}
        self.failures: list[Failure] = []
        self.packages: dict[str, str] = {}
        """The owner of each puzzle's and format's name."""
        self._command_packages = dict.fromkeys(own_commands, DISTRIBUTION)

    def load_installed(self) -> None:
        for package, name, reference in entry_points():
            try:
                self._accept(offer_of(resolve(reference)), package)
            except Stopped:  # the timeout, which is no fault of the plugin's
                raise
            except (Exception, SystemExit) as error:
                self.failures.append(Failure(name, package, describe(error)))
                _log.warning(
                    "plugin %r from %s was left out: %s", *self.failures[-1], exc_info=True
                )

    def load_named(self, name: str) -> None:
        """Only the plugin of this name. If it fails, loading them all will say why."""
        if point := next((each for each in entry_points() if each.name == name), None):
            with suppress(Exception, SystemExit):
                self._accept(offer_of(resolve(point.reference)), point.package)

    def load_file(self, path: Path) -> None:
        """Load a file that the user named. Its faults are fatal, since it was asked for."""
        if not path.is_file():
            raise SpecError("there is no such plugin file", file=str(path))
        try:
            self._accept(offer_of(_import_file(path)), str(path))
        except Stopped:
            raise
        except (Exception, SystemExit) as error:
            raise PluginError(f"plugin {path} cannot be loaded: {describe(error)}") from error

    def parse(self, file: File, name: str | None = None) -> list[Puzzle]:
        """The puzzles in a file, read by the plugin that is named, or that recognises it."""
        readers = {key: form for key, form in self.formats.items() if implements(form, "read")}
        try:
            return Choice(file, self.puzzles, readers).read(name)
        except SpecError as error:
            error.file = error.file or file.name
            raise

    def writers(self) -> list[type[Format]]:
        return [form for form in self.formats.values() if implements(form, "write")]

    def named(self, name: str) -> type[Puzzle]:
        return puzzle_called(name, self.puzzles)

    def _accept(self, offer: Offer, package: str) -> None:
        """All of a plugin or none of it."""
        names = [kind.name for kind in offer.puzzles] + [form.name for form in offer.formats]
        commands = {str(command.name): command for command in offer.commands}
        self.packages, self._command_packages = (
            _with_names(self.packages, names, package),
            _with_names(self._command_packages, commands, package),
        )
        self.puzzles |= {puzzle.name: puzzle for puzzle in offer.puzzles}
        self.formats |= {form.name: form for form in offer.formats}
        self.commands |= commands


def sole_reader(file: File, own_commands: Iterable[str] = ()) -> Registry | None:
    """A spec that names its puzzle needs one plugin. Any other file must be offered to all."""
    with suppress(SpecError):  # it may be no text
        if file.ending in ("", ".txt") and (line := named_puzzle(Spec(file.text))):
            registry, name = Registry(own_commands), line.text.lower()
            registry.load_named(name)
            return registry if name in registry.puzzles else None
    return None


def _with_names(owners: dict[str, str], names: Iterable[str], package: str) -> dict[str, str]:
    owners = dict(owners)
    for name in names:
        if name in owners:
            raise PluginError(f"the name {name!r} is taken by {owners[name]}; choose another")
        owners[name] = package
    return owners


def _import_file(path: Path) -> ModuleType:
    found = importlib.util.spec_from_file_location(f"dlx_plugin_file_{path.stem}", path)
    if found is None or found.loader is None:
        raise PluginError("it is not a Python file; its name must end in .py")
    module = sys.modules[found.name] = importlib.util.module_from_spec(found)
    found.loader.exec_module(module)
    return module
