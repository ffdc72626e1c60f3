"""One call that tests anybody's exact-cover function."""

import math
from contextlib import suppress
from typing import Any

from hypothesis import HealthCheck, Phase, find, settings
from hypothesis import strategies as st
from hypothesis.errors import Flaky, NoSuchExample

from dlx._cover.model.problem import ExactCover
from dlx.testing._growth import Growth, patience
from dlx.testing._scope import USUAL_EXAMPLES, Scope
from dlx.testing._trials import Solver, Trial, trials


def seeded(examples: int) -> settings:
    """The same examples on every run and machine, and one shrunken failure."""
    return settings(
        max_examples=max(examples, 1),
        derandomize=True,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        phases=[Phase.explicit, Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
    )


def check_solver(
    solver: Solver,
    *,
    secondary: bool = True,
    colors: bool = True,
    bounds: bool = True,
    weights: bool = True,
    costs: bool | st.SearchStrategy[Any] = False,
    degenerate: bool = True,
    max_items: int | None = None,
    max_options: int | None = None,
    max_count: int = 2**63 - 1,
    examples: int = USUAL_EXAMPLES,
    timeout: float | None = 10,
) -> None:
    """Raise `AssertionError`, with the code of a problem that shows it, if the solver is wrong.

    Given an `ExactCover`, the solver returns the count, or else every solution as option indices.
    With `costs`, it returns the least cost, a cheapest solution, an `Optimum`, or None if there is
    no solution. Switch off the features that it does not claim to have.

    No problem is larger than `max_items`, `max_options` and `max_count` allow. `degenerate=False`
    leaves out equal options, and items in no option. `timeout` is the seconds for each problem.
    """
    limits = {"max_items": max_items, "max_options": max_options, "max_count": max_count}
    for name, limit in {**limits, "timeout": timeout}.items():
        if limit is not None and not limit > 0:
            raise ValueError(f"{name} must be more than 0, not {limit!r}")
    scope = Scope(
        secondary, colors, bounds, weights, costs, degenerate, max_items, max_options, max_count
    )
    timeout = timeout or math.inf
    with trials(solver, costs=scope.has_costs, timeout=timeout) as trial:
        for problems, share, setting in scope.random_problems(examples):
            _check_random(trial, scope, problems, share, setting)
        growth = Growth(trial, scope.fits, patience(examples / USUAL_EXAMPLES, timeout))
        for family, setting in scope.large_problems():
            growth.check(family, scope.sizes(examples), setting)
        for family, sizes in scope.large_counts():
            if not growth.check(family, sizes, "with many solutions"):
                break


def _check_random(
    trial: Trial,
    scope: Scope,
    problems: st.SearchStrategy[ExactCover],
    examples: int,
    setting: str,
) -> None:
    """Hypothesis only finds and shrinks the failure: its own report would not run as code."""
    smallest = None

    def fails(problem: ExactCover) -> bool:
        nonlocal smallest
        case = scope.solved(problem)
        failure = trial(case, setting).failure if scope.fits(case) else None
        smallest = failure or smallest
        return failure is not None

    with suppress(NoSuchExample, Flaky):  # a fault that comes and goes is still a fault
        find(problems, fails, settings=seeded(examples))
    if smallest:
        raise smallest
