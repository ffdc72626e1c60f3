"""The kernels that a wheel holds, beside the same ones compiled for this very CPU."""

import multiprocessing
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from families.catalogue import instances
from llvmlite import binding
from measuring import heading, machine, row

import dlx
from dlx.jit import _kernels

SPECS = Path(__file__).parent.parent / "specs"
COVERS = {
    "roster-8-7-4-3": ["links", "bits", "sparse"],
    "set_partition-40-480-5-1": ["links", "memo", "sparse"],
    "sudoku-5-324-3": ["links", "bits"],
    "transversals-12-2": ["memo", "sparse"],
}
REPEATED = {"pentomino_6x10.txt": 1, "nonogram_hard.non": 10, "balda.txt": 100}
ROUNDS, RUNS = 3, 3


def searches() -> Iterator[tuple[str, Callable[[], object]]]:
    for instance in (*instances(held_back=False), *instances(held_back=True)):
        for engine in COVERS.get(instance.name, ()):
            problem = dlx.ExactCover.from_dlx(instance.text)
            yield f"{instance.name}, {engine}", partial(count, problem, 1, engine)
    for name, times in REPEATED.items():
        yield name, partial(count, dlx.load(SPECS / name), times, "auto")


def count(problem: object, times: int, engine: str) -> None:
    for _ in range(times):
        dlx.count(problem, engine=engine, threads=1)


def seconds(search: Callable[[], object]) -> float:
    start = time.process_time()
    search()
    return time.process_time() - start


def timed(is_tuned: bool) -> dict[str, float]:
    """It takes a process of its own, since a kernel is loaded only once."""
    if is_tuned:
        cpu, features = binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
        target = _kernels.host()._replace(name=f"tuned-{cpu}", cpu=cpu, features=features)
        _kernels.host = lambda: target
    return {name: min(seconds(search) for _ in range(RUNS)) for name, search in searches()}


def main() -> None:
    print(machine())
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        rounds = pool.map(timed, [False, True] * ROUNDS, chunksize=1)
    heading("Count", _kernels.host().name, "This CPU", "Ratio")
    for name in rounds[0]:
        shipped, tuned = (min(each[name] for each in rounds[start::2]) for start in (0, 1))
        row(name, shipped, tuned, shipped / tuned)


if __name__ == "__main__":
    main()
