"""Orders in which to cover the items, found from the matrix alone.

A good order moves across a board along its short side, whatever the cells are called. No single
rule finds one on every family of problems, so there are several, and the engines try them out.

An order lists *stages*: the exact items by their numbers, and then, numbered on from those, the
options that have no exact item.
"""

from collections.abc import Iterator
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from dlx._cover.model.matrix import Flags, Indices, Ints, Matrix, Reals, offsets
from dlx.jit import Constant, Struct, inline, kernel

_MAX_PAIRS = 1 << 25
_HUB = 0.8  # an item that meets this share of all others, as a piece does, has no place on a board
_SMOOTHING_WORK, _SMOOTHINGS = 1_000_000, 200
_PRICES = {"fewest options": 0, "fewest neighbours": 1e9, "loneliest": 1e9}  # by rule
_ENTROPY = 0.35  # measured: the logarithm of the states, for each bit of a frontier


class Orders:
    """Each is found when it is first asked for. `work` is what they have taken."""

    def __init__(self, matrix: Matrix):
        self.stages, lengths = matrix.exact + len(matrix.loose), np.diff(matrix.starts)
        self.pairs, self.work = int(np.square(lengths, dtype=np.int64).sum()), 0
        self._found: dict[str, Ints] = {"file": np.arange(self.stages)}
        self.bulks: dict[int, float] = {}
        """For the sweeps to note how thick they have found each order, by its `id`."""
        is_practical = self.stages > 2 and self.pairs <= _MAX_PAIRS
        self._matrix = _with_loose_items(matrix) if is_practical else None

    def distinct(self, *rules: str) -> Iterator[Ints]:
        """Those by these rules, each once."""
        seen = set()
        for rule in rules if self._matrix else ["file"]:
            if rule not in self._found:
                self._found[rule] = self._graph.ordered(rule)
                self.work = int(0.6 * self._graph.work)
            if (key := self._found[rule].tobytes()) not in seen:
                seen.add(key)
                yield self._found[rule]

    @cached_property
    def _graph(self) -> "_Graph":
        assert self._matrix is not None
        return _Graph(self._matrix, self.stages, self.pairs)


_known = WeakKeyDictionary[Matrix, Orders]()


def orders_of(matrix: Matrix) -> Orders:
    """All the engines of a race share them."""
    return _known.get(matrix) or _known.setdefault(matrix, Orders(matrix))


def option_stages(matrix: Matrix, order: Ints) -> Ints:
    """For each option, the place in the order at which it is taken or passed over."""
    places = order.argsort()
    by_item = np.append(places[: matrix.exact], np.full(matrix.width - matrix.exact, len(order)))
    stages = np.minimum.reduceat(by_item[matrix.items], matrix.starts[:-1])
    stages[matrix.loose] = places[matrix.exact :]
    return stages


def lifetimes(matrix: Matrix, order: Ints, stages: Ints) -> tuple[Ints, Ints]:
    """For each item, the first and the last place in the order at which it matters."""
    first, last = np.full(matrix.width, len(order)), np.zeros(matrix.width, np.int64)
    np.minimum.at(first, matrix.items, by_entry := stages[matrix.owners])
    np.maximum.at(last, matrix.items, by_entry)
    last[: matrix.exact] = order.argsort()[: matrix.exact]
    return np.minimum(first, last), last


def _with_loose_items(matrix: Matrix) -> Matrix:
    """A bare copy, in which each option that has no exact item gets one, after the others."""
    added, items, starts = len(matrix.loose), matrix.items, matrix.starts
    if added:
        items = items + np.int32(added) * (items >= matrix.exact)
        items = np.insert(items, starts[matrix.loose], matrix.exact + np.arange(added))
        starts = offsets(np.diff(starts) + np.bincount(matrix.loose, minlength=matrix.height))
    return Matrix(starts, items, items, matrix.low, matrix.high, matrix.width + added)


class _Graph(Struct):
    """Two items are neighbours if they share an option."""

    stages: Constant
    starts: Indices
    items: Indices
    column_starts: Indices
    options: Indices
    first: Indices  # by item: where its neighbours begin
    neighbours: Indices
    is_hub: Flags
    work: int

    position: Reals  # by item: along the longest way across
    price: float  # of a neighbour that the order has not touched yet, in options
    may_jump: int  # to a stage that the order has not touched
    cost: Reals  # by item; the cheapest goes next
    state: Indices  # by item: one of the four below
    is_used: Flags  # by option
    waiting: Indices  # the stages that have been touched, oldest first
    order: Indices

    def __init__(self, matrix: Matrix, stages: int, pairs: int):
        super().__init__()
        width, self.stages = matrix.width, stages
        self.starts, self.items = matrix.starts, matrix.items
        self.column_starts, self.options = matrix.columns
        self.first, self.state = np.zeros((2, width + 1), np.int32)
        self.neighbours = np.empty(min(pairs + 3 * len(matrix.items), width**2) + 1, np.int32)
        self.waiting, self.order = np.empty((2, width), np.int32)
        self.is_hub = np.zeros(width, np.bool_)
        _list_neighbours(self)
        is_hub = np.diff(self.first) > _HUB * width
        if is_hub.any() and not is_hub[:stages].all():
            self.is_hub = is_hub
            _list_neighbours(self)
        self.position = np.empty(0)

    def ordered(self, rule: str) -> Ints:
        """Hubs come last."""
        board, hubs = (np.flatnonzero(self.is_hub[: self.stages] == each) for each in (0, 1))
        self.work += 100_000
        if rule == "board":
            return np.append(board, hubs)
        if rule == "wavefront":
            self.position = np.zeros(len(self.is_hub))
            _measure_distances(self)
            order, self.position = self.position[board].argsort(kind="stable"), np.empty(0)
            return np.append(board[order], hubs)
        if rule == "spectral":
            return np.append(board[self._positions()[board].argsort(kind="stable")], hubs)
        sizes, degrees = np.diff(self.column_starts), np.diff(self.first)
        fair = max(sizes[board].mean(), 1) / max(degrees[board].mean(), 1)
        self.price = _PRICES.get(rule, 2 * fair)
        self.cost = sizes + self.price * degrees
        if rule == "Sloan":  # which holds the front together, by a pull toward the start
            self.cost += self.price * degrees[board].mean() * self._positions()
        self.is_used, self.may_jump = np.zeros(len(self.starts), np.bool_), rule == "loneliest"
        _take_cheapest(self)
        return np.append(self.order[: len(board)], hubs)

    def _positions(self) -> Reals:
        """Distances from one end, smoothed toward the slowest mode of a random walk."""
        if not len(self.position):
            self.position, self.cost = np.zeros((2, len(self.is_hub)))
            _measure_distances(self)
            _smooth(self, min(_SMOOTHING_WORK // (int(self.first[-1]) + 1) + 2, _SMOOTHINGS))
        return self.position


_UNTOUCHED, _LISTED, _TOUCHED, _TAKEN = range(4)


@kernel
def _list_neighbours(g: _Graph) -> None:
    count = 0
    for item in range(len(g.is_hub)):
        g.state[item] = -1
    for item in range(len(g.is_hub)):
        for at in range(g.column_starts[item], g.column_starts[item + 1] * (not g.is_hub[item])):
            for entry in range(g.starts[g.options[at]], g.starts[g.options[at] + 1]):
                other = g.neighbours[count] = g.items[entry]
                count += (g.state[other] != item) & (not g.is_hub[other])
                g.state[other] = item
            g.work += 5 + g.starts[g.options[at] + 1] - g.starts[g.options[at]]
        g.first[item + 1] = count


@kernel
def _measure_distances(g: _Graph) -> None:
    """Each connected piece from one of its ends, and one piece after another."""
    offset = 0.0
    for item in range(len(g.is_hub)):
        g.state[item] = 0
    for seed in range(len(g.is_hub)):
        if g.state[seed] == 0:
            end = seed
            for turn in range(1, 4):
                end = _spread(g, end, turn, offset)
            offset = g.position[end] + 1
    g.work += 6 * g.first[len(g.is_hub)]


@inline
def _spread(g: _Graph, start: int, turn: int, offset: float) -> int:
    """Breadth first. Returns the furthest item, and of several the one with fewest neighbours."""
    g.waiting[0], g.state[start], g.position[start] = start, turn, offset
    done, count, end = 0, 1, start
    while done < count:
        item, done = g.waiting[done], done + 1
        is_lonelier = g.first[item + 1] - g.first[item] < g.first[end + 1] - g.first[end]
        if g.position[item] > g.position[end] or is_lonelier:
            end = item
        for at in range(g.first[item], g.first[item + 1]):
            other = g.neighbours[at]
            if g.state[other] != turn:
                g.state[other], g.position[other] = turn, g.position[item] + 1
                g.waiting[count], count = other, count + 1
    return end


@kernel
def _smooth(g: _Graph, times: int) -> None:
    width = len(g.is_hub)
    for _ in range(times):
        before = after = mean_before = mean_after = 0.0
        for item in range(width):
            total = g.position[item]
            for at in range(g.first[item], g.first[item + 1]):
                total += g.position[g.neighbours[at]]
            g.cost[item] = total / (g.first[item + 1] - g.first[item] + 1)
            mean_before, mean_after = mean_before + g.position[item], mean_after + g.cost[item]
        for item in range(width):  # it must not fade, as the unit is one step
            before += abs(g.position[item] - mean_before / width) * (not g.is_hub[item])
            after += abs(g.cost[item] - mean_after / width) * (not g.is_hub[item])
        for item in range(width):
            g.position[item] = (g.cost[item] - mean_after / width) * before / (after + 1e-9)
    g.work += times * (g.first[width] + 8 * width)


@kernel
def _take_cheapest(g: _Graph) -> None:
    """Of the stages that the order has touched, or if there are none, of all."""
    left = count = 0
    for item in range(len(g.is_hub)):
        g.state[item] = _TAKEN * g.is_hub[item]
        left += item < g.stages and not g.is_hub[item]
    for place in range(left):
        best = _pop_cheapest(g, count) if count and not g.may_jump else _cheapest_of_all(g)
        g.order[place], count = best, max(count - 1, 0)
        was_touched, g.state[best] = g.state[best] == _TOUCHED, _TAKEN
        if not was_touched:
            _discount_neighbours(g, best)
        count = _touch_neighbours(g, best, count)
        for at in range(g.first[best], g.first[best + 1]):
            if g.neighbours[at] >= g.stages and g.state[g.neighbours[at]] == _TOUCHED:
                count = _list_stages_near(g, g.neighbours[at], count)
        _use_options(g, best)
    g.work += 6 * g.first[len(g.is_hub)] + 3 * len(g.items)


@inline
def _pop_cheapest(g: _Graph, count: int) -> int:
    place = 0
    for at in range(count):
        if g.cost[g.waiting[at]] < g.cost[g.waiting[place]]:
            place = at
    best = g.waiting[place]
    for at in range(place, count - 1):
        g.waiting[at] = g.waiting[at + 1]
    g.work += 2 * count
    return int(best)


@inline
def _cheapest_of_all(g: _Graph) -> int:
    best, least = 0, np.inf
    for item in range(g.stages):
        if g.state[item] != _TAKEN and g.cost[item] < least:
            best, least = item, g.cost[item]
    g.work += g.stages
    return best


@inline
def _discount_neighbours(g: _Graph, item: int) -> None:
    for at in range(g.first[item], g.first[item + 1]):
        g.cost[g.neighbours[at]] -= g.price


@inline
def _touch_neighbours(g: _Graph, taken: int, count: int) -> int:
    for at in range(g.first[taken], g.first[taken + 1]):
        item = g.neighbours[at]
        if g.state[item] == _UNTOUCHED and item < g.stages:
            g.waiting[count], count = item, count + 1
        if g.state[item] == _UNTOUCHED or g.state[item] == _LISTED:
            g.state[item] = _TOUCHED
            _discount_neighbours(g, item)
    return count


@inline
def _list_stages_near(g: _Graph, item: int, count: int) -> int:
    """An item that is no stage stands for those that use it."""
    g.state[item] = _TAKEN
    for at in range(g.first[item], g.first[item + 1]):
        other = g.neighbours[at]
        if other < g.stages and g.state[other] == _UNTOUCHED:
            g.state[other], g.waiting[count], count = _LISTED, other, count + 1
    return count


@inline
def _use_options(g: _Graph, taken: int) -> None:
    for at in range(g.column_starts[taken], g.column_starts[taken + 1]):
        option = g.options[at]
        if not g.is_used[option]:
            g.is_used[option] = True
            for entry in range(g.starts[option], g.starts[option + 1]):
                g.cost[g.items[entry]] -= 1


def frontier_widths(matrix: Matrix, order: Ints) -> Reals:
    """Before each stage, the bits that tell a state, in the shorter of two ways.

    Those are the values of the items that still matter, and the options that have set them.
    """
    stages, places = option_stages(matrix, order), len(order) + 1
    first, last = lifetimes(matrix, order, stages)
    values = np.full(matrix.width, 2.0)
    supply = matrix.sizes[: matrix.primary] * matrix.heaviest
    values[: matrix.primary] = np.minimum(matrix.high, supply) + 1
    if matrix.has_colors:
        values = np.maximum(values, matrix.color_codes[1])
    of_items = _sums(first, last, np.log2(values), places)

    reach = np.maximum.reduceat(last[matrix.items], matrix.starts[:-1])
    furthest_first = np.argsort(stages * places - reach)
    stages, reach = stages[furthest_first], reach[furthest_first]
    rank = np.arange(1, matrix.height + 1) - np.searchsorted(stages, stages)
    return np.minimum(of_items, _sums(stages, reach, np.log2(1 + 1 / rank), places))


def bulk(widths: Reals) -> float:
    """The width of one layer that would hold the states of all."""
    return float(np.logaddexp.reduce(_ENTROPY * widths)) / _ENTROPY


def _sums(first: Ints, last: Ints, bits: Reals, places: int) -> Reals:
    begun, ended = (np.bincount(each + 1, bits, places)[:places] for each in (first, last))
    return np.cumsum(begun - ended).clip(0)
