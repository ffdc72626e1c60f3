"""`dlx sheet`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from dlx._dispatch import PuzzleSearch, Settings
from dlx.cli._console import note
from dlx.cli._files import output_option, refuse_unfit, write_file
from dlx.cli._options import puzzle_option, timeout_option
from dlx.cli._presenting import drawn
from dlx.cli._session import session, session_options
from dlx.errors import SpecError, UsageError, counted
from dlx.limits import Limits
from dlx.picture import PAPERS, worksheet
from dlx.puzzle import implements

_MOST_PUZZLES = 1000


@click.command()
@click.argument("specs", metavar="SPEC...", nargs=-1, required=True)
@output_option("A .pdf, .svg or .png file.", required=True)
@click.option("--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4")
@click.option("--per-page", type=click.IntRange(1, 24), metavar="N", help="By default, up to 6.")
@click.option("--no-answers", is_flag=True, help="Leave out the pages of answers.")
@puzzle_option
@timeout_option
@session_options
def sheet(specs: tuple[str, ...], name: str | None, output: Path, **options: Any) -> None:
    """Print puzzles to solve on paper, with their answers on later pages."""
    refuse_unfit(output, *specs)
    if output.suffix.lower() not in (".pdf", ".svg", ".png"):
        raise SpecError("a sheet is a .pdf, .svg or .png file", file=str(output))
    puzzles = [(spec, puzzle) for spec in specs for puzzle in session().read(spec, name)]
    if len(puzzles) > _MOST_PUZZLES:
        raise UsageError(f"a sheet holds {_MOST_PUZZLES:,} puzzles, and these are {len(puzzles):,}")
    blanks, answers = [], []
    for number, (spec, puzzle) in enumerate(puzzles, 1):
        has_blank = any(implements(type(puzzle), it) for it in ("draw_blank", "draw_partial"))
        if not has_blank or not (blank := drawn(puzzle, "draw_blank")).cells:
            mend = "a plugin draws one in `draw_partial`"
            raise SpecError(f"{puzzle.name} has no picture to solve on paper", mend=mend, file=spec)
        title = f"{number}. {blank.title}".removesuffix(". ")
        blanks.append(replace(blank, title=title))
        if not options["no_answers"]:
            search = PuzzleSearch(puzzle, Settings(), Limits(options["timeout"]))
            best = (found.solution for found in search.cheapest(1))
            answer = next(best if puzzle.seeks_cheapest else search.solutions(1), None)
            if answer is None:
                raise SpecError(f"puzzle {number} has no solution", file=spec)
            answers.append(replace(drawn(puzzle, "draw", answer), title=f"Answer {title}"))
    data, pages = worksheet(blanks, answers, output.suffix, options["paper"], options["per_page"])
    write_file(output, data, f": {counted(len(blanks), 'puzzle')} on {counted(pages, 'page')}")
    if pages > 1 and output.suffix.lower() != ".pdf":
        note("dlx: the pages stand one below another; a .pdf file has them apart")
