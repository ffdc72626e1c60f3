"""The rival that does not search: it looks for weights that refute the problem."""

from dlx._cover.engines.interface import Can, Engine, Walk, walk_work
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Ledger, Part, Solution
from dlx._cover.reasoning.refuting.refuter import Refuter
from dlx._planning.entry import Entrant, Start
from dlx._planning.policy import Temper
from dlx._planning.rival import Rival, Turn
from dlx.limits import Limits


class Sceptic(Rival):
    """It withdraws if it finds none. Like a shortcut, it cannot list solutions."""

    def __init__(self, refuter: Refuter, start: Start, limits: Limits):
        entrant = Entrant(_Weights, refuter.matrix)
        super().__init__(entrant, start._replace(is_shortcut=True), 1, limits)
        self._refuter = refuter

    @property
    def temper(self) -> Temper:
        return Temper.SCEPTICAL

    def ledger(self) -> Ledger:
        return Ledger(0, []) if self.done else self.start.ledger

    def end(self, turn: Turn, wanted_parts: int) -> None:
        super().end(turn, wanted_parts)
        self.has_withdrawn = self._refuter.is_over and self._refuter.found is None

    def _enter(self, turn: Turn, budget: float) -> None:
        engine, turn.work = _Weights(self._refuter), -self._guessed_work
        turn.walk, self.engine = engine.walk(Part()), engine

    def _update_forecast(self) -> None:
        pass


class _Weights(Engine):
    name = "refutation"
    method = "weights on the items"
    can = Can(0)

    def __init__(self, refuter: Refuter):
        super().__init__(refuter.matrix)
        self._refuter = refuter

    @classmethod
    def entry_work(cls, matrix: Matrix) -> int:
        return 2 * walk_work(matrix)

    def walk(self, part: Part) -> Walk:
        return _Weighing(self._refuter)


class _Weighing(Walk):
    def __init__(self, refuter: Refuter):
        self.part, self.done, self._refuter = Part(), False, refuter
        self.found = self.nodes = self.work = 0

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        before = self._refuter.work
        self.done = self._refuter.advance(work).found is not None
        self.work += self._refuter.work - before
        return []
