# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "pymorphy3[fast]==2.0.6",
#     "pymorphy3-dicts-ru==2.4.417150.4580142",
#     "wordfreq==3.1.1",
# ]
# ///
"""Derive Balda's table of Russian nouns, with how often each is met.

    python scripts/balda_words.py /usr/share/hunspell/ru_RU.dic

It needs the packages above, and the spelling dictionary from Debian 12's hunspell-ru 1:7.5.0-1.
The same sources give the same table. NOTICE.txt, beside the table, credits them.
"""

import argparse
import gzip
import hashlib
import math
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pymorphy3
import wordfreq
from pymorphy3.analyzer import Parse

TABLE = Path(__file__).parent.parent / "plugins/dlx_plugins/balda/nouns/nouns.tsv.gz"
LABELS = Path(__file__).with_name("balda_words.toml")
HEADING = (
    "# Russian nouns and their Zipf frequencies. CC BY-SA 4.0: see NOTICE.txt for the credits."
)
SPELLING_SHA256 = "f6047416a0204adbecf3a451b874ec8a97ee37e2cbc714466ef04d8dbcc0d6fc"

PROPER = {"Name", "Surn", "Patr", "Init", "Geox"}
NOT_PLAIN_NOUN = PROPER | {"Orgn", "Trad", "Abbr", "Erro"}
ODD_SPELLING = {"Dist", "V-be"}  # V-be is МГНОВЕНЬЕ for МГНОВЕНИЕ, made for every such noun
SINGULAR_DECLENSIONS = set("FGHIJKN")  # the spelling dictionary's flags

FAINTEST = 10  # uses in a billion words: wordfreq lists nothing rarer
PLURAL_LEAD = 20  # how many times commoner than its singular a plural must be to count as a word
LISTED_PLURAL_LEAD = 5  # the same, if the spelling dictionary has an entry for it
NOMINATIVE_LEAD = 8  # the most that a nominative is believed to outnumber the other forms by


def folded(word: str) -> str:
    return word.replace("ё", "е")


class Sources:
    """Words are in small letters, with е for ё. Uses are counted in a billion words."""

    def __init__(self, spelling: str):
        self.morphology = pymorphy3.MorphAnalyzer()
        self.uses: defaultdict[str, float] = defaultdict(float)
        for word, share in wordfreq.get_frequency_dict("ru").items():
            self.uses[folded(word)] += share * 1e9
        self.flags: dict[str, set[str]] = {}  # names keep their capital here
        for entry in spelling.split()[1:]:
            word, _, flags = entry.partition("/")
            self.flags.setdefault(folded(word), set()).add(flags)

    def readings(self, word: str) -> list[Parse]:
        """What OpenCorpora takes the word for, without the analyser's guesses."""
        return self.morphology.parse(word) if self.morphology.word_is_known(word) else []

    def nominatives(self) -> Iterator[str]:
        dictionary = self.morphology.dictionary
        for word, (paradigm, place) in dictionary.words.iteritems():
            if {"NOUN", "nomn"} in dictionary.build_tag_info(paradigm, place):
                yield folded(word)

    def uses_of(self, noun: Parse, *grammemes: str) -> float:
        forms = {folded(form.word) for form in noun.lexeme if set(grammemes) in form.tag}
        return math.fsum(self.uses[form] for form in forms)


def has(reading: Parse, grammemes: set[str]) -> bool:
    return bool(reading.tag.grammemes & grammemes)


def headwords(sources: Sources, word: str) -> list[Parse]:
    """The readings of the word under which it may be played."""
    return [
        reading
        for reading in sources.readings(word)
        if {"NOUN", "nomn"} in reading.tag and is_headword(sources, reading)
    ]


def is_headword(sources: Sources, noun: Parse) -> bool:
    word = folded(noun.word)
    if "sing" in noun.tag and is_spelt_as_noun(sources, word):  # ВУЗ, АВТОСЕРВИС
        return not has(noun, PROPER)
    if has(noun, NOT_PLAIN_NOUN):
        return False
    if noun.word == noun.normal_form:
        return True
    if "sing" in noun.tag:  # СЧАСТЬЕ and БОБР are filed under СЧАСТИЕ and БОБЁР
        return not has(noun, ODD_SPELLING)
    return is_plural_in_its_own_right(sources, noun)


def is_spelt_as_noun(sources: Sources, word: str) -> bool:
    """Whether the spelling dictionary declines it, and in small letters."""
    flags = sources.flags.get(word, set())
    fleeting_vowel = "O" in flags and word.endswith(("ец", "ок", "ек"))  # O also marks plurals
    return fleeting_vowel or bool(flags & SINGULAR_DECLENSIONS)


def is_plural_in_its_own_right(sources: Sources, plural: Parse) -> bool:
    """One from another root, as ЛЮДИ is, or one whose singular is hardly used, as ДЕНЬГИ."""
    word = folded(plural.word)
    if has_rival(sources, word, {plural.normal_form}):
        return False  # ВОДЫ is no evidence about ВОД
    if word[0] != folded(plural.normal_form)[0]:
        return True
    # The instrumental is the case whose endings are least often shared with another.
    lead = sources.uses_of(plural, "plur", "ablt") / (
        sources.uses_of(plural, "sing", "ablt") + FAINTEST
    )
    return lead >= (LISTED_PLURAL_LEAD if word in sources.flags else PLURAL_LEAD)


def uses_as_noun(sources: Sources, word: str, nouns: list[Parse]) -> float:
    """wordfreq counts spellings: ТУТ the mulberry must not get the uses of ТУТ, "here".

    So a noun is believed only as far as it is also met in forms that nothing else has.
    """
    if word.title() in sources.flags and word not in sources.flags:  # МАРГО
        return 0
    if not nouns:
        return sources.uses[word]
    forms = {folded(form.word) for noun in nouns for form in noun.lexeme} - {word}
    lemmas = {noun.normal_form for noun in nouns}
    own = [form for form in forms if not has_rival(sources, form, lemmas)]
    if not is_vouched_for(sources, word, nouns):
        # It may be a brand or a name that OpenCorpora has not marked, and those have no plural.
        own = [form for form in own if all("plur" in r.tag for r in sources.readings(form))]
    elif not own:  # it does not decline, or declines as an adjective does
        return sources.uses[word] * share_of(sources, word, lemmas)
    return min(sources.uses[word], NOMINATIVE_LEAD * math.fsum(sources.uses[f] for f in own))


def has_rival(sources: Sources, form: str, lemmas: set[str]) -> bool:
    """Names are so seldom plural that РОЗАМИ is the flower's."""
    return any(
        not is_one_of(reading, lemmas) and not (has(reading, PROPER) and "plur" in reading.tag)
        for reading in sources.readings(form)
    )


def is_one_of(reading: Parse, lemmas: set[str]) -> bool:
    return "NOUN" in reading.tag and reading.normal_form in lemmas and not has(reading, PROPER)


def is_vouched_for(sources: Sources, word: str, nouns: list[Parse]) -> bool:
    """The spelling dictionary files ЧАСЫ under ЧАС, and МОРОЖЕНОЕ under its adjective."""
    return (
        word in sources.flags
        or any("Pltm" in noun.tag for noun in nouns)
        or any({"ADJF", "nomn"} in reading.tag for reading in sources.readings(word))
    )


def share_of(sources: Sources, word: str, lemmas: set[str]) -> float:
    """How often OpenCorpora's annotated texts have the word as that noun."""
    readings = sources.readings(word)
    own = math.fsum(reading.score for reading in readings if is_one_of(reading, lemmas))
    return own / math.fsum(reading.score for reading in readings)


def derive(sources: Sources, labels: dict[str, str]) -> dict[str, float]:
    uses = {}
    for word in {*sources.nominatives(), *sources.flags}:
        if re.fullmatch("[а-я]{2,}", word):
            nouns = headwords(sources, word)
            if nouns or (is_spelt_as_noun(sources, word) and not sources.readings(word)):
                uses[word] = uses_as_noun(sources, word, nouns)
    for word in labels["everyday"].lower().split():
        uses[word] = sources.uses[word]
    inflated = set(labels["inflated"].lower().split())
    return {word: 0 if word in inflated else count for word, count in uses.items()}


def zipf(uses: float) -> float:
    return math.log10(uses) if uses >= FAINTEST else 0


def main() -> None:
    parser = argparse.ArgumentParser(description="Derive Balda's table of Russian nouns.")
    parser.add_argument("spelling", type=Path, help="ru_RU.dic, from hunspell-ru 1:7.5.0-1")
    parser.add_argument("--output", type=Path, default=TABLE)
    options = parser.parse_args()
    try:
        spelling = options.spelling.read_bytes()
    except OSError as error:
        parser.error(f"{options.spelling}: {error.strerror}")
    if hashlib.sha256(spelling).hexdigest() != SPELLING_SHA256:
        parser.error(f"{options.spelling} is not the ru_RU.dic of hunspell-ru 1:7.5.0-1")
    uses = derive(Sources(spelling.decode()), tomllib.loads(LABELS.read_text("utf-8")))
    rows = [f"{word.upper()}\t{zipf(uses[word]):.1f}" for word in sorted(uses)]
    options.output.write_bytes(gzip.compress("\n".join([HEADING, *rows, ""]).encode(), mtime=0))
    print(f"{len(rows):,} nouns in {options.output}")


if __name__ == "__main__":
    main()
