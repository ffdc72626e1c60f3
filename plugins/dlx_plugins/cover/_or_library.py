"""OR-Library's set partitioning and set covering files, which are whole numbers in any layout."""

import re
from itertools import islice

import dlx
from dlx_plugins.cover._puzzle import require_size, text_of


class _Numbers:
    def __init__(self, file: dlx.File):
        self._text = text_of(file)
        self._words, self._at = self._text.split(), 0

    def take(self, count: int, what: str, high: int = 10**18, low: int = 0) -> list[int]:
        words = self._words[self._at : self._at + count]
        for self._at, word in enumerate(words, self._at):  # noqa: B020
            if not (word.isdecimal() and len(word) < 20 and low <= int(word) <= high):
                raise self.fault(f"{word[:20]!r} cannot be {what}, which is from {low} to {high:,}")
        self._at += bool(words)
        if len(words) < count:
            raise self.fault(f"the file ends where {what} is due")
        return [*map(int, words)]

    def members(self, member: str, high: int) -> list[int]:
        """A list that has its length before it."""
        (length,) = self.take(1, f"a number of {member}s", high, 1)
        members = self.take(length, f"a {member}", high, 1)
        if len(set(members)) < len(members):
            raise self.fault(f"this list has a {member} twice", back=1)
        return members

    def require_end(self) -> None:
        if self._at < len(self._words):
            raise self.fault("there are more numbers than the first line provides for")

    def fault(self, cause: str, back: int = 0) -> dlx.SpecError:
        *_, last = None, *islice(re.finditer(r"\S+", self._text), self._at + 1 - back)
        return dlx.SpecError(cause, self._text.count("\n", 0, last.start() if last else 0) + 1)


def read(file: dlx.File, is_by_row: bool, is_covering: bool) -> dlx.ExactCover:
    """Rows are the items, from 1, and columns the options."""
    numbers = _Numbers(file)
    rows, columns = numbers.take(2, "a size", low=1)
    require_size(0, rows, columns, 1)
    costs = numbers.take(columns, "a cost") if is_by_row else []
    sets: list[list[int]] = [[] for _ in costs]
    if is_by_row:
        for row in range(1, rows + 1):
            for column in numbers.members("column", columns):
                sets[column - 1].append(row)
    else:
        for _ in range(columns):
            costs += numbers.take(1, "a cost")
            sets.append(numbers.members("row", rows))
    numbers.require_end()
    items = range(1, rows + 1)
    bounds = dict.fromkeys(items, (1, None)) if is_covering else None
    return dlx.ExactCover.from_sets(sets, primary=items, costs=costs, bounds=bounds)
