"""The stack of decisions that all tree searches keep, and the walk that reads it.

A kernel pauses only on entering a node, so this stack alone says what is left to search. That is
all that listing, probing, threads and checkpoints need to know of a kernel.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from dlx._cover.engines.interface import Sample, Sieve, Walk
from dlx._cover.model.matrix import Indices, Matrix, Reals, Words
from dlx._cover.model.parts import Ledger, Part, Solution
from dlx.jit import Struct, inline, routine
from dlx.jit.words import mix

NO_OPTION = -1  # the branch that takes nothing more for an item whose lower bound is met


class Stack(Struct):
    level: int  # the depth of the node to enter next; -1 once the search is over
    found: int
    nodes: int
    work: int
    pause_at: int  # the work at which to pause

    tried: Indices  # level l has tried tried[mark[l]:mark[l + 1]], and is now below the last
    mark: Words
    current: Indices  # by level: the option that it is below
    degree: Words  # by level: its number of branches
    left: Words  # and how many of them are still to try

    wanted: int  # how many more solutions to write out before pausing; 0 when only counting
    out: Indices  # solutions, each its length and then its options
    written: int

    probes: int  # how many random probes are still to make; 0 in a real search
    seed: int
    scale: Reals  # by level: how many nodes a probe's node stands for
    probed_nodes: float
    probed_solutions: float

    def __init__(self, options: int, depth: int):
        super().__init__()
        levels = depth + 3
        self.tried, self.current = np.empty(options + levels, np.int32), np.empty(levels, np.int32)
        self.mark, self.degree, self.left = np.zeros((3, levels), np.int64)
        self.out, self.scale = np.empty(0, np.int32), np.empty(levels)
        self.scale[0] = 1

    def fractions(self) -> tuple[Reals, Reals]:
        """Of each level's node: the share that is done, and that in its current branch."""
        depth = self.level
        passed, current = np.zeros(depth + 1), 1 / self.degree[:depth]
        passed[:depth] = (self.mark[1 : depth + 1] - self.mark[:depth] - 1) * current
        return passed, current


@inline
def is_running(s: Stack) -> bool:
    """A kernel goes on until its work is done, enough solutions are out, or the tree is spent."""
    return s.level >= 0 and s.work < s.pause_at


@inline
def open_level(s: Stack, degree: int) -> int:
    """Begin a node's branches, and return how many to pass over.

    That is none, except in a probe, which follows one branch at random (Knuth's estimator).
    """
    s.degree[s.level] = s.left[s.level] = degree
    return _follow_one(s, degree) if s.probes else 0


@routine
def _follow_one(s: Stack, degree: int) -> int:
    scale = s.scale[s.level]
    s.probed_nodes += scale
    if degree == 0:
        return 0
    s.left[s.level], s.scale[s.level + 1] = 1, scale * degree
    s.seed += 1
    return int(mix(0, s.seed) % degree)


@inline
def note_branch(s: Stack, option: int) -> None:
    level = s.level
    s.left[level] -= 1
    s.tried[s.mark[level + 1]] = s.current[level] = option
    s.mark[level + 1] += 1


@inline
def descend(s: Stack) -> None:
    s.level += 1
    s.mark[s.level + 1] = s.mark[s.level]


@inline
def is_spent(s: Stack) -> bool:
    """Whether the search should leave its level for the one above."""
    return bool(s.level >= 0 and s.left[s.level] == 0)


@inline
def has_branch(s: Stack) -> bool:
    """Called when no level is spent. Past the root, it starts the next probe if one is due."""
    if s.level >= 0:
        return True
    if s.probes > 1:
        s.probes -= 1
        s.level = s.mark[1] = 0
    return False


@inline
def record_solution(s: Stack, options: Indices, count: int) -> None:
    if s.probes:
        s.probed_solutions += s.scale[s.level]
        return
    s.found += 1
    if s.wanted:
        _write(s, options, count)


@routine
def _write(s: Stack, options: Indices, count: int) -> None:
    start = end = s.written
    for index in range(count):
        s.out[end + 1] = options[index]
        end += options[index] != NO_OPTION
    s.out[start], s.written = end - start, end + 1
    s.wanted -= 1
    if s.wanted == 0:
        s.pause_at = 0


@inline
def bounded_degree(options: int, need: int, heaviest: int) -> int:
    """How many branches a bounded item has, if each takes the first option not yet ruled out.

    The last few options cannot start a selection that is large enough. If nothing more is needed,
    one more branch takes none.
    """
    fewest = (need + heaviest - 1) // heaviest if need > 0 else 0
    return max(options + 1 - fewest, 0)


class Choices(Stack):
    """For a search that takes an option, and then omits it and chooses afresh on that level."""

    passed: Reals  # by level: the share of the node that is done
    portion: Reals  # and that which is below the current option

    def __init__(self, options: int, depth: int):
        super().__init__(options, depth)
        self.passed, self.portion = np.zeros((2, len(self.mark)))

    def fractions(self) -> tuple[Reals, Reals]:
        return self.passed[: self.level + 1], self.portion[: self.level]


@inline
def branch_on(s: Choices, option: int, degree: int) -> None:
    """Go below an option, which is one of so many that are as likely."""
    level = s.level
    s.portion[level], s.passed[level + 1] = (1 - s.passed[level]) / degree, 0.0
    s.left[level] = 2
    note_branch(s, option)
    descend(s)


@inline
def back_to_choice(s: Choices) -> bool:
    """Go up to the last choice whose second branch was not given away, if there is one."""
    s.level -= 1
    while is_spent(s):
        s.level -= 1
    if s.level >= 0:
        s.passed[s.level] += s.portion[s.level]
    return s.level >= 0


State = TypeVar("State", bound=Stack)

_BUFFER = 1 << 18


class TreeWalk(Walk, Generic[State]):
    """`state` numbers its options as `matrix` does."""

    def __init__(self, matrix: Matrix, part: Part, state: State, search: Callable[[State], Any]):
        super().__init__(part)
        self.matrix, self.state, self._search = matrix, state, search
        self._share_given = 0.0
        self.sieve: Sieve | None = None  # if given, only the solutions that pass it count
        self._before_sifting: Ledger | None = None

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        if self.sieve is None:
            self._run(work, wanted)
            self.found = self.state.found
        else:
            self._sift(self.sieve, work)
        return list(self._written()) if wanted and self.state.written else []

    def _sift(self, sieve: Sieve, work: int) -> None:
        """A sieve may be stopped half way, and the ledger must then hold all its batch."""
        s, self._before_sifting = self.state, self.ledger()
        self._run(work, 1 + work * s.found // (s.work + work))
        numbers = self.matrix.option_numbers.astype(np.int32, copy=False)
        if s.written:
            rows, passed, sifting = sieve(s.out[: s.written], numbers, self._taken)
            s.written, s.work, self.found = len(rows), s.work + sifting, self.found + passed
        self.work, self._before_sifting = s.work, None

    def _run(self, work: int, wanted: int) -> None:
        s, longest = self.state, len(self.state.mark)
        if wanted and not len(s.out):
            s.out = np.empty(_BUFFER + longest, np.int32)
        s.pause_at, s.wanted, s.written = s.work + work, min(wanted, len(s.out) // longest), 0
        self._search(s)
        self.done, self.nodes, self.work = s.level < 0, s.nodes, s.work

    def probe(self, probes: int, seed: int) -> Sample:
        s = self.state
        s.probes, s.seed, s.pause_at = probes, seed << 32, 2**62
        s.probed_nodes = s.probed_solutions = 0.0
        self._search(s)
        s.level = s.mark[1] = s.probes = 0
        self.nodes, self.work = s.nodes, s.work
        return Sample(s.probed_nodes / probes, s.probed_solutions / probes)

    @property
    def share_done(self) -> float:
        if self.done:
            return max(self.part.share - self._share_given, 0.0)
        passed, current = self.state.fractions()
        return float(self._shares(current) @ passed)

    @property
    def log_done(self) -> float:
        if self.done or self.part.share <= 0:
            return super().log_done
        passed, current = self.state.fractions()
        with np.errstate(divide="ignore"):
            shares = np.log(np.concatenate([[self.part.share], current])).cumsum()
            return float(np.logaddexp.reduce(shares + np.log(passed.clip(0))))

    def ledger(self) -> Ledger:
        if self._before_sifting:
            return self._before_sifting
        if self.done:
            return super().ledger()
        parts = [*self._unbegun(self._open_levels()), self._current_node()]
        return Ledger(self.part.weight * self.found, parts[::-1])  # in the order of the search

    def donate(self) -> Part | None:
        if self.done or not (levels := self._open_levels()[:1]):
            return None
        (part,) = self._unbegun(levels)
        self.state.left[levels] = 0
        self._share_given += part.share
        return part

    def _current_node(self) -> Part:
        trail, _ = self._trail(level := self.state.level)
        passed, current = self.state.fractions()
        share = float(self._shares(current)[level] * (1 - passed[level]))
        return Part(trail, len(trail), (), self.part.weight, share)

    def _shares(self, current: Reals) -> Reals:
        """For each level, its node's share of the whole search."""
        return np.concatenate([[self.part.share], current]).cumprod()

    def _open_levels(self) -> list[int]:
        return np.flatnonzero(self.state.left[: self.state.level]).tolist()

    def _unbegun(self, levels: list[int]) -> list[Part]:
        """For each level, the decisions down to its current one, and then that one reversed."""
        if not levels:
            return []
        trail, lengths = self._trail(levels[-1] + 1)
        passed, current = self.state.fractions()
        shares = (self._shares(current)[:-1] * (1 - passed[:-1] - current).clip(0)).tolist()
        weight, parts = self.part.weight, []
        for level in levels:
            reversal = self._reversal(level, trail, lengths[level])
            parts.append(Part(trail, lengths[level], reversal, weight, shares[level]))
        return parts

    def _reversal(self, level: int, trail: tuple[int, ...], depth: int) -> tuple[int, ...]:
        """The opposite of a level's current decision, which is at that depth of the trail."""
        return (~trail[depth],)

    def _trail(self, level: int) -> tuple[tuple[int, ...], list[int]]:
        """The decisions that lead to a level's node, and how many precede each current one.

        Each level above it has taken its current option, and omitted those that it tried before.
        """
        s, own = self.state, self.part.decisions
        end = s.mark[level + 1 if level == s.level else level]
        tried, is_current = s.tried[:end], np.zeros(end, np.bool_)
        is_current[s.mark[1 : level + 1] - 1] = True
        is_option = tried != NO_OPTION
        numbers = self.matrix.option_numbers[tried[is_option]]
        decisions = np.where(is_current[is_option], numbers, ~numbers)
        lengths = len(own) - 1 + is_option.cumsum()[s.mark[1 : level + 1] - 1]
        return own + tuple(decisions.tolist()), lengths.tolist()

    @cached_property
    def _taken(self) -> list[int]:
        return self.part.take

    def _written(self) -> Iterator[Solution]:
        out = self.state.out[: self.state.written]
        lengths, taken = out.tolist(), self._taken
        # The lengths get renamed too, harmlessly: that is quicker than picking them out.
        names = self.matrix.option_numbers.take(out, mode="clip") if self.matrix.height else out
        options, at = names.tolist(), 0
        while at < len(lengths):
            start, at = at + 1, at + 1 + lengths[at]
            yield taken + options[start:at]
