import io
import os
import signal
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import dlx
from dlx.cli._main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, and its children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


QUICK = (
    "test_",
    "cli/test_commands",
    "cli/test_making",
    "cover/solver/test_promises",
    "cover/model/",
    "cover/solver/test_checkpoints",
    "cover/solver/test_conflicts",
    "cover/solver/test_schedule",
    "cover/test_manners",
    "plugins/test_sudoku",
    "spec/",
)
"""The quick tier: each layer's plainest tests, and the manual's examples, which reach them all."""


def pytest_collection_modifyitems(items):
    for item in items:
        name = item.path.relative_to(Path(__file__).parent).as_posix()
        if name.startswith(QUICK) and name != "test_wheels.py":
            item.add_marker(pytest.mark.quick)


@pytest.fixture(scope="session", autouse=True)
def private_user_folders(tmp_path_factory):
    """No test reads or writes the cache, the learnt words or the colour settings of its user."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_CACHE_HOME", "XDG_DATA_HOME"):
            patch.setenv(name, os.fspath(tmp_path_factory.mktemp(name.lower())))
        for name in ("FORCE_COLOR", "NO_COLOR"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def specs():
    return Path(__file__).parent.parent / "specs"


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command line in this process."""

    def run(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"))
        capsys.readouterr()
        code = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        # Whether a kernel is in the cache yet is no test's business.
        kept = [line for line in err.splitlines(True) if not line.startswith("dlx: compiling")]
        return Result(code, out, "".join(kept))

    return run


@pytest.fixture
def read(tmp_path, caplog):
    """Load a file of this name and content: the puzzle, and all that was said about it."""

    def load(content, name="spec.txt", puzzle=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        caplog.clear()
        return dlx.load(tmp_path / name, puzzle), "\n".join(caplog.messages)

    return load
