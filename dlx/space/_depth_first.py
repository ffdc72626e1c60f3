"""Depth-first enumeration."""

from collections.abc import Iterator

from dlx.limits import Limits
from dlx.space._checks import moves_from, start_of, state_limit, too_many
from dlx.space._protocol import Move, State, StateSpace


def all_paths(
    space: StateSpace[State, Move], limits: Limits | None = None, *, max_depth: int | None = None
) -> Iterator[tuple[Move, ...]]:
    """Each path to a goal that repeats no state and has at most `max_depth` moves, lazily.

    Paths come in the order of `moves`, whatever they cost. Only the current one is in memory.
    """
    if max_depth is not None and max_depth < 0:
        raise ValueError(f"max_depth must be 0 or more, not {max_depth!r}")
    return _all_paths(space, limits or Limits(), max_depth)


def _all_paths(
    space: StateSpace[State, Move], limits: Limits, max_depth: int | None
) -> Iterator[tuple[Move, ...]]:
    start, max_states = start_of(space), state_limit(space)
    if space.is_goal(start):
        yield ()
        return
    path: list[Move] = []
    on_path = {start}
    stack = [(start, moves_from(space, start, limits))] if max_depth != 0 else []
    while stack:
        here, moves = stack[-1]
        for move, state in moves:
            if state in on_path:
                continue
            if space.is_goal(state):
                yield (*path, move)
            elif max_depth is None or len(stack) < max_depth:
                if len(stack) >= max_states:
                    raise too_many(max_states)
                path.append(move)
                on_path.add(state)
                stack.append((state, moves_from(space, state, limits)))
                break
        else:
            stack.pop()
            on_path.remove(here)
            del path[-1:]
