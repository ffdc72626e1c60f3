import json

import pytest

import dlx

CARRIER = [
    "111111111 111111111",
    "001111100 000000000",
    "000111000 000000000",
    "000010000 000000000",
]


@pytest.mark.parametrize(
    ("name", "every", "distinct"),
    [
        ("cube", 11520, 240),
        ("aircraft_carrier", 2, 1),
        ("dog", 24, 12),
        ("well", 320, 160),
        ("bathtub", 316, 79),
        ("tunnel", 52, 13),
        ("crystal", 2800, 1400),
        ("w_wall", 0, 0),
    ],
)
def test_known_counts(specs, name, every, distinct):
    puzzle = dlx.load(specs / f"{name}.txt")
    assert dlx.count(puzzle) == every
    assert dlx.count(puzzle, distinct=True) == distinct
    assert len(list(dlx.solutions(puzzle, distinct=True))) == distinct


def filled(answer):
    return [" ".join("".join("01"[c != "."] for c in r) for r in rows) for rows in answer["layers"]]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(CARRIER),
        "\n\n".join(CARRIER),
        "\n\n".join(layer.replace(" ", "\n") for layer in CARRIER),
        " / ".join(CARRIER),
        "\n".join("/".join(layer.split()[row] for layer in CARRIER) for row in range(2)),
        "Авианосец\n" + "\n".join(CARRIER).replace("1", "#").replace("0", "."),
    ],
)
def test_every_layout_gives_the_same_figure(cli, text):
    result = json.loads(cli("solve", "-", "--all", "--json", stdin=text).out)
    assert (result["puzzle"], result["count"], result["complete"]) == ("soma", 2, True)
    assert filled(result["solutions"][0]) == CARRIER


def test_a_figure_stays_where_it_was_drawn(cli):
    empty = "00000 00000 00000 00000 00000"
    layers = [empty, *["00000 01110 01110 01110 00000"] * 3, empty]
    out = cli("solve", "-", "--json", stdin="\n".join(layers)).out
    assert filled(json.loads(out)["solutions"][0]) == layers


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("1111111 1111111\n1111111 1111111", "28 cubes to fill, but the pieces have only 27"),
        ("111 111 111\n111 101 111\n111 111 111", "26 cubes, but the pieces have 27"),
        ("111111111\n111111111\n111111111", "the piece A fits nowhere"),
        ("11101 11100 11100\n11100 11100 11100\n11100 11100 01100", "layer 1, row 1, column 5"),
    ],
)
def test_a_plain_reason_is_given(cli, text, reason):
    code, out, _ = cli("solve", "-", "--puzzle", "soma", stdin=text)
    assert code == 1
    assert reason in out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("000 000\n000 000", "<stdin>:1: the figure is empty"),
        ("111 111 111\n111 1l1 111\n111 111 111", "<stdin>:2: 'l' is not a cell"),
        ("111 111 111\n111 11 111\n111 111 111", "<stdin>:2: this row has 2 cells"),
        ("111 111 111\n111 111\n111 111 111", "<stdin>:2: this layer has 2 rows"),
    ],
)
def test_a_slip_is_an_error_with_its_line(cli, text, message):
    code, out, err = cli("solve", "-", stdin=text)
    assert (code, out) == (2, "")
    assert message in err


def test_check_tells_the_twisted_pieces_apart(specs):
    puzzle = dlx.load(specs / "cube.txt")
    layers = dlx.solve(puzzle)["layers"]
    swap = str.maketrans("AB", "BA")
    assert not puzzle.check({"layers": layers[::-1]})
    assert puzzle.check(
        {"layers": [[row.translate(swap) for row in rows] for rows in layers[::-1]]}
    )
