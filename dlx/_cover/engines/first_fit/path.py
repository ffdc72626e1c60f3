"""The states from the root down to a node, and the steps that every first-fit search takes."""

from collections.abc import Sequence

import numpy as np

from dlx._cover.engines.first_fit.tables import Tables, first_uncovered
from dlx._cover.engines.stack import Stack, descend, note_branch
from dlx._cover.model.matrix import Ints, Matrix, Words
from dlx._cover.model.parts import Part
from dlx.jit import inline, popcount, trailing_zeros
from dlx.jit.words import without_lowest

_WORK_PER_NODE = 14


class Path(Stack):
    """It keeps the whole matrix's tables, with a part's options taken and left out."""

    tables: Tables
    members: Words  # by chunk: the options that the part does not omit
    # By level:
    state: Words
    fitting: Words  # the options still to try, a word a chunk
    stage: Words
    chunk: Words  # how many of the stage's chunks are spent

    def __init__(self, matrix: Matrix, part: Part, tables: Tables):
        super().__init__(matrix.height, tables.stages)
        levels, words, self.tables = len(self.mark), tables.words, tables

        def slots(numbers: Sequence[int]) -> Ints:
            is_listed = np.append(matrix.among(numbers), False)
            return np.flatnonzero(is_listed[tables.option])  # NO_OPTION reads the last

        self.state, self.members = np.zeros(levels * words, np.int64), tables.members.copy()
        self.state[:words] = tables.start
        if take := part.take:
            taken = slots(take)[:, None] * words + np.arange(words)
            self.state[:words] |= np.bitwise_or.reduce(tables.sets[taken])
            self.state[:words] += tables.adds[taken].sum(axis=0)
        if (omit := part.omit) and len(omitted := slots(omit)):
            chunks = np.searchsorted(tables.first_slot, omitted, side="right") - 1
            np.bitwise_and.at(self.members, chunks, ~(1 << omitted - tables.first_slot[chunks]))
        self.fitting = np.zeros(levels * tables.most_chunks, np.int64)
        self.stage, self.chunk = np.zeros((2, levels), np.int64)


@inline
def find_fitting(s: Path) -> int:
    """Find the node's stage and the options that fit it, and return their number."""
    t, level = s.tables, s.level
    at, degree = level * t.words, 0
    stage = s.stage[level] = first_uncovered(t, s.state, at)
    first, end = t.first_chunk[stage], t.first_chunk[min(stage + 1, t.stages)]
    for chunk in range(first, end):
        fitting = s.members[chunk]
        for table in range(t.first_table[chunk], t.first_table[chunk + 1]):
            byte = t.byte[table]
            fitting &= t.allowed[256 * table + (s.state[at + (byte >> 3)] >> 8 * (byte & 7) & 255)]
        s.fitting[level * t.most_chunks + chunk - first] = fitting
        degree += popcount(fitting)
    s.chunk[level] = 0
    s.nodes += 1
    s.work += _WORK_PER_NODE + 2 * t.words + t.first_table[end] - t.first_table[first]
    return degree


@inline
def next_slot(s: Path) -> int:
    t, level = s.tables, s.level
    at, chunk = level * t.most_chunks, s.chunk[level]
    while s.fitting[at + chunk] == 0:
        chunk += 1
    fitting = s.fitting[at + chunk]
    s.fitting[at + chunk], s.chunk[level] = without_lowest(fitting), chunk
    return int(t.first_slot[t.first_chunk[s.stage[level]] + chunk] + trailing_zeros(fitting))


@inline
def take_next_option(s: Path) -> None:
    t, slot = s.tables, next_slot(s)
    at = s.level * t.words
    note_branch(s, t.option[slot])
    for word in range(t.words):
        covered = s.state[at + word] | t.sets[slot * t.words + word]
        s.state[at + t.words + word] = covered + t.adds[slot * t.words + word]
    descend(s)
