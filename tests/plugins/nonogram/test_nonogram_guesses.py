"""Nothing that could change the answer is guessed or dropped without a word."""

import json
import logging
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dlx
from dlx_plugins.nonogram import Nonogram
from plugins.nonogram import nonogram_naive as naive
from plugins.nonogram.nonogram_files import FILES, NON, PICTURE, parsed, pictures, xml_puzzle

DIAGONALS = "rows\n1\n1\ncolumns\n1\n1\n"
SAVED = '<solution type="saved"><image>|?X|\n|??|</image></solution>'
WITH_GIVENS = {
    "one-line.non": f'width 2\nheight 2\n{DIAGONALS}saved "?1??"\n',
    "block.non": f"saved\n0 ?\n? ?\n\n{DIAGONALS}",
    "russian.non": "по строкам\n1\n1\nстолбцы\n1\n1\nдано\n??\n1?\n",
    "saved.xml": xml_puzzle(["#.", ".#"], SAVED),
    "choice.xml": xml_puzzle(["#.", ".#"], SAVED.replace("?X", "[.X][X]")),
    "content.json": '{"rows": [[1], [1]], "columns": [[1], [1]], "content": [-1, 0, 0, 0]}',
    "nested.json": '{"rows": [1, 1], "columns": [1, 1], "content": [[0, 1], [0, 0]]}',
}


@pytest.fixture
def said(caplog):
    caplog.set_level(logging.INFO, "dlx")
    return caplog


@pytest.mark.parametrize("name", WITH_GIVENS)
def test_given_cells_count_in_every_format(name, said):
    assert pictures(parsed(WITH_GIVENS[name], name)) == [[".#", "#."]]
    assert "given cell" in said.text
    assert "WARNING" not in said.text


def test_of_several_saved_grids_the_first_counts_and_the_others_are_named(said):
    assert pictures(parsed(f"{DIAGONALS}saved 1???\nsaved 0???")) == [["#.", ".#"]]
    assert "file.non:8: there are 2 saved grids" in said.text


def test_a_given_1_means_any_colour_where_there_is_no_black():
    text = "rows\n1a\n1b,1a\ncolumns\n1b\n1a\n1a\nsaved ?1????"
    assert pictures(parsed(text)) == [[".a.", "b.a"]]


def test_given_cells_that_leave_no_solution_are_blamed(cli):
    result = cli("solve", "-", stdin=f"{DIAGONALS}saved 11??")
    assert "No solution: the given cells do not fit the clue of row 1" in result.out
    assert "given cells count as clues" in cli("solve", "-", stdin=f"{DIAGONALS}saved 1??0").err


@given(naive.clues_and_givens(6))
def test_given_cells_are_blamed_just_when_some_line_cannot_keep_them(case):
    rows, columns, givens = case
    cells, width = range(len(rows) * len(columns)), len(columns)
    lines = [(clue, cells[y * width :][:width]) for y, clue in enumerate(rows)]
    lines += [(clue, cells[x::width]) for x, clue in enumerate(columns)]
    fits = all(
        any(
            all(letter in givens.get(cell, letter) for cell, letter in zip(line, way, strict=True))
            for way in naive.arrangements(clue, len(line))
        )
        for clue, line in lines
    )
    assert (naive.puzzle_with_givens(*case).obstacle() is None) == fits


@pytest.mark.parametrize("name", ["a.txt", "a.nin", "a.mk", "a.cwd"])
def test_a_size_in_the_other_order_is_read_as_it_fits(name, said):
    text = FILES.get(name, FILES["a.nin"]).translate({ord("3"): "4", ord("4"): "3"})
    assert pictures(parsed(text, name)) == [PICTURE]
    assert "read as 3 rows × 4 columns, the one reading that makes sense" in said.text


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("2 1\n1\n0\n1\n", "as 2 rows × 1 columns or as 1 rows × 2 columns; write `rows`"),
        (
            "rows\n1\n\n1\ncolumns\n1\n1",
            "a clue on each line or with blank lines as spacing; state",
        ),
    ],
)
def test_where_two_readings_make_sense_both_are_named_and_neither_is_taken(text, readings):
    with pytest.raises(dlx.SpecError, match=readings):
        parsed(text, "a.txt")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.nin", "2 1\n3\n1\n1"),
        ("a.txt", "rows\n3\n1\ncolumns\n2\n2"),
        ("a.txt", "rows=[[1, 1]]\ncols=[1]"),
    ],
)
def test_where_nothing_is_guessed_a_long_clue_means_no_solution(read, name, text):
    assert "the clue of row 1 needs 3 cells" in read(text, name)[0].obstacle()


@pytest.mark.parametrize(
    ("text", "picture", "words"),
    [
        ("rows\n1\n\n1\ncolumns\n2", ["#", "#"], "as spacing"),
        ("rows\n1\n\n1\ncolumns\n1 1", ["#", ".", "#"], "with a clue on each line"),
        ("rows\n2\n\n1\ncolumns\n2\n1", ["##", "#."], "as spacing"),
    ],
)
def test_blank_lines_are_read_as_they_fit(text, picture, words, said):
    assert pictures(parsed(text))[0] == picture
    assert words in said.text


def test_uneven_punctuation_leaves_one_clue_a_line(said):
    text = "rows\n1, 1 1\n0\n0\ncolumns\n1\n0\n1\n0\n1"
    assert (pictures(parsed(text)), said.text) == ([["#.#.#", ".....", "....."]], "")


@given(naive.pictures(5), st.booleans(), st.booleans())
def test_a_sound_puzzle_is_solved_or_called_ambiguous_however_it_is_laid_out(picture, swap, spaced):
    picture = [re.sub("[rg]", "#", row) for row in picture]
    rows, columns = (
        [" ".join(str(length) for length, _ in clue) or "0" for clue in clues]
        for clues in naive.clues(picture)
    )
    size = " ".join(map(str, (len(rows), len(columns))[:: -1 if swap else 1]))
    labelled = ("\n\n" if spaced else "\n").join(["rows", *rows, "columns", *columns])
    for text in "\n".join([size, *rows, *columns]), labelled:
        try:
            found = dlx.solve(parsed(text, "file"))
        except dlx.SpecError as error:
            found = "it can be read" in error.cause
        assert found


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.non", f'{NON}savd "1"', "a.non:14: skipping 'savd"),
        ("a.non", f'{NON}start "1???????????"', "a.non:14: skipping 'start"),
        ("a.non", f"{NON}mask\n1101\n", "a.non:15: skipping '1101'"),
        ("a.non", FILES["columns-first.non"] + "\nO", "a.non:10: skipping 'O'"),
        ("a.g", FILES["a.g"].replace("That", "1\nThat"), "a.g:12: skipping these clues"),
        ("a.json", FILES["a.json"].replace("{", '{"grid": [1],'), "skipping 'grid'"),
        ("a.xml", xml_puzzle(PICTURE, SAVED.replace("saved", "start")), "this <solution>"),
        ("a.xml", xml_puzzle(PICTURE).replace("<count", '<count colour="r"'), "'colour'"),
    ],
)
def test_what_is_skipped_is_named(name, text, words, caplog):
    assert pictures(parsed(text, name)) == [PICTURE]
    assert words in caplog.text


# Files without prose or remarks, so that every character but punctuation counts.
TERSE = {name: FILES[name] for name in ("plain.non", "a.nin", "a.mk", "a.cwd", "a.json")} | {
    "unsized.non": FILES["columns-first.non"],
    "colour.non": "color a #cc0000\nrows\n1a,1\n1a\ncolumns\n2a\n1\n",
    "a.nonpack": f"{DIAGONALS}====\n{DIAGONALS}",
    "a.g": ":\n2 1\n\n1\n:\n1 1\n1\n\n1\n:",
    "a.xml": xml_puzzle(["#.#"]),
    **WITH_GIVENS,
}


def meaning(text, name):
    return [puzzle._clues for puzzle in Nonogram.parse_all(dlx.Spec(text, name))]


@pytest.mark.parametrize("name", TERSE)
def test_changing_any_one_character_changes_the_puzzle_or_warns_or_fails(name, caplog):
    text, silent = TERSE[name], []
    original = meaning(text, name)
    for at in (match.start() for match in re.finditer(r'[^\s,{"]', text)):
        for other in set("0127qx?-") - {text[at]}:
            caplog.clear()
            changed = text[:at] + other + text[at + 1 :]
            try:
                if meaning(changed, name) == original and not caplog.records:
                    silent.append(changed)
            except dlx.SpecError:
                pass
    assert silent == []


def test_notes_stay_out_of_the_json(cli):
    result = cli("solve", "-", "--json", stdin="2 3\n3\n1\n2\n1\n1\n")
    assert json.loads(result.out)["solutions"] == [{"rows": ["###", "#.."]}]
    assert "read as 2 rows × 3 columns" in result.err
