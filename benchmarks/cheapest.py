"""`dlx.cheapest` beside HiGHS's integer programming, in CPU seconds on one thread."""

import argparse
import os
import time
from statistics import geometric_mean

import highspy
import numpy as np
from families import Problem, costs
from measuring import Timing, figure, heading, machine, require_agreement, row

import dlx

GROUPS = {
    "small": [
        (costs.partitioning, 30, 1500, 2, 5, 1),
        (costs.partitioning, 30, 800, 3, 6, 1),
        (costs.partitioning, 40, 400, 3, 6, 1),
        (costs.partitioning, 45, 1200, 2, 5, 3),
        (costs.partitioning, 50, 600, 2, 6, 1),
        (costs.partitioning, 60, 400, 2, 5, 2),
        (costs.planted, 30, 500, 3, 6, 1),
        (costs.planted, 40, 1000, 2, 5, 1),
        (costs.planted, 60, 1500, 1, 4, 1),
    ],
    "large": [
        (costs.partitioning, 200, 3000, 1, 3, 1),
        (costs.partitioning, 1000, 5000, 2, 2, 1),
        (costs.partitioning, 1000, 49_000, 2, 2, 1),
        (costs.planted, 300, 10_000, 1, 3, 1),
        (costs.intervals, 1000, 50_000, 1),
        (costs.pairings, 50, 600, 1),
    ],
    "packings": [
        (costs.tiling, 3, 30, 30, 1),
        (costs.tiling, 4, 10, 10, 1),
        (costs.tiling, 2, 60, 60, 1),
        (costs.most_pieces, "T", 8),
        (costs.most_pieces, "T", 10),
        (costs.most_pieces, "X", 14),
        (costs.wishes, 10, 28, 5, 1),
    ],
}


def with_highs(problem: Problem, prices: list[int], cap: float) -> int | None:
    rows = {item: row for row, item in enumerate(problem.primary + problem.secondary)}
    spans = [problem.bounds.get(item, (1, 1)) for item in problem.primary]
    low, high = np.array(spans + [(0, 1)] * len(problem.secondary), float).T.copy()
    entries = [rows[item] for each in problem.options for item in each.items]
    starts = np.cumsum([0, *(len(each.items) for each in problem.options)])[:-1]
    solver, ones = highspy.Highs(), np.ones(len(prices))
    settings = {"output_flag": False, "parallel": "off", "mip_rel_gap": 0.0, "time_limit": cap}
    for name, value in settings.items():
        solver.setOptionValue(name, value)
    sizes = len(prices), len(rows), len(entries), 1, 1, 0.0
    solver.passModel(
        *sizes, prices, 0 * ones, ones, low, high, starts, entries, [1] * len(entries), ones
    )
    solver.run()
    is_optimal = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return round(solver.getObjectiveValue()) if is_optimal else None


def with_dlx(problem: Problem, prices: list[int], cap: float) -> int | None:
    cover = dlx.ExactCover(problem.primary, problem.secondary, problem.bounds)
    for each, cost in zip(problem.options, prices, strict=True):
        cover.add(each.items, cost=cost)
    try:
        return dlx.cheapest(cover, threads=1, timeout=cap).cost
    except dlx.Stopped:
        return None


def cpu_seconds() -> float:
    """dlx runs HiGHS in a child process, which this counts too."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def cpu_timed(solve, *arguments) -> Timing:
    start = cpu_seconds()
    result = solve(*arguments)
    return Timing(cpu_seconds() - start, result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", choices=GROUPS)
    parser.add_argument("--cap", type=float, default=20.0, help="seconds for each solver")
    arguments = parser.parse_args()
    print(machine())
    with_dlx(*costs.most_pieces("T", 9), 1)
    heading("Problem", "Least cost", "dlx", "HiGHS", "HiGHS / dlx")
    gains = []
    for family, *sizes in GROUPS[arguments.group]:
        name, priced = "-".join(map(str, (family.__name__, *sizes))), family(*sizes)
        ours, theirs = (cpu_timed(way, *priced, arguments.cap) for way in (with_dlx, with_highs))
        cost = require_agreement(name, [ours.result, theirs.result])
        gains.append(theirs.seconds / ours.seconds)
        row(name, cost, ours, theirs, theirs._replace(seconds=gains[-1]))
    print(f"\nGeometric mean {figure(geometric_mean(gains))}, least {figure(min(gains))}")


if __name__ == "__main__":
    main()
