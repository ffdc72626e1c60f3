"""The functions that users call. docs/api.md describes their arguments."""

import logging
import operator
import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, TypeAlias

from dlx._answers import drawable
from dlx._cover.model.problem import ExactCover
from dlx._cover.results import Estimate, Optimum, Progress, Refutation
from dlx._dispatch import Search, Settings, Symmetries, search_of
from dlx.errors import SpecError, UsageError
from dlx.limits import Limits
from dlx.puzzle import Puzzle
from dlx.space import StateSpace
from dlx.spec import File, held_messages

Problem: TypeAlias = ExactCover | StateSpace[Any, Any] | Puzzle
Options: TypeAlias = Iterable[int]
Distinct: TypeAlias = bool | Literal["rotations"]


def solve(
    problem: Problem,
    *,
    take: Options = (),
    omit: Options = (),
    apart: bool = False,
    symmetries: Symmetries | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
) -> Any:
    """One solution, or None if there is none. Running out of time raises `Stopped`.

    A cover's solution is a tuple of labels, a state space's is a shortest path's moves, and a
    puzzle's is its checked answer.
    """
    how = {"engine": engine, "threads": threads, "apart": apart}
    search = _search(problem, timeout, memory, take, omit, symmetries, **how)
    return next(_drawable(search.solutions(1), problem), None)


def solutions(
    problem: Problem,
    limit: int | None = None,
    *,
    take: Options = (),
    omit: Options = (),
    apart: bool = False,
    distinct: Distinct = False,
    symmetries: Symmetries | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Iterator[Any]:
    """Each solution once, lazily. The timeout runs from this call."""
    how = {"engine": engine, "threads": threads, "distinct": distinct, "progress": progress}
    search = _search(problem, timeout, memory, take, omit, symmetries, **how, apart=apart)
    return _drawable(search.solutions(_checked(limit)), problem)


def count(
    problem: Problem,
    limit: int | None = None,
    *,
    take: Options = (),
    omit: Options = (),
    apart: bool = False,
    distinct: Distinct = False,
    symmetries: Symmetries | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    progress: Callable[[Progress], object] | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    cluster: Any = None,
) -> int:
    """The exact number of solutions, or `limit` if there are at least so many."""
    how = {"engine": engine, "threads": threads, "distinct": distinct, "progress": progress}
    more = {"checkpoint": checkpoint, "cluster": cluster, "apart": apart}
    search = _search(problem, timeout, memory, take, omit, symmetries, **how, **more)
    return search.count(_checked(limit))


def count_by_cost(
    problem: ExactCover | Puzzle,
    *,
    take: Options = (),
    omit: Options = (),
    timeout: float | None = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> dict[int, int]:
    """How many solutions have each cost, from the cheapest up. The costs must be whole numbers."""
    how = {"engine": engine, "threads": threads, "progress": progress}
    return _search(problem, timeout, memory, take, omit, None, by="cost", **how).count_by()


def estimate(
    problem: ExactCover | Puzzle,
    *,
    take: Options = (),
    omit: Options = (),
    distinct: Distinct = False,
    symmetries: Symmetries | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
) -> Estimate:
    """What `count` would give and take, predicted in a few seconds, or within the timeout."""
    how = {"engine": engine, "threads": threads, "distinct": distinct}
    return _search(problem, timeout, memory, take, omit, symmetries, **how).estimate()


def cheapest(
    problem: ExactCover | Puzzle,
    *,
    take: Options = (),
    omit: Options = (),
    timeout: float | None = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Optimum | None:
    """A solution of least cost, or None. `Stopped` has the `best` so far, and a `bound`."""
    how: dict[str, Any] = {"engine": engine, "threads": threads, "progress": progress}
    ranked = by_cost(problem, 1, take=take, omit=omit, timeout=timeout, memory=memory, **how)
    return next(ranked, None)


def by_cost(
    problem: ExactCover | Puzzle,
    limit: int | None = None,
    *,
    take: Options = (),
    omit: Options = (),
    timeout: float | None = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Iterator[Optimum]:
    """Each solution once, with its cost, from the cheapest up. A limit makes it quicker."""
    how = {"engine": engine, "threads": threads, "progress": progress}
    found = _search(problem, timeout, memory, take, omit, None, **how).cheapest(_checked(limit))
    if isinstance(problem, Puzzle):
        return (Optimum(drawable(each.solution, problem), each.cost) for each in found)
    return found


def sample(
    problem: ExactCover | Puzzle,
    size: int = 1,
    *,
    seed: int | None = None,
    take: Options = (),
    omit: Options = (),
    timeout: float | None = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
) -> list[Any]:
    """So many solutions, each uniform and independent of the others; none if there is none."""
    search = _search(problem, timeout, memory, take, omit, None, engine=engine, threads=threads)
    seed = seed if seed is None else operator.index(seed)
    return list(_drawable(search.random(_whole(size, "size"), seed), problem))


def frequencies(
    problem: ExactCover | Puzzle,
    *,
    take: Options = (),
    omit: Options = (),
    timeout: float | None = None,
    memory: int | None = None,
    engine: str = "auto",
    threads: int | None = None,
) -> list[int]:
    """By option: how many solutions hold it."""
    search = _search(problem, timeout, memory, take, omit, None, engine=engine, threads=threads)
    return search.cover().frequencies()


def refute(
    problem: ExactCover | Puzzle,
    *,
    take: Options = (),
    omit: Options = (),
    timeout: float | None = None,
    memory: int | None = None,
) -> Refutation | None:
    """Weights on the items that show it to have no solution. None does not mean that it has one."""
    return _search(problem, timeout, memory, take, omit, None).cover().refutation()


def load(path: str | os.PathLike[str], puzzle: str | None = None) -> Puzzle:
    """The puzzle in a spec file, read by the installed plugin that `puzzle` or the file names."""
    from dlx._plugins.registry import Registry, sole_reader

    file = File.read(path)
    if puzzle is not None or not (registry := sole_reader(file)):
        registry = Registry()
        registry.load_installed()
    with held_messages() as messages:
        first, *more = registry.parse(file, puzzle)
    for message in messages:  # Python shows nothing less than a warning, and a guess must be seen
        message._replace(level=logging.WARNING).tell()
    if more:
        raise SpecError(
            f"it holds {len(more) + 1} puzzles",
            mend="read them with their class's `parse_all`",
            file=os.fspath(path),
        )
    return first


def _search(
    problem: Problem,
    timeout: float | None,
    memory: int | None,
    take: Options,
    omit: Options,
    symmetries: Symmetries | None,
    **how: Any,
) -> Search:
    """An empty list of symmetries says to use none."""
    if symmetries is not None and not isinstance(symmetries, str):
        symmetries = list(symmetries)
    if not isinstance(take, Iterable) or not isinstance(omit, Iterable):
        raise UsageError("take and omit must be lists of indices, as in take=[0]")
    if isinstance(distinct := how.get("distinct"), str):
        if distinct != "rotations":
            raise UsageError(f'distinct must be True, False or "rotations", not {distinct!r}')
        how["rotations_only"] = True
    settings = Settings(
        take=(*take,), omit=(*omit,), symmetries=symmetries, uses_symmetry=symmetries != [], **how
    )
    return search_of(problem, settings, Limits(timeout, memory))


def _drawable(found: Iterator[Any], problem: Problem) -> Iterator[Any]:
    return (drawable(each, problem) for each in found) if isinstance(problem, Puzzle) else found


def _checked(limit: int | None) -> int | None:
    return None if limit is None else _whole(limit, "limit")


def _whole(number: int, name: str) -> int:
    """As an int, since numpy's types would overflow."""
    if (whole := operator.index(number)) < 0:
        raise UsageError(f"{name} must be 0 or more, not {number}")
    return whole
