"""`dlx balda` by typed lines, and `dlx balda words`."""

import io
import re
import subprocess
import sys

import pytest

from dlx.cli._main import main
from dlx_plugins.balda import _learnt
from dlx_plugins.balda._dictionary import nouns

DLX = sys.executable, "-X", "utf8", "-c", "from dlx.cli._main import run; run()"


@pytest.fixture
def play(cli, word_list):
    """A game on ВЫВОД that the person begins, against a computer that knows four words."""

    def run(*lines, options=()):
        arguments = "--words", word_list, "--start", "вывод", "--first", "me", *options
        result = cli("balda", "--plain", "--seed", 0, *arguments, stdin="\n".join(lines))
        assert result.code == 0
        return result.out

    return run


def test_a_game_by_typed_lines(play):
    out = play("C2 О ОВОД", "pass", "pass", "pass")
    assert "You: О at C2 makes ОВОД (C2-C3-D3-E3), +4." in out
    assert "   A B C D E\n1  . . . . .\n2  . . . . .\n3  В Ы В О Д\n" in out
    assert "\n2  . . О " in out
    assert out.endswith(
        "You: ОВОД\nComputer: ВОДА ДОМ\n"
        "Game over: two passes in a row. The computer wins: You 4, Computer 7.\n"
    )


def test_by_default_the_computer_starts_on_five_by_five_with_a_longest_word(cli):
    out = cli("balda", "--seed", 3).out
    assert "level greedy, seed 3" in out
    assert re.search(r"\n2  \. \. \. \. \.\n3  \w \w \w \w \w\n4  \. \. \. \. \.\n", out)
    assert out.index("Computer: ") < out.index("Your move:")
    assert re.search(r"Unfinished: You 0, Computer [3-6]\.\n$", out)


@pytest.mark.parametrize(
    ("options", "vocabulary", "narrower"),
    [
        ([], "familiar", nouns("common")),
        (["--level", "easy"], "common", set()),
        (["--level", "easy", "--vocabulary", "all"], "all", nouns("familiar")),
        (["--vocabulary", "common"], "common", set()),
    ],
)
def test_the_computer_keeps_to_its_vocabulary(cli, options, vocabulary, narrower):
    out = cli("balda", "--seed", 1, *options, stdin="pass\n" * 20).out
    played = set(re.findall(r"makes (\w+)", out))
    assert played <= nouns(vocabulary)
    assert not played <= narrower
    assert "".join(re.search(r"\n3  (.*)", out)[1].split()) in nouns("common")


def test_a_rare_word_is_accepted_without_a_question_and_found_by_solve(cli, tmp_path):
    game = "balda", "--start", "кярик", "--first", "me", "--level", "easy"
    assert "You: З at D2 makes КЯРИЗ" in cli(*game, stdin="D2 КЯРИЗ").out
    (tmp_path / "position.txt").write_text("puzzle: balda\nКЯРИ.\n", encoding="utf-8")
    assert "makes КЯРИЗ" in cli("solve", tmp_path / "position.txt", "--all").out


def test_a_seed_repeats_a_game(cli):
    first, again, other = (
        cli("balda", "--seed", seed, "--size", 3, "--level", "easy", stdin="pass\n" * 7).out
        for seed in (1, 1, 2)
    )
    assert "Game over" in first
    assert first == again
    assert first.splitlines()[1:] != other.splitlines()[1:]


def test_an_illegal_move_costs_no_turn(play):
    out = play("B2 О ОВОД", "nonsense", "", "quit", "C2 О ОВОД")
    assert "B2-C3 is a diagonal" in out
    assert "'nonsense' is not a move" in out
    assert out.endswith("Unfinished: You 0, Computer 0.\n")


def test_diagonals_can_be_allowed(play):
    assert "(B2-C3-D3-E3), +4." in play("B2 О ОВОД", options=["--diagonals"])


def test_help_in_russian(play):
    assert play("Помощь") == play("help") != play("")


def test_hint_undo_and_help(play):
    out = play("hint", "c2 o ovod", "undo", "help")
    assert re.search(r"Hint: \w at \w\d makes (ОВОД|ВОДА)", out)
    assert "Took back ОВОД." in out
    assert "Ж zh" in out
    assert out.endswith("Unfinished: You 0, Computer 0.\n")


def test_an_unknown_word_is_learnt_only_on_a_yes(play):
    assert "АД is not in the dictionary" in play("E2 А АД", "perhaps", "n")
    assert _learnt.read() == {}
    assert "АД is learnt.\nYou: А at E2 makes АД" in play("E2 А АД", "да")
    assert _learnt.read() == {"АД": True}


def test_a_word_learnt_in_one_process_is_played_in_the_next(cli, word_list):
    game = "balda", "--words", word_list, "--start", "вывод"
    assert "ВЫВОДЫ" not in cli(*game).out
    lesson = subprocess.run(
        [*DLX, *game, "--first", "me"],
        input="E2 Ы ВЫВОДЫ\ny\n",
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert "I do not know ВЫВОДЫ" in lesson.stdout
    assert re.search("Computer: Ы at E[24] makes ВЫВОДЫ", cli(*game).out)


def test_a_game_in_another_alphabet(cli, tmp_path):
    (tmp_path / "english.txt").write_text("cat\ncats\nscat\n")
    options = "--words", tmp_path / "english.txt", "--size", 3, "--first", "me"
    out = cli("balda", *options, stdin="c1 s cats").out
    assert "You: S at C1 makes CATS (A2-B2-C2-C1), +4." in out
    assert "makes SCAT" in out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--start", "да"], "it must have from 3 to 9 letters"),
        (["--start", "вывод", "--size", 4], "it has 5 letters, but --size is 4"),
        (["--start", "r2d2"], "made of letters only"),
        (["--start", "λόγος"], "the dictionary is in another alphabet"),
        (["--size", 9], "no word of 9 letters"),
        (["--vocabulary", "common"], "needs frequencies, which --words lacks"),
        (["--size", 10], "not in the range"),
        (["--words", "missing.txt"], "missing.txt: cannot read it"),
    ],
)
def test_bad_options_say_why(cli, word_list, options, cause):
    result = cli("balda", "--words", word_list, *options)
    assert (result.code, result.out) == (2, "")
    assert cause in result.err


def play_in(encoding, typed, word_list, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed), encoding))
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    code = main(["balda", "--words", str(word_list), "--first", "me"])
    return code, sys.stdout.buffer.getvalue().decode(encoding)


def test_a_terminal_in_a_russian_code_page(word_list, monkeypatch):
    code, out = play_in("koi8-r", "C2 О ОВОД".encode("koi8-r"), word_list, monkeypatch)
    assert code == 0
    assert "makes ОВОД" in out


def test_a_terminal_without_the_letters_is_told_so(word_list, capsys, monkeypatch):
    assert play_in("ascii", b"", word_list, monkeypatch) == (2, "")
    assert "ascii, lacks the letters" in capsys.readouterr().err


def test_words_are_added_listed_and_removed(cli):
    assert cli("balda", "words", "list").out == ""
    assert cli("balda", "words", "add", "ёжище", "Вуз").code == 0
    assert cli("balda", "words", "list").out == "ВУЗ\nЕЖИЩЕ\n"
    assert cli("balda", "words", "remove", "вуз", "овод").code == 0
    assert cli("balda", "words", "list").out == "ЕЖИЩЕ\n"
    assert cli("balda", "words", "list", "--banned").out == "ОВОД\n"


def test_forgetting_a_word_does_not_ban_it(cli):
    cli("balda", "words", "add", "квазябра", "вуз")
    assert "until removed again: ВУЗ\n" in cli("balda", "words", "remove", "квазябра", "вуз").err
    assert _learnt.read() == {}
    cli("balda", "words", "remove", "квазябра", "вуз")
    assert _learnt.read() == {"КВАЗЯБРА": False, "ВУЗ": False}
    cli("balda", "words", "add", "квазябра", "вуз")
    assert _learnt.read() == {"КВАЗЯБРА": True}


def test_removing_bans_a_built_in_word_and_adding_lifts_the_ban(cli, specs):
    def is_played():
        return '"ВОДА"' in cli("solve", specs / "balda.txt", "--all", "--json").out

    assert is_played()
    cli("balda", "words", "remove", "вода")
    assert not is_played()
    cli("balda", "words", "add", "вода")
    assert is_played()
    cli("balda", "words", "remove", "вода")
    assert not is_played()


def test_one_bad_word_changes_nothing(cli):
    result = cli("balda", "words", "add", "вуз", "кто-то")
    assert result.code == 2
    assert "'КТО-ТО' is not a word" in result.err
    assert _learnt.read() == {}


def test_a_data_folder_that_cannot_be_written(cli, play, tmp_path):
    (tmp_path / "data").touch()
    result = cli("balda", "words", "add", "вуз")
    assert result.code == 2
    assert "balda-words.txt: cannot write it" in result.err
    assert "АД is learnt for this game only" in play("E2 А АД", "y")


def test_loading_the_plugins_imports_nothing_heavy():
    script = (
        "import sys, dlx_plugins.balda, dlx_plugins.missionaries;"
        "dlx_plugins.balda.dlx_commands();"
        "print(*{'numba', 'numpy', 'textual'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""
