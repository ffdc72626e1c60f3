"""Counting the solutions by their totals: a sweep races against a listing of them all."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from dlx._cover import engines
from dlx._cover.solver.job import Job
from dlx._cover.solver.progress import Meter
from dlx._cover.solver.questions.solutions import Listing
from dlx._cover.solver.schedule import Schedule, Task
from dlx._cover.solver.tasks.runner import Start
from dlx._cover.solver.tasks.search import Search


def tally(job: Job, values: Sequence[int], meter: Meter) -> Counter[int]:
    """How many solutions have each sum of their options' values, which may be of any size."""
    # A sweep adds words, so each value is cut into digits whose sums cannot overflow.
    bits = 62 - job.rest.max_depth.bit_length()
    shifts = range(0, max(map(abs, values), default=0).bit_length(), bits)

    def configure(engine: Any) -> None:
        own = [values[option] for option in engine.matrix.option_numbers.tolist()]
        digits = [[_digit(value, shift, bits) for shift in shifts] for value in own]
        engine.tallies = np.array(digits, np.int64).reshape(len(own), len(shifts))

    tasks: list[Task] = [listing := Listing(job, 0)]
    sweeps = job.race([Start()], engine="memo", uses_symmetry=False, configure=configure)
    if engines.can_sweep(job.goal.engine):
        tasks.insert(0, sweeps)
    schedule, counts = Schedule(tasks, job.limits), Counter[int]()
    while not listing.is_over and not sweeps.winner:
        for task, found in schedule.round():
            if task is listing:
                counts.update(sum(map(values.__getitem__, solution)) for solution in found)
        if meter.is_due:
            meter.report(listing.listed, min(sweeps.share_left, listing.race.share_left))
    if listing.is_over:
        job.latest = listing.race
        return counts
    assert isinstance(sweeps.winner, Search)
    counts, job.latest = Counter[int](), sweeps
    for key, count in sweeps.winner.totals.items():
        digits = key[len(key) - len(shifts) :]
        counts[sum(digit << shift for digit, shift in zip(digits, shifts, strict=True))] += count
    return counts


def _digit(value: int, shift: int, bits: int) -> int:
    return (abs(value) >> shift & (1 << bits) - 1) * (1 if value > 0 else -1)
