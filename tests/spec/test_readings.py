"""Which reader gets a file, and that nothing in it is passed over in silence."""

import logging

import pytest

import dlx

CUBE = "111\n111\n111\n\n" * 3
MATRIX = "1,0,1\n0,1,0\n1,1,0\n0,0,1\n"
RING = "AAAA\nA..A\nB..B\nBBBB\n"


@pytest.mark.parametrize(
    ("name", "text", "puzzle", "said"),
    [
        ("m.csv", MATRIX, "cover", "a 4×3 matrix"),
        ("m.txt", MATRIX, "cover", "read as matrix"),
        ("m.txt", MATRIX.replace(",", ""), "cover", "read as matrix"),
        ("m.txt", "1 1 1 1 1 1 1 1 1\n" * 3, "cover", "read as matrix"),
        ("m.txt", "1001\n0110\n\n1100\n0011\n", "cover", "4×4"),
        ("m.csv", "id,0,1\na,1,0\nb,0,1\n", "cover", "2×2 matrix, with a header"),
        ("cube.txt", "A TALL T\n" + "1 1 1\n1 1 1\n1 1 1\n\n" * 3, "soma", ""),
        ("m.csv", MATRIX + "\n" + MATRIX, "cover", "8×3"),
        ("m.txt", "puzzle: cover\n" + MATRIX, "cover", "read as matrix"),
        ("m.txt", "puzzle: matrix\n11111\n11111\n11111", "cover", "3×5"),
        ("cube.csv", "1,1,1\n1,1,1\n1,1,1\n,,\n" * 3, "soma", ""),
        ("cube.csv", "puzzle: soma\n" + MATRIX, "soma", ""),
        ("cube.txt", CUBE, "soma", ""),
        ("board.txt", "#####\n" * 3, "pentomino", "read as pentomino"),
        ("board.csv", "#,#,#,#,#\n" * 3, "pentomino", "read as pentomino"),
        ("cube.txt", "1 1 1   1 1 1   1 1 1\n" * 3, "soma", "wide gaps are read as parting"),
        ("cube.txt", "1,1,1,,1,1,1,,1,1,1\n" * 3, "soma", "wide gaps are read as parting"),
        ("cube.soma", "111\n" * 9, "soma", "the figure is flat"),
        ("m.txt", "111\n" * 9, "cover", "read as matrix"),
        ("m.txt", "3 1\n0 1 0\n0 0 1\n1 1 0\n1 0 1", "cover", "1 of its columns secondary"),
        ("clues.txt", "2 2\n2\n1\n2\n1", "nonogram", "read as nonogram"),
        ("board.txt", "#####\n#####\n\n#####\n#####", "pentomino", "read as pentomino"),
        ("x.dlx", "aa | puzzle\npuzzle:x aa\n", "cover", ""),
    ],
)
def test_the_one_reading_that_makes_sense_is_taken(read, name, text, puzzle, said):
    found, messages = read(text, name)
    assert found.name == puzzle
    assert said in messages if said else not messages


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("11111\n" * 3, "as matrix or as pentomino; .* NAME is matrix or pentomino"),
        (CUBE * 2, "as soma, the figure has 54 cubes"),
        (CUBE.replace("1", "0", 1), "as soma, the figure has 26 cubes"),
        (CUBE.replace("1", ".", 2).replace("1", "#"), "as soma, the figure has 25 cubes"),
        ("1111111\n1111111\n\n" * 2, "as soma, the figure has 28 cubes"),
        ("2 2\n3\n1\n2\n2", "as nonogram, the clue of row 1 needs 3 cells"),
        ("#######\n" * 3, "as pentomino, the board has 21 cells"),
        ("1 0 1\n0 1 2\n1 1 0\n0 0 1", "as matrix, '2' is not a cell"),
    ],
)
def test_no_count_comes_from_a_doubtful_guess(read, text, message):
    with pytest.raises(dlx.SpecError, match=f"cannot tell which puzzle this is.*{message}"):
        read(text)


def test_a_guess_is_a_warning_in_python(read, caplog):
    read(MATRIX)
    assert {record.levelno for record in caplog.records} == {logging.WARNING}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (" 111\n 111\n 111\n\n" + "111\n111\n111\n\n" * 2, ":5: the indent differs"),
        ("puzzle: domino\nAAAA\n A..A\nB..B\nBBBB", ":3: the indent differs"),
        ("puzzle: pentomino\n ###\n#####\n ##", ":2: blanks are read as empty cells"),
        ("puzzle: pentomino\n1,,1\n1,1,\n,1,1", ":2: blanks are read as empty cells"),
        ("puzzle: pentomino\n1,,1,0\n1,1,,0", ":2: a blank cell in this row is passed over"),
        ("puzzle: pentomino\n# #   #\n#   # #", ":2: a wide gap"),
        ("puzzle: pentomino\n### ##\n### ##", ":2: the blanks inside the rows are passed over"),
        ("puzzle: pentomino\n11111\n#####\n11111", ":3: this line is as wide as a row"),
        ("#####\npuzzle: pentomino\n#####\n#####", ":1: this line is as wide as a row"),
        ("AABB\npuzzle: domino\n" + RING, ":1: this line is as wide as a row"),
        ("puzzle: domino\n#XYZ\n" + RING, ":2: this line is as wide as a row"),
        ("puzzle: domino\n#AAA\nA..A\nB..B\nBBBB", ":2: this line is read as a row"),
        ("puzzle: cover\n1 0\n0 1", "if it is an option, pass --puzzle matrix"),
        ("1,l,l\n0,1,0\n1,0,1", ":1: this line has a 0 or a 1, but is read as the header"),
        ("boat 3\nmissionaries: 4", ":1: this line is taken for a title"),
        ("aa bb\npuzzle: cover\naa bb\naa\nbb", ":1: this line names items"),
    ],
)
def test_what_could_change_the_answer_gets_a_word(read, text, said):
    assert said in read(text)[1]


@pytest.mark.parametrize(
    "text",
    [
        "############\n# My board #\n############\npuzzle: pentomino\n#####\n#####",
        "puzzle: pentomino\n# top row\n1 1 1\n1 1 0\n# 1",
        "Missionaries and cannibals\nboat: 3\ncannibals: 2",
        "Ring\npuzzle: domino\n# the top\n" + RING,
        "# 1\n" + CUBE,
    ],
)
def test_plain_comments_and_titles_get_none(read, text):
    assert not read(text)[1]


def test_a_row_that_looks_like_a_comment_is_in_the_grid_and_the_body():
    spec = dlx.Spec("puzzle: kakuro\n# clues first\n# 4\\ 3\\\n\\3 . .\n\\4 . .\n")
    assert spec.grid()[0] == ["#", "4\\", "3\\"]
    assert [line.number for line in spec.body] == [3, 4, 5]
    assert len(dlx.Spec("1 2 3\n#4 5 6\n7 8 9").grid()) == 2


def test_blanks_that_must_be_cells_are():
    assert dlx.Spec(" #\n###\n #").figure() == dlx.Spec(".#.\n###\n.#.").figure()
    assert dlx.Spec(",1,\n1,1,1\n,1,").figure() == dlx.Spec(".#.\n###\n.#.").figure()


def test_reading_a_figure_changes_nothing_in_the_spec(read):
    spec = dlx.Spec("Flag\n####\n#...")
    before = spec.title, spec.body
    assert spec.figure().size == (2, 4)
    assert (spec.title, spec.body) == before
    assert spec.title == read("Flag\n####\n#...", puzzle="pentomino")[0].title == "Flag"
    assert read("AAAAAA\n111111", puzzle="domino")[0].title == ""


@pytest.mark.parametrize(
    ("russian", "english"),
    [
        ("Миссионеры: 4\nлюдоеды = 2\nлодка: 3", "missionaries: 4\ncannibals: 2\nboat: 3"),
        ("задача: миссионеры и каннибалы\nканнибалы: 1", "cannibals: 1"),
        ("головоломка: Пентамино\nразмер: 3 на 5", "puzzle: pentomino\nsize: 3x5"),
        ("puzzle: домино\nсуммы: нет\n" + RING, "puzzle: domino\nsums: none\n" + RING),
        ("".join(f"Слой {n}:\n111\n111\n111\n" for n in "123"), CUBE),
        ("название: Куб\npuzzle: сома\n" + CUBE, CUBE),
    ],
)
def test_russian_names(read, russian, english):
    (one, said), (other, _) = read(russian.encode("cp1251")), read(english)
    assert (dlx.solve(one), said) == (dlx.solve(other), "")


def test_russian_sections_and_values(read):
    russian = "puzzle: полимино\nдетали: 2 тримино L\nкоробка: 3x3\n[деталь I]\nотражения: нет\n###"
    english = "puzzle: polyform\npieces: 2 trominoes L\nbox: 3x3\n[piece I]\nflips: no\n###"
    assert read(russian)[0].packing.pieces == read(english)[0].packing.pieces


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("boat: 2\nлодка: 3\nлюдоеды: 1", ":2: 'лодка' is already set on line 1"),
        ("людоеды: 1\nлотка: 3", ":2: unknown setting 'лотка'; did you mean 'лодка'"),
        ("Layer 1:\n11\n11\nLayer 3:\n11\n11", ":4: layer 2 is missing"),
        ("puzzle: soma\nLayer 1:\n11\nLayer 1:\n11", ":4: there is already a layer 1"),
        ("puzzle: soma\n11\nLayer 2:\n11", ":2: this row is in no layer"),
    ],
)
def test_faults(read, text, message):
    with pytest.raises(dlx.SpecError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "Layer 1:\n11\n10\n\nLayer 2:\n10\n00",
        "Layer 2\n10\n00\nLayer 1\n11\n10",
        "Layer 1 (top)\n10\n00\nLayer 2\n11\n10",
        "Layer 0: 11 10\nLayer 1: 10 00",
        "Layer1:\n11\n10\nLayer2:\n10\n00",
        "Corner\nСЛОЙ 1\n1 1\n1 0\nСЛОЙ 2\n1 0\n0 0",
        "Layer 1   Layer 2\n1 1       1 0\n1 0       0 0",
        "# Layer 1\n11\n10\n# Layer 2\n10\n00",
        "title: Corner\nLayer 1\n11\n10\n\n10\n00",
        "Layer 1\n##\n#.\nLayer 2\n#.\n..",
        "Level 7\n11\n10\n\n10\n00",
    ],
)
def test_headings_of_layers(text):
    assert dlx.Spec(text).solid() == [(0, 0, 0), (0, 0, 1), (0, 1, 0), (1, 0, 0)]
