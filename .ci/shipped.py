"""Run an installed wheel's kernels, and check their answers against known ones."""

import argparse
import subprocess
import sys
from pathlib import Path

import dlx
from dlx._precompiling.exercises import of_engines, of_puzzles
from dlx.jit._store import host
from dlx_plugins.balda import Balda
from dlx_plugins.nonogram import Nonogram

SPECS = Path(__file__).parent.parent / "specs"
COUNTS = {"aircraft_carrier.txt": 2, "cube.txt": 11_520, "nonogram_hard.non": 1}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--target", help="the kernels that this CPU must choose")
parser.add_argument("--every-spec", action="store_true")
options = parser.parse_args()

assert options.target in (None, host().name), host()
for _, run in [*of_engines(), *of_puzzles([Balda, Nonogram])]:
    run()
for name, count in COUNTS.items():
    assert dlx.count(dlx.load(SPECS / name)) == count, name
cube = dlx.load(SPECS / "cube.txt")
for engine in "links", "bits", "sparse", "memo", "components":
    assert dlx.count(cube, engine=engine) == 11_520, engine
assert dlx.count(cube, distinct=True) == 240
for spec in sorted(SPECS.iterdir()) if options.every_spec else ():
    command = [sys.executable, "-m", "dlx", "solve", spec]
    solved = subprocess.run(command, capture_output=True, text=True)
    assert solved.returncode in (0, 1), f"{spec.name}: {solved.stderr}"
assert "numba" not in sys.modules
print(f"The kernels for {host().name} are right.")
