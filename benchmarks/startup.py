"""Whole processes beside xcover's: warm, cold, and on a file of a million options."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import heading, machine, row

DLX = [sys.executable, "-m", "dlx"]
CARRIER = [*DLX, "solve", str(Path(__file__).parent.parent / "specs/aircraft_carrier.txt")]
XCOVER_TRIVIAL = [sys.executable, "-c", "import xcover; print(list(xcover.covers([[1], [2]])))"]
XCOVER_FILE = """
import sys, xcover, xcover.io
print(next(xcover.covers(*xcover.io.read_xcover_from_file(sys.argv[1]))))
"""


def run(command: list[str], cache: Path) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    _, status, usage = os.wait4(subprocess.Popen(command, env=environment, **quiet).pid, 0)
    if status:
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


def main() -> None:
    print(machine())
    heading("Whole process", "dlx", "xcover", "dlx / xcover")
    with tempfile.TemporaryDirectory() as folder:
        cache, large = Path(folder, "cache"), Path(folder, "large.dlx")

        def compare(title: str, ours: list[str], theirs: list[str], runs: int) -> tuple[float, ...]:
            pairs = [run(ours, cache) + run(theirs, cache) for _ in range(runs)]
            medians = tuple(map(statistics.median, zip(*pairs, strict=True)))
            row(f"{title}, seconds", medians[0], medians[2], medians[0] / medians[2])
            return medians

        compare("First run: the carrier, or a trivial cover", CARRIER, XCOVER_TRIVIAL, 1)
        compare("Later runs", CARRIER, XCOVER_TRIVIAL, 11)
        write_large_file(large, items=2000, options=1_000_000)
        ours, theirs = [*DLX, "solve", str(large)], [sys.executable, "-c", XCOVER_FILE, str(large)]
        run(ours, cache)
        _, our_memory, _, their_memory = compare(
            "A million options, first solution", ours, theirs, 3
        )
        row("The same, peak MB", our_memory, their_memory, our_memory / their_memory)


if __name__ == "__main__":
    main()
