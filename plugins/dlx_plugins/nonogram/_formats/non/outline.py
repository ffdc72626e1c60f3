"""The lines of a `.non` file, sorted under the keys that they follow."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dlx import Line
from dlx_plugins.nonogram._formats.common import is_comment, without_remark, words

SECTIONS = ("rows", "columns")
GRIDS = ("goal", "saved")
_NAMES = Path(__file__).with_name("keys.txt").read_text("utf-8")  # `key|synonym|...` on each line
KEYS = {name: line.split("|")[0] for line in _NAMES.splitlines() for name in line.split("|")}
KEYS |= {
    side + gap + word: "rows" if side.startswith("row") else "columns"
    for side in ("row", "rows", "col", "cols", "column", "columns")
    for gap in ("", " ", "_")
    for word in ("clues", "hints")
}

_SECTION_NAMES = "|".join(name for name, key in KEYS.items() if key in SECTIONS)
_SECTION = re.compile(
    rf'["\[]?({_SECTION_NAMES})[\s:=,;"\]]*+(?:\(?([0-9]+)\)?[\s:,;"]*+)?(?:#.*)?', re.IGNORECASE
)
_ASSIGNED = re.compile(  # as in `const rows: number[][] = [` or `{'rows': (`
    rf"""(?:(?:const|let|var)\s+|["']|\b)({_SECTION_NAMES})["']?"""
    r"\s*+(?::[][\w <>]{0,40}=|[:=])\s*+(?=[\[({])",
    re.IGNORECASE,
)
_LEADING = re.compile(
    rf"""^"?({_SECTION_NAMES})"?[\s:=,;]++(?=["'\[(0-9])(?!.*[^\W\d_]{{2}})""", re.IGNORECASE
)
_NEXT_KEY = re.compile(r""",\s*+(?=["']?[^\W\d]\w*+["']?\s*+[:=])""")
_SETTING = re.compile(r'"?([^\W\d_][\w-]+)"?[\s:=,;]*(.*)')
_PUNCTUATION = re.compile(r'(?:- )?[][(){}\s,;"]*')
_PROSE = re.compile(r"(?<!\w)[^\W\d_]{2}")
_LONG_QUOTES = re.compile("\"{3}|'{3}")
_PLAIN_CELLS = re.compile(r"""[01?\s,;|/"']+""")


@dataclass
class Part:
    """A line that is no clue, and the lines below it. `key` is empty if dlx does not know it."""

    head: Line
    key: str = ""
    value: str = ""
    body: list[Line] = field(default_factory=list)
    is_bracketed: bool = False

    @property
    def filled(self) -> list[Line]:
        return [line for line in self.body if line.text]


def outline(lines: Sequence[Line]) -> list[Part]:
    """The first part has no head: it holds what lies above the first key."""
    parts = [Part(Line(0, ""))]
    for line in _headings_apart(lines):
        if not line.text or _continues_grid(parts[-1], line.text):
            parts[-1].body.append(line)
        elif not is_comment(line.text):
            if part := _headed_by(line):
                parts.append(part)
            elif parts[-1].key in SECTIONS or line.text.strip("[](){},; "):
                parts[-1].body.append(line)
    return parts


def keys_in(lines: Sequence[Line]) -> set[str]:
    apart = _headings_apart([line for line in lines if not line.text[:1].isdigit()])
    return {part.key for part in map(_headed_by, apart) if part}


def _headings_apart(lines: Sequence[Line]) -> Iterator[Line]:
    """`rows = [[2], [1]]` becomes a heading and its clues. TOML's long quotes are dropped."""
    for number, typed in lines:
        text = _LONG_QUOTES.sub("", typed).strip()
        bare = "" if text[:1].isdigit() or _SECTION.fullmatch(text) else without_remark(text)
        before, *pieces = max(_ASSIGNED.split(bare), _LEADING.split(bare), key=len)
        if pieces:
            closing = [before] if "]" in before and not _PROSE.search(before) else []
            apart = (each for piece in closing + pieces for each in _NEXT_KEY.split(piece))
            yield from (Line(number, each.strip()) for each in apart)
        elif text or not typed:
            yield Line(number, text)


def _headed_by(line: Line) -> Part | None:
    """None for a line that is meant as a clue, even a faulty one."""
    if match := _SECTION.fullmatch(line.text):
        return Part(line, KEYS.get(match[1].lower(), ""), match[2] or "")
    if match := _SETTING.fullmatch(line.text):
        key = KEYS.get(match[1].lower(), "")
        return Part(line, "" if key in SECTIONS else key, match[2].rstrip(" \t,;}"))
    text = without_remark(line.text[:200])
    is_clue = not _PROSE.search(text) if re.search(r"\d", text) else _PUNCTUATION.fullmatch(text)
    return None if is_clue else Part(line)


def _continues_grid(part: Part, text: str) -> bool:
    """A grid's rows can look like keys or comments, as `ab0` and `##.` do."""
    if part.key not in GRIDS or (len(part.value) > 1 and part.value[-1] in "\"'"):
        return False
    if _PLAIN_CELLS.fullmatch(text):
        return True
    if (other := _headed_by(Line(0, text))) and other.key:
        return False
    cells = words(text)
    if len(cells) > 1 and any(len(cell) > 1 for cell in cells):
        return False
    above = part.body[-1].text if part.body else part.value
    return len(text.strip('"')) == len(above.strip('"')) or not (part.body or part.value.strip('"'))
