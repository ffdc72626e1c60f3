"""`dlx hint`."""

from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from dlx._dispatch import Search, Settings
from dlx._dispatch.hints import Hint, next_move
from dlx.cli._console import duration
from dlx.cli._gallery import Gallery
from dlx.cli._options import memory_option, spec_argument, threads_option, timeout_option
from dlx.cli._outcome import Request
from dlx.cli._presenting import Presenter, drawn
from dlx.cli._puzzle_file import refuse_the_source
from dlx.cli._session import Status, session, session_options
from dlx.picture import Picture
from dlx.puzzle import Puzzle

_CAN_BE_FINISHED = "It can be finished."


@click.command()
@spec_argument
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="Also draw into a .svg, .png or .html file.",
)
@threads_option
@timeout_option
@memory_option
@session_options
def hint(
    spec: str,
    name: str | None,
    output: Path | None,
    threads: int | None,
    timeout: float | None,
    memory: int | None,
) -> Status:
    """Say whether the puzzle in SPEC can be finished, and draw a next move."""
    if output:
        refuse_the_source(output, spec)
    request = Request(Settings(threads=threads), timeout, memory, as_json=False, stats=False)
    worst = Status.ANSWERED
    with Gallery(output) if output else nullcontext() as gallery:
        for outcome in request.each(lambda: session().read(spec, name), name, False):
            presenter = Presenter(outcome, gallery, is_numbered=False)
            outcome.run(partial(_give, outcome.puzzle, presenter))
            if outcome.status == Status.IMPOSSIBLE:
                presenter.show_reason("It cannot be finished")
            if (worst := max(worst, outcome.status)) == Status.INTERRUPTED:
                break
    return worst


def _give(puzzle: Puzzle, presenter: Presenter, search: Search) -> None:
    picture = None
    if type(puzzle).draw_hint is not Puzzle.draw_hint:
        cheapest = (found.solution for found in search.cheapest(1))
        for answer in cheapest if puzzle.seeks_cheapest else search.solutions(1):
            picture = drawn(puzzle, "draw_hint", answer)
    elif found := next_move(search):
        goal = "cheapest solution" if any(search.cover().problem.costs) else "solution"
        picture = _move(puzzle, found, goal)
    if picture:
        presenter.show_picture(replace(picture, notes=[_CAN_BE_FINISHED, *picture.notes]))


def _move(puzzle: Puzzle, found: Hint, goal: str) -> Picture:
    if not found.labels:
        return Picture(notes=["It needs no further move."])
    picture = drawn(puzzle, "draw_partial", found.labels)
    if found.is_forced:
        verdict = f"This move is forced: every {goal} makes it."
    elif found.is_forced is None:
        verdict = f"This move leads to a {goal}. In {duration(found.seconds)} none proved forced."
    else:
        verdict = f"No move is forced. This one leads to a {goal}."
    return replace(picture, notes=[verdict, *picture.notes])
