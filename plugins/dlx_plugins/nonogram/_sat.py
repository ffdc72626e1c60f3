"""The rest of a puzzle as clauses for CaDiCaL, which learns from its dead ends."""

from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise

from dlx import Clauses, Limits
from dlx_plugins.nonogram._clues import Clue, Clues, possible_places

TRUE, FALSE = Clauses.TRUE, Clauses.FALSE


class Sat:
    """`allowed` has for each cell a bit for each colour that line logic has left it."""

    def __init__(self, clues: Clues, allowed: Sequence[int], limits: Limits):
        self._colors, self._allowed, self._limits = len(clues.palette), allowed, limits
        self.clauses = Clauses(is_stable=True)
        self._cells: list[Sequence[int]] = []  # by cell and colour, a literal
        self._forbidden: set[tuple[int, ...]] = set()
        known = {1 << color: self._cell_literals(1 << color) for color in range(self._colors)}
        lines = clues.lines()
        for _, cells in lines[: clues.height]:
            limits.check()
            self._cells += [known.get(allowed[c]) or self._cell_literals(allowed[c]) for c in cells]
        for clue, cells in lines:
            limits.check()
            if any(allowed[cell] not in known for cell in cells):
                self._add_line(clue, cells)

    def narrow(self, allowed: Sequence[int]) -> None:
        """Take in what has been ruled out since."""
        for literals, before, now in zip(self._cells, self._allowed, allowed, strict=True):
            if lost := before & ~now:
                self.clauses.add([(-literals[color],) for color in _bits(lost)])
        self._allowed = allowed

    def forbid(self, branches: Iterable[tuple[int, ...]]) -> None:
        """Leave out the pictures that make all of a branch's choices, `cell * colors + color`."""
        colors, before, self._forbidden = self._colors, self._forbidden, set()
        for branch in branches:
            self._limits.check()
            self._forbidden.add(branch)
            if branch not in before:
                self.clauses.add([[-self._cells[c // colors][c % colors] for c in branch]])

    def take_picture(self) -> bytes:
        """Each cell's colour in the picture just found, which will not be found again."""
        holds = self.clauses.solution()
        chosen = [next(c for c, lit in enumerate(cell) if lit in holds) for cell in self._cells]
        literals = {cell[color] for cell, color in zip(self._cells, chosen, strict=True) if color}
        # The clues fix the number of filled cells, so another picture must change one of these.
        self.clauses.add([[-literal for literal in literals]])
        return bytes(chosen)

    def _cell_literals(self, allowed: int) -> list[int]:
        colors = _bits(allowed)
        literals: Sequence[int]
        if len(colors) == 1:
            literals = [TRUE]
        elif len(colors) == 2:
            (variable,) = self.clauses.variables(1)
            literals = [-variable, variable]
        else:
            literals = self.clauses.variables(len(colors))
            self.clauses.add([literals])
            self.clauses.add([-a, -b] for a, b in combinations(literals, 2))
        by_color = dict(zip(colors, literals, strict=True))
        return [by_color.get(color, FALSE) for color in range(self._colors)]

    def _add_line(self, clue: Clue, line: range) -> None:
        """The order encoding: a block has a literal for each cell, true if it has begun by then."""
        size, cells = len(line), [self._cells[cell] for cell in line]
        _, block_starts = possible_places(clue, [self._allowed[cell] for cell in line])
        ended, first_end, last_color = [TRUE] * size, 0, 0
        for (length, color), starts in zip(clue, map(_bits, block_starts), strict=True):
            self._limits.check()
            variables = self.clauses.variables(len(starts) - 1)
            begun = [FALSE] * starts[0]
            for variable, (start, later) in zip(variables, pairwise(starts), strict=True):
                begun += [variable] * (later - start)
            begun += [TRUE] * (size - starts[-1])
            gap, before, ended = int(color == last_color), ended, [FALSE] * length + begun
            ahead, within = range(first_end, starts[-1]), range(starts[0], starts[-1] + length)
            clauses: list[tuple[int, ...]] = [(-a, b) for a, b in pairwise(variables)]
            clauses += [(-begun[at], before[at - gap]) for at in starts]
            clauses += [(-before[at], begun[at], cells[at][0]) for at in ahead]
            clauses += [(-begun[at], ended[at], cells[at][color]) for at in within]
            self.clauses.add(clauses)
            first_end, last_color = starts[0] + length, color
        self.clauses.add([(-ended[at], cells[at][0]) for at in range(first_end, size)])


def _bits(mask: int) -> list[int]:
    return [at for at, bit in enumerate(reversed(f"{mask:b}")) if bit == "1"]
