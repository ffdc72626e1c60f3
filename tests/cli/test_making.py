"""`dlx make`, `rate` and `sheet` on the other puzzles."""

import json
import re

import pytest
from PIL import Image, ImageDraw, ImageFilter
from pypdf import PdfReader

import dlx


@pytest.mark.parametrize(
    "source",
    ["pentomino", "soma", "polyform", "cover", "tetrahexes.txt", "nonogram_ambiguous.non"],
)
def test_a_made_puzzle_has_one_solution(cli, specs, source):
    made = cli("make", specs / source if "." in source else source, "--seed", 1)
    assert (made.code, cli("count", "-", stdin=made.out).out) == (0, "1\n")
    assert json.loads(cli("rate", "-", "--json", stdin=made.out).out)["unique"]


def test_no_placed_piece_can_be_spared(cli):
    header, board = cli("make", "pentomino", "--size", "5x6", "--seed", 2).out.split("\n", 1)
    pieces = set(re.findall("[A-Z]", board))
    assert pieces
    for piece in pieces:
        assert int(cli("count", "-", stdin=f"{header}\n{board.replace(piece, '#')}").out) > 1


def test_a_photograph_becomes_a_nonogram(cli, tmp_path):
    image = Image.new("RGB", (300, 200), "#dde8f0")
    ImageDraw.Draw(image).rectangle((60, 40, 239, 119), "#402010")
    image.filter(ImageFilter.GaussianBlur(3)).save(path := tmp_path / "photo.jpg")
    made = cli("make", path, "--size", 15, "--seed", 1).out
    [answer] = json.loads(cli("solve", "-", "--all", "--json", stdin=made).out)["solutions"]
    assert answer["rows"] == ["." * 15] * 2 + ["..." + "#" * 9 + "..."] * 4 + ["." * 15] * 4


def test_an_ambiguous_picture_stays_the_solution(cli, tmp_path):
    image = Image.new("1", (3, 3), 1)
    for at in (2, 0), (0, 1), (1, 2):
        image.putpixel(at, 0)
    image.save(path := tmp_path / "art.png")
    for seed in range(4):
        told = cli("solve", "-", "--all", "--json", stdin=cli("make", path, "--seed", seed).out)
        assert json.loads(told.out)["solutions"] == [{"rows": ["..#", "#..", ".#."]}]


@pytest.mark.parametrize(
    ("arguments", "code", "complaint"),
    [
        (["make", "sudoku", "--size", "4", "--level", "hard"], 3, "no hard puzzle in 1,000 tries"),
        (["make", "pentomino", "--size", "2x5"], 1, "no solution"),
        (["make", "missionaries"], 2, "no `with_givens`"),
        (["make", "sudoko"], 2, "did you mean 'sudoku'"),
        (["make", "sudoku", "-o", "x.pdf"], 2, "dlx sheet"),
        (["rate", "missionaries.txt"], 2, "state space"),
        (["sheet", "missionaries.txt", "-o", "x.pdf"], 2, "no picture to solve on paper"),
        (["sheet", "mutilated_chessboard.txt", "-o", "x.pdf"], 2, "no solution"),
        (["sheet", "cube.txt", "-o", "x.doc"], 2, ".pdf, .svg or .png"),
    ],
)
def test_what_cannot_be_done_is_told(cli, specs, tmp_path, monkeypatch, arguments, code, complaint):
    monkeypatch.chdir(tmp_path)
    result = cli(*(specs / it if it.endswith(".txt") else it for it in arguments))
    assert (result.code, complaint in result.err, [*tmp_path.iterdir()]) == (code, True, [])


def test_out_of_time_the_puzzle_is_still_unique(cli):
    made = cli("make", "sudoku", "--size", 25, "--seed", 1, "--timeout", 3)
    assert (made.code, "could be spared" in made.err) == (3, True)
    assert cli("count", "-", "--limit", 2, stdin=made.out).out == "1\n"


def test_a_hint_gives_its_reason_and_its_place(cli, specs):
    sudoku = "puzzle: sudoku\n123.\n....\n....\n...."
    assert "4 in row 1, column 4 is the only option left" in cli("hint", "-", stdin=sudoku).out
    assert "best way, of 11 moves.\nMove: " in cli("hint", specs / "missionaries.txt").out


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_a_sheet_has_its_answers_on_later_pages(cli, specs, tmp_path, paper, size):
    made = cli("make", "sudoku", "--number", 6, "--seed", 1).out
    cli("sheet", "-", specs / "igra.txt", "--paper", paper, "-o", tmp_path / "a.pdf", stdin=made)
    pages = PdfReader(tmp_path / "a.pdf").pages
    first, second, *answers = (page.extract_text() for page in pages)
    assert [*pages[0].mediabox][2:] == pytest.approx(size, abs=1)
    assert len(re.findall(r"\d", first)) == 6 + len(re.findall(r"\d", made))
    assert ("ИГРА" in second, "Answer" in first + second, "Answer 7" in answers[-1]) == (
        True,
        False,
        True,
    )
    assert not any(page.images for page in pages)


@pytest.mark.parametrize(
    "spec", ["cube.txt", "nonogram_colour.xml", "hexiamonds.txt", "sudoku.txt"]
)
def test_a_sheet_takes_little_ink(cli, specs, tmp_path, spec):
    assert cli("sheet", specs / spec, "--no-answers", "-o", tmp_path / "a.png").code == 0
    shades = Image.open(tmp_path / "a.png").convert("L").histogram()
    assert (
        0.002 < sum((255 - shade) * n for shade, n in enumerate(shades)) / 255 / sum(shades) < 0.07
    )


def test_a_picture_saves_itself_with_its_lines(tmp_path):
    cells = {
        (0, 0): dlx.Cell(circle="#ffffff"),
        (0, 1): dlx.Cell(),
        (1, 1): dlx.Cell("<", corner="7"),
    }
    picture = dlx.Picture(cells, paths=[[(0, 0), (0, 1), (1, 1)]], borders=[[(2, 0), (2, 2)]])
    assert str(picture).splitlines() == [
        "·    ·    ·",
        "  ○  ━━┓",
        "·    · ┃  ·",
        "      7 <",
        "━━━━━━━━━━━",
    ]
    for ending, mark in (".svg", b"&lt;"), (".png", b"PNG"), (".pdf", b"%PDF"), (".html", b"<html"):
        picture.save(path := tmp_path / f"a{ending}")
        assert mark in path.read_bytes()
    with pytest.raises(ValueError, match="straight or diagonally"):
        dlx.Picture(cells, paths=[[(0, 0), (1, 2)]])


FORGETFUL = """
import dlx

class Pick(dlx.Puzzle):
    name, example = "pick", "a"
    parse = classmethod(lambda cls, spec: cls())
    answer, check = (lambda self, solution: list(solution)), (lambda self, answer: True)
    draw = draw_partial = lambda self, labels: dlx.Picture(notes=sorted({"given", *labels}))

    def model(self):
        return dlx.ExactCover.from_sets({"given": "g", "one": "a", "other": "a"})

    def with_givens(self, labels):
        return "a"

@dlx.hookimpl
def dlx_puzzles():
    return [Pick]
"""


def test_a_plugin_that_forgets_its_givens_makes_nothing(cli, tmp_path):
    (plugin := tmp_path / "pick.py").write_text(FORGETFUL)
    code, out, err = cli("make", "pick", "--plugin", plugin, "--seed", 1)
    assert (code, out) == (4, "")
    assert "has not just one solution" in err


def test_a_given_is_no_step(cli, tmp_path):
    (plugin := tmp_path / "pick.py").write_text(FORGETFUL)
    steps = cli("rate", "-", "--plugin", plugin, "--steps", stdin="puzzle: pick").out.splitlines()
    assert [step.split(" is ")[1] for step in steps[:-1]] == ["a free choice for a."]
    assert "No move is forced" in cli("hint", "-", "--plugin", plugin, stdin="puzzle: pick").out
