"""Ctrl-C at awkward moments, and a closed pipe as Windows reports it."""

import errno
import io
import os
import signal
import subprocess
import sys

import pytest

from dlx.cli._main import main

posix = pytest.mark.skipif(sys.platform == "win32", reason="it sets a child's signals")

START = """
import runpy, signal, sys

def press():
    signal.raise_signal(signal.SIGINT)

def disguise():  # as a C extension does
    try:
        press()
    except KeyboardInterrupt:
        sys.excepthook(*sys.exc_info())
    raise ImportError("failed to import")

def swallow():
    try:
        press()
    except KeyboardInterrupt:
        pass

class finalise:
    def __del__(self):
        press()

class Finder:
    def find_spec(self, name, *_):
        if name == module:
            sys.meta_path.remove(self)
            globals()[how]()

module, how = sys.argv.pop(1), sys.argv.pop(1)
sys.meta_path.insert(0, Finder())
runpy.run_module("dlx", run_name="__main__")
"""

PLUGIN = """
import atexit, signal, click, dlx

class Finalised:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

@click.command()
def finaliser():
    Finalised()
    print("carried on")

@click.command()
def late():
    atexit.register(signal.raise_signal, signal.SIGINT)

@dlx.hookimpl
def dlx_commands():
    return [finaliser, late]
"""


def ending(*arguments, on_sigint=signal.SIG_DFL):
    run = subprocess.run(
        [sys.executable, *arguments],
        capture_output=True,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, on_sigint),
    )
    return run.returncode, run.stdout, run.stderr


@posix
@pytest.mark.parametrize(
    ("module", "how"),
    [
        ("dlx._system.interrupts", "press"),
        ("click", "press"),
        ("click", "disguise"),
        ("click", "swallow"),
        ("click", "finalise"),
        ("dlx_plugins.soma", "disguise"),
        ("numpy", "disguise"),
        ("dlx.jit", "press"),
    ],
)
def test_ctrl_c_during_an_import(specs, module, how):
    result = ending("-c", START, module, how, "count", specs / "cube.txt")
    assert result == (130, "", "dlx: interrupted\n")


@posix
@pytest.mark.parametrize("command", ["finaliser", "late"])
def test_ctrl_c_where_python_would_only_print_it(tmp_path, command):
    (tmp_path / "awkward.py").write_text(PLUGIN)
    result = ending("-m", "dlx", "--plugin", tmp_path / "awkward.py", command)
    assert result == (130, "", "dlx: interrupted\n")


@posix
def test_a_background_job_still_ignores_ctrl_c():
    status, out, err = ending("-c", START, "click", "press", "--version", on_sigint=signal.SIG_IGN)
    assert (status, out[:4], err) == (0, "dlx ", "")


class Refusing(io.StringIO):
    """A stream on this descriptor, whose `method` fails with EINVAL."""

    def __init__(self, descriptor, method):
        super().__init__()
        self.fileno = lambda: descriptor
        setattr(self, method, refuse)


def refuse(*_):
    raise OSError(errno.EINVAL, "Invalid argument")


@pytest.fixture
def descriptors(tmp_path):
    reader, writer = os.pipe()
    with open(reader), open(writer, "w"), open(tmp_path / "file", "w") as file:
        yield {"pipe": writer, "file": file.fileno()}


@pytest.fixture
def status_on(monkeypatch, cli, specs):
    cli("export", specs / "cube.txt")  # so that nothing is first imported on a false platform

    def run(platform, stdout, *arguments):
        with monkeypatch.context() as patch:
            patch.setattr("dlx.cli._console.sys.platform", platform)
            patch.setattr(sys, "stdout", stdout)
            status = main(list(map(str, arguments)))
            assert sys.stdout is stdout
        return status

    return run


@pytest.mark.parametrize("method", ["write", "flush"])
@pytest.mark.parametrize(
    ("platform", "kind", "status"),
    [("win32", "pipe", 0), ("linux", "pipe", 2)],
)
def test_einval_is_a_closed_pipe_on_windows_alone(
    status_on, descriptors, specs, method, platform, kind, status
):
    for arguments in ["plugins"], ["export", specs / "cube.txt"]:
        assert status_on(platform, Refusing(descriptors[kind], method), *arguments) == status


def test_einval_from_elsewhere_is_still_an_error(status_on, descriptors, monkeypatch):
    monkeypatch.setattr("dlx.cli._plugins.show", refuse)
    assert status_on("win32", Refusing(descriptors["pipe"], "seek"), "plugins") == 2
