"""CaDiCaL, which learns a clause from each dead end. It finds a few solutions, or shows that there
is none, where every tree is too large; but each solution costs it a clause."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from dlx._clauses import Clauses
from dlx._cover.engines.interface import Can, Engine, Walk, sparseness
from dlx._cover.engines.sat.encoding import Encoding, clause_count
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Part, Solution
from dlx.limits import Limits

_MAX_CLAUSES, _BYTES_PER_CLAUSE = 10_000_000, 150
_WORK_PER_CLAUSE, _WORK_PER_PROPAGATION, _WORK_PER_CONFLICT = 800, 80, 10_000
_WORK_PER_SLICE, _WORK_PER_VARIABLE = 100_000, 100


class Sat(Engine):
    name = "sat"
    method = "CaDiCaL"
    can = Can.COUNT | Can.LIST | Can.ONLY_FEW

    @classmethod
    def entry_work(cls, matrix: Matrix) -> int:
        encoding = _WORK_PER_CLAUSE * min(clause_count(matrix), _MAX_CLAUSES)
        return 1_000_000 + 100 * len(matrix.items) + int(0.9 * encoding)

    @classmethod
    def promise(cls, matrix: Matrix) -> float:
        return sparseness(matrix)

    @classmethod
    def prepare(cls, matrix: Matrix, budget: float, limits: Limits) -> tuple[Engine | None, int]:
        engine, clauses = cls(matrix, limits.memory), clause_count(matrix)
        size = _BYTES_PER_CLAUSE * clauses
        fits = clauses <= _MAX_CLAUSES and limits.memory.claim(engine, size) == size
        return engine if fits else None, 0

    def walk(self, part: Part) -> Walk:
        return SatWalk(self.rest(part), part)


class SatWalk(Walk):
    def __init__(self, matrix: Matrix, part: Part):
        self.part, self.done = part, False
        self.found = self.nodes = self.work = 0
        self._numbers, self._clauses = matrix.option_numbers, Clauses()
        self._encoding = Encoding(matrix, self._clauses)
        self._unsent: Iterator[list[tuple[int, ...]]] = self._encoding.batches()

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        solutions, pause_at = list[Solution](), self.work + work
        while not self.done and self.work < pause_at and not 0 < wanted <= len(solutions):
            if (batch := next(self._unsent, None)) is not None:
                self._clauses.add(batch)
                self.work += _WORK_PER_CLAUSE * (len(batch) + 3)
            elif self._search(work):
                chosen = self._encoding.take_solution()
                self.found += 1
                self.work += _WORK_PER_VARIABLE * len(self._numbers)
                solutions += [self.part.take + self._numbers[chosen].tolist()] * (wanted > 0)
        return solutions

    def forbid(self, parts: Iterable[Solution]) -> None:
        """No later solution holds all the options of one of these."""
        self._clauses.add([-self._literals[option] for option in part] for part in parts)

    @cached_property
    def _literals(self) -> dict[int, int]:
        return dict(zip(self._numbers.tolist(), self._encoding.options, strict=True))

    def _search(self, work: int) -> bool:
        clauses, before = self._clauses, self._clauses.propagations
        verdict = clauses.advance(work // (2 * _WORK_PER_PROPAGATION))
        self.work += _WORK_PER_SLICE + _WORK_PER_PROPAGATION * (clauses.propagations - before)
        self.work += _WORK_PER_CONFLICT * (clauses.conflicts - self.nodes)
        self.nodes, self.done = clauses.conflicts, verdict is False
        return bool(verdict)


ENGINE = Sat
