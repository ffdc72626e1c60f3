"""Whole processes: beside an import of numpy, on their first run, and beside xcover's.

Run it just after installing dlx from a wheel or a folder, and not as an editable checkout.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import heading, machine, row

SPECS = Path(__file__).parent.parent / "specs"
SOLVE = [sys.executable, "-P", "-m", "dlx", "solve"]
CARRIER = [*SOLVE, str(SPECS / "aircraft_carrier.txt")]
NUMPY = [sys.executable, "-c", "import numpy"]
XCOVER_TRIVIAL = [sys.executable, "-c", "import xcover; print(list(xcover.covers([[1], [2]])))"]
XCOVER_FILE = """
import sys, xcover, xcover.io
print(next(xcover.covers(*xcover.io.read_xcover_from_file(sys.argv[1]))))
"""


def run(command: list[str], cache: Path, allowed: tuple[int, ...] = (0,)) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    _, status, usage = os.wait4(subprocess.Popen(command, env=environment, **quiet).pid, 0)
    if os.waitstatus_to_exitcode(status) not in allowed:
        raise SystemExit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def write_large_file(path: Path, items: int, options: int) -> None:
    """Options of five items near each other, and singles, which always complete a cover."""
    rng = random.Random(0)
    with path.open("w") as file:
        print(*(f"i{item}" for item in range(items)), file=file)
        for _ in range(options - items):
            first = rng.randrange(items - 50)
            print(*(f"i{first + step}" for step in rng.sample(range(50), 5)), file=file)
        file.writelines(f"i{item}\n" for item in range(items))


def first_runs(cache: Path) -> None:
    """The status 1 is for a spec that has no solution."""
    extra = {}
    for spec in sorted(SPECS.iterdir()):
        first, second = (run([*SOLVE, str(spec)], cache, (0, 1))[0] for _ in range(2))
        extra[spec.name] = first - second
    worst = max(extra, key=extra.get)
    print(f"A first run takes at most {extra[worst]:.3f} s more than the second, on {worst}.")


def main() -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        cache, large = Path(folder, "cache"), Path(folder, "large.dlx")
        first_runs(cache)

        def compare(title: str, ours: list[str], theirs: list[str], runs: int) -> tuple[float, ...]:
            pairs = [run(ours, cache) + run(theirs, cache) for _ in range(runs)]
            medians = tuple(map(statistics.median, zip(*pairs, strict=True)))
            row(f"{title}, seconds", medians[0], medians[2], medians[0] / medians[2])
            return medians

        heading("Whole process", "dlx", "import numpy", "dlx / numpy")
        compare("The carrier", CARRIER, NUMPY, 31)
        compare("The same with --json, which runs a kernel", [*CARRIER, "--json"], NUMPY, 31)
        heading("Whole process", "dlx", "xcover", "dlx / xcover")
        compare("First run: the carrier, or a trivial cover", CARRIER, XCOVER_TRIVIAL, 1)
        compare("Later runs", CARRIER, XCOVER_TRIVIAL, 11)
        write_large_file(large, items=2000, options=1_000_000)
        ours, theirs = [*SOLVE, str(large)], [sys.executable, "-c", XCOVER_FILE, str(large)]
        _, our_memory, _, their_memory = compare(
            "A million options, first solution", ours, theirs, 3
        )
        row("The same, peak MB", our_memory, their_memory, our_memory / their_memory)


if __name__ == "__main__":
    main()
