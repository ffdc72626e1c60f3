"""Files of thousands of easy puzzles that share a model. Each then takes some microseconds."""

import sys
from collections.abc import Iterable, Iterator
from time import perf_counter
from typing import Any

from dlx._cover.model.problem import ExactCover
from dlx._dispatch import Settings
from dlx._dispatch.covers import CoverSearch
from dlx.cli._console import write
from dlx.cli._json import dumps
from dlx.errors import PluginError, describe
from dlx.limits import Limits
from dlx.picture import one_line
from dlx.puzzle import Puzzle

_MOST_COUNTED, _AT_ONCE = 100, 500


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
