"""Building plus counting, warm, on one thread: dlx beside miniexact and xcover."""

import argparse
from functools import partial
from statistics import geometric_mean

import miniexact
import xcover
from families import CORE, LARGE, OTHER_SIZES, Problem, queens, word_squares
from measuring import Timing, capped, figure, heading, machine, require_agreement, row

import dlx

ENGINES = ("links", "bits", "memo", "auto")
_ANOTHER_SOLUTION = 10


def count_with_miniexact(problem: Problem) -> int:
    """With the simplest of its three algorithms that can state the problem."""
    if problem.bounds:
        solver = miniexact.miniexacts_m()
    elif any(colors for _, colors in problem.options):
        solver = miniexact.miniexacts_c()
    else:
        solver = miniexact.miniexacts_x()
    ids = {item: solver.primary(item, *problem.bounds.get(item, ())) for item in problem.primary}
    ids |= {item: solver.secondary(item) for item in problem.secondary}
    palette = {c: solver.color(c) for c in {c for _, cs in problem.options for c in cs.values()}}
    for items, colors in problem.options:
        for item in items:
            solver.add(ids[item])
        for item, color in colors.items():
            solver.add(ids[item], palette[color])
        solver.add(0)
    count = 0
    while solver.solve() == _ANOTHER_SOLUTION:
        count += 1
    return count


def count_with_xcover(problem: Problem) -> int:
    options = [[*items, *map(":".join, colors.items())] for items, colors in problem.options]
    is_colored = any(colors for _, colors in problem.options)
    found = xcover.covers(options, problem.primary, problem.secondary, colored=is_colored)
    return sum(1 for _ in found)


def count_with_dlx(problem: Problem, engine: str) -> int:
    return dlx.count(problem.for_dlx(), engine=engine, threads=1)


def warm_up() -> None:
    for problem in (queens(12), word_squares(3, 20)):
        for engine in ENGINES:
            count_with_dlx(problem, engine)
        count_with_miniexact(problem)
        count_with_xcover(problem)


def peers(problem: Problem, cap: float) -> list[Timing]:
    """miniexact's, and xcover's unless there are bounds, which it lacks."""
    counters = [count_with_miniexact] + [count_with_xcover] * (not problem.bounds)
    return [capped(partial(counter, problem), cap) for counter in counters]


def main() -> None:
    groups = {"core": CORE, "large": LARGE, "other": OTHER_SIZES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", nargs="?", choices=groups, default="core")
    parser.add_argument("--only", default="", help="the problems whose names contain this")
    parser.add_argument("--disguise", action="store_true", help="opaque names, shuffled order")
    parser.add_argument("--cap", type=float, default=60, help="seconds for each solver")
    arguments = parser.parse_args()
    print(machine())
    warm_up()
    heading("Problem", "Count", "miniexact", "xcover", *ENGINES, "Peer / auto", "auto / best")
    gains, links_shares = [], []
    for name, make in groups[arguments.group].items():
        if arguments.only not in name:
            continue
        problem = make().disguised() if arguments.disguise else make()
        theirs = peers(problem, arguments.cap)
        ours = [capped(partial(count_with_dlx, problem, each), arguments.cap) for each in ENGINES]
        count = require_agreement(name, (timing.result for timing in theirs + ours))
        peer, (links, *_, auto) = min(theirs, key=lambda timing: timing.seconds), ours
        gains.append(peer.seconds / auto.seconds)
        links_shares.append(links.seconds / peer.seconds)
        gain = "> " * (peer.result is None) + figure(gains[-1]) if auto.result is not None else "-"
        regret = auto.seconds / min(timing.seconds for timing in ours[:-1])
        row(
            name,
            f"{count:,}" if count is not None else "-",
            *[*theirs, "-"][:2],
            *ours,
            gain,
            regret,
        )
    print(
        f"\nPeer / auto: geometric mean {figure(geometric_mean(gains))}, least {figure(min(gains))}"
    )
    print(f"links / peer: at most {figure(max(links_shares))}")


if __name__ == "__main__":
    main()
