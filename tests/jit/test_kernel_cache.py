"""The cache of compiled kernels heals unasked. Each run is a process of its own."""

import os
import subprocess
import sys

import pytest

KERNEL = """
import logging
from dlx.jit import Struct, kernel
from elsewhere import settings
from elsewhere.helpers import scaled

class Box(Struct):
    value: int

@kernel
def answer(box: Box) -> int:
    return scaled(box) + settings.OFFSET

logging.basicConfig(level=logging.INFO)
box = Box()
box.value = 6
print(answer(box))
"""
HELPERS = """
from dlx.jit import Struct, inline
from elsewhere.settings import FACTOR

@inline
def scaled(box: Struct) -> int:
    return box.value * FACTOR
"""


# A kernel that takes an array is left to numba, and is stored in another form.
WITH_AN_ARRAY = KERNEL.replace("(box: Box) -> int", "(box: Box, _) -> int").replace(
    "answer(box))", "answer(box, __import__('numpy').zeros(1)))"
)


@pytest.fixture
def run(tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/helpers.py").write_text(HELPERS)

    def run(factor=7, offset=0, before="", source=KERNEL, **variables):
        """The kernel's result, and whether it had to be compiled."""
        (tmp_path / "main.py").write_text(source)
        (tmp_path / "elsewhere/settings.py").write_text(
            f"{before}\nFACTOR, OFFSET = {factor}, {offset}"
        )
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | variables
        command = [sys.executable, "-B", tmp_path / "main.py"]
        ran = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
        return int(ran.stdout), "compiling" in ran.stderr

    return run


@pytest.mark.parametrize("source", [KERNEL, WITH_AN_ARRAY], ids=["object", "numba's"])
def test_a_constant_from_another_file_is_noticed(run, source):
    changes = [{}, {}, {"factor": 8}, {"offset": 1}]
    results = [run(source=source, **change) for change in changes]
    assert results == [(42, True), (42, False), (48, True), (43, True)]


def test_a_stored_kernel_runs_without_numba_or_a_folder_to_write_in(run, tmp_path):
    assert run(NUMBA_CACHE_DIR="") == (42, True)
    assert len(list(tmp_path.glob("__pycache__/*.kernel"))) == 1
    forbid = "import os, sys; sys.modules['numba'] = os.makedirs = None"
    assert run(before=forbid, NUMBA_CACHE_DIR="") == (42, False)


def test_a_damaged_file_is_replaced(run, tmp_path):
    run()
    (file,) = (tmp_path / "cache").rglob("*.kernel")
    whole = file.read_bytes()
    for damaged in (whole[: len(whole) // 2], b"", whole[:-500] + bytes(8) + b"!" + whole[-491:]):
        file.write_bytes(damaged)
        assert run() == (42, True)
    assert run() == (42, False)


def test_a_failed_write_does_not_end_the_run(run):
    full_disk = (
        "import os\ndef fail(_): raise OSError(28, 'No space left on device')\nos.fsync = fail"
    )
    assert [run(before=full_disk), run(), run()] == [(42, True), (42, True), (42, False)]


def test_a_kernel_that_has_no_fingerprint_is_never_stored(run, tmp_path):
    jitable = (
        "from numba.extending import register_jitable\n@register_jitable\ndef extra(): return "
    )
    source = KERNEL.replace("settings.OFFSET", "settings.extra()")
    results = [run(before=f"{jitable}{number}", source=source) for number in (1, 2)]
    assert (results, list(tmp_path.rglob("*.kernel"))) == ([(43, True), (44, True)], [])


def test_a_helper_compiled_before_its_constant_changed_spoils_no_later_run(run):
    """numba keeps the helper as it was, so the second kernel is not what its fingerprint says."""
    earlier = """
@kernel
def earlier(box: Box) -> int:
    return -scaled(box)

if settings.OFFSET == 0 and __import__("os").environ.get("EARLIER"):
    from elsewhere import helpers
    helpers.FACTOR = 100
    earlier(Box())
    helpers.FACTOR = 7

logging.basicConfig"""
    source = KERNEL.replace("logging.basicConfig", earlier)
    run(source=source, EARLIER="1")
    assert run(source=source) == (42, True)
