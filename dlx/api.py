"""The functions that users call. `_keywords.py` has the arguments that they share."""

import logging
import operator
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, Literal, Protocol, TypeAlias, TypeVar, Unpack, overload

from dlx import _keywords as kw
from dlx._bar import Bar
from dlx._cover import results
from dlx._cover.model.problem import ExactCover
from dlx._dispatch import Search, Settings, Symmetries, cover_of, model_of, search_of
from dlx.errors import SpecError, UsageError
from dlx.limits import Limits
from dlx.puzzle import Puzzle
from dlx.space import StateSpace
from dlx.spec import File, held_messages

A = TypeVar("A", covariant=True)
Move = TypeVar("Move")
Cover: TypeAlias = ExactCover | Puzzle


class _Drawable:
    _puzzle: Puzzle

    def _repr_svg_(self) -> str:
        return self._puzzle.draw(self)._repr_svg_()


class _Dict(_Drawable, dict[Any, Any]):
    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class _List(_Drawable, list[Any]):
    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def drawable(answer: Any, puzzle: object) -> Any:
    if type(answer) not in (dict, list) or not isinstance(puzzle, Puzzle):
        return answer
    twin = _Dict(answer) if type(answer) is dict else _List(answer)
    twin._puzzle = puzzle
    return twin


class Answering(Protocol[A]):
    """A cover or a puzzle. Its `answer` tells a type checker what its solutions are."""

    def answer(self, solution: Any, /) -> A: ...


@overload
def solve(problem: Answering[A], **how: Unpack[kw.Solving]) -> A | None: ...
@overload
def solve(problem: StateSpace[Any, Move], **how: Unpack[kw.Solving]) -> tuple[Move, ...] | None: ...
@kw.with_keywords
def solve(problem: Any, **how: Unpack[kw.Solving]) -> Any:
    """Find one solution. With a seed, it varies with the seed, though not uniformly.

    Returns a cover's labels in the order they were added, the moves of a state space's shortest
    path, or a puzzle's checked answer. None means that there is none; `()` is a solution.

    >>> dlx.solve(dlx.ExactCover.from_sets({"A": [1, 2], "B": [2, 3], "C": [3]}))
    ('A', 'C')
    """
    with _search(problem, **how) as search:
        return drawable(next(search.solutions(1), None), problem)


@overload
def solutions(
    problem: Answering[A], limit: int | None = None, **how: Unpack[kw.Listing]
) -> Iterator[A]: ...
@overload
def solutions(
    problem: StateSpace[Any, Move], limit: int | None = None, **how: Unpack[kw.Listing]
) -> Iterator[tuple[Move, ...]]: ...
@kw.with_keywords
def solutions(problem: Any, limit: int | None = None, **how: Unpack[kw.Listing]) -> Iterator[Any]:
    """Returns a lazy iterator that gives each solution once, in the form that `solve` does.

    >>> sorted(dlx.solutions(dlx.ExactCover.from_sets(["a", "b", "ab"])))
    [(0, 1), (2,)]
    """
    search = _search(problem, **how)
    return (drawable(it, problem) for it in search.closing(search.solutions(_whole(limit))))


@kw.with_keywords
def count(
    problem: Cover | StateSpace[Any, Any], limit: int | None = None, **how: Unpack[kw.Counting]
) -> int:
    """Returns the exact number of solutions, however large, or `limit` if there are so many.

    A checkpoint that cannot be used raises `SpecError`, and a cluster that fails `ClusterError`.

    >>> dlx.count(dlx.load("specs/cube.txt"), distinct=True)
    240
    """
    with _search(problem, **how) as search:
        return search.count(_whole(limit))


@kw.with_keywords
def count_by_cost(problem: Cover, **how: Unpack[kw.Asking]) -> dict[int, int]:
    """Returns how many solutions have each cost, from the cheapest up. Costs must be whole.

    >>> dlx.count_by_cost(dlx.ExactCover.from_sets(["a", "b", "ab"], costs=[3, 4, 9]))
    {7: 1, 9: 1}
    """
    with _search(problem, by="cost", **how) as search:
        return search.count_by()


@kw.with_keywords
def estimate(problem: Cover, **how: Unpack[kw.Listing]) -> results.Estimate:
    """Returns an `Estimate` of what `count` would give and take, within a few seconds.

    >>> dlx.estimate(dlx.load("specs/cube.txt")).solutions
    11520
    """
    with _search(problem, **how) as search:
        return search.estimate()


@kw.with_keywords
def cheapest(
    problem: Answering[A],
    *,
    gap: float = 0,
    start: Iterable[Any] | None = None,
    **how: Unpack[kw.Asking],
) -> results.Optimum[A] | None:
    """Returns the `Optimum`, a solution of least cost, or None if there is no solution.

    With a `gap` of 0.01, it stops once no solution can be over 1% cheaper. `start` is a solution to
    improve on, as the labels of its options. A `Stopped` has the `best` so far, and a `bound`.

    >>> dlx.cheapest(dlx.ExactCover.from_sets(["a", "b", "ab"], costs=[3, 4, 9]), start=[2])
    Optimum(solution=(0, 1), cost=7)
    """
    with _search(problem, gap=gap, start=None if start is None else [*start], **how) as search:
        return next((_drawable(found, problem) for found in search.cheapest(1)), None)


@kw.with_keywords
def by_cost(
    problem: Answering[A], limit: int | None = None, **how: Unpack[kw.Asking]
) -> Iterator[results.Optimum[A]]:
    """Returns a lazy iterator of `Optimum`s, from the cheapest up. A limit makes it quicker.

    >>> [each.cost for each in dlx.by_cost(dlx.ExactCover.from_sets(["a", "a"], costs=[5, 3]))]
    [3, 5]
    """
    search = _search(problem, **how)
    return (_drawable(it, problem) for it in search.closing(search.cheapest(_whole(limit))))


@kw.with_keywords
def sample(
    problem: Answering[A], size: int = 1, *, seed: int | None = None, **how: Unpack[kw.Asking]
) -> list[A]:
    """Returns `size` solutions, exactly uniform and independent, or none. It counts them first.

    >>> dlx.sample(dlx.ExactCover.from_sets(["a", "b", "ab"]), 2, seed=4)
    [(0, 1), (2,)]
    """
    with _search(problem, **how) as search:
        found = search.random(_whole(size, "size"), seed if seed is None else operator.index(seed))
        return [drawable(each, problem) for each in found]


@kw.with_keywords
def frequencies(problem: Cover, **how: Unpack[kw.Asking]) -> list[int]:
    """Returns, for each option, how many solutions hold it.

    >>> dlx.frequencies(dlx.ExactCover.from_sets(["a", "b", "b"]))
    [2, 1, 1]
    """
    with _search(problem, **how) as search:
        return cover_of(search).frequencies()


@kw.with_keywords
def refute(problem: Cover, **how: Unpack[kw.Asking]) -> results.Refutation | None:
    """Returns a `Refutation` if dlx finds one. None does not mean that there is a solution.

    With `take` or `omit`, the weights refute what those requests leave of the problem.

    >>> dlx.refute(dlx.ExactCover.from_sets(["ab", "bc", "ca"]))
    Refutation(weights={'a': 1, 'b': 1, 'c': 1}, modulus=2)
    """
    with _search(problem, **how) as search:
        return cover_of(search).refutation()


@kw.with_keywords
def conflict(problem: Cover, **how: Unpack[kw.Asking]) -> results.Conflict | None:
    """Returns a minimal `Conflict` of items and requests, or None if there is a solution.

    If time runs out once it knows that there is none, it returns the smallest conflict so far.

    >>> dlx.conflict(dlx.ExactCover.from_sets(["ab", "bc", "d"])).items
    ('a', 'b', 'c')
    """
    with _search(problem, **how) as search:
        return cover_of(search).conflict()


@kw.with_keywords
def givens(
    problem: Cover, *, seed: int | None = None, **how: Unpack[kw.Asking]
) -> list[int] | None:
    """Returns the indices of options that, taken, leave one solution. None of them can be spared.

    They come on top of any that `take` gives. The result is None if there is no solution.

    >>> dlx.givens(dlx.ExactCover.from_sets(["a", "b", "b"]), seed=1)
    [1]
    """
    from dlx._dispatch.making import givens_of

    with _search(problem, **how) as search:
        return givens_of(cover_of(search), seed if seed is None else operator.index(seed))


@kw.with_keywords
def rate(problem: Cover, **how: Unpack[kw.Asking]) -> results.Rating | None:
    """Solve as a person would. Returns a `Rating`, or None if there is no solution.

    >>> dlx.rate(dlx.load("specs/sudoku.txt")).level
    'medium'
    """
    from dlx._dispatch.rating import rating_of

    with _search(problem, **how) as search:
        return rating_of(search, problem if isinstance(problem, Puzzle) else None)


@kw.with_keywords
def automorphisms(problem: Cover, **how: Unpack[kw.Limited]) -> results.Automorphisms:
    """Returns the `Automorphisms` of the matrix: the renamings that keep its options and costs.

    >>> dlx.automorphisms(dlx.ExactCover.from_sets(["ab", "bc", "ca"])).order
    6
    """
    return cover_of(_search(problem, symmetries="auto", **how)).automorphisms()


@kw.with_keywords
def classes(
    problem: Answering[A], *, symmetries: Symmetries | None = None, **how: Unpack[kw.Searching]
) -> Iterator[results.SolutionClass[A]]:
    """Returns a lazy iterator with a `SolutionClass` for each class. The sizes add up to the count.

    The symmetries are by default a puzzle's own, or else all those of the matrix.

    >>> list(dlx.classes(dlx.ExactCover.from_sets(["ab", "cd", "ac", "bd"])))
    [SolutionClass(solution=(0, 1), size=2, stabiliser=4)]
    """
    if symmetries is None and not isinstance(problem, Puzzle):
        symmetries = "auto"
    search = _search(problem, distinct=True, symmetries=symmetries, **how)
    return (_drawable(each, problem) for each in search.closing(search.classes()))


def export(problem: Cover, format: Literal["dlx", "mps"] = "dlx") -> str:
    r"""Returns the `problem` as text, in Knuth's DLX `format` or as an integer programme in MPS.

    Raises `UsageError` for a state space, and for costs that the format cannot hold.

    >>> dlx.export(dlx.ExactCover.from_sets(["ab", "b"]))
    'a b\na b\nb\n'
    """
    from dlx._cover.highs.covers import mps_of
    from dlx._cover.model.text_writer import lines

    model = model_of(problem) if isinstance(problem, Puzzle) else problem
    if not isinstance(model, ExactCover) or format not in ("dlx", "mps"):
        raise UsageError('only an exact cover can be exported, as "dlx" or as "mps"')
    return mps_of(model) if format == "mps" else "".join(lines(model))


def load(path: str | os.PathLike[str], puzzle: str | None = None) -> Puzzle:
    """Returns the puzzle in the file at `path`, read by the plugin that it or `puzzle` names.

    Raises `SpecError` for bad input. Doubts and guesses are warnings of the logger `dlx`.

    >>> dlx.load("specs/cube.txt").name
    'soma'
    """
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
        mend = "read them with their class's `parse_all`"
        raise SpecError(f"it holds {len(more) + 1} puzzles", mend=mend, file=os.fspath(path))
    return first


def _search(problem: object, timeout: Any = None, memory: Any = None, **how: Any) -> Search:
    if not isinstance(symmetries := how.get("symmetries"), str | None):
        how["symmetries"] = list(symmetries)
        how["uses_symmetry"] = bool(how["symmetries"])
    for name in how.keys() & ("take", "omit"):
        if not isinstance(how[name], Iterable):
            raise UsageError("take and omit must be lists of indices, as in take=[0]")
        how[name] = (*how[name],)
    if isinstance(distinct := how.get("distinct"), str):
        if distinct != "rotations":
            raise UsageError(f'distinct must be True, False or "rotations", not {distinct!r}')
        how["rotations_only"] = True
    if isinstance(how.get("progress"), bool):
        how["progress"] = Bar() if how["progress"] else None
    return search_of(problem, Settings(**how), Limits(timeout, memory))


def _drawable(found: Any, problem: object) -> Any:
    return replace(found, solution=drawable(found.solution, problem))


def _whole(number: Any, name: str = "limit") -> Any:
    """As an int, since numpy's types would overflow."""
    if number is not None and (number := operator.index(number)) < 0:
        raise UsageError(f"{name} must be 0 or more, not {number}")
    return number
