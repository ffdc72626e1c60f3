"""Stating a problem in Python loses nothing in silence."""

import copy
import warnings
from collections import Counter

import pytest

import dlx


@pytest.mark.parametrize(
    ("state", "message"),
    [
        (lambda: dlx.ExactCover("a").add({"a": 3}), "'a' loses its 3"),
        (lambda: dlx.ExactCover("a").add(Counter("aa")), "'a' loses its 2"),
        (lambda: dlx.ExactCover("a", "x").add({"a": None, "x": "red"}), "'x' loses its 'red'"),
        (lambda: dlx.ExactCover({"a": 2}), "in `bounds`"),
        (lambda: dlx.ExactCover("a", bounds={"a": {1, 3}}), "every number from 1 to 3"),
        (lambda: dlx.ExactCover("a", bounds={"a": range(0, 3, 2)}), "every number from 0 to 2"),
    ],
)
def test_what_is_dropped_is_warned_of_at_the_callers_line(state, message):
    with pytest.warns(UserWarning, match=message) as caught:
        state()
    assert [warning.filename for warning in caught] == [__file__]


def test_a_dict_may_be_an_ordered_set():
    with warnings.catch_warnings(action="error"):
        problem = dlx.ExactCover(dict.fromkeys("ab"), bounds={"a": [1, 3], "b": {1, 2}})
        problem.add({"a": 1, "b": True})
    assert problem.options()[0].items == ("a", "b")


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, dlx.ExactCover.copy])
def test_a_copy_is_independent(duplicate):
    problem = dlx.ExactCover("a", "x")
    problem.add("a", label="first")
    twin = duplicate(problem)
    twin.add("a", colors={"x": "red"}, label="twin's")
    problem.add("a", colors={"x": "blue"})
    assert [(o.colors, o.label) for o in problem.options()] == [({}, "first"), ({"x": "blue"}, 1)]
    assert [(o.colors, o.label) for o in twin.options()] == [
        ({}, "first"),
        ({"x": "red"}, "twin's"),
    ]
