"""The rival that does not search: it looks for weights that refute the problem."""

from dlx._cover.matrix import Matrix
from dlx._cover.parts import Ledger, Part, Solution
from dlx._engines.interface import Can, Engine, Walk, walk_work
from dlx._planning.entry import Entrant, Start
from dlx._planning.policy import Temper
from dlx._planning.rival import Rival, Turn
from dlx._reasoning.refuting.weights import Weighing
from dlx.limits import Limits


class Sceptic(Rival):
    """It withdraws if it finds none. Like a shortcut, it cannot list solutions."""

    def __init__(self, whole: Matrix, start: Start, limits: Limits):
        super().__init__(Entrant(_Weights, whole), start._replace(is_shortcut=True), 1, limits)
        self.refutation: Weighing | None = None

    @property
    def temper(self) -> Temper:
        return Temper.SCEPTICAL

    def ledger(self) -> Ledger:
        return Ledger(0, []) if self.done else self.start.ledger

    def end(self, turn: Turn, wanted_parts: int) -> None:
        super().end(turn, wanted_parts)
        if isinstance(walk := turn.walk, _Weighing):
            self.refutation = walk.refuter.found
            self.has_withdrawn = walk.refuter.is_over and not walk.done

    def _enter(self, turn: Turn, budget: float) -> None:
        engine = _Weights(self.entrant.matrix)
        engine.limits, turn.work = self._limits, -self._guessed_work
        turn.walk, self.engine = engine.walk(Part()), engine

    def _update_forecast(self) -> None:
        pass


class _Weights(Engine):
    name = "refutation"
    method = "weights on the items"
    can = Can(0)
    limits: Limits

    @classmethod
    def entry_work(cls, matrix: Matrix) -> int:
        return 2 * walk_work(matrix)

    def walk(self, part: Part) -> Walk:
        return _Weighing(self.matrix, self.limits)


class _Weighing(Walk):
    def __init__(self, matrix: Matrix, limits: Limits):
        from dlx._reasoning.refuting.refuter import Refuter

        self.part, self.done, self.refuter = Part(), False, Refuter(matrix, limits)
        self.found = self.nodes = self.work = 0

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        self.done, self.work = self.refuter.advance(work).found is not None, self.refuter.work
        return []
