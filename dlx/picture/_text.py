"""Users' text, made safe to show and measured in terminal columns."""

import re
import unicodedata

# Controls, marks that reorder text, line separators, and what UTF-8 or XML cannot carry.
_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069"
    r"\ud800-\udfff\ufffe\uffff]"
)


def one_line(text: str) -> str:
    """Spell out newlines, and control and bidirectional characters, as in `\\x1b`."""
    return text if text.isprintable() else _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def columns(text: str) -> int:
    """How wide printable text is in a terminal."""
    return len(text) if text.isascii() else sum(map(_character_columns, text))


def _character_columns(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
