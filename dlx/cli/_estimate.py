"""`dlx estimate`."""

from dataclasses import asdict
from typing import Any

import click

from dlx._bar import duration, rounded
from dlx._cover.results import Estimate
from dlx._dispatch import PuzzleSearch
from dlx.cli._console import JsonObject, show
from dlx.cli._options import search_options, spec_argument
from dlx.cli._outcome import Request
from dlx.cli._session import session
from dlx.limits import Limits


@click.command()
@spec_argument
@search_options
def estimate(spec: str, name: str | None, **options: Any) -> None:
    """Predict what `dlx count` would give and take, in a few seconds."""
    request = Request.of(**options)
    for puzzle in session().read(spec, name):
        limits = Limits(request.timeout, request.memory)
        found = PuzzleSearch(puzzle, request.settings, limits).estimate()
        if request.as_json:
            JsonObject(puzzle.name, lists_solutions=False).close(asdict(found))
        else:
            show(f"solutions: {_solutions(found)}\ntime:      {_time(found)}")


def _solutions(found: Estimate) -> str:
    if found.solutions is None or found.solutions_range is None:
        return "unknown: no probe reached one, so they are rare or there is none"
    if found.exact:
        return f"exactly {found.solutions:,}"
    low, high = (rounded(end, 3) for end in found.solutions_range)
    return f"about {rounded(found.solutions, 3)} (likely {low} to {high})"


def _time(found: Estimate) -> str:
    if found.exact:
        return f"{duration(found.seconds)}, measured"
    low, high = map(duration, found.seconds_range)
    return f"about {duration(found.seconds)} (likely {low} to {high})"
