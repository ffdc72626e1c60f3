"""`dlx export`."""

import sys

import click

from dlx._cover.model.problem import ExactCover
from dlx._cover.model.text_writer import beyond_knuth, lines
from dlx._dispatch import model_of
from dlx.cli._console import note, write
from dlx.cli._options import spec_argument
from dlx.cli._session import session, session_options
from dlx.errors import UsageError
from dlx.puzzle import implements


@click.command()
@spec_argument
@click.option("--mps", is_flag=True, help="Write it as an integer programme, in MPS.")
@session_options
def export(spec: str, name: str | None, mps: bool) -> None:
    """Write the puzzle in SPEC as an exact-cover problem, in Knuth's DLX text."""
    from dlx._cover.highs.covers import mps_of

    puzzle, *more = session().read(spec, name)
    if more:
        raise UsageError(f"DLX text holds one problem, but {spec} has {len(more) + 1} puzzles")
    problem = model_of(puzzle)
    if not isinstance(problem, ExactCover):
        raise UsageError(f"{puzzle.name} is a state-space search, so it has no DLX text")
    has_search = implements(type(puzzle), "search")
    if puzzle.is_relaxed or (puzzle.is_relaxed is None and has_search):
        note(f"dlx: warning: this is the model of {puzzle.name}, which may have more solutions")
    for excess in () if mps else beyond_knuth(problem):
        note(f"dlx: warning: this file is beyond Knuth's own programs: {excess}")
    write(mps_of(problem) if mps else "".join(lines(problem)), sys.stdout)
