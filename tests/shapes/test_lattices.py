"""Every lattice, against a geometry that shares nothing with `Lattice`."""

import math
import tracemalloc
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import dlx
from dlx import shapes
from dlx.shapes import CUBE, HEX, PRISM, SPHERE, SQUARE, TRIANGLE, _placing

H = math.sqrt(3) / 2


def triangle_centre(row, column):
    return (row + column) / 2, H * (row + (1 + column % 2) / 3)


def turn(axis, degrees):
    return Rotation.from_euler(axis, degrees, degrees=True).as_matrix()


# Each lattice's centres as (x, y, z), and turns that generate its rotations.
GEOMETRY = {
    SQUARE: (lambda r, c: (c, r, 0), [turn("z", 90)]),
    TRIANGLE: (lambda r, c: (*triangle_centre(r, c), 0), [turn("z", 60)]),
    HEX: (lambda r, c: (c + r / 2, H * r, 0), [turn("z", 60)]),
    CUBE: (lambda z, r, c: (c, r, z), [turn("z", 90), turn("x", 90)]),
    PRISM: (lambda z, r, c: (*triangle_centre(r, c), z), [turn("z", 60), turn("x", 180)]),
    SPHERE: (
        lambda z, r, c: (c + z / 2, r + z / 2, z / math.sqrt(2)),
        [turn("z", 90), turn("z", 45) @ turn("x", 90) @ turn("z", -45)],
    ),
}
each_lattice = pytest.mark.parametrize("lattice", GEOMETRY, ids=lambda each: each.name)


def key(points):
    return tuple(np.round(np.ravel(points) * 96 + 0.1).astype(int))


def group(generators):
    found = {key(np.eye(3)): np.eye(3)}
    for _ in range(7):
        found |= {key(a @ b): a @ b for a in list(found.values()) for b in generators}
    return list(found.values())


ROTATIONS = {lattice: group(turns) for lattice, (_, turns) in GEOMETRY.items()}


def naive_placements(piece, figure, lattice, colors):
    centre = GEOMETRY[lattice][0]
    spokes = np.array([centre(*cell) for cell in piece.cells]) - centre(*piece.cells[0])
    lies_flat = lattice.dimensions == 3 and np.linalg.matrix_rank(spokes, 1e-6) < 3
    motions = ROTATIONS[lattice] if piece.turns else [np.eye(3)]
    if piece.turns and (piece.flips or (lies_flat and lattice == SPHERE)):
        motions = motions + [each @ np.diag([-1, 1, 1]) for each in motions]
    cell_at, found = {key(centre(*cell)): cell for cell in figure}, set()
    for motion, first in product(motions, figure):
        cells = [cell_at.get(key(at)) for at in spokes @ motion.T + centre(*first)]
        pairs = zip(piece.colors, map(colors.get, cells), strict=False)
        # A lone triangle's centre does not show which way it points.
        is_turned = lattice in (TRIANGLE, PRISM) and (first[-1] - piece.cells[0][-1]) % 2
        if all(cells) and all(None in pair or len({*pair}) == 1 for pair in pairs):
            shown = tuple(
                zip(
                    *sorted(zip(cells, piece.colors or [None] * len(cells), strict=True)),
                    strict=True,
                )
            )
            found |= {shown} if piece.turns or not is_turned else set()
    return found


def naive_packings(packing):
    places = [
        (piece, *shown)
        for piece in packing.pieces
        for shown in naive_placements(piece, packing.figure, packing.lattice, packing.colors)
    ]

    def fill(free, laid):
        if not free:
            yield frozenset(laid)
        for piece, cells, colors in places if free else ():
            is_left = sum(name == piece.name for name, *_ in laid) != piece.copies[1]
            if cells[0] == min(free) and free.issuperset(cells) and is_left:
                yield from fill(free.difference(cells), [*laid, (piece.name, cells, colors)])

    return [frozenset(placed[:2] for placed in each) for each in set(fill(packing.figure, []))]


@st.composite
def grown(draw, lattice, most):
    cells = [(0, 0, draw(st.integers(0, 1)))[-lattice.dimensions :]]
    for pick in draw(st.lists(st.integers(0, 99), min_size=most // 2, max_size=most - 1)):
        border = sorted({each for cell in cells for each in lattice.neighbours(cell)} - {*cells})
        cells.append(border[pick % len(border)])
    return cells


@st.composite
def packings(draw, lattice, all_turn=False):
    figure, color = draw(grown(lattice, 9)), st.sampled_from([None, "#000000", "#ffffff"])
    colors = {cell: draw(color) for cell in figure} if draw(st.booleans()) else {}
    pieces = [shapes.Piece("O", figure[:1], (0, 3))]
    for name in "AB":
        cells, copies = draw(grown(lattice, 4)), draw(st.sampled_from([(0, 1), (0, None)]))
        piece = shapes.Piece(name, cells, copies, draw(st.booleans()))
        turns = all_turn or draw(st.booleans())
        pieces.append(replace(piece, turns=turns, colors=[draw(color) for _ in cells]))
    colors = {cell: color for cell, color in colors.items() if color}
    return shapes.Packing(figure, pieces, lattice=lattice, colors=colors)


@each_lattice
@given(st.data())
@settings(max_examples=25)
def test_a_packing_has_the_solutions_of_a_naive_finder(lattice, data):
    packing = data.draw(packings(lattice))
    expected, model = naive_packings(packing), packing.model()
    assert sorted(map(sorted, dlx.solutions(model))) == sorted(map(sorted, expected))
    assert all(map(packing.check, expected))
    assert not (expected and packing.obstacle())
    for renaming in packing.symmetries():
        assert set(expected) == {
            frozenset(
                (renaming.get(name, name), tuple(sorted(map(renaming.get, at))))
                for name, at in each
            )
            for each in expected
        }


@each_lattice
@given(st.data(), st.lists(st.integers(-9, 9), min_size=3, max_size=3))
@settings(max_examples=25)
def test_a_count_survives_any_motion_of_the_figure(lattice, data, shift):
    packing, motion = (
        data.draw(packings(lattice, True)),
        data.draw(st.sampled_from(lattice.motions)),
    )
    shift[-1] *= len(lattice.outlines)

    def moved(cell):
        return tuple(map(sum, zip(motion(cell), shift[-lattice.dimensions :], strict=True)))

    # In a mirror, the pieces that have a hand must change it.
    pieces = [replace(p, cells=[*map(motion, p.cells)]) for p in packing.pieces]
    image = shapes.Packing(
        map(moved, packing.figure),
        pieces if motion.is_mirror else packing.pieces,
        lattice=lattice,
        colors={moved(cell): color for cell, color in packing.colors.items()},
    )
    for distinct in False, True:
        counts = {
            dlx.count(each.model(), distinct=distinct, symmetries=each.symmetries())
            for each in (packing, image)
        }
        assert len(counts) == 1


@each_lattice
def test_motions_and_neighbours_agree_with_distances(lattice):
    centre, cells = GEOMETRY[lattice][0], [*product(range(-1, 2), repeat=lattice.dimensions)]
    assert len(lattice.motions) == 2 * len(ROTATIONS[lattice])
    assert len({tuple(map(motion, cells)) for motion in lattice.motions}) == len(lattice.motions)
    for one, other in combinations(cells, 2):
        gap = math.dist(centre(*one), centre(*other))
        is_level = lattice.dimensions == 2 or one[0] == other[0]
        touch = 2 * H / 3 if lattice in (TRIANGLE, PRISM) and is_level else 1
        assert (other in lattice.neighbours(one)) == math.isclose(gap, touch)
        for motion in lattice.motions:
            assert math.isclose(math.dist(centre(*motion(one)), centre(*motion(other))), gap)


@each_lattice
@given(st.data())
@settings(max_examples=40)
def test_regions_by_runs_are_those_of_a_flood(lattice, data):
    figure = data.draw(st.sets(st.tuples(*[st.integers(-1, 3)] * lattice.dimensions), min_size=1))
    expected = [(part[0], len(part)) for part in shapes.parts(figure, lattice=lattice)]
    assert list(_placing.Board(figure, lattice).regions()) == expected


@pytest.mark.parametrize(
    ("lattice", "flips", "counts"),
    [
        (TRIANGLE, True, [1, 1, 1, 3, 4, 12, 24]),
        (TRIANGLE, False, [1, 1, 1, 4, 6, 19, 43]),
        (HEX, True, [1, 1, 3, 7, 22, 82, 333]),
        (HEX, False, [1, 1, 3, 10, 33]),
        (CUBE, False, [1, 1, 2, 8, 29, 166]),
        (CUBE, True, [1, 1, 2, 7, 23]),
    ],
)
def test_polyforms_are_as_many_as_published(lattice, flips, counts):
    orders = range(1, len(counts) + 1)
    assert [len(shapes.polyforms(order, lattice, flips=flips)) for order in orders] == counts


@pytest.mark.parametrize("name", [name for name in shapes.SET_NAMES[1:] if name[:3] != "oct"])
@pytest.mark.parametrize("side", ["", "one-sided "])
def test_a_named_set_has_every_shape_once(name, side):
    pieces = shapes.piece_set(side + name)
    lattice, flips = pieces[0].lattice, pieces[0].flips
    drawn = [shapes.orientations(each.cells, flips=flips, lattice=lattice)[0] for each in pieces]
    assert sorted(drawn) == list(shapes.polyforms(len(drawn[0]), lattice, flips=flips))
    assert flips == (not side and lattice != CUBE)


@pytest.mark.parametrize(
    ("name", "sides", "lattice", "cells", "symmetries"),
    [
        ("parallelogram", (2, 3), TRIANGLE, 12, 2),
        ("parallelogram", (3, 3), HEX, 9, 4),
        ("triangle", (4,), TRIANGLE, 16, 6),
        ("triangle", (4,), HEX, 10, 6),
        ("triangle", (4,), SQUARE, 10, 2),
        ("hexagon", (2,), TRIANGLE, 24, 12),
        ("hexagon", (1, 2, 3), TRIANGLE, 22, 2),
        ("hexagon", (3,), HEX, 19, 12),
        ("hexagon", (4, 2, 2), HEX, 13, 4),
        ("hexagon", (3, 2), PRISM, 72, 24),
        ("pyramid", (5,), CUBE, 35, 8),
        ("pyramid", (4,), SPHERE, 30, 8),
        ("tetrahedron", (4,), SPHERE, 20, 24),
        ("box", (3, 3, 4), SPHERE, 30, 8),
    ],
)
def test_figures(name, sides, lattice, cells, symmetries):
    figure = shapes.figure(name, sides, lattice)
    assert (len(set(figure)), len(shapes.parts(figure, lattice=lattice))) == (cells, 1)
    assert len(shapes.symmetries(figure, lattice=lattice)) + 1 == symmetries


def test_a_lattice_of_ones_own_needs_only_outlines():
    # Squares cut along both diagonals: four kinds of cell, with the symmetry of a square.
    corners = [(0, 0), (0, 1), (1, 1), (1, 0)]
    quarters = [[corners[at - 1], corners[at], (0.5, 0.5)] for at in range(4)]
    lattice = shapes.Lattice("quarters", [(1, 0), (0, 1)], quarters)
    assert (len(lattice.motions), len(lattice.neighbours((3, -2)))) == (8, 3)
    assert [len(shapes.polyforms(order, lattice)) for order in range(1, 6)] == [1, 2, 2, 6, 8]


def test_outlines_may_have_less_symmetry_than_the_shifts():
    brick = [(0, 0), (0, 0.5), (0, 1), (0.866, 1), (0.866, 0.5), (0.866, 0)]
    wall = shapes.Lattice("bricks", [(0.866, 0.5), (0, 1)], [brick])
    assert (len(wall.motions), len(wall.neighbours((0, 0)))) == (4, 6)


@pytest.mark.parametrize(
    ("shifts", "outlines"),
    [
        ([(1, 0), (2, 0)], [[(0, 0)]]),
        ([(1, 0), (0, 1)], []),
        ([(1, 0), (0, 1)], [[(0, 0), (0, 1)]]),
        ([(1, 0), (0, 1)], [[(0, 0, 0)]]),
        ([(1, 0, 0), (1, 1, 0), (0, 0, 1)], [[(0, 0, 0)]]),
    ],
)
def test_what_is_no_lattice(shifts, outlines):
    with pytest.raises(ValueError, match=r"lattice needs|must be level"):
        shapes.Lattice("odd", shifts, outlines)


@pytest.mark.parametrize("lattice", [HEX, TRIANGLE], ids=lambda each: each.name)
def test_a_long_slanting_figure_takes_memory_for_its_cells_and_not_its_box(lattice):
    tracemalloc.start()
    try:
        cells = shapes.figure("hexagon", (1, 1, 1000), lattice)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 1000 * len(cells)


def test_cubes_of_four_dimensions_still_pack():
    domino = shapes.Piece("I", [(0, 0), (0, 1)], (0, None))
    assert dlx.count(shapes.Packing(product(range(2), repeat=4), [domino]).model()) == 272
