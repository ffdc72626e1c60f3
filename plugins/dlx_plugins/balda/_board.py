"""The board, moves, and the rules that need no dictionary."""

import functools
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple, Self

import dlx
from dlx_plugins.balda._letters import MIN_WORD, quoted

FREE = "."
COLUMNS = "ABCDEFGHI"
MIN_SIDE, MAX_SIDE = 3, len(COLUMNS)

_LATIN_COLUMN = str.maketrans("АВСДЕН", "ABCDEH")  # as typed on a Russian layout
_MOST_STEPS = 20_000  # in tracing a word; only a board full of one letter needs more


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

    def picture(self, move: Move | None = None, *, title: str = "") -> dlx.Picture:
        """The board after `move`, with its word as one piece and its letter marked."""
        letters = self.with_letter(move.cell, move.letter).letters if move else self.letters
        cells = {
            divmod(cell, self.width): dlx.Cell(
                letter,
                piece="word" if move and cell in move.path else None,
                marked=move is not None and cell == move.cell,
            )
            for cell, letter in enumerate(letters)
        }
        return dlx.Picture(
            cells,
            title=title,
            top=[[dlx.Cell(column)] for column in COLUMNS[: self.width]],
            left=[[dlx.Cell(str(row + 1))] for row in range(self.height)],
        )


@functools.cache
def neighbours(height: int, width: int, diagonals: bool) -> Sequence[Sequence[int]]:
    steps = [
        (r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if (r or c) and (diagonals or not r * c)
    ]
    return [
        [
            (row + r) * width + column + c
            for r, c in steps
            if 0 <= row + r < height and 0 <= column + c < width
        ]
        for row in range(height)
        for column in range(width)
    ]


def require_open(board: Board, cell: int) -> None:
    if board.letters[cell] != FREE:
        raise IllegalMove(f"{board.name(cell)} is taken: the letter goes in a free cell.")
    if all(board.letters[near] == FREE for near in board.neighbours[cell]):
        raise IllegalMove(
            f"{board.name(cell)} stands alone: the letter goes next to a filled cell."
        )


def require_path(board: Board, path: Sequence[int]) -> None:
    """The rules for a word's cells, or for the first few of them, with the new letter in place."""
    for index, cell in enumerate(path):
        name = board.name(cell)
        if board.letters[cell] == FREE:
            raise IllegalMove(f"{name} is empty: a move adds only one letter.")
        if cell in path[:index]:
            raise IllegalMove(f"{name} comes twice: a word never crosses itself.")
        if index and cell not in board.neighbours[path[index - 1]]:
            step = f"{board.name(path[index - 1])}-{name}"
            if cell in board._replace(diagonals=True).neighbours[path[index - 1]]:
                raise IllegalMove(f"{step} is a diagonal: a word runs up, down, left or right.")
            raise IllegalMove(f"{step} is a jump: a word runs through neighbouring cells.")


def move_along(
    board: Board, used: Container[str], cell: int, letter: str, path: Sequence[int]
) -> Move:
    """The move that puts `letter` in `cell` and reads `path`, if the rules allow it."""
    _require_letter(board, cell, letter)
    after = board.with_letter(cell, letter)
    require_path(after, path)
    if len(path) < MIN_WORD:
        raise IllegalMove(f"A word has at least {MIN_WORD} letters.")
    if cell not in path:
        raise IllegalMove(f"The word must use the new letter at {board.name(cell)}.")
    word = "".join(after.letters[step] for step in path)
    if word in used:
        raise IllegalMove(f"{word} has been used: no word is used twice.")
    return Move(word, bytes(path), cell)


def move_spelling(board: Board, used: Container[str], cell: int, letter: str, word: str) -> Move:
    """Like `move_along`, for a word whose path is yet to be found."""
    _require_letter(board, cell, letter)
    after = board.with_letter(cell, letter)
    lenient = after._replace(diagonals=True)
    # Where no legal path exists, the nearest miss shows which rule is in the way.
    for rules, crossing in (after, False), (lenient, False), (after, True):
        paths = _paths(rules, word, crossing)
        if first := next(paths, None):
            path = first if cell in first else next((p for p in paths if cell in p), first)
            return move_along(board, used, cell, letter, path)
    raise IllegalMove(
        f"{quoted(word)} cannot be read through neighbouring cells with {letter} at "
        f"{board.name(cell)}."
    )


def _require_letter(board: Board, cell: int, letter: str) -> None:
    require_open(board, cell)
    if len(letter) != 1 or not letter.isalpha():
        raise IllegalMove(f"{quoted(letter)} is not a letter: a move adds exactly one.")


def _paths(board: Board, word: str, crossing: bool) -> Iterator[list[int]]:
    # `ends[i]` holds the cells from which word[i:] can be read, if crossing is allowed.
    ends: list[set[int]] = []
    for letter in reversed(word if len(word) <= len(board.letters) else ""):
        cells = {cell for cell, found in enumerate(board.letters) if found == letter}
        ends.insert(0, {c for c in cells if not ends or ends[0].intersection(board.neighbours[c])})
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
        onward = ends[len(path)].intersection(board.neighbours[path[-1]])
        unfinished += [[*path, cell] for cell in onward if crossing or cell not in path]
    raise IllegalMove(f"{quoted(word)} is too hard to trace: type its cells in place of the word.")
