"""Solving as a person would: forced moves first, and then ever deeper trials.

A short trial takes an option, and rules it out if a few forced moves lead to a dead end. Where that
rules nothing out, a long one follows all the wrong options of one item into their dead ends, and
its effort is the moves that this takes (Pelánek's refutation sum).
"""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from dlx._cover.engines.incremental import Incremental
from dlx._cover.model.parts import Solution
from dlx.limits import Limits

_SHORT, _MOST_TRIED = 4, 3000  # moves in a short trial; options that get one each
_CHECK_WORK = 500_000
_LONG_WORK = 100_000_000  # after which the long trials of one step go no deeper

Check = Callable[[Solution], bool]


class Step(NamedTuple):
    kind: Literal["forced", "out", "trial", "choice", "search"]
    options: list[int]  # the one that is taken, or those that are ruled out
    item: int
    moves: int
    effort: float
    """A forced move takes 1 divided by the number that were open at once. All else takes over 1."""


def steps(
    search: Incremental, solution: Solution, passes: Check, limits: Limits, rules_out: bool
) -> Iterator[Step]:
    """Toward that solution. Any other that the trials meet counts only if it `passes`."""
    live, matrix, left = search.live, search.matrix, set(solution)
    decisions, done = list[int](), 0
    while True:
        search.commit(decisions)
        for wave in _waves(search, done):
            for turn in wave:
                option, item = live.taken[turn], int(matrix.item_numbers[live.taken_for[turn]])
                yield Step("forced", [int(matrix.option_numbers[option])], item, 0, 1 / len(wave))
        done = live.taken_count
        left.difference_update(matrix.option_numbers[live.taken[:done]].tolist())
        if not left:
            return
        if step := _short_trials(search, limits) if rules_out else None:
            decisions = [~option for option in step.options]
        else:
            step = _long_trial(search, sorted(left), passes, limits)
            decisions, done = step.options, done + 1
        yield step


def _short_trials(search: Incremental, limits: Limits) -> Step | None:
    """The options that fail soonest. Each further move doubles the effort."""
    matrix, live = search.matrix, search.live
    options = {*range(matrix.height)}.difference(live.hidden[: live.hidden_count].tolist())
    lengths = {}
    for option in matrix.option_numbers[sorted(options)].tolist() * (len(options) <= _MOST_TRIED):
        limits.check()
        lengths[option] = search.moves_to_failure(option)
    if (moves := min(filter(None, lengths.values()), default=_SHORT + 1)) > _SHORT:
        return None
    return Step("out", [it for it in lengths if lengths[it] == moves], 0, moves, 2**moves)


def _waves(search: Incremental, start: int) -> Iterator[range]:
    """The turns of the forced moves, in runs of those that were all open when the run began."""
    live = search.live
    for turn in range(start, live.taken_count):
        item = live.taken_for[turn]
        hidden_by = live.hidden_by[live.option[live.first_slot[item] : live.first_slot[item + 1]]]
        if hidden_by[hidden_by <= turn].max(initial=0) > start:
            yield range(start, start := turn)
    yield range(start, live.taken_count)


def _long_trial(search: Incremental, options: list[int], passes: Check, limits: Limits) -> Step:
    """A choice between solutions is made only where no trial shows a move to be forced."""

    def is_sound(solution: Solution) -> bool:
        search.live.work += _CHECK_WORK
        return passes(solution)

    matrix, spare, items = search.matrix, search.live.spare, {}
    for option in options:
        own = search.state.own_number[option]
        entries = matrix.items[matrix.starts[own] : matrix.starts[own + 1]]
        items[option] = int(min(entries[entries < matrix.primary], key=spare.__getitem__))
    named = {option: int(matrix.item_numbers[item]) for option, item in items.items()}
    best, choice, allowed, until = None, None, 1, search.live.work + _LONG_WORK
    while items and not best and search.live.work < until:
        allowed *= 2
        for option, item in list(items.items()):
            limits.check()
            others = search.without(option, item, allowed)
            other = next((each for each in others if each is None or is_sound(each)), False)
            if other is False:
                allowed = (moves := max(search.state.moves, 1)) - 1
                best = Step("trial", [option], named[option], moves, 2 ** (_SHORT + 1) + moves)
            elif other is not None:
                choice = choice or Step("choice", [option], named[option], 0, 2)
                del items[option]
    search_effort = allowed * len(options) + 2 ** (_SHORT + 1)
    return best or choice or Step("search", options[:1], named[options[0]], 0, search_effort)
