import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx_plugins.nonogram import Nonogram
from plugins.nonogram.nonogram_files import (
    FILES,
    NON,
    PICTURE,
    parsed,
    pictures,
    tournament,
    xml_puzzle,
)


def solved(result):
    return [json.loads(line)["solutions"][0]["rows"] for line in result.out.splitlines()]


@pytest.mark.parametrize("name", FILES)
def test_each_format_is_known_by_its_ending_and_by_its_content(name, cli, tmp_path):
    (tmp_path / name).write_text(FILES[name], "utf-8")
    result = cli("solve", tmp_path / name, "--json")
    assert solved(result) == [PICTURE]
    assert "warning" not in result.err
    assert solved(cli("solve", "-", "--json", stdin=FILES[name])) == [PICTURE]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("ending", ["\r\n", "\r", " \t\n"])
def test_encodings_and_line_ends_change_nothing(encoding, ending, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_bytes(text.replace("\n", ending).encode(encoding))
        assert Nonogram.parse(dlx.Spec.read(tmp_path / name)).check({"rows": PICTURE}), name


def test_a_title_in_windows_1251(cli):
    text = f'title "Кот"\nby "Аня"\n{NON}'
    assert "Кот, by Аня" in cli("solve", "-", stdin=text.encode("cp1251")).out


def test_a_tournament_set_gives_columns_first_and_blank_lines_for_empty_clues(cli):
    pictures = [[("#" * (y // step)).ljust(25, ".") for y in range(25)] for step in (1, 2)]
    assert solved(cli("solve", "-", "--json", stdin=tournament(*pictures))) == pictures


def test_several_puzzles_in_one_xml_file(cli):
    text = f"<puzzleset>{xml_puzzle(PICTURE)}{xml_puzzle(['#.'])}</puzzleset>"
    assert solved(cli("solve", "-", "--json", stdin=text)) == [PICTURE, ["#."]]


def test_bundles(cli, tmp_path):
    one = "rows\n1\ncolumns\n1\n0\n"
    (tmp_path / "a.nonpack.gz").write_bytes(gzip.compress(f"{NON}====\n{one}====\n".encode()))
    assert solved(cli("solve", tmp_path / "a.nonpack.gz", "--json")) == [PICTURE, ["#."]]
    text = f'[{FILES["a.json"]}, {{"rows": [1], "cols": [1, 0]}}]'
    assert solved(cli("solve", "-", "--json", stdin=text)) == [PICTURE, ["#."]]


@pytest.mark.parametrize(
    ("declared", "encoding", "title"),
    [
        ("ISO-8859-1", "latin-1", "Café"),
        ("koi8-r", "koi8-r", "Кот"),
        ("windows-1251", "cp1251", "Кот"),
        ("Shift_JIS", "shift_jis", "猫"),
        ("UTF-16", "utf-16", "Café"),
        ("utf8", "utf-8", "Café"),
        ("ISO-8859-1", "utf-8", "Café"),
        ("UTF-8", "latin-1", "Café"),
    ],
)
def test_xml_is_read_in_its_declared_encoding(declared, encoding, title, cli, tmp_path):
    text = f'<?xml version="1.0" encoding="{declared}"?>'
    text += xml_puzzle(["#"], f"<title>{title}</title>")
    result = cli("solve", "-", "--json", stdin=text.encode(encoding))
    assert json.loads(result.out)["title"] == title
    assert "<stdin>" not in result.err
    (tmp_path / "a.xml").write_bytes(text.encode(encoding))
    assert Nonogram.parse(dlx.Spec.read(tmp_path / "a.xml")).title == title


@pytest.mark.parametrize(
    "text",
    [
        'rows\n1a,1b\n1a\ncolumns\n2a\n1b\ngoal "aba0"',
        "rows\n1a,1b\n1a\ncolumns\n2a\n1b\ngoal\nab\na0",
        'rows\n1a,1b\n1a\ncolumns\n2a\n1b\ngoal "1110"',
        "цвет ж #ff0\ncolor % #00f\nrows\n1ж,1%\n1ж\ncolumns\n2ж\n1%",
        "#declared\n a:A red ruda\n 0:  white\n b:/ black/orange\n:\n1a 1b\n1a\n:\n2a\n1b\n:",
        "ab\na.",
        xml_puzzle(
            ["##", "#."], '<color name="a" char="a">f00</color><color name="b" char="b">00f</color>'
        )
        .replace("<count>2</count>", '<count color="a">2</count>', 1)
        .replace("<count>1</count>", '<count color="b">1</count>', 1)
        .replace("<count>2</count>", '<count color="a">1</count><count color="b">1</count>')
        .replace("<count>", '<count color="a">'),
    ],
)
def test_colours_declared_or_not(text, caplog):
    puzzle = parsed(text, "file")
    assert pictures(puzzle) == [["ab", "a."]]
    assert len({cell.color for cell in puzzle.draw({"rows": ["ab", "a."]}).cells.values()}) == 3
    assert "WARNING" not in caplog.text


@pytest.mark.parametrize("text", ["## #\n\n#\n", "# # . #\n. . . .\n# . . .", "1101\n0000\n1000"])
def test_a_picture_in_plain_signs_is_read_on_request(text, cli):
    assert solved(cli("solve", "-", "--json", "--puzzle", "нонограмма", stdin=text)) == [PICTURE]


def test_html_entities_are_read_without_the_dtd():
    extra = "<title>Caf&eacute; &amp; bar</title><author>&copy; Me</author>"
    assert parsed(xml_puzzle(PICTURE, extra)).title == "Café & bar, by © Me"


def test_the_palette_and_the_default_colour():
    text = """<puzzle defaultcolor="red"><color name="red" char="r">f00</color>
        <clues type="rows"><line><count>1</count><count color="black">1</count></line></clues>
        <clues type="columns"><line><count>1</count></line><line/>
        <line><count color="black">1</count></line></clues></puzzle>"""
    puzzle = parsed(text)
    assert dlx.solve(puzzle) == {"rows": ["r.#"]}
    assert puzzle.draw({"rows": ["r.#"]}).cells[0, 0].color == "#ff0000"


@pytest.mark.parametrize(
    ("goal", "problem"),
    [("101100001000", "does not meet the clue of row 1"), ("1101", "has 4 cells")],
)
def test_a_wrong_goal_is_reported_and_not_used(goal, problem, cli):
    result = cli("solve", "-", "--json", stdin=f"{NON}goal {goal}\n")
    assert solved(result) == [PICTURE]
    assert f"<stdin>:14: the goal {problem}" in result.err


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("a.non", NON.replace("2,1", "2,-1"), 5, "'-1' is not a block length"),
        ("a.non", NON.replace("2,1", "2.5"), 5, "'2.5' is not a block length"),
        ("a.non", NON.replace("2,1", "2q"), 5, "the colour 'q' is unknown"),
        ("a.non", NON.replace("height 3", "height 9"), 4, "there should be 9 rows"),
        ("a.non", NON.replace("width 4", "width 1001"), 1, "from 1 to 1,000"),
        ("a.non", NON.replace("2,1", "1 " * 1001), 5, "limit of 1,000 blocks"),
        ("a.non", NON.replace("columns", "colums"), 9, "'colums' is neither a clue"),
        ("a.non", NON + "rows\n1\n", 14, "already began on line 4"),
        ("a.non", "color r red\n" + NON, 1, "'red' is not a colour"),
        ("a.non", "rows\n1\n", None, "the columns are missing"),
        ("a.non", NON.replace("2,1", "2,1,1?"), 5, "the colour '?' is unknown"),
        ("a.non", "rows\n1\nnote\n1\ncolumns\n2", 3, "'note' is neither a clue"),
        ("a.non", "1\nrows\n1\ncolumns\n2", 1, "this clue belongs to nothing"),
        ("a.non", NON.replace("0\n1\n\n", "0\nl\n\n"), 7, "'l' is neither a clue"),
        ("a.non", NON + "saved 1??", 14, "has 3 cells, but the puzzle has 12"),
        ("a.non", NON + "saved\n1???\n??x?\n????", 16, "'x' is not a given cell"),
        ("a.non", "width 2\ngoal 101", 2, "its goal is not a whole picture"),
        ("a.py", "rows = [[1], [1]\ncolumns = [[2]]", 1, "brackets of these clues do not pair up"),
        ("a.py", "rows = [\n[1],\n[1, -1],\n]\ncolumns = [[2]]", 3, "'-1' is not a block length"),
        ("a.py", "rows = [[[1, 2]]]\ncolumns = [[[1, 2]]]", 1, "a clue cannot hold a list"),
        ("a.txt", "rows: 2 1, 3\ncolumns: 1, 1", 1, "with commas between clues, the clue of row 1"),
        ("a.nonpack", f"{NON}====\nrows\n1", 15, "the columns are missing"),
        ("a.nonpack", "rows\n====\n" * 10_001, None, "limit of 10,000 puzzles"),
        ("a.non", NON + "key\n" * 20_000, 1, "limit of 20,000 lines"),
        ("a.non", NON + "saved " + "?" * 4_000_001, 14, "limit of 4,000,000 characters"),
        ("a.json", '{"rows": [' + "1" * 5000 + "]}", None, "is not a block length"),
        ("a.txt", "Zeilen\n2 2\n1\nSpalten\n1", 4, "'Spalten' is neither a clue"),
        ("a.txt", "◢■\n■■", 1, "triangles"),
        ("a.g", ":\n1\n", None, "the columns are missing"),
        ("a.g", ":\n1r\n:\n1r\n:", 2, "the colour of '1r' is unknown"),
        ("a.g", "#d\nr:* red\n:\n1\n:\n1\n:", 4, "the colour of '1' is unknown"),
        ("a.g", "#d\nred\n:\n1\n:\n1\n:", 2, "'red' is not a colour"),
        ("a.g", "#d\n/:a white/black << x\n:\n/1\n:\n1\n:", 2, "glued"),
        ("a.g", "#t\n" + ":\n1\n" * 6, 1, "triddler"),
        ("a.g", ":\n" + "1\n" * 1001 + ":\n1\n:", 1, "1 to 1,000 rows"),
        ("a.json", '{"rows": [[1]],\n"columns": [[1]}', 2, "the JSON is broken"),
        ("a.json", '{"rows": [[true]], "columns": [[1]]}', None, "in row 1, 'true' is not a block"),
        ("a.json", '{"rows": [[1]], "rows": [[2]]}', None, "'rows' is given twice"),
        ("a.json", '{"rows": [1], "columns": [1], "width": 2}', None, "the width is '2'"),
        ("a.json", '{"rows": [1], "columns": [1], "content": [2]}', None, "is not a cell"),
        ("a.json", '{"rows": ' + "[" * 100_000, None, "nested too deeply"),
        ("a.lp", FILES["a.lp"].replace("tiles: 2", "tiles: 3", 1), 4, "but 2 lengths follow"),
        ("a.lp", FILES["a.lp"].replace("row_2", "row_1"), 7, "row 1 is given twice"),
        ("a.nin", "4 3\n2 1\n", 1, "there should be 7 rows and columns"),
        ("a.mk", "1 1\n1\n#\n1\n1", 3, "there should be 1 columns"),
        ("a.cwd", "2\n1\n1\n\n1\n2", 1, "gap in the clues comes after 1"),
        ("a.txt", "$1\n1\n", 1, "there should be 50 lines"),
        ("a.txt", "\nhello", 2, "no clues in a format that dlx knows"),
        ("a.xml", "<puzzle>\n<clues>\n</puzzle>", 3, "the XML is broken"),
        ("a.xml", '<!DOCTYPE p [\n<!ENTITY a "b">]><puzzle>&a;</puzzle>', 2, "declares entities"),
        ("a.xml", "<puzzleset/>", 1, "has no <puzzle>"),
        ("a.xml", '<puzzle type="triddler"/>', 1, "only grids"),
        ("a.xml", xml_puzzle(["#"]).replace(">1<", ">x<"), 6, "'x' is not a block length"),
        ("a.xml", xml_puzzle(["#"]).replace("<count", '<count color="a"', 1), 3, "'a' is unknown"),
        ("a.xml", xml_puzzle(["#.#"]).replace("1</count><c", "0</count><c"), 8, "hidden length"),
        ("a.xml", xml_puzzle(["#"], '<solution type="saved"/>'), 1, "must have 1 rows of 1 cells"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_gets_its_line_and_cause(name, text, line, cause):
    with pytest.raises(dlx.SpecError) as caught:
        parsed(text, name)
    assert cause in caught.value.cause
    assert caught.value.line == line


@pytest.mark.parametrize(
    "text",
    ["111\n111\n111\n", "1 1\n1 0\n0 1\n", "a b\na\nb\n", "<html/>", "#.\n##", '{"rows": ["#"]}'],
)
def test_other_files_are_not_taken_for_nonograms(text):
    assert not Nonogram.recognises(dlx.Spec(text))
    assert not Nonogram.resembles(dlx.Spec(text))


@settings(max_examples=300)
@given(st.sampled_from(sorted(FILES)), st.data())
def test_a_damaged_file_is_refused_or_solved_soundly(name, data):
    text = FILES[name]
    start = data.draw(st.integers(0, len(text)))
    patch = data.draw(st.text('0129 \n,#$"<>&;/rx²:?[]{', max_size=3))
    try:
        puzzle = parsed(text[:start] + patch + text[start + data.draw(st.integers(0, 4)) :], name)
    except dlx.SpecError as error:
        refusal = error
    else:
        assert all(puzzle.draw(answer).cells for answer in dlx.solutions(puzzle, limit=2))
        return
    assert refusal.line is None or 1 <= refusal.line <= text.count("\n") + 4
