"""What the benchmarks share: timing with a cap, and printing tables."""

import argparse
import math
import multiprocessing
import platform
import statistics
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple


class Timing(NamedTuple):
    seconds: float
    result: Any
    """None if it ran into the cap, which `seconds` then is."""

    def __str__(self) -> str:
        return f"{'> ' * (self.result is None)}{figure(self.seconds)}"


def timed(work: Callable[[], Any], enough_seconds: float = 2.0, most_runs: int = 9) -> Timing:
    """The median of as many runs as fit in a little while, and at least one."""
    times: list[float] = []
    while len(times) < most_runs and sum(times) < enough_seconds:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return Timing(statistics.median_low(times), result)


def in_turns(*works: Callable[[], Any], enough_seconds: float = 1.0) -> list[float]:
    """The least CPU time of each, from runs in turn, which is steadier than a median."""
    least, deadline = [math.inf] * len(works), time.perf_counter() + enough_seconds
    while math.inf in least or time.perf_counter() < deadline:
        for index, work in enumerate(works):
            start = time.process_time()
            work()
            least[index] = min(least[index], time.process_time() - start)
    return least


def capped(work: Callable[[], Any], cap: float) -> Timing:
    """`timed` in a forked child, which is as warm as this process, and can be killed."""
    context = multiprocessing.get_context("fork")
    reader, writer = context.Pipe(duplex=False)
    child = context.Process(target=lambda: writer.send(timed(work)))
    child.start()
    writer.close()
    try:
        return reader.recv() if reader.poll(cap + 2) else Timing(cap, None)
    finally:
        child.kill()
        child.join()


def figure(value: float) -> str:
    """Three significant digits."""
    digits = 2 - math.floor(math.log10(value)) if value > 0 else 0
    return f"{round(value, digits):,.{max(digits, 0)}f}"


def heading(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells: object) -> None:
    print(
        "|",
        " | ".join(figure(c) if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def require_agreement(name: str, results: Iterable[Any]) -> Any:
    found = {result for result in results if result is not None}
    if len(found) > 1:
        raise SystemExit(f"{name}: the results differ: {found}")
    return next(iter(found), None)


def chosen_experiment(description: str, *experiments: Callable[[], None]) -> Callable[[], None]:
    """The one that the command line names."""
    by_name = {each.__name__: each for each in experiments}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("experiment", choices=by_name)
    return by_name[parser.parse_args().experiment]


def machine() -> str:
    cpu, info = platform.processor(), Path("/proc/cpuinfo")
    for line in info.read_text().splitlines() if info.exists() else ():
        if line.startswith("model name"):
            cpu = line.partition(":")[2].strip()
    return f"{cpu}, {multiprocessing.cpu_count()} cores, Python {platform.python_version()}"
