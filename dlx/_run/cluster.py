"""A race on a Dask cluster. Dask schedules and retries; this only makes tasks and adds up.

A task is a turn of a rival that can be split: it searches some parts for a second or two, and
returns what it counted and what is left. So running it again after a worker's death changes
nothing. The rivals that need one cache take their turns here.
"""

import logging
import math
import pickle
import time
import uuid
import warnings
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

from dlx._cover.engines.interface import Engine, walk_work
from dlx._cover.model.parts import Ledger, Part
from dlx._planning.policy import LONGEST_TURN
from dlx._planning.race import Race
from dlx._planning.rival import Rival
from dlx._run import crew
from dlx._system.connecting import other_version
from dlx._system.identity import IDENTITY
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


class _Task(NamedTuple):
    rival: Rival
    parts: Sequence[Part]
    paid: int  # the work that was charged in advance


class ClusterCrew(crew.Crew):
    """Dask drops the tasks that nobody holds, so they end with it."""

    def __init__(self, race: Race, client: Any):
        super().__init__(race, is_sheltered=True)
        self._client = client
        self._running: dict[Any, _Task] = {}
        self._sent: dict[Engine, Any] = {}
        self._batch: dict[Rival, int] = {}
        self._threads, self._counted_at, self._had_workers = 0, 0.0, time.monotonic()
        self._is_local = False

    def work(self, wanted: int = 0, most: float = math.inf) -> list[Any]:
        race = self._race
        race.rules.limits.check()
        if race.review_is_due:
            self.run(race.review)
        elif race.work < _WARM_UP * walk_work(race.matrix):
            self.run(lambda: self._play(race.rivals))
        else:
            self._deadline = time.perf_counter() + crew.ROUND_SECONDS
            self.run(self._round)
        return []

    def _round(self) -> None:
        race = self._race
        if any(rival.is_shared for rival in race.rivals):
            self._count_workers()
        elif not self._is_local:
            self._is_local = True
            _log.info("this count runs here, not on the cluster: its engine cannot be split")
        while time.perf_counter() < self._deadline and not self._is_over():
            while self._submit_next():
                pass
            here = [rival for rival in race.rivals if not (rival.is_shared and rival.engine)]
            if due := [rival for rival in here if race.is_due(rival)]:
                self._play(due)
            else:  # Dask's own `wait` works only for a default client, which is the user's to set
                time.sleep(_POLL_SECONDS)
            for future in [future for future in self._running if future.done()]:
                self._collect(future)

    def _play(self, rivals: Sequence[Rival]) -> None:
        rival, work = self._race.next_turn(rivals)
        self._take(rival.begin(work), hands=1)

    def _submit_next(self) -> bool:
        race, threads = self._race, max(self._threads, 1)
        full = task_seconds(threads, is_last=False)
        is_long = race.leader.left > 2 * _BACKLOG_PER_THREAD * full * _WORK_PER_SECOND
        room = threads * (_BACKLOG_PER_THREAD if is_long else _TASKS_PER_THREAD)
        free = [rival for rival in race.rivals if rival.is_shared and rival.waiting]
        if len(self._running) >= threads:  # no thread would idle, so wait for whose turn it is
            free = [rival for rival in free if race.is_due(rival)]
        if len(self._running) >= room or not free:
            return False
        rival, _ = race.next_turn(free)
        size = min(self._batch.get(rival, 1), rival.waiting // room + 1)
        # Early tasks are short, so that a wrong first impression costs little.
        seconds = max(rival.work / _WORK_PER_SECOND / threads, _SHORTEST_TASK)
        seconds = min(seconds, task_seconds(threads, is_last=rival.waiting <= size))
        task = _Task(rival, rival.lend(size, paid := int(seconds * _WORK_PER_SECOND)), paid)
        arguments = IDENTITY, self._send(rival.engine), _Opaque(task.parts), seconds
        self._running[self._client.submit(_search, *arguments, key=_key("count"))] = task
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
        (rival, parts, paid), (after, work, nodes) = self._running.pop(future), pickle.loads(result)
        rival.take_back(parts, after, work, nodes, paid)
        self._race.note(rival)
        if not after.parts:
            self._batch[rival] = max(self._batch.get(rival, 1), min(2 * len(parts), _LARGEST_BATCH))

    def _count_workers(self) -> None:
        now = time.monotonic()
        if now - self._counted_at < 0.5:
            return
        self._counted_at = now
        try:
            self._threads = sum(self._client.nthreads().values())
        except Exception as error:
            raise ClusterError(f"lost the Dask scheduler: {describe(error)}") from error
        for rival in self._race.rivals:
            rival.hands = max(self._threads, 1)
        if self._threads:
            self._had_workers = now
        elif now - self._had_workers > WORKERLESS_SECONDS:
            raise ClusterError(
                f"the cluster has had no workers for {WORKERLESS_SECONDS:.0f} s; "
                "start some with `dask worker ADDRESS`"
            )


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
                walk.advance(LONGEST_TURN)
            ledgers.append(walk.ledger())
            work, nodes = work + walk.work, nodes + walk.nodes
    return pickle.dumps((Ledger.joined([*ledgers, Ledger(0, waiting)]), work, nodes))
