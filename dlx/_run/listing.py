"""Listing a cover's solutions, lazily.

Rivals come upon the same solutions, so those that have been listed are remembered. Once that would
take too much memory, the leader goes on alone. If it then runs dry, the rest gets a new race.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence

from dlx._cover.engines.interface import Can
from dlx._cover.model.parts import Ledger, Part, Solution
from dlx._cover.results import Progress
from dlx._planning.entry import Start
from dlx._planning.race import Race
from dlx._planning.rival import Rival, Turn
from dlx._run.crew import Crew
from dlx._run.job import Job
from dlx._run.meter import Meter

MOST_REMEMBERED = 500_000  # options, over all the solutions of one race
DRY_SPELL = 2  # times the work up to the last solution
_MOST_AT_ONCE = 2000

Key = tuple[int, ...]


class Listing:
    """It seeks solutions wherever they may be until `sought` are out, and then aims at the end."""

    def __init__(
        self,
        job: Job,
        sought: int,
        progress: Callable[[Progress], object] | None,
        part: Part | None = None,
    ):
        self._job, self._sought, self._part = job, sought, part or Part()
        self._meter = Meter(progress, 0, 1.0)
        self._listed = 0
        self._seen: set[Key] = set()  # of those that a rival may still find

    def __iter__(self) -> Iterator[Solution]:
        ledger = Ledger(0, [self._part])
        while ledger.parts:
            race = self._job.begin([Start(ledger)], is_listing=True)
            rival = yield from self._racing(race)
            ledger = Ledger(0, (yield from self._alone(race, rival)) if rival else [])

    def _racing(self, race: Race) -> Generator[Solution, None, Rival | None]:
        """Returns the rival that is to go on alone, unless one has finished."""
        found_by, remembered = defaultdict[Rival, list[Key]](list), 0
        for turns in self._rounds(race):
            for turn in turns:
                for solution in turn.solutions:
                    solution.sort()
                    found_by[turn.rival].append(key := tuple(solution))
                    if key not in self._seen:
                        remembered += len(key) + 1
                        self._seen.add(key)
                        self._listed += 1
                        race.finder = turn.rival
                        yield solution
            if remembered > MOST_REMEMBERED and self._listed >= self._sought and not race.winner:
                kept = race.narrow()
                self._seen.difference_update(found_by[kept])
                return kept
        return None

    def _alone(self, race: Race, rival: Rival) -> Generator[Solution, None, Sequence[Part]]:
        """Returns what it has left."""
        seen, patience = self._seen, DRY_SPELL if Can.RESUME in rival.can else math.inf
        race.put_off_review(patience)
        for turns in self._rounds(race):
            if turns:
                race.put_off_review(patience)
            for solution in (solution for turn in turns for solution in turn.solutions):
                if seen and (key := tuple(sorted(solution))) in seen:
                    seen.remove(key)
                else:
                    self._listed += 1
                    yield solution
            if race.review_is_due:
                break
        return rival.ledger().parts

    def _rounds(self, race: Race) -> Iterator[list[Turn]]:
        crew, limits = Crew(race), self._job.limits
        while not race.winner:
            nodes, race.is_seeking = race.nodes, self._listed < self._sought
            try:
                turns = crew.work(min(1 + self._listed, _MOST_AT_ONCE))
            finally:
                limits.nodes += race.nodes - nodes
            if self._meter.is_due:
                self._meter.report(self._listed, race.leader.share_left)
            yield turns
