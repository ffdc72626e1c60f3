"""Two-player search: alpha-beta with iterative deepening."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from dlx.errors import Stopped
from dlx.limits import Limits
from dlx.space._protocol import Move, Move_co

Position = TypeVar("Position")


class Game(Protocol[Position, Move_co]):
    """A game for `best_move`, in which two players take turns and one's gain is the other's loss.

    Any object with `moves` and `score` is one. This class itself raises `TypeError` if called.

    >>> class Nim:  # take one match or two; whoever takes the last wins
    ...     def moves(self, left): return [(take, left - take) for take in (1, 2) if take <= left]
    ...     def score(self, left): return 0 if left else -1
    >>> dlx.space.best_move(Nim(), 5)
    2
    """

    def moves(self, state: Position) -> Iterable[tuple[Move_co, Position]]:
        """Each move with the state that it leads to, the likeliest first; none at the end.

        Every move hands the turn over, so a pass is a move too.
        """

    def score(self, state: Position) -> float:
        """How good the state is for the player whose turn it is: exact at the end, else a guess."""


def best_move(
    game: Game[Position, Move],
    state: Position,
    limits: Limits | None = None,
    *,
    max_depth: int | None = None,
    max_nodes: int | None = None,
) -> Move | None:
    """Returns the best move from `state` that is found within `limits`, or None if `game` is over.

    It looks one move further each round, until it has seen every line to its end, looked
    `max_depth` moves ahead, asked for the moves of `max_nodes` states, or run out of time. Only the
    clock makes the result vary. It raises `Stopped` only if there was no time to list the moves,
    and `ValueError` for a maximum below 1.

    >>> from types import SimpleNamespace
    >>> game = SimpleNamespace(moves=lambda n: [("add", n + 1), ("drop", n - 1)], score=abs)
    >>> dlx.space.best_move(game, 5, max_depth=1)  # it leaves the other player the lower score
    'drop'
    """
    for name, value in ("max_depth", max_depth), ("max_nodes", max_nodes):
        if value is not None and value < 1:
            raise ValueError(f"{name} must be 1 or more, not {value!r}")
    search = _AlphaBeta(game, limits or Limits(), max_nodes)
    options = list(search.moves(state))
    if not options:
        return None
    depth = 0
    with suppress(Stopped):
        while len(options) > 1 and depth != max_depth and search.saw_horizon:
            depth += 1
            search.bring_best_to_front(options, depth)
    return options[0][0]


@dataclass(slots=True, eq=False, repr=False)
class _Frame(Generic[Position, Move]):
    """A position on the path that is being searched."""

    state: Position
    moves: Iterator[tuple[Move, Position]]
    alpha: float
    beta: float
    has_moves: bool = False


class _AlphaBeta(Generic[Position, Move]):
    def __init__(self, game: Game[Position, Move], limits: Limits, max_nodes: int | None):
        self._game = game
        self._limits = limits
        self._nodes_left = math.inf if max_nodes is None else max_nodes
        self.saw_horizon = True
        """Whether the last round cut a line short, so that a deeper one might learn more."""

    def moves(self, state: Position) -> Iterator[tuple[Move, Position]]:
        if self._nodes_left < 1:
            raise Stopped("out of nodes")
        self._nodes_left -= 1
        self._limits.nodes += 1
        self._limits.check()
        for step in self._game.moves(state):
            self._limits.check()
            yield step

    def bring_best_to_front(self, options: list[tuple[Move, Position]], depth: int) -> None:
        """The last round's best is tried first, so a round that is cut short is still of use."""
        self.saw_horizon = False
        best = -math.inf
        for index in range(len(options)):
            value = -self._value(options[index][1], depth - 1, -best)
            if value > best:
                best = value
                options.insert(0, options.pop(index))

    def _value(self, state: Position, depth: int, beta: float) -> float:
        """Negamax, exact below `beta`. The stack is explicit, since a game may be very long."""
        if depth == 0:
            return self._guess(state)
        stack = [_Frame(state, self.moves(state), -math.inf, beta)]
        while True:
            frame = stack[-1]
            cut_off = frame.has_moves and frame.alpha >= frame.beta
            step = None if cut_off else next(frame.moves, None)
            if step is None:
                value = frame.alpha if frame.has_moves else self._game.score(frame.state)
                stack.pop()
                if not stack:
                    return value
            elif len(stack) == depth:
                value = self._guess(step[1])
            else:
                stack.append(_Frame(step[1], self.moves(step[1]), -frame.beta, -frame.alpha))
                continue
            stack[-1].alpha = max(stack[-1].alpha, -value)
            stack[-1].has_moves = True

    def _guess(self, state: Position) -> float:
        self.saw_horizon = True
        return self._game.score(state)
