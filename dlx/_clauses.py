"""CaDiCaL, driven in short slices, so that a search can look at the clock and take turns."""

from collections.abc import Iterable, Sequence

from pysat.solvers import Cadical195

from dlx._system.threads import run_on_threads

_OPTIONS = {
    "lucky": 0,  # these guesses would be tried again in each slice
    "inprocessing": 0,  # a round of it, or of local search, can outlast a slice by a second
    "walk": 0,
}
_FIRST_CONFLICTS, _FEWEST_CONFLICTS = 30, 10


class Clauses:
    """A formula, to which clauses may be added between slices of its search.

    A literal is a variable's number, or its negative. `TRUE` and `FALSE` are literals too, so that
    what is known and what is not read alike.

    A slice is too short for CaDiCaL to change its mode. It restarts often, unless `is_stable`.

    >>> formula = dlx.Clauses()
    >>> a, b = formula.variables(2)
    >>> formula.add([[a, b], [-a]])
    >>> formula.advance(1000), b in formula.solution()
    (True, True)
    """

    TRUE, FALSE = 1, -1

    def __init__(self, is_stable: bool = False) -> None:
        self.propagations = self.conflicts = 0
        self._variables = self.TRUE
        self._pace = 0.0  # conflicts for each propagation, in the last slice
        self._allowed = _FIRST_CONFLICTS
        self._solver = Cadical195()
        self._solver.configure(_OPTIONS | {"stabilizeonly": int(is_stable)})
        self._solver.add_clause([self.TRUE])

    def variables(self, count: int) -> range:
        """So many new ones."""
        self._variables += count
        return range(self._variables - count + 1, self._variables + 1)

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        add, true = self._solver.add_clause, self.TRUE
        for clause in clauses:
            if true not in clause:
                add(clause)

    def advance(self, propagations: int) -> bool | None:
        """Search on: True with a solution, False if there is none, None if that is still open.

        CaDiCaL cannot be interrupted, and stops only after a number of conflicts. That number is
        steered so that the slice makes about so many propagations.
        """
        if self._pace:
            wanted = min(self._pace * propagations, 1.5 * self._allowed)
            self._allowed = max(int(wanted), _FEWEST_CONFLICTS)
        self._solver.conf_budget(self._allowed)
        verdict = self._solve()
        totals, before = self._solver.accum_stats(), self.propagations
        self.propagations, self.conflicts = totals["propagations"], totals["conflicts"]
        if verdict is None:
            self._pace = self._allowed / max(self.propagations - before, 1)
        return verdict

    def solution(self) -> set[int]:
        """The literals that hold in the solution just found."""
        return set(self._solver.get_model())

    def _solve(self) -> bool | None:
        """On the main thread, python-sat answers Ctrl-C by a jump that can corrupt the heap."""
        verdicts: list[bool | None] = []
        run_on_threads(lambda: verdicts.append(self._solver.solve_limited()), 1, stop=lambda: None)
        return verdicts[0]
