"""State-space search, and which search a space gets. It knows no puzzle."""

from collections.abc import Iterator
from typing import Any, TypeGuard

from dlx.errors import ModelError, UsageError
from dlx.limits import Limits
from dlx.space._compiled.space import Compiled
from dlx.space._depth_first import all_paths, deepening_paths, simple_paths
from dlx.space._games import Game, best_move
from dlx.space._paths import count_shortest_paths, engine_name, shortest_paths
from dlx.space._protocol import OutOfStates, StateSpace, brief

ENGINES = ("bfs", "astar", "ida", "dfs")

__all__ = ["Compiled", "Game", "StateSpace", "all_paths", "best_move"]


def choose_engine(space: StateSpace[Any, Any], asked: str, wants_one: bool) -> str:
    """A space that prefers `dfs` gets it only where any one path will do."""
    own, usual = getattr(space, "default_engine", "auto"), engine_name(space)
    if own not in ("auto", *ENGINES):
        raise ModelError(f"default_engine must be one of {', '.join(ENGINES)}, not {brief(own)}")
    if asked == "auto" and (own != "dfs" or wants_one):
        asked = own
    if asked == "bfs" and getattr(space, "cost", None) is not None:
        raise UsageError("the engine bfs cannot weigh moves, and these have costs")
    # The two are one search, which makes use of whatever the space offers.
    return usual if asked in ("auto", "bfs", "astar") else asked


def paths(space: StateSpace[Any, Any], engine: str, limits: Limits) -> Iterator[tuple[Any, ...]]:
    if engine == "dfs":
        return simple_paths(space, limits, max_depth=None, remembers=True)
    if _has_kernels(space):
        from dlx.space._compiled import searches

        if engine == "ida":
            return searches.deepening_paths(space, limits)
        return searches.TableSearch(space, limits).paths()
    return (deepening_paths if engine == "ida" else shortest_paths)(space, limits)


def count_at_once(space: StateSpace[Any, Any], limits: Limits) -> int:
    """The number of shortest paths, from a table of the states and without listing any."""
    if _has_kernels(space):
        from dlx.space._compiled import searches

        return searches.TableSearch(space, limits).count()
    return count_shortest_paths(space, limits)


def _has_kernels(space: object) -> TypeGuard[Compiled]:
    if not isinstance(space, Compiled):
        return False
    from dlx import jit

    return jit.ENABLED
