import json

import pytest

import dlx
from dlx_plugins.pentomino import Pentomino

KNOWN = {
    (1, 5): (1, 1),
    (2, 10): (8, 2),
    (3, 5): (28, 7),
    (3, 10): (580, 145),
    (3, 20): (8, 2),
    (4, 5): (200, 50),
    (5, 5): (856, 107),
    (5, 6): (2164, 541),
    (5, 7): (5584, 1396),
    (5, 8): (13632, 3408),
    (5, 12): (4040, 1010),
    (4, 15): (1472, 368),
    (6, 10): (9356, 2339),
    (10, 6): (9356, 2339),
    **dict.fromkeys([(1, 10), (2, 5), (2, 15), (2, 30), (7, 7), (5, 13)], (0, 0)),
}


@pytest.mark.parametrize("size", KNOWN, ids=str)
def test_known_counts(size):
    puzzle = Pentomino(size)
    assert (dlx.count(puzzle), dlx.count(puzzle, distinct=True)) == KNOWN[size]


def test_a_board_with_a_hole(specs):
    puzzle = dlx.load(specs / "pentomino_8x8.txt")
    assert (dlx.count(puzzle), dlx.count(puzzle, distinct=True)) == (520, 65)
    assert dlx.solve(puzzle)["rows"][3][3:5] == ".."


@pytest.mark.parametrize(
    ("arguments", "typed"),
    [(["3", "5"], ""), (["3x5"], ""), ([], "3\n5\n"), ([], "3 5"), ([], " 3 \r\n 5 \r\n")],
)
def test_sides_come_as_arguments_or_from_the_keyboard(cli, arguments, typed):
    code, out, _ = cli("pentomino", *arguments, "--json", stdin=typed)
    assert (code, [len(row) for row in json.loads(out)["solutions"][0]["rows"]]) == (0, [5, 5, 5])


@pytest.mark.parametrize(
    ("arguments", "typed"),
    [(["3"], ""), (["0", "5"], ""), (["a", "b"], ""), ([], ""), ([], "3\n"), ([], "3\nfive\n")],
)
def test_bad_sides(cli, arguments, typed):
    code, out, err = cli("pentomino", *arguments, stdin=typed)
    assert (code, out) == (2, "")
    assert "rror" in err


@pytest.mark.parametrize(
    ("sides", "verdict"),
    [
        ("7 7", "49 cells, which 5 does not divide"),
        ("1000 1000", "all 12 pentominoes together cover 60"),
        ("1000000000 1000000000", "all 12 pentominoes together cover 60"),
        ("2 5", "No solution: these 11 rules clash."),
    ],
)
def test_says_that_none_exists(cli, sides, verdict):
    code, out, _ = cli("pentomino", *sides.split())
    assert code == 1
    assert verdict in out


def test_a_size_must_agree_with_the_drawing(cli):
    code, _, err = cli("solve", "-", stdin="puzzle: pentomino\nsize: 2x5\n#####\n")
    assert code == 2
    assert "<stdin>:2: the size disagrees" in err
