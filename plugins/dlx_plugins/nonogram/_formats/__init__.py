"""The file formats, and how to tell them apart."""

import re
from collections.abc import Callable
from pathlib import PurePath

from dlx import Line, Spec, SpecError
from dlx_plugins.nonogram._formats import bare, non
from dlx_plugins.nonogram._formats.common import Entry

__all__ = ["Entry", "read", "recognises"]

_HEAD = 1 << 16  # characters that are looked at to tell a format
_XML = re.compile(r"\s*<(?:[?!]|puzzle)")
_PUZZLE_TAG = re.compile(r"<puzzle(?:set)?[\s>]")
_DECLARATION = re.compile(r"puzzle\s*[:=].*", re.IGNORECASE)


def recognises(spec: Spec) -> bool:
    head = spec.text[:_HEAD]
    if _XML.match(head):
        return bool(_PUZZLE_TAG.search(head))
    if len(spec.text) > _HEAD and not re.search(r"(?m)^[\s$]*[0-9]", head):
        return False
    lines = _without_declaration([Line(n, t.strip()) for n, t in enumerate(head.split("\n"), 1)])
    whole = len(spec.text) <= _HEAD
    return non.recognises(lines, whole) or bare.recognises(lines, whole)


def read(spec: Spec) -> list[Entry]:
    if _XML.match(spec.text):
        from dlx_plugins.nonogram._formats import webpbn

        return webpbn.read(spec)
    lines = _without_declaration(spec.lines)
    return _reader(spec, lines)(spec, lines)


def _reader(spec: Spec, lines: list[Line]) -> Callable[[Spec, list[Line]], list[Entry]]:
    if non.has_sections(lines):
        return non.read
    if bare.is_tournament(lines):
        return bare.read_tournament
    if _ending(spec) == ".non":
        return non.read
    if bare.starts_with_size(lines):
        return bare.read_sized
    raise SpecError(
        "there are no clues in a format that dlx knows",
        next((line.number for line in lines if line.text), None),
        mend="write a line `rows`, one clue a line below it, and then the same for `columns`",
    )


def _ending(spec: Spec) -> str:
    return PurePath(spec.name).suffix.lower()


def _without_declaration(lines: list[Line]) -> list[Line]:
    """Without `puzzle: nonogram`, which the formats themselves do not have."""
    return [line for line in lines if not _DECLARATION.fullmatch(line.text)]
