"""The `.non` format: settings, and clues below `rows` and `columns`."""

import difflib
import html
import re
from collections.abc import Sequence
from itertools import pairwise

from dlx import Line, Spec, SpecError
from dlx_plugins.nonogram._clues import BLACK, WHITE, Color
from dlx_plugins.nonogram._formats import common
from dlx_plugins.nonogram._formats.common import Entry, fields, is_comment, quoted

_SECTION = re.compile(r'"?(rows|columns|cols)"?[\s:=,;]*([0-9]*)[\s,;]*(?:#.*)?', re.IGNORECASE)
_SETTING = re.compile(r'"?([^\W\d_][\w-]+)"?[\s:=,;]*(.*)')
_SIZES = {"rows": "height", "columns": "width"}
_KEYS = {"width", "height", "title", "by", "author", "goal"}


def has_sections(lines: Sequence[Line]) -> bool:
    return any(_SECTION.fullmatch(line.text) for line in lines)


def recognises(lines: Sequence[Line], whole: bool) -> bool:
    """Both sections; in a long file the second may be out of sight."""
    names = {match[1].lower() for line in lines if (match := _SECTION.fullmatch(line.text))}
    return len(names) >= (2 if whole else 1)


def read(spec: Spec, lines: Sequence[Line]) -> list[Entry]:
    file = _File(lines)
    colors = list(file.colors.values())
    numbers = {color.letter: number for number, color in enumerate(colors)}
    rows, columns = (
        [common.clue(line, numbers) for line in file.clue_lines(spec, name)] for name in _SIZES
    )
    clues = common.with_palette(rows, columns, colors)
    if goal := file.settings.get("goal"):
        meanings = {**file.colors, "0": WHITE, "1": BLACK}
        cells = common.SEPARATORS.sub("", goal.text)
        common.check_goal(spec, clues, [meanings.get(cell) for cell in cells], goal.number)
    return [
        Entry(clues, file.text("title") or file.heading, file.text("by") or file.text("author"))
    ]


class _File:
    """The lines, sorted into settings, colours and sections."""

    def __init__(self, lines: Sequence[Line]):
        self.settings: dict[str, Line] = {}
        self.colors = {color.letter: color for color in (WHITE, BLACK)}
        self.heading = ""
        self._sections: dict[str, tuple[int, list[Line]]] = {}
        self._skipped: dict[str, int] = {}
        section: list[Line] | None = None
        interruption: Line | None = None
        for index, line in enumerate(line for line in lines if not is_comment(line.text)):
            if match := _SECTION.fullmatch(line.text):
                section, interruption = self._open(match, line.number), None
            elif match := _SETTING.fullmatch(line.text):
                self._set(match[1].lower(), Line(line.number, match[2].rstrip(" \t,;")))
                if index == 0 and self._skipped and _is_heading(line.text):
                    self.heading = line.text.rstrip(" \t,;")
                section, interruption = None, line
            elif section is not None:
                section.append(line)
            elif line.text and (self._sections or all(map(common.is_number, fields(line.text)))):
                raise self._stray(line, interruption)

    def text(self, key: str) -> str:
        return html.unescape(self.settings[key].text) if key in self.settings else ""

    def clue_lines(self, spec: Spec, name: str) -> list[Line]:
        if name not in self._sections:
            near = difflib.get_close_matches(name, self._skipped, n=1)
            raise SpecError(
                f"the {name} are missing",
                self._skipped[near[0]] if near else None,
                mend=f"write a line `{name}`, and one clue a line below it",
            )
        start, lines = self._sections[name]
        key, count = _SIZES[name], None
        if stated := self.settings.get(key):
            count = common.side(" ".join(fields(stated.text)), key, stated.number)
        found = common.fitted(lines, count, name, start)
        if count is None and (blank := next((line for line in found if not line.text), None)):
            if len(found) > 3 and all(bool(a.text) != bool(b.text) for a, b in pairwise(found)):
                raise SpecError(
                    f"these blank lines may be empty {name}, or only spacing",
                    blank.number,
                    mend=f"state the {key}, or write 0 for an empty one",
                )
            spec.warn(
                f"taking this blank line for an empty {name[:-1]}; write 0 for one", blank.number
            )
        return found

    def _open(self, header: re.Match[str], number: int) -> list[Line]:
        name = "rows" if header[1].lower() == "rows" else "columns"
        if name in self._sections:
            cause = f"the {name} already began on line {self._sections[name][0]}"
            raise SpecError(cause, number, mend="keep one puzzle in a file")
        if header[2]:
            self._set(_SIZES[name], Line(number, header[2]))
        self._sections[name] = (number, [])
        return self._sections[name][1]

    def _set(self, key: str, value: Line) -> None:
        if key in ("color", "colour"):
            self._add_color(value)
        elif key in _KEYS:
            text = value.text
            text = text[1:-1] if len(text) > 1 and text[0] == '"' == text[-1] else text
            first = self.settings.setdefault(key, Line(value.number, text))
            if first.text != text and key in _SIZES.values():
                cause = f"the {key} is already set on line {first.number}"
                raise SpecError(cause, value.number, mend="keep one of the two")
        else:
            self._skipped.setdefault(key, value.number)

    def _add_color(self, value: Line) -> None:
        match = re.fullmatch(r"([A-Za-z])[\s:=,;]+(\S+)(?:\s+#.*)?", value.text)
        if not match:
            mend = "give a letter and its shade, as in `color r #cc0000`"
            raise SpecError(f"{quoted(value.text)} is not a colour", value.number, mend=mend)
        color = Color(match[1], repr(match[1]), common.rgb(match[2], value.number))
        if self.colors.setdefault(color.letter, color) != color:
            cause = f"the colour {color.name} is declared twice"
            raise SpecError(cause, value.number, mend="keep one of the two")

    def _stray(self, line: Line, interruption: Line | None) -> SpecError:
        if interruption and (self._sections or interruption.number == line.number - 1):
            return SpecError(
                f"{quoted(interruption.text)} is neither a clue nor `rows` or `columns`",
                interruption.number,
                mend="mend it, or start a comment with #",
            )
        return SpecError(
            "this clue belongs to nothing", line.number, mend="put `rows` or `columns` above it"
        )


def _is_heading(text: str) -> bool:
    """Whether a first line is prose, rather than a setting that dlx has no use for."""
    return text[0].isupper() and not re.search('["=:]', text)
