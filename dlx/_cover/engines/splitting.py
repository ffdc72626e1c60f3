"""Dividing a search into parts: evenly for sharing out, or by symmetry to skip most of it."""

import heapq
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from dlx._cover.engines.interface import Engine
from dlx._cover.model.matrix import Flags, Ints, Matrix
from dlx._cover.model.parts import Part
from dlx._cover.reasoning.symmetry.table import Group
from dlx.limits import Limits

_FEWEST_BRANCHES = 8


def split_evenly(engine: Engine, parts: Sequence[Part], pieces: int, limits: Limits) -> list[Part]:
    """Branch on the largest part until there are so many pieces.

    It branches as the engine would, so that the pieces add up to no more work.
    """
    serial = count()  # of equal shares, the older part goes first
    heap, settled = [(-part.share, next(serial), part) for part in parts], []
    heapq.heapify(heap)
    for _ in range(pieces):
        if not 0 < len(heap) < pieces:
            break
        limits.check()
        *_, part = heapq.heappop(heap)
        rest = engine.rest(part)
        if not rest.exact and not rest.height:
            settled.append(part)
            continue
        most = max(pieces - len(heap), _FEWEST_BRANCHES)
        for child in branches_of(part, rest, engine.first_item, most):
            heapq.heappush(heap, (-child.share, next(serial), child))
    return settled + [part for *_, part in heap]


def branches_of(
    part: Part, rest: Matrix, choose: Callable[[Matrix], int], most: float
) -> list[Part]:
    """A part for each of an exact item's options, or for each few of them if they are too many.

    With no exact item left, one option is taken or omitted.
    """
    if not rest.exact:
        first = rest.option_numbers[:1].tolist()
        return [part.narrowed(first, [], 0.5), part.narrowed([], first, 0.5)]
    options = rest.option_numbers[rest.column(choose(rest))]
    if len(options) <= most:
        return [part.narrowed([each], [], 1 / len(options)) for each in options.tolist()]
    kept = np.arange(len(options)) % _FEWEST_BRANCHES
    omitted = (options[kept != branch].tolist() for branch in range(_FEWEST_BRANCHES))
    return [part.narrowed([], others, 1 / _FEWEST_BRANCHES) for others in omitted]


def split_by_symmetry(
    engine: Engine, group: Group, pieces: int, widest: bool, limits: Limits
) -> list[Part]:
    """Weighted parts that count all solutions, though they hold only some.

    Branch on an item that at most one option can use. Options that the item's own symmetries carry
    into each other have equally many solutions, so one stands for all. Below it, the symmetries
    that fix that option still apply, which keeps the count exact for pieces on an axis. `widest`
    prefers the items with most symmetries, such as pieces; otherwise the fewest branches win.
    """
    matrix, lateness = replace(group.matrix, origin=None), engine.lateness(group.matrix)
    single = _single_items(matrix)
    queue, parts = deque([(Part(), np.arange(group.order))]), list[Part]()
    while queue:
        limits.check()
        part, elements = queue.popleft()
        room = pieces - len(parts) - len(queue)
        choice = None
        if len(elements) > 1 and room > 0:
            choice = _best_item(matrix, group, part, elements, single, widest)
        if choice is None or len(set(choice[3].tolist())) > room:
            parts.append(part)
            continue
        item, column, stabiliser, leaders = choice
        is_optional = item >= matrix.primary or matrix.low[item] == 0
        share = 1 / (2 * len(column) if is_optional else len(column))
        for leader in np.unique(leaders):
            orbit = column[leaders == leader]
            option = int(orbit[lateness[orbit].argmin()])
            child = part.narrowed([option], [], share)._replace(weight=part.weight * len(orbit))
            queue.append((child, stabiliser[group.options[stabiliser, option] == option]))
        if is_optional:
            queue.append((part.narrowed([], column.tolist(), 0.5), stabiliser))
    return [part._replace(own=group.matrix.named(part.own)) for part in parts]


def ways_to_split(group: Group) -> int:
    """0 if the group is of no use, and 2 if `widest` changes the first item."""
    matrix, every = replace(group.matrix, origin=None), np.arange(group.order)
    single = _single_items(matrix)
    choices = (_best_item(matrix, group, Part(), every, single, widest) for widest in (True, False))
    return len({choice[0] for choice in choices if choice})


def _single_items(matrix: Matrix) -> Flags:
    """Those that at most one option of a solution uses."""
    single = np.ones(matrix.width, np.bool_)
    single[: matrix.primary] = matrix.high == 1
    single[matrix.items[matrix.colored]] = False
    return single


def _best_item(
    matrix: Matrix, group: Group, part: Part, elements: Ints, single: Flags, widest: bool
) -> tuple[int, Ints, Ints, Ints] | None:
    """An item, its live options, its symmetries, and the least option of each option's orbit."""
    rest = matrix.residual(part)
    items = rest.item_numbers
    symmetries = (group.items[np.ix_(elements, items)] == items).sum(axis=0)
    branches = rest.sizes / symmetries
    branches[rest.exact :] *= 4  # an item that may be left out leaves most of the work undivided
    usable = np.flatnonzero(single[items] & (symmetries > 1) & (rest.sizes > 1))
    conflicts = np.bincount(rest.owners, rest.sizes[rest.items], rest.height)
    tiebreak = -np.bincount(rest.items, conflicts[rest.owners], rest.width)[usable]
    keys = (branches[usable], -symmetries[usable])
    for best in usable[np.lexsort((tiebreak, *(keys if widest else keys[::-1])))]:
        stabiliser = elements[group.items[elements, items[best]] == items[best]]
        column = rest.option_numbers[rest.column(best)]
        leaders = group.options[np.ix_(stabiliser, column)].min(axis=0)
        if (leaders != column).any():
            return int(items[best]), column, stabiliser, leaders
    return None
