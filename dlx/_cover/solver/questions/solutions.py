"""Listing a cover's solutions, lazily.

The searches of a race come upon the same solutions, so those that have been listed are remembered.
Once that would take too much memory, one goes on alone. If it runs dry, the rest gets a new race.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from dlx._cover.engines.interface import Can
from dlx._cover.model.parts import Ledger, Part, Solution
from dlx._cover.solver import tuning
from dlx._cover.solver.job import Job
from dlx._cover.solver.progress import Meter
from dlx._cover.solver.race import Found
from dlx._cover.solver.schedule import Task
from dlx._cover.solver.tasks.runner import Runner, Start
from dlx._cover.solver.tasks.search import Search

_MOST_AT_ONCE = 2000

Key = tuple[int, ...]


def solutions(job: Job, sought: int, meter: Meter, part: Part | None = None) -> Iterator[Solution]:
    listing = Listing(job, sought, part)
    while not listing.is_over:
        found = listing.advance()
        if meter.is_due:
            meter.report(listing.listed, listing.race.share_left)
        yield from found or ()


def avoiding(
    job: Job, faults: Callable[[Solution], Iterable[Solution]], meter: Meter
) -> Iterator[Solution] | None:
    """By CaDiCaL, which learns a clause against each of a solution's faults. None if too large."""
    from dlx._cover.engines.sat import Sat, SatWalk

    def listed(walk: SatWalk) -> Iterator[Solution]:
        while not walk.done:
            job.limits.check()
            for solution in walk.advance(tuning.LONGEST_TURN, 1):
                yield solution
                walk.forbid(faults(solution))
            meter.report_if_due(walk.found, 1.0)

    return listed(SatWalk(job.rest, Part())) if Sat.prepare(job.rest, 0, job.limits)[0] else None


class Listing(Task):
    """It seeks solutions wherever they may be until `sought` are out, and then aims at the end."""

    _alone: Search | None
    _dry_at: float

    def __init__(self, job: Job, sought: int, part: Part | None = None):
        self._job, self._sought, self.listed = job, sought, 0
        self._seen: set[Key] = set()  # of those that a search may still find
        self._begin(Ledger(0, [part or Part()]))

    @property
    def share(self) -> float:
        return self.race.share

    def advance(self, work: float = math.inf) -> list[Solution] | None:
        """Its result is the solutions that are new."""
        race, before = self.race, self.race.work
        race.goal.is_seeking = self.listed < self._sought
        race.goal.wanted = min(1 + self.listed, _MOST_AT_ONCE)
        found = race.advance(min(work, self._dry_at - before)) or []
        new = self._unlisted(found) if self._alone else self._remembered(found)
        self.work, self.is_over = self.work + race.work - before, race.is_over
        self.listed += len(new)
        is_full = self._size > tuning.MOST_REMEMBERED and self.listed >= self._sought
        if is_full and not self._alone and not self.is_over:
            self._alone = race.narrow()
            self._seen.difference_update(self._found_by[self._alone])
            self._found_by.clear()
        if self._alone and found and Can.RESUME in self._alone.kind.can:
            self._dry_at = tuning.DRY_SPELL * race.work
        elif self._alone and race.work >= self._dry_at and not self.is_over:
            self._begin(Ledger(0, self._alone.ledger().parts))
        return new if new or self.is_over else None

    def _begin(self, ledger: Ledger) -> None:
        self.race = self._job.race([Start(ledger)], is_listing=True)
        self._found_by, self._size = defaultdict[Runner, list[Key]](list), 0
        self._alone, self._dry_at = None, math.inf

    def _remembered(self, found: Found) -> list[Solution]:
        new = []
        for runner, listed in found:
            for solution in listed:
                solution.sort()
                self._found_by[runner].append(key := tuple(solution))
                self._size += len(key) + 1
                if key not in self._seen:
                    self._seen.add(key)
                    self.race.finder = runner
                    new.append(solution)
        return new

    def _unlisted(self, found: Found) -> list[Solution]:
        new = []
        for solution in (solution for _, listed in found for solution in listed):
            if self._seen and (key := tuple(sorted(solution))) in self._seen:
                self._seen.remove(key)
            else:
                new.append(solution)
        return new
