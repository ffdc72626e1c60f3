"""`dlx count`."""

from collections.abc import Hashable
from functools import partial
from typing import Any

import click

from dlx._dispatch import Search
from dlx.cli import _options as opt
from dlx.cli._console import note, show
from dlx.cli._outcome import Batch, Outcome, Request
from dlx.cli._session import Status, session
from dlx.errors import UsageError
from dlx.puzzle import Puzzle, plain_name

_BY = "Count for each cost, each set of pieces used, or each set of cells left empty."


@click.command()
@opt.spec_argument
@opt.limit_option
@click.option("--by", type=click.Choice(["cost", "pieces", "empty"]), help=_BY)
@click.option("--checkpoint", metavar="FILE", help="Save the count there, and resume from it.")
@click.option("--cluster", metavar="ADDRESS", help="Count on a Dask cluster, or on `local`.")
@opt.packing_options
@opt.stats_option
@opt.search_options
def count(spec: str, name: str | None, limit: int | None, **options: Any) -> Status:
    """Print the exact number of solutions of the puzzle in SPEC."""
    request = Request.of(**options)
    settings = request.settings
    if settings.by and limit:
        raise click.UsageError("--by counts every solution, so it cannot go with --limit")

    def read() -> list[Puzzle]:
        puzzles = session().read(spec, name)
        if len(puzzles) > 1 and settings.checkpoint is not None:
            raise UsageError(f"a checkpoint holds one count, but {spec} has {len(puzzles)} puzzles")
        return puzzles

    def run(outcome: Outcome) -> None:
        search = outcome.run(partial(_count, outcome, limit))
        if outcome.status in (Status.STOPPED, Status.INTERRUPTED):
            if settings.checkpoint is not None:
                note(f"dlx: the same command resumes from {settings.checkpoint}")
            return
        outcome.status = Status.ANSWERED
        if not request.as_json:
            if outcome.refuted:
                note(f"{outcome.label}No solution: `dlx solve` shows the weights that refute it.")
            elif outcome.reason:
                note(f"{outcome.label}No solution: {outcome.reason}.")
            for row in outcome.fields.get("counts", ()):
                show(f"{outcome.label}{_written(row[settings.by])}: {row['count']}")
            if not outcome.fields.get("counts"):
                show(str(search.found))

    is_plain = not (limit or settings.by or settings.apart)
    batch = Batch(request.as_json, is_counting=True) if is_plain else None
    return request.answer(read, name, run, batch)


def _count(outcome: Outcome, limit: int | None, search: Search) -> None:
    if by := search.settings.by:
        outcome.fields["counts"] = [{by: key, "count": n} for key, n in search.count_by().items()]
    else:
        search.count(limit)


def _written(key: int | tuple[Hashable, ...]) -> str:
    return str(key) if isinstance(key, int) else " ".join(map(plain_name, key)) or "none"
