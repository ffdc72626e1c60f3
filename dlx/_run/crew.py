"""Threads that take the turns of a race.

They work in rounds. Between rounds all is at rest, which is when the caller looks at the clock,
reports progress or saves. No thread outlives its round, so a search may go on after a fork.
"""

import math
import threading
from collections.abc import Callable
from time import perf_counter

from dlx._planning.race import Race
from dlx._planning.rival import Turn
from dlx.jit import interrupt_compiling

ROUND_SECONDS = 0.1
# Until so much work is done one thread does it all, so short searches always go the same way.
WORK_ALONE, LISTING_WORK_ALONE = 4_000_000, 100_000_000


class Crew:
    """If `is_sheltered`, the caller's thread changes nothing, so Ctrl-C may strike it anywhere."""

    def __init__(self, race: Race, is_sheltered: bool = False):
        self._race, self._is_sheltered = race, is_sheltered
        self._changed = threading.Condition()
        self._fruitful: list[Turn] = []
        self._wanted = 0
        self._deadline = 0.0
        self.is_between_turns = True
        """False once Ctrl-C has ended a compilation, which leaves a turn half taken."""

    def work(self, wanted: int = 0, most: float = math.inf) -> list[Turn]:
        """One round, which ends early with `wanted` solutions, or after the `most` work.

        Returns the turns that had some solutions.
        """
        race, rules = self._race, self._race.rules
        rules.limits.check()
        if race.review_is_due:
            self.run(race.review)
            return []
        self._fruitful, self._wanted = [], wanted
        self._deadline = perf_counter() + min(ROUND_SECONDS, rules.limits.seconds_left)
        alone = LISTING_WORK_ALONE if rules.is_listing else WORK_ALONE
        until = race.work + most
        if race.work < alone and rules.threads > 1:
            self.run(lambda: self._take_turns(1, min(alone, until)))
        else:
            self.run(lambda: self._take_turns(rules.threads, until), rules.threads)
        return self._fruitful

    def run(self, task: Callable[[], object], hands: int = 1) -> None:
        """On so many threads at once. They are all at rest when it returns, or raises."""
        if hands == 1 and not self._is_sheltered:
            task()
            return
        failures: list[BaseException] = []
        finished = threading.Semaphore(0)  # Ctrl-C in `join` can make a live thread pass for dead

        def work() -> None:
            try:
                task()
            except BaseException as failure:
                self.is_between_turns &= not isinstance(failure, KeyboardInterrupt)
                failures.append(failure)
                self._end_round()
            finally:
                finished.release()

        threads = [threading.Thread(target=work, name="dlx") for _ in range(hands)]
        try:
            for thread in threads:
                thread.start()
            for _ in threads:
                finished.acquire()
        except KeyboardInterrupt:
            interrupt_compiling(threads)
            raise
        finally:
            self._end_round()
            for thread in threads:
                if thread.ident is not None:
                    thread.join()
        if failures:
            raise failures[0]

    def _take_turns(self, hands: int, until: float) -> None:
        """A lone thread stops at any solution, lest the clock decide when the caller sees it."""
        while turn := self._next_turn(until):
            self._take(turn, hands)
            if hands == 1 and turn.solutions:
                break

    def _take(self, turn: Turn, hands: int) -> None:
        race = self._race
        try:
            race.play(turn, self._wanted)
        finally:
            with self._changed:
                turn.rival.end(turn, hands if turn.rival is race.leader else 0)
                race.note(turn.rival)
                if turn.solutions:
                    self._fruitful.append(turn)
                self._changed.notify_all()

    def _next_turn(self, until: float) -> Turn | None:
        race = self._race
        with self._changed:
            while (left := self._deadline - perf_counter()) > 0 and not self._is_over(until):
                if free := [rival for rival in race.rivals if rival.is_free]:
                    rival, work = race.next_turn(free)
                    return rival.begin(work)
                self._changed.wait(left)
        return None

    def _is_over(self, until: float = math.inf) -> bool:
        race, found = self._race, sum(len(turn.solutions) for turn in self._fruitful)
        is_enough = 0 < self._wanted <= found or race.known >= race.enough
        return bool(race.winner) or race.review_is_due or is_enough or race.work >= until

    def _end_round(self) -> None:
        with self._changed:
            self._deadline = 0.0
            self._changed.notify_all()
