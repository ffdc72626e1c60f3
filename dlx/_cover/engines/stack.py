"""The stack of decisions that the compiled engines keep in the same form.

A kernel pauses only on entering a node, so this stack alone says what is left to search. That is
all that listing, probing, threads and checkpoints need to know of a kernel.
"""

import numpy as np

from dlx._cover.model.matrix import Indices, Reals, Words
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


@inline
def is_running(s: Stack) -> bool:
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
