"""A packing is built on bits and in bulk. Checkpoints depend on the order that comes out."""

import copy
import pickle
from dataclasses import replace
from itertools import permutations, product
from operator import add
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dlx
from dlx import shapes
from dlx.shapes import _placing


@st.composite
def holey_figures(draw):
    box = list(product(*map(range, draw(st.sampled_from([(4, 4), (3, 9), (1, 7), (2, 3, 3)])))))
    holes = draw(st.sets(st.sampled_from(box), max_size=len(box) - 1))
    shift = draw(st.integers(-3, 3))
    return [tuple(value + shift for value in cell) for cell in box if cell not in holes]


@st.composite
def packings(draw):
    figure = draw(holey_figures())
    copies = st.sampled_from([(0, 1), (0, None), (1, 1), (1, 3)])
    pieces = [
        replace(piece, name=f"{piece.name}{len(piece.cells)}", copies=draw(copies))
        for name in ("trominoes", "dominoes")
        for piece in shapes.piece_set(name)
    ]
    dominoes = list(shapes.placements(pieces[-1].cells, figure))
    placed = [("I2", draw(st.sampled_from(dominoes)))] if dominoes and draw(st.booleans()) else []
    optional = draw(st.sets(st.sampled_from(figure), max_size=2))
    return shapes.Packing(figure, pieces, optional=optional, placed=placed)


def free_cells(packing):
    return packing.figure.difference(*(cells for _, cells in packing.placed))


def placements_in_order(packing):
    free = free_cells(packing)
    axes = list(zip(*packing.figure, strict=True))
    for piece in packing.pieces:
        for shape in shapes.orientations([(0, *cell)[-len(axes) :] for cell in piece.cells]):
            for corner in product(*(range(min(at), max(at) + 1) for at in axes)):
                if free.issuperset(cells := tuple(tuple(map(add, corner, c)) for c in shape)):
                    yield piece.name, cells


@given(packings(), st.sampled_from([1, 7, 1000]))
def test_items_and_options_are_in_the_plain_order(packing, batch):
    with mock.patch.object(_placing, "_BATCH", batch):
        model = packing.model()
    names = [piece.name for piece in packing.pieces]
    free = free_cells(packing)
    for items, cells in (
        (model.primary, free - packing.optional),
        (model.secondary, free & packing.optional),
    ):
        assert list(items) == [name for name in names if name in items] + sorted(cells)
    assert [(option.label, option.items) for option in model.options()] == [
        ((name, cells), (name,) * (name in model.primary + model.secondary) + cells)
        for name, cells in placements_in_order(packing)
    ]


@given(packings())
def test_symmetries_are_in_the_plain_order(packing):
    cells, expected = sorted(packing.figure), []
    corner = [min(values) for values in zip(*cells, strict=True)]
    for axes in permutations(range(len(corner))):
        for signs in product((1, -1), repeat=len(corner)):
            moved = [
                [sign * cell[a] for a, sign in zip(axes, signs, strict=True)] for cell in cells
            ]
            shift = [at - min(cell[axis] for cell in moved) for axis, at in enumerate(corner)]
            image = {a: tuple(map(add, b, shift)) for a, b in zip(cells, moved, strict=True)}
            kept = packing.figure, packing.optional, free_cells(packing)
            if all(set(map(image.get, each)) == each for each in kept):
                expected.append({cell: image[cell] for cell in free_cells(packing)})
    found = [{cell: each[cell] for cell in free_cells(packing)} for each in packing.symmetries()]
    assert found == expected[1:]


@pytest.fixture
def strip():
    domino = shapes.Piece("I", [(0, 0), (0, 1)], (0, None))
    return shapes.Packing(product(range(1), range(4)), [domino])


def test_labels_survive_copies_and_further_options(strip):
    model = strip.model()
    model.add(model.primary[:2], label="mine")
    model.add(model.primary[:2])
    left, right = ("I", ((0, 0), (0, 1))), ("I", ((0, 2), (0, 3)))
    for twin in pickle.loads(pickle.dumps(model)), copy.deepcopy(model), copy.copy(model):
        assert set(dlx.solutions(twin)) == {(left, right), (right, "mine"), (right, 4)}


@pytest.mark.parametrize(
    "columns", [[(0, 1)], [(0, 1), (0, 1)], [(0, 2), (1, 3)], [(0, 1), (3, 4)], [(0, 1, 2, 3)]]
)
def test_check_refuses_gaps_overlaps_and_false_shapes(strip, columns):
    assert not strip.check(("I", [(0, column) for column in each]) for each in columns)


def test_placements_are_counted_once(strip):
    with mock.patch.object(_placing.Board, "count", return_value=3) as count:
        strip.obstacle()
        strip.model()
    assert count.call_count == 2  # lying and standing
