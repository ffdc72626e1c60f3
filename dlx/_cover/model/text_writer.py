"""Writing Knuth's DLX text, within his programs' limits wherever the problem allows it."""

import re
import string
from collections.abc import Hashable, Iterator
from itertools import count, pairwise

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
