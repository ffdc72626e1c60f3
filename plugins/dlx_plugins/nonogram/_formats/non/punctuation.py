"""Clues in brackets, or several on a line, as one clue a line."""

import re
from collections.abc import Iterator, Sequence

from dlx import Line, SpecError
from dlx_plugins.nonogram._formats.common import without_remark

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
