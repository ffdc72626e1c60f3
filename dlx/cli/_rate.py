"""`dlx rate`."""

from typing import Any

import click

from dlx._dispatch import Search
from dlx._dispatch.rating import rating_of
from dlx.cli._console import show
from dlx.cli._options import json_option, spec_argument, threads_option, timeout_option
from dlx.cli._outcome import Outcome, Request
from dlx.cli._session import Status, session_options


@click.command()
@spec_argument
@click.option("--steps", is_flag=True, help="Tell each step in words.")
@json_option
@threads_option
@timeout_option
@session_options
def rate(spec: str, name: str | None, steps: bool, **options: Any) -> Status:
    """Solve the puzzle in SPEC as a person would, and tell how hard that was."""

    def run(outcome: Outcome, search: Search) -> None:
        outcome.fields.update(score=None, level=None, unique=False)
        if rating := rating_of(search, outcome.puzzle):
            outcome.fields.update(score=rating.score, level=rating.level, unique=rating.unique)
            outcome.fields.update({"steps": rating.steps} if steps else {})
        if not outcome.json:
            for number, step in enumerate(rating.steps if rating and steps else (), 1):
                show(f"{number}. {step}")
            count = "one solution" if search.found == 1 else "more than one solution"
            told = f"{rating.level}, score {rating.score:.2f}, {count}" if rating else "no solution"
            show(outcome.label + told)

    request = Request.of(**options)
    return request.answer(spec, name, lambda outcome: outcome.run(lambda it: run(outcome, it)))
