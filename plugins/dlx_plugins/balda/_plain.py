"""The game by typed lines."""

import re
import sys
from contextlib import suppress

from dlx.cli import show
from dlx_plugins.balda._board import COLUMNS, LATIN_KEYS, IllegalMove, Move, entries, quoted, spelt
from dlx_plugins.balda._match import Match, question, refusal

_YES = {"Y", "YES", "Д", "ДА", "D", "DA"}
_NO = {"", "N", "NO", "Н", "НЕТ", "NET"}
_HOW = "Type the cell, the letter and the word; or pass, undo, hint, help or quit."
_FORMS = """A move can be typed in three ways:
  C2 О ОВОД           the cell, the letter and the word
  C2 ОВОД             the same, where only one letter fits
  C2 О C2-C3-D3-E3    the word's cells in place of the word"""


def play(match: Match) -> None:
    show(f"Balda, level {match.level}, seed {match.seed}. {_HOW}")
    _show_board(match)
    with suppress(EOFError):
        while not match.position.is_over:
            if match.computer_is_due:
                show(match.play_computer())
                _show_board(match)
            else:
                _obey(match, _ask("Your move:"))


def read_move(match: Match, line: str) -> Move:
    """The move that a line describes, or `IllegalMove`."""
    board, used = match.board, match.position.used
    fields = entries(re.sub(r"(?<=\d)\s*[-–—]", " ", line))
    if len(fields) < 2:
        raise IllegalMove(f"{quoted(line)} is not a move. {_HOW}")
    cell, letter, rest = board.cell_named(fields[0]), spelt(fields[1], board.middle_row), fields[2:]
    if not rest:
        return _with_any_letter(match, cell, word=letter)
    if len(rest) == 1 and not rest[0][-1].isdigit():
        return board.move_spelling(used, cell, letter, spelt(rest[0], board.middle_row))
    return board.move_along(used, cell, letter, [board.cell_named(name) for name in rest])


def _with_any_letter(match: Match, cell: int, word: str) -> Move:
    match.board.require_open(cell)
    moves = []
    for letter in set(word[: len(match.board.letters)]):
        with suppress(IllegalMove):
            moves.append(match.board.move_spelling((), cell, letter, word))
    if len(moves) != 1:
        which = f"{'More than one' if moves else 'No'} letter at {match.board.name(cell)}"
        raise IllegalMove(f"{which} makes {quoted(word)}: type the cell, the letter and the word.")
    return match.board.move_along(match.position.used, cell, moves[0].letter, moves[0].path)


def _obey(match: Match, line: str) -> None:
    match line.lower():
        case "":
            pass
        case "quit" | "exit" | "q" | "выход":
            raise EOFError
        case "pass" | "пас":
            show(match.play(None))
        case "undo" | "назад":
            show(match.undo())
            _show_board(match)
        case "hint" | "подсказка":
            hint = match.hint()
            show(f"Hint: {match.board.describe(hint)}." if hint else "Hint: I see no move; pass.")
        case "help" | "?" | "помощь":
            show(f"{_HOW}\n{_FORMS}")
            if match.is_russian:
                keys = "  ".join(f"{letter} {keys}" for letter, keys in LATIN_KEYS.items())
                show(f"Latin keys will do, as in `c2 o ovod`:\n  {keys}")
        case _:
            try:
                _play(match, read_move(match, line))
            except IllegalMove as rule:
                show(str(rule))


def _play(match: Match, move: Move) -> None:
    if match.is_new(move.word):
        while (reply := _ask(f"{question(move.word)} [y/N]").upper()) not in _YES | _NO:
            show("Please answer y or n.")
        if reply in _NO:
            raise IllegalMove(refusal(move.word))
        show(match.learn(move.word))
    show(match.play(move))
    if match.position.is_over:
        _show_board(match)


def _ask(prompt: str) -> str:
    show(prompt)
    line = sys.stdin.buffer.readline() if sys.stdin else b""
    if not line:
        raise EOFError
    # Erasing a Russian letter leaves half of it behind in some terminals; that is no reason to die.
    return line.decode(sys.stdin.encoding, "replace").replace("\ufeff", "").strip()


def _show_board(match: Match) -> None:
    board = match.board
    lines = ["", "   " + " ".join(COLUMNS[: board.width])]
    for row in range(board.height):
        letters = board.letters[row * board.width : (row + 1) * board.width]
        lines.append(f"{row + 1}  {' '.join(letters)}")
    show("\n".join([*lines, match.score()]))
