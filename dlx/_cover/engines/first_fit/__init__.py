"""First fit: cover the items in one fixed order, and look up in tables which options fit.

Its trees are larger than those of the fewest options, but a node takes a few nanoseconds. It suits
tilings.
"""

import math
import threading
from functools import cached_property
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np

from dlx._cover.engines.first_fit.kernel import Batched, bulk_work, search
from dlx._cover.engines.first_fit.tables import Tables, build_tables, building_work
from dlx._cover.engines.interface import Can, Engine, Walk
from dlx._cover.engines.tree import TreeWalk
from dlx._cover.model.matrix import Ints, Matrix
from dlx._cover.model.parts import Part
from dlx._cover.reasoning.orders import orders_of
from dlx.limits import Limits, Memory

_RULES = "fewest neighbours", "board", "fewest options", "greedy", "loneliest"
_REORDERING_PAYS = 15  # another order is tried if the search looks so many times longer than that
_WORK_PER_PROBE = 50_000  # that Python spends around it
_SHORT_STATE = 90  # items
_CLEARLY_BETTER = 0.8  # of a forecast


class Candidate:
    """An order, with a forecast of the work of a plain count in it."""

    def __init__(self, matrix: Matrix, order: Ints, tables: Tables):
        self.order, self.tables, self.is_taken = order, tables, False
        walk = TreeWalk(matrix, Part(), Batched(matrix, Part(), tables), search)
        self.forecast = walk.probe(1, seed=0).nodes * bulk_work(tables)
        self.work = walk.work + _WORK_PER_PROBE


class _Findings:
    def __init__(self, matrix: Matrix):
        self.lock = threading.Lock()
        self.untried = orders_of(matrix).distinct(*_RULES)
        self.candidates: list[Candidate] = []


_findings: WeakKeyDictionary[Matrix, _Findings] = WeakKeyDictionary()


def compare_orders(matrix: Matrix, budget: float, limits: Limits) -> tuple[list[Candidate], int]:
    """The orders tried so far, which are none if the matrix is too large; and this call's work."""
    known = _findings.get(matrix) or _findings.setdefault(matrix, _Findings(matrix))
    spent, step = 0, building_work(matrix)
    with known.lock:
        while all(each.forecast > _REORDERING_PAYS * step for each in known.candidates):
            if known.candidates and spent + step >= budget:
                break
            limits.check()
            order = next(known.untried, None)
            if order is None or (tables := build_tables(matrix, order)) is None:
                known.untried = iter(())
                break
            known.candidates.append(candidate := Candidate(matrix, order, tables))
            spent += step + candidate.work
        return list(known.candidates), spent


class FirstFit(Engine):
    name = "bits"
    method = "first fit"
    can = Can.COUNT | Can.LIST | Can.RESUME | Can.SPLIT | Can.PROBE

    def __init__(self, matrix: Matrix, memory: Memory, order: Ints):
        super().__init__(matrix, memory)
        self.order = order

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker builds its own tables."""
        return type(self), (self.matrix, self.memory, self.order)

    @cached_property
    def tables(self) -> Tables:
        tables = build_tables(self.matrix, self.order)
        assert tables is not None
        return tables

    @classmethod
    def promise(cls, matrix: Matrix) -> float:
        """Short states make it quick, and it has no other way to win."""
        return 1.3 * math.pow(min(_SHORT_STATE / (matrix.width + 1), 1), 1.5)

    @classmethod
    def entry_work(cls, matrix: Matrix) -> int:
        return building_work(matrix)

    @classmethod
    def prepare(cls, matrix: Matrix, budget: float, limits: Limits) -> tuple[Self | None, int]:
        candidates, work = compare_orders(matrix, budget, limits)
        if not candidates:
            return None, work
        best = min(candidates, key=lambda each: each.forecast)
        engine = cls(matrix, limits.memory, best.order)
        engine.tables, best.is_taken = best.tables, True
        return engine, work

    def another_way(self, budget: float, limits: Limits) -> tuple[Engine | None, int]:
        candidates, work = compare_orders(self.matrix, budget, limits)
        own = next(each.forecast for each in candidates if each.order is self.order)
        best = min(candidates, key=lambda each: each.forecast)
        if best.is_taken or best.forecast >= _CLEARLY_BETTER * own:
            return None, work
        return self.prepare(self.matrix, 0, limits)[0], work

    def walk(self, part: Part) -> Walk:
        state = Batched(self.matrix, part, self.tables, self.memory.size)
        return TreeWalk(self.matrix, part, state, search)

    def first_item(self, rest: Matrix) -> int:
        """It may be one that was bounded, and has one unit left."""
        return int(self._ranks(rest.item_numbers[: rest.exact]).argmin())

    def lateness(self, whole: Matrix) -> Ints:
        ranks = self._ranks(whole.item_numbers)[whole.items]
        return np.bincount(whole.owners, ranks, whole.height).astype(np.int64)

    def _ranks(self, numbers: Ints) -> Ints:
        """The places in the order of items that are given by the whole problem's numbers."""
        own, order = self.matrix.item_numbers, self.order[self.order < self.matrix.exact]
        ranks = np.full(max(own.max(initial=0), numbers.max(initial=0)) + 1, len(order))
        ranks[own[order]] = np.arange(len(order))
        return ranks[numbers]
