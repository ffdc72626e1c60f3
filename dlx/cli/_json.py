"""One JSON object a line, written as its solutions arrive."""

import re
import sys
from typing import Any

from dlx.cli._console import is_unicode, write
from dlx.errors import blamed_on

# JSON allows these bare, but a terminal or a reader of lines would act on them.
_UNSAFE = "[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def dumps(value: Any) -> str:
    import json

    text = json.dumps(value, ensure_ascii=not is_unicode(sys.stdout), allow_nan=False)
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: f"\\u{ord(match[0]):04x}", text)


class JsonObject:
    """Nothing is written before there is something to say, so that bad input prints nothing."""

    def __init__(self, puzzle: str, lists_solutions: bool):
        self._puzzle = puzzle
        self._lists_solutions = lists_solutions
        self._opening = f'{{"puzzle": {dumps(puzzle)}' + ', "solutions": [' * lists_solutions
        self.written = 0

    def add(self, answer: Any) -> None:
        with blamed_on(self._puzzle, "answer, which must be plain data for JSON"):
            text = (", " if self.written else self._opening) + dumps(answer)
        self.written += 1
        write(text, sys.stdout)

    def close(self, fields: dict[str, Any]) -> None:
        opening = "" if self.written else self._opening
        write(f"{opening}{']' * self._lists_solutions}, {dumps(fields)[1:]}\n", sys.stdout)
