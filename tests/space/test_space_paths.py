"""Path searches against a twin that tries every path of a small graph."""

import math
import signal
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx.errors import ModelError
from dlx.space import all_paths
from dlx.space._paths import count_shortest_paths, engine_name, shortest_paths


@dataclass
class Graph:
    """A move is the index of an edge (from, to, cost), so parallel edges make different paths."""

    edges: list
    goals: set
    start: int = 0

    def moves(self, state):
        return [(index, to) for index, (at, to, _) in enumerate(self.edges) if at == state]

    def is_goal(self, state):
        return state in self.goals


class Weighted(Graph):
    def cost(self, state, move, following):
        assert self.edges[move][:2] == (state, following)
        return self.edges[move][2]


class Grid:
    """From corner to corner, right or down."""

    start = (0, 0)

    def __init__(self, side):
        self.side = side

    def moves(self, state):
        row, column = state
        if row < self.side:
            yield "down", (row + 1, column)
        if column < self.side:
            yield "right", (row, column + 1)

    def is_goal(self, state):
        return state == (self.side, self.side)


class GuidedGrid(Grid):
    def heuristic(self, state):
        return 2 * self.side - sum(state)


class Endless:
    start = 0

    def moves(self, state):
        yield "on", state + 1

    def is_goal(self, state):
        return False


class GuidedEndless(Endless):
    def heuristic(self, state):
        return 0


def simple_paths(graph, state, seen=()):
    if graph.is_goal(state):
        return [()]
    return [
        (move, *rest)
        for move, following in graph.moves(state)
        if following not in (*seen, state)
        for rest in simple_paths(graph, following, (*seen, state))
    ]


def cost_of(graph, path):
    return sum(graph.edges[move][2] for move in path)


def distance(graph, state):
    return min((cost_of(graph, path) for path in simple_paths(graph, state)), default=math.inf)


def listed(space):
    return list(shortest_paths(space, dlx.Limits()))


def counted(space):
    return count_shortest_paths(space, dlx.Limits())


def assert_matches_twin(graph):
    least = distance(graph, graph.start)
    expected = [path for path in simple_paths(graph, graph.start) if cost_of(graph, path) == least]
    assert sorted(listed(graph)) == sorted(expected)
    assert counted(graph) == len(expected)


@st.composite
def graphs(draw, kind, costs, acyclic=False):
    """Most edges lead a step or two onwards, so that paths are long and often tie."""
    last = draw(st.integers(1, 7))
    node = st.integers(0, last)
    edges = [
        (at, min(at + step, last), draw(costs))
        for at in range(last)
        for step in draw(st.lists(st.integers(1, 2), max_size=3, min_size=int(at < 3)))
    ]
    extra = draw(st.lists(st.tuples(node, node, costs), max_size=5))
    edges += [edge for edge in extra if not acyclic or edge[0] < edge[1]]
    return kind(draw(st.permutations(edges)), {last, *draw(st.sets(node, max_size=1))})


@given(graphs(Graph, st.just(1)))
def test_breadth_first_search_matches_the_twin(graph):
    assert engine_name(graph) == "bfs"
    assert_matches_twin(graph)


@given(graphs(Weighted, st.integers(1, 3)) | graphs(Weighted, st.integers(0, 2), acyclic=True))
def test_cheapest_paths_match_the_twin(graph):
    assert engine_name(graph) == "astar"
    assert_matches_twin(graph)


@settings(max_examples=150)
@given(
    graphs(Graph, st.just(1))
    | graphs(Weighted, st.integers(1, 4))
    | graphs(Weighted, st.integers(0, 2), acyclic=True),
    st.lists(st.sampled_from([0, Fraction(1, 2), 1]), min_size=8, max_size=8),
)
def test_a_heuristic_need_not_be_consistent(graph, shares):
    graph.heuristic = lambda state: shares[state] and shares[state] * distance(graph, state)
    assert_matches_twin(graph)


@given(graphs(Graph, st.just(1)), st.none() | st.integers(0, 5))
def test_depth_first_enumeration_matches_the_twin_in_order(graph, depth):
    expected = [path for path in simple_paths(graph, 0) if depth is None or len(path) <= depth]
    assert list(all_paths(graph, max_depth=depth)) == expected


@pytest.mark.parametrize("kind", [Grid, GuidedGrid])
def test_paths_too_many_to_list_are_counted_exactly_and_listed_lazily(kind):
    assert counted(kind(40)) == math.comb(80, 40)
    some = set(islice(shortest_paths(kind(40), dlx.Limits()), 50))
    assert len(some) == 50
    assert {tuple(sorted(path)) for path in some} == {("down",) * 40 + ("right",) * 40}


def test_an_exact_heuristic_goes_straight_to_the_goal():
    limits = dlx.Limits()
    next(shortest_paths(GuidedGrid(100), limits))
    assert limits.nodes == 200


def test_a_long_path_needs_no_recursion():
    line = Endless()
    line.is_goal = lambda state: state == 5000
    assert listed(line) == list(all_paths(line)) == [("on",) * 5000]
    assert counted(line) == 1


def test_rounding_does_not_break_a_tie():
    assert counted(Weighted([(0, 1, 0.1), (1, 2, 0.2), (0, 2, 0.3)], {2})) == 2


def test_whole_costs_are_compared_exactly():
    assert listed(Weighted([(0, 1, 10**30 + 1), (0, 1, 10**30)], {1})) == [(1,)]


def test_numpy_costs_do_not_overflow():
    edges = [(0, 1, np.uint8(200)), (1, 2, np.uint8(100)), (0, 2, np.uint8(250))]
    assert listed(Weighted(edges, {2})) == [(2,)]


def test_a_free_cycle_on_the_way_gives_one_path_and_no_count():
    graph = Weighted([(0, 1, 0), (1, 0, 0), (1, 2, 1)], {2})
    assert next(shortest_paths(graph, dlx.Limits())) == (0, 2)
    for search in listed, counted:
        with pytest.raises(ModelError, match="cycle of moves costs nothing"):
            search(graph)


def test_a_free_cycle_off_the_way_does_no_harm():
    assert counted(Weighted([(0, 1, 1), (1, 3, 0), (3, 1, 0), (0, 2, 2)], {2})) == 1


SEARCHES = [
    pytest.param(lambda space, limits: list(shortest_paths(space, limits)), id="list"),
    pytest.param(count_shortest_paths, id="count"),
    pytest.param(lambda space, limits: list(all_paths(space, limits)), id="depth first"),
]


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("kind", [Endless, GuidedEndless])
class TestStopping:
    def test_at_the_limit_on_states(self, search, kind):
        space = kind()
        space.max_states = 1000
        with pytest.raises(dlx.Stopped, match="reached the limit of 1,000 states"):
            search(space, dlx.Limits())

    def test_when_the_time_is_up(self, search, kind):
        with pytest.raises(dlx.Stopped, match="out of time"):
            search(kind(), dlx.Limits(0.01))

    def test_amid_the_moves_of_one_state(self, search, kind):
        space = kind()
        space.moves = lambda state: ((move, state) for move in count())
        with pytest.raises(dlx.Stopped, match="out of time"):
            search(space, dlx.Limits(0.01))

    def test_on_ctrl_c(self, search, kind):
        space = kind()
        space.is_goal = lambda state: state == 100 and signal.raise_signal(signal.SIGINT)
        handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            with pytest.raises(KeyboardInterrupt):
                search(space, dlx.Limits())
        finally:
            signal.signal(signal.SIGINT, handler)


def test_listing_stops_when_the_time_is_up():
    with pytest.raises(dlx.Stopped, match="out of time"):
        list(shortest_paths(Grid(20), dlx.Limits(0.05)))


@pytest.mark.parametrize(
    ("member", "value", "message"),
    [
        ("start", [0], r"the state \[0\] is not hashable"),
        ("moves", lambda state: [("on", {1})], r"the state \{1\} is not hashable"),
        ("moves", lambda state: None, "not return None"),
        ("moves", lambda state: [1], r"must yield \(move, next state\) pairs, not 1"),
        ("max_states", 0, "max_states must be a whole number"),
        ("cost", 1, "cost must be a method"),
        ("cost", lambda *_: -1, "the move 0 from 0 costs -1"),
        ("cost", lambda *_: math.nan, "costs nan"),
        ("cost", lambda *_: "1", "costs '1'"),
        ("heuristic", lambda state: None, "heuristic"),
        ("heuristic", lambda state: 5, "the heuristic overestimates"),
    ],
)
def test_a_slip_in_a_space_is_named(member, value, message):
    space = Graph([(0, 1, 1)], {1})
    setattr(space, member, value)
    with pytest.raises(ModelError, match=message):
        counted(space)


def test_start_written_as_a_method_is_named():
    class Forgetful(Endless):
        def start(self):
            return 0

    with pytest.raises(ModelError, match="start must be a state, not a method"):
        counted(Forgetful())
