import pytest

import dlx
from dlx_plugins.polyform import Polyform


def polyform(text):
    return Polyform.parse(dlx.Spec(text))


@pytest.mark.parametrize(
    ("text", "distinct", "expected"),
    [
        ("pieces: pentominoes\nbox: 2x3x10", True, 12),
        ("pieces: pentominoes, tetromino O\nbox: 8x8", True, 16146),
        ("pieces: one-sided pentominoes\nbox: 3x30", True, 46),
        ("pieces: soma\nbox: 3x3x3", True, 240),
        ("pieces: 2 tetrominoes\nbox: 5x8", False, 3106),
        ("pieces: tetrominoes\ncopies: 2\nbox: 8x5", False, 3106),
        ("pieces: any pentomino Y\nbox: 10x10", False, 350),
        ("pieces: any dominoes\nbox: 8x8", False, 12988816),
        ("pieces: 0-1 pentominoes\nbox: 5x5", True, 107),
        ("pieces: pentominoes\n" + "##########\n\n" * 6, True, 2339),
        ("box: 2x4\n[piece L]\ncopies: 2\n###\n#..", False, 2),
        ("box: 2x4\n[piece L]\ncopies: 2\nflips: no\n###\n#..", False, 1),
        ("pieces: dominoes\nbox: 2x2\noptional: all", False, 4),
        ("pieces: 0-2 dominoes\nbox: 2x2\noptional: all", True, 3),
        ("pieces: dominoes\nbox: 1x3\n[optional]\n#.#", False, 2),
        ("pieces: 3 dominoes\nbox: 2x3\n[placed I]\n#\n#", False, 2),
        ("pieces: 4 dominoes\nbox: 2x2x2\n[placed I]\n#\n\n#", True, 2),
        ("pieces: dominoes\nbox: 1x2\n[placed I]\n##", False, 1),
    ],
)
def test_counts(text, distinct, expected):
    assert dlx.count(polyform(text), distinct=distinct) == expected


def test_the_hexomino_figure_is_solved(specs):
    puzzle = dlx.load(specs / "hexominoes.txt")
    assert len(puzzle.model().primary) == 245
    assert len({piece["name"] for piece in dlx.solve(puzzle)["pieces"]}) == 35


def test_names_that_two_sets_share_get_their_size():
    pieces = polyform("pieces: tetrominoes I O, pentominoes I\nbox: 1x1").packing.pieces
    assert [piece.name for piece in pieces] == ["I4", "O", "I5"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (
            "pieces: pentominoes\nbox: 8x8",
            "64 cells to fill, but the pieces have only 60; add `optional",
        ),
        ("pieces: any dominoes\nbox: 3x3", "9 cells, which 2 does not divide"),
        ("pieces: pentominoes\nbox: 2x30", "the piece F fits nowhere"),
        ("pieces: any dominoes\n###.###", "the part at row 1, column 1 has 3 cells"),
    ],
)
def test_plain_reasons(text, reason):
    assert reason in polyform(text).obstacle()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pieces: pentominos, hexaminoes\nbox: 1x1", "line 1: there is no set.*'hexominoes'"),
        ("pieces: pentominoes Q\nbox: 1x1", "line 1: there is no piece 'Q'"),
        ("pieces: soma, soma\nbox: 1x1", "line 1: the piece .* is listed twice"),
        ("pieces: soma\ncopies: 3-1\nbox: 1x1", "line 2: '3-1' is no number of copies"),
        ("pieces: soma", "the figure is missing"),
        ("box: 2x2", "there are no pieces"),
        ("pieces: soma\nbox: 2x2\n##", "line 3: the figure is given twice"),
        ("pieces: soma\nbox: 9999x9999", "line 2: the box is larger than the limit"),
        ("box: 2x2\n[peace A]\n#", "line 2: unknown section"),
        ("box: 2x2\n[piece A]\n", "line 2: this section has no drawing"),
        ("box: 2x2\n[piece A]\ncolour: red\n#", "line 3: 'colour' cannot be set here"),
        ("pieces: dominoes\nbox: 1x2\n[optional]\n..#", "line 3: this drawing reaches outside"),
        ("pieces: dominoes\nbox: 1x3\n[placed I]\n#.#", "line 3: this is not the shape of 'I'"),
        ("pieces: dominoes\nbox: 1x3\n[placed Q]\n##", "line 3: there is no piece called 'Q'"),
        ("pieces: 2 dominoes\nbox: 1x3\n[placed I]\n##\n[placed I]\n.##", "line 5: .* overlaps"),
        ("pieces: dominoes\nbox: 1x4\n[placed I]\n##\n[placed I]\n..##", "line 5: no copy"),
    ],
)
def test_faults(text, message):
    with pytest.raises(dlx.SpecError, match=message):
        polyform(text)


def test_a_spec_in_russian_reads_as_the_same_in_english(read):
    english = (
        "puzzle: polyform\npieces: dominoes\ngrid: cube\ncover: most\noptional: none\n"
        "opening: top\ncolors: b=black g=grey\n[figure]\nbg#\n[piece Q]\nbg\n[placed Q]\n##."
    )
    russian = (
        "puzzle: polyform\nдетали: Домино\nсетка: кубики\nпокрыть: максимум\nнеобязательно: нет\n"
        "отверстие: сверху\nцвета: b=Чёрный g=серый\n[фигура]\nbg#\n[фигура Q]\nbg\n"
        "[поставлена Q]\n##."
    )
    one, other = (read(text)[0].packing for text in (english, russian))
    for part in "figure", "pieces", "placed", "optional", "colors", "box", "lattice":
        assert getattr(one, part) == getattr(other, part)
