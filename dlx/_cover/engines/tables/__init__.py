"""A search that branches on one colour of an item, where others would try whole options.

It suits constraint problems, which reach exact cover as tables of the colours that are allowed.
"""

import math

import numpy as np

from dlx._cover.engines.interface import Can, Engine, Walk, walk_work
from dlx._cover.engines.tables.finding import NO_TABLE, Network, Scopes
from dlx._cover.engines.tables.kernel import Filtering, search
from dlx._cover.engines.tree import TreeWalk
from dlx._cover.model.matrix import Matrix, Reals
from dlx._cover.model.parts import Part, Solution
from dlx.limits import Limits, Memory

_MAX_WORDS = 1 << 26


class Tables(Engine):
    name = "tables"
    method = "colours as variables"
    can = Can.COUNT | Can.LIST | Can.RESUME | Can.SPLIT | Can.RESTART | Can.LEARN

    def __init__(self, matrix: Matrix, memory: Memory):
        super().__init__(matrix, memory)
        self.blame = np.ones(int(matrix.item_numbers.max(initial=0)) + 1)
        """By the whole problem's item: what the walk that ran last has learnt, for the next."""

    @classmethod
    def promise(cls, matrix: Matrix) -> float:
        """By the share of the options that lie in tables."""
        if not matrix.has_colors:
            return 0
        return 1.5 * float(np.mean(Scopes(matrix).table != NO_TABLE))

    @classmethod
    def entry_work(cls, matrix: Matrix) -> int:
        return 2 * walk_work(matrix)

    @classmethod
    def prepare(cls, matrix: Matrix, budget: float, limits: Limits) -> tuple[Engine | None, int]:
        words = matrix.height // 64 + matrix.width
        stack = words * (matrix.max_depth + matrix.width - matrix.primary)
        rows = matrix.color_codes[1] @ np.minimum(matrix.sizes, words) if matrix.has_colors else 0
        return cls(matrix, limits.memory) if stack + rows <= _MAX_WORDS else None, 0

    def walk(self, part: Part) -> Walk:
        return _FilteringWalk(self.rest(part), part, self.blame)

    def restart(self, shuffled: Matrix, run: int, last: Walk | None) -> Walk:
        blame = last.blame if isinstance(last, _FilteringWalk) else self.blame.copy()
        return _FilteringWalk(shuffled, Part(), blame)


class _FilteringWalk(TreeWalk[Filtering]):
    def __init__(self, matrix: Matrix, part: Part, blame: Reals):
        self.blame, self._items = blame, matrix.item_numbers[: matrix.primary]
        state = Filtering(matrix, Network(matrix, Scopes(matrix)), blame[self._items])
        super().__init__(matrix, part, state, self._search_and_add)
        self._total = 0

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        self.state.is_listing = wanted > 0
        solutions = super().advance(work, wanted)
        self.found = self._total
        return solutions

    def _search_and_add(self, s: Filtering) -> None:
        """It stops only between nodes, where the stack says what is left."""
        while True:
            search(s)
            self._total, s.found = self._total + s.found, 0
            if s.has_large_product:
                self._total += math.prod(np.bitwise_count(s.now.state[s.domains :]).tolist())
                s.work += 10_000
            elif s.level < 0 or s.work >= s.pause_at:
                break
        self.blame[self._items] = s.blame

    def _trail(self, level: int) -> tuple[tuple[int, ...], list[int]]:
        s, trail, lengths = self.state, list(self.part.decisions), []
        marks, moves = s.mark[: level + 2].tolist(), s.tried[: s.mark[level + 1]].tolist()
        for each in range(level + (level == s.level)):
            denied = moves[marks[each] : marks[each + 1] - (each < level)]
            trail += [decision for move in denied for decision in self._decisions(move, False)]
            if each < level:
                lengths.append(len(trail))
                trail += self._decisions(moves[marks[each + 1] - 1], True)
        return tuple(trail), lengths

    def _reversal(self, level: int, trail: tuple[int, ...], depth: int) -> tuple[int, ...]:
        return self._decisions(int(self.state.current[level]), False)

    def _decisions(self, move: int, is_made: bool) -> tuple[int, ...]:
        """A variable's value is settled by omitting options of one of its tables."""
        if move < self.matrix.height:
            return self.matrix.named([move if is_made else ~move])
        n, (variable, color) = self.state.network, divmod(move - self.matrix.height, 64)
        first, item = self.matrix.columns[0], n.item[variable]
        entries = self.matrix.by_item[first[item] : first[item + 1]]
        entries = entries[n.table[self.matrix.owners[entries]] == n.tables[n.first_table[variable]]]
        omitted = self.matrix.owners[entries[(n.codes[entries] == color) != is_made]]
        return self.matrix.named((~omitted).tolist())
