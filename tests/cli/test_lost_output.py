"""The file that -o names is written, or else the command says that it is not."""

import io
import sys
import threading

import pytest

import dlx
from dlx.cli._main import main
from dlx.picture import MAX_GALLERY

IMPOSSIBLE = "puzzle: pentomino\n###\n"


class Closed(io.StringIO):
    def write(self, _):
        raise BrokenPipeError


@pytest.fixture
def into_closed(monkeypatch):
    def run(streams, *arguments):
        with monkeypatch.context() as patch:
            for name in streams:
                patch.setattr(sys, name, Closed())
            return main(list(map(str, arguments)))

    return run


@pytest.mark.parametrize("streams", [["stdout"], ["stderr"], ["stdout", "stderr"]])
@pytest.mark.parametrize("command", ["solve --all", "solve --all --json", "hint"])
def test_a_closed_pipe_changes_nothing_in_the_file(
    cli, into_closed, specs, tmp_path, streams, command
):
    arguments = *command.split(), specs / "aircraft_carrier.txt", "--threads", 1, "-o"
    cli(*arguments, tmp_path / "read.svg")
    assert into_closed(streams, *arguments, tmp_path / "unread.svg") == 0
    assert (tmp_path / "unread.svg").read_text() == (tmp_path / "read.svg").read_text()


def test_an_endless_listing_ends_once_the_file_is_full(into_closed, capsys, tmp_path):
    (spec := tmp_path / "many.txt").write_text("puzzle: polyform\npieces: any dominoes\nbox: 2x80")
    assert into_closed(["stdout"], "solve", spec, "--all", "-o", tmp_path / "g.svg") == 0
    assert "wrote" in capsys.readouterr().err
    assert str(MAX_GALLERY) in (tmp_path / "g.svg").read_text()


def test_a_note_that_nobody_reads_does_not_cost_the_result(into_closed, capsys, tmp_path):
    (spec := tmp_path / "none.txt").write_text(IMPOSSIBLE)
    assert (into_closed(["stderr"], "count", spec), capsys.readouterr().out) == (0, "0\n")


@pytest.mark.parametrize("command", ["solve", "hint"])
@pytest.mark.parametrize("is_there", [False, True])
def test_a_file_that_is_not_written_is_named(cli, tmp_path, command, is_there):
    if is_there:
        (tmp_path / "g.svg").write_text("old")
    code, _, err = cli(command, "-", "-o", tmp_path / "g.svg", stdin=IMPOSSIBLE)
    assert (code, "g.svg is not written" in err, "an old one" in err) == (1, True, is_there)


def test_a_timeout_before_any_solution_names_it_too(cli, specs, tmp_path, monkeypatch):
    def stop(*_):
        raise dlx.Stopped

    monkeypatch.setattr("dlx._dispatch.base.Search.solutions", stop)
    code, _, err = cli("solve", specs / "cube.txt", "-o", tmp_path / "g.png")
    assert (code, "g.png is not written" in err) == (3, True)


def test_what_was_found_before_a_failure_is_written(cli, specs, tmp_path, monkeypatch):
    def run_out(*_):
        raise MemoryError

    monkeypatch.setattr("dlx.cli._solve._conclude", run_out)
    assert cli("solve", specs / "cube.txt", "-o", tmp_path / "g.svg").code == 3
    assert "<svg" in (tmp_path / "g.svg").read_text()


@pytest.mark.parametrize(
    "command",
    [
        "count pentomino_6x10.txt --threads 2",
        "count cube.txt --timeout 100",
        "solve cube.txt --engine sat",
    ],
)
def test_a_thread_that_cannot_start_is_out_of_memory(cli, specs, monkeypatch, command):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    name, spec, *flags = command.split()
    monkeypatch.setattr("dlx._system.watchdog._watchdog._is_running", False)
    monkeypatch.setattr(threading.Thread, "start", refuse)
    code, _, err = cli(name, specs / spec, *flags)
    assert (code, err) == (3, "dlx: stopped, out of memory\n")


def test_a_plugin_is_not_blamed_for_want_of_a_thread(cli, specs, monkeypatch):
    def refuse(*_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr("dlx.shapes.PackingPuzzle.model", refuse)
    assert cli("count", specs / "cube.txt").code == 3
