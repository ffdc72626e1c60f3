"""The simplex method, in slices."""

import threading

import numpy as np

from dlx._cover.highs.programme import Programme, Reals, loaded, over_a_half
from dlx.limits import Limits

_FIRST_ITERATIONS, _LONGEST_SLICE = 200, 200_000_000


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
        self._run()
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

    def _run(self) -> None:
        """On a new thread: HiGHS fixes its number of threads for each thread that first runs it."""
        failures: list[Exception] = []
        finished = threading.Event()  # Ctrl-C in `join` can make a live thread pass for dead

        def run() -> None:
            try:
                self._solver.run()
            except Exception as failure:
                failures.append(failure)
            finally:
                finished.set()

        thread = threading.Thread(target=run, name="dlx HiGHS")
        try:
            thread.start()
            finished.wait()
        finally:
            self._solver.setOptionValue("time_limit", 0.0)  # after Ctrl-C, this ends the slice
            if thread.ident is not None:
                thread.join()
        if failures:
            raise failures[0]
