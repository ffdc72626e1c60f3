"""The compiled form of a state space."""

import math
import operator
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from dlx.errors import ModelError
from dlx.space._protocol import brief

if TYPE_CHECKING:
    from dlx.space._compiled.expanding import Expander

Words = int | tuple[int, ...]


class Compiled:
    """A `StateSpace` whose functions are compiled and cached. All engines but `dfs` run in kernels.

    A state is a signed 64-bit word, or a tuple of as many as `start` has; anything else raises
    `ModelError`. `moves` yields pairs of a whole number and a state, and every move costs 1. A
    `heuristic` of 2 ** 24 or more marks a dead end. `is_goal`, `default_engine` and `max_states`
    are as in any space. A state of one word takes about 30 bytes, and each further word 8.

    With `data`, a flat list of whole numbers, each function gets that as a second argument, with
    `len` and indices from 0. Puzzles that differ only in their data are compiled once.

    The functions may read global numbers, tuples and numpy arrays, and call functions under
    `numba.njit`. A space keeps the globals of its first search, and such a helper those of its
    first call. Indices are not checked. numba takes a constant of 2 ** 63 or more for unsigned, so
    subtract 2 ** 64 from it.

    >>> dlx.solve(dlx.space.Compiled(0, lambda n: [(1, n + 1), (2, n + 2)], lambda n: n == 4))
    (2, 2)
    """

    def __init__(
        self,
        start: Words,
        moves: Callable[..., Iterable[tuple[int, Any]]],
        is_goal: Callable[..., Any],
        heuristic: Callable[..., Any] | None = None,
        *,
        data: Iterable[int] | None = None,
        default_engine: str = "auto",
        max_states: int = 30_000_000,
    ):
        if start == ():
            raise ModelError("a compiled state needs at least one word")
        self.start = tuple(map(_word, start)) if isinstance(start, tuple) else _word(start)
        self.heuristic = heuristic and self._heuristic
        self.default_engine = default_engine
        self.max_states = max_states
        self._functions = moves, is_goal, heuristic
        self._data = None if data is None else [*map(_word, data)]

    def moves(self, state: Words) -> list[tuple[int, Words]]:
        return [(move, following) for move, _, following in self._expander.moves(state)]

    def is_goal(self, state: Words) -> bool:
        return self._expander.estimate(state) == 0

    def _heuristic(self, state: Words) -> float:
        from dlx.space._compiled.expanding import DEAD_END

        return math.inf if (estimate := self._expander.estimate(state)) == DEAD_END else estimate

    @cached_property
    def _expander(self) -> "Expander":
        from dlx.space._compiled.expanding import Expander

        return Expander(self._functions, self.start, self._data)


def _word(number: Any) -> int:
    """A pattern that has the top bit set may be given unsigned."""
    if not hasattr(number, "__index__") or not -(2**63) <= operator.index(number) < 2**64:
        raise ModelError(f"a compiled state and its data are 64-bit words, unlike {brief(number)}")
    return (operator.index(number) + 2**63) % 2**64 - 2**63
