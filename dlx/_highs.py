"""HiGHS, for linear programmes that run in slices and for integer ones on a thread of their own."""

import functools
import logging
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlx.limits import Limits

Reals = NDArray[np.float64]

_BY_COLUMNS, _MINIMISE = 1, 1
_FIRST_ITERATIONS, _LONGEST_SLICE = 200, 200_000_000

_log = logging.getLogger("dlx")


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


@functools.cache
def is_available() -> bool:
    """Some releases of OR-Tools bring a HiGHS of their own, beside which this one cannot load."""
    try:
        import highspy  # noqa: F401
    except ImportError as error:
        _log.warning("going on without linear programmes, as HiGHS cannot be loaded: %s", error)
        return False
    return True


def _loaded(programme: Programme, integers: int, **options: Any) -> Any:
    import highspy

    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    for name, value in {"output_flag": False, "parallel": "off", **options}.items():
        solver.setOptionValue(name, value)
    costs, most, starts, rows, values, low, high = programme
    sizes = len(costs), len(low), len(rows), _BY_COLUMNS, _MINIMISE, 0.0
    columns = costs, np.zeros(len(costs)), most
    is_integer = (np.arange(len(costs)) < integers).astype(np.int32)
    solver.passModel(*sizes, *columns, low, high, starts[:-1], rows, values, is_integer)
    return solver


def _over_a_half(values: Any) -> list[int]:
    columns: list[int] = np.flatnonzero(np.array(values) > 0.5).tolist()
    return columns


class Simplex:
    """Its work is reckoned from its iterations, so the clock decides nothing."""

    def __init__(self, programme: Programme):
        # Presolve would forget all between slices.
        self._solver = _loaded(programme, 0, presolve="off", solver="simplex")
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
        solver.run()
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
        return _over_a_half(self._solver.getSolution().col_value)

    @property
    def prices(self) -> Reals:
        """By row. A price is positive where the lower bound binds."""
        prices: Reals = np.array(self._solver.getSolution().row_dual)
        return np.nan_to_num(prices, posinf=0, neginf=0)


class IntegerSearch:
    """The best few values of the first `choices` columns, which are 0 or 1, one after another.

    It works only while `may_run` is set, as far as HiGHS can pause. `report` is called on its
    thread with the columns of each solution that it comes upon.
    """

    def __init__(
        self, programme: Programme, choices: int, wanted: int, report: Callable[[list[int]], object]
    ):
        self.may_run, self.has_ended = threading.Event(), threading.Event()
        self.has_proved = False
        """That it has reported the best solutions, or all that there are."""
        self.bound = -np.inf
        self._choices, self._report, self._is_stopped = choices, report, False
        self._solver = _loaded(programme, choices, mip_rel_gap=0.0, mip_abs_gap=0.0)
        self._solver.cbMipInterrupt += self._pause
        self._solver.cbMipImprovingSolution += self._improve
        threading.Thread(target=self._run, args=[wanted], name="dlx HiGHS").start()

    def stop(self) -> None:
        """The thread ends when HiGHS next looks up, which may take a moment."""
        self._is_stopped = True
        self._solver.setOptionValue("time_limit", 0.0)
        self.may_run.set()

    def _run(self, wanted: int) -> None:
        solver, status = self._solver, "kOptimal"
        try:
            while status == "kOptimal" and wanted and not self._is_stopped:
                solver.run()
                if (status := solver.getModelStatus().name) == "kOptimal":
                    self._report(best := self._chosen(solver.getSolution().col_value))
                    signs = np.full(self._choices, -1.0)
                    signs[best], wanted = 1, wanted - 1
                    solver.addRow(-np.inf, len(best) - 1, len(signs), range(len(signs)), signs)
            self.has_proved = status == "kInfeasible" or not wanted
        finally:
            self.has_ended.set()

    def _chosen(self, values: Any) -> list[int]:
        return _over_a_half(values[: self._choices])

    def _pause(self, event: Any) -> None:
        self.bound = event.data_out.mip_dual_bound
        while not self.may_run.wait(0.1):
            self._is_stopped |= not threading.main_thread().is_alive()
            if self._is_stopped:
                break
        if self._is_stopped:
            event.interrupt()

    def _improve(self, event: Any) -> None:
        self._report(self._chosen(event.data_out.mip_solution))
