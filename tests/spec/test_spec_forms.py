"""However people save and type a spec, it means the same to every plugin."""

import json
import re
import subprocess
import sys

import pytest

import dlx
from dlx import limits

CLEAN = {
    "soma": "111111111\n111111111\n\n001111100\n000000000\n\n000111000\n000000000\n\n"
    "000010000\n000000000\n",
    "pentomino": "puzzle: pentomino\nsize: 3x5\n",
    "pentomino board": "puzzle: pentomino\n111110\n111110\n011111\n",
    "polyform": "puzzle: polyform\npieces: 2 trominoes L\nbox: 3x3\n[piece I]\ncopies: 1\n111\n",
    "domino": "puzzle: domino\nИИИИ\nИ..И\nГ..Г\nГГГГ\n",
    "missionaries": "puzzle: missionaries\nmissionaries: 2\ncannibals: 2\n",
    "nonogram": "puzzle: nonogram\nrows\n2\n1\ncolumns\n2\n1\n",
    "cover": "puzzle: cover\nа б | в\nа в:1\nб в:1\nа б\n",
}


def rows(change):
    return lambda text: re.sub(r"(?m)^[01]{3,}$", lambda match: change(match[0]), text)


def keys(change):
    return lambda text: re.sub(r"(?m)^(\w+): ", lambda match: change(match[1]), text)


FORMS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 BE, unmarked": lambda text: text.encode("utf-16-be"),
    "Windows-1251": lambda text: (
        f"# Задача\npuzzle: soma\n{text}".encode("cp1251")
        if "puzzle" not in text
        else f"# Задача\n{text}".encode("cp1251")
    ),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no final newline": str.rstrip,
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "indented": lambda text: "  " + text.replace("\n", "\n  "),
    "tabs": lambda text: text.replace(" ", "\t"),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0"),
    "blank lines around": lambda text: "\n\n" + text.replace("\n\n", "\n\n\n") + "\n\n",
    "upper-case keys": keys(lambda key: f"{key.upper()}: "),
    "equals": keys(lambda key: f"{key} = "),
    "times sign": lambda text: re.sub(r"(?<=\d)x", "×", text),
    "Cyrillic х": lambda text: re.sub(r"(?<=\d)x", "х", text),
    "space for x": lambda text: re.sub(r"(?<=\d)x", " ", text),
    "title line": lambda text: "Моя задача\n" + text,
    "comment": lambda text: "# a remark: size 9x9\n" + text,
    "hashes": rows(lambda row: row.replace("1", "#").replace("0", ".")),
    "stars": rows(lambda row: row.replace("1", "*").replace("0", ".")),
    "spaces": rows(" ".join),
    "spaced hashes": rows(lambda row: " ".join(row.replace("1", "#").replace("0", "."))),
    "commas": rows(", ".join),
    "semicolons": rows(";".join),
}


@pytest.mark.parametrize("name", CLEAN)
def test_every_form_gives_the_clean_files_result(cli, name):
    def solutions(text):
        code, out, err = cli("solve", "-", "--all", "--json", stdin=text)
        return json.loads(out)["solutions"] if code == 0 else err

    expected = solutions(CLEAN[name])
    assert isinstance(expected, list)
    found = {form: solutions(change(CLEAN[name])) for form, change in FORMS.items()}
    assert {form: result for form, result in found.items() if result != expected} == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "<stdin>: the file is empty"),
        ("Dear diary\nwhat a day\n", "cannot tell which puzzle this is"),
        ("puzzle: pentamino\n", "<stdin>:1: there is no puzzle called 'pentamino'; did you mean"),
        (
            "puzzle: pentomino\nsiez: 3x5\n",
            "<stdin>:2: unknown setting 'siez'; did you mean 'size'",
        ),
        ("puzzle: pentomino\nsize: 3x5\nsize: 4x5\n", "<stdin>:3: 'size' is already set on line 2"),
        ("puzzle: pentomino\nsize: 3x\n", "<stdin>:2: size must be sides of 1 or more"),
        ("puzzle: pentomino\n#####\n##O##\n", "<stdin>:3: 'O' is not a cell"),
        (b"puzzle: pentomino\nsize: 3x5\0\n\n", "<stdin>:2: this is not a text file"),
        (b"\x89HDF\r\n\x1a\n" + bytes(20), "this is not a text file"),
        (b"puzzle: domino\n\x98\n", "<stdin>:2: this is not a text file"),
    ],
)
def test_what_is_wrong_gets_file_line_and_cause(cli, text, message):
    code, out, err = cli("solve", "-", stdin=text)
    assert (code, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(
    ("limit", "text"),
    [
        ("MAX_FILE_BYTES", "puzzle: pentomino\nsize: 3x5"),
        ("MAX_SPEC_LINES", "puzzle: pentomino\nsize: 3x5" + "\n" * 20),
        ("MAX_CELLS", "puzzle: pentomino\n" + "#####\n" * 3),
        ("MAX_OPTIONS", "puzzle: cover\n" + "a\n" * 20),
    ],
)
def test_limits_are_stated(cli, monkeypatch, limit, text):
    monkeypatch.setattr(limits, limit, 10)
    code, _, err = cli("solve", "-", stdin=text)
    assert code == 2
    assert "limit of 10 " in err


@pytest.mark.parametrize(
    ("text", "puzzle"),
    [
        ("rows\n1\ncolumns\n1\n", "nonogram"),
        ("used: ВЫВОД\n.....\n.....\nВЫВОД\n.....\n.....\n", "balda"),
        ("Cube\n" + "111 111 111\n" * 3, "soma"),
        ("| items\n1\n1\n", "cover"),
    ],
)
def test_a_spec_without_a_header_has_one_taker(cli, text, puzzle):
    assert json.loads(cli("solve", "-", "--json", stdin=text).out)["puzzle"] == puzzle


def test_utf_8_is_read_without_loading_the_detector():
    code = "import sys, dlx; dlx.File('6×10'.encode()).text; sys.exit('chardet' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1251"])
@pytest.mark.parametrize("text", ["ЁЖ\n", "ВУЗ", "size: 6х10", "1·1", "size:\xa03x5", "ИИ\n.Г"])
def test_a_few_letters_are_enough_to_tell_the_encoding(text, encoding):
    assert dlx.File(text.encode(encoding)).text == text


def test_the_encoding_is_told_from_the_whole_file():
    text = "a b\n" * 100_000 + "| кот"
    assert dlx.File(text.encode("cp1251")).text == text


def test_a_drawing_knows_its_margins():
    figure = dlx.Spec("....\n.##.\n....").figure()
    assert (figure, figure.size) == ([(1, 1), (1, 2)], (3, 4))
