"""Threads, Dask workers, the cost of progress reports, and the accuracy of estimates."""

import logging
import multiprocessing
from functools import partial

from families.classics import CORE, LARGE, WITH_A_SQUARE, langford, packing, queens
from measuring import chosen_experiment, heading, machine, require_agreement, row, timed

import dlx

SEARCHES = {
    "15 queens": lambda: queens(15),
    "pentominoes and a square 8x8": lambda: packing(WITH_A_SQUARE, 8, 8),
    "Y pentominoes 15x15": LARGE["Y pentominoes 15x15"],
}
ROUNDS = 2
count_blindly = partial(dlx.count, symmetries=[])


def side_by_side(work) -> None:
    """Two whole searches in two processes: how much a second core can give on this machine."""
    twin = multiprocessing.get_context("fork").Process(target=work)
    twin.start()
    work()
    twin.join()


def threads() -> None:
    heading("Problem", "1 thread", "2 threads", "Gain", "The machine's own", "With progress")
    for name in SEARCHES:
        count = partial(count_blindly, SEARCHES[name]().for_dlx())
        alone, both = partial(count, threads=1), partial(count, threads=2)
        ways = alone, both, partial(side_by_side, alone), partial(both, progress=lambda _: None)
        rounds = [[timed(way, most_runs=1) for way in ways] for _ in range(ROUNDS)]
        require_agreement(name, (timing.result for each in rounds for timing in each))
        one, two, pair, watched = (min(t.seconds for t in way) for way in zip(*rounds, strict=True))
        row(name, one, two, one / two, 2 * one / pair, watched)


def estimates() -> None:
    heading("Problem", "Count", "Estimated", "Seconds", "Estimated", "Estimated / real time")
    for name, make in SEARCHES.items():
        problem = make().for_dlx()
        guess, real = (
            dlx.estimate(problem, threads=1, symmetries=[]),
            timed(partial(count_blindly, problem, threads=1)),
        )
        solutions = "unknown" if guess.solutions is None else f"{guess.solutions:.3g}"
        row(
            name, f"{real.result:.3g}", solutions, real, guess.seconds, guess.seconds / real.seconds
        )


def cluster() -> None:
    from distributed import Client, LocalCluster

    problem, timings = langford(15).for_dlx(), []
    local = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    for workers in (1, 2):
        with (
            LocalCluster(n_workers=workers, threads_per_worker=1, **local) as farm,
            Client(farm) as client,
        ):
            count_blindly(queens(14).for_dlx(), cluster=client)
            timings.append(timed(partial(count_blindly, problem, cluster=client)))
    require_agreement("Langford 15", (timing.result for timing in timings))
    heading("Problem", "1 worker", "2 workers", "Gain")
    row("Langford 15", *timings, timings[0].seconds / timings[1].seconds)


def main() -> None:
    experiment = chosen_experiment(__doc__, threads, estimates, cluster)
    print(machine())
    for engine in ("links", "memo", "auto"):
        dlx.count(CORE["Soma cube"]().for_dlx(), engine=engine)
    dlx.count(queens(13).for_dlx())
    experiment()


if __name__ == "__main__":
    main()
