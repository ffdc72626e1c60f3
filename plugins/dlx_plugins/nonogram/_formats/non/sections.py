"""Which lines of a `.non` file are its row clues and its column clues."""

import difflib
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate, takewhile

from dlx import Line, Spec, SpecError
from dlx_plugins.nonogram._clues import Clues, Color
from dlx_plugins.nonogram._formats import common, grids, readings
from dlx_plugins.nonogram._formats.common import without_remark
from dlx_plugins.nonogram._formats.non.outline import GRIDS, SECTIONS, Part
from dlx_plugins.nonogram._formats.non.settings import Settings

SEPARATORS = {
    "/": "slashes",
    "|": "bars",
    ";": "semicolons",
    "\t": "wide gaps",
    ",": "commas",
    " ": "spaces",
}
"""What may part the clues on a line. Each binds less tightly than the next."""

_BRACKETS = str.maketrans("({})'", '[[]]"')
_OPENING = re.compile(r"[\s-]*\[")  # YAML lists its entries after dashes
_GROUP_OR_ENTRY = re.compile(r'\[([^][]*+)\]|("[^][\n"]*+"|(?!- )[^][\s,;][^][\n,;]*+)')
_QUOTED = re.compile(r'"[^"]*+"')
_WIDE_GAP = re.compile(r"(?<=\w)\s\s++(?=\w)")
_SPACE = re.compile(r"[^\S\t]+")
_GAP = re.compile(r"(?<=[^\s,;/|])[\s,;/|]++(?=.)")

_PUNCTUATION = ".:?!-/|()[]{}"

_Bodies = dict[str, list[Line]]  # the lines of the rows, and of the columns


def unbracketed(lines: Sequence[Line], heading: int) -> list[Line] | None:
    """Each innermost list, and each entry beside those. None if the clues are in no brackets."""
    texts = {number: without_remark(text) for number, text in lines}
    first = min(texts, default=heading)
    typed = "\n".join(texts.get(at, "") for at in range(first, max(texts, default=0) + 1))
    text = typed.translate(_BRACKETS)
    if not _OPENING.match(text):
        return None
    if any(0 < typed.count(left) != typed.count(right) for left, right in ("[]", "()", "{}")):
        raise SpecError("the brackets of these clues do not pair up", first)
    if re.search(r"(\[\s*){3}", text):
        raise SpecError("a clue cannot hold a list", first, mend="write a colour as in 2r")
    if first == heading and text.count("[") == 1:  # `rows = [2, 3]` is a list of clues
        text = text.replace("[", " ")
    return list(_entries(text, first))


def _entries(text: str, number: int) -> Iterator[Line]:
    end = 0
    for match in _GROUP_OR_ENTRY.finditer(text):
        number += text.count("\n", end, match.start())
        end = match.start()
        yield Line(number, " ".join((match[1] or match[2] or "").split()) or "0")


def is_mixed(lines: Sequence[Line]) -> bool:
    """Whether a line has gaps of two kinds, as `2 1, 3` has."""
    return any(len({gap.strip(" ")[:1] for gap in _gaps(line)}) > 1 for line in lines)


def separators(lines: Sequence[Line]) -> list[str]:
    """The loosest that the lines have. Blanks are open to doubt, as in `2,1 3`."""
    gaps = set[str]().union(*map(_gaps, lines))
    present = [mark for mark in SEPARATORS if any(mark in gap for gap in gaps)]
    return present if gaps == {",", " "} or present[:1] == ["\t"] else present[:1]


def parted(lines: Sequence[Line], separator: str) -> list[Line]:
    return [
        Line(number, clue.strip() or "0")
        for number, text in lines
        if text
        for clue in _bare(text).split(separator)
    ]


def _gaps(line: Line) -> set[str]:
    return set(_GAP.findall(_bare(line.text)))


def _bare(text: str) -> str:
    """Where a line has several quoted clues, the commas within each part its blocks."""
    text = without_remark(text)
    if text.count('"') > 2:
        text = _QUOTED.sub(lambda clue: clue[0].replace(",", " "), text)
    text = re.sub("[\"']", "", text).replace("\t", "  ").strip().rstrip(",;/| ")
    return _SPACE.sub(" ", _WIDE_GAP.sub("\t", text))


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

    def read(self, spec: Spec, start: int | None) -> grids.Draft:
        """`start` is where the puzzle begins, in a file that has several."""
        for name in SECTIONS:
            if name not in self._heads:
                raise self._missing(name, start)
        sizes = {"": (self._settings.height, self._settings.width)}
        if size := self._settings.size():
            sizes = {f"as {h} rows × {w} columns ": (h, w) for h, w in (size[::-1], size)}
        ways = {
            size_words + words: partial(self._read, bodies, *sides)
            for words, bodies in self._layouts(is_sized=bool(size)).items()
            for size_words, sides in sizes.items()
        }
        mend = "state the `width` and the `height`, or put each clue in brackets"
        return readings.choose(spec, ways, self._heads["rows"].head.number, mend)

    def holders(self, clues: Clues) -> Iterator[Part]:
        """The parts whose lines became these clues."""
        for name, head in self._heads.items():
            yield head
            yield from self._resumed(name, clues.height if name == "rows" else clues.width)

    def _open(self, part: Part) -> None:
        """`rows 5` begins the rows only if no other line does."""
        if listed := unbracketed(part.body, part.head.number):
            part.body, part.is_bracketed = listed, True
        earlier = self._heads.get(part.key)
        if earlier is None or not earlier.filled:
            self._heads[part.key] = part
        elif part.filled or not part.value:
            cause = f"the {part.key} already began on line {earlier.head.number}"
            raise SpecError(cause, part.head.number, mend="put a line ==== between two puzzles")

    def _layouts(self, is_sized: bool) -> dict[str, _Bodies]:
        typed = {name: self._heads[name].body for name in SECTIONS}
        layouts = {"with a clue on each line": typed}
        spaced = [p for p in self.unsized if not is_sized and p.filled != common.trimmed(p.body)]
        if spaced:
            layouts["with blank lines as spacing"] = typed | {p.key: p.filled for p in spaced}
        names = self._names_in_doubt(typed)
        for mark in separators([line for name in names for line in typed[name]]):
            apart = {name: parted(typed[name], mark) for name in names}
            layouts[f"with {SEPARATORS[mark]} between clues"] = typed | apart
        return layouts

    def _names_in_doubt(self, typed: _Bodies) -> list[str]:
        """Of the sections that may have several clues on a line."""
        counts = [len(self._heads[name].filled) for name in SECTIONS]
        if counts == [self._settings.height, self._settings.width]:
            return []
        bare = [part for part in self._heads.values() if part.filled and not part.is_bracketed]
        mixed = [part for part in bare if is_mixed(part.filled)]
        with suppress(SpecError):  # uneven punctuation alone is no reason for doubt
            if mixed and readings.makes_sense(self._read(typed, None, None).clues()):
                return []
        if counts == [1, 1] or any(len(part.filled) > 1 for part in mixed):
            return [part.key for part in bare]
        return [p.key for p in bare if p in mixed or p.filled[0].number == p.head.number]

    def _read(self, bodies: _Bodies, height: int | None, width: int | None) -> grids.Draft:
        """A sign after a length is a colour if it is declared, or if rows and columns have it."""
        rows = self._lines("rows", bodies["rows"], height)
        lines = rows + self._lines("columns", bodies["columns"], width)
        clues = [common.signed(common.fields(text), number) for number, text in lines]
        across, down = clues[: len(rows)], clues[len(rows) :]
        in_rows, in_columns = ({sign for it in side for _, sign in it} for side in (across, down))
        colors = dict(self._settings.colors)
        for line, blocks in zip(lines, clues, strict=True):
            for sign in (sign for _, sign in blocks if sign not in colors):
                if sign in _PUNCTUATION or sign not in in_rows & in_columns:
                    mend = f"remove it, or declare it, as in `color {sign} #cc0000`"
                    raise SpecError(f"the colour {sign!r} is unknown", line.number, mend=mend)
                common.limit("declared colours", len(colors), line.number)
                colors[sign] = Color(sign, repr(sign), grids.shade_for(sign, colors.values()))
        return grids.Draft(across, down, colors)

    def _lines(self, name: str, body: list[Line], count: int | None) -> list[Line]:
        start, following = self._heads[name].head.number, self._following(name)
        if count is None:
            if stray := next((part for part in following if part.filled), None):
                raise common.not_a_heading(stray.head)
            common.require_side(len(common.trimmed(body)), name, start)
            return common.trimmed(body)
        lines = body + [line for part in self._resumed(name, count) for line in part.body]
        if len(lines) < count and following and not following[0].key:
            raise common.not_a_heading(following[0].head)
        return common.fitted(lines, count, name, start)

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
