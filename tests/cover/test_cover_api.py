"""`solve`, `solutions` and `count` on covers: the contract, and where other solvers go wrong."""

from itertools import islice

import numpy as np
import pytest

import dlx
from dlx import limits
from dlx._cover.engines import CHOICES
from dlx.testing import check_solver, verify
from problems import built, dominoes, exams, langford, partridge, queens

each_engine = pytest.mark.parametrize("engine", CHOICES)


@each_engine
def test_solutions_pass_the_solver_kit(engine):
    check_solver(lambda problem: dlx.solutions(problem, engine=engine), examples=60, max_count=40)


@each_engine
def test_count_passes_the_solver_kit(engine):
    check_solver(lambda problem: dlx.count(problem, engine=engine), examples=60, max_count=40)


@each_engine
@pytest.mark.parametrize(
    ("problem", "expected"),
    [
        (built("a", ["a"]), [(0,)]),
        (built(range(5), [[3], [0, 1], [2, 4]]), [(0, 1, 2)]),
        (built([], []), [()]),
        (built("ab", ["a"]), []),
        (built("a", ["a"], secondary="x"), [(0,)]),
        (built("a", ["a", "a"]), [(0,), (1,)]),
        (built("a", ["x", "a", ""], secondary="x"), [(1,)]),
        (built("a", ["a", "a"], bounds={"a": (0, 0)}), [()]),
        (built("a", ["a", "a"], bounds={"a": (0, 2**31 - 1)}), [(), (0,), (0, 1), (1,)]),
    ],
)
def test_edge_cases(engine, problem, expected):
    assert sorted(dlx.solutions(problem, engine=engine)) == expected
    assert dlx.count(problem, engine=engine) == len(expected)
    assert dlx.solve(problem, engine=engine) in (expected or [None])


@pytest.mark.parametrize("engine", [each for each in CHOICES if each != "reference"])
@pytest.mark.parametrize("size", [63, 64, 65, 128, 129, 257, 100_000])
def test_forced_options(engine, size):
    problem = built(range(size), ([item] for item in range(size)))
    assert list(dlx.solutions(problem, engine=engine)) == [tuple(range(size))]
    assert dlx.count(problem, engine=engine) == 1


def test_labels_colours_and_weights():
    problem = dlx.ExactCover(primary=["a", "b", "c"], secondary=["x"], bounds={"c": (1, 2)})
    problem.add(["a", "b"], label="first")
    problem.add(["c"], colors={"x": "red"})
    problem.add([], weights={"c": 2}, label=None)
    assert set(dlx.solutions(problem)) == {("first", 1), ("first", None)}


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, float, object])
def test_a_matrix_in_any_order(dtype):
    matrix = np.array([[0, 0, 0, 1, 0], [1, 1, 0, 0, 0], [1, 0, 1, 0, 0], [0, 0, 1, 0, 1]], dtype)
    for view in (matrix, np.asfortranarray(matrix), matrix.repeat(2, axis=1)[:, ::2]):
        assert list(dlx.solutions(dlx.ExactCover.from_matrix(view))) == [(0, 1, 3)]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda _: dlx.ExactCover("aa"), "'a' is declared twice"),
        (lambda _: dlx.ExactCover("a", "a"), "'a' is declared twice"),
        (lambda _: dlx.ExactCover("a", "x", {"x": 2}), "'x' has bounds"),
        (lambda _: dlx.ExactCover("a", bounds={"a": (2, 1)}), "'a' has the bounds"),
        (lambda _: dlx.ExactCover.from_matrix([[0, 2.5]]), "2.5 in row 0, column 1"),
        (lambda problem: problem.add("aa"), "'a' twice"),
        (lambda problem: problem.add("ax", colors={"x": 1}), "'x' twice"),
        (lambda problem: problem.add("q"), "unknown item 'q'"),
        (lambda problem: problem.add("", colors={"a": 1}), "primary item 'a'"),
        (lambda problem: problem.add("a", weights={"x": 2}), "secondary item 'x'"),
        (lambda problem: problem.add("", weights={"a": -1}), "the weight -1"),
        (lambda problem: dlx.count(problem, engine="fast"), "engine must be"),
        (lambda problem: dlx.count(problem, threads=0), "threads must be"),
        (lambda problem: dlx.count(problem, threads=2.5), "threads must be"),
        (lambda problem: dlx.solutions(problem, -1), "limit must be"),
        (lambda problem: dlx.solve(problem, timeout=-1), "timeout must be"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, message):
    problem = dlx.ExactCover("a", "x")
    with pytest.raises(ValueError, match=message):
        mistake(problem)
    assert len(problem) == 0


def test_too_many_options_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_OPTIONS", 2)
    with pytest.raises(dlx.SpecError, match="limit of 2 options"):
        built("a", "aaa")


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: queens(8), 92),
        (lambda: queens(13), 73712),
        (lambda: queens(14), 365596),
        (lambda: langford(11), 35584),
        (lambda: langford(12), 216288),
        (lambda: partridge(6), 0),
        (lambda: dominoes(8, 8), 12988816),
        (lambda: dominoes(12, 12), 53060477521960000),
        (lambda: dominoes(16, 16), 2444888770250892795802079170816),
    ],
)
def test_known_counts(make, expected):
    assert dlx.count(make()) == expected


@pytest.mark.parametrize("threads", [1, 2, 2.0, np.int64(3), 5])
def test_counts_do_not_depend_on_threads(threads):
    assert dlx.count(queens(12), engine="links", threads=threads) == 14200


@each_engine
def test_solutions_are_lazy(engine):
    problem = dominoes(14, 14)
    found = list(islice(dlx.solutions(problem, engine=engine), 5))
    assert len(set(found)) == 5
    for solution in found:
        verify(problem, solution)


@pytest.mark.parametrize(("limit", "expected"), [(0, 0), (5, 5), (5000, 5000), (10**30, 6728)])
def test_limits(limit, expected):
    assert dlx.count(dominoes(6, 6), limit) == expected
    assert len(list(dlx.solutions(dominoes(6, 6), limit))) == expected


@each_engine
def test_running_out_of_time_never_looks_like_an_answer(engine):
    with pytest.raises(dlx.Stopped):
        dlx.count(queens(24), timeout=0.2, engine=engine)
    with pytest.raises(dlx.Stopped):
        dlx.solve(exams(20), timeout=0.2, engine=engine, symmetries=[])


def test_a_stop_tells_what_was_listed():
    found = []
    with pytest.raises(dlx.Stopped) as stop:
        found.extend(dlx.solutions(dominoes(14, 14), timeout=0.3))
    assert stop.value.count == len(found)
