"""What the computer knows, and what it is willing to play.

`scripts/balda_words.py` derives the table of Russian nouns. See `nouns/NOTICE.txt`.
"""

import functools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import dlx
from dlx_plugins.balda._board import canonical, entries, flaw, quoted
from dlx_plugins.balda._learnt import Verdicts

if TYPE_CHECKING:
    from dlx_plugins.balda._finder import MoveFinder

MAX_WORDS = 1_000_000
VOCABULARIES = {"common": 3.5, "familiar": 2.5, "all": 0.0}  # the least frequency of a word in each

_TITLE = re.compile(r"title\s*[:=]", re.IGNORECASE)


@dataclass(frozen=True)
class Dictionary:
    words: frozenset[str]  # those that the computer plays
    tolerated: frozenset[str] = frozenset()  # those that it accepts from a person, and never plays

    @classmethod
    def built_in(cls, vocabulary: str = "all") -> Self:
        """The vocabulary limits only what the computer plays."""
        known = frozenset(w for w in nouns("all") if len(w) > 2) | labelled("two_letters")
        played = (known & nouns(vocabulary)) - labelled("offensive") - labelled("names")
        return cls(played, known - played)

    @classmethod
    def from_file(cls, path: Path) -> Self:
        spec = dlx.Spec.read(path)
        try:
            return cls(_words_in(spec))
        except dlx.SpecError as error:
            error.file = spec.name
            raise

    def amended(self, verdicts: Verdicts) -> Self:
        learnt = {word for word, is_learnt in verdicts.items() if is_learnt}
        banned = verdicts.keys() - learnt
        return type(self)((self.words | learnt) - banned, self.tolerated - banned)

    def __contains__(self, word: str) -> bool:
        return word in self.words or word in self.tolerated

    @functools.cached_property
    def alphabet(self) -> str:
        return "".join(sorted(set("".join(self.words))))

    @functools.cached_property
    def finder(self) -> "MoveFinder":
        from dlx_plugins.balda._finder import MoveFinder

        return MoveFinder(self.words)


def nouns(vocabulary: str) -> frozenset[str]:
    least = VOCABULARIES[vocabulary]
    return frozenset(word for word, zipf in _frequencies().items() if zipf >= least)


@functools.cache
def labelled(label: str) -> frozenset[str]:
    import tomllib

    lists = tomllib.loads(Path(__file__).with_name("labels.toml").read_text("utf-8"))
    return frozenset(lists[label].split())


@functools.cache
def _frequencies() -> dict[str, float]:
    """On the Zipf scale: 3 is once in a million words, and 4 ten times. 0 is "too rare to tell"."""
    import gzip

    table = Path(__file__).parent / "nouns" / "nouns.tsv.gz"
    _heading, *rows = gzip.decompress(table.read_bytes()).decode().splitlines()
    return {word: float(zipf) for word, zipf in map(str.split, rows)}


def _words_in(spec: dlx.Spec) -> frozenset[str]:
    """Real lists hold `o'clock` and `кто-то`, which cannot be played: those cost one warning."""
    words: set[str] = set()
    unplayable: list[tuple[str, int]] = []
    for number, row in _rows(spec):
        for word in row:
            if flaw(word):
                unplayable.append((word, number))
            else:
                words.add(word)
        if len(words) > MAX_WORDS:
            raise dlx.SpecError(f"the list is longer than the limit of {MAX_WORDS:,} words", number)
    if not words:
        raise dlx.SpecError("the word list has no words", mend="write one word a line")
    if unplayable:
        word, number = unplayable[0]
        others = f", as are {len(unplayable) - 1:,} more" if len(unplayable) > 1 else ""
        spec.warn(f"{quoted(word)} is passed over{others}: {flaw(word)}", number)
    return frozenset(words)


def _rows(spec: dlx.Spec) -> list[tuple[int, list[str]]]:
    """Each line's number and entries. A phrase above a column of single words is a title."""
    rows = [
        (line.number, row)
        for line in spec.lines
        if not _TITLE.match(line.text) and (row := entries(canonical(line.text.partition("#")[0])))
    ]
    if len(rows) > 1 and len(rows[0][1]) > 1 and all(len(row) == 1 for _, row in rows[1:]):
        spec.warn("this line is taken for a title; if it holds words, write one a line", rows[0][0])
        return rows[1:]
    return rows
