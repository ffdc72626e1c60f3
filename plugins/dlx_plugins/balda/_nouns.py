"""The table of Russian nouns that `scripts/balda_words.py` derives. See `nouns/NOTICE.txt`."""

import functools
from collections.abc import Mapping

VOCABULARIES = {"common": 3.5, "familiar": 2.5, "all": 0.0}
"""The least frequency of a word in each."""


@functools.cache
def frequencies() -> Mapping[str, float]:
    """On the Zipf scale: 3 is once in a million words, and 4 ten times. 0 is "too rare to tell"."""
    import gzip
    from importlib import resources

    table = resources.files(__package__) / "nouns" / "nouns.tsv.gz"
    _heading, *rows = gzip.decompress(table.read_bytes()).decode().splitlines()
    return {word: float(zipf) for word, zipf in map(str.split, rows)}


def nouns(vocabulary: str) -> frozenset[str]:
    least = VOCABULARIES[vocabulary]
    return frozenset(word for word, zipf in frequencies().items() if zipf >= least)
