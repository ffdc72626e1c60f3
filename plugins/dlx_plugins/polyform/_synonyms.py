"""The Russian and other words that a spec may use in place of the usual ones."""

import functools
from pathlib import Path

_ROWS = Path(__file__).with_name("synonyms.txt").read_text("utf-8").splitlines()


@functools.cache
def synonyms(topic: str) -> dict[str, str]:
    """Each other word, with the usual one."""
    rows = (row.split() for row in _ROWS if row.startswith(f"{topic} "))
    return {other: word for _, word, *others in rows for other in others}


def usual(topic: str, word: str) -> str:
    """The usual word for this one, or else the word itself in lower case."""
    return synonyms(topic).get(word.lower(), word.lower())
