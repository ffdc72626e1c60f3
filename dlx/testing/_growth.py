"""Growing a family of problems for as long as the solver keeps up.

A correct solver may be slow on large ones, as one that counts by listing is, and it may be beyond
interrupting. So it gets a size only if the one before was quick, and the steps are small where the
time could be exponential.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from hypothesis.errors import UnsatisfiedAssumption

from dlx.testing._cases import SMALLEST, Case, Family
from dlx.testing._strategies import WORD_EDGES
from dlx.testing._trials import Outcome, Trial

_USUAL_PATIENCE, _LEAST_PATIENCE = 0.05, 0.015  # seconds
_TIMEOUT_MARGIN = 50  # more than one step can multiply the time by
_SUSPICIOUS_JUMP = 10


def patience(effort: float, timeout: float) -> float:
    """The seconds that a size may take, beyond what every call does. The usual effort is 1."""
    return min(max(effort * _USUAL_PATIENCE, _LEAST_PATIENCE), timeout / _TIMEOUT_MARGIN)


@dataclass
class Growth:
    trial: Trial
    fits: Callable[[Case], bool]
    patience: float

    def check(self, family: Family, sizes: Iterable[int], setting: str) -> bool:
        """Raise the failure of the smallest size. Return whether the solver kept up to the end."""
        passed, times = SMALLEST - 1, list[float]()
        for size, case in self._fitting(family, sizes):
            outcome = self._outcome(case, setting)
            if outcome and not outcome.failure and self._may_be_noise(outcome.seconds, times):
                outcome = self._outcome(case, setting)
            if outcome and outcome.failure:
                raise self._smallest_failure(family, passed, size, setting) or outcome.failure
            if not outcome or self._is_slow(outcome.seconds, times):
                return False
            passed = size
            times.append(outcome.seconds)
        return True

    def _fitting(self, family: Family, sizes: Iterable[int]) -> Iterator[tuple[int, Case]]:
        """The sizes within the caller's limits, and last the largest that is."""
        start = SMALLEST
        for size in sizes:
            if not self.fits(case := family(size)):
                between = range(start, size)
                if fitting := bisect_left(between, True, key=lambda n: not self.fits(family(n))):
                    yield between[fitting - 1], family(between[fitting - 1])
                return
            yield size, case
            start = size + 1

    def _outcome(self, case: Case, setting: str) -> Outcome | None:
        """None if the solver declines the case, or only Python's stack is too small for it."""
        try:
            outcome = self.trial(case, setting)
        except UnsatisfiedAssumption:
            return None
        is_deep = max(len(case.problem), len(case.problem.primary)) > max(WORD_EDGES)
        return None if is_deep and isinstance(outcome.failure, RecursionError) else outcome

    def _is_slow(self, seconds: float, earlier: list[float]) -> bool:
        return seconds > self.patience + 2 * min(earlier, default=seconds)

    def _may_be_noise(self, seconds: float, earlier: list[float]) -> bool:
        """The solver may have waited a moment for a core, or compiled something."""
        if not self._is_slow(seconds, earlier):
            return False
        return seconds < _USUAL_PATIENCE or seconds > _SUSPICIOUS_JUMP * earlier[-1]

    def _smallest_failure(
        self, family: Family, passed: int, failed: int, setting: str
    ) -> Exception | None:
        smallest = None
        while failed - passed > 1:
            middle = (passed + failed) // 2
            outcome = self._outcome(family(middle), setting)
            if outcome and outcome.failure:
                failed, smallest = middle, outcome.failure
            else:
                passed = middle
        return smallest
