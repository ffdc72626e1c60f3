"""`dlx solve`, and the same for commands that make their puzzle without a spec."""

import functools
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import click

from dlx._dispatch import Search, Settings
from dlx.cli._console import counted, note, show
from dlx.cli._gallery import Gallery
from dlx.cli._options import (
    limit_option,
    packing_options,
    search_options,
    spec_argument,
    stats_option,
)
from dlx.cli._outcome import Outcome, Request
from dlx.cli._presenting import Presenter
from dlx.cli._puzzle_file import formats_for, refuse_the_source, write_puzzle
from dlx.cli._session import Function, Status, session
from dlx.errors import UsageError, blamed_on
from dlx.picture import MESHES, Sizes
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
    "memory",
    "stats",
)


def _solve_options(command: Function) -> Function:
    command = search_options(stats_option(command))
    command = click.option(
        "-o",
        "--output",
        type=click.Path(path_type=Path, readable=False),
        metavar="FILE",
        help="Also draw into a .svg, .png or .html file, write the pieces to .stl or .3mf, or "
        "write the puzzle, as to .non or .xmpuzzle.",
    )(command)
    command = limit_option(command)
    return click.option("--all", "every", is_flag=True, help="Show every solution.")(command)


class _Goal(NamedTuple):
    """Which solutions are wanted, if not just any."""

    cheapest: bool = False
    random: int | None = None
    seed: int | None = None


@click.command()
@spec_argument
@click.option("--cheapest", is_flag=True, help="Show the solution of least cost, or the N least.")
@click.option("--random", type=click.IntRange(1), metavar="N", help="Draw N solutions, uniformly.")
@click.option("--seed", type=int, metavar="S", help="With the same seed, --random draws the same.")
@packing_options
@click.option("--cell-size", type=float, metavar="MM", help="Of printed pieces; 15 by default.")
@click.option("--clearance", type=float, metavar="MM", help="Between them; 0.3 by default.")
@_solve_options
def solve(spec: str, name: str | None, **options: Any) -> Status:
    """Find a solution of the puzzle in SPEC, and draw it. SPEC may be - for standard input."""
    if options["output"]:
        refuse_the_source(options["output"], spec)
    goal = _Goal(*map(options.pop, _Goal._fields))
    if goal.random is None and goal.seed is not None:
        raise click.UsageError("--seed goes with --random N")
    rivals = "every", "limit", "distinct", "rotations_only"
    if goal.random and (goal.cheapest or any(map(options.get, rivals))):
        raise click.UsageError("--random cannot go with --cheapest, --all, --limit or --distinct")
    sizes = {key: size for key in Sizes._fields if (size := options.pop(key)) is not None}
    if sizes and not (options["output"] and options["output"].suffix.lower() in MESHES):
        raise click.UsageError("--cell-size and --clearance go with -o FILE.stl or -o FILE.3mf")
    return _solve(lambda: session().read(spec, name), name, goal, Sizes(**sizes), **options)


def solving(make_puzzle: Callable[..., Puzzle]) -> Callable[..., int]:
    """Turn a function that returns a puzzle into a command's body that solves it.

    The command gets the options, the output and the exit status of `dlx solve`.
    """

    @functools.wraps(make_puzzle)
    def command(*args: Any, **arguments: Any) -> int:
        options = {key: arguments.pop(key) for key in _SHARED}
        puzzle = make_puzzle(*args, **arguments)
        return _solve(lambda: [puzzle], puzzle.name, _Goal(), Sizes(), **options)

    return _solve_options(command)


def _solve(
    read: Callable[[], Sequence[Puzzle]],
    name: str | None,
    goal: _Goal,
    sizes: Sizes,
    *,
    every: bool,
    limit: int | None,
    output: Path | None,
    timeout: float | None,
    memory: int | None,
    as_json: bool,
    stats: bool,
    **settings: Any,
) -> Status:
    if every and limit is not None:
        raise click.UsageError("give --all or --limit, not both")
    limit = None if every else limit or goal.random or 1
    if output and formats_for(output):
        read, output = functools.partial(_written, read, output), None
    settings["tries_python"] = not (as_json or stats)
    request, worst = Request(Settings(**settings), timeout, memory, as_json, stats), Status.ANSWERED
    with Gallery(output, sizes) if output else nullcontext() as gallery:
        for outcome in request.each(read, name, True):
            _solve_one(outcome, goal, limit, gallery)
            if (worst := max(worst, outcome.status)) == Status.INTERRUPTED:
                break
    return worst


def _solve_one(outcome: Outcome, goal: _Goal, limit: int | None, gallery: Gallery | None) -> None:
    seeks_cheapest = outcome.puzzle.seeks_cheapest
    if goal.random and seeks_cheapest:
        raise UsageError("--random draws from all solutions, but this puzzle asks for the cheapest")
    presenter = Presenter(outcome, gallery, is_numbered=limit != 1)
    own = goal._replace(cheapest=goal.cheapest or seeks_cheapest)
    search = outcome.run(functools.partial(_present, own, limit, presenter))
    if goal.cheapest and search.found and not any(search.cover().problem.costs):
        note("dlx: warning: no option has a cost, so every solution is as cheap")
    if outcome.status == Status.IMPOSSIBLE:
        presenter.show_reason("No solution")
    if not goal.random:
        _conclude(outcome, search, limit, presenter.first_two)
    if gallery and limit != 1 and not search.complete:
        gallery.is_open = True


def _written(read: Callable[[], Sequence[Puzzle]], path: Path) -> Sequence[Puzzle]:
    """The puzzle is written before the search, whatever that will find."""
    puzzles = read()
    write_puzzle(puzzles, path)
    return puzzles


def _present(goal: _Goal, limit: int | None, presenter: Presenter, search: Search) -> None:
    if goal.random is not None:
        presenter.show_answers(search.random(goal.random, goal.seed))
    elif goal.cheapest:
        presenter.show_cheapest(search, limit)
    else:
        presenter.show_answers(search.solutions(limit))


def _conclude(outcome: Outcome, search: Search, limit: int | None, first_two: list[Any]) -> None:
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
