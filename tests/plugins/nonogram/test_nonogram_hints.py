from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from dlx_plugins.nonogram._clues import narrowed, runs


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 7)), min_size=1, max_size=6))
def test_a_line_allows_what_some_laying_of_its_clue_has(line):
    clue = runs(("012"[color] for color, _ in line), "012")
    cells, expected = [more | 1 << color for color, more in line], [0] * len(line)
    for laid in product(range(3), repeat=len(line)):
        fits = all(cell >> color & 1 for cell, color in zip(cells, laid, strict=True))
        if fits and runs(map(str, laid), "012") == clue:
            expected = [colors | 1 << color for colors, color in zip(expected, laid, strict=True)]
    assert narrowed(clue, cells) == expected


def test_hints_go_on_from_the_saved_cells(cli):
    clues = "puzzle: nonogram\nrows\n1\n1\ncolumns\n1\n1\n"
    assert "No one line decides a cell" in cli("hint", "-", stdin=clues).out
    assert "row 1 decides 1 cell," in cli("hint", "-", stdin=f"{clues}saved\n1?\n??\n").out
    assert "Every cell is filled in" in cli("hint", "-", stdin=f"{clues}saved\n10\n01\n").out
    result = cli("hint", "-", stdin=f"{clues}saved\n1?\n?0\n")
    assert (result.code, result.out) == (1, "It cannot be finished.\n")
