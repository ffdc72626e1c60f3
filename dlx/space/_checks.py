"""What every search demands of a space, with errors that its author can act on."""

import reprlib
from collections.abc import Iterable, Iterator
from typing import Any

from dlx.errors import ModelError, Stopped
from dlx.limits import Limits
from dlx.space._protocol import Move, State, StateSpace

MAX_STATES = 5_000_000


def start_of(space: StateSpace[State, Any]) -> State:
    if callable(space.start) and getattr(space.start, "__self__", None) is space:
        raise ModelError("start must be a state, not a method; make it an attribute or a property")
    _require_hashable(space.start)
    return space.start


def moves_from(
    space: StateSpace[State, Move], state: State, limits: Limits
) -> Iterator[tuple[Move, State]]:
    """The clock is read at every move, since one state may have very many, or very slow ones."""
    limits.check()
    limits.nodes += 1
    steps = space.moves(state)
    if not isinstance(steps, Iterable):
        raise ModelError(f"moves must yield (move, next state) pairs, not return {brief(steps)}")
    for step in steps:
        limits.check()
        if not isinstance(step, tuple | list) or len(step) != 2:
            raise ModelError(f"moves must yield (move, next state) pairs, not {brief(step)}")
        _require_hashable(step[1])
        yield step


def state_limit(space: object) -> int:
    limit = getattr(space, "max_states", MAX_STATES)
    if not isinstance(limit, int) or limit < 1:
        raise ModelError(f"max_states must be a whole number of 1 or more, not {brief(limit)}")
    return limit


class OutOfStates(Stopped):
    """As against out of time."""


def too_many(limit: int, what: str = "states") -> Stopped:
    return OutOfStates(f"reached the limit of {limit:,} {what}")


def brief(value: object) -> str:
    return reprlib.repr(value)


def _require_hashable(state: object) -> None:
    try:
        hash(state)
    except TypeError:
        raise ModelError(
            f"the state {brief(state)} is not hashable; build states from tuples, frozensets, "
            "strings and numbers"
        ) from None
