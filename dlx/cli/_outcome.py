"""Running one puzzle's search for a command, and saying how it ended."""

import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple, Self

from dlx._cover.model.problem import ExactCover
from dlx._dispatch import PuzzleSearch, Search, Settings, cover_of, puzzle_search
from dlx._dispatch.covers import CoverSearch
from dlx._system.watchdog import within
from dlx.cli._console import JsonObject, dumps, note, progress_bar, write
from dlx.cli._reasons import Clash, Refuted
from dlx.cli._session import Status, session
from dlx.errors import PluginError, Stopped, UsageError, counted, describe
from dlx.limits import Limits
from dlx.picture import one_line
from dlx.puzzle import Puzzle

_MOST_COUNTED, _AT_ONCE = 100, 500

_MOMENT = 0.5  # seconds
_UNREAD = {"status": "stopped", "count": 0, "complete": False, "engine": "none"}

Read = Callable[[], Sequence[Puzzle]]


class Batch:
    def __init__(self, as_json: bool, is_counting: bool):
        self._as_json, self._is_counting = as_json, is_counting
        self._model: ExactCover | None = None
        self._search: Any = None

    def left_over(self, puzzles: Iterable[Puzzle]) -> Iterator[tuple[int, Puzzle]]:
        """It prints the results of the ordinary ones, and gives the rest with their numbers."""
        lines = list[str]()
        for number, puzzle in enumerate(puzzles, 1):
            if line := self._result(puzzle):
                lines.append(one_line(line) + "\n")
            if not line or number % _AT_ONCE == 0:
                write("".join(lines), sys.stdout)
                lines.clear()
            if not line:
                yield number, puzzle
        write("".join(lines), sys.stdout)

    def _result(self, puzzle: Puzzle) -> str:
        started = perf_counter()
        try:
            if puzzle.is_relaxed or not (shared := puzzle.shared_model()):
                return ""
            if (model := shared[0]) is not self._model:
                self._model = model
                self._search = CoverSearch(model, Settings(), Limits()).incremental
            wanted = _MOST_COUNTED if self._is_counting else 1
            found = self._search and self._search.first(wanted, shared[1])
            if not found or len(found) == _MOST_COUNTED:
                return ""
            answer = puzzle.answer(model.answer(found[0]))
            line = str(len(found)) if self._is_counting else puzzle.one_line(answer)
            if not (line or self._as_json) or not puzzle.check(answer):
                return ""
        except Exception as error:
            raise PluginError(f"plugin {puzzle.name!r} failed: {describe(error)}") from error
        if self._as_json:
            fields: dict[str, Any] = {"puzzle": puzzle.name}
            fields.update({} if self._is_counting else {"solutions": [answer]})
            fields.update(status="solved", count=len(found), complete=self._is_counting)
            fields.update(engine="incremental", seconds=round(perf_counter() - started, 6))
            line = dumps(fields | {"title": puzzle.title} if puzzle.title else fields)
        return line


class Request(NamedTuple):
    """What every command that searches is told."""

    settings: Settings
    timeout: float | None = None
    memory: int | None = None
    as_json: bool = False
    stats: bool = False
    lists_solutions: bool = False
    explains: bool = False  # whether to look for a conflict, for a moment
    why: bool = False  # and for as long as it takes

    @classmethod
    def of(cls, **options: Any) -> Self:
        """From a command's options, of which those that it lacks are the search's."""
        own = {key: options.pop(key) for key in cls._fields if key in options}
        uses_symmetry = not options.pop("no_symmetry", False)
        return cls(Settings(**options, uses_symmetry=uses_symmetry), **own)

    def answer(
        self,
        source: str | Read,
        name: str | None,
        run: Callable[["Outcome"], object],
        batch: Batch | None = None,
    ) -> Status:
        """Each puzzle has the whole timeout. Reading the file counts toward the first one's."""
        read = partial(session().read, source, name) if isinstance(source, str) else source
        worst = Status.ANSWERED
        limits = Limits(self.timeout, self.memory)
        try:
            puzzles = within(limits, read)
        except Stopped as stop:
            if self.as_json:
                json = JsonObject(name or "", self.lists_solutions)
                json.close({**_UNREAD, "seconds": self.timeout})
            raise Stopped(f"{stop.reason} while reading the spec") from None
        is_plain = len(puzzles) > 1 and self.settings.is_plain and not self.settings.cover_only
        batch = batch if is_plain and not self.stats else None
        for number, puzzle in batch.left_over(puzzles) if batch else enumerate(puzzles, 1):
            label = f"{puzzle.title or f'puzzle {number}'}: " if len(puzzles) > 1 else ""
            own = limits if number == 1 else Limits(self.timeout, self.memory)
            run(outcome := Outcome(self, puzzle, own, label))
            if (worst := max(worst, outcome.status)) == Status.INTERRUPTED:
                break
        return worst


class Outcome:
    def __init__(self, request: Request, puzzle: Puzzle, limits: Limits, label: str):
        self.puzzle = puzzle
        self.label = label  # tells the puzzles of one file apart, at the start of a note
        self.json = JsonObject(puzzle.name, request.lists_solutions) if request.as_json else None
        self.status = Status.ANSWERED
        self.reason = ""  # why it is impossible, or was stopped
        self.refuted: Refuted | Clash | None = None
        self.fields: dict[str, Any] = {}  # more for the JSON object
        self._request = request
        self._limits = limits

    def run(self, work: Callable[[PuzzleSearch], object]) -> Search:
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
            self._tell_stats(search)
        return search

    def _explain(self, search: PuzzleSearch) -> None:
        self.reason = search.obstacle() or ""
        request, is_open = self._request, not self.reason and search.is_modelled
        with suppress(Stopped):
            if is_open and not request.why and (refutation := cover_of(search).refutation()):
                self.refuted = Refuted(refutation, cover_of(search).problem, self.puzzle)
            elif request.why or (is_open and request.explains):
                seconds = min(self._limits.seconds_left, math.inf if request.why else _MOMENT)
                self._find_conflict(Limits(seconds, request.memory))
        self.reason = self.refuted.sentence if self.refuted else self.reason
        is_clear = self.refuted and (isinstance(self.refuted, Clash) or self.refuted.picture.cells)
        if not is_clear and is_open and request.lists_solutions and not self.json:
            note("dlx: --why searches for the rules that clash")

    def _find_conflict(self, limits: Limits) -> None:
        ignored = () if self._request.why else (UsageError,)  # no one asked for what was refused
        with progress_bar("rules") as progress, suppress(*ignored):
            settings = Settings(threads=self._request.settings.threads, progress=progress)
            cover = cover_of(PuzzleSearch(self.puzzle, settings, limits))
            if (found := cover.conflict()) and (found.is_minimal or self._request.why):
                self.refuted = Clash(found, cover.problem, self.puzzle)

    def _tell_stats(self, search: Search) -> None:
        stats = search.stats()
        sizes = [f"{key} {stats[key]:,}" for key in ("items", "options", "nodes") if key in stats]
        note(f"{self.label}{', '.join(sizes)}, engine {search.method}, {stats['seconds']:.3f} s")
        changes = stats.get("presolve", {}).items()
        if any(old != new for _, (old, new) in changes):
            note("  presolve: " + ", ".join(f"{key} {a:,} to {b:,}" for key, (a, b) in changes))
        for name, share, nodes, fate in map(dict.values, stats.get("tasks", ())):
            note(f"  {name}: {100 * share:.3g}% of the work, nodes {nodes:,}; {fate}")
        is_explained = isinstance(self.refuted, Refuted) or search.obstacle()
        if self.status == Status.IMPOSSIBLE and not is_explained:
            note("  only search has settled it: no refutation was found")

    def _close_json(self, search: Search, seconds: float) -> None:
        if self.json is None:
            return
        names = {Status.ANSWERED: "solved", Status.IMPOSSIBLE: "impossible"}
        fields: dict[str, Any] = {
            "status": names.get(self.status, "stopped"),
            "count": self.json.written if self._request.lists_solutions else search.found,
            "complete": search.complete and self.status in names,
            "engine": search.engine,
            "seconds": round(seconds, 6),
        }
        extras: dict[str, Any] = {"title": self.puzzle.title, "reason": self.reason}
        extras |= self.refuted.as_json if self.refuted else {}
        extras["stats"] = self._request.stats and search.stats()
        self.json.close(fields | self.fields | {key: it for key, it in extras.items() if it})
