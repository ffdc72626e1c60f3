"""One solver on one problem, and a failure that holds the problem as code."""

import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from hypothesis.errors import UnsatisfiedAssumption

from dlx._cover.model.problem import ExactCover
from dlx.testing._cases import Case
from dlx.testing._rows import as_code
from dlx.testing._sentinel import sentinel
from dlx.testing._time_limit import Hung, TimeLimit
from dlx.testing._verdicts import judge_all, judge_cheapest, read_all, read_cheapest

Solver = Callable[[ExactCover], object]


class Outcome(NamedTuple):
    seconds: float
    failure: Exception | None


Trial = Callable[[Case, str], Outcome]
"""Its text is the setting: what a failure says is special about the case."""


@contextmanager
def trials(solver: Solver, *, costs: bool, timeout: float) -> Iterator[Trial]:
    """A solver that hangs ends the block at once, with an `AssertionError`."""
    read, judge = (read_cheapest, judge_cheapest) if costs else (read_all, judge_all)
    time_limit, evidence = TimeLimit(timeout), ""

    with sentinel(timeout) as report_if_lost, warnings.catch_warnings():
        # A solver may decline a problem with `assume`, which sees no test on the solver's thread.
        warnings.filterwarnings("ignore", "Using `.*` outside a property-based test")

        def answer(case: Case) -> Any:
            report_if_lost(evidence)
            try:
                return time_limit.call(lambda: read(solver(case.problem.copy()), case))
            finally:
                report_if_lost("")

        def trial(case: Case, setting: str) -> Outcome:
            nonlocal evidence
            evidence = f"It failed {setting}:\n\nimport dlx\n{as_code(case.problem)}"
            started = time.perf_counter()
            try:
                given = answer(case)
            except UnsatisfiedAssumption:
                raise
            except Exception as error:
                error.add_note(evidence)
                return Outcome(time.perf_counter() - started, error)
            seconds = time.perf_counter() - started
            try:
                judge(given, case)
            except AssertionError as error:
                return Outcome(seconds, AssertionError(f"{error}\n{evidence}"))
            return Outcome(seconds, None)

        try:
            yield trial
        except Hung:
            fault = f"the solver did not finish within the timeout of {timeout:g} s"
            raise AssertionError(f"{fault}\n{evidence}") from None
