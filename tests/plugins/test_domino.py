import json
from collections import Counter
from itertools import combinations

import pytest

import dlx
from dlx_plugins.domino import Domino

RING = "AAAA\nA..A\nB..B\nBBBB"


def domino(text):
    return Domino.parse(dlx.Spec(text))


@pytest.mark.parametrize("name", ["igra", "domino_frame"])
def test_the_layout_obeys_the_rules(cli, specs, name):
    path = specs / f"{name}.txt"
    rows = path.read_text("utf-8").split("\n\n")[-1].split()
    letters = {(r, c): x for r, row in enumerate(rows) for c, x in enumerate(row) if x != "."}
    tiles = json.loads(cli("solve", path, "--json").out)["solutions"][0]["tiles"]
    halves = [
        (tuple(cell), pips, number)
        for number, tile in enumerate(tiles)
        for cell, pips in zip(tile["cells"], tile["pips"], strict=True)
    ]
    assert sorted(sorted(t["pips"]) for t in tiles) == [
        [a, b] for a in range(7) for b in range(a, 7)
    ]
    assert sorted(cell for cell, _, _ in halves) == sorted(letters)
    for (cell, pips, tile), (other_cell, other_pips, other_tile) in combinations(halves, 2):
        touch = abs(cell[0] - other_cell[0]) + abs(cell[1] - other_cell[1]) == 1
        assert touch if tile == other_tile else not touch or pips == other_pips
    totals = Counter()
    for cell, pips, _ in halves:
        totals[letters[cell]] += pips
    assert list(totals.values()) == [42] * 4


@pytest.mark.parametrize(
    ("text", "every", "distinct"),
    [
        ("#" * 12, 12, 6),
        ("1" * 12, 12, 6),
        ("A\n" * 12, 12, 6),
        ("A" * 30, 126720, 63360),
        ("2" + "A" * 11, 4, 4),
        ("sums: none\n" + RING, 24, 3),
    ],
)
def test_counts(text, every, distinct):
    assert (dlx.count(domino(text)), dlx.count(domino(text), distinct=True)) == (every, distinct)


@pytest.mark.parametrize("top", range(13))
def test_sums_keep_exactly_the_layouts_that_have_them(top):
    def upper_pips(answer):
        halves = (pair for t in answer["tiles"] for pair in zip(t["cells"], t["pips"], strict=True))
        return sum(pips for (row, _), pips in halves if row < 2)

    free = dlx.solutions(domino("sums: none\n" + RING))
    expected = sorted(str(answer) for answer in free if upper_pips(answer) == top)
    for sums in [f"A={top}", f"A: {top}, B: {12 - top}", *["equal", "6"] * (top == 6)]:
        assert sorted(map(str, dlx.solutions(domino(f"sums: {sums}\n{RING}")))) == expected


def test_a_digit_belongs_to_the_region_that_it_touches_or_names():
    assert domino("A1AA\nA..A\nB..B\nBBBB").regions[0, 1] == "A"
    puzzle = domino("A A A A\nA . . A\nB2 . . B\nB B B B")
    assert (puzzle.regions[2, 0], puzzle.given) == ("B", {(2, 0): 2})


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("A" * 14, "14 cells are no whole set"),
        ("AAA.AAAAAAAAA", "row 1, column 1 has an odd number of cells"),
        ("AABBCCDDEEEE", "12 pips cannot be shared equally by 5 regions"),
        ("sums: A=1 B=2\n" + RING, "add up to 3, but the set has 12"),
        ("AABBBBBBBBBB", "region A needs 6 pips, but can hold only 0 to 4"),
    ],
)
def test_plain_reasons(cli, text, reason):
    code, out, _ = cli("solve", "-", "--puzzle", "domino", stdin=text)
    assert code == 1
    assert reason in out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("....", "line 1: the figure is empty"),
        ("AAAA\nA..A\nB..B\nB5BB", "line 4: 12 cells take the double-2 set, which has no 5"),
        ("AAAA\nA..A\n1..B\nBBBB", "line 3: the digit in column 1 could belong to A or B"),
        ("sums: C=3\n" + RING, "line 1: there is no region 'C'"),
        ("sums: big\n" + RING, "line 1: cannot read the sums"),
    ],
)
def test_faults(text, message):
    with pytest.raises(dlx.SpecError, match=message):
        domino(text)


def test_separate_parts_may_each_be_a_region(read):
    figure = "puzzle: domino\n{}1101111\n1101111"
    puzzle, messages = read(figure.format(""))
    assert puzzle.sums == {"#": 12}
    assert "2 separate parts are one region, with one sum; add `regions: parts`" in messages
    assert read(figure.format("regions: letters\n")) == (puzzle, "")
    lettered = read("puzzle: domino\nAA.BBBB\nAA.BBBB")
    assert read(figure.format("regions: parts\n")) == lettered
