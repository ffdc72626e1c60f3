"""The kernels' tests again, in a process where every access to an array is checked."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

RUN = """
import sys, pytest
from kernels import every_kernel
status = pytest.main(["-qx", "-p", "no:cacheprovider", *sys.argv[1:]])
print("\\nNever called:", *(name for name, kernel in every_kernel().items() if not kernel.ready))
sys.exit(status)
"""
FILES = {
    "dlx._": [
        "cover/engines",
        "cover/reasoning/test_presolve.py",
        "cover/reasoning/test_refutations.py",
        "cover/solver/test_questions.py",
        "cover/solver/test_givens.py",
        "geometry/test_taking_apart.py",
    ],
    "dlx.space": ["space/test_space_engines.py"],
    "dlx_plugins": [
        "plugins/balda/test_balda_finder.py",
        "plugins/nonogram/test_nonogram_search.py",
    ],
}


@pytest.mark.parametrize("package", FILES)
def test_every_kernel_stays_within_its_arrays(package):
    command = [sys.executable, "-c", RUN, *FILES[package]]
    environment, tests = os.environ | {"NUMBA_BOUNDSCHECK": "1"}, Path(__file__).parents[1]
    run = subprocess.run(command, cwd=tests, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-3000:]
    idle = run.stdout.rpartition("Never called:")[2].split()
    assert [name for name in idle if name.startswith(package)] == []
    assert all(name.startswith(tuple(FILES)) for name in idle)
