"""The best known ways into each state, from which paths are listed or counted."""

from array import array
from collections.abc import Iterator
from typing import Generic

from dlx.errors import ModelError
from dlx.limits import Limits
from dlx.space._checks import MAX_STATES, start_of, state_limit, too_many
from dlx.space._protocol import Move, State, StateSpace

START = 0
_NO_EDGE = -1
_EDGES_PER_STATE = 5


class Routes(Generic[State, Move]):
    """Numbered nodes, each with a linked list of the edges that reach it at its cost.

    The lists live in flat arrays: an object a node would double the memory, and the garbage
    collector's pauses would make timeouts late.
    """

    def __init__(self, space: StateSpace[State, Move], limits: Limits):
        self.states = [start_of(space)]
        self.node_of = {self.states[START]: START}
        self._limits = limits
        self._max_states = state_limit(space)
        self._max_edges = _EDGES_PER_STATE * max(self._max_states, MAX_STATES)
        self._first_edge = array("q", [_NO_EDGE])
        self._next_edge = array("q")
        self._parent = array("q")
        self._move: list[Move] = []

    def add(self, parent: int, move: Move, state: State) -> int:
        """A new node. It takes the place of any that reached the same state at a higher cost."""
        node = self.node_of[state] = len(self.states)
        if len(self.node_of) > self._max_states:
            raise too_many(self._max_states)
        self.states.append(state)
        self._first_edge.append(self._new_edge(parent, move, _NO_EDGE))
        return node

    def join(self, parent: int, move: Move, node: int) -> None:
        """Another way to a node, as good as the first, which stays at the head of the list."""
        first = self._first_edge[node]
        if first == _NO_EDGE:
            self._first_edge[node] = self._new_edge(parent, move, _NO_EDGE)
        else:
            self._next_edge[first] = self._new_edge(parent, move, self._next_edge[first])

    def paths_to(self, goal: int) -> Iterator[tuple[Move, ...]]:
        """Only the first is safe to take before `count` has ruled out cycles."""
        trail: list[int] = []  # edges, from the goal backwards
        node = goal
        while True:
            while node != START:
                self._limits.check()
                trail.append(self._first_edge[node])
                node = self._parent[trail[-1]]
            yield tuple(self._move[edge] for edge in reversed(trail))
            self._limits.check()
            while trail and self._next_edge[trail[-1]] == _NO_EDGE:
                trail.pop()
            if not trail:
                return
            trail[-1] = self._next_edge[trail[-1]]
            node = self._parent[trail[-1]]

    def count(self, goals: list[int]) -> int:
        """Sweeps back from the goals, holding only the frontier's totals, as they can be huge."""
        waiting = self._edges_towards(goals)
        totals = dict.fromkeys(goals, 1)
        ready = list(goals)
        while ready:
            node = ready.pop()
            if node == START:
                return totals[START]
            total = totals.pop(node)
            for parent in self._parents(node):
                totals[parent] = totals.get(parent, 0) + total
                waiting[parent] -= 1
                if not waiting[parent]:
                    ready.append(parent)
        raise ModelError(
            "a cycle of moves costs nothing, so the shortest paths are endless; "
            "give those moves a cost"
        )

    def _edges_towards(self, goals: list[int]) -> "array[int]":
        """For each node, how many of the edges that leave it lie on a path to a goal."""
        leaving = array("q", [0]) * len(self.states)
        unseen = list(goals)
        while unseen:
            for parent in self._parents(unseen.pop()):
                if not leaving[parent]:
                    unseen.append(parent)
                leaving[parent] += 1
        return leaving

    def _parents(self, node: int) -> Iterator[int]:
        edge = self._first_edge[node]
        while edge != _NO_EDGE:
            self._limits.check()
            yield self._parent[edge]
            edge = self._next_edge[edge]

    def _new_edge(self, parent: int, move: Move, following: int) -> int:
        if len(self._move) >= self._max_edges:
            raise too_many(self._max_edges, "remembered moves")
        self._parent.append(parent)
        self._move.append(move)
        self._next_edge.append(following)
        return len(self._move) - 1
