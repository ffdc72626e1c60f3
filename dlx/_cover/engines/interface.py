"""All that the rest of dlx knows of an engine."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from enum import Flag, auto
from typing import ClassVar, NamedTuple

import numpy as np

from dlx._cover.model.matrix import Indices, Ints, Matrix
from dlx._cover.model.parts import Ledger, Part, Solution
from dlx.limits import Limits, Memory

Sieve = Callable[[Indices, Indices, list[int]], tuple[Indices, int, int]]
"""From a kernel's rows of solutions, the numbers of their options and the options taken above
them: the rows that pass, how many they are, and the work."""


class Can(Flag):
    COUNT = auto()
    LIST = auto()
    RESUME = auto()  # a walk's ledger leaves out what it has searched, and all that it has listed
    SPLIT = auto()  # its walks may run side by side, and give away what they have not begun
    PROBE = auto()  # its tree does not depend on what it has seen, so random probes can measure it
    RESTART = auto()
    """It searches another tree when its options are shuffled, so starting again may pay."""
    LEARN = auto()
    """It learns from dead ends, so it may prove at any moment that there is no solution."""
    ONLY_FEW = auto()  # each solution costs it dearly, and it cannot tell how far it has come
    SWEEP = auto()
    """Threads share one walk. What it leaves are layers, which only it can finish."""


class Sample(NamedTuple):
    """The size of a tree, as the mean over some random probes."""

    nodes: float
    solutions: float


class Walk(ABC):
    """One engine's search of one part, which runs in steps.

    It counts its effort as *work*, without looking at a clock. `solver/tuning.py` has the unit.
    """

    totals: Mapping[tuple[int, ...], int] = {}  # a sweep's solutions, by their tallies

    def __init__(self, part: Part):
        self.part, self.done = part, False
        self.found = self.nodes = self.work = 0

    @abstractmethod
    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        """Do about so much more work. With `wanted`, list solutions and pause after so many."""

    @property
    def share_done(self) -> float:
        """A guess at the share of the whole search that it has done."""
        return self.part.share * self.done

    @property
    def log_done(self) -> float:
        """The logarithm of `share_done`, which on a deep tree is too small for a float."""
        return math.log(share) if (share := self.share_done) > 0 else -math.inf

    @property
    def promise(self) -> float | None:
        """In place of its engine's, if it has come to know better."""
        return None

    @property
    def capacity(self) -> int:
        """How many threads may advance it at once."""
        return 1

    def ledger(self) -> Ledger:
        """Its state, for any engine to go on from. Without `Can.RESUME`, that is the start."""
        return Ledger(self.part.weight * self.found, []) if self.done else Ledger(0, [self.part])

    def donate(self) -> Part | None:
        """With `Can.SPLIT`: give up the largest piece that it has not begun, if there is one."""
        return None

    def probe(self, probes: int, seed: int) -> Sample:
        """With `Can.PROBE`, and only before it has begun, which it leaves so."""
        raise NotImplementedError


class Engine(ABC):
    """A way of searching, made ready for one matrix. It can be pickled for a worker."""

    name: ClassVar[str]  # the value of `engine=` that asks for it
    method: ClassVar[str]  # for `--stats`
    can: ClassVar[Can]

    def __init__(self, matrix: Matrix, memory: Memory):
        self.matrix, self.memory = matrix, memory

    @classmethod
    def entry_work(cls, matrix: Matrix) -> int:
        """About the least that `prepare` and a first `walk` take."""
        return walk_work(matrix)

    @classmethod
    def promise(cls, matrix: Matrix) -> float:
        """Its chances by the look of the matrix, where 1 is fair. With 0 it stays out of a race."""
        return 1.0

    @classmethod
    def prepare(cls, matrix: Matrix, budget: float, limits: Limits) -> tuple["Engine | None", int]:
        """The engine, or None if the matrix is too large for it; and the work that this took.

        It may spend about `budget` on finding a better way to search.
        """
        return cls(matrix, limits.memory), 0

    def another_way(self, budget: float, limits: Limits) -> tuple["Engine | None", int]:
        """As `prepare`, now that the search looks long: one that may do better, or None."""
        return None, 0

    @abstractmethod
    def walk(self, part: Part) -> Walk:
        """`part` must be one that the matrix holds."""

    def restart(self, shuffled: Matrix, run: int, last: Walk | None) -> Walk:
        """With `Can.RESTART`: a walk of a shuffled matrix, wiser for the one that went before."""
        return type(self)(shuffled, self.memory).walk(Part())

    def first_item(self, rest: Matrix) -> int:
        """The exact item on which it would branch."""
        return fewest_options(rest)

    def lateness(self, whole: Matrix) -> Ints:
        """For each option, how late it would come to it. Early choices prune the most."""
        return np.zeros(whole.height, np.int64)

    def rest(self, part: Part) -> Matrix:
        return self.matrix if part.is_whole else self.matrix.residual(part)


class LearningEngine(Engine):
    """It branches where dead ends have been."""

    can = Can.COUNT | Can.LIST | Can.RESUME | Can.SPLIT | Can.RESTART | Can.LEARN

    def __init__(self, matrix: Matrix, memory: Memory):
        super().__init__(matrix, memory)
        self.blame = np.ones(int(matrix.item_numbers.max(initial=0)) + 1)
        """By the whole problem's item: what the walk that ran last has learnt, for the next."""


def fewest_options(rest: Matrix) -> int:
    return int(rest.sizes[: rest.exact].argmin())


def walk_work(matrix: Matrix) -> int:
    """About what it takes to make a part and begin its walk."""
    return 250_000 + 50 * len(matrix.items)


def sparseness(matrix: Matrix) -> float:
    """The promise of an engine that pays for every option that a move rules out."""
    return min(15 / (matrix.crowding + 1), 1.0)
