"""A position as a puzzle: its solutions are its moves, the longest first."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import dlx
from dlx_plugins.balda import _learnt
from dlx_plugins.balda._board import (
    COLUMNS,
    FREE,
    MAX_SIDE,
    Board,
    IllegalMove,
    Move,
    canonical,
    entries,
    flaw,
    quoted,
    scripts,
)
from dlx_plugins.balda._dictionary import Dictionary


@dataclass
class Balda(dlx.Puzzle):
    """Find the highest-scoring move in the word game Balda (play it with `dlx balda`).

    The body is the board, up to 9 by 9, with `.` for a free cell. The settings are optional:

        used: ВЫВОД ОВОД    the words so far; the middle row if left out
        words: FILE         a word list, relative to the spec, in place of the dictionary
        diagonals: no       whether diagonal cells are neighbours
        size: 5             the board's side, or 5x6; the drawing must agree

    `dlx solve --all` lists every move, the longest first.
    """

    name = "balda"
    aliases = ("балда",)
    setting_aliases: ClassVar = {
        "сыграно": "used",
        "использовано": "used",
        "словарь": "words",
        "диагонали": "diagonals",
        "размер": "size",
    }
    is_relaxed = False
    example = "puzzle: balda\nused: КОТ СОК ТОН\n\n.СЫ\nКОТ\nЫНЫ\n"

    board: Board
    used: frozenset[str]
    dictionary: Dictionary

    @classmethod
    def recognises(cls, spec: dlx.Spec) -> bool:
        return "used" in spec

    @classmethod
    def parse(cls, spec: dlx.Spec) -> Self:
        board = _board(spec)
        puzzle = cls(board, _used(spec, board), _dictionary(spec))
        puzzle._look_for_slips(spec)
        return puzzle

    @classmethod
    def kernels(cls) -> Iterable[Callable[[], object]]:
        from dlx_plugins.balda._finder import MoveFinder

        board = Board(FREE * 3 + "кот" + FREE * 3, width=3)
        return [lambda: MoveFinder(["кота"]).moves(board, (), dlx.Limits())]

    def obstacle(self) -> str | None:
        return "the board is full" if self.board.is_full else None

    def search(self, limits: dlx.Limits) -> Iterator[dict[str, Any]]:
        for move in self.dictionary.finder.moves(self.board, self.used, limits):
            yield self.answer((move,))

    def model(self) -> dlx.StateSpace[Move | None, Move]:
        return _OneTurn(self.dictionary.finder.moves(self.board, self.used, dlx.Limits()))

    def answer(self, solution: tuple[Move, ...]) -> dict[str, Any]:
        (move,) = solution
        cell, *path = map(self.board.name, [move.cell, *move.path])
        return {"cell": cell, "letter": move.letter, "word": move.word, "path": path}

    def check(self, answer: Any) -> bool:
        try:
            move = self._move(answer)
        except (IllegalMove, AttributeError, KeyError, TypeError):
            return False
        return move.word in self.dictionary.words and answer == self.answer((move,))

    def draw_partial(self, labels: tuple[Move, ...]) -> dlx.Picture:
        return self.draw(self.answer(labels)) if labels else dlx.Picture()

    def draw(self, answer: Any) -> dlx.Picture:
        move = self._move(answer)
        board = self.board.with_letter(move.cell, move.letter)
        cells = {}
        for at, letter in enumerate(board.letters):
            piece = "word" if at in move.path else None
            cells[divmod(at, board.width)] = dlx.Cell(letter, piece=piece, marked=at == move.cell)
        top = [[dlx.Cell(column)] for column in COLUMNS[: board.width]]
        left = [[dlx.Cell(str(row + 1))] for row in range(board.height)]
        title = f"{board.describe(move)}: {len(move.word)} points"
        return dlx.Picture(cells, title=title, top=top, left=left)

    def _move(self, answer: Any) -> Move:
        cell, *path = map(self.board.cell_named, [answer["cell"], *answer["path"]])
        return self.board.move_along(self.used, cell, answer["letter"], path)

    def _look_for_slips(self, spec: dlx.Spec) -> None:
        """A Latin O among Russian letters looks right, and would hide moves in silence."""
        known = scripts(self.dictionary.alphabet) if "words" in spec else {"CYRILLIC"}
        rows = [(line.number, line.text) for line in spec.body]
        for number, text in [*rows, (spec.line_of("used"), spec.get("used", ""))]:
            if stray := [c for c in canonical(text) if c.isalpha() and not scripts(c) <= known]:
                cause = f"the dictionary has no {min(scripts(stray[0])).title()} letters"
                cause += f" such as {quoted(stray[0])}"
                if "words" not in spec:
                    mend = "type it in Russian, or name a word list with `words: FILE`"
                    raise dlx.SpecError(cause, number, mend=mend)
                spec.warn(cause, number)
        start = self.board.middle_row
        if start in self.dictionary and start not in self.used:
            cause = f"{start} is not among the used words, so it can be played"
            spec.warn(cause, spec.line_of("used"))


class _OneTurn(NamedTuple):
    """Each move leads from the start to a goal of its own."""

    legal: Sequence[Move]
    start: Move | None = None

    def moves(self, state: Move | None) -> Iterator[tuple[Move, Move | None]]:
        return ((move, move) for move in self.legal if state is None)

    def is_goal(self, state: Move | None) -> bool:
        return state is not None


def _board(spec: dlx.Spec) -> Board:
    rows = spec.grid()
    numbers = [line.number for line in spec.body if line.text]
    height, width = len(rows), len(rows[0])
    if max(height, width) > MAX_SIDE:
        cause = f"the board is {height}x{width}, and the limit is {MAX_SIDE}x{MAX_SIDE}"
        raise dlx.SpecError(cause, numbers[0])
    if "size" in spec:
        sides = spec.size("size", 1, 2)
        if (sides[0], sides[-1]) != (height, width):
            cause = f"the size disagrees with the board, which is {height}x{width}"
            raise dlx.SpecError(cause, spec.line_of("size"), mend="mend one of the two")
    letters = ""
    for number, row in zip(numbers, rows, strict=True):
        for cell in row:
            letter = canonical(cell)
            if letter != FREE and not (len(letter) == 1 and letter.isalpha()):
                mend = f"write one letter, or {FREE} for a free cell"
                raise dlx.SpecError(f"{quoted(cell)} is not a cell", number, mend=mend)
            letters += letter
    if not letters.strip(FREE):
        mend = "write the starting word in the middle row"
        raise dlx.SpecError("the board has no letters", numbers[0], mend=mend)
    return Board(letters, width, spec.flag("diagonals", False))


def _used(spec: dlx.Spec, board: Board) -> frozenset[str]:
    if "used" not in spec:
        return frozenset([board.middle_row])
    words = entries(canonical(spec.get("used")))
    for word in words:
        if problem := flaw(word):
            cause = f"{quoted(word)} cannot have been used: {problem}"
            raise dlx.SpecError(cause, spec.line_of("used"))
    return frozenset(words)


def _dictionary(spec: dlx.Spec) -> Dictionary:
    if "words" not in spec:
        return Dictionary.built_in().amended(_learnt.read())
    folder = spec.path.parent if spec.path else Path()
    path = folder / os.path.expanduser(spec.get("words").strip('"'))
    if not os.path.isfile(path):
        cause = f"there is no word list {quoted(spec.get('words'))}"
        raise dlx.SpecError(cause, spec.line_of("words"), mend="name a file, relative to the spec")
    return Dictionary.from_file(path)
