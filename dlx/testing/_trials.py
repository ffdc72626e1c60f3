"""One solver on one problem, and a failure that holds the problem as code.

Reading runs the solver's own code, so it comes under the time limit. Judging does not.
"""

import operator
import sys
import time
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

from hypothesis.errors import UnsatisfiedAssumption

from dlx._cover.model.problem import ExactCover
from dlx._cover.results import Optimum
from dlx.testing._cases import Case, Solution, as_code
from dlx.testing._oracle import verify
from dlx.testing._sentinel import sentinel
from dlx.testing._time_limit import Hung, TimeLimit

_FLOAT_TOLERANCE = 1e-9

Solver = Callable[[ExactCover], object]


class Listing(NamedTuple):
    solutions: list[Solution]
    changed: Solution | None  # one whose object holds something else by the end


def read_all(result: Any, case: Case) -> Any:
    """A count or a `Listing`. One solution too many shows a fault, so an endless one ends there."""
    if not isinstance(result, Iterable):
        return _plain(result)
    enough = islice(result, min(case.total + 1, sys.maxsize))
    read = [(each, _indices(each, case)) for each in enough]
    kept = ((each, first) for each, first in read if isinstance(each, Collection))
    changed = next((first for each, first in kept if _indices(each, case) != first), None)
    return Listing([first for _, first in read], changed)


def judge_all(answer: Any, case: Case) -> None:
    if not isinstance(answer, Listing):
        if answer != case.total:
            raise AssertionError(f"the count is {case.total}, not {answer!r}")
        return
    expected, found = set(case.solutions()), set()
    for solution in answer.solutions:
        if solution not in expected:
            verify(case.problem, solution)
        if solution in found:
            raise AssertionError(f"the solution {list(solution)} came twice")
        found.add(solution)
    if missed := expected - found:
        raise AssertionError(f"the solution {list(min(missed))} was missed")
    if answer.changed is not None:
        raise AssertionError(
            f"the solution {list(answer.changed)} changed after it was yielded: "
            "yield a new list each time, not the same object again"
        )


def read_cheapest(result: Any, case: Case) -> tuple[Solution | None, Any]:
    """The solution and the cost, or None for what the solver does not give."""
    if isinstance(result, Optimum):
        return _indices(result.solution, case), _plain(result.cost)
    if isinstance(result, Iterable):
        return _indices(result, case), None
    return None, _plain(result)


def judge_cheapest(answer: tuple[Solution | None, Any], case: Case) -> None:
    solution, cost = answer
    costs: list[Any] = case.problem.costs
    least = min((sum(costs[index] for index in each) for each in case.solutions()), default=None)
    slack = _FLOAT_TOLERANCE * sum(map(abs, costs)) if float in map(type, costs) else 0

    def is_least(total: Any) -> bool:
        if slack and least is not None and isinstance(total, Real):
            return abs(float(total) - least) <= slack
        return bool(total == least)

    if solution is not None:
        verify(case.problem, solution)
        if not is_least(total := sum(costs[index] for index in solution)):
            raise AssertionError(f"the least cost is {least}, but {list(solution)} costs {total}")
    if (solution is None or cost is not None) and not is_least(cost):
        truth = "there is no solution, so the answer" if least is None else "the least cost"
        raise AssertionError(f"{truth} is {least}, not {cost!r}")


def _indices(solution: Iterable[Any], case: Case) -> Solution:
    return tuple(sorted(map(operator.index, islice(solution, len(case.problem) + 1))))


def _plain(number: Any) -> Any:
    """A numpy float would round the true number to its own precision, and then equal it."""
    return number.item() if hasattr(number, "item") else number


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
