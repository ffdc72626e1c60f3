"""Hypothesis strategies. Each shrinks toward fewer items, fewer options and plainer rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations, product
from typing import Any

from hypothesis import strategies as st

from dlx._cover.model.problem import ExactCover
from dlx._geometry.lattice import Point, lattice_of
from dlx.shapes import normalised
from dlx.testing._cases import Row, built, items_of, rows_of

WORD_EDGES = (63, 64, 65, 127, 128, 129)


@st.composite
def covers(
    draw: st.DrawFn,
    *,
    planted: bool | None = None,
    secondary: bool = True,
    colors: bool = True,
    bounds: bool = True,
    weights: bool = True,
    costs: bool | st.SearchStrategy[Any] = False,
    max_items: int = 6,
    max_options: int = 10,
) -> ExactCover:
    """Returns a strategy for problems of up to `max_items` primary items and `max_options`.

    If `planted`, each hides a solution, and with None some do. `secondary`, `colors`, `bounds` and
    `weights` allow those features. `costs` is True for whole ones from -9 to 20, or a strategy.

    >>> solvable = dlx.testing.covers(planted=True, colors=False)
    """
    primary = [f"p{number}" for number in range(draw(st.integers(1, max_items)))]
    spare = [f"s{number}" for number in range(draw(st.integers(0, 3 if secondary else 0)))]
    bounded = draw(st.lists(st.sampled_from(primary), max_size=3 if bounds else 0, unique=True))
    heaviest = {item: 3 if weights and item in bounded else 1 for item in primary}
    uses = st.sampled_from(["", *"abc"] if colors else [""])

    def row(items: list[str], secondary_uses: dict[str, str]) -> Row:
        units = {item: draw(st.integers(1, heaviest[item])) for item in items}
        units |= {item: 1 for item, color in secondary_uses.items() if not color}
        return Row(units, {item: color for item, color in secondary_uses.items() if color})

    rows, spans = [], {}
    if draw(st.booleans()) if planted is None else planted:
        groups = _partition(draw, primary, max(max_options, 1))
        for item in bounded:
            for group in groups:
                group += [item] * (item not in group and draw(st.booleans()))
        shared: list[dict[str, str]] = [{} for _ in groups]
        for item in spare:
            use = draw(uses)
            users = st.sets(st.sampled_from(range(len(groups))), max_size=None if use else 1)
            for user in draw(users):
                shared[user][item] = use
        rows = list(map(row, groups, shared))
        for item in bounded:
            total = sum(each.units.get(item, 0) for each in rows)
            low = draw(st.integers(max(total - 2, 0), total))
            spans[item] = low, total + draw(st.integers(0, 2))
    else:
        for item in bounded:
            low = draw(st.integers(0, 2 * heaviest[item]))
            spans[item] = low, max(low + draw(st.integers(0, 2)), 1)
    some_items = st.lists(st.sampled_from(primary), min_size=1, max_size=3, unique=True)
    some_uses = st.dictionaries(st.sampled_from(spare), uses) if spare else st.just({})
    most = max(max_options - len(rows), 0)
    fewest = draw(st.integers(0, most))
    extra = st.lists(st.tuples(some_items, some_uses), min_size=fewest, max_size=most)
    rows += [row(*each) for each in draw(extra)]
    if costs is not False:
        prices = st.integers(-9, 20) if costs is True else costs
        rows = [each._replace(cost=draw(prices)) for each in rows]
    return built(primary, spare, spans, draw(st.permutations(rows)))


def _partition(draw: st.DrawFn, items: list[str], most: int) -> list[list[str]]:
    groups: dict[int, list[str]] = {}
    for item in items:
        groups.setdefault(draw(st.integers(0, min(len(items), most) - 1)), []).append(item)
    return list(groups.values())


@st.composite
def wide_covers(draw: st.DrawFn, /, **features: Any) -> ExactCover:
    """Returns a strategy for `covers` with these `features`, padded to about 64 or 128.

    The padding is forced moves on either side, so the oracle still copes.

    >>> at_a_word_edge = dlx.testing.wide_covers(bounds=False)
    """
    core = draw(covers(**features))
    rows = rows_of(core)
    size = draw(st.sampled_from(WORD_EDGES))
    measures = [len(core), len(core.primary), len(items_of(core))]
    padding = [f"f{number}" for number in range(size - draw(st.sampled_from(measures)))]
    cut = draw(st.sampled_from([len(padding), 0, len(padding) // 2]))
    forced = [Row({item: 1}, {}) for item in padding]
    primary = [*padding[:cut], *core.primary, *padding[cut:]]
    return built(primary, core.secondary, core.bounds, [*forced[:cut], *rows, *forced[cut:]])


@st.composite
def symmetric_covers(draw: st.DrawFn, /, **features: Any) -> ExactCover:
    """Returns a strategy for shuffled copies of `covers` with these `features`, and with a group.

    The copies are apart, or share some items, and options may link them in a ring or each to each.
    Colours may be interchangeable. One in three is a near miss, spoilt by one option or one bound.

    >>> symmetric = dlx.testing.symmetric_covers(weights=False)
    """
    core = draw(covers(**{"max_items": 3, "max_options": 3, **features}))
    copies, shared = draw(st.integers(1, 3)), draw(st.sets(st.sampled_from(items_of(core))))
    turns = [[(copy + turn) % copies for copy in range(copies)] for turn in range(copies)]
    moves = draw(st.sampled_from([turns, [*map(list, permutations(range(copies)))]]))
    swaps = draw(st.sampled_from([["abc"], ["abc", "bac"], ["abc", "bca", "cab"]]))

    def name(item: Any, copy: int) -> str:
        return str(item) if item in shared else f"{item}.{copy}"

    def images(row: Row) -> list[Row]:
        homes = {item: draw(st.integers(0, copies - 1)) for item in (*row.units, *row.colors)}
        homes = homes if draw(st.booleans()) else dict.fromkeys(homes, 0)
        found = []
        for move, swap in product(moves, swaps):
            new = {item: name(item, move[home]) for item, home in homes.items()}
            colors = {new[item]: swap["abc".index(color)] for item, color in row.colors.items()}
            found.append(Row({new[item]: n for item, n in row.units.items()}, colors, row.cost))
        return found

    def names(items: Any) -> list[str]:
        return [*dict.fromkeys(name(item, copy) for item in items for copy in range(copies))]

    rows = [image for row in rows_of(core) for image in _unique(images(row))]
    spans = {name: span for item, span in core.bounds.items() for name in names([item])}
    flaw = draw(st.sampled_from([None, None, None, None, "option", "bound"]))
    if flaw == "option" and rows:
        del rows[draw(st.sampled_from(range(len(rows))))]
    if flaw == "bound" and features.get("bounds", True):
        item = draw(st.sampled_from(names(core.primary)))
        low, high = spans.get(item, (1, 1))
        spans[item] = low, high + 1
    primary = draw(st.permutations(names(core.primary)))
    secondary = draw(st.permutations(names(core.secondary)))
    return built(primary, secondary, spans, draw(st.permutations(rows)))


def _unique(rows: list[Row]) -> list[Row]:
    return [row for index, row in enumerate(rows) if row not in rows[:index]]


@dataclass(frozen=True)
class Graph:
    """A state space of numbered states. A move is the index of an edge (from, to, cost)."""

    edges: tuple[tuple[int, int, int], ...]
    goals: frozenset[int]
    start: int = 0

    def moves(self, state: int) -> Iterator[tuple[int, int]]:
        return ((move, to) for move, (origin, to, _) in enumerate(self.edges) if origin == state)

    def is_goal(self, state: int) -> bool:
        return state in self.goals


class WeightedGraph(Graph):
    def cost(self, state: int, move: int, next_state: int) -> int:
        return self.edges[move][2]


@st.composite
def graphs(draw: st.DrawFn, *, costs: bool = False, max_states: int = 6) -> Graph:
    """Returns a strategy for state spaces of up to `max_states`, with `costs` of 1 to 4 if asked.

    They have loops, parallel moves, and several goals or none.

    >>> weighted = dlx.testing.graphs(costs=True)
    """
    last = draw(st.integers(0, max_states - 1))
    states = st.integers(0, last)
    edge = st.tuples(states, states, st.integers(1, 4 if costs else 1))
    edges = draw(st.lists(edge, min_size=draw(st.integers(0, 2 * last)), max_size=3 * max_states))
    goals = draw(st.frozensets(states, max_size=1)) ^ {last}
    return (WeightedGraph if costs else Graph)(tuple(edges), goals)


@st.composite
def figures(
    draw: st.DrawFn, *, min_cells: int = 1, max_cells: int = 12, dimensions: int = 2
) -> tuple[Point, ...]:
    """Returns a strategy for polyominoes of `min_cells` to `max_cells`, as sorted cells.

    In 3 `dimensions` they are polycubes.

    >>> pentacubes = dlx.testing.figures(min_cells=5, max_cells=5, dimensions=3)
    """
    cells = {(0,) * dimensions}
    neighbours = lattice_of(cells).neighbours
    picks = st.lists(st.integers(0, 6 * max_cells), min_size=min_cells - 1, max_size=max_cells - 1)
    for pick in draw(picks):
        border = sorted({beside for cell in cells for beside in neighbours(cell)} - cells)
        cells.add(border[pick % len(border)])
    return normalised(cells)
