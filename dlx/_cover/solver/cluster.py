"""A race on a Dask cluster. Dask schedules and retries; this only makes tasks and adds up.

A Dask task is a turn of a search that can be split: it searches some parts for a second or two, and
returns what it counted and what is left. So running it again after a worker's death changes
nothing. The other tasks take their turns here.
"""

import logging
import math
import pickle
import time
import uuid
import warnings
from collections import deque
from collections.abc import Sequence
from typing import Any

from dlx._cover.engines.interface import Can, Engine, walk_work
from dlx._cover.model.parts import Ledger, Part
from dlx._cover.solver import tuning
from dlx._cover.solver.race import Race
from dlx._cover.solver.schedule import Schedule, Task
from dlx._cover.solver.tasks.search import Search
from dlx._system.connecting import IDENTITY, other_version
from dlx.errors import ClusterError, describe

TASK_SECONDS = 1.5
WORKERLESS_SECONDS = 15.0
_WARM_UP = 40  # set-ups of a walk; so much work is done here first, to see who leads
_SECONDS_PER_THREAD = 0.015
_SHORTEST_TASK, _POLL_SECONDS = 0.05, 0.02
_WORK_PER_SECOND = 1e9
_LARGEST_BATCH = 128
# One running and one waiting keep a thread busy. An adaptive cluster grows only for a backlog.
_TASKS_PER_THREAD, _BACKLOG_PER_THREAD = 2, 10

_log = logging.getLogger("dlx")


def task_seconds(threads: int, is_last: bool) -> float:
    """Once threads would soon idle, tasks come back early to be split.

    Dask takes some milliseconds a task, one task at a time, so more threads get longer tasks.
    """
    return max(TASK_SECONDS, threads * _SECONDS_PER_THREAD) / (5 if is_last else 1)


class ClusterSchedule(Schedule):
    """Dask drops the tasks that nobody holds, so they end with it."""

    def __init__(self, race: Race, client: Any):
        super().__init__([], race.goal.limits)
        self._race, self._client = race, client
        self._futures: dict[Any, tuple[Search, Sequence[Part], int]] = {}
        """With the work that was charged in advance."""
        self._sent: dict[Engine, Any] = {}
        self._batch: dict[Search, int] = {}
        self._threads, self._counted_at, self._had_workers = 0, 0.0, time.monotonic()
        self._is_local = False

    def round(self, work: float = math.inf, threads: int = 1) -> list[tuple[Task, Any]]:
        return super().round(work, 1)

    def _take_turns(self) -> None:
        if (warming := _WARM_UP * walk_work(self._race.field.matrix) - self._race.work) > 0:
            self._work_left = min(self._work_left, warming)
            super()._take_turns()
            return
        searches = [task for task in self.tasks if isinstance(task, Search)]
        if any(search.kind.can & (Can.SPLIT | Can.SWEEP) for search in searches):
            self._count_workers()
        elif not self._is_local:
            self._is_local = True
            _log.info("this count runs here, not on the cluster: its engine cannot be split")
        while time.perf_counter() < self._deadline and not self._results:
            while self._submit_next(searches):
                pass
            remote = [it for it in searches if it.engine and Can.SPLIT in it.kind.can]
            local = [it for it in self.tasks if it not in remote and it.capacity and not it.is_over]
            if due := [task for task in local if self._is_due(task)]:
                task, work = self.next_turn(due)
                self._running[task] += 1
                self.take_turn(task, work)
            else:  # Dask's own `wait` works only for a default client, which is the user's to set
                time.sleep(_POLL_SECONDS)
            for future in [future for future in self._futures if future.done()]:
                self._collect(future)

    def _is_due(self, task: Task) -> bool:
        """The search with the largest share sets the pace."""
        pace = max(self.tasks, key=lambda each: each.share * bool(each.work and not each.is_over))
        return self.lead(task) <= self.lead(pace)

    def _submit_next(self, searches: Sequence[Search]) -> bool:
        threads, left = max(self._threads, 1), min(search.work_left for search in searches)
        full = task_seconds(threads, is_last=False)
        is_long = left > 2 * _BACKLOG_PER_THREAD * full * _WORK_PER_SECOND * threads
        room = threads * (_BACKLOG_PER_THREAD if is_long else _TASKS_PER_THREAD)
        spare = {search: count for search in searches if (count := search.spare_parts())}
        # If no thread would idle, wait for whose turn it is.
        free = [it for it in spare if len(self._futures) < threads or self._is_due(it)]
        if len(self._futures) >= room or not free:
            return False
        search = min(free, key=self.lead)
        size = min(self._batch.get(search, 1), spare[search] // room + 1)
        # Early tasks are short, so that a wrong first impression costs little.
        seconds = max(search.work / _WORK_PER_SECOND / threads, _SHORTEST_TASK)
        seconds = min(seconds, task_seconds(threads, is_last=spare[search] <= size))
        parts, paid = search.lend(size), int(seconds * _WORK_PER_SECOND)
        search.work += paid
        arguments = IDENTITY, self._send(search.engine), _Opaque(parts), seconds
        future = self._client.submit(_search, *arguments, key=_key("count"))
        self._futures[future] = search, parts, paid
        return True

    def _send(self, engine: Any) -> Any:
        """As a task's result, unlike scattered data, the matrix survives any worker's death."""
        if engine not in self._sent:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                arguments = IDENTITY, pickle.dumps(engine)
                self._sent[engine] = self._client.submit(_unpack, *arguments, key=_key("engine"))
        return self._sent[engine]

    def _collect(self, future: Any) -> None:
        try:
            result = future.result(timeout=1)
        except TimeoutError:  # it was lost with its worker just now, and Dask is running it again
            return
        except ClusterError:
            raise
        except Exception as error:
            raise ClusterError(f"the cluster failed: {describe(error)}") from error
        search, parts, paid = self._futures.pop(future)
        after, work, nodes = pickle.loads(result)
        search.work -= paid
        search.take_back(parts, after, work, nodes)
        if search.asks_for_notice and search in self.tasks:
            self._results.append((search, []))
        if not after.parts:
            doubled = min(2 * len(parts), _LARGEST_BATCH)
            self._batch[search] = max(self._batch.get(search, 1), doubled)

    def _count_workers(self) -> None:
        now = time.monotonic()
        if now - self._counted_at < 0.5:
            return
        self._counted_at = now
        try:
            self._threads = sum(self._client.nthreads().values())
        except Exception as error:
            raise ClusterError(f"lost the Dask scheduler: {describe(error)}") from error
        for search in self._race.field.searches:
            search.threads = max(self._threads, 1) if Can.SPLIT in search.kind.can else 1
        if self._threads:
            self._had_workers = now
        elif now - self._had_workers > WORKERLESS_SECONDS:
            cause = f"the cluster has had no workers for {WORKERLESS_SECONDS:.0f} s"
            raise ClusterError(f"{cause}; start some with `dask worker ADDRESS`")


def _key(kind: str) -> str:
    return f"dlx-{kind}-{uuid.uuid4().hex}"


class _Opaque:
    """Dask would search a plain list of tuples for tasks and keys, number by number."""

    def __init__(self, parts: Sequence[Part]):
        self.parts = parts


# On the workers:


def _unpack(identity: str, engine: bytes) -> Engine | None:
    return pickle.loads(engine) if identity == IDENTITY else None


def _search(identity: str, engine: Engine, batch: _Opaque, seconds: float) -> bytes:
    """The ledger of what became of the parts, and the work and nodes that this took; pickled."""
    if identity != IDENTITY:  # it joined after the first check
        raise other_version("a worker", f"dlx {IDENTITY}", identity)
    deadline, waiting = time.perf_counter() + seconds, deque(batch.parts)
    ledgers, work, nodes = [], 0, 0
    while waiting and (not work or time.perf_counter() < deadline):
        work += walk_work(engine.matrix)
        if engine.matrix.holds(part := waiting.popleft()):
            walk = engine.walk(part)
            while not walk.done and (not walk.work or time.perf_counter() < deadline):
                walk.advance(tuning.LONGEST_TURN)
            ledgers.append(walk.ledger())
            work, nodes = work + walk.work, nodes + walk.nodes
    return pickle.dumps((Ledger.joined([*ledgers, Ledger(0, waiting)]), work, nodes))
