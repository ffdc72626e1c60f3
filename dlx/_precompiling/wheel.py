"""Compiling a wheel's kernels, on every core."""

import functools
import gc
from concurrent.futures import ProcessPoolExecutor

from dlx._plugins.hooks import offer_of
from dlx._plugins.registry import resolve
from dlx._precompiling import exercises
from dlx._system.resources import usable_cores
from dlx.jit import for_every_cpu

_MOST_PROCESSES = 8  # each takes some 400 MB


def compile_into(folder: str, sources: tuple[str, ...]) -> None:
    """Each kernel goes under the folder, to the place that it will have in the wheel.

    A source is a plugin, named as in an entry point, or `dlx` for the engines.
    """
    numbers = range(len(_exercises(sources)))
    with ProcessPoolExecutor(min(usable_cores(), _MOST_PROCESSES)) as processes:
        list(processes.map(functools.partial(_run, folder, sources), numbers))


@functools.cache
def _exercises(sources: tuple[str, ...]) -> list[exercises.Exercise]:
    """Each process lists them for itself, since they need not be fit to pickle."""
    offers = [offer_of(resolve(source)) for source in sources if source != "dlx"]
    theirs = exercises.of_puzzles(kind for offer in offers for kind in offer.puzzles)
    return [*theirs, *(exercises.of_engines() if "dlx" in sources else ())]


def _run(folder: str, sources: tuple[str, ...], number: int) -> None:
    gc.set_threshold(200_000, 3, 50)  # numba makes a great many objects, and little garbage
    with for_every_cpu(wheel=folder):
        _exercises(sources)[number].run()
