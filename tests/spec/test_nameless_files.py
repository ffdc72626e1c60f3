"""No file of one format, stripped of its name, is ever answered as another."""

import json
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx._plugins.registry import Registry

REGISTRY = Registry()
REGISTRY.load_installed()


def lines(rows, between=" "):
    return "".join(between.join(map(str, row)) + "\n" for row in rows)


@st.composite
def grids(draw):
    width, height = draw(st.integers(2, 7)), draw(st.integers(2, 9))
    row = st.lists(st.integers(0, 1), min_size=width, max_size=width).filter(any)
    return draw(st.lists(row, min_size=height, max_size=height))


@st.composite
def matrices(draw):
    rows = draw(grids())
    width = len(rows[0])
    secondary = draw(st.integers(0, width - 1))
    head = draw(st.sampled_from(["", width, f"{len(rows)} {width}", f"{width} {secondary}"]))
    return "matrix", f"{head}\n" + lines(rows, draw(st.sampled_from(["", " ", ","])))


@st.composite
def nonograms(draw):
    grid = draw(grids())
    rows, columns = (
        [[len([*run]) for cell, run in groupby(line) if cell] or [0] for line in side]
        for side in (grid, zip(*grid, strict=True))
    )
    rows[0][0] += draw(st.sampled_from([0, 0, 9]))  # some have no solution
    forms = [
        f"{len(columns)} {len(rows)}\n{lines(rows + columns)}",
        f"{len(rows)} {len(columns)}\n{lines(rows)}#\n{lines(columns)}",
        f"{len(rows)}\n{len(columns)}\n{lines(rows)}\n{lines(columns)}",
        f"rows\n{lines(rows, ',')}columns\n{lines(columns, ',')}",
        f"rows = {rows}\ncolumns = {columns}",
        json.dumps({"rows": rows, "columns": columns}),
    ]
    return "nonogram", draw(st.sampled_from(forms))


@st.composite
def figures(draw):
    layers, rows, columns = draw(st.sampled_from([(2, 3, 5), (2, 4, 4), (3, 3, 4), (4, 2, 4)]))
    cubes = draw(st.integers(25, 30))
    full, empty = draw(st.sampled_from(["10", "#.", "X.", "o."]))
    marks = iter(draw(st.permutations(full * cubes + empty * (layers * rows * columns - cubes))))
    solid = [[[next(marks) for _ in range(columns)] for _ in range(rows)] for _ in range(layers)]
    between = "" if full == "o" else draw(st.sampled_from(["", " "]))
    return "soma", "\n".join(lines(layer, between) for layer in solid)


@st.composite
def boards(draw):
    rows = [[".#"[cell] for cell in row] for row in draw(grids())]
    return "pentomino", lines(rows, draw(st.sampled_from(["", " "])))


@st.composite
def covers(draw):
    rows = draw(grids())
    names = draw(st.sampled_from(["abcdefg", "3456789", "0123456"]))[: len(rows[0])]
    options = [[name for name, cell in zip(names, row, strict=True) if cell] for row in rows]
    return "cover", lines([names, *options])


def meaning(text, name):
    try:
        (puzzle,) = REGISTRY.parse(dlx.File(text.encode()), name)
    except dlx.SpecError:
        return None
    model = puzzle.model()
    return puzzle.name, model.primary, model.secondary, model.options()


@pytest.mark.parametrize("files", [matrices, nonograms, figures, boards, covers])
@settings(max_examples=150)
@given(data=st.data())
def test_a_nameless_file_is_read_as_its_format_or_refused(files, data):
    name, text = data.draw(files())
    if (guessed := meaning(text, None)) is not None:
        assert guessed == meaning(text, name)
