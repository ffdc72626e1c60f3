"""Pictures as SVG and PNG."""

from io import BytesIO
from math import sqrt

import pytest
from defusedxml import ElementTree
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from dlx.picture import Cell, Picture, _layout, _png
from dlx.picture._formats import FORMATS, MAX_GALLERY, encode
from dlx.picture._palette import channels
from dlx.picture._scene import Fill, Text
from dlx.picture._solid import Sight, View
from dlx.picture._terminal import render
from dlx.shapes import CUBE

SVG = "{http://www.w3.org/2000/svg}"
NASTY = '</text></script><script>alert("&$x")</script>[red]\x1b[2J\x00\ud800'


def elements(pictures, tag):
    return list(ElementTree.fromstring(encode(pictures, ".svg")).iter(SVG + tag))


def texts(*pictures):
    return [element.text for element in elements(pictures, "text")]


def image(*pictures):
    return Image.open(BytesIO(encode(pictures, ".png")))


def shapes(scene, kind):
    return [shape for _, group in scene.flattened() for shape in group if isinstance(shape, kind)]


def test_a_solid_has_four_views_layers_and_assembly():
    found = texts(Picture.from_layers([["AB"], ["C."]], title="Step"))
    assert [text for text in found if len(text) > 1] == [
        *("Step", "Front right", "Back right", "Back left", "Front left"),
        *("Layer 1 (bottom)", "Layer 2", "Assembly", "1. A", "2. B", "down", "3. C", "down"),
    ]


def test_no_view_is_a_mirror_image():
    # Seen from above, A B C D run clockwise. They must do so from every corner.
    scene = _layout.Layout().picture(Picture.from_layers([["AB", "DC"]]))
    views = [shapes for _, shapes in scene.flattened() if len(shapes) > 20][:4]
    nearest = []
    for view in views:
        letters = [shape for shape in view if isinstance(shape, Text)]
        # A cube's top is the highest of its faces.
        tops = {text.text: text.at for text in sorted(letters, key=lambda text: -text.at[1])}
        (ax, ay), (bx, by), (cx, cy) = (tops[letter] for letter in "ABC")
        assert (bx - ax) * (cy - by) - (by - ay) * (cx - bx) > 0
        nearest.append(max(tops, key=lambda letter: tops[letter][1]))
    assert nearest == list("CBAD")


def isometric(cells):
    return Sight(cells, View(CUBE, 0)).scene((0, 0, 1, 1), {}, 1)


places = st.tuples(*[st.integers(0, 3)] * 3)


@given(st.sets(places, min_size=1, max_size=30))
def test_each_point_shows_the_cube_that_a_ray_meets_first(filled):
    # Each cube has a colour of its own, so that its faces can be told from the others.
    cells = {place: Cell(color=f"#00{8 * at:02x}00") for at, place in enumerate(sorted(filled))}
    fills = shapes(isometric(cells), Fill)

    def covers(polygon, x, y):
        edges = zip(polygon, [*polygon[1:], polygon[0]], strict=True)
        sides = {(bx - ax) * (y - ay) > (by - ay) * (x - ax) for (ax, ay), (bx, by) in edges}
        return len(sides) == 1

    for layer, row, column in filled:
        for up, ahead, right in [(0.9, 0.3, 0.6), (0.6, 0.9, 0.3), (0.3, 0.6, 0.9)]:
            z, y, x = layer + up, row + ahead, column + right
            ray = [(int(z + t / 20), int(y + t / 20), int(x + t / 20)) for t in range(99, -1, -2)]
            met = next(place for place in [*ray, (layer, row, column)] if place in cells)
            point = (x - y) * sqrt(0.75), (x + y) / 2 - z
            on_top = [fill for fill in fills if covers(fill.polygons[0], *point)][-1]
            alone = shapes(isometric({met: cells[met]}), Fill)
            assert on_top in alone


def test_a_piece_comes_after_those_it_rests_on():
    # A starts at the bottom and at the back, but overhangs B.
    found = texts(Picture.from_layers([["A.B"], ["AAA"], ["..C"]]))
    assert found[found.index("Assembly") :].count("down") == 2
    assert [text for text in found if text[1:2] == "."] == ["1. B", "2. A", "3. C"]


def test_a_locked_solid_has_no_assembly():
    shell = ["SSS"] * 3
    found = texts(Picture.from_layers([shell, ["SSS", "SOS", "SSS"], shell]))
    assert "Assembly" not in found
    assert found[-1].startswith("No assembly was found")


def test_dominoes_have_their_pips():
    cells = {(0, 0): Cell(piece=0, pips=6), (0, 1): Cell(piece=0, pips=3)}
    across = [float(dot.get("cx")) for dot in elements([Picture(cells)], "circle")]
    assert len(across) == 9
    assert max(across[:6]) < min(across[6:])


def test_clues_line_up_with_their_cells():
    cells = {(-1, -1): Cell("corner"), (1, 1): Cell("x")}
    picture = Picture(cells, left=[[], [Cell("a"), Cell("b")]], top=[[], [Cell("c")]])
    at = {e.text: (float(e.get("x")), float(e.get("y"))) for e in elements([picture], "text")}
    assert at["a"][0] < at["b"][0] < at["corner"][0]
    assert at["b"][1] == pytest.approx(at["x"][1], abs=3)
    assert at["c"][0] == at["x"][0]
    assert at["c"][1] < at["corner"][1]


def test_png_puts_each_colour_in_its_place():
    colors = {(0, 0): "#ff0000", (0, 1): "#00ff00", (1, 0): "#0000ff", (1, 1): "#000000"}
    drawn = image(Picture({place: Cell(color=color) for place, color in colors.items()}))
    for (row, column), color in colors.items():
        point = drawn.width * (1 + column) // 3, drawn.height * (1 + row) // 3
        assert drawn.getpixel(point) == channels(color)


def test_png_has_a_glyph_for_each_russian_letter():
    letters = "ЁИГРАжэя" + "漢"  # The last is the box that stands for a missing glyph.
    drawn = {image(Picture({(0, 0): Cell(letter)})).tobytes() for letter in letters}
    assert len(drawn) == len(letters)


def test_png_draws_a_star_and_warns_of_what_it_cannot(caplog):
    assert image(Picture.from_rows(["★"])) != image(Picture.from_rows(["♛"]))
    assert not caplog.messages
    image(Picture.from_rows(["漢"], notes=["é and 字"]))
    assert "lacks 字 漢," in caplog.text


def test_users_text_stays_text():
    picture = Picture({(0, 0): Cell(NASTY)}, title=NASTY, notes=[NASTY], left=[[Cell(NASTY)]])
    spelt = NASTY[: NASTY.index("\x1b")] + r"\x1b[2J\x00\ud800"
    assert texts(picture) == [spelt] * 4
    assert str(picture).count(spelt) == 3  # the label does not fit


def test_a_gallery_says_what_it_leaves_out():
    found = texts(*[Picture.from_rows(["A"])] * (MAX_GALLERY + 5))
    assert found.count("A") == MAX_GALLERY
    assert found[0] == "Showing 100 of 105 pictures; the rest are left out."


def test_steps_and_notes_say_what_they_leave_out():
    found = texts(Picture(steps=[Picture.from_rows(["A"])] * 20_000, notes=["note"] * 1000))
    assert "Showing 100 of 20,000 steps; the rest are left out." in found
    assert "Showing 200 of 1,000 lines; the rest are left out." in found
    assert (found.count("A"), found.count("note")) == (100, 200)


def test_large_pictures_end_a_gallery_early(monkeypatch):
    monkeypatch.setattr(_layout, "MAX_CELLS", 2000)
    large = [Picture.from_rows(["A" * 30] * 30)] * 10
    assert texts(*large)[0] == "Showing 3 of 10 pictures; the rest are left out."
    assert b"Showing 3 of 10 pictures" in encode(large, ".html")


def test_wide_pictures_end_a_gallery_early():
    sparse = [Picture({(100, 100): Cell("A")})] * 100
    assert texts(*sparse)[0] == "Showing 8 of 100 pictures; the rest are left out."


def test_a_long_strip_says_that_its_text_is_gone():
    assert texts(Picture.from_rows(["A" * 5000])) == ["The letters are left out."]
    clued = Picture({(0, 499): Cell("#", color="#000000")}, top=[[Cell("1")]] * 500)
    assert texts(clued) == ["The labels are left out: they would be too small to read."]


def test_png_keeps_within_its_pixels(monkeypatch):
    monkeypatch.setattr(_png, "MAX_PIXELS", 10_000)
    drawn = image(Picture.from_rows(["ABCDE"] * 5))
    assert 9_000 < drawn.width * drawn.height <= 10_000


@pytest.mark.parametrize(
    ("pictures", "suffix", "complaint"), [([Picture()], ".gif", ".svg"), ([], ".svg", "no picture")]
)
def test_what_cannot_be_written(pictures, suffix, complaint):
    with pytest.raises(ValueError, match=complaint):
        encode(pictures, suffix)


words = st.text(st.characters(), max_size=4)
cells = st.builds(
    Cell,
    words,
    piece=st.sampled_from([None, 0, 1, "A", (1, "x")]),
    color=st.sampled_from([None, "#000000", "#F4EFE1"]),
    pips=st.none() | st.integers(0, 9),
    marked=st.booleans(),
)
near = st.integers(-2, 3)
labels = st.lists(st.lists(cells, max_size=2), max_size=3)
captions = {"title": words, "notes": st.lists(words, max_size=2)}
single = st.builds(
    Picture, st.dictionaries(st.tuples(near, near), cells), left=labels, top=labels, **captions
) | st.builds(Picture, st.dictionaries(st.tuples(near, near, near), cells, max_size=5), **captions)
pictures = single | st.builds(Picture, steps=st.lists(single, max_size=2))


@given(pictures, st.booleans(), st.integers(1, 100))
def test_any_picture_is_safe_in_a_terminal(picture, color, width):
    drawn = render(picture, color=color, unicode=True, width=width)
    controls = {character for character in drawn if character < " " or "\x7f" <= character < "\xa0"}
    assert controls <= ({"\n", "\x1b"} if color else {"\n"})


@settings(max_examples=30)
@given(st.lists(pictures, min_size=1, max_size=2))
def test_any_picture_can_be_written_in_every_format(gallery):
    files = {suffix: encode(gallery, suffix) for suffix in FORMATS}
    svg, png, html = files[".svg"], files[".png"], files[".html"]
    assert files[".pdf"].startswith(b"%PDF")
    assert ElementTree.fromstring(svg).tag == SVG + "svg"
    assert Image.open(BytesIO(png)).format == "PNG"
    assert html.count(b"<section") == len(gallery)
