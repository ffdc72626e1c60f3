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


def valued(usage: str, help: str, *name: str, **details: Any) -> Callable[[Function], Function]:
    """An option that takes a value. `usage` is as the help shows it, such as `--limit N`."""
    option, metavar = usage.split()
    return click.option(option, *name, metavar=metavar, help=help, **details)


puzzle_option = valued("--puzzle NAME", "Which puzzle it is, if the spec does not say.", "name")
json_option = flag("--json", "as_json", help="Print a JSON object.")
limit_option = valued("--limit N", "Stop at so many solutions.", type=click.IntRange(1))
stats_option = flag("--stats", help="Tell the sizes, the engines tried, and which won.")
threads_option = valued(
    "--threads N", "By default a long search uses every core.", type=click.IntRange(1, MAX_THREADS)
)
memory_option = valued("--memory SIZE", "For all caches together, such as 2G.", callback=_in_bytes)
timeout_option = valued(
    "--timeout SECONDS", "Stop after so long.", type=click.FloatRange(0), callback=_not_nan
)
spec_argument = options(click.argument("spec"), puzzle_option)
search_options = options(
    flag("--distinct", help="Treat solutions that are alike by symmetry as one."),
    flag("--no-symmetry", help="Do not use symmetry to speed the search up."),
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
