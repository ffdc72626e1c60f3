"""A SIMULATION of one large count on many workers, from the measured times of its subtasks."""

import argparse
import heapq
import logging
import random
import statistics
import time
from collections import deque
from functools import partial
from pathlib import Path

from distributed import Client, LocalCluster
from measuring import figure, heading, machine, row, timed

import dlx
from dlx._cover.solver import tuning
from dlx._cover.solver.cluster import task_seconds
from dlx._cover.solver.job import Job
from dlx._cover.solver.tasks.runner import Goal, Start

SPEC = Path(__file__).parent.parent / "specs/one_sided_9x10.txt"


def subtask_seconds(budget: float) -> tuple[list[float], int]:
    """The times of the first subtasks, which are in random order, and how many there are."""
    puzzle = dlx.load(SPEC)
    race = Job(puzzle.model(), None, Goal("bits", 1, dlx.Limits())).race([Start()])
    while not (leader := race.field.leader) or len(leader.ledger().parts) < tuning.PIECES[1] // 2:
        race.advance()
    engine, parts, times = leader.engine, leader.ledger().parts, []
    while sum(times) < budget and len(times) < len(parts):
        began = time.perf_counter()
        engine.walk(parts[~len(times)]).advance(2**62)
        times.append(time.perf_counter() - began)
    return times, len(parts)


def dask_seconds_a_task() -> float:
    """What the client, the scheduler and a worker together spend on an empty task."""
    local = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    with LocalCluster(n_workers=1, threads_per_worker=1, **local) as farm, Client(farm) as client:
        submit = partial(client.submit, abs, pure=False)
        return timed(lambda: [task.result() for task in [*map(submit, range(200))]]).seconds / 200


def simulate(subtasks: list[float], workers: int, overhead: float, resplit: bool) -> float:
    """Results are handled one at a time. A task that is cut short leaves two equal halves."""
    queue, running, now = deque(subtasks), [], 0.0
    while queue or running:
        while queue and len(running) < workers:
            work = queue.popleft()
            done = min(work, task_seconds(workers, is_last=not queue)) if resplit else work
            heapq.heappush(running, (now + done, work - done))
        ended, left = heapq.heappop(running)
        now = max(now, ended) + overhead
        if left > 0:
            queue += [left / 2] * 2 if len(queue) < workers else [left]
    return now


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120, help="for measuring subtasks")
    print(machine())
    measured, count = subtask_seconds(parser.parse_args().seconds)
    overhead = dask_seconds_a_task()
    print(
        f"Measured {len(measured)} of {count:,} subtasks: "
        f"median {figure(statistics.median(measured))} s, "
        f"longest {figure(max(measured))} s. Dask takes {figure(1000 * overhead)} ms a task."
    )
    subtasks = random.Random(0).choices(measured, k=count)
    heading("Workers", "Simulated seconds", "Gain", "Gain if subtasks were never split again")
    for workers in (1, 8, 64, 1024):
        split, whole = (simulate(subtasks, workers, overhead, resplit) for resplit in (True, False))
        row(f"{workers:,}", split, sum(subtasks) / split, sum(subtasks) / whole)


if __name__ == "__main__":
    main()
