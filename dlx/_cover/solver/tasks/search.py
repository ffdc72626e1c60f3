"""One engine's search of the whole problem, which several threads may advance at once."""

import math
import random
import threading
from collections import Counter, deque
from collections.abc import Sequence

from dlx._cover.engines.interface import Can, Engine, Walk, walk_work
from dlx._cover.engines.splitting import split_evenly
from dlx._cover.engines.tree import TreeWalk
from dlx._cover.model.matrix import Matrix
from dlx._cover.model.parts import Ledger, Part, Solution
from dlx._cover.solver import tuning
from dlx._cover.solver.forecast import Forecast, least_share, share_for
from dlx._cover.solver.tasks.runner import Goal, Runner, Start
from dlx._system.watchdog import within


class Search(Runner):
    def __init__(self, kind: type[Engine], matrix: Matrix, start: Start, goal: Goal):
        super().__init__(goal, start, kind.entry_work(matrix) * (4 if start.divide else 1))
        self.kind, self.matrix, self.threads = kind, matrix, goal.threads
        self.holds_all = Can.LIST in kind.can and not start.is_partial
        self.prepared: Engine | None = None
        self.engine: Engine | None = None  # once it has begun
        self.is_suited = (promise := kind.promise(matrix)) > 0
        self.promise = max(promise, tuning.LEAST_PROMISE)
        self.first_share = 1 if start.ledger.has_layers else self.promise * tuning.ENTRY
        """Until it has a forecast of its own."""
        self.searched, self.work_left = 0, math.inf
        self._inherited = start.work * start.ledger.has_layers  # a young sweep flatters itself
        self._trial = tuning.TRIAL * walk_work(matrix)
        self.review_at: float = self._trial
        self.total, self.totals = start.ledger.total, Counter[tuple[int, ...]]()
        self._settled, self._queue = self.total, deque[Part]()
        self._walks: dict[Walk, _Standing] = {}
        self._lent: list[Sequence[Part]] = []
        self._whole, self._share_done = _share_of(start.ledger.parts), 0.0
        self._forecast, self._lock = Forecast(Can.SWEEP not in kind.can), threading.Lock()

    @property
    def name(self) -> str:  # type: ignore[override]
        kind = type(self.engine) if self.engine else self.kind
        return f"{kind.name} ({', '.join(filter(None, (kind.method, self.start.note)))})"

    @property
    def share(self) -> float:
        if Can.ONLY_FEW in self.kind.can:
            factor = tuning.SAT_SEEKING if self.goal.is_seeking else tuning.SAT_COUNTING
            return factor * self.promise * least_share()
        if self.work_left == math.inf:
            return self.first_share
        threads = self.threads if self.kind.can & (Can.SPLIT | Can.SWEEP) else 1
        share = share_for(self.work + self._inherited, self.work_left / threads)
        if Can.LEARN in self.kind.can and (self.searched < self._trial / 2 or not self.goal.known):
            share = max(share, tuning.LEARNING)
        return self.promise * share

    @property
    def is_needed(self) -> bool:
        goal = self.goal
        has_many = goal.known > tuning.FEW and goal.engine == "auto" and not goal.is_seeking
        return super().is_needed and not (has_many and Can.ONLY_FEW in self.kind.can)

    @property
    def work_kept(self) -> float:
        return self.start.work + self.searched * (Can.RESUME in self.kind.can)

    @property
    def capacity(self) -> int:
        if self.engine is None:
            return 1
        if Can.SPLIT in self.kind.can:
            return len(self._queue) + len(self._walks)
        return next((walk.capacity for walk in list(self._walks)), min(len(self._queue), 1))

    @property
    def share_done(self) -> float:
        return self._share_done + sum(walk.share_done for walk in self._walks)

    @property
    def share_left(self) -> float:
        return max(self._whole - self.share_done, 0.0)

    def ledger(self) -> Ledger:
        if self.engine is None:
            return self.start.ledger
        waiting = [*(part for parts in self._lent for part in parts), *self._queue]
        walked = [walk.ledger() for walk in self._walks]
        return Ledger.joined([*walked, Ledger(self._settled, waiting)])

    def advance(self, work: int) -> list[Solution] | None:
        if self.engine is None:
            within(self.goal.limits, self._enter)
        solutions: list[Solution] = []
        if walk := self._take_walk():
            is_listing = self.goal.is_listing and Can.LIST in self.kind.can
            solutions = walk.advance(work, self.goal.wanted if is_listing else 0)
            self._put_back(walk, len(solutions))
        return solutions if solutions or self.asks_for_notice else None

    @property
    def asks_for_notice(self) -> bool:
        goal = self.goal
        has_news = any(goal.known < step <= self.total for step in (1, tuning.FEW + 1, goal.enough))
        return has_news or self.is_over or self.searched >= self.review_at

    def outdoes(self, twin: Runner) -> bool:
        """Whether that is a search by the same engine, which has had its chance and is slower."""
        if twin is self or type(twin) is not Search or twin.kind is not self.kind:
            return False
        is_fair = twin._trial <= twin.searched <= 2 * self.searched - twin._inherited
        may_go = self.holds_all or not (twin.holds_all and self.goal.is_listing)
        return is_fair and may_go and twin.work_left > self.work_left

    def another_way(self) -> Engine | None:
        if self.engine is None or self.start.ledger.has_layers:
            return None
        engine, work = self.engine.another_way(tuning.PREPARING * self.work, self.goal.limits)
        self.work += work
        return engine

    def scatter(self, pieces: int) -> None:
        """Split evenly, and shuffle: the share done then says much about the work left."""
        if self.engine and 2 * len(self._queue) < pieces:
            self._stop_walks()
            parts = split_evenly(self.engine, self._queue, pieces, self.goal.limits)
            random.Random(0).shuffle(parts)
            self._share_done += max(_share_of(self._queue) - _share_of(parts), 0)
            self._queue = deque(parts)

    def spare_parts(self) -> int:
        """How many it could lend."""
        if Can.SPLIT in self.kind.can:
            self._stop_walks()
        elif Can.SWEEP in self.kind.can:
            self._queue += [part for walk in self._walks for part in iter(walk.donate, None)]
        return len(self._queue) if self.kind.can & (Can.SPLIT | Can.SWEEP) else 0

    def lend(self, count: int) -> Sequence[Part]:
        self._lent.append([self._queue.popleft() for _ in range(min(count, len(self._queue)))])
        return self._lent[-1]

    def take_back(self, parts: Sequence[Part], after: Ledger, work: int, nodes: int) -> None:
        self._lent = [each for each in self._lent if each is not parts]
        self._queue += sorted(after.parts, key=lambda part: -part.share)
        self._settled += after.total
        self._share_done += max(_share_of(parts) - _share_of(after.parts), 0)
        self._book(work, nodes)

    def _enter(self) -> None:
        engine, work = self.prepared, 0
        if engine is None:
            engine, work = self.kind.prepare(self.matrix, 0, self.goal.limits)
        if engine is None:
            raise MemoryError
        if self.goal.configure:
            self.goal.configure(engine)
        start = self.start
        self._queue += start.divide(engine) if start.divide else start.ledger.parts
        self.engine, self.work, self.entry_work = engine, self.entry_work + work, 0

    def _walk_of(self, engine: Engine, part: Part) -> Walk:
        walk = engine.walk(part)
        if self.goal.sieve:
            assert isinstance(walk, TreeWalk)  # as all of `engines.SIFTING` make
            walk.sieve = self.goal.sieve
        if Can.PROBE in engine.can and not (self._queue or self.searched or self._walks):
            self._forecast.glance(walk)
        return walk

    def _take_walk(self) -> Walk | None:
        assert self.engine is not None
        with self._lock:
            for walk, standing in self._walks.items():
                if standing.threads < walk.capacity:
                    standing.threads += 1
                    return walk
            while self._queue and not self.engine.matrix.holds(self._queue[0]):
                self._share_done += self._queue.popleft().share
            if not self._queue or (self._walks and Can.SPLIT not in self.kind.can):
                self._book(0, 0)
                return None
            parts = self.lend(1)  # so that the ledger has it, whatever becomes of this thread
        engine = self.engine
        walk = within(self.goal.limits, lambda: self._walk_of(engine, parts[0]))
        with self._lock:
            self._lent = [each for each in self._lent if each is not parts]
            self._walks[walk] = _Standing()
            self.work += walk_work(engine.matrix) * bool(self.searched)
        return walk

    def _put_back(self, walk: Walk, listed: int) -> None:
        with self._lock:
            standing = self._walks[walk]
            work, nodes = walk.work - standing.work, walk.nodes - standing.nodes
            standing.note(walk)
            if walk.done and not standing.threads:
                del self._walks[walk]
                self._settled += walk.part.weight * walk.found
                self._share_done += walk.share_done
                self.totals.update(walk.totals)
            elif self._needs_parts and not walk.done and (part := walk.donate()):
                self._queue.append(part)
            self.promise = max(walk.promise or self.promise, tuning.LEAST_PROMISE)
            self.work += tuning.WORK_PER_LISTED * listed
            self._book(work, nodes)

    @property
    def _needs_parts(self) -> bool:
        can_share = Can.SPLIT in self.kind.can and self.work > tuning.WORK_ALONE
        return can_share and self.capacity < self.threads

    def _book(self, work: int, nodes: int) -> None:
        self.searched, self.nodes = self.searched + work, self.nodes + nodes
        self.work += work + tuning.WORK_PER_TURN
        self.total = self._settled + sum(each.found for each in self._walks.values())
        self.is_over = self.is_done = not (self._queue or self._walks or self._lent)
        if work and self._whole and not self.is_done:
            self.work_left = self._foresee() + len(self._queue) * walk_work(self.matrix)

    def _foresee(self) -> float:
        logs = [math.log(self._share_done)] if self._share_done > 0 else []
        logs += [each.log_done for each in self._walks.values()]
        return self._forecast.work_left(self.searched, self.nodes, logs, self._whole)

    def _stop_walks(self) -> None:
        total, parts = Ledger.joined(walk.ledger() for walk in self._walks)
        self._settled, self._share_done = self._settled + total, self.share_done
        self._walks = {}
        self._queue.extendleft(reversed(parts))


class _Standing:
    """What a walk had done when its last turn ended. Other threads read this, and not the walk."""

    def __init__(self) -> None:
        self.threads, self.work, self.nodes, self.log_done = 1, 0, 0, -math.inf
        self.found = 0

    def note(self, walk: Walk) -> None:
        self.threads, self.work, self.nodes = self.threads - 1, walk.work, walk.nodes
        self.found, self.log_done = walk.part.weight * walk.found, walk.log_done


def _share_of(parts: Sequence[Part]) -> float:
    return sum(part.share for part in parts)
