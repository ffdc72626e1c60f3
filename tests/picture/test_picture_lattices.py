"""Pictures of other cells than plain squares and cubes."""

from io import BytesIO

import pytest
from defusedxml import ElementTree
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from dlx import shapes
from dlx.picture import FORMATS, Cell, Picture, as_text, encode
from dlx.picture._flat import enlargement, flat
from dlx.picture._geometry import Area, is_inside
from dlx.picture._palette import channels
from dlx.picture._scene import INK, Fill, Stroke
from dlx.shapes import HEX, PRISM, SPHERE, SQUARE, TRIANGLE

RED, GREEN, BLUE, BLACK = "#ff0000", "#00ff00", "#0000ff", "#000000"
HALVES = shapes.Lattice(
    "halves", [(1, 0), (0, 1)], [[(0, 0), (0, 1), (1, 1)], [(0, 0), (1, 1), (1, 0)]]
)
DISCS = shapes.Lattice("discs", HEX.shifts, [[(0, 0)]])


def drawn(cells, lattice, kind):
    """In the lattice's own units."""
    scene = flat(cells, Area(0, 0, 1, 1), lattice, {}, 1 / enlargement(lattice))
    return [shape for _, group in scene.flattened() for shape in group if isinstance(shape, kind)]


@pytest.mark.parametrize("lattice", [SQUARE, TRIANGLE, HEX, HALVES], ids=str)
@given(st.dictionaries(st.tuples(*[st.integers(-1, 2)] * 2), st.sampled_from([RED, BLUE])))
@settings(max_examples=30)
def test_cells_are_filled_and_pieces_outlined(lattice, colors):
    cells = {place: Cell(piece=color, color=color) for place, color in colors.items()}
    fills = drawn(cells, lattice, Fill)
    heavy = [
        ends for each in drawn(cells, lattice, Stroke) if each.color == INK for ends in each.lines
    ]
    border = 0
    for place, color in colors.items():
        middle = lattice.centre(place)[::-1]
        assert [f.color for f in fills for each in f.polygons if is_inside(middle, each)] == [color]
        for other in lattice.neighbours(place):
            shared = [complex(x, y) for y, x in lattice.outline(place)]
            shared = [
                a
                for a in shared
                for y, x in lattice.outline(other)
                if abs(a - complex(x, y)) < 0.01
            ]
            if colors.get(other) != color:
                border += abs(shared[0] - shared[1]) / (2 if other in colors else 1)
    assert sum(abs(complex(*a) - complex(*b)) for a, b in heavy) == pytest.approx(border)


def test_edges_run_clockwise_from_the_top():
    picture = Picture({(0, 0): Cell("x", edges=[RED, GREEN, BLUE, BLACK])})
    image = Image.open(BytesIO(encode([picture], ".png")))
    x, y, out = image.width // 2, image.height // 2, 42
    around = (x, y - out), (x + out, y), (x, y + out), (x - out, y)
    assert [*map(image.getpixel, around)] == [*map(channels, (RED, GREEN, BLUE, BLACK))]
    assert str(picture).splitlines() == [
        "+-------+",
        "|   d   |",
        "| a x c |",
        "|   b   |",
        "+-------+",
        "Edges: a #000000, b #0000ff, c #00ff00, d #ff0000",
    ]


def test_halves_lie_below_and_above_the_diagonal():
    picture = Picture({(0, 0): Cell(halves=[Cell("4", color=RED), Cell("17", color=BLUE)])})
    assert str(picture).strip() == "4\\17"
    texts = ElementTree.fromstring(encode([picture], ".svg")).iter(
        "{http://www.w3.org/2000/svg}text"
    )
    (x4, y4), (x17, y17) = ((float(each.get("x")), float(each.get("y"))) for each in texts)
    assert (x4 < x17, y4 > y17) == (True, True)
    image = Image.open(BytesIO(encode([picture], ".png")))
    x, y = image.width // 2, image.height // 2
    assert [image.getpixel((x - d, y + d)) for d in (48, -48)] == [channels(RED), channels(BLUE)]


@pytest.mark.parametrize(
    "make",
    [
        lambda: Cell(edges=["red"]),
        lambda: Cell(edges=RED),
        lambda: Cell(halves=["4", "3"]),
        lambda: Picture({(0, 0): Cell(edges=[RED] * 4)}, lattice=HEX),
        lambda: Picture({(0, 0): Cell()}, lattice=SPHERE),
        lambda: Picture({(0, 0): Cell()}, lattice="hex"),
        lambda: Picture({(0, 0): Cell()}, lattice=HEX, left=[[Cell("1")]]),
    ],
)
def test_what_cannot_be_drawn_is_refused_at_once(make):
    with pytest.raises((TypeError, ValueError)):
        make()


def test_walls_part_copies_in_the_terminal():
    cells = {(0, 0): Cell("I", piece=1), (0, 1): Cell("I", piece=1), (1, 0): Cell("I", piece=2)}
    assert str(Picture(cells, lattice=HEX)).splitlines() == [
        " / \\ / \\",
        "| I   I |",
        " \\ / \\ /",
        "  | I |",
        "   \\ /",
    ]


def test_a_long_slanted_strip_is_drawn_in_proportion_to_its_cells():
    strip = Picture({(row, 0): Cell("A") for row in range(5000)}, lattice=HEX)
    assert str(strip).count("A") == 5000 > len(str(strip)) / 40


@pytest.mark.parametrize("lattice", [TRIANGLE, HEX, PRISM, SPHERE, HALVES, DISCS], ids=str)
@given(st.data())
@settings(max_examples=12)
def test_any_picture_has_its_texts_in_every_form(lattice, data):
    places = st.tuples(*[st.integers(-1, 1)] * lattice.dimensions)
    sides = 0 if lattice.is_round else 6 if lattice == HEX else 3
    cell = st.builds(
        Cell,
        st.sampled_from(["Q", "Q漢"]),
        piece=st.sampled_from([None, 0, "A"]),
        marked=st.booleans(),
        edges=st.sampled_from([(), (), [RED] * sides]),
    )
    picture = Picture(
        data.draw(st.dictionaries(places, cell, min_size=1, max_size=5)), lattice=lattice
    )
    for color, width in (False, 10), (False, 100), (True, 10), (True, 100):
        assert as_text(picture, color=color, unicode=True, width=width).count("Q") >= len(
            picture.cells
        )
    svg, png, _, html = (encode([picture], suffix) for suffix in FORMATS)
    assert min(svg.count(b">Q"), html.count(b">Q")) >= len(picture.cells)
    assert Image.open(BytesIO(png)).format == "PNG"
