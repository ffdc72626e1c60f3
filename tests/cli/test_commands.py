"""The command line's contract: output, JSON and exit status."""

import json
import os
import pty
import signal
import subprocess
import sys
import time

import pytest

import dlx

ENDLESS = "puzzle: polyform\npieces: one-sided pentominoes\nbox: 9x10\n"
DLX = [sys.executable, "-m", "dlx"]


def test_count_prints_the_number_alone(cli, specs):
    assert cli("count", specs / "aircraft_carrier.txt") == (0, "2\n", "")
    assert cli("count", specs / "w_wall.txt")[:2] == (0, "0\n")
    assert cli("count", specs / "cube.txt", "--limit", 7).out == "7\n"


def test_solve_draws_without_colour_in_a_pipe(cli, specs):
    code, out, err = cli("solve", specs / "aircraft_carrier.txt")
    assert (code, err) == (0, "")
    assert set("VLTZABP") <= set(out.split())
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("arguments", "code", "expected"),
    [
        ("solve tunnel.txt", 0, ("solved", 1, False)),
        ("solve tunnel.txt --all", 0, ("solved", 52, True)),
        ("solve tunnel.txt --limit 60 --distinct", 0, ("solved", 13, True)),
        ("solve w_wall.txt", 1, ("impossible", 0, True)),
        ("count w_wall.txt", 0, ("impossible", 0, True)),
        ("count tunnel.txt --engine memo", 0, ("solved", 52, True)),
        ("count cube.txt --limit 2000", 0, ("solved", 2000, False)),
        ("count cube.txt --timeout 0", 3, ("stopped", 0, False)),
    ],
)
def test_json(cli, specs, arguments, code, expected):
    command, spec, *flags = arguments.split()
    run = cli(command, specs / spec, "--json", *flags)
    result = json.loads(run.out)
    assert (run.code, result["status"], result["count"], result["complete"]) == (code, *expected)
    assert {"puzzle", "engine", "seconds"} <= result.keys()
    assert len(result.get("solutions", ())) == result["count"] * (command == "solve")


def test_a_timeout_prints_no_number_that_could_pass_for_the_count(cli):
    code, out, err = cli("count", "-", "--timeout", 0.3, stdin=ENDLESS)
    assert (code, out) == (3, "")
    assert "stopped, out of time" in err


def test_stats(cli, specs):
    err = cli("count", specs / "cube.txt", "--stats", "--engine", "links").err
    assert "items 34, options 688, nodes " in err
    assert "engine links" in err


def test_every_shipped_spec_is_answered(cli, specs):
    codes = {spec.name: cli("solve", spec).code for spec in specs.iterdir()}
    impossible = {"w_wall.txt": 1, "mutilated_chessboard.txt": 1}
    assert {name: code for name, code in codes.items() if code} == impossible


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve nothing.txt", "nothing.txt: cannot read it: no such file"),
        ("solve .", "this is a folder"),
        ("solve cube.txt --all --limit 2", "not both"),
        ("solve cube.txt -o picture.bmp", "cannot tell which kind of picture"),
        ("solve cube.txt -o nowhere/picture.svg", "there is no such folder"),
        ("solve cube.txt --timeout nan", "number of seconds"),
        ("solve missionaries.txt --engine links", "this is a state space"),
        ("count cube.txt --checkpoint nowhere/state", "cannot write it"),
        ("export missionaries.txt", "has no DLX text"),
        ("estimate missionaries.txt", "only exact-cover problems"),
        ("plugins sama", "did you mean 'soma'?"),
    ],
)
def test_bad_requests(cli, specs, monkeypatch, arguments, message):
    monkeypatch.chdir(specs)
    code, out, err = cli(*arguments.split())
    assert (code, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(("ending", "start"), [("svg", b"<"), ("png", b"\x89PNG"), ("html", b"<!")])
def test_pictures(cli, specs, tmp_path, ending, start):
    path = tmp_path / f"carrier.{ending}"
    assert cli("solve", specs / "aircraft_carrier.txt", "--all", "-o", path).code == 0
    assert path.read_bytes().startswith(start)


def test_a_title_stays_text(cli, tmp_path):
    spec = "puzzle: pentomino\ntitle: <script>[red]\x1b[2J\nsize: 1x5"
    assert "<script>[red]\\x1b[2J" in cli("solve", "-", "-o", tmp_path / "a.html", stdin=spec).out
    assert "<script>[red]" not in (tmp_path / "a.html").read_text()


def test_help_and_version_import_no_numba():
    for flag, text in [("--help", "pentomino"), ("--version", dlx.__version__)]:
        command = [sys.executable, "-X", "importtime", "-m", "dlx", flag]
        run = subprocess.run(command, capture_output=True, text=True)
        assert text in run.stdout
        assert "click" in run.stderr
        assert "numba" not in run.stderr


def test_a_closed_pipe_ends_quietly(specs):
    command = [*DLX, "solve", specs / "cube.txt", "--all"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 0


def test_a_terminal_that_is_not_utf8(specs):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    run = subprocess.run([*DLX, "solve", specs / "igra.txt"], env=environment, capture_output=True)
    assert (run.returncode, run.stdout.isascii(), run.stdout.count(b"= 42")) == (0, True, 4)
    assert b"show as ?" in run.stderr


def test_a_terminal_gets_a_bar_and_ctrl_c_reports_and_saves(tmp_path):
    (tmp_path / "spec.txt").write_text(ENDLESS)
    command = [*DLX, "count", "spec.txt", "--json", "--checkpoint", "state.json"]
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        env=os.environ | {"TERM": "xterm"},
        stdout=subprocess.PIPE,
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown, deadline = b"", time.monotonic() + 300
        while b"solutions, " not in shown and time.monotonic() < deadline:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.stdout.read())
    os.close(screen)
    assert b"%" in shown
    assert (process.returncode, result["status"], result["complete"]) == (130, "stopped", False)
    assert int(json.loads((tmp_path / "state.json").read_text())["total"], 16) <= result["count"]
