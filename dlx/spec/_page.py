"""A text as numbered lines."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from dlx import limits
from dlx.errors import SpecError
from dlx.spec._file import Source, normalise
from dlx.spec._header import read_header
from dlx.spec._lines import Line, each_line, is_comment


class Page(Source):
    def __init__(self, text: str, name: str, path: Path | None):
        super().__init__(name, path)
        self.text = normalise(text)
        self._header = read_header(self.text)

    @cached_property
    def lines(self) -> list[Line]:
        """Every line, blank ones and comments too: for formats of their own."""
        if self.text.count("\n") > limits.MAX_SPEC_LINES:
            raise SpecError(f"the file is longer than the limit of {limits.MAX_SPEC_LINES:,} lines")
        return list(each_line(self.text))

    def _as_typed(self, line: Line) -> str:
        """With its indent. A line that a plugin has made or altered has none."""
        typed = self._typed[line.number - 1] if 0 < line.number <= len(self._typed) else ""
        return typed if typed.strip() == line.text else line.text

    def _comments_among(self, lines: Sequence[Line]) -> list[Line]:
        """The comments that were left out between these lines, and right above and below them."""
        numbers = {line.number for line in lines}
        if not numbers or "#" not in self.text or not 0 < min(numbers) <= len(self.lines):
            return []
        every, start, end = self.lines, min(numbers) - 1, max(numbers)
        while start and every[start - 1].text[:1] in "#":
            start -= 1
        while end < len(every) and every[end].text[:1] in "#":
            end += 1
        left_out = (line for line in every[start:end] if line.number not in numbers)
        return [line for line in left_out if is_comment(line.text)]

    @cached_property
    def _typed(self) -> list[str]:
        return self.text.split("\n")
