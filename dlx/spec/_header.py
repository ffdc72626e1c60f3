"""What stands above a spec's body: the title, and `key: value` lines."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import dropwhile, islice, tee
from typing import NamedTuple

from dlx.errors import SpecError, closest, shown
from dlx.spec._lines import Line, cells_of, each_line, is_comment, is_prose, words

COMMON_ALIASES = {
    "головоломка": "puzzle",
    "задача": "puzzle",
    "игра": "puzzle",
    "название": "title",
    "заголовок": "title",
}
YES_OR_NO = {
    **dict.fromkeys(("yes", "true", "on", "да"), True),
    **dict.fromkeys(("no", "false", "off", "нет"), False),
}
_SETTING = re.compile(r"([^\W\d_][\w-]{0,40})\s*[:=](.*)")
_REMARK = re.compile(r"\s#\s.*")
_TIMES = re.compile(r"\s*(?:[x×х*,;]|на|by)\s*|\s+", re.IGNORECASE)
_NUMBER = re.compile(r"[+-]?[0-9]{1,18}")

_SECTION = re.compile(r"\[[^][]*\][\s,;]*")
_LAYER = re.compile(r"(?i)(?:layer|слой)[0-9]+:")
_MOST_LINES = 1000
_LONGEST_TITLE = 10_000


class Setting(NamedTuple):
    key: str
    value: str
    line: int

    @property
    def is_title(self) -> bool:
        return COMMON_ALIASES.get(self.key, self.key) == "title"


def setting_in(line: Line) -> Setting | None:
    if not (match := _SETTING.fullmatch(line.text)):
        return None
    setting = Setting(match[1].lower(), match[2].strip(" \t\xa0,;"), line.number)
    if setting.is_title:
        return setting
    return setting._replace(value=_REMARK.sub("", setting.value).strip())


class Settings:
    """Keys are asked for in lower case. It remembers which were, to report the rest as unknown."""

    def __init__(self, settings: Sequence[Setting], aliases: Mapping[str, str]):
        self._settings = settings
        self._aliases = {**COMMON_ALIASES, **aliases}
        self._asked = {"puzzle", "title"}
        self._has_settings = False  # formats of their own, such as XML, never ask for any

    def get(self, key: str, default: str | None = None) -> str:
        """A setting's text. Without a default, here and below, the setting is required."""
        self._has_settings = True
        if setting := self._find(key):
            return setting.value
        if default is None:
            for unread in self._unread():
                if closest(unread.key, self._spellings({key})):
                    raise self._unknown(unread)
            raise SpecError(f"the setting {key!r} is missing", mend=f"add a line `{key}: ...`")
        return default

    def __contains__(self, key: str) -> bool:
        return self._find(key) is not None

    def line_of(self, key: str) -> int | None:
        """Where a setting stands, for an error about its value."""
        return setting.line if (setting := self._find(key)) else None

    def integer(
        self, key: str, default: int | None = None, *, low: int = 0, high: int | None = None
    ) -> int:
        """A whole number from `low` to `high`."""
        text = self.get(key, None if default is None else str(default))
        if _NUMBER.fullmatch(text) and low <= int(text) and (high is None or int(text) <= high):
            return int(text)
        span = f"of {low} or more" if high is None else f"from {low} to {high:,}"
        raise self._wrong(key, f"a whole number {span}")

    def flag(self, key: str, default: bool) -> bool:
        """`yes` or `no`."""
        text = self.get(key, "yes" if default else "no").lower()
        if text not in YES_OR_NO:
            raise self._wrong(key, "yes or no")
        return YES_OR_NO[text]

    def size(self, key: str, *dimensions: int) -> tuple[int, ...]:
        """Sides, as in `6x10`: two of them, unless `dimensions` lists how many there may be."""
        dimensions = dimensions or (2,)
        sides = _TIMES.split(self.get(key))
        if len(sides) in dimensions and all(_NUMBER.fullmatch(s) and int(s) > 0 for s in sides):
            return tuple(map(int, sides))
        samples = ("x".join(str(side + 3) for side in range(count)) for count in dimensions)
        raise self._wrong(key, f"sides of 1 or more, such as {' or '.join(samples)}")

    def _find(self, key: str) -> Setting | None:
        self._asked.add(key)
        exact = [each for each in self._settings if each.key == key]
        found = exact or [each for each in self._settings if self._meant(each.key) == key]
        return found[0] if found else None

    def _meant(self, key: str) -> str:
        """A key that the puzzle asks for is no alias."""
        return key if key in self._asked else self._aliases.get(key, key)

    def _spellings(self, keys: set[str]) -> list[str]:
        return [*keys, *(alias for alias, key in self._aliases.items() if key in keys)]

    def _unread(self) -> list[Setting]:
        return [each for each in self._settings if self._meant(each.key) not in self._asked]

    def _reject_doubled(self) -> None:
        firsts: dict[str, Setting] = {}
        for setting in self._settings:
            first = firsts.setdefault(self._meant(setting.key), setting)
            if first.value != setting.value:
                cause = f"{shown(setting.key)} is already set on line {first.line}"
                raise SpecError(cause, setting.line, mend="keep one of the two")

    def _wrong(self, key: str, expected: str) -> SpecError:
        return SpecError(f"{key} must be {expected}, not {shown(self.get(key))}", self.line_of(key))

    def _unknown(self, setting: Setting) -> SpecError:
        if near := closest(setting.key, self._spellings(self._asked)):
            mend = f"did you mean {near!r}?"
        else:
            mend = f"use {', '.join(sorted(self._asked))}, or start a comment with #"
        return SpecError(f"unknown setting {shown(setting.key)}", setting.line, mend=mend)


class Header(NamedTuple):
    settings: list[Setting]
    prose: Line | None  # the line that was taken for a title
    end: int  # how many lines it takes

    @property
    def title(self) -> str:
        given = [setting.value for setting in self.settings if setting.is_title]
        return given[0] if given else self.prose.text if self.prose else ""


def read_header(text: str) -> Header:
    first_lines = islice(dropwhile(lambda line: not line.text, each_line(text)), _MOST_LINES)
    lines, again = tee(line for line in first_lines if not is_comment(line.text))
    settings: list[Setting] = []
    prose: Line | None = None  # a title if a setting follows it, else the body's first line
    for line in lines:
        if not _LAYER.fullmatch(line.text) and (setting := setting_in(line)):
            settings.append(setting)
        elif line.text.strip("# "):
            if prose or settings or not words(line.text):
                break
            prose = line
    end = settings[-1].line if settings else 0
    if not (settings and prose) and not any(setting.is_title for setting in settings):
        prose = _title_above(line for line in again if line.number > end)
    return Header(settings, prose, max(end, prose.number) if prose else end)


def _title_above(body: Iterable[Line]) -> Line | None:
    """Prose right above a grid is its title, if it cannot be a row of that grid."""
    filled = ((place, line) for place, line in enumerate(body) if line.text)
    places, rows = [*zip(*islice(filled, 2), strict=True)] or [(), ()]
    if len(rows) < 2 or len(rows[0].text) > _LONGEST_TITLE:
        return None
    if not is_prose(rows[0].text) or _SECTION.fullmatch(rows[0].text):
        return None
    first, second = (cells_of(row.text) for row in rows)
    is_phrase = len(words(rows[0].text)) > 1 and " " in rows[0].text
    set_apart = places[1] > places[0] + 1 and len(first) != len(second)
    is_title = all(len(cell) == 1 for cell in second) and (set_apart or is_phrase)
    return rows[0] if is_title else None
