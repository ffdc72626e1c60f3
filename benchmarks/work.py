"""Calibrating the unit of work, and what each engine is worth to the race."""

import time
from contextlib import suppress
from statistics import geometric_mean, quantiles

from entrants import count_with_dlx, warm_up
from families.catalogue import instances
from measuring import chosen_experiment, heading, machine, row

import dlx
from dlx._cover import engines
from dlx._cover.model.parts import Part
from dlx._cover.model.problem import flatten

RACING = [module for module, choices in engines.MODULES.items() if "auto" in choices]
LEAST_WORK, MOST_WORK = 10**7, 10**8
CAP = 2.0  # seconds for each count


def texts() -> list[str]:
    return [each.text for held in (False, True) for each in instances(held) if each.is_countable]


def calibrate() -> None:
    """An engine whose unit is too long gets more than its share of the time."""
    matrices = [flatten(dlx.ExactCover.from_dlx(text)).rest() for text in texts()]
    heading("Engine", "Problems", "Nanoseconds a unit: lowest tenth", "Median", "Highest tenth")
    for module in RACING:
        kind, paces = engines.load(module), []
        for matrix in filter(kind.promise, matrices):
            if engine := kind.prepare(matrix, 0, dlx.Limits())[0]:
                with suppress(MemoryError):
                    walk, start = engine.walk(Part()), time.process_time()
                    while not walk.done and walk.work < MOST_WORK:
                        walk.advance(LEAST_WORK)
                    if walk.work > LEAST_WORK:
                        paces.append(1e9 * (time.process_time() - start) / walk.work)
        row(module, len(paces), *quantiles(paces, n=10)[::4])


def leave_out() -> None:
    """`auto` without each engine in turn, as a ratio to `auto` with all."""

    def seconds(text: str) -> float:
        start = time.process_time()
        with suppress(dlx.Stopped):
            count_with_dlx(text, timeout=CAP)
        return time.process_time() - start

    with_all = {text: min(seconds(text), seconds(text)) for text in texts()}
    heading("Without", "Geometric mean", "Worst", "Problems that take twice as long")
    for module in RACING:
        choices, engines.MODULES[module] = engines.MODULES[module], ()
        ratios = [seconds(text) / usual for text, usual in with_all.items()]
        engines.MODULES[module] = choices
        row(module, geometric_mean(ratios), max(ratios), sum(ratio > 2 for ratio in ratios))


if __name__ == "__main__":
    experiment = chosen_experiment(__doc__, calibrate, leave_out)
    print(machine())
    warm_up(["auto"])
    experiment()
