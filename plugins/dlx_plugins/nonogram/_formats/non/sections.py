"""Which lines of a `.non` file are its row clues and its column clues."""

import difflib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import accumulate, takewhile
from typing import NamedTuple

from dlx import Line, Spec, SpecError
from dlx_plugins.nonogram._clues import Clues
from dlx_plugins.nonogram._formats import common, readings
from dlx_plugins.nonogram._formats.non import blocks, punctuation
from dlx_plugins.nonogram._formats.non.blocks import Colored
from dlx_plugins.nonogram._formats.non.outline import GRIDS, SECTIONS, Part
from dlx_plugins.nonogram._formats.non.settings import Settings


class _Layout(NamedTuple):
    is_spaced: bool = False  # whether blank lines are no clues
    separator: str = ""  # of clues on one line


class Sections:
    def __init__(self, parts: Sequence[Part], settings: Settings):
        self._parts, self._settings = parts, settings
        self._heads: dict[str, Part] = {}
        for part in parts:
            if part.key in SECTIONS:
                self._open(part)
        sides = zip(SECTIONS, (settings.height, settings.width), strict=True)
        self.unsized = [self._heads[s] for s, side in sides if not side and s in self._heads]

    def __bool__(self) -> bool:
        return bool(self._heads)

    def read(self, spec: Spec, start: int | None) -> Colored:
        """`start` is where the puzzle begins, in a file that has several."""
        for name in SECTIONS:
            if name not in self._heads:
                raise self._missing(name, start)
        sizes, line = {"": (self._settings.height, self._settings.width)}, None
        if size := self._settings.size():
            sizes = {f"as {h} rows × {w} columns ": (h, w) for h, w in (size[::-1], size)}
            line = self._settings.all("size")[0].head.number
        layouts = {"with one clue a line": _Layout()}
        bodies = [common.trimmed(part.body) for part in self.unsized]
        if not size and (blanks := [each for body in bodies for each in body if not each.text]):
            layouts = {
                "with blank lines as empty clues": _Layout(),
                "with blank lines as spacing": _Layout(is_spaced=True),
            }
            line = blanks[0].number
        for mark in self._separators():
            layouts[f"with {punctuation.SEPARATORS[mark]} between clues"] = _Layout(separator=mark)
            line = line or self._heads["rows"].head.number
        ways = {
            size_words + words: partial(self._read, *sides, layout)
            for size_words, sides in sizes.items()
            for words, layout in layouts.items()
        }
        if len(ways) == 1:
            return ways.popitem()[1]()
        clues = {words: partial(_clues_by, way) for words, way in ways.items()}
        mend = "state the `width` and the `height`, or put each clue in brackets"
        return ways[readings.choose(spec, clues, line, mend)]()

    def holders(self, clues: Clues) -> Iterator[Part]:
        """The parts whose lines became these clues."""
        for name, head in self._heads.items():
            yield head
            yield from self._resumed(name, clues.height if name == "rows" else clues.width)

    def _open(self, part: Part) -> None:
        """`rows 5` begins the rows only if no other line does."""
        part.body = punctuation.unbracketed(part.body, part.head.number) or part.body
        earlier = self._heads.get(part.key)
        if earlier is None or not earlier.filled:
            self._heads[part.key] = part
        elif part.filled or not part.value:
            cause = f"the {part.key} already began on line {earlier.head.number}"
            raise SpecError(cause, part.head.number, mend="put a line ==== between two puzzles")

    def _separators(self) -> list[str]:
        """What may part clues on a line, where one clue a line is in doubt."""
        rows, columns = (self._heads[name].filled for name in SECTIONS)
        if (len(rows), len(columns)) == (self._settings.height, self._settings.width):
            return []
        if punctuation.is_mixed(rows + columns):
            return punctuation.separators(rows + columns)
        whole_sides = [side[0] for side in (rows, columns) if len(side) == 1]
        with suppress(SpecError):
            if whole_sides and not self._read(None, None, _Layout()).clues().obstacle():
                return []
        return punctuation.separators(whole_sides)

    def _read(self, height: int | None, width: int | None, layout: _Layout) -> Colored:
        rows, columns = self._lines("rows", height, layout), self._lines("columns", width, layout)
        return blocks.read(rows, columns, self._settings.colors)

    def _lines(self, name: str, count: int | None, layout: _Layout) -> list[Line]:
        section, following = self._heads[name], self._following(name)
        shortest = min(len(head.filled) for head in self._heads.values())
        if layout.separator and (shortest > 1 or len(section.filled) == 1):
            section = replace(section, body=punctuation.parted(section.body, layout.separator))
        if count is None:
            if stray := next((part for part in following if part.filled), None):
                raise common.not_a_heading(stray.head)
            lines = section.filled if layout.is_spaced else common.trimmed(section.body)
            common.require_side(len(lines), name, section.head.number)
            return lines
        lines = [line for part in (section, *self._resumed(name, count)) for line in part.body]
        if len(lines) < count and following and not following[0].key:
            raise common.not_a_heading(following[0].head)
        return common.fitted(lines, count, name, section.head.number)

    def _following(self, name: str) -> list[Part]:
        """What lies between a section and the next section or grid."""
        later = self._parts[self._parts.index(self._heads[name]) + 1 :]
        return list(takewhile(lambda part: part.key not in (*SECTIONS, *GRIDS), later))

    def _resumed(self, name: str, count: int) -> list[Part]:
        """Other lines may stand among the clues, where the count shows that the clues go on."""
        parts = [part for part in self._following(name) if part.filled]
        totals = list(accumulate(len(part.filled) for part in (self._heads[name], *parts)))
        return parts[: totals.index(count)] if count in totals else []

    def _missing(self, name: str, start: int | None) -> SpecError:
        heads = [part.head for part in self._parts[:1000] if not part.key]
        unknown = {head.text[: len(name) + 2].lower(): head for head in heads}
        if near := difflib.get_close_matches(name, unknown, n=1):
            return common.not_a_heading(unknown[near[0]])
        mend = f"write a line `{name}`, and one clue a line below it"
        return SpecError(f"the {name} are missing", start, mend=mend)


def _clues_by(read: Callable[[], Colored]) -> Clues:
    return read().clues()
