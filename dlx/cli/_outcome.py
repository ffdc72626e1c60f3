"""Running one puzzle's search for a command, and saying how it ended."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from dlx._dispatch import PuzzleSearch, Search, Settings, puzzle_search
from dlx._system.watchdog import within
from dlx.cli._console import counted, note
from dlx.cli._json import JsonObject
from dlx.cli._progress import progress_bar
from dlx.cli._reasons import Reason
from dlx.cli._session import Status
from dlx.errors import Stopped
from dlx.limits import Limits
from dlx.puzzle import Puzzle


class Request(NamedTuple):
    """What every command that searches is told."""

    settings: Settings
    timeout: float | None
    memory: int | None
    as_json: bool
    stats: bool

    def each(
        self, read: Callable[[], Sequence[Puzzle]], name: str | None, lists_solutions: bool
    ) -> Iterator["Outcome"]:
        """Each puzzle has the whole timeout. Reading the file counts toward the first one's."""
        limits = Limits(self.timeout, self.memory)
        try:
            puzzles = within(limits, read)
        except Stopped as stop:
            if self.as_json:
                fields = {"status": "stopped", "count": 0, "complete": False, "engine": "none"}
                JsonObject(name or "", lists_solutions).close(fields | {"seconds": self.timeout})
            raise Stopped(f"{stop.reason} while reading the spec") from None
        for number, puzzle in enumerate(puzzles, 1):
            label = f"{puzzle.title or f'puzzle {number}'}: " if len(puzzles) > 1 else ""
            yield Outcome(self, puzzle, limits, label, lists_solutions)
            limits = Limits(self.timeout, self.memory)


class Outcome:
    def __init__(
        self, request: Request, puzzle: Puzzle, limits: Limits, label: str, lists_solutions: bool
    ):
        self.puzzle = puzzle
        self.label = label
        """Tells the puzzles of one file apart, at the start of a note."""
        self.json = JsonObject(puzzle.name, lists_solutions) if request.as_json else None
        self.status = Status.ANSWERED
        self.reason = ""
        """Why it is impossible, or was stopped."""
        self.refuted: Reason | None = None
        self.fields: dict[str, Any] = {}
        """More for the JSON object."""
        self._request = request
        self._limits = limits
        self._lists_solutions = lists_solutions

    def run(self, work: Callable[[Search], object]) -> Search:
        started = time.perf_counter()
        with progress_bar() as progress:
            settings = replace(self._request.settings, progress=progress)
            search = puzzle_search(self.puzzle, settings, self._limits)
            try:
                work(search)
            except Stopped as stop:
                self.status, self.reason = Status.STOPPED, stop.reason
            except KeyboardInterrupt:
                self.status, self.reason = Status.INTERRUPTED, "interrupted"
            except Exception as error:
                if self.json and self.json.written and not isinstance(error, OSError):
                    self.status, self.reason = Status.FAULT, "a fault"
                    self._close_json(search, time.perf_counter() - started)  # it must still be JSON
                raise
        seconds = time.perf_counter() - started
        if self.status == Status.INTERRUPTED and not search.found:
            note("dlx: interrupted")
        elif self.reason:
            so_far = counted(search.found, "solution")
            note(f"dlx: {self.label}stopped, {self.reason}, with {so_far} so far")
        elif not search.found:
            self.status = Status.IMPOSSIBLE
            self._explain(search)
        elif settings.apart:
            note(f"{self.label}Pieces only slide: turning moves are not tried.")
        self._close_json(search, seconds)
        if self._request.stats:
            self._tell_stats(search, seconds)
        return search

    def _explain(self, search: PuzzleSearch) -> None:
        self.reason = search.obstacle() or ""
        if not self.reason and search.is_modelled:
            with suppress(Stopped):
                if refutation := search.cover().refutation():
                    self.refuted = Reason(refutation, search.cover().problem, self.puzzle)
                    self.reason = self.refuted.sentence

    def _tell_stats(self, search: Search, seconds: float) -> None:
        facts = search.sizes() | {"nodes": self._limits.nodes}
        listed = ", ".join(f"{name} {value:,}" for name, value in facts.items())
        note(f"{self.label}{listed}, engine {search.method}, {seconds:.3f} s")
        for line in search.story():
            note(f"  {line}")
        if self.status == Status.IMPOSSIBLE and not self.reason:
            note("  only search has settled it: no refutation was found")

    def _close_json(self, search: Search, seconds: float) -> None:
        if self.json is None:
            return
        names = {Status.ANSWERED: "solved", Status.IMPOSSIBLE: "impossible"}
        fields: dict[str, Any] = {
            "status": names.get(self.status, "stopped"),
            "count": self.json.written if self._lists_solutions else search.found,
            "complete": search.complete and self.status in names,
            "engine": search.engine,
            "seconds": round(seconds, 6),
        }
        refutation = self.refuted and self.refuted.as_json
        extras = {"title": self.puzzle.title, "reason": self.reason, "refutation": refutation}
        self.json.close(fields | self.fields | {key: it for key, it in extras.items() if it})
