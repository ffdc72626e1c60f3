"""The pluggy hooks, and the checks on what a plugin gives through them."""

import inspect
import re
from collections.abc import Iterable
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import pluggy

from dlx.errors import PluginError, closest
from dlx.puzzle import Format, Puzzle, implements

if TYPE_CHECKING:
    import click

hookimpl = pluggy.HookimplMarker("dlx")
_hookspec = pluggy.HookspecMarker("dlx")

_HOOKS = ("dlx_puzzles", "dlx_formats", "dlx_commands")


class _Hooks(Protocol):
    @_hookspec
    def dlx_puzzles(self) -> Iterable[type[Puzzle]]:
        """The plugin's puzzle classes."""

    @_hookspec
    def dlx_formats(self) -> Iterable[type[Format]]:
        """The plugin's file formats."""

    @_hookspec
    def dlx_commands(self) -> Iterable["click.Command"]:
        """The plugin's subcommands of `dlx`."""


class Offer(NamedTuple):
    puzzles: list[type[Puzzle]]
    formats: list[type[Format]]
    commands: "list[click.Command]"


def offer_of(plugin: object) -> Offer:
    """A manager for each plugin keeps one's fault from the rest."""
    manager = pluggy.PluginManager("dlx")
    manager.add_hookspecs(_Hooks)
    manager.register(_hooks_in(plugin))
    offer = Offer(*(_listed(getattr(manager.hook, name)(), name) for name in _HOOKS))
    if not any(offer):
        mend = "add `@dlx.hookimpl def dlx_puzzles(): return [YourPuzzle]`"
        raise PluginError(f"it offers nothing; {mend}")
    for puzzle in offer.puzzles:
        check_puzzle_class(puzzle)
    for form in offer.formats:
        _check_format_class(form)
    for command in offer.commands:
        if not hasattr(command, "make_context"):
            raise PluginError(f"dlx_commands must list click commands, not {command!r}")
    return offer


def _hooks_in(plugin: object) -> ModuleType:
    """pluggy would catch half of these slips, in words meant for people who know pluggy."""
    hooks = ModuleType("hooks")  # which pluggy looks through sooner than through the plugin
    for name, member in inspect.getmembers(plugin, inspect.isroutine):
        if mark := getattr(member, "dlx_impl", None):
            setattr(hooks, name, member)
        if name in _HOOKS and not mark:
            raise PluginError(f"{name} is not marked as a hook; put @dlx.hookimpl above it")
        if mark and (mark.get("specname") or name) not in _HOOKS:
            near = closest(name, _HOOKS, likeness=0)
            raise PluginError(f"there is no hook called {name}; did you mean {near}?")
    return hooks


def _listed(results: list[Any], hook: str) -> list[Any]:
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
    if not (implements(form, "read") or implements(form, "write")):
        raise PluginError(f"{form.__name__} lacks read and write; add one of them")


def _check_name(kind: type) -> None:
    name = getattr(kind, "name", None)
    if not isinstance(name, str) or not re.fullmatch(r"[\w-]+", name) or name != name.lower():
        raise PluginError(f'{kind.__name__} needs a lower-case name, as in `name = "queens"`')
