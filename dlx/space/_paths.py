"""Shortest paths: breadth-first search, or A* where there are costs or a heuristic."""

import heapq
import math
from array import array
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, Generic

from dlx.errors import ModelError, Stopped
from dlx.limits import Limits
from dlx.space import _protocol as protocol
from dlx.space._protocol import Move, State, StateSpace, is_less, moves_from

START = 0
_NO_EDGE = -1
_EDGES_PER_STATE = 5


class Routes(Generic[State, Move]):
    """Numbered nodes, each with a linked list of the edges that reach it at its cost.

    The lists live in flat arrays: an object a node would double the memory, and the garbage
    collector's pauses would make timeouts late.
    """

    def __init__(self, space: StateSpace[State, Move], limits: Limits):
        self.states = [protocol.start_of(space)]
        self.node_of = {self.states[START]: START}
        self.space, self.limits = space, limits
        self._max_states = protocol.state_limit(space)
        self._max_edges = _EDGES_PER_STATE * max(self._max_states, protocol.MAX_STATES)
        self._first_edge = array("q", [_NO_EDGE])
        self._next_edge = array("q")
        self._parent = array("q")
        self._move: list[Move] = []

    def add(self, parent: int, move: Move, state: State) -> int:
        """A new node. It takes the place of any that reached the same state at a higher cost."""
        node = self.node_of[state] = len(self.states)
        if len(self.node_of) > self._max_states:
            raise protocol.too_many(self._max_states)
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
                self.limits.check()
                trail.append(self._first_edge[node])
                node = self._parent[trail[-1]]
            yield tuple(self._move[edge] for edge in reversed(trail))
            self.limits.check()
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
            self.limits.check()
            yield self._parent[edge]
            edge = self._next_edge[edge]

    def _new_edge(self, parent: int, move: Move, following: int) -> int:
        if len(self._move) >= self._max_edges:
            raise protocol.too_many(self._max_edges, "remembered moves")
        self._parent.append(parent)
        self._move.append(move)
        self._next_edge.append(following)
        return len(self._move) - 1


def engine_name(space: StateSpace[Any, Any]) -> str:
    weighted = any(getattr(space, member, None) is not None for member in ("cost", "heuristic"))
    return "astar" if weighted else "bfs"


def shortest_paths(space: StateSpace[Any, Move], limits: Limits) -> Iterator[tuple[Move, ...]]:
    """Each shortest path once. The first comes as soon as it is known to be shortest."""
    routes = Routes(space, limits)
    search = _nearest_goals(routes)
    first = next(search, None)
    if first is None:
        return
    yield next(routes.paths_to(first))
    goals = [first, *search]
    if getattr(space, "cost", None) is not None:
        routes.count(goals)  # refuses a cycle that costs nothing
    yield from islice(chain.from_iterable(map(routes.paths_to, goals)), 1, None)


def count_shortest_paths(space: StateSpace[Any, Any], limits: Limits) -> int:
    """The number of shortest paths, found without listing them."""
    routes = Routes(space, limits)
    goals: list[int] = []
    try:
        goals.extend(_nearest_goals(routes))
        return routes.count(goals) if goals else 0
    except Stopped as stop:
        stop.count = len(goals)
        raise


def _nearest_goals(routes: Routes[State, Move]) -> Iterator[int]:
    """Once this is exhausted, `routes` holds every shortest path to the nodes that it gave."""
    if routes.space.is_goal(routes.states[START]):
        return iter([START])
    return _breadth_first(routes) if engine_name(routes.space) == "bfs" else _a_star(routes)


def _breadth_first(routes: Routes[State, Move]) -> Iterator[int]:
    space, limits = routes.space, routes.limits
    layer = range(START, START + 1)
    found = False
    while layer and not found:
        for parent in layer:
            for move, state in moves_from(space, routes.states[parent], limits):
                node = routes.node_of.get(state)
                if node is not None:
                    if node >= layer.stop:
                        routes.join(parent, move, node)
                elif space.is_goal(state):
                    found = True
                    yield routes.add(parent, move, state)
                elif not found:
                    routes.add(parent, move, state)
        layer = range(layer.stop, len(routes.states))


def _a_star(routes: Routes[State, Move]) -> Iterator[int]:
    """A state that is reached more cheaply is searched again, so consistency is not needed."""
    space, limits = routes.space, routes.limits
    cost, heuristic = protocol.checked_cost(space), protocol.checked_heuristic(space)
    spent: list[float] = [0]
    # Among equal estimates the node that has come furthest goes first: it is nearest a goal.
    queue: list[tuple[float, float, int]] = [(heuristic(routes.states[START]), 0, START)]
    unfinished: dict[int, Iterator[tuple[Move, State]]] = {}
    best: float | None = None
    while queue:
        limits.check()
        estimate, _, parent = entry = heapq.heappop(queue)
        if best is not None and is_less(best, estimate):
            return
        limits.bound = estimate
        here, moves = routes.states[parent], unfinished.pop(parent, None)
        if routes.node_of[here] != parent:
            continue
        if moves is None and space.is_goal(here):
            best = spent[parent] if best is None else best
            if is_less(spent[parent], best) or is_less(spent[parent], estimate):
                raise protocol.overestimate(here)
            if not is_less(best, spent[parent]):
                yield parent
            continue
        moves = moves or moves_from(space, here, limits)
        for move, state in moves:
            total = spent[parent] + cost(here, move, state)
            node = routes.node_of.get(state)
            if node is not None and not is_less(total, spent[node]):
                if not is_less(spent[node], total):
                    routes.join(parent, move, node)
            elif (outlook := total + heuristic(state)) != math.inf:
                spent.append(total)
                heapq.heappush(queue, (outlook, -total, routes.add(parent, move, state)))
                if best is None and outlook <= estimate and total > spent[parent]:
                    # Nothing can look better, so follow it now; the other moves may never matter.
                    unfinished[parent] = moves
                    heapq.heappush(queue, entry)
                    break
