"""What both sweeps share: choosing an order, and the questions that a sweep can answer."""

from abc import abstractmethod
from itertools import chain
from typing import Self, TypeVar

import numpy as np

from dlx._cover.engines.interface import Can, Engine, Walk, walk_work
from dlx._cover.engines.limbs import LIMB
from dlx._cover.engines.sweep.walk import DrawingSweep, Plan, Sweep
from dlx._cover.model.matrix import Ints, Matrix
from dlx._cover.model.parts import Layer, Part
from dlx._cover.reasoning.orders import bulk, frontier_widths, orders_of
from dlx.errors import SpecError
from dlx.limits import Limits, Memory

Kind = TypeVar("Kind", bound=Sweep)

_RULES, _LAST_RULE = ("file", "spectral", "fewest neighbours"), "Sloan"


class Sweeping(Engine):
    name = "memo"
    can = Can.COUNT | Can.RESUME | Can.SWEEP

    def __init__(self, matrix: Matrix, memory: Memory, order: Ints):
        super().__init__(matrix, memory)
        self.order, self._tried = order, [order]
        self.tallies: Ints = np.zeros((matrix.height, 0), np.int64)
        """By option: numbers to add up. Solutions with different sums are counted apart."""

    @classmethod
    @abstractmethod
    def plan(cls, matrix: Matrix, order: Ints, tallies: Ints) -> Plan | None:
        """None if the states would be too large."""

    @classmethod
    def entry_work(cls, matrix: Matrix) -> int:
        return 2 * walk_work(matrix)

    @classmethod
    def prepare(cls, matrix: Matrix, budget: float, limits: Limits) -> tuple[Self | None, int]:
        ranked, work = _ranked_orders(matrix)
        return cls(matrix, limits.memory, ranked[0]), work

    def another_way(self, budget: float, limits: Limits) -> tuple[Engine | None, int]:
        """Only a trial can judge an order, so each gets one in turn."""
        ranked, work = _ranked_orders(self.matrix)
        for order in chain(ranked, orders_of(self.matrix).distinct(_LAST_RULE)):
            if not any(np.array_equal(order, each) for each in self._tried):
                engine = type(self)(self.matrix, self.memory, order)
                engine._tried = self._tried
                self._tried.append(order)
                return engine, work
        return None, work

    def walk(self, part: Part) -> Walk:
        if part.layer:
            return self._resume(part, part.layer)
        return self._begin(Sweep, self._plan_of(part), part)

    def draw(self) -> DrawingSweep:
        return self._begin(DrawingSweep, self._plan_of(Part()), Part())

    def _plan_of(self, part: Part) -> Plan:
        rest, order, tallies = self.rest(part), self.order, self.tallies
        if rest is not self.matrix:
            order = _ranked_orders(rest)[0][0]
            tallies = tallies[self.matrix.among(rest.option_numbers.tolist())]
        if (plan := self.plan(rest, order, tallies)) is None:
            raise MemoryError
        return plan

    def _begin(self, kind: type[Kind], plan: Plan, part: Part) -> Kind:
        rows = np.pad(plan.start, [(0, 0), (0, 1)], constant_values=1)
        numbers = self.matrix.option_numbers, self.matrix.item_numbers
        layer = Layer(self.method, *numbers, plan.order, 0, rows)
        return kind(plan, part, layer, self.memory)

    def _resume(self, part: Part, layer: Layer) -> Sweep:
        """The layer may come from a file, and from another presolve than this matrix has had."""
        matrix, plan = self.matrix.subset(layer.options, layer.items), None
        rest = matrix.residual(part) if part.decisions else matrix
        if np.array_equal(np.sort(layer.order), np.arange(rest.exact + len(rest.loose))):
            plan = self.plan(rest, layer.order, np.zeros((rest.height, 0), np.int64))
        if (
            plan is None
            or layer.method != self.method
            or not 0 <= layer.stage <= len(plan.effort)
            or layer.rows.shape[1] <= plan.start.shape[1]
            or (layer.rows[:, plan.start.shape[1] :] & ~LIMB).any()
        ):
            raise SpecError("the checkpoint's sweep does not fit the problem")
        return Sweep(plan, part, layer, self.memory)


def _ranked_orders(matrix: Matrix) -> tuple[list[Ints], int]:
    """Those with the thinnest frontiers first; and the work that this took."""
    before = (orders := orders_of(matrix)).work
    found, work = list(orders.distinct(*_RULES)), 0
    for order in found:
        if id(order) not in orders.bulks:
            orders.bulks[id(order)] = bulk(frontier_widths(matrix, order))
            work += walk_work(matrix) // 4
    return sorted(found, key=lambda order: orders.bulks[id(order)]), orders.work - before + work
