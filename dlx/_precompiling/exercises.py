"""Small searches that between them call every kernel, and running them for a wheel."""

import functools
import gc
import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from typing import NamedTuple

from dlx._cover import engines
from dlx._cover.engines import tabu
from dlx._cover.engines.incremental import Incremental
from dlx._cover.engines.interface import Can
from dlx._cover.engines.restarts import Restarts
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Part
from dlx._cover.model.problem import ExactCover, flatten
from dlx._cover.reasoning.presolve import reduce
from dlx._cover.reasoning.refuting.modular import modular
from dlx._geometry.apart import take_apart
from dlx._plugins.hooks import offer_of
from dlx._plugins.registry import resolve
from dlx._system.resources import usable_cores
from dlx.api import count
from dlx.errors import blamed_on
from dlx.jit import for_every_cpu
from dlx.limits import Limits
from dlx.puzzle import Puzzle
from dlx.shapes import CUBE, Packing, PackingPuzzle, Piece
from dlx.space import Compiled

_ITEMS = 300  # enough for a wavefront, and for a count to outgrow its first limb
_STEPS, _STEP = 5, 100_000
_WITHOUT_KERNELS = ("sat", "reference")

_MOST_PROCESSES = 8  # each takes some 400 MB


class Exercise(NamedTuple):
    name: str
    run: Callable[[], object]


def of_puzzles(kinds: Iterable[type[Puzzle]]) -> Iterator[Exercise]:
    for kind in kinds:
        with blamed_on(kind.name, "kernels"):
            jobs = list(kind.kernels())
        yield from (Exercise(kind.name, partial(_run, kind.name, job)) for job in jobs)


def of_engines() -> Iterator[Exercise]:
    problem = ExactCover(range(_ITEMS), ["colour"])
    for option in range(2 * _ITEMS):
        problem.add([option // 2], colors={"colour": option} if option < 2 else None)
    matrix = flatten(problem).residual(Part())
    for module in engines.MODULES:
        if module not in _WITHOUT_KERNELS:
            yield Exercise(module.replace("_", " "), partial(_search, module, matrix))
    yield Exercise("presolve", partial(reduce, matrix, math.inf, Limits()))
    yield Exercise("diagram", partial(_draw, matrix))
    yield Exercise("local search", lambda: tabu.search(tabu.Tabu(matrix, 0), _STEP))
    yield Exercise("state spaces", _search_a_space)
    yield Exercise("refutation", lambda: list(modular(matrix.linear())))
    yield Exercise("assumptions", lambda: Incremental(matrix, matrix.height).first(1, []))
    yield Exercise("taking apart", _take_apart)
    yield Exercise("small problems", partial(count, ExactCover()))


def _run(name: str, job: Callable[[], object]) -> None:
    with blamed_on(name, "kernels"):
        job()


def _search_a_space() -> None:
    def moves(number: int) -> Iterator[tuple[int, int]]:
        yield 0, number + 1

    for engine in "bfs", "ida":
        count(Compiled(0, moves, lambda number: number == 2), engine=engine)


def _take_apart() -> None:
    puzzle = type("Caged", (PackingPuzzle,), {"name": "caged", "parse": None})()
    walls = {*product(range(3), repeat=3)} - {(1, 1, 1)}
    puzzle.packing = Packing([(1, 1, 1)], [Piece("cube", [(0, 0, 0)])], box=walls)
    count(puzzle, apart=True)
    take_apart({"cube": [(1, 1, 1)], "walls": walls}, CUBE, Limits())


def _draw(matrix: Matrix) -> None:
    engine, _ = engines.sweeps()[0].prepare(matrix, 0, Limits())
    sweep = engine.draw()
    while not sweep.done:
        sweep.advance(_STEP)
    diagram = sweep.diagram(Limits())
    diagram.frequencies(2**_ITEMS)
    next(diagram.solutions(2**_ITEMS, [0]))
    next(diagram.by_cost(matrix.option_numbers.astype("int64")))


def _search(module: str, matrix: Matrix) -> None:
    engine, _ = engines.load(module).prepare(matrix, 0, Limits())
    assert engine is not None
    walk = Restarts(engine, Part()) if Can.RESTART in engine.can else engine.walk(Part())
    for _ in range(_STEPS):
        if not walk.done:
            walk.advance(_STEP)


def compile_into(folder: str, sources: tuple[str, ...]) -> None:
    """Each kernel goes under the folder, to the place that it will have in the wheel.

    A source is a plugin, named as in an entry point, or `dlx` for the engines.
    """
    numbers = range(len(_exercises(sources)))
    with ProcessPoolExecutor(min(usable_cores(), _MOST_PROCESSES)) as processes:
        list(processes.map(functools.partial(_run_for_wheel, folder, sources), numbers))


@functools.cache
def _exercises(sources: tuple[str, ...]) -> list[Exercise]:
    """Each process lists them for itself, since they need not be fit to pickle."""
    offers = [offer_of(resolve(source)) for source in sources if source != "dlx"]
    theirs = of_puzzles(kind for offer in offers for kind in offer.puzzles)
    return [*theirs, *(of_engines() if "dlx" in sources else ())]


def _run_for_wheel(folder: str, sources: tuple[str, ...], number: int) -> None:
    gc.set_threshold(200_000, 3, 50)  # numba makes a great many objects, and little garbage
    with for_every_cpu(wheel=folder):
        _exercises(sources)[number].run()
