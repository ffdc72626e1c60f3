import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dlx
from dlx_plugins.nonogram import Nonogram
from plugins.nonogram import nonogram_naive as naive

PICTURE = ["##.#", "....", "#..."]
NON = "width 4\nheight 3\n\nrows\n2,1\n0\n1\n\ncolumns\n1,1\n1\n0\n1\n"


def xml_lines(clues):
    counts = ("".join(f"<count>{length}</count>" for length, _ in clue) for clue in clues)
    return "".join(f"<line>{line}</line>\n" for line in counts)


def xml_puzzle(picture, extra=""):
    rows, columns = map(xml_lines, naive.clues(picture))
    return (
        f'<puzzle>{extra}\n<clues type="columns">\n{columns}</clues>\n'
        f'<clues type="rows">\n{rows}</clues>\n</puzzle>\n'
    )


def tournament(*pictures):
    lines = []
    for number, picture in enumerate(pictures, 1):
        rows, columns = naive.clues(picture)
        lines += [f"${number}", *("\t".join(str(n) for n, _ in clue) for clue in columns + rows)]
    return "\n".join(lines) + "\n"


FILES = {
    "plain.non": NON,
    "columns-first.non": "columns\n1 1\n1\n0\n1\nrows\n2 1\n0\n1",
    "blank-clues.non": "width 4\nheight 3\nrows\n2,1\n\n1\n\ncolumns\n1,1\n1\n\n1\n",
    "unknown-keys.non": f'catalogue "x #1"\nlicense CC0\n{NON}goal "110100001000"\n',
    "typed.non": "# mine\nWidth = 4\nHEIGHT: 3\n"
    "Rows:\n2;\xa01 \n0\n1 # last\nColumns:\n1\t1\n1\n0\n1",
    "declared.non": f"puzzle: nonogram\n{NON}",
    "a.nin": "4 3\n2 1\n0\n1\n1 1\n1\n0\n1\n",
    "a.mk": "3 4\n2 1\n0\n1\n#\n1 1\n1\n0\n1\n",
    "a.cwd": "3\n4\n2 1\n0\n1\n\n1 1\n1\n0\n1\n",
    "a.xml": '<?xml version="1.0"?>\n<!DOCTYPE pbn SYSTEM "absent.dtd">\n'
    f"<puzzleset>{xml_puzzle(PICTURE)}</puzzleset>",
    "image.xml": "<puzzle><solution><image>|XX.X| |....| |X...|</image></solution></puzzle>",
}


def parsed(text, name="file.non"):
    return Nonogram.parse(dlx.Spec(text, name))


def solved(result):
    return [json.loads(line)["solutions"][0]["rows"] for line in result.out.splitlines()]


@pytest.mark.parametrize("name", FILES)
def test_each_format_is_known_by_its_ending_and_by_its_content(name, cli, tmp_path):
    (tmp_path / name).write_text(FILES[name], "utf-8")
    result = cli("solve", tmp_path / name, "--json")
    assert solved(result) == [PICTURE]
    assert "warning" not in result.err
    nameless = dlx.Spec(FILES[name])
    assert Nonogram.recognises(nameless)
    assert Nonogram.parse(nameless).check({"rows": PICTURE})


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
        ("a.non", "rows\n1\n\n1\n\n1\ncolumns\n3", 3, "may be empty rows, or only spacing"),
        ("a.nin", "4 3\n2 1\n", 1, "there should be 7 rows and columns"),
        ("a.mk", "1 1\n1\n1\n", None, "0 lines that hold only #"),
        ("a.cwd", FILES["a.cwd"].replace("3\n4", "4\n3"), 1, "gap in the clues comes after 3"),
        ("a.txt", "$1\n1\n", 1, "there should be 50 lines"),
        ("a.txt", "\nhello", 2, "no clues in a format that dlx knows"),
        ("a.xml", "<puzzle>\n<clues>\n</puzzle>", 3, "the XML is broken"),
        ("a.xml", '<!DOCTYPE p [\n<!ENTITY a "b">]><puzzle>&a;</puzzle>', 2, "declares entities"),
        ("a.xml", "<puzzleset/>", 1, "has no <puzzle>"),
        ("a.xml", '<puzzle type="triddler"/>', 1, "only grids"),
        ("a.xml", xml_puzzle(["#"]).replace(">1<", ">x<"), 6, "'x' is not a block length"),
        ("a.xml", xml_puzzle(["#"]).replace("<count", '<count color="a"'), 6, "'a' is unknown"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_gets_its_line_and_cause(name, text, line, cause):
    with pytest.raises(dlx.SpecError) as caught:
        parsed(text, name)
    assert cause in caught.value.cause
    assert caught.value.line == line


@pytest.mark.parametrize("text", ["111\n111\n111\n", "1 1\n1 0\n0 1\n", "a b\na\nb\n", "<html/>"])
def test_other_files_are_not_taken_for_nonograms(text):
    assert not Nonogram.recognises(dlx.Spec(text))


@settings(max_examples=300)
@given(st.sampled_from(sorted(FILES)), st.data())
def test_a_damaged_file_is_refused_or_solved_soundly(name, data):
    text = FILES[name]
    start = data.draw(st.integers(0, len(text)))
    patch = data.draw(st.text('0129 \n,#$"<>&;/rx²', max_size=3))
    try:
        puzzle = parsed(text[:start] + patch + text[start + data.draw(st.integers(0, 4)) :], name)
    except dlx.SpecError as error:
        refusal = error
    else:
        assert all(puzzle.draw(answer).cells for answer in dlx.solutions(puzzle, limit=2))
        return
    assert refusal.line is None or 1 <= refusal.line <= text.count("\n") + 4
