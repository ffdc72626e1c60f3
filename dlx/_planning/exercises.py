"""Small searches that between them call every kernel of the engines."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from dlx import _engines
from dlx._cover.matrix import Matrix
from dlx._cover.parts import Part
from dlx._cover.problem import ExactCover, flatten
from dlx._engines.interface import Can
from dlx._planning.scouts import Scouts
from dlx.limits import Limits

_ITEMS = 300  # enough for a wavefront, and for a count to outgrow its first cache
_STEPS, _STEP = 5, 100_000


def exercises() -> Iterator[tuple[str, Callable[[], object]]]:
    problem = ExactCover(range(_ITEMS))
    for option in range(2 * _ITEMS):
        problem.add([option // 2])
    matrix = flatten(problem).residual(Part())
    yield "reduction", partial(_reduce, matrix)
    yield "refutation", partial(_refute, matrix)
    yield "diagram", partial(_draw, matrix)
    for folder in _engines.FOLDERS:
        yield folder.replace("_", " "), partial(_search, folder, matrix)


def _reduce(matrix: Matrix) -> None:
    from dlx._reasoning.reduction import reduce

    reduce(matrix, math.inf, Limits())


def _refute(matrix: Matrix) -> None:
    from dlx._reasoning.refuting.modular import modular

    list(modular(matrix))


def _draw(matrix: Matrix) -> None:
    from dlx._engines.memo import Memo
    from dlx._engines.memo.diagram import Diagram

    engine, _ = Memo.prepare(matrix, 0, Limits())
    diagram = engine and Diagram.build(engine, 2**_ITEMS, math.inf, Limits())
    assert isinstance(diagram, Diagram)
    diagram.frequencies()
    list(diagram.solutions([0]))


def _search(folder: str, matrix: Matrix) -> None:
    engine, _ = _engines.load(folder).prepare(matrix, 0, Limits())
    assert engine is not None
    walk = Scouts(engine, Part()) if Can.SCOUT in engine.can else engine.walk(Part())
    for _ in range(_STEPS):
        if not walk.done:
            walk.advance(_STEP)
