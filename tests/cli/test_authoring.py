"""`dlx new`, `--plugin`, `dlx plugins`, and what an author is told about each mistake."""

import subprocess
import sys

import pytest

SOUND = """
import dlx

class Pair(dlx.Puzzle):
    "Pick one of two."
    name = "pair"

    @classmethod
    def parse(cls, spec):
        return cls()

    def model(self):
        problem = dlx.ExactCover(["a"])
        problem.add(["a"], label=1)
        problem.add(["a"], label=2)
        return problem

    def answer(self, solution):
        return {"picked": solution[0]}

    def check(self, answer):
        return answer["picked"] in (1, 2)

    def draw(self, answer):
        return dlx.Picture.from_rows([[answer["picked"]]])

@dlx.hookimpl
def dlx_puzzles():
    return [Pair]
"""
A_COMMAND = """
@dlx.hookimpl
def dlx_commands():
    return [__import__("click").Command("hint")]
"""


@pytest.fixture
def run_plugin(cli, tmp_path):
    def run(source, *arguments):
        (tmp_path / "pair.py").write_text(source)
        return cli(*arguments, "--plugin", tmp_path / "pair.py", stdin="puzzle: pair")

    return run


def test_a_single_file_is_a_plugin(run_plugin):
    assert run_plugin(SOUND, "count", "-") == (0, "2\n", "")
    listed = [line.split() for line in run_plugin(SOUND, "plugins").out.splitlines()]
    assert next(row[1] for row in listed if row[0] == "pair") == "cover"


def test_nothing_is_loaded_from_the_current_folder_unasked(cli, tmp_path, monkeypatch):
    (tmp_path / "pair.py").write_text(SOUND)
    monkeypatch.chdir(tmp_path)
    assert "there is no puzzle called 'pair'" in cli("count", "-", stdin="puzzle: pair").err


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("def dlx_puzzles", "def dlx_puzzle", "did you mean dlx_puzzles?"),
        ("@dlx.hookimpl", "", "put @dlx.hookimpl above it"),
        ("return [Pair]", "return Pair", "must return a list"),
        ("def check", "def chek", "Pair lacks check"),
        ("@classmethod", "", "needs @classmethod"),
        ('name = "pair"', 'name = "matrix"', "'matrix' is taken by dlx-puzzles"),
        ("[Pair]\n", f"[Pair]\n{A_COMMAND}", "'hint' is taken by dlx-puzzles"),
        ('add(["a"], label=2', 'add(["b"], label=2', "unknown item 'b'; declare it"),
        ("in (1, 2)", "in (3, 4)", "fails its own check"),
        ("return cls()", "return None", "parse must return the puzzle"),
        ("return problem", "return", "model must return an ExactCover"),
        ("solution[0]", "solution[9]", "failed in answer: IndexError"),
        ("dlx.Picture.from_rows", "str", "draw must return a dlx.Picture"),
        ("import dlx", "import dlx(", "SyntaxError"),
    ],
)
def test_a_mistake_names_the_plugin_and_the_mend(run_plugin, right, wrong, message):
    code, _, err = run_plugin(SOUND.replace(right, wrong), "solve", "-")
    assert code == 4
    assert "pair" in err
    assert message in err
    assert "Traceback" not in err
    assert "Traceback" in run_plugin(SOUND.replace(right, wrong), "solve", "-", "--debug").err


def test_a_plugins_page_shows_its_format_and_an_example(cli):
    out = cli("plugins", "pentomino").out
    assert "Give `size: 6x10`" in out
    assert "    size: 3x5" in out


@pytest.mark.parametrize(("kind", "count"), [("cover", "92\n"), ("space", "1\n")])
def test_a_new_plugin_solves_its_spec_and_passes_its_tests(cli, tmp_path, monkeypatch, kind, count):
    monkeypatch.chdir(tmp_path)
    assert cli("new", "my-toy", "--kind", kind).code == 0
    assert cli("count", "my-toy/specs/my-toy.txt", "--plugin", "my-toy/dlx_my_toy.py").out == count
    command = [sys.executable, "-m", "pytest", "-q"]
    run = subprocess.run(command, cwd="my-toy", capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


@pytest.mark.parametrize("name", ["mine", "matrix", "../up", "Big Name"])
def test_new_overwrites_nothing(cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    assert cli("new", name).code == 2
    assert [path.name for path in tmp_path.rglob("*")] == ["mine"]
