"""One game between a person and the computer, whatever the screen."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import dlx
from dlx_plugins.balda import _learnt
from dlx_plugins.balda._board import RUSSIAN, Board, IllegalMove, Move, flaw, quoted, scripts
from dlx_plugins.balda._dictionary import Dictionary
from dlx_plugins.balda._levels import LEVELS, Position, greedy

PERSON, COMPUTER = "You", "Computer"


class Turn(NamedTuple):
    player: str
    move: Move | None
    before: Position


@dataclass
class Match:
    """The methods that change the game return a sentence that says what happened."""

    start: Board
    dictionary: Dictionary
    level: str = "greedy"
    seed: int = 0
    first: str = COMPUTER

    def __post_init__(self) -> None:
        self.position = Position(self.start, frozenset([self.start.middle_row]))
        self.player = self.first
        self.turns: list[Turn] = []

    @property
    def board(self) -> Board:
        return self.position.board

    @property
    def computer_is_due(self) -> bool:
        return self.player == COMPUTER and not self.position.is_over

    @property
    def is_russian(self) -> bool:
        """If so, Latin keys stand for Russian letters."""
        return set(self.board.middle_row) <= set(RUSSIAN)

    @property
    def alphabet(self) -> str:
        """The letters to offer on screen."""
        known = scripts(self.start.middle_row)
        own = "".join(c for c in self.dictionary.alphabet if scripts(c) <= known)
        return RUSSIAN if self.is_russian and set(own) <= set(RUSSIAN) else own

    def moves_of(self, player: str) -> list[Move | None]:
        return [turn.move for turn in self.turns if turn.player == player]

    def points(self, player: str) -> int:
        return sum(len(move.word) for move in self.moves_of(player) if move)

    def score(self) -> str:
        return f"{PERSON} {self.points(PERSON)}, {COMPUTER} {self.points(COMPUTER)}"

    def result(self) -> str:
        lead = self.points(PERSON) - self.points(COMPUTER)
        verdict = "You win" if lead > 0 else "The computer wins" if lead < 0 else "A draw"
        reason = "the board is full" if self.board.is_full else "two passes in a row"
        return f"Game over: {reason}. {verdict}: {self.score()}."

    def summary(self) -> str:
        """Both players' words, and how the game stands."""
        lines = [
            f"{player}: {' '.join(move.word for move in self.moves_of(player) if move) or '-'}"
            for player in (PERSON, COMPUTER)
        ]
        ending = self.result() if self.position.is_over else f"Unfinished: {self.score()}."
        return "\n".join([*lines, ending])

    def play(self, move: Move | None) -> str:
        """Take the turn with a legal move, or pass."""
        report = f"{self.board.describe(move)}, +{len(move.word)}" if move else "pass"
        self.turns.append(Turn(self.player, move, self.position))
        self.position = self.position.after(move)
        self.player = PERSON if self.player == COMPUTER else COMPUTER
        return f"{self.turns[-1].player}: {report}."

    def play_computer(self) -> str:
        return self.play(LEVELS[self.level](self.position, self.dictionary.finder, self._random()))

    def hint(self) -> Move | None:
        return greedy(self.position, self.dictionary.finder, self._random())

    def undo(self) -> str:
        """Go back to the person's previous turn."""
        if not self.moves_of(PERSON):
            return "There is nothing to undo."
        while (turn := self.turns.pop()).player != PERSON:
            pass
        self.position, self.player = turn.before, PERSON
        return f"Took back {turn.move.word if turn.move else 'your pass'}."

    def is_new(self, word: str) -> bool:
        """Whether the person must vouch for the word."""
        if problem := flaw(word):
            raise IllegalMove(f"{quoted(word)} cannot be played: {problem}.")
        return word not in self.dictionary

    def learn(self, word: str) -> str:
        self.dictionary = self.dictionary.amended({word: True})
        try:
            _learnt.record([word], is_learnt=True)
        except dlx.SpecError as error:
            return f"{word} is learnt for this game only. {error}."
        return f"{word} is learnt."

    def _random(self) -> Random:
        """One for each turn, so that hints and undoing leave a seeded game as it was."""
        return Random(f"{self.seed}/{len(self.turns)}")


def question(word: str) -> str:
    return f"I do not know {word}. Is it a common noun, to be learnt for good?"


def refusal(word: str) -> str:
    return f"{word} is not in the dictionary: a word is a common noun in the nominative singular."
