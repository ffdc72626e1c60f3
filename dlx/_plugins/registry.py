"""The plugins that are installed and loaded, by the names of what they offer."""

import functools
import importlib
import importlib.util
import logging
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from dlx._plugins.hooks import Offer, offer_of
from dlx._plugins.reading import Choice, puzzle_called
from dlx.errors import PluginError, SpecError, Stopped, describe
from dlx.puzzle import Format, Puzzle, implements
from dlx.spec import File, Spec, named_puzzle

DISTRIBUTION = "dlx-puzzles"

if TYPE_CHECKING:
    import click

Value = TypeVar("Value")
_log = logging.getLogger("dlx")


class EntryPoint(NamedTuple):
    package: str
    name: str
    reference: str


def entry_points() -> list[EntryPoint]:
    """dlx's own go first. `importlib.metadata` would add a fifth to a small search's time."""
    found = [point for package, path in _packages().items() for point in _declared(package, path)]
    return sorted(found, key=lambda point: (point.package != DISTRIBUTION, point))


def resolve(reference: str) -> object:
    """A module's name, perhaps followed by `:attribute`."""
    module, _, attributes = reference.partition("[")[0].replace(" ", "").partition(":")
    steps = filter(None, attributes.split("."))
    return functools.reduce(getattr, steps, importlib.import_module(module))


def _packages() -> dict[str, str]:
    """The folder of each one's metadata. The first on the path hides any other."""
    packages: dict[str, str] = {}
    for folder in sys.path:
        with suppress(OSError):
            for name in os.listdir(folder or "."):
                if name.endswith((".dist-info", ".egg-info")):
                    package = name.rpartition(".")[0].partition("-")[0].lower()
                    packages.setdefault(re.sub("[_.]+", "-", package), os.path.join(folder, name))
    return packages


def _declared(package: str, metadata: str) -> Iterator[EntryPoint]:
    path, group = os.path.join(metadata, "entry_points.txt"), ""
    with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
        for line in map(str.strip, file):
            name, equals, reference = line.partition("=")
            if line.startswith("["):
                group = line
            elif group == "[dlx]" and equals and not line.startswith("#"):
                yield EntryPoint(package, name.strip(), reference.strip())


class Failure(NamedTuple):
    plugin: str
    package: str
    reason: str


class Registry:
    """The puzzles, formats and commands of the plugins that loaded, and why the others did not.

    A name belongs to whoever had it first, and a plugin that asks for it again is left out. Only a
    puzzle that dlx ships gives way, with all of its plugin.
    """

    def __init__(self, own_commands: Iterable[str] = ()):
        self.puzzles: dict[str, type[Puzzle]] = {}
        self.formats: dict[str, type[Format]] = {}
        self.commands: dict[str, click.Command] = {}
        self.failures: list[Failure] = []
        self.packages: dict[str, str] = {}  # the owner of each puzzle's and format's name
        self._command_packages = dict.fromkeys(own_commands, DISTRIBUTION)
        self._shipped: dict[str, Offer] = {}  # by the names of their puzzles

    def load_installed(self) -> None:
        for package, name, reference in entry_points():
            try:
                self._accept(offer_of(resolve(reference)), package)
            except Stopped:  # the timeout, which is no fault of the plugin's
                raise
            except (Exception, SystemExit) as error:
                self.failures.append(Failure(name, package, describe(error)))
                warning = "plugin %r from %s was left out: %s"
                _log.warning(warning, *self.failures[-1], exc_info=True)

    def load_named(self, name: str) -> None:
        """The plugin of this name, and any that may replace it. If it fails, all will be loaded."""
        for point in entry_points():
            if point.name == name or (self._shipped and point.package != DISTRIBUTION):
                try:
                    self._accept(offer_of(resolve(point.reference)), point.package)
                except (Exception, SystemExit):
                    if point.name == name:
                        self.puzzles, self.commands = {}, {}
                        return

    def is_replaceable(self, name: str) -> bool:
        return name in self._shipped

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
        old = [self._shipped[kind.name] for kind in offer.puzzles if kind.name in self._shipped]
        gone = {str(each.name) for replaced in old for part in replaced for each in part}
        names = [kind.name for kind in offer.puzzles] + [form.name for form in offer.formats]
        commands = {str(command.name): command for command in offer.commands}
        packages = _with_names(_without(self.packages, gone), names, package)
        owners = _with_names(_without(self._command_packages, gone), commands, package)
        self.packages, self._command_packages = packages, owners
        self.puzzles = _without(self.puzzles, gone) | {kind.name: kind for kind in offer.puzzles}
        self.formats = _without(self.formats, gone) | {form.name: form for form in offer.formats}
        self.commands = _without(self.commands, gone) | commands
        self._shipped = _without(self._shipped, gone)
        self._shipped |= {kind.name: offer for kind in offer.puzzles if package == DISTRIBUTION}


def _without(named: dict[str, Value], names: set[str]) -> dict[str, Value]:
    return {name: value for name, value in named.items() if name not in names}


def sole_reader(file: File, own_commands: Iterable[str] = ()) -> Registry | None:
    """A spec that names its puzzle needs one plugin. Any other file must be offered to all."""
    with suppress(SpecError):  # it may be no text
        if file.ending in ("", ".txt") and (line := named_puzzle(Spec(file.text))):
            registry, name = Registry(own_commands), line.text.lower()
            registry.load_named(name)
            return registry if name in registry.puzzles else None
    return None


def _with_names(owners: dict[str, str], names: Iterable[str], package: str) -> dict[str, str]:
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
