"""What stands above a spec's body: the settings and the title."""

import re
from collections.abc import Iterable
from itertools import dropwhile, islice, tee
from typing import NamedTuple

from dlx.spec._lines import Line, cells_of, each_line, is_comment, is_prose, words
from dlx.spec._settings import Setting, setting_in

_SECTION = re.compile(r"\[[^][]*\][\s,;]*")
_LAYER = re.compile(r"(?i)(?:layer|слой)[0-9]+:")
_MOST_LINES = 1000
_LONGEST_TITLE = 10_000


class Header(NamedTuple):
    settings: list[Setting]
    prose: Line | None
    """The line that was taken for a title."""
    end: int
    """How many lines it takes."""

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
