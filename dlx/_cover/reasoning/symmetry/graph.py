"""A matrix as a graph with labelled vertices, whose automorphisms are the matrix's symmetries.

The vertices are the items, the options, and then a *kind* for each (item, weight) and each (item,
colour) that occurs. An option is joined to its items, directly or by way of a kind. Neighbours
never have the same label.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlx._cover.model.matrix import Indices, Ints, Matrix, Words, offsets
from dlx.limits import UNLIMITED

# A primary item's label is `~(high << 31 | low)`, and a weight's is the weight.
ABSENT, COLORED, COLOR, SECONDARY, OPTION = 0, 1, 1 << 32, 2 << 32, 3 << 32


def scrambled(numbers: NDArray[np.integer[Any]]) -> NDArray[np.uint64]:
    hashes = numbers.astype(np.uint64) + np.uint64(1)
    for multiplier in (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93, 0xBF58476D1CE4E5B9):
        hashes = (hashes ^ hashes >> np.uint64(29)) * np.uint64(multiplier)
    return hashes


class Graph(NamedTuple):
    labels: Words
    first: Indices  # vertex v's neighbours are neighbours[first[v]:first[v + 1]]
    neighbours: Indices

    @classmethod
    def joining(cls, labels: Ints, ones: Ints, others: Ints) -> "Graph":
        tails, heads = np.concatenate([ones, others]), np.concatenate([others, ones])
        narrow = tails.astype(np.uint16) if len(labels) < 2**16 else tails  # a radix sort
        first = offsets(np.bincount(tails, minlength=len(labels)))
        neighbours = heads[np.argsort(narrow, kind="stable")].astype(np.int32)
        return cls(labels.astype(np.int64), first, neighbours)

    @classmethod
    def of(cls, matrix: Matrix, shared_colors: bool = False) -> "Graph":
        """Each item's colours may be renamed by themselves, unless they are `shared_colors`."""
        kinds, kind_of_entry = matrix.kinds
        items, values, first_kind = kinds >> 32, kinds & 0xFFFFFFFF, matrix.width + matrix.height
        kind_vertices, is_color = first_kind + np.arange(len(kinds)), items >= matrix.primary
        labels: list[Ints] = [
            ~(matrix.high.clip(max=UNLIMITED) << 31 | matrix.low),
            np.full(matrix.width - matrix.primary, SECONDARY),
            np.full(matrix.height, OPTION),
            np.where(is_color, COLORED, values),
        ]
        ends = np.where(kind_of_entry < len(kinds), first_kind + kind_of_entry, matrix.items)
        ones: list[Ints] = [matrix.width + matrix.owners, kind_vertices]
        others: list[Ints] = [ends, items]
        if shared_colors:
            colors, which = np.unique(values[is_color], return_inverse=True)
            labels.append(np.full(len(colors), COLOR))
            ones.append(kind_vertices[is_color])
            others.append(first_kind + len(kinds) + which)
        return cls.joining(np.concatenate(labels), np.concatenate(ones), np.concatenate(others))

    @property
    def size(self) -> int:
        return len(self.labels)

    def marked(self, marks: Ints) -> "Graph":
        """Only vertices with equal marks stay alike. Labels become their ranks, from 1."""
        ranks = np.unique(self.labels, return_inverse=True)[1]
        labels = np.unique(ranks << 32 | marks, return_inverse=True)[1] + 1
        return self._replace(labels=labels.astype(np.int64))

    def with_arrows(self, tails: Ints, heads: Ints) -> "Graph":
        """An arrow is a path through two new vertices, whose labels tell its direction."""
        owners = np.repeat(np.arange(self.size), np.diff(self.first))
        is_upward = owners < self.neighbours
        near, far = self.size + np.arange(2 * len(tails)).reshape(2, -1)
        labels = np.repeat(self.labels.max(initial=0) + np.array([1, 2]), len(tails))
        ones = np.concatenate([owners[is_upward], tails, near, far])
        others = np.concatenate([self.neighbours[is_upward], near, far, heads])
        return Graph.joining(np.concatenate([self.labels, labels]), ones, others)

    def sketch(self) -> int:
        """A quick hash that isomorphic graphs share."""
        hashes = scrambled(self.labels)
        for _ in range(2):
            sums = np.concatenate([np.zeros(1, np.uint64), hashes.take(self.neighbours).cumsum()])
            hashes = scrambled(np.diff(sums.take(self.first)) + 3 * hashes)
        return int(hashes.sum())

    def twin_ranks(self) -> Ints:
        """For each vertex, how many earlier ones have its label and just its neighbours."""
        ranks, seen = [], dict[tuple[int, frozenset[int]], int]()
        first, neighbours = self.first.tolist(), self.neighbours.tolist()
        for vertex, label in enumerate(self.labels.tolist()):
            key = label, frozenset(neighbours[first[vertex] : first[vertex + 1]])
            seen[key] = seen.get(key, -1) + 1
            ranks.append(seen[key])
        return np.array(ranks, np.int64)
