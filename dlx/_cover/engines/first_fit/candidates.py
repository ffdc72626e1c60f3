"""Comparing orders by probes. The findings last as long as the matrix."""

import math
import threading
from weakref import WeakKeyDictionary

from dlx._cover.engines.first_fit.kernel import Batched, bulk_work, search
from dlx._cover.engines.first_fit.tables import Tables, build_tables, building_work
from dlx._cover.engines.tree import TreeWalk
from dlx._cover.model.matrix import Ints, Matrix
from dlx._cover.model.parts import Part
from dlx._cover.reasoning.orders import orders_of
from dlx.limits import Limits

_RULES = "fewest neighbours", "board", "fewest options", "greedy", "loneliest"
_REORDERING_PAYS = 15  # another order is tried if the search looks so many times longer than that
_CLOSE = 5  # orders within this factor of the best deserve more probes
_PROBING_SHARE, _MOST_PROBING = 0.003, 50_000_000  # of an order's forecast; and in any case
_PROBING_AT_ONCE = 5_000_000


class Candidate:
    def __init__(self, order: Ints, tables: Tables):
        self.order, self.tables = order, tables
        self.work = self._probes = 0
        self._nodes, self.is_taken = 0.0, False

    @property
    def forecast(self) -> float:
        """Of the work of a plain count."""
        return self._nodes / self._probes * bulk_work(self.tables)

    def probe(self, matrix: Matrix) -> int:
        """About as much again as so far. Returns the work."""
        walk = TreeWalk(matrix, Part(), Batched(matrix, Part(), self.tables), search)
        count = max(min(self._probes, _PROBING_AT_ONCE * self._probes // max(self.work, 1)), 1)
        self._nodes += count * walk.probe(count, seed=self._probes).nodes
        self._probes, self.work = self._probes + count, self.work + walk.work + 50_000
        return walk.work + 50_000


class _Findings:
    def __init__(self, matrix: Matrix):
        self.lock = threading.Lock()
        self.untried = orders_of(matrix).distinct(*_RULES)
        self.candidates: list[Candidate] = []

    @property
    def best(self) -> float:
        return min((each.forecast for each in self.candidates), default=math.inf)


_findings: WeakKeyDictionary[Matrix, _Findings] = WeakKeyDictionary()


def compare_orders(matrix: Matrix, budget: float, limits: Limits) -> tuple[list[Candidate], int]:
    """The orders tried so far, which are none if the matrix is too large; and this call's work."""
    known = _findings.get(matrix) or _findings.setdefault(matrix, _Findings(matrix))
    spent, step = 0, building_work(matrix)
    with known.lock:
        while not known.candidates or (
            spent + step < budget and known.best > _REORDERING_PAYS * step
        ):
            limits.check()
            order = next(known.untried, None)
            if order is None or (tables := build_tables(matrix, order)) is None:
                known.untried = iter(())
                break
            spent += step + (candidate := Candidate(order, tables)).probe(matrix)
            known.candidates.append(candidate)
        while unsure := _worth_probing(known, budget - spent):
            limits.check()
            spent += unsure.probe(matrix)
        return list(known.candidates), spent


def _worth_probing(known: _Findings, budget: float) -> Candidate | None:
    close = [each for each in known.candidates if each.forecast < _CLOSE * known.best]
    if len(close) < 2:
        return None
    least_probed = min(close, key=lambda each: each.work)
    affordable = min(_PROBING_SHARE * known.best, _MOST_PROBING, budget)
    return least_probed if least_probed.work < affordable else None
