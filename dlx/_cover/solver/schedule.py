"""The scheduler: the next turn goes to the task that has had least work for its share.

It goes by counted work and never by the clock, so on one thread the turns are the same every time.
The clock only ends *rounds*. Between those all is at rest, and the caller may report or save.
"""

import math
import threading
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from time import perf_counter
from typing import Any

from dlx._cover.solver import tuning
from dlx._system.threads import run_on_threads
from dlx._system.watchdog import within
from dlx.limits import Limits


class Task(ABC):
    """A computation that goes on in turns, and counts its own work. A `Schedule` races several.

    >>> class Guess(dlx.Task):
    ...     def advance(self, work):
    ...         self.work += work
    ...         return "found" if self.work > 10**6 else None
    """

    work: float = 0
    entry_work: float = 0  # of beginning; its first turn waits until its share has covered that
    is_over = False
    may_fail = False  # others can go on without it, so its MemoryError is only a result

    @abstractmethod
    def advance(self, work: int) -> Any:
        """Do about so much more, and add it to `work`. A result other than None ends the round."""

    @property
    def share(self) -> float:
        """Tasks get work in proportion to this."""
        return 1.0

    @property
    def capacity(self) -> int:
        """How many threads may advance it at once."""
        return 1


class Steps(Task):
    """A generator as a task. It yields the work of each step."""

    def __init__(self, steps: Iterator[float], share: float = 1.0, entry_work: float = 0):
        self._steps, self.weight, self.entry_work = steps, share, entry_work

    @property
    def share(self) -> float:
        return self.weight

    def advance(self, work: int) -> "Steps":
        """One step, however long. It ends the round, so that the caller sees what has changed."""
        spent = next(self._steps, None)
        self.work, self.is_over = self.work + (spent or 1), spent is None
        return self


class Schedule:
    """Shares the work among `tasks`, a list that may change between rounds, within the `limits`.

    >>> dlx.Schedule([], dlx.Limits(timeout=1)).round()
    []
    """

    def __init__(self, tasks: Iterable[Task], limits: Limits):
        self.tasks, self._limits = list(tasks), limits
        self.is_sheltered = False
        """If so, turns are taken on other threads, so that Ctrl-C cannot strike half way."""
        self._changed, self._running = threading.Condition(), Counter[Task]()
        self._results: list[tuple[Task, Any]] = []
        self._deadline = self._work_left = 0.0

    def round(self, work: float = math.inf, threads: int = 1) -> list[tuple[Task, Any]]:
        """Turns, until one has a result, so much work is done, or a moment has passed.

        Returns each result beside its task. It raises `Stopped` if the time was up already.
        """
        self._limits.check()
        self._results, self._work_left = [], work
        self._deadline = perf_counter() + min(tuning.ROUND_SECONDS, self._limits.seconds_left)
        if threads == 1 and not self.is_sheltered:
            self._take_turns()
        else:
            run_on_threads(self._take_turns, threads, self._end_round)
        return self._results

    def between_rounds(self, change: Callable[[], object]) -> None:
        """Change the tasks, as safely as a turn would."""
        if self.is_sheltered:
            run_on_threads(lambda: within(self._limits, change), 1, self._end_round)
        else:
            within(self._limits, change)

    def next_turn(self, tasks: Iterable[Task]) -> tuple[Task, int]:
        """A turn that is under way counts already, so that threads do not all choose one task."""
        task = min(tasks, key=self.lead)
        return task, turn_work(task)

    def lead(self, task: Task) -> float:
        return (task.entry_work + task.work + self._running[task] * turn_work(task)) / task.share

    def take_turn(self, task: Task, work: int) -> None:
        before, result = task.work, None
        try:
            result = task.advance(work)
        except MemoryError as error:
            if not task.may_fail:
                raise
            task.work += 1
            task.is_over, result = True, error.with_traceback(None)
        finally:
            with self._changed:
                self._running[task] -= 1
                self._running += Counter()  # which forgets the tasks that are at rest
                self._work_left -= task.work - before
                if result is not None:
                    self._results.append((task, result))
                self._changed.notify_all()

    def _take_turns(self) -> None:
        while turn := self._wait_for_turn():
            self.take_turn(*turn)

    def _wait_for_turn(self) -> tuple[Task, int] | None:
        with self._changed:
            while self._work_left > 0 and not self._results:
                if (seconds := self._deadline - perf_counter()) <= 0:
                    break
                free = (task for task in self.tasks if self._running[task] < task.capacity)
                if able := [task for task in free if not task.is_over]:
                    task, work = self.next_turn(able)
                    self._running[task] += 1
                    return task, work
                if not self._running:
                    break
                self._changed.wait(min(seconds, tuning.POLL_SECONDS))
        return None

    def _end_round(self) -> None:
        with self._changed:
            self._deadline = 0.0
            self._changed.notify_all()


def turn_work(task: Task) -> int:
    return int(min(max(tuning.TURN * task.work, tuning.SHORTEST_TURN), tuning.LONGEST_TURN))
