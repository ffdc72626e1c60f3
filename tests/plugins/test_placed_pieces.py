"""Boards with pieces placed in advance, and Soma figures as other programs write them."""

import re

import pytest

import dlx
from dlx.picture._terminal import render

FULL = "ooo\nooo\nooo\n\n"


def laid(puzzle, answer):
    return {cell: mark.text for cell, mark in puzzle.draw(answer).cells.items() if mark.piece}


@pytest.mark.parametrize(
    "style", [{}, {"unicode": False}, {"width": 20}, {"color": True}], ids=lambda style: str(*style)
)
@pytest.mark.parametrize(
    ("head", "rest"),
    [
        ("", "title: Dog\n010 000 010\n111 111 111\n111 111 111\n111 010 111"),
        ("puzzle: soma\n", "111 111 111\n" * 3),
        ("puzzle: pentomino\n", "size: 4x5"),
        ("puzzle: pentomino\n", "title: A board with a hole\n.####\n##.##\n#####\n##..."),
        ("puzzle: polyform\npieces: any dominoes\n", "box: 4x4"),
        ("puzzle: polyform\npieces: any tetrominoes O\nbox: 2x4\n", ""),
        ("puzzle: polyform\npieces: trominoes, 0-1 tetrominoes\n", "box: 2x5"),
        ("puzzle: polyform\npieces: any dominoes, 0-1 trominoes L\n", ".###\n####\n###."),
        ("puzzle: polyform\npieces: 0-1 hexominoes\n", "box: 3x6"),
        ("puzzle: polyform\npieces: 0-1 one-sided pentominoes\n", "box: 3x5"),
        ("puzzle: polyform\npieces: any trominoes L\n", "### ###\n### ###"),
        ("puzzle: polyform\npieces: 1-2 soma V, 0-1 soma P L\n", "### ##.\n##. ...\n"),
    ],
)
def test_a_printed_solution_reads_back_as_its_only_solution(read, head, rest, style):
    puzzle, _ = read(head + rest)
    answer = dlx.solve(puzzle)
    printed = render(puzzle.draw(answer), **{"color": False, "unicode": True, "width": 200} | style)
    printed = re.sub("\x1b.*?m", "", printed)  # as copied from a terminal
    again, _ = read(f"{head}{puzzle.title}\n{printed}")
    assert list(dlx.solutions(again)) == [answer], printed
    assert again.title == puzzle.title


@pytest.mark.parametrize(
    ("blank", "board"),
    [
        ("puzzle: pentomino\nsize: 5x5", "puzzle: pentomino\nIIIII\n" + "#####\n" * 4),
        ("puzzle: pentomino\nsize: 4x5", "puzzle: pentomino\n#LLLL\n####L\n#####\n#####"),
        ("puzzle: pentomino\nsize: 4x5", "puzzle: pentomino\nPPP##\nPP###\n#####\n#####"),
        (
            "puzzle: pentomino\nsize: 4x5",
            "puzzle: pentomino\n" + "# # # # #\n" * 2 + "# # # P P\n# # P P P",
        ),
        ("puzzle: pentomino\nsize: 4x5", "puzzle: pentomino\nsize: 4x5\nIIIII" + "\n....." * 3),
        ("111 111 111\n" * 3, "TTT 1T1 111\n111 111 111\n111 111 111"),
        ("111 111 111\n" * 3, "TTT .T. ...\n... ... ...\n... ... ..."),
    ],
)
def test_letters_keep_exactly_the_solutions_that_have_them(read, blank, board):
    free, puzzle = read(blank)[0], read(board)[0]
    ((name, cells),) = getattr(puzzle, "placed", None) or puzzle.packing.placed
    wanted = [a for a in dlx.solutions(free) if all(laid(free, a)[at] == name for at in cells)]
    assert wanted
    assert sorted(map(str, dlx.solutions(puzzle))) == sorted(map(str, wanted))


@pytest.mark.parametrize(
    ("name", "text", "count", "said"),
    [
        ("a.soma", FULL * 3, 11520, ""),
        ("a.txt", "# A cube\nooo # top\nooo\nooo\n# next\n" + FULL * 2, 11520, ""),
        ("a.txt", "puzzle: soma\n" + FULL * 3, 11520, ""),
        ("a.txt", FULL.replace("o", "@") * 3, 11520, "read as yass"),
        ("a.txt", FULL.replace("o", "x") * 3, 11520, ""),
        ("a.soma", " xxx\n xxx\n xxx\n\n" + "xxx\nxxx\nxxx\n\n" * 2, 2052, "spaces are empty"),
        ("a.soma", FULL * 2 + "ooo\noto\nttt", 480, ""),
        ("a.soma", " ***\n ***\n ***\n\n" + "***\n***\n***\n\n" * 2, 2052, "spaces are empty"),
        ("a.txt", "ooooooooo\nooooooooo\n\n  ooooo\n\n   ooo\n\n    o", 2, "spaces are empty"),
        ("a.soma", "* * *\n* * *\n* * *\n\n" * 3, 11520, ""),
        ("a.soma", "*** *** ***\n" * 3, 11520, ""),
        ("a.soma", "Cube\n" + "###\n###\n###\n\n" * 3, 11520, ""),
        ("a.soma", FULL * 2 + "ooo\nooo\noo", 0, "unequal size"),
        ("a.soma", FULL * 2 + "ooo\nooo\nooT", 11520, "'T' is read as a plain cube"),
        (
            "a.txt",
            "/Cube ; by P. H.\n" + "/111/111/111 ; a row\n" * 3,
            11520,
            ":1: this line is taken",
        ),
        ("a.txt", "/SOMA cube\n; a remark\n" + "/123/456/777\n" * 3, 11520, ""),
        (
            "a.soma",
            "/----7----/...555.../002222200/111111111\n/" + "........./" * 3 + "1" * 9,
            2,
            "",
        ),
    ],
)
def test_other_notations(read, name, text, count, said):
    puzzle, messages = read(text, name)
    assert dlx.count(puzzle) == count
    assert said in messages if said else not messages


def test_bundgaards_top_layer_is_the_leftmost(read):
    assert read("/1./11")[0].packing.figure == {(0, 0, 0), (0, 0, 1), (1, 0, 0)}


SHIP = (
    "....o....\n.........\n\n...ooo...\n.........\n\n..coooo..\n.........\n\noccoooooo\noocoooooo"
)


def test_yass_lists_the_top_layer_first(read):
    puzzle, _ = read(SHIP, "a.soma")
    (answer,) = dlx.solutions(puzzle)
    assert [18 - "".join(rows).count(".") for rows in answer["layers"]] == [18, 5, 3, 1]
    assert answer["layers"][0][0][1:3] == "PP"
    assert puzzle.check(answer)
    assert puzzle.check(dlx.solve(puzzle, apart=True))


@pytest.mark.parametrize("text", [FULL * 3, SHIP.replace("c", "o"), FULL * 2 + "ooo\noto\nttt"])
def test_a_yass_figure_is_numbered_in_the_files_order(read, tmp_path, text):
    upright, listed = read(text, "a.soma")[0], read(text.replace("o", "1").upper())[0]
    for distinct in False, True:
        path = tmp_path / f"{distinct}.json"
        count = dlx.count(listed, distinct=distinct, checkpoint=path)
        assert dlx.count(upright, distinct=distinct, checkpoint=path) == count
    assert dlx.count(upright, distinct="rotations") == dlx.count(listed, distinct="rotations")


@pytest.mark.parametrize("cross", "XxХх")
@pytest.mark.parametrize(
    "text",
    [
        "puzzle: polyform\n###\n###\n[piece a]\ncopies: 3\n##",
        "puzzle: polyform\npieces: any dominoes, 0-1 tetrominoes L\nLLL#\nL###\n.##.",
        "puzzle: polyform\npieces: any dihexes\n# #\n # #",
        "puzzle: pentomino\n# # # # # .\n# # # # # .\n. # # # # #",
        "Six boxes\npuzzle: pentomino\n#####\n#####\n#####",
        "puzzle: soma\n######### #########\n..#####.. .........\n...###... .........\n"
        "....#.... .........",
    ],
)
def test_cells_may_be_crosses(read, text, cross):
    solutions = list(dlx.solutions(read(text)[0]))
    assert solutions
    assert list(dlx.solutions(read(text.replace("#", cross))[0])) == solutions


def test_a_cross_is_the_piece_x_where_it_can_be(read):
    puzzle, _ = read("puzzle: pentomino\nxXxxx\nXXXxx\nxXxxx")
    assert (len(puzzle.drawn), [name for name, _ in puzzle.placed]) == (15, ["X"])


def test_the_tetrominoes_j_and_z_mirror_l_and_s(read):
    def count(pieces, drawing):
        return dlx.count(read(f"puzzle: polyform\npieces: {pieces}\n{drawing}")[0])

    assert count("2 tetrominoes L, tetrominoes Z", "box: 3x4") == 6
    for drawing, name, mirror in [("#..\n###", "J", "L"), ("##.\n.##", "Z", "S")]:
        assert count(f"one-sided tetrominoes {name}", drawing) == 1
        assert count(f"one-sided tetrominoes {mirror}", drawing) == 0
        assert count(f"tetrominoes {mirror}", drawing) == 1


@pytest.mark.parametrize("letter", "pnAB")
def test_a_screw_goes_by_its_shape(read, letter):
    text = "XXo\nXoo\nooo\n\noXo\nooo\nooo\n\n" + FULL
    text = text.replace("X", letter).replace("o", "1" if letter.isupper() else "o")
    puzzle, messages = read(text, "a.soma")
    assert [name for name, _ in puzzle.packing.placed] == ["A" if letter.isupper() else "B"]
    assert ("is read as A" in messages) == (letter == "B")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.soma", FULL * 2 + "ooo\nooo\nttt", ":11: the cells marked 'T' do not have the shape"),
        ("a.soma", FULL * 2 + "ooo\nooo\n\tooo", ":11: a tab has no width"),
        ("a.soma", "My figure\n" + FULL * 3, ":1: 'M' is not a cell"),
        ("a.soma", "o" * 2000 + "\no" * 2000, "the limit of 1,000,000 cells"),
        ("a.txt", "/111/111\n/111/11", ":2: this row has 2 cells"),
        ("a.txt", "puzzle: pentomino\n#####\nIIII#", ":3: the cells marked 'I' do not have"),
        ("a.txt", "puzzle: pentomino\nIIIII\nIIIII", ":2: the cells marked 'I' are 10"),
        ("a.txt", "puzzle: pentomino\n#####\n##x##", ":3: 'x' is not a cell in this drawing"),
        ("a.txt", "puzzle: pentomino\nIIQII#\n######", ":2: 'Q' is not a cell"),
        (
            "a.txt",
            "puzzle: polyform\npieces: dominoes\nbox: 2x2\nII\n#.",
            ":4: the drawing has holes",
        ),
        ("a.txt", "puzzle: polyform\npieces: 2 dominoes\nII\nII", ":3: .* where one copy ends"),
    ],
    ids=lambda value: value[-20:],
)
def test_faults(read, name, text, message):
    with pytest.raises(dlx.SpecError, match=message):
        read(text, name)


def test_dots_that_could_be_cells_get_a_word(read):
    puzzle, messages = read("puzzle: pentomino\nIIIII\n" + ".....\n" * 4)
    assert len(puzzle.drawn) == 5
    assert "the dots are read as holes" in messages
