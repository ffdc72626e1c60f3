"""A plugin's wheel carries its kernels, by the hook that puts dlx's own into its wheel."""

import os
import subprocess
import sys
import sysconfig
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from dlx.jit._store import every_target

PROJECT = """
[project]
name = "doubling"
version = "1"
entry-points.dlx.doubling = "doubling"

[tool.hatch.build.targets.wheel.hooks.dlx]
"""
PLUGIN = """
import dlx
from dlx.jit import Struct, kernel
from dlx_plugins.missionaries import Missionaries

class Box(Struct):
    value: int

@kernel
def double(box: Box, number: int) -> int:
    return 2 * number

class Doubling(Missionaries):
    name = "doubling"

    @classmethod
    def kernels(cls):
        return [lambda: double(Box(), 1)]

@dlx.hookimpl
def dlx_puzzles():
    return [Doubling]
"""
USE = "import sys; from doubling import *; print(double(Box(), 21), 'numba' in sys.modules)"


@pytest.fixture
def build(tmp_path):
    def build(plugin=PLUGIN, module="doubling/__init__.py", version="standard"):
        """The wheel's name and its kernels. It is unpacked into `site`."""
        (tmp_path / "source" / module).parent.mkdir(parents=True)
        (tmp_path / "source" / module).write_text(plugin)
        (tmp_path / "source/pyproject.toml").write_text(PROJECT)
        builder = WheelBuilder(str(tmp_path / "source"))
        [path] = builder.build(directory=str(tmp_path), versions=[version])
        with zipfile.ZipFile(path) as wheel:
            wheel.extractall(tmp_path / "site")
            return os.path.basename(path), [n for n in wheel.namelist() if n.endswith(".kernel")]

    return build


def use(site):
    run = subprocess.run([sys.executable, "-Bc", USE], cwd=site, capture_output=True, text=True)
    return run.stdout.split() or run.stderr


@pytest.mark.parametrize("module", ["doubling/__init__.py", "doubling.py"])
def test_its_kernels_run_without_numba_until_they_are_edited(build, module, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("NUMBA_BOUNDSCHECK", "1")  # the builder's settings stay out of the wheel
        name, kernels = build(module=module)
    assert len(kernels) == len(every_target())
    assert f"-cp3{sys.version_info.minor}-" in name
    assert sysconfig.get_platform().rpartition("-")[2] in name
    assert use(tmp_path / "site") == ["42", "False"]
    (tmp_path / "site" / module).write_text(PLUGIN.replace("2 * number", "3 * number"))
    assert use(tmp_path / "site") == ["63", "True"]


def test_where_they_cannot_be_compiled_the_wheel_is_built_without(build, tmp_path):
    name, kernels = build(PLUGIN.replace("double(Box(), 1)", "__import__('os').abort()"))
    assert (name.endswith("py3-none-any.whl"), kernels) == (True, [])
    assert use(tmp_path / "site") == ["42", "True"]


def test_an_editable_install_compiles_nothing(build, tmp_path):
    mark = tmp_path / "imported"
    _, kernels = build(f"open({str(mark)!r}, 'w')\n{PLUGIN}", version="editable")
    assert (kernels, mark.exists()) == ([], False)
