"""`dlx hint`."""

from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import click

from dlx._bar import duration
from dlx._cover.model.problem import ExactCover
from dlx._dispatch import PuzzleSearch
from dlx._dispatch.rating import Hint, next_move
from dlx.cli._files import Gallery, output_option, refuse_unfit
from dlx.cli._options import memory_option, spec_argument, threads_option, timeout_option
from dlx.cli._outcome import Outcome, Request
from dlx.cli._presenting import Presenter, drawn
from dlx.cli._session import Status, session_options
from dlx.errors import counted
from dlx.picture import Picture
from dlx.puzzle import Puzzle, implements


@click.command()
@spec_argument
@output_option("Also draw into a .svg, .png, .pdf or .html file.")
@threads_option
@timeout_option
@memory_option
@session_options
def hint(spec: str, name: str | None, output: Path | None, **options: Any) -> Status:
    """Say whether the puzzle in SPEC can be finished, and draw a next move with its reason."""

    def run(outcome: Outcome) -> None:
        presenter = Presenter(outcome, gallery, is_numbered=False)
        outcome.run(partial(_give, outcome.puzzle, presenter))
        if outcome.status == Status.IMPOSSIBLE:
            presenter.show_reason("It cannot be finished")

    if output:
        refuse_unfit(output, spec)
    with Gallery(output) if output else nullcontext() as gallery:
        return Request.of(**options, explains=True).answer(spec, name, run)


def _give(puzzle: Puzzle, presenter: Presenter, search: PuzzleSearch) -> None:
    picture = None
    if implements(type(puzzle), "draw_hint"):
        cheapest = (found.solution for found in search.cheapest(1))
        for answer in cheapest if puzzle.seeks_cheapest else search.solutions(1):
            picture = drawn(puzzle, "draw_hint", answer)
    elif search.obstacle():
        return
    elif not isinstance(search.model, ExactCover):
        for path in islice(search.modelled_solutions(1), 1):
            search.found, left = 1, f"This move begins a best way, of {counted(len(path), 'move')}."
            picture = _move(puzzle, path[:1], left)
    elif found := next_move(search, puzzle):
        goal = "cheapest solution" if any(search.model.costs) else "solution"
        picture = _move(puzzle, found.labels, _verdict(found, goal), found.reason)
    if picture:
        presenter.show_picture(replace(picture, notes=["It can be finished.", *picture.notes]))


def _move(puzzle: Puzzle, labels: tuple[Any, ...], *notes: str) -> Picture:
    if not labels:
        return Picture(notes=["It needs no further move."])
    picture = drawn(puzzle, "draw_partial", labels)
    return replace(picture, notes=[*filter(None, notes), *picture.notes])


def _verdict(found: Hint, goal: str) -> str:
    if found.is_forced is None:
        return f"This move leads to a {goal}. In {duration(found.seconds)} none proved forced."
    if found.is_forced:
        return f"This move is forced: every {goal} makes it."
    return f"No move is forced. This one leads to a {goal}."
