"""The rest of a puzzle as clauses for CaDiCaL, which learns from its dead ends."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, pairwise

from pysat.solvers import Cadical195

from dlx import Limits
from dlx_plugins.nonogram._clues import Clue, Clues

# CaDiCaL cannot be interrupted, and stops only after a number of conflicts. That number is steered
# so that a slice makes about this many propagations.
SLICE_PROPAGATIONS = 80_000
FIRST_SLICE_CONFLICTS = 30
OPTIONS = {
    "lucky": 0,  # these guesses would be tried again in each slice
    "stabilizeonly": 1,  # a slice begins in the other mode, and is too short ever to leave it
    "inprocessing": 0,  # a round of it, or of local search, can outlast a slice by a second
    "walk": 0,
}

TRUE = 1  # a variable that holds, so that what is known and what is not read alike
FALSE = -TRUE


class Sat:
    """Finds, a slice at a time, the pictures that agree with what is known of each cell."""

    def __init__(self, clues: Clues, limits: Limits):
        self.propagations = 0
        self._clues, self._limits = clues, limits
        self._conflicts = FIRST_SLICE_CONFLICTS
        self._variables = TRUE
        self._solver = Cadical195()
        self._solver.configure(OPTIONS)
        # On the main thread, python-sat answers Ctrl-C by jumping out of CaDiCaL in mid-step, which
        # can corrupt the heap. Only one of the two threads ever runs.
        self._thread = ThreadPoolExecutor(1)
        self._solver.add_clause([TRUE])
        self._cells: list[Sequence[int]] = []  # by cell and colour, a literal
        self._allowed: Sequence[int] = []
        self._forbidden: set[tuple[int, ...]] = set()

    def encode(self, allowed: Sequence[int]) -> None:
        """`allowed` has for each cell a bit for each colour that line logic has left it."""
        self._allowed, lines = allowed, self._clues.lines()
        colors = range(len(self._clues.palette))
        known = {1 << color: self._cell_literals(1 << color) for color in colors}
        for _, cells in lines[: self._clues.height]:
            self._limits.check()
            self._cells += [known.get(allowed[c]) or self._cell_literals(allowed[c]) for c in cells]
        for clue, cells in lines:
            self._limits.check()
            if any(allowed[cell] not in known for cell in cells):
                self._add_line(clue, [self._cells[cell] for cell in cells])

    def narrow(self, allowed: Sequence[int]) -> None:
        """Take in what has been ruled out since, in the same form."""
        for literals, before, now in zip(self._cells, self._allowed, allowed, strict=True):
            if lost := before & ~now:
                self._add([(-literal,) for c, literal in enumerate(literals) if lost >> c & 1])
        self._allowed = allowed

    def close(self) -> None:
        self._thread.shutdown()
        self._solver.delete()

    def forbid(self, branches: Iterable[tuple[int, ...]]) -> None:
        """Leave out the pictures that make all of a branch's choices, `cell * colors + color`."""
        colors, before, self._forbidden = len(self._clues.palette), self._forbidden, set()
        for branch in branches:
            self._limits.check()
            self._forbidden.add(branch)
            if branch not in before:
                self._solver.add_clause([-self._cells[c // colors][c % colors] for c in branch])

    def advance(self) -> bool | None:
        """One slice: True with a picture to take, False if none is left, None if undecided."""
        self._solver.conf_budget(self._conflicts)
        found: bool | None = self._thread.submit(self._solver.solve_limited).result()
        before, self.propagations = self.propagations, self._solver.accum_stats()["propagations"]
        if found is None:
            scale = min(1.5, SLICE_PROPAGATIONS / max(1, self.propagations - before))
            self._conflicts = max(10, int(self._conflicts * scale))
        return found

    def take_picture(self) -> bytes:
        """Each cell's colour in the picture just found, which will not be found again."""
        holds = set(self._solver.get_model())
        chosen = [next(c for c, lit in enumerate(cell) if lit in holds) for cell in self._cells]
        literals = {cell[color] for cell, color in zip(self._cells, chosen, strict=True) if color}
        # The clues fix the number of filled cells, so another picture must change one of these.
        self._solver.add_clause([-literal for literal in literals])
        return bytes(chosen)

    def _fresh(self, count: int) -> range:
        self._variables += count
        return range(self._variables - count + 1, self._variables + 1)

    def _cell_literals(self, allowed: int) -> list[int]:
        literals = [FALSE] * len(self._clues.palette)
        colors = [color for color in range(len(literals)) if allowed >> color & 1]
        if len(colors) == 1:
            literals[colors[0]] = TRUE
        elif len(colors) == 2:
            (variable,) = self._fresh(1)
            literals[colors[0]], literals[colors[1]] = -variable, variable
        else:
            variables = self._fresh(len(colors))
            for color, variable in zip(colors, variables, strict=True):
                literals[color] = variable
            self._solver.add_clause(variables)
            self._solver.append_formula([-a, -b] for a, b in combinations(variables, 2))
        return literals

    def _add_line(self, clue: Clue, cells: Sequence[Sequence[int]]) -> None:
        """The order encoding: a block has a literal for each cell, true if it has begun by then."""
        size = len(cells)
        ended, first_end, last_color = [TRUE] * size, 0, 0
        for (length, color), starts in zip(clue, _starts(clue, cells), strict=True):
            self._limits.check()
            variables = self._fresh(len(starts) - 1)
            begun = [FALSE] * starts[0]
            for variable, (start, later) in zip(variables, pairwise(starts), strict=True):
                begun += [variable] * (later - start)
            begun += [TRUE] * (size - starts[-1])
            gap, before, ended = int(color == last_color), ended, [FALSE] * length + begun
            clauses: list[tuple[int, ...]] = [(-a, b) for a, b in pairwise(variables)]
            clauses += [(-begun[at], before[at - gap]) for at in starts]
            clauses += [
                (-before[at], begun[at], cells[at][0]) for at in range(first_end, starts[-1])
            ]
            clauses += [
                (-begun[at], ended[at], cells[at][color])
                for at in range(starts[0], starts[-1] + length)
            ]
            self._add(clauses)
            first_end, last_color = starts[0] + length, color
        self._add([(-ended[at], cells[at][0]) for at in range(first_end, size)])

    def _add(self, clauses: Sequence[tuple[int, ...]]) -> None:
        add = self._solver.add_clause
        for clause in clauses:
            if TRUE not in clause:
                add(clause)


def _starts(clue: Clue, cells: Sequence[Sequence[int]]) -> list[list[int]]:
    """For each block, where it starts in the arrangements that the known cells allow."""
    forwards, backwards = _reachable(clue, cells), _reachable(clue[::-1], cells[::-1])
    size, starts = len(cells), []
    for (length, _), ahead, behind in zip(clue, forwards, backwards[::-1], strict=True):
        ahead_bits = f"{ahead:0{size}b}"[::-1]
        behind_bits = f"{behind:0{size - length + 1}b}"
        starts.append([at for at, bit in enumerate(behind_bits) if bit == "1" == ahead_bits[at]])
    return starts


def _reachable(clue: Clue, cells: Sequence[Sequence[int]]) -> list[int]:
    """For each block, a bit for each start that leaves room for the blocks before it."""
    allowed = {
        color: sum(1 << at for at, cell in enumerate(cells) if cell[color] != FALSE)
        for color in {0, *(block.color for block in clue)}
    }
    blank, places, previous, found = allowed[0], 1, 0, []
    for length, color in clue:
        places |= ((places & blank) + blank) ^ blank
        if color == previous:
            places = (places & blank) << 1
        for offset in range(length):
            places &= allowed[color] >> offset
        found.append(places)
        places, previous = places << length, color
    return found
