"""An ordered partition of a graph's vertices into cells, which splits and can be put back.

*Refining* splits cells until all vertices of one cell have equally many neighbours in each other
cell. No step depends on how the vertices are numbered, so isomorphic graphs go through the same
splits. The record of those is the *trace*.
"""

import numpy as np

from dlx._cover.model.matrix import Flags, Indices, Words
from dlx._cover.reasoning.symmetry.graph import ABSENT, Graph
from dlx.jit import Struct, inline, routine

_SINGLED_OUT = -1  # in a trace, in place of a number of neighbours


class Leaf(Struct):
    """An earlier partition whose cells were all single, and how far the present one agrees."""

    order: Indices
    form: Indices  # the places of each place's neighbours
    codes: Words  # its trace
    agreed: int
    fork: int  # the deepest level that the path to it shares with the present one

    def __init__(self, graph: Graph):
        super().__init__()
        self.order, self.form = np.empty(graph.size, np.int32), np.empty_like(graph.neighbours)
        self.codes = np.zeros(graph.size + 1, np.int64)


class Partition(Struct):
    # The whole graph:
    labels: Words
    all_first: Indices
    all_neighbours: Indices
    number: Indices  # what each of its vertices is called among those present
    # The vertices that are present:
    size: int
    original: Indices
    first: Indices
    neighbours: Indices

    # A cell is a run of `order`, and is known by its start.
    order: Indices
    place: Indices  # by vertex
    cell: Indices  # by vertex
    end: Indices  # by cell
    cells: int
    splits: Indices  # the cells, as they came to be
    codes: Words  # and the trace
    earliest: Leaf
    best: Leaf  # the greatest so far

    waiting: Indices  # cells by which the others are still to be split
    waiting_count: int
    is_waiting: Flags
    hits: Words  # by vertex: its neighbours in the cell at hand
    hit_count: Indices  # by cell: its vertices with hits, which have moved to its end
    hit_cells: Indices  # a vertex of each such cell
    work: int

    def __init__(self, graph: Graph):
        super().__init__()
        self.labels, self.all_first, self.all_neighbours = graph
        self.neighbours = np.empty_like(graph.neighbours)
        rows = np.zeros((11, graph.size + 1), np.int32)
        self.number, self.original, self.first, self.order, self.place, self.cell = rows[:6]
        self.end, self.splits, self.waiting, self.hit_count, self.hit_cells = rows[6:]
        self.codes, self.hits = np.zeros((2, graph.size + 1), np.int64)
        self.is_waiting = np.zeros(graph.size + 1, np.bool_)
        self.earliest, self.best = Leaf(graph), Leaf(graph)


@inline
def begin(p: Partition) -> None:
    """Take the vertices that are present, with a cell for each label."""
    _copy_present(p)
    for vertex in range(p.size):
        p.order[vertex], p.cell[vertex], p.hits[vertex] = vertex, 0, p.labels[p.original[vertex]]
        p.is_waiting[vertex] = False
    p.end[0], p.cells, p.hit_count[0], p.waiting_count = p.size, min(p.size, 1), p.size, 0
    p.earliest.agreed = p.best.agreed = p.size + 1  # there is nothing to differ from yet
    if p.size:
        _wait(p, 0)
        _split_by_hits(p, 0)


@inline
def _copy_present(p: Partition) -> None:
    size = edges = 0
    for vertex in range(len(p.labels)):
        p.number[vertex], p.original[size] = size, vertex
        size += p.labels[vertex] != ABSENT
    for vertex in range(size):
        original = p.original[vertex]
        for edge in range(p.all_first[original], p.all_first[original + 1]):
            other = p.all_neighbours[edge]
            p.neighbours[edges] = p.number[other]
            edges += p.labels[other] != ABSENT
        p.first[vertex + 1] = edges
    p.size = size
    p.work += len(p.labels) + 3 * edges


@inline
def single_out(p: Partition, vertex: int) -> None:
    start = p.cell[vertex]
    last = p.end[start] - 1
    _move(p, vertex, last)
    _split(p, start, last, _SINGLED_OUT)
    _wait(p, last)


@inline
def is_hopeless(p: Partition) -> bool:
    """Whether no leaf below can be like the first, or as great as the best."""
    at = p.best.agreed
    return bool(max(p.earliest.agreed, at) < p.cells and p.codes[at] < p.best.codes[at])


@inline
def refine(p: Partition) -> None:
    while p.waiting_count:
        p.waiting_count -= 1
        start = p.waiting[p.waiting_count]
        p.is_waiting[start] = False
        if p.cells < p.size and not is_hopeless(p):
            count = _count_hits(p, start)
            _sort(p, p.hit_cells, 0, count, p.cell)
            for index in range(count):
                _split_by_hits(p, p.cell[p.hit_cells[index]])


@inline
def cells_split_by(p: Partition, vertex: int) -> int:
    """How many cells hold some of its neighbours, and other vertices too."""
    first, end, count = p.first[vertex], p.first[vertex + 1], 0
    for edge in range(first, end):
        p.hit_count[p.cell[p.neighbours[edge]]] += 1
    for edge in range(first, end):
        cell = p.cell[p.neighbours[edge]]
        count += 0 < p.hit_count[cell] < p.end[cell] - cell
        p.hit_count[cell] = 0
    p.work += 3 * (end - first)
    return count


@routine
def merge_back(p: Partition, cells: int) -> None:
    """Undo splits until there are so many cells."""
    for index in range(p.cells - 1, cells - 1, -1):
        start = p.splits[index]
        earlier, end = p.cell[p.order[start - 1]], p.end[start]
        for place in range(start, end):
            p.cell[p.order[place]] = earlier
        p.end[earlier] = end
        p.work += 3 + end - start
    p.cells = cells
    p.earliest.agreed = min(p.earliest.agreed, cells)
    p.best.agreed = min(p.best.agreed, cells)


@inline
def _count_hits(p: Partition, start: int) -> int:
    """Returns how many cells have neighbours in this one."""
    count = 0
    for place in range(start, p.end[start]):
        first, end = p.first[p.order[place]], p.first[p.order[place] + 1]
        for edge in range(first, end):
            vertex = p.neighbours[edge]
            cell = p.cell[vertex]
            if p.end[cell] - cell > 1:
                if p.hits[vertex] == 0:
                    p.hit_cells[count] = vertex
                    count += p.hit_count[cell] == 0
                    p.hit_count[cell] += 1
                    _move(p, vertex, p.end[cell] - p.hit_count[cell])
                p.hits[vertex] += 1
        p.work += 5 + 4 * (end - first)
    return count


@routine
def _split_by_hits(p: Partition, start: int) -> None:
    """Splitting by one of the pieces would tell nothing that the others and the whole do not."""
    end = p.end[start]
    first_hit, p.hit_count[start] = end - p.hit_count[start], 0
    _sort(p, p.order, first_hit, end, p.hits)
    for place in range(end - 1, first_hit - 1, -1):
        vertex = p.order[place]
        if place > start and p.hits[vertex] != p.hits[p.order[place - 1]]:
            _split(p, start, place, p.hits[vertex])
        p.place[vertex], p.hits[vertex] = place, 0
    largest = piece = start
    while piece < end and not p.is_waiting[start]:
        if p.end[piece] - piece > p.end[largest] - largest:
            largest = piece
        piece = p.end[piece]
    piece = start
    while piece < end:
        if piece != largest:
            _wait(p, piece)
        piece = p.end[piece]
    p.work += 20 + 6 * (end - first_hit)


@inline
def _split(p: Partition, start: int, middle: int, hits: int) -> None:
    end = p.end[start]
    for place in range(middle, end):
        p.cell[p.order[place]] = middle
    p.end[start], p.end[middle], code = middle, end, hits * p.size + middle
    p.splits[p.cells], p.codes[p.cells] = middle, code
    _compare(p.earliest, p.cells, code)
    _compare(p.best, p.cells, code)
    p.cells += 1


@inline
def _compare(earlier: Leaf, at: int, code: int) -> None:
    earlier.agreed += (earlier.agreed == at) & (earlier.codes[at] == code)


@inline
def _move(p: Partition, vertex: int, place: int) -> None:
    other, vacated = p.order[place], p.place[vertex]
    p.order[vacated], p.place[other] = other, vacated
    p.order[place], p.place[vertex] = vertex, place


@inline
def _wait(p: Partition, start: int) -> None:
    p.waiting[p.waiting_count], p.is_waiting[start] = start, True
    p.waiting_count += 1


@routine
def _sort(p: Partition, vertices: Indices, start: int, end: int, keys: Words | Indices) -> None:
    """Shell's method, which needs no room."""
    gap = 1
    while 9 * gap < end - start:
        gap = 3 * gap + 1
    while gap:
        for index in range(start + gap, end):
            vertex, at = vertices[index], index
            while at - gap >= start and keys[vertices[at - gap]] > keys[vertex]:
                vertices[at] = vertices[at - gap]
                at -= gap
            vertices[at] = vertex
        p.work += 2 * (end - start)
        gap //= 3
