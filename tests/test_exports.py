"""`dlx` imports its public names only when they are used."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import dlx


def printed_by(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True).strip()


def test_type_checkers_see_the_names_that_programs_get():
    stub = ast.parse(Path(dlx.__file__).with_suffix(".pyi").read_text("utf-8"))
    seen = {(name.name, line.module) for line in stub.body for name in line.names}
    assert {home for _, home in seen} == set(dlx._NAMES)
    assert all({(name, home), ("*", home)} & seen for name, home in dlx._HOMES.items())


def test_every_public_name_is_there():
    names = {}
    exec("from dlx import *", names)
    assert set(names) - {"__builtins__"} == set(dlx.__all__) <= set(dir(dlx))


@pytest.mark.parametrize("name", ["slove", "no.such", "", "__wrapped__"])
def test_other_names_are_not(name):
    assert not hasattr(dlx, name)


def test_importing_dlx_imports_nothing_else():
    code = "import sys; before = set(sys.modules); import dlx; print(*set(sys.modules) - before)"
    assert printed_by(code) == "dlx"


def test_subpackages_need_no_import_of_their_own():
    assert printed_by("import dlx; print(dlx.space.all_paths.__name__)") == "all_paths"
