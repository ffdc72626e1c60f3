"""Reading Knuth's DLX text, with `item*weight` added. docs/covers.md describes it.

Options are read many lines at a time, and each distinct word is interpreted only once.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from dlx.errors import SpecError, shown
from dlx.limits import MAX_COST, MAX_UNITS
from dlx.spec import Spec

if TYPE_CHECKING:
    from dlx._cover.model.matrix import Ints

_CHUNK = 1 << 19
_BOUNDED = re.compile(r"([0-9]{1,18})(?::([0-9]{1,18}))?\|(.*)")
_WEIGHTED = re.compile(r"(.+)\*([0-9]{1,18})")
_FIRST_WORDS = re.compile(r"^[^\S\n]*[^|\s].*$", re.MULTILINE)
_COST = re.compile(
    r"\|[-+]?(?:[0-9]{1,300}|(?P<float>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?))"
)
_HEADER = re.compile(
    r"^[^\S\n]*(puzzle|головоломка|задача|игра)[^\S\n]*[:=][^\S\n]*"
    r"(?:(?:exact|точное)[^\S\n]+)?(?:cover|покрытие)[^\S\n]*(?:[,;]*|#\s.*)$"
    r"(?:\n[^\S\n]*(?:(?:title|название|заголовок)\s*[:=].*|#\s.*)?$)*",
    re.MULTILINE | re.IGNORECASE,
)


class DlxText:
    """The items, which are read at once, and the options."""

    def __init__(self, spec: Spec):
        self._spec = spec
        start = _header_end(spec.text)
        match = _FIRST_WORDS.search(spec.text, start)
        if match is None:
            raise SpecError("there is no line of items", mend="name the items on the first line")
        self._line, self._start = spec.text.count("\n", 0, match.start()) + 1, match.end() + 1
        words = re.sub(r"\s\|", " | ", match[0]).split()  # `|x` is `| x`
        self.primary, self.secondary, self.bounds = _declare(words, self._line)
        self._words = _Words(self.primary, self.secondary)
        self.colors = self._words.colors
        self._warn_of_lost_lines(spec.text[:start])

    def options(self) -> Iterator[tuple["Ints", "Ints", "Ints", list[tuple[int, int | float]]]]:
        """In batches: their lengths, items and values, and each cost with its option's place."""
        first, dropped = self._line + 1, list[int]()
        for chunk in _chunks(self._spec.text, self._start):
            lines = chunk.split("\n")
            has_inner_bars = chunk.count("|", 1) > chunk.count("\n|")
            costs = _take_costs(lines, first) if has_inner_bars else []
            yield *_batch(self._words, lines, first, dropped), costs
            first += len(lines)
        if dropped:
            others = f" (so are {len(dropped) - 1:,} more)" if len(dropped) > 1 else ""
            self._spec.warn(f"this option has no primary item, and is dropped{others}", dropped[0])

    def _warn_of_lost_lines(self, header: str) -> None:
        for number, words in _numbered(header.split("\n"), 1):
            if any(word in self._words for word in words) and not words[0].endswith((":", "#")):
                cause = "this line names items, but stands above `puzzle: cover` and is passed over"
                self._spec.warn(cause, number)
                return


def _header_end(text: str) -> int:
    """As in any spec, a title and comments may come first, if `puzzle: cover` follows them."""
    header, first = _HEADER.search(text, 0, 10_000), _FIRST_WORDS.search(text)
    if header is None or first is None:
        return 0
    # Where an item is called puzzle, `puzzle:cover` is an option that colours it.
    is_option = first.start() < header.start() and {"|", header[1]} <= set(first[0].split())
    return 0 if is_option else header.end()


def _declare(
    words: list[str], line: int
) -> tuple[list[str], list[str], dict[str, tuple[int, int]]]:
    if words.count("|") > 1:
        mend = "put one before the secondary items"
        raise SpecError("there is more than one lone |", line, mend=mend)
    split = words.index("|") if "|" in words else len(words)
    names, bounds = {}, {}
    for place, word in enumerate(words):
        if place == split:
            continue
        name = word
        if "|" in word and (bounded := _BOUNDED.fullmatch(word)):
            low, high, name = int(bounded[1]), int(bounded[2] or bounded[1]), bounded[3]
            if place > split:
                raise SpecError(f"the secondary item {shown(name)} cannot have bounds", line)
            if not low <= high <= MAX_UNITS:
                mend = f"write low:high|name, with low <= high <= {MAX_UNITS}"
                raise SpecError(f"the bounds in {shown(word)} are impossible", line, mend=mend)
            bounds[name] = low, high
        if not name or "|" in name or ":" in name:
            mend = "write a name without | and :, or bounds as in 2|name and 1:3|name"
            raise SpecError(f"{shown(word)} cannot name an item", line, mend=mend)
        if name in names:
            raise SpecError(f"item {shown(name)} is declared twice", line)
        names[name] = place
    return list(names)[:split], list(names)[split:], bounds


def _chunks(text: str, start: int) -> Iterator[str]:
    while start < len(text):
        end = text.find("\n", start + _CHUNK)
        end = len(text) if end < 0 else end
        yield text[start:end]
        start = end + 1


class _Words(dict[str, int]):
    """A word's item, with its weight or colour in the high half. Negative for a weight of 0."""

    def __init__(self, primary: list[str], secondary: list[str]):
        self.names = primary + secondary
        self.primaries = len(primary)
        self.colors: dict[str, int] = {}
        self._numbers = {name: number for number, name in enumerate(self.names)}
        super().__init__(self._numbers)

    def __missing__(self, word: str) -> int:
        name, colon, color = word.partition(":")
        weighted = None if colon else _WEIGHTED.fullmatch(word)
        name = weighted[1] if weighted else name
        if (item := self._numbers.get(name)) is None:
            raise SpecError(f"unknown item {shown(name)}", mend="declare it on the line of items")
        if weighted:
            weight = int(weighted[2])
            if item >= self.primaries:
                raise SpecError(f"the secondary item {shown(name)} cannot have a weight")
            if weight > MAX_UNITS:
                raise SpecError(f"the weight in {shown(word)} is past the limit of {MAX_UNITS}")
            value = {0: -1, 1: 0}.get(weight, weight)
        elif item < self.primaries:
            mend = "declare it after a lone | to make it secondary"
            raise SpecError(f"the primary item {shown(name)} cannot have a colour", mend=mend)
        elif not color:
            raise SpecError(f"the colour is missing after {shown(word)}")
        else:
            value = self.colors.setdefault(color, len(self.colors) + 1)
        self[word] = value << 32 | item
        return self[word]


def _take_costs(lines: list[str], first: int) -> list[tuple[int, int | float]]:
    """The lines lose them. An option's costs add up, as in DLX5."""
    costs: list[tuple[int, int | float]] = []
    for place, (number, row) in enumerate(_numbered(lines, first)):
        if words := [word for word in row if word[0] == "|"]:
            costs.append((place, sum(_cost(word, number) for word in words)))
            if abs(costs[-1][1]) >= MAX_COST:
                raise SpecError(f"these costs add up past the limit of {MAX_COST:g}", number)
            lines[number - first] = " ".join(word for word in row if word[0] != "|")
    return costs


def _cost(word: str, line: int) -> int | float:
    match = _COST.fullmatch(word)
    if not match or not abs(cost := (float if match["float"] else int)(word[1:])) < MAX_COST:
        mend = "write a number right after the |, as in |7 or |-0.5; a comment needs its own line"
        raise SpecError(f"{shown(word)} is no cost", line, mend=mend)
    return cost


def _batch(
    words: _Words, lines: list[str], first: int, dropped: list[int]
) -> tuple["Ints", "Ints", "Ints"]:
    """Adds to `dropped` the numbers of the lines whose options have no primary item."""
    import numpy as np

    options = [row for row in map(str.split, lines) if row and row[0][0] != "|"]
    lengths = np.fromiter(map(len, options), np.int64, len(options))
    try:
        codes = np.fromiter(map(words.__getitem__, chain.from_iterable(options)), np.int64)
    except SpecError:
        raise _first_fault(words, lines, first) from None
    owners = np.repeat(np.arange(len(options)), lengths)
    items, values = codes & 0xFFFFFFFF, codes >> 32
    if not np.diff(np.sort(owners << 32 | items)).all():
        raise _first_fault(words, lines, first)
    kept = values >= 0
    primaries = np.bincount(owners[kept & (items < words.primaries)], minlength=len(options))
    if not primaries.all():
        numbers = np.array([number for number, _ in _numbered(lines, first)])
        dropped += numbers[primaries == 0].tolist()
    return np.bincount(owners[kept], minlength=len(options)), items[kept], values[kept]


def _numbered(lines: list[str], first: int) -> Iterator[tuple[int, list[str]]]:
    rows = enumerate(map(str.split, lines), first)
    return ((number, row) for number, row in rows if row and row[0][0] != "|")


def _first_fault(words: _Words, lines: list[str], first: int) -> SpecError:
    """Go through lines that are known to hold a fault again, slowly."""
    for number, row in _numbered(lines, first):
        seen = set()
        for word in row:
            try:
                item = words[word] & 0xFFFFFFFF
            except SpecError as error:
                error.line = number
                return error
            if item in seen:
                return SpecError(f"this option uses item {shown(words.names[item])} twice", number)
            seen.add(item)
    raise AssertionError("no fault in these lines")
