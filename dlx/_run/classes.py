"""One solution of each class, under a group that is too large to list.

While some symmetry keeps the decisions so far, either one option of an orbit is taken, or the whole
orbit is omitted. Then the engines list what is left, and canonical forms weed out the repeats.
"""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import lru_cache

import numpy as np

from dlx._cover.engines.interface import walk_work
from dlx._cover.model.matrix import Ints
from dlx._cover.model.parts import Part, Solution
from dlx._cover.reasoning.symmetry.found import FoundGroup
from dlx._cover.results import Progress
from dlx._run.job import Job
from dlx._run.listing import Listing
from dlx._run.meter import Meter

_WORK_PER_FORM = 60_000
_FORM_BYTES = 1 << 27  # kept at hand; other forms are found again


class Classes:
    def __init__(self, job: Job, progress: Callable[[Progress], object] | None):
        assert isinstance(job.group, FoundGroup)
        self._job, self._group, self._meter = job, job.group, Meter(progress, 0, 1.0)
        self.found = self._other_work = self._canon_work = 0
        self._pending, self._steps = [Part()], self._run()
        self._form_again = lru_cache(_FORM_BYTES // (3 * len(job.whole.items) + 1000))(self._form)

    def __iter__(self) -> Iterator[Solution]:
        return (solution for solution in self._steps if solution is not None)

    def keep_pace(self) -> bool:
        """Do as much work as the group has spent on its own classes. Returns whether it is done."""
        while self._pending and self._other_work + self._canon_work < self._group.work:
            next(self._steps)
        return not self._pending

    def _run(self) -> Iterator[Solution | None]:
        """With a None for each step that brings nothing new."""
        # An unnamed database moves to a temporary file once it outgrows a few megabytes.
        with closing(sqlite3.connect("", check_same_thread=False)) as seen:
            seen.execute("CREATE TABLE seen (digest, solution, PRIMARY KEY (digest, solution))")
            while self._pending:
                part = self._pending[-1]
                self._job.limits.check()
                self._other_work += 2 * walk_work(self._job.whole)
                if (children := self._branches(part)) is None:
                    for solution in Listing(self._job, 1, self._report, part):
                        yield solution if self._is_new(solution, seen) else None
                    self._other_work += int(self._job.race.work if self._job.race else 0)
                self._pending[-1:] = children or []
                self._report()
                yield None

    def _branches(self, part: Part) -> list[Part] | None:
        """None where symmetry has no more to give."""
        rest = self._job.whole.residual(part)
        if not rest.sizes[: rest.needy].all():
            return []
        orbits = self._orbits(part)
        sizes, vertices = np.bincount(orbits)[orbits], self._job.whole.width + rest.option_numbers
        is_moved = sizes[vertices] > 1
        if not is_moved.any():
            return None
        # A class comes up once for each of its options in the orbit, so a small one is best.
        items = np.unique(rest.items[is_moved[rest.owners]])
        keys = rest.sizes[items], sizes[rest.item_numbers[items]], items >= rest.exact
        column = rest.column(items[np.lexsort(keys)[0]])
        option = column[sizes[vertices[column]].argmax()]
        orbit = rest.option_numbers[orbits[vertices] == orbits[vertices[option]]].tolist()
        return [part.narrowed([], orbit, 0.5), part.narrowed(orbit[:1], [], 0.5)]

    def _is_new(self, solution: Solution, seen: sqlite3.Connection) -> bool:
        """A digest only says which earlier solutions to compare with."""
        self._job.limits.check()
        form = self._form(json.dumps(solution))
        digest = hashlib.blake2b(form, digest_size=8).digest()
        earlier = seen.execute("SELECT solution FROM seen WHERE digest = ?", [digest]).fetchall()
        self._report()
        if any(self._form_again(text) == form for (text,) in earlier):
            return False
        seen.execute("INSERT INTO seen VALUES (?, ?)", [digest, json.dumps(solution)])
        self.found += 1
        return True

    def _form(self, solution: str) -> bytes:
        return self._search(Part(own=tuple(json.loads(solution))))[0]

    def _orbits(self, part: Part) -> Ints:
        return self._search(part)[1]

    def _search(self, part: Part) -> tuple[bytes, Ints]:
        canon = self._group.search(part)
        self._canon_work, self._other_work = canon.work, self._other_work + _WORK_PER_FORM
        return canon.conclude(), canon.orbits()

    def _report(self, _: object = None) -> None:
        if self._meter.is_due:
            self._meter.report(self.found, sum(part.share for part in self._pending))
