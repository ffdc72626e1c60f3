"""Letters as the game compares them, and as people type them."""

import re
import unicodedata
from collections.abc import Iterable

MIN_WORD = 2
RUSSIAN = "АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ"

_SPELLINGS = "a b v g d e zh z i j k l m n o p r s t u f h c ch sh w '' y ' e' yu ya"
LATIN_KEYS = dict(zip(RUSSIAN, _SPELLINGS.split(), strict=True))
"""How to type each Russian letter on a Latin keyboard."""

_FROM_LATIN = {keys.upper(): letter for letter, keys in LATIN_KEYS.items()}
_FROM_LATIN |= {"KH": "Х", "X": "Х", "SHCH": "Щ", "YO": "Е", "Q": "Я"}
_LATIN = re.compile("|".join(sorted(_FROM_LATIN, key=len, reverse=True)))
_LAST_LATIN = re.compile(f"(?:{_LATIN.pattern})$")
_SEPARATORS = re.compile(r"[\s,;]+")
_STRESS = "\N{COMBINING ACUTE ACCENT}"


def canonical(text: str) -> str:
    """Capitals, with Е for Ё and no stress marks. A letter stays one letter: ß is not SS."""
    text = unicodedata.normalize("NFC", text).replace(_STRESS, "")
    capitals = text.upper()
    if len(capitals) != len(text):
        capitals = "".join(c.upper() if len(c.upper()) == 1 else c for c in text)
    return capitals.replace("Ё", "Е").replace("ẞ", "ß")


def entries(text: str) -> list[str]:
    """The fields of a line, without the quotes that a spreadsheet puts around them."""
    return [entry for field in _SEPARATORS.split(text) if (entry := field.strip('"«»“”'))]


def flaw(word: str) -> str | None:
    """Why this cannot be a word, if it cannot."""
    if not word.isalpha():
        return "a word is made of letters only"
    if len(word) < MIN_WORD:
        return f"a word has at least {MIN_WORD} letters"
    if re.search("[A-Z]", word) and re.search("[А-Я]", word):
        return "it mixes Latin and Cyrillic letters"
    return None


def scripts(letters: Iterable[str]) -> set[str]:
    """LATIN, CYRILLIC and so on: what tells O from О."""
    return {unicodedata.name(letter, "?").split()[0] for letter in letters}


def spelt(keys: str, letters: str) -> str:
    """What a person means by the keys. Among Russian `letters`, Latin keys stand for Russian."""
    return from_latin(keys) if set(letters) <= set(RUSSIAN) else canonical(keys)


def from_latin(text: str) -> str:
    """ОВОД for `ovod`. Russian letters stay as they are."""
    return _LATIN.sub(lambda keys: _FROM_LATIN[keys[0]], canonical(text))


def last_from_latin(keys: str) -> str:
    """The letter that the latest keys spell: С after `s`, and Ш once `h` follows."""
    spelling = _LAST_LATIN.search(canonical(keys))
    return _FROM_LATIN[spelling[0]] if spelling else canonical(keys[-1])


def quoted(text: str) -> str:
    """A user's text for a message: short, with control characters spelt out."""
    return repr(text if len(text) <= 40 else text[:40] + "...")
