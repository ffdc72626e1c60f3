"""One solution of each class, under a group that is too large to list.

Isomorph rejection is sure to find them all. While some symmetry keeps the decisions so far, either
one option of an orbit is taken, or the whole orbit is omitted. The engines list what is left, and
canonical forms weed out the repeats.

Random solutions find most classes far sooner, and those that a symmetry fixes find the small ones
(Dixon and Wilf). A count runs beside them, and the listing ends once the sizes add up to it.
"""

import hashlib
from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from dlx._cover import engines
from dlx._cover.engines.incremental import Incremental
from dlx._cover.engines.interface import walk_work
from dlx._cover.model.matrix import Ints
from dlx._cover.model.parts import Part, Solution
from dlx._cover.reasoning.symmetry.found import FoundGroup
from dlx._cover.reasoning.symmetry.table import cycle_leaders, random_elements
from dlx._cover.solver import tuning
from dlx._cover.solver.job import Job
from dlx._cover.solver.progress import Meter
from dlx._cover.solver.questions.solutions import Listing
from dlx._cover.solver.schedule import Schedule, Steps, Task
from dlx._cover.solver.tasks.runner import Start

_ELEMENTS, _MOST_SAMPLERS = 8, 40  # of each stabiliser; in all


class Classes(Task):
    """As a task, it only counts them in `found`."""

    def __init__(self, job: Job, meter: Meter):
        assert isinstance(job.group, FoundGroup)
        self._job, self._group, self._meter = job, job.group, meter
        self.found = self._mass = 0  # classes, and the solutions in them
        self._digests, self._sketches, self._new = set[bytes](), set[int](), list[Solution]()
        self._pending, self._count = [Part()], job.race([Start()], threads=1, uses_symmetry=True)
        self._rejection, self._samplers = Steps(self._reject(), tuning.REJECTING), list[Steps]()
        counting = Steps(self._counting(), tuning.COUNTING)
        self._schedule = Schedule([self._rejection, counting], job.limits)
        self._add_sampler(())

    def __iter__(self) -> Iterator[Solution]:
        while not self.is_over:
            self.advance(0)
            yield from self._new

    def advance(self, work: int) -> bool:
        self._new = []
        self._schedule.round()
        self.work = sum(task.work for task in self._schedule.tasks)
        total = self._count.goal.known if self._count.winner else None
        self.is_over = self._rejection.is_over or self._mass == total
        if self._meter.is_due:
            left = 1 - self._mass / total if total else sum(part.share for part in self._pending)
            self._meter.report(self.found, left)
        return self.is_over

    def _counting(self) -> Iterator[float]:
        while not self._count.winner:
            before = self._count.work
            self._count.advance(tuning.LONGEST_TURN)
            yield self._count.work - before

    def _add_sampler(self, factors: tuple[int, ...]) -> None:
        if engines.is_compiled() and len(self._samplers) < _MOST_SAMPLERS:
            sampler = Steps(self._sample(factors, len(self._samplers)), tuning.SAMPLING)
            self._samplers.append(sampler)
            self._schedule.tasks.append(sampler)

    def _sample(self, factors: tuple[int, ...], place: int) -> Iterator[float]:
        """Of the solutions that one symmetry fixes. Its share follows its success."""
        options = self._job.whole.height
        matrix = self._group.fixed_by(factors).residual(Part()) if factors else self._job.rest
        search = Incremental(matrix, options)
        leaders = cycle_leaders(np.array(factors or range(options)))
        successes = 1
        for seed in count(1):
            work, found = search.live.work, self.found
            if (cycles := search.first(1, [], seed)) == []:
                return
            work = search.live.work - work
            if cycles:
                work += self._offer(np.flatnonzero(np.isin(leaders, cycles[0])).tolist())
            successes += self.found - found
            self._samplers[place].weight = tuning.SAMPLING * successes / seed**0.5
            yield work

    def _reject(self) -> Iterator[float]:
        while self._pending:
            before = self._group.search_work
            children = self._branches(self._pending[-1])
            yield self._group.search_work - before + 2 * walk_work(self._job.whole)
            listing = Listing(self._job, 1, self._pending[-1]) if children is None else None
            while listing and not listing.is_over:
                spent, found = listing.work, listing.advance()
                yield listing.work - spent
                yield from map(self._offer, found or ())
            self._pending[-1:] = children or []

    def _branches(self, part: Part) -> list[Part] | None:
        """None where symmetry has no more to give."""
        rest = self._job.whole.residual(part)
        if not rest.sizes[: rest.needy].all():
            return []
        (canon := self._group.search(part)).conclude()
        orbits = canon.orbits()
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

    def _offer(self, solution: Solution) -> int:
        """Keep it if its class is new. Returns the work."""
        group, before = self._group, self._group.search_work
        canon = group.search(Part(own=tuple(solution)))
        if (digest := hashlib.sha256(canon.conclude()).digest()) not in self._digests:
            self._digests.add(digest)
            self._new.append(solution)
            self.found, self._mass = self.found + 1, self._mass + group.order // canon.order()
            self._sample_under(list(canon.generators()))
        return group.search_work - before + tuning.WORK_PER_FORM

    def _sample_under(self, generators: list[Ints]) -> None:
        elements = random_elements(generators, np.random.default_rng(0)) if generators else ()
        for element in islice(elements, _ELEMENTS):
            if (sketch := self._group.sketch(element)) not in self._sketches:
                self._sketches.add(sketch)
                if factors := self._group.name(element):
                    self._add_sampler(factors)
