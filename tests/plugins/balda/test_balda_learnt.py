"""The file of learnt words."""

import shutil
import subprocess
import sys
from pathlib import Path

import filelock
import pytest

import dlx
from dlx_plugins.balda import _learnt

TEACH = """
import sys
from dlx_plugins.balda import _learnt

print(flush=True)
sys.stdin.read()
for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ":
    _learnt.record([sys.argv[1] + letter], is_learnt=True)
"""

# Every call of a built-in that opens, writes or renames is a moment at which to die.
TEACH_AND_DIE = """
import os, signal, sys
from dlx_plugins.balda import _learnt
import filelock, platformdirs

def die_in_time(frame, event, function):
    global calls_left
    if event.startswith("c_") and function.__name__ in NAMES and type(function.__self__) is not str:
        if not calls_left:
            os.kill(os.getpid(), signal.SIGKILL)
        calls_left -= 1

NAMES = "open", "flock", "write", "flush", "fsync", "truncate", "replace", "rename", "unlink"
for line in sys.stdin:
    word, calls_left = line.split()[0], int(line.split()[1])
    if not os.fork():
        sys.setprofile(die_in_time)
        _learnt.record([word], is_learnt=True)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


@pytest.fixture
def path():
    _learnt.location().parent.mkdir(parents=True)
    return _learnt.location()


def python(script, *arguments):
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def test_a_file_from_the_first_release_still_opens(path):
    shutil.copy(Path(__file__).with_name("learnt-words-1.txt"), path)
    verdicts = dict.fromkeys(["ДЕНЬГИ", "ВУЗ", "ЕЖИЩЕ", "STRAßE"], True)
    verdicts |= dict.fromkeys(["ОВОД", "КВАЗЯБРА"], False)
    assert _learnt.read() == verdicts
    _learnt.record(["ОВОД"], is_learnt=True)
    assert _learnt.read() == verdicts | {"ОВОД": True}
    assert "вуз  # typed in an editor\n" in path.read_text(encoding="utf-8")


def test_forgetting_drops_every_mention_of_a_word_and_nothing_else(path):
    path.write_text("-ВУЗ\nвуз # mine\nлюди, вуз; - овод R2D2\n\nёж\n", encoding="utf-8")
    _learnt.forget(["ВУЗ"])
    assert path.read_text(encoding="utf-8") == "# mine\nЛЮДИ -ОВОД R2D2\n\nёж\n"


def test_the_file_is_plain_utf_8_with_a_line_a_word():
    _learnt.record(["ВУЗ", "ОВОД"], is_learnt=True)
    _learnt.record(["ОВОД"], is_learnt=False)
    heading, words = _learnt.location().read_bytes().split(b"\n", 1)
    assert heading.startswith(b"# ")
    assert words == "ВУЗ\n-ОВОД\n".encode()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_a_file_that_an_editor_saved_loses_nothing(path, encoding):
    path.write_bytes("вуз\r\n- овод\r\nденьги".encode(encoding))
    _learnt.record(["ЛЮДИ"], is_learnt=True)
    assert _learnt.read() == {"ВУЗ": True, "ОВОД": False, "ДЕНЬГИ": True, "ЛЮДИ": True}


def test_a_line_that_is_no_word_is_reported_and_kept(path, caplog):
    path.write_text("ВУЗ\nR2D2\n", encoding="utf-8")
    _learnt.record(["ЛЮДИ"], is_learnt=True)
    assert _learnt.read() == {"ВУЗ": True, "ЛЮДИ": True}
    assert f"{path}:2: 'R2D2' is passed over" in caplog.text


def test_a_file_that_cannot_be_read_is_never_overwritten(path):
    damaged = "ВУЗ\n".encode() + b"\xff\n"
    path.write_bytes(damaged)
    with pytest.raises(dlx.SpecError, match=":1: this line may be garbled"):
        _learnt.record(["ЛЮДИ"], is_learnt=True)
    assert path.read_bytes() == damaged


def test_a_file_from_a_later_format_is_neither_read_nor_changed(path):
    later = b"# Balda's learnt words, format 2\nWORD\n"
    path.write_bytes(later)
    for use in _learnt.read, lambda: _learnt.record(["ЛЮДИ"], is_learnt=True):
        with pytest.raises(dlx.SpecError, match=":1: the file is in format '2'"):
            use()
    assert path.read_bytes() == later


def test_a_link_stays_a_link(path, tmp_path):
    (tmp_path / "synchronised.txt").write_text("ВУЗ\n", encoding="utf-8")
    path.symlink_to(tmp_path / "synchronised.txt")
    _learnt.record(["ЛЮДИ"], is_learnt=True)
    assert (tmp_path / "synchronised.txt").read_text(encoding="utf-8") == "ВУЗ\nЛЮДИ\n"


def test_a_word_that_cannot_be_saved_still_counts_in_its_game(path, match, monkeypatch):
    monkeypatch.setattr(_learnt, "_LOCK_SECONDS", 0.01)
    with filelock.FileLock(f"{path}.lock"):
        report = match.learn("ВУЗ")
    assert "for this game only" in report
    assert "another program keeps it locked" in report
    assert "ВУЗ" in match.dictionary.words


def test_games_at_once_lose_no_word():
    games = [python(TEACH, name) for name in "XYZ"]
    for game in games:
        game.stdout.readline()
    for game in games:
        game.stdin.close()
    for game in games:
        with game:
            assert game.wait(60) == 0
    assert len(_learnt.read()) == 3 * 26


@pytest.mark.skipif(sys.platform == "win32", reason="it forks")
def test_a_kill_at_any_moment_loses_no_word(path):
    _learnt.record(["ВУЗ", "ЛЮДИ"], is_learnt=True)
    outcomes = set()
    with python(TEACH_AND_DIE) as teacher:
        for moment in range(100):
            before, word = _learnt.read(), "NEW" + "X" * moment
            print(word, moment, file=teacher.stdin, flush=True)
            status = int(teacher.stdout.readline())
            assert _learnt.read() in (before, before | {word: True})
            outcomes.add((status, word in _learnt.read()))
            if status >= 0:
                break
    assert outcomes == {(-9, False), (-9, True), (0, True)}
    assert {file.name for file in path.parent.iterdir()} <= {path.name, f"{path.name}.lock"}
