"""What looking for symmetry and for a refutation costs, where there is none to find."""

import time
from collections import Counter
from contextlib import suppress
from statistics import mean

from entrants import warm_up
from families.catalogue import instances
from measuring import heading, machine, row

import dlx
from dlx._cover.solver.tasks.runner import Refutation
from dlx._cover.solver.tasks.symmetry import Symmetry

CAP = 1.5  # seconds for each search

seconds = Counter()
take_turn = dlx.Schedule.take_turn


def timed_turn(schedule: dlx.Schedule, task: dlx.Task, work: int) -> None:
    start = time.process_time()
    take_turn(schedule, task, work)
    seconds[type(task)] += time.process_time() - start
    if isinstance(task, Symmetry) and task._folding.root_order > 1:
        seconds["is symmetric"] = 1


def shares(ask, problem: dlx.ExactCover) -> dict[str, float]:
    seconds.clear()
    start, answer = time.process_time(), True
    with suppress(dlx.Stopped):
        answer = ask(problem, threads=1, timeout=CAP)
    spent = time.process_time() - start
    found = {"a refutation": seconds[Refutation] / spent} if answer else {}
    return found | ({} if seconds["is symmetric"] else {"symmetry": seconds[Symmetry] / spent})


def main() -> None:
    print(machine())
    warm_up(["auto"])
    dlx.Schedule.take_turn = timed_turn
    heading("Question", "Looking for", "Problems", "Mean share of the time", "Most")
    for ask in (dlx.count, dlx.solve):
        chosen = [*instances(held_back=False), *instances(held_back=True)]
        texts = [each.text for each in chosen if each.is_countable or ask is dlx.solve]
        results = [shares(ask, dlx.ExactCover.from_dlx(text)) for text in texts]
        for sought in ("symmetry", "a refutation"):
            parts = [each[sought] for each in results if sought in each]
            row(ask.__name__, sought, len(parts), f"{mean(parts):.2%}", f"{max(parts):.1%}")


if __name__ == "__main__":
    main()
