"""`dlx solve`, and the same for commands that make their puzzle without a spec."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from dlx._searches import Search, Settings
from dlx.cli._console import counted, note, show
from dlx.cli._gallery import Gallery
from dlx.cli._options import limit_option, search_options, spec_argument, stats_option
from dlx.cli._outcome import Outcome, Request
from dlx.cli._puzzle_file import formats_for, refuse_the_source, write_puzzle
from dlx.cli._session import Function, Status, session
from dlx.errors import PluginError, blamed_on
from dlx.picture import Picture
from dlx.puzzle import Puzzle

_SHARED = (
    "every",
    "limit",
    "output",
    "distinct",
    "uses_symmetry",
    "as_json",
    "engine",
    "threads",
    "timeout",
    "stats",
)


def _solve_options(command: Function) -> Function:
    command = search_options(stats_option(command))
    command = click.option(
        "-o",
        "--output",
        type=click.Path(path_type=Path, readable=False),
        metavar="FILE",
        help="Also draw into a .svg, .png or .html file, or write the puzzle, as to a .non file.",
    )(command)
    command = limit_option(command)
    return click.option("--all", "every", is_flag=True, help="Show every solution.")(command)


@click.command()
@spec_argument
@_solve_options
def solve(spec: str, name: str | None, **options: Any) -> Status:
    """Find a solution of the puzzle in SPEC, and draw it. SPEC may be - for standard input."""
    if options["output"]:
        refuse_the_source(options["output"], spec)
    return _solve(lambda: session().read(spec, name), name, **options)


def solving(make_puzzle: Callable[..., Puzzle]) -> Callable[..., int]:
    """Turn a function that returns a puzzle into a command's body that solves it.

    The command gets the options, the output and the exit status of `dlx solve`.
    """

    @functools.wraps(make_puzzle)
    def command(*args: Any, **arguments: Any) -> int:
        options = {key: arguments.pop(key) for key in _SHARED}
        puzzle = make_puzzle(*args, **arguments)
        return _solve(lambda: [puzzle], puzzle.name, **options)

    return _solve_options(command)


def _solve(
    read: Callable[[], Sequence[Puzzle]],
    name: str | None,
    *,
    every: bool,
    limit: int | None,
    output: Path | None,
    timeout: float | None,
    as_json: bool,
    stats: bool,
    **settings: Any,
) -> Status:
    if every and limit is not None:
        raise click.UsageError("give --all or --limit, not both")
    limit = None if every else limit or 1
    if output and formats_for(output):
        read, output = functools.partial(_written, read, output), None
    gallery, worst = Gallery(output) if output else None, Status.ANSWERED
    for outcome in Request(Settings(**settings), timeout, as_json, stats).each(read, name, True):
        first_two: list[Any] = []
        search = outcome.run(functools.partial(_present, outcome, limit, gallery, first_two))
        _conclude(outcome, search, limit, first_two)
        worst = max(worst, outcome.status)
        if worst == Status.INTERRUPTED:
            break
    if gallery:
        gallery.save()
    return worst


def _written(read: Callable[[], Sequence[Puzzle]], path: Path) -> Sequence[Puzzle]:
    """The puzzle is written before the search, whatever that will find."""
    puzzles = read()
    write_puzzle(puzzles, path)
    return puzzles


def _present(
    outcome: Outcome,
    limit: int | None,
    gallery: Gallery | None,
    first_two: list[Any],
    search: Search,
) -> None:
    puzzle = outcome.puzzle
    for number, answer in enumerate(search.solutions(limit), 1):
        if number <= 2:
            first_two.append(answer)
        is_drawn = not outcome.json or (gallery and gallery.has_room)
        picture = _drawn(puzzle, answer) if is_drawn else None
        if gallery:
            gallery.add(picture)
        if outcome.json:
            outcome.json.add(answer)
        elif picture is not None:
            if limit != 1:
                show(f"Solution {number:,}" if number == 1 else f"\nSolution {number:,}")
            show(picture)


def _drawn(puzzle: Puzzle, answer: Any) -> Picture:
    with blamed_on(puzzle.name, "draw"):
        picture = puzzle.draw(answer)
    if not isinstance(picture, Picture):
        raise PluginError(
            f"plugin {puzzle.name!r}: draw must return a dlx.Picture, as `Picture.from_rows` "
            f"makes, not {type(picture).__name__}"
        )
    return replace(picture, title=puzzle.title) if puzzle.title and not picture.title else picture


def _conclude(outcome: Outcome, search: Search, limit: int | None, first_two: list[Any]) -> None:
    if outcome.status == Status.IMPOSSIBLE and not outcome.json:
        reason = search.obstacle()
        show(f"{outcome.label}No solution{f': {reason}' if reason else ''}.")
    if outcome.status == Status.ANSWERED and limit != 1 and not outcome.json:
        ending = "in all" if search.complete else "shown; there may be more"
        note(f"{outcome.label}{counted(search.found, 'solution')} {ending}")
    if outcome.status in (Status.ANSWERED, Status.IMPOSSIBLE):
        with blamed_on(outcome.puzzle.name, "remarks"):
            remarks = list(outcome.puzzle.remarks(first_two, search.complete))
        for remark in remarks:
            note(outcome.label + remark if isinstance(remark, str) else remark)
    if outcome.label and not outcome.json:
        show("")
