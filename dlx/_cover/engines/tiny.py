"""A first try at a tiny cover, in plain Python, which is over before numpy would have loaded.

A set of options is the bits of an integer. It branches as `links` does, so the solutions are the
same and in the same order.
"""

from collections.abc import Iterator
from itertools import islice, pairwise

from dlx._cover.model.parts import Solution
from dlx._cover.model.problem import ExactCover, plain_arrays

_ITEMS, _ENTRIES = 256, 20_000
_LOOKS = 100_000  # at an item's options; they take a tenth of the time of numpy's import


def first_solutions(problem: ExactCover, wanted: int) -> list[Solution] | None:
    """None unless it finds so many. It declines bounds, weights and colours."""
    arrays, width = plain_arrays(problem), len(problem.primary) + len(problem.secondary)
    if not arrays or width > _ITEMS or len(arrays.items) > _ENTRIES or any(arrays.values):
        return None
    rows = [{*arrays.items[start:end]} for start, end in pairwise(arrays.starts)]
    columns, looks_left = [0] * width, _LOOKS
    for option, row in enumerate(rows):
        for item in row:
            columns[item] |= 1 << option

    def search(uncovered: list[int], live: int, chosen: Solution) -> Iterator[Solution]:
        nonlocal looks_left
        if not uncovered:
            yield chosen
            return
        looks_left -= len(uncovered)
        branches = min([columns[item] & live for item in uncovered], key=int.bit_count)
        while branches and looks_left > 0:
            option = (branches & -branches).bit_length() - 1
            branches &= branches - 1
            row, rest = rows[option], live
            for item in row:
                rest &= ~columns[item]
            yield from search([k for k in uncovered if k not in row], rest, [*chosen, option])

    everything = search([*range(len(problem.primary))], (1 << len(rows)) - 1, [])
    found = list(islice(everything, wanted))
    return found if len(found) == wanted else None
