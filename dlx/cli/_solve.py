"""`dlx solve`, and the same for commands that make their puzzle without a spec."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import click

from dlx._dispatch import PuzzleSearch, Search
from dlx.cli import _options as opt
from dlx.cli._console import note, show
from dlx.cli._files import Gallery, formats_for, output_option, refuse_unfit, write_puzzle
from dlx.cli._outcome import Batch, Outcome, Read, Request
from dlx.cli._presenting import Presenter
from dlx.cli._session import Status, session
from dlx.errors import Stopped, UsageError, blamed_on, counted
from dlx.picture import MESHES, Sizes
from dlx.puzzle import Puzzle

_solve_options = opt.options(
    opt.flag("--all", "every", help="Show every solution."),
    opt.limit_option,
    output_option(
        "Also draw into a .svg, .png, .pdf or .html file, write the pieces to .stl or .3mf, or "
        "write the puzzle, as to .non or .xmpuzzle."
    ),
    opt.flag("--why", help="If there is no solution, search until it is clear which rules clash."),
    opt.stats_option,
    opt.search_options,
)


class _Goal(NamedTuple):
    """Which solutions are wanted, if not just any."""

    cheapest: bool = False
    random: int | None = None
    seed: int | None = None


@click.command()
@opt.spec_argument
@opt.flag("--cheapest", help="Show the solution of least cost, or the N least.")
@click.option("--gap", type=click.FloatRange(0), default=0, help="Stop within this share of it.")
@click.option("--random", type=click.IntRange(1), metavar="N", help="Draw N solutions, uniformly.")
@click.option("--seed", type=int, metavar="S", help="The same seed gives the same solutions.")
@opt.packing_options
@click.option("--cell-size", type=float, metavar="MM", help="Of printed pieces; 15 by default.")
@click.option("--clearance", type=float, metavar="MM", help="Between them; 0.3 by default.")
@_solve_options
def solve(spec: str, name: str | None, **options: Any) -> Status:
    """Find a solution of the puzzle in SPEC, and draw it. SPEC may be - for standard input."""
    if options["output"]:
        refuse_unfit(options["output"], spec)
    goal = _Goal(*map(options.pop, _Goal._fields))
    rivals = "every", "limit", "distinct", "rotations_only"
    if goal.random and (goal.cheapest or any(map(options.get, rivals))):
        raise click.UsageError("--random cannot go with --cheapest, --all, --limit or --distinct")
    if options["gap"] and (options["every"] or options["limit"]):
        raise click.UsageError("--gap is for one solution, so it cannot go with --all or --limit")
    sizes = {key: size for key in Sizes._fields if (size := options.pop(key)) is not None}
    if sizes and not (options["output"] and options["output"].suffix.lower() in MESHES):
        raise click.UsageError("--cell-size and --clearance go with -o FILE.stl or -o FILE.3mf")
    goal = goal._replace(cheapest=goal.cheapest or options["gap"] > 0)
    options["seed"] = None if goal.random else goal.seed
    return _solve(lambda: session().read(spec, name), name, goal, Sizes(**sizes), **options)


def solving(make_puzzle: Callable[..., Puzzle]) -> Callable[..., int]:
    """Returns a command's body that solves what `make_puzzle` returns, as `dlx solve` would.

    >>> import click
    >>> @click.command()
    ... @dlx.cli.solving
    ... def cube():
    ...     return dlx.load("specs/cube.txt")
    """

    @functools.wraps(make_puzzle)
    def command(*args: Any, **arguments: Any) -> int:
        shared = click.command("shared")(_solve_options(lambda: None)).params
        options = {it.name: arguments.pop(it.name) for it in shared if it.name and it.expose_value}
        puzzle = make_puzzle(*args, **arguments)
        return _solve(lambda: [puzzle], puzzle.name, _Goal(), Sizes(), **options)

    return _solve_options(command)


def _solve(read: Read, name: str | None, goal: _Goal, sizes: Sizes, **options: Any) -> Status:
    every, limit, output = map(options.pop, ("every", "limit", "output"))
    if every and limit is not None:
        raise click.UsageError("give --all or --limit, not both")
    limit = None if every else limit or goal.random or 1
    if output and formats_for(output):
        read, output = functools.partial(_written, read, output), None
    options["tries_python"] = not (options["as_json"] or options["stats"])
    request = Request.of(**options, lists_solutions=True, explains=True)
    is_plain = limit == 1 and goal == _Goal() and not output and not request.settings.apart
    batch = Batch(request.as_json, is_counting=False) if is_plain else None
    with Gallery(output, sizes) if output else nullcontext() as gallery:
        return request.answer(read, name, lambda it: _solve_one(it, goal, limit, gallery), batch)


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


def _written(read: Read, path: Path) -> Sequence[Puzzle]:
    """The puzzle is written before the search, whatever that will find."""
    puzzles = read()
    write_puzzle(puzzles, path)
    return puzzles


def _present(goal: _Goal, limit: int | None, presenter: Presenter, search: PuzzleSearch) -> None:
    if goal.random is not None:
        presenter.show_answers(search.random(goal.random, goal.seed))
    elif goal.cheapest:
        presenter.show_cheapest(search, limit)
    elif search.settings.apart and limit != 1:
        presenter.show_answers(_by_level(search.solutions(limit)))
    elif search.settings.distinct and presenter.is_json and search.has_exact_cover:
        presenter.show_classes(search, limit)
    else:
        presenter.show_answers(search.solutions(limit))


def _by_level(answers: Iterator[Any]) -> Iterator[Any]:
    """The highest first. If the search is stopped, those so far still come."""
    found, stop = list[Any](), None
    try:
        found.extend(answers)
    except (Stopped, KeyboardInterrupt) as error:
        stop = error
    yield from sorted(found, key=lambda answer: answer["levels"], reverse=True)
    if stop:
        raise stop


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
