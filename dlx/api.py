"""The functions that users call. docs/api.md describes their arguments."""

import logging
import operator
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeAlias

from dlx._answers import drawable
from dlx._cover import ExactCover
from dlx._registry import Registry
from dlx._run.reports import Estimate, Progress
from dlx._searches import Settings, Symmetries, search_of
from dlx.errors import SpecError, UsageError
from dlx.limits import Limits
from dlx.puzzle import Puzzle
from dlx.space import StateSpace
from dlx.spec import File, held_messages

Problem: TypeAlias = ExactCover | StateSpace[Any, Any] | Puzzle


def solve(
    problem: Problem,
    *,
    symmetries: Symmetries | None = None,
    timeout: float | None = None,
    engine: str = "auto",
    threads: int | None = None,
) -> Any:
    """One solution, or None if there is none. Running out of time raises `Stopped`.

    A cover's solution is a tuple of labels, a state space's is a shortest path's moves, and a
    puzzle's is its checked answer.
    """
    how: dict[str, Any] = {"timeout": timeout, "engine": engine, "threads": threads}
    return next(solutions(problem, 1, symmetries=symmetries, **how), None)


def solutions(
    problem: Problem,
    limit: int | None = None,
    *,
    distinct: bool = False,
    symmetries: Symmetries | None = None,
    timeout: float | None = None,
    engine: str = "auto",
    threads: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Iterator[Any]:
    """Each solution once, lazily. The timeout runs from this call."""
    settings = _settings(engine, threads, distinct, symmetries, progress)
    found = search_of(problem, settings, Limits(timeout)).solutions(_checked(limit))
    if isinstance(problem, Puzzle):
        return (drawable(answer, problem) for answer in found)
    return found


def count(
    problem: Problem,
    limit: int | None = None,
    *,
    distinct: bool = False,
    symmetries: Symmetries | None = None,
    timeout: float | None = None,
    engine: str = "auto",
    threads: int | None = None,
    progress: Callable[[Progress], object] | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    cluster: Any = None,
) -> int:
    """The exact number of solutions, or `limit` if there are at least so many."""
    settings = _settings(engine, threads, distinct, symmetries, progress, checkpoint, cluster)
    return search_of(problem, settings, Limits(timeout)).count(_checked(limit))


def estimate(
    problem: ExactCover | Puzzle,
    *,
    distinct: bool = False,
    symmetries: Symmetries | None = None,
    timeout: float | None = None,
    engine: str = "auto",
    threads: int | None = None,
) -> Estimate:
    """What `count` would give and take, predicted in a few seconds, or within the timeout."""
    settings = _settings(engine, threads, distinct, symmetries)
    return search_of(problem, settings, Limits(timeout)).estimate()


def load(path: str | os.PathLike[str], puzzle: str | None = None) -> Puzzle:
    """The puzzle in a spec file, read by the installed plugin that `puzzle` or the file names."""
    registry = Registry()
    registry.load_installed()
    with held_messages() as messages:
        first, *more = registry.parse(File.read(path), puzzle)
    for message in messages:  # Python shows nothing less than a warning, and a guess must be seen
        message._replace(level=logging.WARNING).tell()
    if more:
        raise SpecError(
            f"it holds {len(more) + 1} puzzles",
            mend="read them with their class's `parse_all`",
            file=os.fspath(path),
        )
    return first


def _settings(
    engine: str, threads: int | None, distinct: bool, symmetries: Symmetries | None, *more: Any
) -> Settings:
    """An empty list of symmetries says to use none."""
    if symmetries is not None and not isinstance(symmetries, str):
        symmetries = list(symmetries)
    settings = Settings(engine, threads, distinct, symmetries, *more)
    return replace(settings, uses_symmetry=symmetries != [])


def _checked(limit: int | None) -> int | None:
    if limit is not None and operator.index(limit) < 0:
        raise UsageError(f"limit must be 0 or more, not {limit}")
    return limit
