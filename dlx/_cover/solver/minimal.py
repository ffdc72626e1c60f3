"""A minimal set that suffices: of givens for a unique solution, or of rules for a conflict."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Member = TypeVar("Member")


def shrinking(
    members: Sequence[Member], suffice: Callable[[list[Member]], bool]
) -> Iterator[tuple[list[Member], float]]:
    """Ever smaller sets that suffice, each with the share of the members that is still to try.

    The last is what dropping each member in turn would leave, but runs of them go at once.
    """
    kept, rest, run = list[Member](), list(members), len(members) // 2
    while rest:
        run = max(min(run, len(rest)), 1)
        if suffice(kept + rest[run:]):
            rest, run = rest[run:], 2 * run if len(rest) > 8 * len(kept) else run
        elif run == 1:
            kept.append(rest.pop(0))
        else:
            run //= 2
        yield kept + rest, len(rest) / len(members)
