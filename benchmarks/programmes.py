"""`dlx.cheapest` on MPS files beside HiGHS alone, by the clock. Both read the file."""

import argparse
from functools import partial

import highspy
from measuring import heading, machine, require_agreement, row, timed

import dlx


def with_highs(path: str) -> int:
    solver = highspy.Highs()
    for name, value in {"output_flag": False, "parallel": "off", "mip_rel_gap": 0.0}.items():
        solver.setOptionValue(name, value)
    solver.readModel(path)
    solver.run()
    return round(solver.getObjectiveValue())


def with_dlx(path: str, threads: int) -> int:
    return round(dlx.cheapest(dlx.load(path), threads=threads).cost)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", help="their names must end in .mps")
    print(machine())
    heading("File", "Least cost", "HiGHS", "dlx, 1 thread", "dlx, 2 threads")
    for path in parser.parse_args().files:
        ways = partial(with_highs, path), partial(with_dlx, path, 1), partial(with_dlx, path, 2)
        timings = [timed(way) for way in ways]
        row(path, require_agreement(path, [each.result for each in timings]), *timings)


if __name__ == "__main__":
    main()
