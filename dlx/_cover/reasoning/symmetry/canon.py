"""A graph's automorphisms and canonical form, by McKay's individualisation and refinement.

Single out a vertex, refine, and go on until every cell is one vertex. Such a *leaf* numbers the
vertices, and its *form* is the graph under those numbers. Two leaves with the same form, compared
whole, differ by an automorphism. The leaf with the greatest trace and form is canonical.

Any leaf's form describes the graph in full. So where the search is cut short, equal forms still
mean isomorphic graphs; only the converse is lost.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from dlx._cover.model.matrix import Indices, Ints
from dlx._cover.reasoning.symmetry import partition
from dlx._cover.reasoning.symmetry.graph import Graph
from dlx._cover.reasoning.symmetry.partition import Leaf, Partition
from dlx.jit import Struct, inline, kernel, routine
from dlx.limits import Limits

_NONE = -1
_STEP = 5_000_000  # work between looks at the clock


class Canon(Struct):
    """The search of one graph, which may be run again when its labels have changed."""

    partition: Partition
    pause_at: int
    is_begun: int
    level: int  # -1 once the search is over
    # By level:
    target: Indices  # the cell whose vertices are singled out in turn
    chosen: Indices  # the latest of them
    height: Indices  # the number of cells before that
    orbit_size: Indices  # on the first path: how many of them are like the first
    first_depth: int  # _NONE before the first leaf

    form: Indices  # of the leaf at hand
    cursor: Indices
    moves: Indices  # the automorphisms, each as (vertex, image) pairs and then a pair of _NONE
    moves_end: int
    parent: Indices  # orbits, as a forest with the least vertices for roots
    text: NDArray[np.uint8]

    def __init__(self, graph: Graph):
        super().__init__()
        self.partition = Partition(graph)
        rows = np.zeros((6, graph.size + 1), np.int32)
        self.target, self.chosen, self.height, self.orbit_size, self.cursor, self.parent = rows
        self.form = np.empty_like(graph.neighbours)
        self.moves = np.empty(8 * graph.size + 8, np.int32)
        self.text = np.empty(16 * graph.size + 3 * len(graph.neighbours), np.uint8)

    @property
    def work(self) -> int:
        return self.partition.work

    @property
    def has_leaf(self) -> bool:
        return self.first_depth != _NONE

    @property
    def is_finished(self) -> bool:
        return self.level < 0

    def restart(self) -> "Canon":
        self.is_begun = False
        return self

    def advance(self, work: int) -> bool:
        """Returns whether it has come to the end."""
        self.pause_at = self.work + work
        while not _search(self):
            if self.work >= self.pause_at:
                return False
            self.moves = np.concatenate([self.moves, self.moves])
        return True

    def finish(self, limits: Limits) -> "Canon":
        self.restart()
        while not self.advance(_STEP):
            limits.check()
        return self

    def conclude(self) -> bytes:
        """Once there is a leaf: find the orbits, and return the best form with its labels."""
        return self.text[: _conclude(self)].tobytes()

    def orbits(self) -> Ints:
        """After `conclude`, if no vertex is absent: the least vertex of each one's orbit."""
        return self.parent[: self.partition.size]

    def order(self) -> int:
        """Of the whole group, once the search has come to its end."""
        return math.prod(self.orbit_size[: self.first_depth].tolist())

    def generators(self) -> Iterator[Indices]:
        p, pairs = self.partition, self.moves[: self.moves_end].reshape(-1, 2)
        for block in np.split(p.original[pairs], np.flatnonzero(pairs[:, 0] == _NONE) + 1)[:-1]:
            image = np.arange(len(p.labels), dtype=np.int32)
            image[block[:-1, 0]] = block[:-1, 1]
            yield image


@kernel
def _search(t: Canon) -> bool:
    """It pauses when the work allowed is done, or when `moves` might not hold another."""
    p = t.partition
    if not t.is_begun:
        t.is_begun, t.level, t.first_depth, t.moves_end = True, 0, _NONE, 0
        partition.begin(p)
    while t.level >= 0 and p.work < t.pause_at and t.moves_end + 2 * p.size + 2 <= len(t.moves):
        partition.refine(p)
        if partition.is_hopeless(p):
            t.level -= 1
        elif p.cells == p.size:
            t.level = _visit_leaf(t)
        else:
            _open_level(t)
        while t.level >= 0 and not _take_next_vertex(t):
            t.level -= 1
    return bool(t.level < 0)


@inline
def _open_level(t: Canon) -> None:
    """The target is the cell that could split most others, and of those the largest."""
    p, start, best = t.partition, 0, 0
    while start < p.size:
        size = p.end[start] - start
        merit = partition.cells_split_by(p, p.order[start]) * p.size + size if size > 1 else 0
        if merit > best:
            t.target[t.level], best = start, merit
        start = p.end[start]
    t.chosen[t.level], t.height[t.level] = _NONE, p.cells
    p.work += 2 * p.cells


@inline
def _take_next_vertex(t: Canon) -> bool:
    """Only the least vertex of an orbit need be tried. Returns False if none is left."""
    p, level, last = t.partition, t.level, t.chosen[t.level]
    if last != _NONE:
        partition.merge_back(p, t.height[level])
        p.earliest.fork, p.best.fork = min(p.earliest.fork, level), min(p.best.fork, level)
    start, following, least = t.target[level], p.size, p.size
    _find_orbits(t, start, p.end[start], t.moves_end if last != _NONE else 0)
    for place in range(start, p.end[start]):
        vertex = p.order[place]
        least = min(least, vertex)
        if last < vertex < following and t.parent[vertex] == vertex:
            following = vertex
    if following < p.size:
        t.chosen[level], t.level = following, level + 1
        partition.single_out(p, following)
    elif level == p.earliest.fork:
        t.orbit_size[level] = 0
        for place in range(start, p.end[start]):
            t.orbit_size[level] += _root(t, p.order[place]) == least
    return bool(following < p.size)


@routine
def _find_orbits(t: Canon, start: int, end: int, moves_end: int) -> None:
    """Of the vertices in some places, under the automorphisms that keep every cell."""
    p, at = t.partition, 0
    for place in range(start, end):
        t.parent[p.order[place]] = p.order[place]
    while at < moves_end:
        first, keeps_cells = at, True
        while t.moves[at] != _NONE:
            keeps_cells &= p.cell[t.moves[at]] == p.cell[t.moves[at + 1]]
            at += 2
        for move in range(first, at if keeps_cells else first, 2):
            if start <= p.cell[t.moves[move]] < end:
                one, other = _root(t, t.moves[move]), _root(t, t.moves[move + 1])
                t.parent[max(one, other)] = min(one, other)
        at += 2
    p.work += 10 + 3 * (end - start) + moves_end


@inline
def _root(t: Canon, vertex: int) -> int:
    while t.parent[vertex] != vertex:
        t.parent[vertex] = t.parent[t.parent[vertex]]
        vertex = t.parent[vertex]
    return vertex


@inline
def _visit_leaf(t: Canon) -> int:
    """Returns the level to go on from. An automorphism shows a whole branch to be seen already."""
    p = t.partition
    _write_form(t)
    if t.first_depth == _NONE:
        t.first_depth = t.level
        _keep(t, p.earliest)
    elif _compared(t, p.earliest) == 0:
        return _note_automorphism(t, p.earliest)
    else:
        verdict = _compared(t, p.best)
        if verdict <= 0:
            return _note_automorphism(t, p.best) if verdict == 0 else t.level - 1
    _keep(t, p.best)
    return t.level - 1


@inline
def _write_form(t: Canon) -> None:
    p, at = t.partition, 0
    for place in range(p.size):
        vertex = p.order[place]
        t.cursor[vertex], at = at, at + p.first[vertex + 1] - p.first[vertex]
    for place in range(p.size):
        for edge in range(p.first[p.order[place]], p.first[p.order[place] + 1]):
            t.form[t.cursor[p.neighbours[edge]]] = place
            t.cursor[p.neighbours[edge]] += 1
    p.work += 8 * p.size + 3 * at


@routine
def _compared(t: Canon, leaf: Leaf) -> int:
    """Above, at or below 0, as the leaf at hand is greater than an earlier one, equal or less."""
    p, at = t.partition, leaf.agreed
    if at < p.size:
        return 1 if p.codes[at] > leaf.codes[at] else -1
    for edge in range(p.first[p.size]):
        if t.form[edge] != leaf.form[edge]:
            return int(t.form[edge] - leaf.form[edge])
    return 0


@routine
def _keep(t: Canon, leaf: Leaf) -> None:
    p = t.partition
    for place in range(p.size):
        leaf.order[place], leaf.codes[place] = p.order[place], p.codes[place]
    for edge in range(p.first[p.size]):
        leaf.form[edge] = t.form[edge]
    leaf.fork, leaf.agreed = t.level - 1, p.size


@routine
def _note_automorphism(t: Canon, leaf: Leaf) -> int:
    p, end = t.partition, t.moves_end
    for place in range(p.size):
        t.moves[end], t.moves[end + 1] = leaf.order[place], p.order[place]
        end += 2 * (leaf.order[place] != p.order[place])
    t.moves[end] = t.moves[end + 1] = _NONE
    t.moves_end = end + 2
    return leaf.fork


@kernel
def _conclude(t: Canon) -> int:
    """Returns the length of the text: for each place, any new label, and its earlier neighbours."""
    p, at, edge, label = t.partition, 0, 0, 0
    partition.merge_back(p, min(p.size, 1))
    _find_orbits(t, 0, p.size, t.moves_end)
    for place in range(p.size):
        vertex = p.best.order[place]
        t.parent[vertex] = _root(t, vertex)
        if p.labels[p.original[vertex]] != label:
            label = p.labels[p.original[vertex]]
            at = _write(t, at, 1)
            at = _write(t, at, label >> 32 & 0xFFFFFFFF)
            at = _write(t, at, label & 0xFFFFFFFF)
        end = edge + p.first[vertex + 1] - p.first[vertex]
        while edge < end and p.best.form[edge] < place:
            at, edge = _write(t, at, p.best.form[edge] + 2), edge + 1
        at, edge = _write(t, at, 0), end
    p.work += 10 * p.size + 2 * edge
    return at


@routine
def _write(t: Canon, at: int, number: int) -> int:
    """Seven bits a byte; the eighth says that more follow."""
    while number >= 128:
        t.text[at], at, number = number & 127 | 128, at + 1, number >> 7
    t.text[at] = number
    return at + 1
