"""From a picture to a verdict and a file."""

import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import dlx
from dlx_plugins.nonogram import NonFile, Nonogram, PixelArt, Webpbn, _puzzle, _search
from dlx_plugins.nonogram._clues import Entry
from dlx_plugins.nonogram._formats import pixels
from plugins.nonogram import nonogram_naive as naive
from plugins.nonogram.nonogram_files import PICTURE, parsed, pictures

SHADES = {".": "white", "#": "black", "r": "#c00", "g": "#0c0", " ": "#0000", "w": "white"}
AMBIGUOUS = ["#...#", "....#", ".#..#"]


def art(rows, size=None, kind="PNG", mode="RGBA"):
    image = Image.new("RGBA", (len(rows[0]), len(rows)))
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            image.paste(SHADES[letter], (x, y, x + 1, y + 1))
    data = io.BytesIO()
    image = image.resize(size or image.size, Image.Resampling.NEAREST).convert(mode)
    image.save(data, kind, lossless=True)
    return data.getvalue()


def read(data):
    (puzzle,) = PixelArt.read(dlx.File(data))
    return puzzle


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        ("PNG", "RGBA"),
        ("PNG", "P"),
        ("PNG", "L"),
        ("PNG", "1"),
        ("GIF", "RGB"),
        ("BMP", "RGB"),
        ("PPM", "1"),
        ("WEBP", "RGB"),
    ],
)
def test_a_picture_is_known_by_its_content(kind, mode, cli):
    result = cli("solve", "-", "--json", stdin=art(PICTURE, kind=kind, mode=mode))
    assert json.loads(result.out)["solutions"] == [{"rows": PICTURE}]
    assert "The solution is unique" in result.err


def test_a_plain_pbm_is_a_picture_but_a_cover_with_an_item_p1_is_not():
    assert pictures(read(b"P1\n# mine\n2 2\n1 1\n1 0\n")) == [["##", "#."]]
    assert not PixelArt.recognises(dlx.File(b"P1 1 2\nP1 1\n2\n"))


@pytest.mark.parametrize("size", [(30, 20), (150, 100), (500, 333), (101, 67)])
def test_enlarged_art_is_read_by_its_cells(size):
    picture = naive.noise(1, 10, 15, ".#")
    assert dlx.solve(read(art(picture, size))) == {"rows": picture}


def test_enlarging_is_announced_and_can_be_refused(cli):
    data = art(["#."], (4, 2))
    assert "4×2 pixels as 2×1 cells; for a cell a pixel" in cli("solve", "-", stdin=data).err
    result = cli("solve", "-", "--json", "--puzzle", "nonogram-pixels", stdin=data)
    assert json.loads(result.out)["solutions"] == [{"rows": ["##..", "##.."]}]


@pytest.mark.parametrize(
    ("rows", "picture", "warning"),
    [
        (["# ", "rr"], ["#.", "aa"], ""),
        (["w ", "ww"], ["#.", "##"], ""),
        (["w ", "##"], ["..", "##"], "both white and clear"),
        (["#r", "##"], ["#a", "##"], "no background"),
    ],
)
def test_the_background(rows, picture, warning, caplog):
    assert pictures(read(art(rows))) == [picture]
    assert warning in caplog.text if warning else "WARNING" not in caplog.text


def test_pictures_that_are_no_pixel_art_are_refused(monkeypatch):
    blurred = io.BytesIO()
    Image.linear_gradient("L").save(blurred, "PNG")
    for data, cause in [
        (blurred.getvalue(), "255 colours, past the limit of 32"),
        (art(PICTURE, kind="JPEG", mode="RGB"), "JPEG"),
        (art(PICTURE)[:50], "damaged"),
        (art(["#." * 501]), "past the limit of 1,000 a side"),
    ]:
        with pytest.raises(dlx.SpecError, match=cause):
            read(data)
    monkeypatch.setattr(pixels, "MAX_PIXELS", 11)
    with pytest.raises(dlx.SpecError, match="limit of 11 pixels"):
        read(art(PICTURE))


def test_the_author_sees_the_picture_and_then_its_doubtful_cells(cli):
    for picture in AMBIGUOUS, AMBIGUOUS[::-1]:
        result = cli("solve", "-", "--json", stdin=art(picture))
        assert json.loads(result.out)["solutions"] == [{"rows": picture}]
        assert "ambiguous: 4 cells are in doubt" in result.err
        assert result.err.count("[") == 4


def test_no_verdict_is_given_without_the_time_for_one(cli, monkeypatch):
    monkeypatch.setattr(_puzzle, "PATIENCE", 0)
    verdict = cli("solve", "-", stdin=art(AMBIGUOUS)).err
    assert "no time to tell whether any cell is in doubt" in verdict
    assert "unique" not in verdict


@settings(max_examples=60)
@given(naive.pictures(6), st.sampled_from([4, 12]))
def test_the_doubtful_cells_are_those_in_which_any_solutions_differ(picture, window):
    clues = naive.puzzle(*naive.clues(picture))._clues
    solutions = ["".join(rows) for rows in naive.solutions(*naive.clues(picture))]
    cells = {
        cell for cell, letters in enumerate(zip(*solutions, strict=True)) if len({*letters}) > 1
    }
    drawing = bytes(map(clues.letters.index, "".join(picture)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_search, "WINDOW", window)
        assert _search.find(clues, drawing, dlx.Limits()) == (cells, set())
    found = pictures(Nonogram(Entry(clues, goal=drawing, drawn=True)))
    assert ["".join(rows) for rows in found] == solutions


def essence(puzzle):
    """All but the colours' names, which only messages use."""
    palette = tuple(color._replace(name="") for color in puzzle._clues.palette)
    return puzzle._entry._replace(clues=puzzle._clues._replace(palette=palette), drawn=False)


@given(naive.clues_and_givens(5), st.text(st.sampled_from("aЯ \"'\\&<>#;,=猫"), max_size=6))
def test_what_is_written_reads_back_the_same(case, title):
    clues = naive.puzzle_with_givens(*case)._clues
    puzzle = Nonogram(Entry(clues, " ".join(title.split()), "Me", "CC0"))
    for form in Webpbn, NonFile:
        if form is NonFile and any(bin(g.colors).count("1") != 1 for g in puzzle._clues.givens):
            with pytest.raises(dlx.SpecError, match=r"write an \.xml file"):
                form.write(puzzle)
        else:
            assert essence(parsed(form.write(puzzle).decode())) == essence(puzzle)


@pytest.mark.parametrize("ending", [".non", ".xml"])
@pytest.mark.parametrize(
    "source",
    [
        art(AMBIGUOUS),
        art(["r.", "rr"]),
        art(["r#", "g."]),
        art([".."]),
        b"#d\n0:  black\n1:* white\nr:r red\n:\n1 1r\n:\n1\n\n1r\n:",
    ],
)
def test_the_output_option_writes_the_puzzle(source, ending, cli, tmp_path):
    (tmp_path / "source").write_bytes(source)
    assert cli("solve", tmp_path / "source", "-o", tmp_path / f"out{ending}").code == 0
    assert essence(dlx.load(tmp_path / f"out{ending}")) == essence(dlx.load(tmp_path / "source"))


def test_the_drawing_never_overwrites_the_art(cli, tmp_path):
    (path := tmp_path / "cat.png").write_bytes(art(PICTURE))
    assert "the file that is being read" in cli("solve", path, "-o", path).err
    assert path.read_bytes() == art(PICTURE)
