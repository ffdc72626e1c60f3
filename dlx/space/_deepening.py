"""IDA*: depth-first searches within a rising bound, which hold only the current path."""

import math
from collections.abc import Iterator

from dlx.limits import Limits
from dlx.space._checks import moves_from, start_of, state_limit, too_many
from dlx.space._costs import checked_cost, checked_heuristic, is_less, overestimate
from dlx.space._protocol import Move, State, StateSpace


def deepening_paths(space: StateSpace[State, Move], limits: Limits) -> Iterator[tuple[Move, ...]]:
    """Each shortest path once."""
    start, max_states = start_of(space), state_limit(space)
    cost, heuristic = checked_cost(space), checked_heuristic(space)
    if space.is_goal(start):
        yield ()
        return
    bound, has_found = heuristic(start), False
    while bound != math.inf and not has_found:
        limits.bound, beyond = bound, math.inf
        path: list[Move] = []
        on_path = {start}
        stack: list[tuple[State, float, Iterator[tuple[Move, State]]]] = [
            (start, 0, moves_from(space, start, limits))
        ]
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
                        raise overestimate(state)
                    has_found = True
                    yield *path, move
                else:
                    if len(stack) >= max_states:
                        raise too_many(max_states)
                    path.append(move)
                    on_path.add(state)
                    stack.append((state, total, moves_from(space, state, limits)))
                    break
            else:
                on_path.remove(stack.pop()[0])
                del path[-1:]
        bound = beyond
