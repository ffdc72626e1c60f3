"""Searches that hold only the current path: depth-first enumeration, and IDA*."""

import math
from collections.abc import Iterator

from dlx.limits import Limits
from dlx.space import _protocol as protocol
from dlx.space._protocol import Move, State, StateSpace, is_less, moves_from


def all_paths(
    space: StateSpace[State, Move], limits: Limits | None = None, *, max_depth: int | None = None
) -> Iterator[tuple[Move, ...]]:
    """Yields each path to a goal of `space` that repeats no state and has up to `max_depth` moves.

    Paths come in the order of `moves`, whatever they cost. Only the current one is in memory.
    Raises `Stopped` when the `limits` run out, and `ValueError` for a negative depth.

    >>> stairs = dlx.space.Compiled(0, lambda n: [(1, n + 1), (2, n + 2)], lambda n: n == 3)
    >>> list(dlx.space.all_paths(stairs, max_depth=2))
    [(1, 2), (2, 1)]
    """
    if max_depth is not None and max_depth < 0:
        raise ValueError(f"max_depth must be 0 or more, not {max_depth!r}")
    return simple_paths(space, limits or Limits(), max_depth, remembers=False)


def simple_paths(
    space: StateSpace[State, Move], limits: Limits, max_depth: int | None, remembers: bool
) -> Iterator[tuple[Move, ...]]:
    """If it `remembers`, it bars dead ends until it leaves a state that led to a goal (Tarjan)."""
    start, max_states = protocol.start_of(space), protocol.state_limit(space)
    if space.is_goal(start):
        yield ()
        return
    path: list[Move] = []
    barred = {start: None}  # the path and the dead ends, in the order of their visits
    fruitful = 0  # how many states of the path have led to a goal
    stack = [(start, moves_from(space, start, limits))] if max_depth != 0 else []
    while stack:
        here, moves = stack[-1]
        for move, state in moves:
            if state in barred:
                continue
            if space.is_goal(state):
                fruitful = len(stack)
                yield (*path, move)
            elif max_depth is None or len(stack) < max_depth:
                if len(barred) >= max_states:
                    raise protocol.too_many(max_states)
                path.append(move)
                barred[state] = None
                stack.append((state, moves_from(space, state, limits)))
                break
        else:
            if fruitful == len(stack) or not remembers:
                while barred.popitem()[0] is not here:
                    pass
            stack.pop()
            fruitful = min(fruitful, len(stack))
            del path[-1:]


def deepening_paths(space: StateSpace[State, Move], limits: Limits) -> Iterator[tuple[Move, ...]]:
    """Each shortest path once."""
    start, max_states = protocol.start_of(space), protocol.state_limit(space)
    cost, heuristic = protocol.checked_cost(space), protocol.checked_heuristic(space)
    if space.is_goal(start):
        yield ()
        return
    bound, has_found = heuristic(start), False
    while bound != math.inf and not has_found:
        limits.bound, beyond = bound, math.inf
        path: list[Move] = []
        on_path = {start}
        stack: list[tuple[State, float, Iterator[tuple[Move, State]]]]
        stack = [(start, 0, moves_from(space, start, limits))]
        while stack:
            here, spent, moves = stack[-1]
            for move, state in moves:
                if state in on_path:
                    continue
                total = spent + cost(here, move, state)
                if is_less(bound, outlook := total + heuristic(state)):
                    beyond = min(beyond, outlook)
                elif space.is_goal(state):
                    if is_less(total, bound):
                        raise protocol.overestimate(state)
                    has_found = True
                    yield *path, move
                else:
                    if len(stack) >= max_states:
                        raise protocol.too_many(max_states)
                    path.append(move)
                    on_path.add(state)
                    stack.append((state, total, moves_from(space, state, limits)))
                    break
            else:
                on_path.remove(stack.pop()[0])
                del path[-1:]
        bound = beyond
