"""What Knuth's programs can read, as he distributes them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from dlx._cover.model.problem import ExactCover
from dlx._cover.model.text_writer import COLORS, color_suffixes, lines


class _Program(NamedTuple):
    name: str
    items: int
    characters: int
    """In a line."""
    nodes: int
    levels: int


_DLX1 = _Program("DLX1", 100_000, 900_001, 24_999_999, 9_999)
_DLX2 = _Program("DLX2", 100_000, 900_001, 9_999_999, 4_999)
_DLX3 = _Program("DLX3", 10_000, 90_001, 99_999_999, 499)
_LARGEST_BOUND = 9_999_999  # a bound and its | are read as a name is, in 8 characters


def beyond_knuth(problem: ExactCover) -> list[str]:
    """Each limit that the text passes, of the programs that are meant for such a problem."""
    has_bounds = any(span != (1, 1) for span in problem.bounds.values())
    programs = [_DLX3] if has_bounds else [_DLX2] if problem._colors else [_DLX1, _DLX2]
    items = len(problem._names)
    entries = len(problem._store.arrays().items)
    nodes = items + entries + len(problem) + 1  # with headers and spacers
    # Only very many items can fill a line.
    longest = max(map(len, lines(problem))) - 1 if items > 1000 else 0
    fewest, most = _solution_sizes(problem)
    if fewest > programs[-1].levels:
        depth = fewest, f"a solution needs at least {fewest:,} levels, one for each option"
    else:
        depth = most, f"a solution may need up to {most:,} levels, one for each option"
    demands = {
        "items": (items, f"it has {items:,} items"),
        "characters": (longest, f"a line has {longest:,} characters"),
        "nodes": (nodes, f"it takes {nodes:,} nodes"),
        "levels": depth,
    }
    excesses = list(_unreadable(problem))
    for unit, (size, fact) in demands.items():
        limits = {program.name: getattr(program, unit) for program in programs}
        if passed := [f"{most:,} in {name}" for name, most in limits.items() if size > most]:
            excesses.append(f"{fact}; the limit is {' and '.join(passed)}")
    return excesses


def _unreadable(problem: ExactCover) -> Iterator[str]:
    primary, spans = len(problem.primary), problem.bounds.values()
    entries = zip(*problem._store.arrays()[1:], strict=True)
    if any(value and item < primary for item, value in entries):
        yield "it has weights, written as item*weight"
    if any(len(suffix) > 2 for suffix in color_suffixes(problem).values()):
        yield f"an item has more than {len(COLORS)} colours, so some are not one character"
    if any(high == 0 for _, high in spans):
        yield "an item has the upper bound 0"
    if any(high > _LARGEST_BOUND for _, high in spans):
        yield "an item has a bound of more than 7 digits"
    if costs := set(problem.costs) - {0}:
        if not all(str(cost).isdecimal() for cost in costs):
            yield "DLX5 takes only costs that are whole numbers, 0 or more"
        if any(span != (1, 1) for span in spans):
            yield "it has both costs and bounds"


def _solution_sizes(problem: ExactCover) -> tuple[int, int]:
    """Bounds on the number of options in a solution."""
    bounds = problem.bounds
    spans = [bounds.get(item, (1, 1)) for item in problem.primary]
    units = [
        (value or 1) * (item < len(spans))
        for item, value in zip(*problem._store.arrays()[1:], strict=True)
    ]
    sizes = sorted(
        filter(None, (sum(units[a:b]) for a, b in pairwise(problem._store.arrays().starts)))
    )
    if not sizes:
        return 0, 0
    fewest = -(-sum(low for low, _ in spans) // sizes[-1])
    room = sum(high for _, high in spans)
    most = sum(1 for size in sizes if (room := room - size) >= 0)
    return fewest, most
