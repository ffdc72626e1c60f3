"""CaDiCaL, which learns a clause from each dead end.

It finds a few solutions, or shows that there is none, where every tree is too large. But each
solution costs it a clause.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, islice, pairwise

import numpy as np

from dlx._clauses import Clauses
from dlx._cover.engines.interface import Can, Engine, Walk, sparseness
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Part, Solution
from dlx.limits import Limits

Clause = tuple[int, ...]
Counter = dict[int, int]
"""For each value that a sum may have, from 0 up, a literal which says that it is at least that."""

_MOST_PAIRWISE = 16
_BATCH = 2000

_MAX_CLAUSES, _BYTES_PER_CLAUSE = 10_000_000, 150
_WORK_PER_CLAUSE, _WORK_PER_PROPAGATION, _WORK_PER_CONFLICT = 800, 80, 10_000
_WORK_PER_SLICE, _WORK_PER_VARIABLE = 100_000, 100


def clause_count(matrix: Matrix) -> float:
    """Roughly, and on the high side."""
    bounded = slice(matrix.exact, matrix.primary)
    sizes = matrix.sizes[bounded].astype(np.float64)
    supply = sizes * matrix.heaviest[bounded]
    top = np.where(matrix.high[bounded] < supply, matrix.high[bounded], matrix.low[bounded]) + 2.0
    top = np.minimum(top, np.minimum(supply, 2 ** sizes.clip(max=40)) + 1)
    per_option = top * np.minimum(top, 4 * supply / sizes.clip(1))
    return float(3 * len(matrix.items) + per_option @ sizes)


class Encoding:
    def __init__(self, matrix: Matrix, clauses: Clauses):
        self._matrix, self._clauses = matrix, clauses
        self.options = clauses.variables(matrix.height)
        self._groups: list[int] = matrix.groups().tolist()

    def take_solution(self) -> list[int]:
        """The options of the solution just found, which will not be found again."""
        holds, options = self._clauses.solution(), self.options
        chosen = [index for index, option in enumerate(options) if option in holds]
        # Only an option that has no exact item could join them all in another solution.
        loose = [o for o, group in zip(options, self._groups, strict=True) if group < 0]
        others = [option for option in loose if option not in holds]
        self._clauses.add([[*(-options[index] for index in chosen), *others]])
        return chosen

    def clauses(self) -> Iterator[Clause]:
        matrix, (first, owners) = self._matrix, self._matrix.columns
        literals = (owners + self.options.start).tolist()
        values = matrix.values[matrix.by_item].tolist()
        for item, (start, end) in enumerate(pairwise(first.tolist())):
            options = literals[start:end]
            if item < matrix.exact:
                yield tuple(options)
                yield from self._at_most_one(options)
            elif item < matrix.primary:
                yield from self._bounded(item, options, values[start:end])
            elif any(values[start:end]):
                yield from self._one_color(options, values[start:end])
            else:
                yield from self._at_most_one(options)

    def _at_most_one(self, literals: Sequence[int]) -> Iterator[Clause]:
        """Many are laid out in a square, of which at most one row and one column may be used."""
        if len(literals) <= _MOST_PAIRWISE:
            yield from combinations([-literal for literal in literals], 2)
            return
        side = math.isqrt(len(literals) - 1) + 1
        rows, columns = self._clauses.variables(side), self._clauses.variables(side)
        for place, literal in enumerate(literals):
            yield -literal, rows[place // side]
            yield -literal, columns[place % side]
        yield from self._at_most_one(rows)
        yield from self._at_most_one(columns)

    def _one_color(self, options: list[int], colors: list[int]) -> Iterator[Clause]:
        users, by_group = defaultdict(list), defaultdict(list)
        for option, color in zip(options, colors, strict=True):
            users[color or -option].append(option)  # plain use is a colour of the option's own
            by_group[self._groups[option - self.options.start]].append((option, color or -option))
        literals = {}
        for color, alike in users.items():
            literals[color] = alike[0] if len(alike) == 1 else self._clauses.variables(1)[0]
            yield from ((-option, literals[color]) for option in alike if len(alike) > 1)
        yield from self._at_most_one(list(literals.values()))
        # If all of an exact item's options have this item, a colour needs one of them to have it.
        for group, members in by_group.items():
            if group >= 0 and len(members) == self._matrix.sizes[group]:
                supports = defaultdict(list)
                for option, color in members:
                    supports[color].append(option)
                yield from ((-literals[c], *supports[c]) for c in users if len(users[c]) > 1)

    def _bounded(self, item: int, options: list[int], weights: list[int]) -> Iterator[Clause]:
        """A totalizer: counters for the groups, merged two by two, up to the value that matters."""
        low, high = int(self._matrix.low[item]), int(self._matrix.high[item])
        if high == 1 or (low == 1 and high >= sum(weights)):
            yield from [tuple(options)] * low
            yield from self._at_most_one(options * (high == 1))
            return
        top, groups = high + 1 if high < sum(weights) else low, defaultdict(list)
        for option, weight in zip(options, weights, strict=True):
            groups[self._groups[option - self.options.start]].append((option, min(weight, top)))
        counters: deque[Counter] = deque()
        for members in groups.values() if top else ():
            counters.append(counter := self._counter({weight for _, weight in members}))
            yield from _counting(counter, members)
        while len(counters) > 1:
            one, other = counters.popleft(), counters.popleft()
            counters.append(both := self._counter({min(a + b, top) for a in one for b in other}))
            yield from _adding(both, one, other, top, is_tight=low > 0)
        total = counters[0] if counters else {0: Clauses.TRUE}
        yield (_at_least(total, low),)
        yield (-_at_least(total, high + 1),)

    def _counter(self, values: set[int]) -> Counter:
        listed = sorted(values - {0})
        literals = self._clauses.variables(len(listed))
        return {0: Clauses.TRUE} | dict(zip(listed, literals, strict=True))


def _at_least(counter: Counter, value: int) -> int:
    return next((counter[reached] for reached in counter if reached >= value), Clauses.FALSE)


def _counting(counter: Counter, members: list[tuple[int, int]]) -> Iterator[Clause]:
    """The counter of options that exclude each other."""
    yield from ((-option, counter[weight]) for option, weight in members)
    yield from ((-more, less) for less, more in pairwise(counter.values()))
    for value, literal in islice(counter.items(), 1, None):
        yield -literal, *(option for option, weight in members if weight >= value)


def _adding(
    both: Counter, one: Counter, other: Counter, top: int, is_tight: bool
) -> Iterator[Clause]:
    """`both` is at least the sum of the two; if `is_tight`, it is no more either."""
    next_one, next_other, next_both = map(_successors, (one, other, both))
    yield from ((-more, less) for less, more in pairwise(both.values()))
    for a, a_literal in one.items():
        for b, b_literal in other.items():
            yield -a_literal, -b_literal, both[min(a + b, top)]
            if is_tight and a + b < top:
                yield next_one[a], next_other[b], -next_both[a + b]


def _successors(counter: Counter) -> Counter:
    """For each value, the literal which says that the sum is more."""
    return dict(zip(counter, [*islice(counter.values(), 1, None), Clauses.FALSE], strict=True))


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
        super().__init__(part)
        self._numbers, self._clauses = matrix.option_numbers, Clauses()
        self._encoding = Encoding(matrix, self._clauses)
        self._unsent = self._encoding.clauses()

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        solutions, pause_at = list[Solution](), self.work + work
        while not self.done and self.work < pause_at and not 0 < wanted <= len(solutions):
            if batch := list(islice(self._unsent, _BATCH)):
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
