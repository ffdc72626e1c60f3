"""How to tell the formats in text apart."""

import re

from dlx import Line, Spec, SpecError
from dlx_plugins.nonogram._clues import Entry
from dlx_plugins.nonogram._formats import bare, drawing, json_form, olsak
from dlx_plugins.nonogram._formats.non import reader as non

_HEAD = 1 << 16  # characters that are looked at to tell a format
_XML = re.compile(r"\s*<(?:[?!]|puzzle)", re.IGNORECASE)
_PUZZLE_TAG = re.compile(r"<puzzle(?:set)?[\s>]", re.IGNORECASE)
_MPS_ROWS = re.compile(r"(?m)^ROWS[ \t]*\n(?:\*.*\n|\s)*[NELG][ \t]")  # it has COLUMNS too
_DECLARATION = re.compile(r"(?:puzzle|головоломка|задача)\s*[:=][^[{]*", re.IGNORECASE)


def recognises(spec: Spec) -> bool:
    head, whole = spec.text[:_HEAD], len(spec.text) <= _HEAD
    if _XML.match(head):
        return bool(_PUZZLE_TAG.search(head)) and "<shapes" not in head  # as BurrTools' has
    if _MPS_ROWS.search(head):
        return False
    if json_form.is_meant(head):
        return json_form.recognises(head, whole)
    lines = _head(spec)
    if not whole and not re.search(r"(?m)^[ \t$]*[0-9]|\[", head):
        return bare.is_bosch(lines)
    return (
        non.recognises(lines, whole)
        or bare.is_tournament(lines)
        or olsak.recognises(lines)
        or bare.is_bosch(lines)
        or drawing.recognises(spec, lines)
    )


def resembles(spec: Spec) -> bool:
    return bare.resembles(_head(spec), len(spec.text) <= _HEAD)


def read(spec: Spec) -> list[Entry]:
    """The content decides, and then the ending, so that a faulty file gets its format's error."""
    if _XML.match(spec.text):
        from dlx_plugins.nonogram._formats import webpbn

        return webpbn.read(spec)
    if json_form.is_meant(spec.text):
        return json_form.read(spec)
    lines = _without_declaration(spec.lines)
    if olsak.recognises(lines):
        return olsak.read(spec, lines)
    if non.is_meant(lines):
        return non.read(spec, lines)
    if bare.is_tournament(lines):
        return bare.read_tournament(lines)
    if bare.is_bosch(lines):
        return bare.read_bosch(lines)
    if spec.ending in (".non", ".nonpack", ".nonopack"):
        return non.read(spec, lines)
    if spec.ending == ".g":
        return olsak.read(spec, lines)
    is_drawn = spec.ending not in bare.ENDINGS and drawing.is_meant(spec, lines)
    if bare.starts_with_size(lines) and (not is_drawn or bare.has_stated_count(lines)):
        return bare.read_sized(spec, lines)
    if is_drawn:
        return drawing.read(spec, lines)
    first = next((line.number for line in lines if line.text), None)
    mend = "write a line `rows`, one clue a line below it, and then the same for `columns`"
    raise SpecError("there are no clues in a format that dlx knows", first, mend=mend)


def _head(spec: Spec) -> list[Line]:
    lines = enumerate(spec.text[:_HEAD].split("\n"), 1)
    return _without_declaration([Line(number, text.strip()) for number, text in lines])


def _without_declaration(lines: list[Line]) -> list[Line]:
    """Without `puzzle: nonogram`, which the formats themselves do not have."""
    return [line for line in lines if not _DECLARATION.fullmatch(line.text)]
