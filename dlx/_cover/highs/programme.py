"""A linear or integer programme, and the simplex method in slices."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlx._system.threads import run_on_threads
from dlx.limits import Limits

Reals = NDArray[np.float64]

_BY_COLUMNS, _MINIMISE = 1, 1

_FIRST_ITERATIONS, _LONGEST_SLICE = 200, 200_000_000


class Programme(NamedTuple):
    """Minimise `costs @ x`, with `0 <= x <= most` and `low <= A @ x <= high`.

    Column k of A has the entries starts[k]:starts[k + 1] of `rows` and `values`.
    """

    costs: Reals
    most: Reals
    starts: NDArray[Any]
    rows: NDArray[Any]
    values: NDArray[Any]
    low: NDArray[Any]
    high: NDArray[Any]

    def with_shortfalls(self, rows: NDArray[Any]) -> "Programme":
        """With a column that makes up what each of these rows lacks, at a cost of 1 a unit."""
        ones = np.ones(len(rows))
        return self._replace(
            costs=np.append(self.costs, ones),
            most=np.append(self.most, np.inf * ones),
            starts=np.append(self.starts, self.starts[-1] + 1 + np.arange(len(rows))),
            rows=np.append(self.rows, rows),
            values=np.append(self.values, ones),
        )


def loaded(programme: Programme, integers: int, **options: Any) -> Any:
    """The first so many columns are integers."""
    import highspy

    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    for name, value in {"output_flag": False, "parallel": "off", "threads": 1, **options}.items():
        solver.setOptionValue(name, value)
    costs, most, starts, rows, values, low, high = programme
    sizes = len(costs), len(low), len(rows), _BY_COLUMNS, _MINIMISE, 0.0
    columns = costs, np.zeros(len(costs)), most
    is_integer = (np.arange(len(costs)) < integers).astype(np.int32)
    solver.passModel(*sizes, *columns, low, high, starts[:-1], rows, values, is_integer)
    return solver


def over_a_half(values: Any) -> list[int]:
    columns: list[int] = np.flatnonzero(np.array(values) > 0.5).tolist()
    return columns


class Simplex:
    """Its work is reckoned from its iterations, so the clock decides nothing."""

    def __init__(self, programme: Programme):
        # Presolve would forget all between slices.
        self._solver = loaded(programme, 0, presolve="off", solver="simplex")
        entries = len(programme.rows)
        self._start_work, self._step_work = 500_000 + 40 * entries, 12_000 + 4 * entries
        self._iterations = _FIRST_ITERATIONS
        self.is_over = self.is_optimal = False

    def advance(self, limits: Limits) -> int:
        """Each slice is longer than the last, since each must begin again. Returns the work."""
        limits.check()
        solver = self._solver
        solver.setOptionValue("simplex_iteration_limit", self._iterations)
        solver.setOptionValue("time_limit", solver.getRunTime() + limits.seconds_left)
        # On a new thread, since HiGHS fixes its number of threads for each that first runs it.
        run_on_threads(solver.run, 1, stop=lambda: solver.setOptionValue("time_limit", 0.0))
        status = solver.getModelStatus().name
        self.is_over = status not in ("kIterationLimit", "kTimeLimit")
        self.is_optimal = status == "kOptimal"
        longest = max(_LONGEST_SLICE // self._step_work, _FIRST_ITERATIONS)
        self._iterations = min(2 * self._iterations, longest)
        iterations: int = max(solver.getInfo().simplex_iteration_count, 0)
        return self._start_work + self._step_work * iterations

    @property
    def objective(self) -> float:
        return float(self._solver.getObjectiveValue())

    @property
    def chosen(self) -> list[int]:
        """The columns whose values are over a half."""
        return over_a_half(self._solver.getSolution().col_value)

    @property
    def prices(self) -> Reals:
        """By row. A price is positive where the lower bound binds."""
        prices: Reals = np.array(self._solver.getSolution().row_dual)
        return np.nan_to_num(prices, posinf=0, neginf=0)
