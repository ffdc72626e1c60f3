"""Letters, the board, moves, and the rules that need no dictionary."""

import functools
import math
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple, Self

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

FREE = "."
COLUMNS = "ABCDEFGHI"
MIN_SIDE, MAX_SIDE = 3, len(COLUMNS)

_LATIN_COLUMN = str.maketrans("АВСДЕН", "ABCDEH")  # as typed on a Russian layout
_MOST_STEPS = 20_000  # in tracing a word; only a board full of one letter needs more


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


class IllegalMove(Exception):
    """The message names the rule that was broken."""


class Move(NamedTuple):
    """Cells are numbered row by row from 0, so a path fits in bytes."""

    word: str
    path: bytes
    cell: int

    @property
    def letter(self) -> str:
        return self.word[self.path.index(self.cell)]


class Board(NamedTuple):
    """`letters` holds the cells row by row."""

    letters: str
    width: int
    diagonals: bool = False

    @classmethod
    def starting_with(cls, word: str, diagonals: bool = False) -> Self:
        side = len(word)
        above = FREE * side * ((side - 1) // 2)
        return cls((above + word).ljust(side * side, FREE), side, diagonals)

    @property
    def height(self) -> int:
        return len(self.letters) // self.width

    @property
    def middle_row(self) -> str:
        first = (self.height - 1) // 2 * self.width
        return self.letters[first : first + self.width]

    @property
    def is_full(self) -> bool:
        return FREE not in self.letters

    @property
    def neighbours(self) -> Sequence[Sequence[int]]:
        return neighbours(self.height, self.width, self.diagonals)

    def with_letter(self, cell: int, letter: str) -> "Board":
        letters = self.letters[:cell] + letter + self.letters[cell + 1 :]
        return Board(letters, self.width, self.diagonals)

    def name(self, cell: int) -> str:
        row, column = divmod(cell, self.width)
        return f"{COLUMNS[column]}{row + 1}"

    def cell_named(self, name: str) -> int:
        names = [self.name(cell) for cell in range(len(self.letters))]
        latin = name.upper().translate(_LATIN_COLUMN)
        if latin not in names:
            raise IllegalMove(f"{quoted(name)} is not a cell: they run from A1 to {names[-1]}.")
        return names.index(latin)

    def describe(self, move: Move) -> str:
        path = "-".join(map(self.name, move.path))
        return f"{move.letter} at {self.name(move.cell)} makes {move.word} ({path})"

    def require_open(self, cell: int) -> None:
        name = self.name(cell)
        if self.letters[cell] != FREE:
            raise IllegalMove(f"{name} is taken: the letter goes in a free cell.")
        if all(self.letters[near] == FREE for near in self.neighbours[cell]):
            raise IllegalMove(f"{name} stands alone: the letter goes next to a filled cell.")

    def require_path(self, path: Sequence[int]) -> None:
        """The rules for a word's cells, or for its first few, with the new letter in place."""
        for index, cell in enumerate(path):
            name = self.name(cell)
            if self.letters[cell] == FREE:
                raise IllegalMove(f"{name} is empty: a move adds only one letter.")
            if cell in path[:index]:
                raise IllegalMove(f"{name} comes twice: a word never crosses itself.")
            if index and cell not in self.neighbours[path[index - 1]]:
                step = f"{self.name(path[index - 1])}-{name}"
                if cell in self._replace(diagonals=True).neighbours[path[index - 1]]:
                    raise IllegalMove(f"{step} is a diagonal: a word runs up, down, left or right.")
                raise IllegalMove(f"{step} is a jump: a word runs through neighbouring cells.")

    def move_along(self, used: Container[str], cell: int, letter: str, path: Sequence[int]) -> Move:
        """The move that puts `letter` in `cell` and reads `path`, if the rules allow it."""
        self._require_letter(cell, letter)
        after = self.with_letter(cell, letter)
        after.require_path(path)
        if len(path) < MIN_WORD:
            raise IllegalMove(f"A word has at least {MIN_WORD} letters.")
        if cell not in path:
            raise IllegalMove(f"The word must use the new letter at {self.name(cell)}.")
        word = "".join(after.letters[step] for step in path)
        if word in used:
            raise IllegalMove(f"{word} has been used: no word is used twice.")
        return Move(word, bytes(path), cell)

    def move_spelling(self, used: Container[str], cell: int, letter: str, word: str) -> Move:
        """Like `move_along`, for a word whose path is yet to be found."""
        self._require_letter(cell, letter)
        after = self.with_letter(cell, letter)
        lenient = after._replace(diagonals=True)
        # Where no legal path exists, the nearest miss shows which rule is in the way.
        for rules, crossing in (after, False), (lenient, False), (after, True):
            paths = rules._paths(word, crossing)
            if first := next(paths, None):
                path = first if cell in first else next((p for p in paths if cell in p), first)
                return self.move_along(used, cell, letter, path)
        where = f"through neighbouring cells with {letter} at {self.name(cell)}"
        raise IllegalMove(f"{quoted(word)} cannot be read {where}.")

    def _require_letter(self, cell: int, letter: str) -> None:
        self.require_open(cell)
        if len(letter) != 1 or not letter.isalpha():
            raise IllegalMove(f"{quoted(letter)} is not a letter: a move adds exactly one.")

    def _paths(self, word: str, crossing: bool) -> Iterator[list[int]]:
        # `ends[i]` holds the cells from which word[i:] can be read, if crossing is allowed.
        ends: list[set[int]] = []
        for letter in reversed(word if len(word) <= len(self.letters) else ""):
            cells = {cell for cell, found in enumerate(self.letters) if found == letter}
            if ends:
                cells = {cell for cell in cells if ends[0].intersection(self.neighbours[cell])}
            ends.insert(0, cells)
        unfinished = [[cell] for cell in ends[0]] if ends else []
        for _ in range(_MOST_STEPS):
            if not unfinished:
                return
            path = unfinished.pop()
            if len(path) == len(word):
                yield path
                if crossing:
                    return
                continue
            onward = ends[len(path)].intersection(self.neighbours[path[-1]])
            unfinished += [[*path, cell] for cell in onward if crossing or cell not in path]
        mend = "type its cells in place of the word"
        raise IllegalMove(f"{quoted(word)} is too hard to trace: {mend}.")


@functools.cache
def neighbours(height: int, width: int, diagonals: bool) -> Sequence[Sequence[int]]:
    reach = 1.5 if diagonals else 1
    places = [divmod(cell, width) for cell in range(height * width)]
    return [
        [cell for cell, there in enumerate(places) if 0 < math.dist(here, there) <= reach]
        for here in places
    ]
