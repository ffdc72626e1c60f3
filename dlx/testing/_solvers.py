"""One call that tests anybody's exact-cover function."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, count
from typing import Any

from hypothesis import HealthCheck, Phase, find, settings
from hypothesis import strategies as st
from hypothesis.errors import Flaky, NoSuchExample

from dlx._cover.model.problem import ExactCover
from dlx.testing import _cases as cases
from dlx.testing._cases import SMALLEST, Case, Family, items_of, merged, trimmed
from dlx.testing._growth import Growth, patience
from dlx.testing._strategies import covers, wide_covers
from dlx.testing._trials import Solver, Trial, trials

Covers = st.SearchStrategy[ExactCover]
USUAL_EXAMPLES = 200
# Powers of two are where narrow counters wrap, and the last size is past both 1,000 and 1,024.
_QUICK_SIZES = (*range(8, 33, 4), 40, 64, 128, 256, 320)
_USUAL_SIZES = (*_QUICK_SIZES, 512, 1100)
_UNLISTABLE_BLOCKS = 18  # whoever counts 3^18 solutions in a moment can take longer steps


@dataclass(frozen=True)
class Scope:
    """Each kind of problem comes with its setting: the words that name it in a failure."""

    secondary: bool
    colors: bool
    bounds: bool
    weights: bool
    costs: bool | st.SearchStrategy[Any]
    degenerate: bool
    max_items: int | None
    max_options: int | None
    max_count: int

    @property
    def has_costs(self) -> bool:
        return self.costs is not False

    def fits(self, case: Case) -> bool:
        return (
            0 < len(items_of(case.problem)) <= (self.max_items or math.inf)
            and len(case.problem) <= (self.max_options or math.inf)
            and case.total <= self.max_count
        )

    def random_problems(self, examples: int) -> Iterator[tuple[Covers, int, str]]:
        """Each strategy, with its share of the examples."""
        usual, small = covers(**self._features(6, 10)), covers(**self._features(4, 6))
        seeds = st.integers(0, 1000)
        yield usual, examples, "on this problem"
        yield st.builds(merged, st.tuples(usual), seeds), examples // 4, "on renaming and shuffling"
        yield st.builds(merged, st.tuples(small, small), seeds), examples // 4, "on a union of two"
        yield wide_covers(**self._features(6, 10)), examples // 8, "at a machine word's edge"

    def solved(self, problem: ExactCover) -> Case:
        return cases.solved(problem if self.degenerate else trimmed(problem))

    def large_problems(self) -> Iterator[tuple[Family, str]]:
        for is_claimed, family, setting in [
            (self.degenerate, cases.equal_options, "with a long column"),
            (True, cases.long_columns, "with long columns"),
            (True, cases.long_options, "with long options"),
            (True, cases.forced_moves, "with many items and a deep search"),
            (True, cases.deep_choices, "with a choice at each level of a deep search"),
            (self.secondary, cases.many_secondary_items, "with many secondary items"),
            (self.secondary and self.colors, cases.many_colours, "with many colours"),
            (self.bounds, cases.high_bounds, "with a high bound"),
            (self.bounds and self.weights, cases.heavy_weights, "with heavy weights"),
        ]:
            if is_claimed:
                yield partial(cases.priced, family) if self.has_costs else family, setting

    def sizes(self, examples: int) -> list[int]:
        """For the large problems. Limits above the usual sizes are an invitation to go on."""
        sizes = list(_QUICK_SIZES if examples < USUAL_EXAMPLES else _USUAL_SIZES)
        while sizes[-1] < max(self.max_items or 0, self.max_options or 0):
            sizes.append(2 * sizes[-1])
        return sizes

    def large_counts(self) -> Iterator[tuple[Family, Iterator[int]]]:
        """The easier family first. Their sizes have no end but `max_count`."""
        for is_connected in () if self.has_costs else (False, True):
            shape = {"is_connected": is_connected, "has_equal_options": self.degenerate}
            sizes = chain(range(SMALLEST, _UNLISTABLE_BLOCKS), count(_UNLISTABLE_BLOCKS, 3))
            yield partial(cases.many_solutions, **shape), sizes

    def _features(self, items: int, options: int) -> dict[str, Any]:
        names = ("secondary", "colors", "bounds", "weights", "costs")
        return {name: getattr(self, name) for name in names} | {
            "max_items": min(items, self.max_items or items),
            "max_options": min(options, self.max_options or options),
        }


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
    """Raises `AssertionError`, with the code of a problem that shows it, if the `solver` is wrong.

    Given an `ExactCover`, the solver returns the count, or else every solution as option indices.
    Switch off whichever of `secondary`, `colors`, `bounds` and `weights` it does not claim to have.
    With `costs`, which is as for `covers`, it returns the least cost, a cheapest solution, an
    `Optimum`, or None if there is no solution.

    No problem has more than `max_items`, `max_options` and `max_count` allow, and high limits make
    larger problems. Unless `degenerate`, none has equal options or an item in no option. `examples`
    is how many are random. Each gets `timeout` seconds, or with None as long as a debugger needs.

    >>> dlx.testing.check_solver(dlx.count, examples=5, max_items=8, max_options=8)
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
    trial: Trial, scope: Scope, problems: Covers, examples: int, setting: str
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
