"""Data as people hold it."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse

import dlx
from dlx._cover.model.text_writer import lines
from dlx.testing import naive_solutions

KNUTH = {
    "A": [1, 4, 7],
    "B": [1, 4],
    "C": [4, 5, 7],
    "D": [3, 5, 6],
    "E": [2, 3, 6, 7],
    "F": [2, 7],
}


def test_sets_in_a_dict_or_a_list():
    assert dlx.solve(dlx.ExactCover.from_sets(KNUTH)) == ("B", "D", "F")
    assert dlx.solve(dlx.ExactCover.from_sets(map(set, KNUTH.values()))) == (1, 3, 5)
    assert dlx.solve(dlx.ExactCover.from_sets(KNUTH, primary=range(1, 9))) is None
    problem = dlx.ExactCover.from_sets({"A": [1, 4], "B": [2]}, secondary=[4], costs={"B": 5})
    assert (problem.primary, problem.secondary, problem.costs) == ((1, 2), (4,), [0, 5])


def test_a_set_gives_the_same_order_on_every_run():
    assert dlx.ExactCover.from_sets([set("hgfedcba"), {1, "z"}]).primary == (*"abcdefghz", 1)


@pytest.mark.parametrize(
    ("sets", "more", "cause"),
    [
        ([1], {}, "set 0 is 1"),
        ([[1, 1]], {}, "twice"),
        ([[1]], {"primary": []}, "unknown item 1"),
        ([[1]], {"costs": [1, 2]}, "one for each option"),
        ({"A": [1]}, {"costs": {"B": 1}}, "no such option"),
    ],
)
def test_bad_sets(sets, more, cause):
    with pytest.raises(dlx.ModelError, match=cause):
        dlx.ExactCover.from_sets(sets, **more)


@given(arrays(np.bool_, array_shapes(min_dims=2, max_dims=2, max_side=5)))
def test_every_kind_of_matrix_gives_the_same_problem(cells):
    frames = pd.DataFrame(cells), pd.DataFrame.sparse.from_spmatrix(sparse.csr_matrix(1 * cells))
    forms = cells, sparse.coo_array(cells), sparse.csc_matrix(cells), sparse.lil_array(cells)
    for form in (*forms, *frames):
        problem = dlx.ExactCover.from_matrix(form, secondary=[0], costs=range(len(cells)))
        assert [each.items for each in problem.options()] == [(*np.flatnonzero(r),) for r in cells]
        assert (problem.secondary, problem.costs) == ((0,), list(range(len(cells))))


def test_a_sparse_matrix_stays_sparse():
    assert len(dlx.ExactCover.from_matrix(sparse.eye_array(500_000))) == 500_000


def test_a_frame_names_its_options_and_items():
    frame = pd.DataFrame([[1, 0, 1], [0, 1, 0], [1, 1, 0]], [*"xyz"], ["Mon", "Tue", "car"])
    costs = pd.Series({"z": 9, "y": 2, "x": 3})
    problem = dlx.ExactCover.from_matrix(frame, secondary=["car"], costs=costs)
    assert dlx.cheapest(problem) == dlx.Optimum(("x", "y"), 5)


@pytest.mark.parametrize(
    ("matrix", "more", "cause"),
    [
        (sparse.coo_array(([1, -2], ([0, 0], [1, 1]))), {}, "holds -1 in row 0, column 1"),
        (pd.DataFrame({"a": [1, None]}, [*"xy"]), {}, "holds nan in row 'y', column 'a'"),
        (pd.DataFrame({"a": [1, None]}, dtype="Int64"), {}, "holds nan in row 1"),
        (pd.DataFrame({"a": ["x"]}), {}, "holds 'x'"),
        (pd.DataFrame([[1, 1]], columns=[*"aa"]), {}, "2 columns called 'a'"),
        ([[1]], {"secondary": [1]}, "no column"),
    ],
)
def test_bad_matrices(matrix, more, cause):
    with pytest.raises(dlx.ModelError, match=cause):
        dlx.ExactCover.from_matrix(matrix, **more)


def test_a_bound_may_have_no_high():
    problem = dlx.ExactCover("ab", bounds={"a": (1, None), "b": (2, None)})
    assert dlx.count(problem) == 0
    for option in ("a", "ab", "b"):
        problem.add(option)
    problem.add(weights={"b": 3})
    assert problem.bounds == {"a": (1, 2), "b": (2, 5)}
    assert dlx.count(problem) == len(naive_solutions(problem)) == 8
    assert dlx.count(dlx.ExactCover.from_dlx("".join(lines(problem)))) == 8
