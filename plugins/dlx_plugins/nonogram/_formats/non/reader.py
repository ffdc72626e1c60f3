"""A `.non` file as a whole: its puzzles, and a word on what they leave unread."""

import difflib
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise

from dlx import Line, Spec, SpecError
from dlx_plugins.nonogram._clues import Clues, Entry
from dlx_plugins.nonogram._formats import common, grids
from dlx_plugins.nonogram._formats.common import fields, quoted
from dlx_plugins.nonogram._formats.non.outline import GRIDS, KEYS, SECTIONS, Part, keys_in, outline
from dlx_plugins.nonogram._formats.non.sections import Sections
from dlx_plugins.nonogram._formats.non.settings import Settings, checked_goal, draft_of, givens

_HEADING = re.compile(r"\[([a-z ]+)\]")
_KEYS = {"description": ("title", "by"), "license": ("license",), "dimensions": ("height", "width")}
_SOLUTION_MARKS = str.maketrans("12", "01")

_DIVIDER = re.compile(r"={4,}[\s,;]*")
_WEIGHTY = [name for name, key in KEYS.items() if key in ("width", "height", "color", "saved")]
_MAX_WARNINGS = 5


def as_non(lines: Sequence[Line]) -> Sequence[Line]:
    """The player's moves may be wrong, so they are left out. Any other file is left as it is."""
    if not {"[dimensions]", "[row clues]"} <= {line.text.lower() for line in lines}:
        return lines
    kept, section, start = [], "", 0
    for index, (number, text) in enumerate(lines):
        if heading := _HEADING.fullmatch(text.lower()):
            section, start = heading[1], index + 1
        if section.endswith(" clues"):
            kept.append(Line(number, text))
        elif section.startswith("solution") and "0" not in text:  # 0 is an unknown cell
            kept.append(Line(number, "goal" if heading else text.translate(_SOLUTION_MARKS)))
        elif 0 <= index - start < len(keys := _KEYS.get(section, ())):
            kept.append(Line(number, f"{keys[index - start]} {text}"))
    return kept


def is_meant(lines: Sequence[Line]) -> bool:
    keys = keys_in(lines[:20_000])
    return not keys.isdisjoint(SECTIONS) or keys >= {"width", "goal"}


def recognises(lines: Sequence[Line], whole: bool) -> bool:
    """Both sections, though in a long file the second may be out of sight; or a sized goal."""
    keys = keys_in(lines)
    return len(keys & {*SECTIONS}) >= (2 if whole else 1) or keys >= {"width", "height", "goal"}


def read(spec: Spec, lines: Sequence[Line]) -> list[Entry]:
    lines = as_non(lines)
    cuts = [index for index, line in enumerate(lines) if _DIVIDER.fullmatch(line.text)]
    common.limit("puzzles", len(cuts) + 1)
    pieces = [lines[above + 1 : below] for above, below in pairwise([-1, *cuts, len(lines)])]
    for piece in filter(None, pieces):
        common.limit("lines in a puzzle", len(piece), piece[0].number)
    keys = [keys_in(piece) for piece in pieces] if cuts else []
    if all(sum(key in found for found in keys) < 2 for key in (*SECTIONS, "goal")):
        return [_entry(spec, outline(lines), None)]  # with one puzzle, such a line is an ornament
    return [
        _entry(spec, parts, common.trimmed(piece)[0].number)
        for piece, parts in zip(pieces, map(outline, pieces), strict=True)
        if any(part.filled or part.key in (*SECTIONS, *GRIDS, "width") for part in parts)
    ]


def _entry(spec: Spec, parts: Sequence[Part], start: int | None) -> Entry:
    settings = Settings(parts)
    sections = Sections(parts, settings)
    goals, saved = settings.all("goal"), settings.all("saved")
    is_drawn = goals and not sections
    puzzle = draft_of(goals[0], settings) if is_drawn else sections.read(spec, start)
    grids.warn_of_later_givens(spec, [part.head.number for part in saved])
    clues = puzzle.clues(givens(spec, saved[0], puzzle) if saved else ())
    doubts = chain(_stray_clues(parts, sections, clues), _unknown_lines(parts, sections, clues))
    for doubt in islice(doubts, _MAX_WARNINGS):
        spec.warn(doubt.text, doubt.number)
    return Entry(
        clues,
        settings.text("title") or settings.heading(),
        settings.text("by") or settings.text("author"),
        "; ".join(filter(None, map(settings.text, ("copyright", "license")))),
        checked_goal(spec, goals[0], clues, puzzle.colors) if goals else None,
    )


def _stray_clues(parts: Sequence[Part], sections: Sections, clues: Clues) -> Iterator[Line]:
    """Numbers outside the sections can be skipped only if those are plainly complete."""
    read = {part.head for part in sections.holders(clues)}
    for part in parts:
        if part.filled and part.key not in GRIDS and part.head not in read:
            first = part.filled[0]
            is_clue = all(map(common.is_number, fields(first.text)))
            if is_clue and (sections.unsized or clues.obstacle()):
                mend = "put `rows` or `columns` above it"
                raise SpecError("this clue belongs to nothing", first.number, mend=mend)
            yield Line(first.number, f"skipping {quoted(first.text)}, which is outside the clues")


def _unknown_lines(parts: Sequence[Part], sections: Sections, clues: Clues) -> Iterator[Line]:
    """The format says to skip these. Those that may have been meant to count get a warning."""
    for above, part in pairwise(parts):
        is_adjacent = bool(above.body and above.body[-1].text)
        may_be_a_clue = is_adjacent and above in sections.unsized
        if not part.key and (may_be_a_clue or _may_be_a_setting(part, clues)):
            yield Line(part.head.number, f"skipping {quoted(part.head.text)}, an unknown line")


def _may_be_a_setting(part: Part, clues: Clues) -> bool:
    words = fields(part.head.text.lower()) or [""]
    if len(words[-1]) == clues.height * clues.width and re.fullmatch(r"[01]*\?[01?]*", words[-1]):
        return True
    has_value = bool(re.search("[0-9?]", part.head.text))
    return has_value and bool(difflib.get_close_matches(words[0][:20], _WEIGHTY, cutoff=0.75))
