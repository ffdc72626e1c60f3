"""What looking for symmetry and for a refutation costs, where there is none to find."""

import time
from collections import Counter
from contextlib import suppress
from statistics import mean

from entrants import warm_up
from families.catalogue import instances
from measuring import heading, machine, row

import dlx
from dlx._planning.refuting import Sceptic
from dlx._planning.rival import Rival
from dlx._planning.shortcuts import Folder

CAP = 1.5  # seconds for each search

seconds = Counter()
play = Rival.play


def timed_play(rival: Rival, *arguments) -> None:
    start = time.process_time()
    play(rival, *arguments)
    seconds[type(rival)] += time.process_time() - start
    if isinstance(rival, Folder) and rival._folding.root_order > 1:
        seconds["is symmetric"] = 1


def shares(ask, problem: dlx.ExactCover) -> dict[str, float]:
    seconds.clear()
    start, answer = time.process_time(), True
    with suppress(dlx.Stopped):
        answer = ask(problem, threads=1, timeout=CAP)
    spent = time.process_time() - start
    found = {"a refutation": seconds[Sceptic] / spent} if answer else {}
    return found | ({} if seconds["is symmetric"] else {"symmetry": seconds[Folder] / spent})


def main() -> None:
    print(machine())
    warm_up(["auto"])
    Rival.play = timed_play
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
