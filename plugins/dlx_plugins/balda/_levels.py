"""How the computer chooses its move. None is a pass."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import dlx
from dlx.space import best_move
from dlx_plugins.balda._board import FREE, Board, Move

if TYPE_CHECKING:
    from random import Random

    from dlx_plugins.balda._finder import MoveFinder

_PATIENCE_SECONDS = 10  # only a contrived word list makes finding the moves take long
_EASY_LETTERS = 4

_STRONG_SECONDS = 0.9
_STRONG_EFFORT = 12_000  # positions searched, times the letters on the board
_CANDIDATES = 40
_REPLIES = 6


class Position(NamedTuple):
    board: Board
    used: frozenset[str]
    lead: int = 0  # the points of the player to move, less the other's
    passes: int = 0  # in a row, just now

    @property
    def is_over(self) -> bool:
        return self.passes >= 2 or self.board.is_full

    def after(self, move: Move | None) -> "Position":
        if move is None:
            return Position(self.board, self.used, -self.lead, self.passes + 1)
        board = self.board.with_letter(move.cell, move.letter)
        return Position(board, self.used | {move.word}, -self.lead - len(move.word))


def easy(position: Position, finder: "MoveFinder", random: "Random") -> Move | None:
    """Any short word."""
    moves = _all_moves(position, finder)
    short = [move for move in moves if len(move.word) <= _EASY_LETTERS] or moves[-1:]
    return random.choice(short) if short else None


def greedy(position: Position, finder: "MoveFinder", random: "Random") -> Move | None:
    """Any of the longest words."""
    moves = _all_moves(position, finder)
    longest = [move for move in moves if len(move.word) == len(moves[0].word)]
    return random.choice(longest) if longest else None


def strong(position: Position, finder: "MoveFinder", random: "Random") -> Move | None:
    """The best lead some moves ahead. It counts its effort, so that a seed repeats a game."""
    limits = dlx.Limits(_STRONG_SECONDS)
    moves = _all_moves(position, finder)
    random.shuffle(moves)
    moves.sort(key=lambda move: -len(move.word))
    letters = len(position.board.letters) - position.board.letters.count(FREE)
    game = _Lookahead(position, moves[:_CANDIDATES], finder, limits)
    try:
        return best_move(game, position, limits, max_nodes=_STRONG_EFFORT // letters)
    except dlx.Stopped:
        return moves[0] if moves else None


LEVELS = {"easy": easy, "greedy": greedy, "strong": strong}


class _Lookahead(NamedTuple):
    """The game for `best_move`, cut down to the longest words at each turn."""

    root: Position
    candidates: list[Move]
    finder: "MoveFinder"
    limits: dlx.Limits

    def moves(self, state: Position) -> Iterator[tuple[Move | None, Position]]:
        if state.is_over:
            return
        moves = self.candidates
        if state is not self.root:
            moves = self.finder.moves(state.board, state.used, self.limits, _REPLIES)
        for move in moves:
            yield move, state.after(move)
        if not moves:
            yield None, state.after(None)

    def score(self, state: Position) -> float:
        return state.lead


def _all_moves(position: Position, finder: "MoveFinder") -> list[Move]:
    return finder.moves(position.board, position.used, dlx.Limits(_PATIENCE_SECONDS))
