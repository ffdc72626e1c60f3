"""Isomorph rejection: one solution of each class, under a group that is too large to list.

While some symmetry keeps the decisions so far, either one option of an orbit is taken, or the whole
orbit is omitted. Then the engines list what is left, and canonical forms weed out the repeats.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import lru_cache

import numpy as np

from dlx._cover.engines.interface import walk_work
from dlx._cover.model.matrix import Ints
from dlx._cover.model.parts import Part, Solution
from dlx._cover.reasoning.symmetry.found import FoundGroup
from dlx._cover.solver.job import Job
from dlx._cover.solver.progress import Meter
from dlx._cover.solver.questions.solutions import Listing
from dlx._cover.solver.task import Task

_WORK_PER_FORM = 60_000
_FORM_BYTES = 1 << 27  # kept at hand; other forms are found again


class Classes(Task):
    def __init__(self, job: Job, meter: Meter):
        assert isinstance(job.group, FoundGroup)
        self._job, self._group, self._meter = job, job.group, meter
        self.found, self._pending, self._steps = 0, [Part()], self._run()
        size = job.limits.memory.claim(self, _FORM_BYTES)
        self._form_again = lru_cache(size // (3 * len(job.whole.items) + 1000))(self._form)

    def __iter__(self) -> Iterator[Solution]:
        return (solution for solution in self._steps if solution is not None)

    def advance(self, work: int) -> bool:
        next(self._steps)
        self.is_over = not self._pending
        return self.is_over

    def _run(self) -> Iterator[Solution | None]:
        """With a None for each step that brings nothing new."""
        # An unnamed database moves to a temporary file once it outgrows a few megabytes.
        with closing(sqlite3.connect("", check_same_thread=False)) as seen:
            seen.execute("CREATE TABLE seen (digest, solution, PRIMARY KEY (digest, solution))")
            while self._pending:
                self._job.limits.check()
                self.work += 2 * walk_work(self._job.whole)
                if (children := self._branches(self._pending[-1])) is None:
                    yield from self._new_ones(Listing(self._job, 1, self._pending[-1]), seen)
                self._pending[-1:] = children or []
                self._report()
                yield None

    def _new_ones(self, listing: Listing, seen: sqlite3.Connection) -> Iterator[Solution | None]:
        while not listing.is_over:
            before, found = listing.work, listing.advance()
            self.work += listing.work - before
            self._report()
            yield from (each if self._is_new(each, seen) else None for each in found or ())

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
        before = self._group.search_work
        canon = self._group.search(part)
        self.work += canon.work - before + _WORK_PER_FORM
        return canon.conclude(), canon.orbits()

    def _report(self) -> None:
        if self._meter.is_due:
            self._meter.report(self.found, sum(part.share for part in self._pending))
