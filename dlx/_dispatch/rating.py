"""A puzzle's steps in words: all of them with their score and level, or the next as a hint."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from dlx._cover import engines
from dlx._cover.model.parts import Solution
from dlx._cover.model.problem import ExactCover, flatten
from dlx._cover.results import Optimum, Rating
from dlx._dispatch.base import Search
from dlx._dispatch.covers import CoverSearch, cover_of
from dlx.errors import Stopped, blamed_on, counted
from dlx.limits import Limits, clock
from dlx.puzzle import Puzzle, implements, plain_name

_HARD = 4.0  # a score, which one trial of four moves reaches
_MOST_NAMED = 4  # options in one sentence
_MOST_DRAWN = 2_000_000  # lone options times items, as each of them costs a picture
_SENTENCES = {
    "forced": "{option} is the only option left for {item}.",
    "out": "Rule out what meets a dead end in {moves}: {option}.",
    "trial": "{option}, since any other option for {item} fails; showing that takes {moves}.",
    "choice": "{option} is a free choice for {item}.",
    "search": "{option} for {item}, which only a long search shows.",
}

PATIENCE = 10.0  # seconds to look for a forced move, where there is no timeout
_TIE = 2e-9  # float costs that differ by less than this share cannot be told apart


class Told(NamedTuple):
    text: str
    effort: float
    option: int
    is_proved: bool


def rating_of(search: Search, puzzle: Puzzle | None) -> Rating | None:
    if puzzle and implements(type(puzzle), "solving_steps") and not search.settings.cover_only:
        if not (answers := list(search.solutions(2))):
            return None
        with blamed_on(puzzle.name, "solving_steps"):
            return _rating(puzzle.solving_steps(answers[0], search.limits), len(answers) == 1)
    if search.obstacle() or not (found := (cover := cover_of(search)).first(2)):
        return None
    search.answer(found[0])  # which checks it
    search.found = len(found)
    steps = _told_steps(cover, found[0], puzzle, _givens(cover.problem, puzzle))
    return _rating((step[:2] for step in steps), len(found) == 1)


def _told_steps(
    cover: CoverSearch,
    solution: Solution,
    puzzle: Puzzle | None,
    givens: set[int],
    rules_out: bool = True,
) -> Iterator[Told]:
    problem = cover.problem
    items = problem.primary + problem.secondary
    steps = (step for step in cover.steps(solution, rules_out) if step.options[0] not in givens)
    for kind, options, item, moves, effort in steps:
        with blamed_on(puzzle.name if puzzle else "", "describing a move"):
            labels = problem.answer(options[:_MOST_NAMED])
            named = "; ".join(map(puzzle.describe_option if puzzle else str, labels))
            place = puzzle.describe_item(items[item]) if puzzle else plain_name(items[item])
        place = "that place" if named.endswith(f" {place}") else place
        named += f"; and {len(options) - _MOST_NAMED:,} more" * (len(options) > _MOST_NAMED)
        text = _SENTENCES[kind].format(option=named, item=place, moves=counted(moves, "move"))
        yield Told(text, effort, options[0], kind in ("forced", "trial"))


def _givens(problem: ExactCover, puzzle: Puzzle | None) -> set[int]:
    """The options that are an item's only one, and that add nothing to the puzzle's picture."""
    if not puzzle:
        return set()
    matrix = flatten(problem)
    lone = {*matrix.owners[matrix.sizes[matrix.items] == 1].tolist()}
    if not 0 < len(lone) * matrix.width < _MOST_DRAWN:
        return set()
    with blamed_on(puzzle.name, "draw_partial"):
        blank = puzzle.draw_partial(())
        return {each for each in lone if puzzle.draw_partial(problem.answer([each])) == blank}


def _rating(steps: Iterable[tuple[str, float]], is_unique: bool) -> Rating:
    """Up to 1 comes from how few moves are open at a time, and the rest from the trials."""
    texts, efforts = [*zip(*steps, strict=True)] or [(), ()]
    trials = math.log2(1 + sum(effort for effort in efforts if effort > 1))
    score = round(sum(min(effort, 1) for effort in efforts) / max(len(efforts), 1) + trials, 2)
    level = "hard" if score >= _HARD else "medium" if trials else "easy"
    return Rating(score, level, is_unique, texts)  # type: ignore[arg-type]


class Hint(NamedTuple):
    labels: tuple[Any, ...]  # the move's, or none if the puzzle is finished already
    is_forced: bool | None = False  # None if there was no time to tell
    seconds: float = 0.0
    reason: str = ""


def next_move(search: Search, puzzle: Puzzle | None = None) -> Hint | None:
    """None if there is no solution."""
    if search.obstacle() or (best := _best(cover := cover_of(search))) is None:
        return None
    search.answer(best.solution)  # which checks it
    search.found, labels, left = 1, cover.problem.answer, search.limits.seconds_left
    givens = _givens(cover.problem, puzzle)
    candidates, started = sorted({*best.solution} - givens), clock()
    limits = Limits(PATIENCE if left == math.inf else left, search.limits.memory.given)
    try:
        if candidates and engines.is_compiled():
            limited = cover.under([], limits)
            steps = _told_steps(limited, best.solution, puzzle, givens, rules_out=False)
            if (step := next(steps, None)) and step.is_proved:
                return Hint(labels([step.option]), True, reason=step.text)
        rest = candidates
        while rest:
            other = _best(cover.under([~rest[0]], limits))
            if other is None or _is_dearer(other, best):
                return Hint(labels(rest[:1]), True)
            rest = sorted(set(rest).intersection(other.solution))
    except Stopped:
        return Hint(labels(candidates[:1]), None, clock() - started)
    return Hint(labels(candidates[:1]))


def _best(cover: CoverSearch) -> Optimum[Any] | None:
    if any(cover.problem.costs):
        return next(cover.ranked(1, []), None)
    return next((Optimum(solution, 0) for solution in cover.options(1)), None)


def _is_dearer(one: Optimum[Any], other: Optimum[Any]) -> bool:
    is_tie = isinstance(one.cost, float) and math.isclose(one.cost, other.cost, rel_tol=_TIE)
    return one.cost > other.cost and not is_tie
