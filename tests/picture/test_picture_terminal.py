"""Pictures as text."""

import re
import subprocess
import sys
from textwrap import dedent

import pytest

from dlx.picture import Cell, Picture
from dlx.picture._content import columns, one_line
from dlx.picture._geometry import pip_places, touching
from dlx.picture._palette import PALETTE, ansi, piece_colors
from dlx.picture._terminal import render
from dlx.shapes import SQUARE

DOMINO = Picture({(0, 0): Cell(piece=0, pips=5), (0, 1): Cell(piece=0, pips=2)})


def plain(picture, width=80):
    return render(picture, color=False, unicode=False, width=width)


def text(block):
    return dedent(block).strip("\n")


def test_letters_name_the_pieces():
    picture = Picture.from_rows(["LL.", "LII"], title="Two", notes=["done"])
    assert plain(picture) == "Two\nL L .\nL I I\ndone"
    assert str(picture) == "Two\nL L ·\nL I I\ndone"


def test_a_solid_has_layer_maps_and_four_sides():
    assert plain(Picture.from_layers([["ABC", "DEF"], ["G..", "..."]])) == text("""
        Layer 1 (bottom)   Layer 2
        A B C              G . .
        D E F              . . .

        Front    Right   Back     Left
        G . .    . G     . . G    G .
        D E F    F C     C B A    A D
    """)


def test_a_figure_stays_where_it_was_put():
    assert plain(Picture.from_rows(["...", "..A"])) == ". . .\n. . A"
    assert plain(Picture({(-1, -1): Cell("A", piece=1), (0, 0): Cell("B", piece=2)})) == "A .\n. B"


def test_layer_maps_wrap_to_the_width():
    lines = plain(Picture.from_layers([["ABCDEFGH"]] * 9), width=40).splitlines()
    assert max(map(len, lines)) <= 40
    assert re.findall(r"Layer (\d)", "".join(lines)) == list("123456789")


def test_copies_of_one_letter_get_outlines():
    cells = {(0, column): Cell("I", piece=column // 2) for column in range(4)}
    assert plain(Picture(cells)) == text("""
        +-------+-------+
        | I   I | I   I |
        +-------+-------+
    """)


def test_a_domino_has_dots_or_else_digits():
    assert plain(DOMINO) == text("""
        +---------------+
        | o   o       o |
        |   o           |
        | o   o   o     |
        +---------------+
    """)
    assert plain(DOMINO, width=9) == "+-------+\n| 5   2 |\n+-------+"


@pytest.mark.parametrize("pips", range(10))
def test_a_face_has_as_many_dots_as_pips(pips):
    assert len(set(pip_places(pips))) == pips


def test_clues_marks_and_what_a_narrow_terminal_loses():
    black, white = Cell("#", color="#000000"), Cell(".", color="#ffffff", marked=True)
    picture = Picture(
        {(0, 0): black, (0, 1): white},
        left=[[Cell("1"), Cell("12")]],
        top=[[Cell("3"), Cell("4")], [Cell("5")]],
    )
    assert plain(picture) == "      3\n      4  5\n1 12  # [.]"
    assert plain(picture, width=5) == "# .*\n(The labels are left out: they need 9 columns.)"


def test_wide_and_long_texts_keep_the_columns_straight():
    names = {(0, 0): "漢", (0, 1): "abc", (1, 0): "e\u0301", (1, 1): "abc"}
    picture = Picture({place: Cell(name, piece=place) for place, name in names.items()})
    assert {columns(line) for line in str(picture).splitlines()} == {13}


def test_steps_follow_their_picture():
    steps = [Picture.from_rows([letter], title=letter.lower()) for letter in "AB"]
    assert plain(Picture(title="Plan", steps=steps)) == "Plan\n\na\nA\n\nb\nB"


def test_colour_adds_only_codes_that_end():
    drawn = render(Picture.from_rows(["VL"]), color=True, unicode=True, width=80)
    assert drawn == "\x1b[38;5;16;48;5;221m V \x1b[0m\x1b[38;5;231;48;5;167m L \x1b[0m"


def test_one_line_spells_out_what_could_move_the_cursor():
    assert one_line("a\x1b[2J\r\x9b\u202e\ud800") == r"a\x1b[2J\r\x9b\u202e\ud800"
    assert one_line("ИГРА [red] <b>\nnext") == r"ИГРА [red] <b>\nnext"


def test_a_vast_span_is_refused_in_a_line():
    assert plain(Picture({(10**30, 0): Cell("A")})).startswith("Not drawn: ")


def test_a_piece_keeps_its_colour_whatever_else_is_used():
    assert len(set(map(ansi, PALETTE))) == len(PALETTE)
    everything = piece_colors(Picture.from_rows(["FILNPTUVWXYZ"]).cells, SQUARE)
    assert len(set(everything.values())) == 12
    assert piece_colors(Picture.from_rows(["ZXF"]).cells, SQUARE).items() <= everything.items()


def test_neighbours_differ_when_the_palette_runs_out():
    # Every one of these pieces would like the same colour.
    cells = {(row, at): Cell(piece=16 * (6 * row + at)) for row in range(6) for at in range(6)}
    colors = piece_colors(cells, SQUARE)
    assert all(colors[one.piece] != colors[other.piece] for one, other in touching(cells, SQUARE))


def test_drawing_text_or_svg_imports_nothing_heavy():
    script = (
        "import sys; from dlx import Picture; p = Picture.from_rows('A'); str(p); p._repr_svg_();"
        "print(sorted({'numpy', 'PIL', 'rich'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
