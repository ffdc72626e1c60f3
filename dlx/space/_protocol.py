"""What a state space must offer."""

from collections.abc import Hashable, Iterable
from typing import Protocol, TypeVar, runtime_checkable

State = TypeVar("State", bound=Hashable)
Move = TypeVar("Move")
Move_co = TypeVar("Move_co", covariant=True)


@runtime_checkable
class StateSpace(Protocol[State, Move_co]):
    """A graph given by its start and its moves. Its solutions are its shortest paths to a goal.

    A path ends at the first goal that it reaches. Four more members are optional:

    - `cost(state, move, next_state)`: 0 or more; 1 if left out. Totals that involve floats are
      equal if they agree to 12 digits; ints and fractions are compared exactly.
    - `heuristic(state)`: never more than the cost from there to the nearest goal. It need not be
      consistent. Infinity marks a dead end.
    - `max_states`: how many states a search may hold before it raises `Stopped`; 5,000,000 if
      left out.
    - `default_engine`: `"ida"` or `"dfs"`, for a space that is too large to hold.
    """

    @property
    def start(self) -> State:
        """A plain attribute will do."""

    def moves(self, state: State) -> Iterable[tuple[Move_co, State]]:
        """Each move that is possible, with the state that it leads to."""

    def is_goal(self, state: State) -> bool: ...
