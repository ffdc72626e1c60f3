"""Shortest paths: breadth-first search, or A* where there are costs or a heuristic."""

import heapq
import math
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from dlx.errors import Stopped
from dlx.limits import Limits
from dlx.space._checks import moves_from
from dlx.space._costs import checked_cost, checked_heuristic, is_less, overestimate
from dlx.space._protocol import Move, State, StateSpace
from dlx.space._routes import START, Routes


def engine_name(space: StateSpace[Any, Any]) -> str:
    weighted = any(getattr(space, member, None) is not None for member in ("cost", "heuristic"))
    return "astar" if weighted else "bfs"


def shortest_paths(space: StateSpace[Any, Move], limits: Limits) -> Iterator[tuple[Move, ...]]:
    """Each shortest path once. The first comes as soon as it is known to be shortest."""
    routes = Routes(space, limits)
    search = _nearest_goals(space, routes, limits)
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
        goals.extend(_nearest_goals(space, routes, limits))
        return routes.count(goals) if goals else 0
    except Stopped as stop:
        stop.count = len(goals)
        raise


def _nearest_goals(
    space: StateSpace[State, Move], routes: Routes[State, Move], limits: Limits
) -> Iterator[int]:
    """Once this is exhausted, `routes` holds every shortest path to the nodes that it gave."""
    if space.is_goal(routes.states[START]):
        return iter([START])
    search = _breadth_first if engine_name(space) == "bfs" else _a_star
    return search(space, routes, limits)


def _breadth_first(
    space: StateSpace[State, Move], routes: Routes[State, Move], limits: Limits
) -> Iterator[int]:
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


def _a_star(
    space: StateSpace[State, Move], routes: Routes[State, Move], limits: Limits
) -> Iterator[int]:
    """A state that is reached more cheaply is searched again, so consistency is not needed."""
    cost, heuristic = checked_cost(space), checked_heuristic(space)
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
                raise overestimate(here)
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
