"""Options that several commands have."""

import math
import re
from collections.abc import Callable
from functools import reduce
from typing import Any

import click

from dlx._dispatch import ENGINES, MAX_THREADS
from dlx.cli._session import Function, session_options


def _not_nan(_: object, __: object, seconds: float | None) -> float | None:
    if seconds is not None and math.isnan(seconds):
        raise click.BadParameter("it must be a number of seconds")
    return seconds


def _in_bytes(_: object, __: object, size: str | None) -> int | None:
    if size is None:
        return None
    match = re.fullmatch(r"(\d{1,15}\.?\d*) *([KMGT]?)(?:(?<=[KMGT])I)?B?", size.strip().upper())
    if not match or not float(match[1]):
        raise click.BadParameter("it must be a size above 0, such as 500M or 2G")
    return math.ceil(float(match[1]) * (1 << 10 * " KMGT".index(match[2] or " ")))


def options(*listed: Callable[[Any], Any]) -> Callable[[Function], Function]:
    """Several as one decorator."""
    return lambda command: reduce(lambda it, option: option(it), reversed(listed), command)


def flag(*names: str, help: str) -> Callable[[Function], Function]:
    return click.option(*names, is_flag=True, help=help)


puzzle_option = click.option(
    "--puzzle", "name", metavar="NAME", help="Which puzzle it is, if the spec does not say."
)
json_option = flag("--json", "as_json", help="Print a JSON object.")
limit_option = click.option(
    "--limit", type=click.IntRange(1), metavar="N", help="Stop at so many solutions."
)
stats_option = flag("--stats", help="Tell the sizes, the engines tried, and which won.")
threads_option = click.option(
    "--threads",
    type=click.IntRange(1, MAX_THREADS),
    metavar="N",
    help="By default a long search uses every core.",
)
memory_option = click.option(
    "--memory",
    metavar="SIZE",
    callback=_in_bytes,
    help="For all caches together, such as 2G. By default half of what there is, up to 4G.",
)
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0),
    metavar="SECONDS",
    callback=_not_nan,
    help="Stop after so long.",
)
spec_argument = options(click.argument("spec"), puzzle_option)
search_options = options(
    flag("--distinct", help="Treat solutions that are alike by symmetry as one."),
    click.option(
        "--no-symmetry", "uses_symmetry", flag_value=False, default=True, help="Use none."
    ),
    json_option,
    click.option("--engine", type=click.Choice(ENGINES), default="auto", help="What searches."),
    threads_option,
    timeout_option,
    memory_option,
    session_options,
)
packing_options = options(
    flag("--rotations-only", help="Like --distinct, but mirror images are distinct."),
    flag("--apart", help="Keep only the solutions whose pieces can be slid apart."),
)
