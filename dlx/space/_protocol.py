"""What a state space must offer, checked as it comes, with errors that its author can act on."""

import math
import reprlib
from collections.abc import Callable, Hashable, Iterable, Iterator
from numbers import Rational, Real
from typing import Any, Protocol, TypeVar, runtime_checkable

from dlx.errors import ModelError, Stopped
from dlx.limits import Limits

State = TypeVar("State", bound=Hashable)
Move = TypeVar("Move")
Move_co = TypeVar("Move_co", covariant=True)

MAX_STATES = 5_000_000

_FLOAT_TOLERANCE = 1e-12


@runtime_checkable
class StateSpace(Protocol[State, Move_co]):
    """A graph given by its start and its moves. Its solutions are its shortest paths to a goal.

    Any object with `start`, `moves` and `is_goal` is one. A solution is a tuple of moves, and ends
    at the first goal that it reaches. Four more members are optional:

    - `cost(state, move, next_state)`: 0 or more; 1 if left out. Totals that involve floats are
      equal if they agree to 12 digits; ints and fractions are compared exactly.
    - `heuristic(state)`: never more than the cost from there to the nearest goal. It need not be
      consistent. Infinity marks a dead end.
    - `max_states`: how many a search may hold before it raises `Stopped`; 5,000,000 if left out.
    - `default_engine`: what `auto` means, such as `"ida"` for a space that is too large to hold.
      `"dfs"` is used only where one solution is wanted.

    >>> class Doubling:
    ...     start = 1
    ...     def moves(self, number): return [("+1", number + 1), ("*2", number * 2)]
    ...     def is_goal(self, number): return number == 10
    >>> dlx.count(Doubling()), dlx.solve(Doubling())
    (2, ('+1', '*2', '+1', '*2'))
    """

    @property
    def start(self) -> State:
        """A plain attribute will do."""

    def moves(self, state: State) -> Iterable[tuple[Move_co, State]]:
        """Each move that is possible, with the state that it leads to."""

    def is_goal(self, state: State) -> bool: ...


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


def overestimate(goal: object) -> ModelError:
    return ModelError(
        f"the heuristic overestimates on the way to the goal {brief(goal)}; it must never exceed "
        "the cost that remains, and so be 0 at a goal"
    )


def is_less(low: float, high: float) -> bool:
    """Less by more than rounding, so that 0.1 + 0.2 ties with 0.3."""
    if isinstance(low, float) or isinstance(high, float):
        return low < high and not math.isclose(low, high, rel_tol=_FLOAT_TOLERANCE)
    return low < high


def checked_cost(space: object) -> Callable[[Any, Any, Any], float]:
    cost = _method(space, "cost", "state, move, next_state")

    def checked(state: Any, move: Any, following: Any) -> float:
        given = cost(state, move, following) if cost else 1
        value: float = _number(given)
        if not value >= 0:
            raise ModelError(
                f"the move {brief(move)} from {brief(state)} costs {brief(given)}; "
                "a cost must be a number, 0 or more"
            )
        return value

    return checked


def checked_heuristic(space: object) -> Callable[[Any], float]:
    heuristic = _method(space, "heuristic", "state")

    def checked(state: Any) -> float:
        given = heuristic(state) if heuristic else 0
        value: float = _number(given)
        if value != value:
            raise ModelError(f"the heuristic of {brief(state)} is {brief(given)}, not a number")
        # Adding 0.0 would turn a goal's exact total into a float.
        return value if value > 0 else 0

    return checked


def _method(space: object, name: str, parameters: str) -> Callable[..., Any] | None:
    method: Callable[..., Any] | None = getattr(space, name, None)
    if method is not None and not callable(method):
        raise ModelError(f"{name} must be a method, {name}({parameters}), not {brief(method)}")
    return method


def _number(value: Any) -> Any:
    """An int, a float or a fraction, since numpy's small types overflow. NaN for a non-number."""
    if type(value) is int or type(value) is float:
        return value
    from decimal import Decimal
    from fractions import Fraction

    if isinstance(value, Decimal) and value.is_finite():
        value = Fraction(value)
    if isinstance(value, Rational):
        return int(value.numerator) if value.denominator == 1 else value
    return float(value) if isinstance(value, Real | Decimal) else math.nan
