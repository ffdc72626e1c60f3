"""dfs, ida and the compiled searches, against the plain ones."""

import math
import os
import signal
import subprocess
import sys
import threading
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx.space import Compiled, all_paths
from dlx.space._compiled import expanding, searches

NODES = 9


@dataclass
class Graph:
    """A move is the index of an edge."""

    edges: list
    goals: set
    start: int = 0

    def moves(self, state):
        return [(index, to) for index, (at, to) in enumerate(self.edges) if at == state]

    def is_goal(self, state):
        return state in self.goals


@st.composite
def graphs(draw):
    """With admissible guesses, which are seldom consistent."""
    node = st.integers(0, NODES - 1)
    graph = Graph(
        draw(st.lists(st.tuples(node, node), max_size=22)), draw(st.sets(node, max_size=2))
    )
    guesses = []
    for start in range(NODES):
        path = dlx.solve(Graph(graph.edges, graph.goals, start))
        choices = [0, 3, math.inf] if path is None else [0, len(path) // 2, len(path)]
        guesses.append(draw(st.sampled_from(choices)))
    return graph, guesses


# Compiled, a graph is its data: whether each node is a goal, the guesses, and then the edges.
def edges_from(node, data):
    for at in range(2 * NODES, len(data), 2):
        if data[at] == node:
            yield at // 2 - NODES, data[at + 1]


def is_marked(node, data):
    return data[node]


def guess(node, data):
    return math.inf if data[NODES + node] < 0 else data[NODES + node]


def wide_edges_from(state, data):
    """The node is in the top bits of the last of three words."""
    for at in range(2 * NODES, len(data), 2):
        if data[at] == state[2] >> 60 & 15:
            yield at // 2 - NODES, (np.int8(-1), 0, data[at + 1] << 60)


def is_marked_wide(state, data):
    return data[state[2] >> 60 & 15]


def compiled_forms(graph, guesses):
    data = [node in graph.goals for node in range(NODES)]
    data += [-1 if each == math.inf else each for each in guesses]
    data += [end for edge in graph.edges for end in edge]
    yield Compiled(0, edges_from, is_marked, data=data)
    yield Compiled(0, edges_from, is_marked, guess, data=data)
    yield Compiled((2**64 - 1, 0, 0), wide_edges_from, is_marked_wide, data=data)


@given(graphs(), st.sampled_from(["auto", "ida"]), st.sampled_from([3, 1024]))
@settings(max_examples=200)
def test_compiled_searches_find_the_paths_of_the_plain_one(case, engine, room):
    expected = sorted(dlx.solutions(case[0]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(expanding, "_FIRST_RECORDS", room)
        for space in compiled_forms(*case):
            assert sorted(dlx.solutions(space, engine=engine)) == expected
            assert dlx.count(space, engine=engine) == len(expected)
            assert list(dlx.solutions(space, engine="dfs")) == list(all_paths(case[0]))


@given(graphs(), st.lists(st.sampled_from([1, 2, 0.1, 0.2, 0.3]), min_size=22, max_size=22))
def test_ida_finds_the_paths_of_a_star(case, costs):
    graph, guesses = case
    graph.heuristic = guesses.__getitem__
    assert sorted(dlx.solutions(graph, engine="ida")) == sorted(dlx.solutions(graph))
    graph.heuristic, graph.cost = lambda node: guesses[node] / 10, lambda _, move, __: costs[move]
    assert sorted(dlx.solutions(graph, engine="ida")) == sorted(dlx.solutions(graph))


@given(graphs())
def test_dfs_lists_every_path_that_repeats_no_state(case):
    assert list(dlx.solutions(case[0], engine="dfs")) == list(all_paths(case[0]))


class Lattice:
    """So many paths lead to so few dead ends that only a search with a memory gets past them."""

    start, max_states = (0, 0), 2000

    def moves(self, state):
        row, column = state
        steps = [("down", (row + 1, column)), ("right", (row, column + 1))]
        return [step for step in steps if max(step[1]) <= 40]

    def is_goal(self, state):
        return state == (0, 40)


def test_dfs_searches_no_state_twice():
    assert dlx.solve(Lattice(), engine="dfs") == ("right",) * 40


def test_a_space_may_name_its_engine_and_the_limit_names_the_others():
    space = Graph([(0, 1), (1, 2), (0, 2)], {2})
    space.default_engine = "dfs"
    assert (dlx.solve(space), dlx.solve(space, engine="bfs")) == ((0, 1), (2,))
    assert (dlx.count(space), list(dlx.solutions(space))) == (1, [(2,)])
    space.max_states, space.default_engine = 1, "auto"
    with pytest.raises(dlx.Stopped, match=r"ida finds a shortest path .* dfs finds any"):
        dlx.solve(space)
    space.default_engine = "quick"
    with pytest.raises(dlx.ModelError, match="default_engine"):
        dlx.solve(space)


def test_engines_on_the_command_line(cli, specs):
    for engine in "ida", "dfs":
        result = cli("solve", specs / "missionaries.txt", "--engine", engine, "--json")
        assert f'"engine": "{engine}"' in result.out
    assert cli("count", specs / "missionaries.txt", "--engine", "ida").out == "4\n"
    for spec, engine in (
        ("missionaries.txt", "dfs"),
        ("cube.txt", "ida"),
        ("nonogram_easy.non", "ida"),
    ):
        assert cli("count", specs / spec, "--engine", engine).code == 2


def steps(state, data):
    """Right or down in a square, whose side is the data."""
    if state >> 32 < data[0]:
        yield 0, state + (1 << 32)
    if state & 0xFFFFFFFF < data[0]:
        yield 1, state + 1


def is_far_corner(state, data):
    return state == data[1]


def square(side, goal=None, **details):
    return Compiled(0, steps, is_far_corner, data=[side, goal or side << 32 | side], **details)


def test_a_table_grows_and_counts_beyond_a_word():
    assert dlx.count(square(100)) == math.comb(200, 100)
    assert len(set(islice(dlx.solutions(square(100)), 50))) == 50
    with pytest.raises(dlx.Stopped, match="limit of 5,000 states"):
        dlx.solve(square(100, max_states=5000))


def leaps(state, data):
    """A tangle of `data[0]` states, a fifth of which have no moves."""
    for move in range(state % 5):
        yield move, (state * (move + 2) + move // 2 + 1) % data[0]


@dataclass
class Leaps:
    data: list
    start: int = 4

    def moves(self, state):
        return leaps(state, self.data)

    def is_goal(self, state):
        return is_far_corner(state, self.data)


@pytest.mark.parametrize("hash_bits", ["some", "none"])
def test_crowded_buckets_keep_states_apart(hash_bits, monkeypatch):
    """The largest tables have no bits left for the hash, so every slot looks alike."""
    clear_slots = searches.TableSearch._clear_slots

    def with_no_hash_bits(search):
        clear_slots(search)
        search._table.node_mask = 2**31 - 1

    if hash_bits == "none":
        monkeypatch.setattr(searches.TableSearch, "_clear_slots", with_no_hash_bits)
    cases = [[size, size - back] for size in (1021, 4093, 20011) for back in range(1, 9)]
    expected = [sorted(dlx.solutions(Leaps(data))) for data in cases]
    spaces = [Compiled(4, leaps, is_far_corner, data=data) for data in cases]
    assert [sorted(dlx.solutions(space)) for space in spaces] == expected
    assert {min(len(paths), 2) for paths in expected} == {0, 1, 2}


@pytest.mark.parametrize("engine", ["bfs", "ida"])
def test_a_kernel_reports_and_can_be_stopped(engine):
    endless, reports = square(2**31, goal=-1, max_states=10**9), []

    def report(progress):
        reports.append(progress)
        raise dlx.Stopped("enough")

    with pytest.raises(dlx.Stopped, match="enough"):
        dlx.count(endless, engine=engine, progress=report)
    assert min(reports[0].states, reports[0].bound) > 5
    with pytest.raises(dlx.Stopped, match="out of time"):
        dlx.solve(endless, engine=engine, timeout=0.05)
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        dlx.solve(endless, engine=engine)


def countdown(number):
    yield 6 // number, number - 1


def never(_):
    return False


@pytest.mark.parametrize("engine", ["bfs", "ida"])
def test_an_exception_in_a_compiled_function_comes_through(engine):
    with pytest.raises(ZeroDivisionError):
        dlx.solve(Compiled(3, countdown, never, max_states=99), engine=engine)


def test_an_overestimate_is_reported():
    graph = Graph([(0, 1), (1, 2)], {2})
    graph.heuristic = [5, 0, 0].__getitem__
    compiled = [*compiled_forms(graph, [5] + [0] * 8)][1]
    for space, engine in (graph, "ida"), (compiled, "ida"), (compiled, "astar"):
        with pytest.raises(dlx.ModelError, match="overestimates"):
            dlx.solve(space, engine=engine)


TARGET = 0


def is_target(number):
    return number == TARGET


def test_a_new_space_sees_a_changed_global(monkeypatch):
    for target in 2, 4:
        monkeypatch.setitem(globals(), "TARGET", target)
        assert len(dlx.solve(Compiled(5, countdown, is_target))) == 5 - target


def halves(number):
    yield 0, number / 2


def named(number):
    yield "on", number + 1


def uses_python(number):
    yield 0, number + os.getpid()


@pytest.mark.parametrize(
    ("start", "moves", "complaint"),
    [
        (8, steps, "steps must be a function of a state alone"),
        (8, halves, "pairs of a whole number and a state"),
        (8, named, "pairs of a whole number and a state"),
        (8, uses_python, r"getpid.*test_space_engines.py:\d+"),
        ("start", countdown, "64-bit words"),
        (2**64, countdown, "64-bit words"),
        ((), countdown, "at least one word"),
    ],
)
def test_what_cannot_be_compiled(start, moves, complaint):
    with pytest.raises(dlx.ModelError, match=complaint):
        dlx.solve(Compiled(start, moves, never))


def test_a_cached_space_may_come_from_a_module_of_another_name(tmp_path):
    text = "def moves(n):\n    yield 0, n + 3\ndef is_goal(n):\n    return n == 9\n"
    for name in "one", "other":
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.py").write_text(text)
        code = f"import dlx; from {name} import moves, is_goal\n"
        code += "print(dlx.count(dlx.space.Compiled(0, moves, is_goal)))"
        assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path / name) == b"1\n"


def test_it_runs_without_the_jit():
    code = """if True:
        import dlx
        def moves(pair):
            yield 0, (pair[0] + 1, pair[1])
            yield 1, (pair[0], pair[1] + 1)
        space = dlx.space.Compiled((0, 0), moves, lambda pair: pair == (2, 2))
        print(dlx.count(space), dlx.count(space, engine="ida"))
    """
    environment = {**os.environ, "NUMBA_DISABLE_JIT": "1"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment) == b"6 6\n"
