"""What a state space must offer."""

from collections.abc import Hashable, Iterable
from typing import Protocol, TypeVar, runtime_checkable

State = TypeVar("State", bound=Hashable)
Move_co = TypeVar("Move_co", covariant=True)


@runtime_checkable
class StateSpace(Protocol[State, Move_co]):
    """A graph given by its start and its moves. Its solutions are its shortest paths to a goal."""

    start: State

    def moves(self, state: State) -> Iterable[tuple[Move_co, State]]:
        """Each move that is possible, with the state that it leads to."""

    def is_goal(self, state: State) -> bool: ...
