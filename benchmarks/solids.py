"""Taking apart on one thread, beside the time and the solutions that BurrTools' files record."""

import argparse
import gzip
from functools import partial
from pathlib import Path

from measuring import heading, machine, require_agreement, row, timed

import dlx


def recorded(path: Path) -> dict[str, str]:
    data = path.read_bytes()
    root, _ = dlx.read_xml((gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data).decode())
    return next(root.iter("problem")).attrib


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="solved files, each of one problem")
    print(machine())
    heading("File", "Assemblies", "Solutions", "dlx", "Recorded", "Microseconds an assembly")
    for path in parser.parse_args().files:
        count = partial(dlx.count, dlx.load(path), distinct=True, threads=1)
        ours, theirs, assemblies = timed(partial(count, apart=True)), recorded(path), count()
        solutions = require_agreement(path.name, [ours.result, int(theirs["solutions"])])
        each = 1e6 * ours.seconds / assemblies
        row(path.stem, f"{assemblies:,}", solutions, ours, theirs["time"], each)


if __name__ == "__main__":
    main()
