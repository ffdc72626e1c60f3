"""Writing Knuth's DLX text, and telling where it passes the limits of his programs."""

import re
import string
from collections.abc import Hashable, Iterator
from itertools import count, pairwise
from typing import NamedTuple

from dlx._cover.model.problem import ExactCover
from dlx.errors import UsageError

_NAME = re.compile(r"[!-)+-9;-{}~]{1,8}")  # printable ASCII without * : |
COLORS = string.digits + string.ascii_letters + "!#$%&()+,-./;<=>?@[]^_{}~"


def lines(problem: ExactCover) -> Iterator[str]:
    """Options keep their order. Comments say what each renamed item stands for."""
    for index, cost in enumerate(problem.costs):
        if cost and "/" in str(cost):
            raise UsageError(f"option {index} costs {cost}, but DLX text has no fractions")
    items = problem._names
    names = _names(items)
    colors = color_suffixes(problem)
    for item, name in zip(items, names, strict=True):
        if item != name:
            yield f"| {name} = {item!a}".replace("\n", " ")[:200] + "\n"
    bounds, (starts, numbers, values) = problem.bounds, problem._store.arrays()
    declared = [
        _declared(name, *bounds.get(item, (1, 1))) for item, name in zip(items, names, strict=True)
    ]
    primary, secondary = declared[: len(problem.primary)], declared[len(problem.primary) :]
    # A line cannot be empty, nor begin with |. A spare item fills in, and changes no count.
    spare = _names((*names, None))[-1]
    filler = [] if primary else [f"0:1|{spare}"]
    if primary and any(map(int.__eq__, starts, starts[1:])):
        secondary.append(spare)
    blank = spare if primary else f"{spare}*0"
    yield " ".join([*primary, *filler, *["|"] * bool(secondary), *secondary]) + "\n"
    for (start, end), cost in zip(pairwise(starts), problem.costs, strict=True):
        words = [
            names[item] + (colors.get((item, value), f"*{value}") if value else "")
            for item, value in zip(numbers[start:end], values[start:end], strict=True)
        ]
        yield (" ".join(words) or blank) + (f" |{cost}\n" if cost else "\n")


def _declared(name: str, low: int, high: int) -> str:
    if low != high:
        return f"{low}:{high}|{name}"
    return name if low == 1 else f"{low}|{name}"


def _names(items: tuple[Hashable, ...]) -> list[str]:
    """Sound names stay. Others are spelt as far as they can be, such as `r,3`, or else numbered."""
    taken = {item for item in items if isinstance(item, str) and _NAME.fullmatch(item)}
    own, numbers, names = frozenset(taken), count(), []
    for item in items:
        name = ",".join(map(str, item)) if isinstance(item, tuple) else str(item)
        if item not in own:
            while name in taken or not _NAME.fullmatch(name) or name[0] in "#=" or "=" in name:
                name = f"i{next(numbers):x}"
            taken.add(name)
        names.append(name)
    return names


def color_suffixes(problem: ExactCover) -> dict[tuple[int, int], str]:
    """The suffix for each (item, colour). Colours of different items never meet, so may repeat."""
    given = [None, *problem._colors]
    spelt = [str(color) for color in given[1:]]
    keep = len(set(spelt)) == len(spelt) and all(len(c) == 1 and c in COLORS for c in spelt)
    suffixes, used = {}, dict[int, int]()
    for item, value in dict.fromkeys(zip(*problem._store.arrays()[1:], strict=True)):
        if value and item >= len(problem.primary):
            place = used[item] = used.get(item, -1) + 1
            short = COLORS[place] if place < len(COLORS) else f"c{place}"
            suffixes[item, value] = f":{given[value] if keep else short}"
    return suffixes


class _Program(NamedTuple):
    name: str
    items: int
    characters: int  # in a line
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
    is_sure = fewest > programs[-1].levels
    levels, need = (fewest, "needs at least") if is_sure else (most, "may need up to")
    demands = {
        "items": (items, f"it has {items:,} items"),
        "characters": (longest, f"a line has {longest:,} characters"),
        "nodes": (nodes, f"it takes {nodes:,} nodes"),
        "levels": (levels, f"a solution {need} {levels:,} levels, one for each option"),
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
    starts, items, values = problem._store.arrays()
    units = [(value or 1) * (item < len(spans)) for item, value in zip(items, values, strict=True)]
    sizes = sorted(filter(None, (sum(units[a:b]) for a, b in pairwise(starts))))
    if not sizes:
        return 0, 0
    fewest = -(-sum(low for low, _ in spans) // sizes[-1])
    room = sum(high for _, high in spans)
    most = sum(1 for size in sizes if (room := room - size) >= 0)
    return fewest, most
