"""`dlx plugins`."""

import inspect
import textwrap

import click

from dlx._cover.model.problem import ExactCover
from dlx._plugins.reading import parse_with
from dlx.cli._console import show
from dlx.cli._session import session, session_options
from dlx.puzzle import Format, Puzzle
from dlx.spec import Spec


@click.command()
@click.argument("name", required=False)
@session_options
def plugins(name: str | None) -> None:
    """List the puzzles, or show how to write a spec for the one called NAME."""
    registry = session().registry
    if name is not None:
        if form := registry.formats.get(name.lower()):
            show(f"{form.name}: {_help(form)}")
            return
        puzzle = registry.named(name)
        show(f"{puzzle.name}: {_help(puzzle)}")
        settings = [f"{alias} for {key}" for alias, key in puzzle.setting_aliases.items()]
        forms = [key for key, form in registry.formats.items() if puzzle.name in form.puzzles]
        facts = {"Other names": puzzle.aliases, "Settings' other names": settings, "Formats": forms}
        for heading, entries in facts.items():
            if entries:
                show("\n" + textwrap.fill(f"{heading}: {', '.join(entries)}", 100))
        if puzzle.example:
            show("\nExample:\n\n" + textwrap.indent(puzzle.example.strip("\n"), "    "))
        return
    rows = [
        (name, _kind(puzzle), registry.packages[name], _help(puzzle).partition("\n")[0])
        for name, puzzle in sorted(registry.puzzles.items())
    ]
    rows += [(plugin, "FAILED", package, reason) for plugin, package, reason in registry.failures]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        show("  ".join(map(str.ljust, row, widths)).rstrip())


def _help(kind: type[Puzzle] | type[Format]) -> str:
    return inspect.cleandoc(kind.__doc__ or "(its class has no docstring)")


def _kind(puzzle: type[Puzzle]) -> str:
    """From the annotation of `model` if that tells, or else from the example's model."""
    promised = str(getattr(puzzle.model, "__annotations__", {}).get("return", ""))
    if promised and not (ExactCover.__name__ in promised and "|" in promised):
        return "cover" if ExactCover.__name__ in promised else "space"
    try:
        model = parse_with(puzzle, Spec(puzzle.example))[0].model()
    except Exception:
        return "unknown"
    return "cover" if isinstance(model, ExactCover) else "space"
