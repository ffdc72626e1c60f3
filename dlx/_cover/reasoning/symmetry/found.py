"""All the symmetries that a matrix has, however many: known by its graph, and never listed."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from dlx._cover.model.matrix import Ints, Matrix
from dlx._cover.model.parts import Part
from dlx._cover.reasoning.symmetry import table
from dlx._cover.reasoning.symmetry.canon import Canon
from dlx._cover.reasoning.symmetry.graph import COLOR, Graph
from dlx._cover.reasoning.symmetry.table import Element, Factors, Group, cycle_lengths
from dlx.limits import Limits

_SAMPLES = 8  # of each centraliser, in each round
_WORK_PER_SAMPLE, _WORK_PER_SEARCH = 100_000, 500_000


def small_group(matrix: Matrix, most: int, limits: Limits) -> Group:
    """The matrix's symmetries in a table, or as many as make a group of `most`."""
    options = slice(matrix.width, matrix.width + matrix.height)
    generators = list(Canon(Graph.of(matrix)).finish(limits).generators())

    def element(index: int) -> Element:
        return Element((index,), generators[index], generators[index][options] - matrix.width)

    return Group(matrix, generators, element, most)


class FoundGroup:
    """The renamings of items and colours that keep the matrix, and the `marks` on its options.

    A symmetry is named by where it sends each option, and the identity by (). Identical options
    keep their order, and so do identical items, whose exchanges would move no option.
    """

    signature: Sequence[Ints] = (np.zeros(0, np.int32),)

    def __init__(self, matrix: Matrix, limits: Limits, marks: Ints, keeps_colors: bool = False):
        self.matrix, self._limits = matrix, limits
        self._options = slice(matrix.width, matrix.width + matrix.height)
        graph = Graph.of(matrix, shared_colors=True)
        own = np.where((graph.labels == COLOR) & keeps_colors, np.arange(graph.size), 0)
        own[self._options], self._colors = marks, np.flatnonzero(graph.labels == COLOR)
        self._with_twins = graph = graph.marked(own)
        self._graph = graph.marked(ranks := graph.twin_ranks())
        self._marked = self._graph._replace(labels=self._graph.labels.copy())
        self._canon = Canon(self._marked)
        is_exact = np.flatnonzero((matrix.low == 1) & (matrix.high == 1))
        self._is_exact = np.isin(matrix.items, is_exact)  # by entry
        self.work = 0  # spent on conjugacy classes
        self.order = self.search(Part()).order()
        self.renamings = self.order * math.prod((ranks[: matrix.width] + 1).tolist())
        """Those that exchange identical items too."""

    @classmethod
    def generated_by(cls, declared: Group, limits: Limits) -> "FoundGroup | None":
        """A declared group that is too large for a table, if its orbits are enough to define it."""
        generators = [element.options for element in declared.generators]
        keeps_colors = declared.items.shape[1] == declared.matrix.width
        marks = table.orbits(generators, declared.matrix.height)
        group = cls(declared.matrix, limits, marks, keeps_colors)
        group.signature = declared.signature
        return group if table.has_order(generators, group.order, limits) else None

    @property
    def search_work(self) -> int:
        return self._canon.work

    def search(self, part: Part) -> Canon:
        """For the symmetries that keep a part's decisions. It is valid until the next search."""
        labels, self._searched = self._marked.labels, part
        np.multiply(self._graph.labels, 3, out=labels)
        labels[self._options][np.array(part.take, np.intp)] += 1
        labels[self._options][np.array(part.omit, np.intp)] += 2
        labels[self._options] += self._overlaps(part.take) << 32
        return self._canon.finish(self._limits)

    def _overlaps(self, take: list[int]) -> Ints:
        """By option, a sum over the taken ones that it meets. Refining cannot see this."""
        matrix, taker = self.matrix, np.full(self.matrix.width, -1)
        is_taken = matrix.among(take)[matrix.owners] & self._is_exact
        taker[matrix.items[is_taken]] = matrix.owners[is_taken]
        pairs = matrix.owners.astype(np.int64) << 32 | taker[matrix.items]
        pairs, shared = np.unique(pairs[pairs >= 0], return_counts=True)
        return np.bincount(pairs >> 32, shared**3 % 1021, matrix.height).astype(np.int64)

    def moves(self) -> Iterator[list[tuple[int, int]]]:
        """Generators of the renamings, each as (point, image). Colour c is point width + c - 1."""
        matrix, graph = self.matrix, self._with_twins
        points = np.append(np.arange(matrix.width), np.full(graph.size - matrix.width, -1))
        points[self._colors] = matrix.width - 1 + np.unique(matrix.values[matrix.colored])
        labels = graph.labels << 32
        labels[self._options] += self._graph.labels[self._options]  # equal options keep their order
        for image in Canon(graph._replace(labels=labels)).finish(self._limits).generators():
            moved = np.flatnonzero((points >= 0) & (points != points[image]))
            yield [*zip(points[moved].tolist(), points[image[moved]].tolist(), strict=True)]

    def orbit_size(self, solution: list[int]) -> int:
        part = Part(own=tuple(solution))
        return self.order // (self._canon if part == self._searched else self.search(part)).order()

    def one_of_each(self, solutions: Iterable[list[int]]) -> Iterator[list[int]]:
        """The first of each class."""
        seen = set()
        for solution in solutions:
            if (form := self.search(Part(own=tuple(solution))).conclude()) not in seen:
                seen.add(form)
                yield solution

    def knows(self, factors: Factors) -> bool:
        return not factors or sorted(factors) == list(range(self.matrix.height))

    def fixed_by(self, factors: Factors) -> Matrix:
        return table.merge_orbits(self.matrix, np.array(factors, np.int32))

    def conjugacy_classes(self) -> Iterator[tuple[Factors, int]]:
        """A member and the size of each class; and a size of 0 for each look that finds none.

        A random symmetry that commutes with a known one is equally likely to be of any class
        (Jerrum's Burnside process). Luck decides only the time: the sizes must add up to the order.
        """
        rng, identity = np.random.default_rng(0), np.arange(self._graph.size, dtype=np.int32)
        sketches, forms, missing = set[int](), set[bytes](), self.order
        samplers: list[Iterator[Ints]] = []
        candidates, trusts_sketches = iter([identity]), True
        while True:
            known = len(forms)
            for element in candidates:
                self._limits.check()
                sketch = self.sketch(element) if trusts_sketches else hash(element.tobytes())
                self.work += _WORK_PER_SAMPLE
                if sketch not in sketches:
                    sketches.add(sketch)
                    centraliser = self._centraliser(element)
                    if (form := centraliser.conclude()) not in forms:
                        forms.add(form)
                        size = self.order // centraliser.order()
                        yield self.name(element), size
                        if not (missing := missing - size):
                            return
                        generators = [each[: len(identity)] for each in centraliser.generators()]
                        samplers.append(table.random_elements(generators, rng))
                yield (), 0
            if len(forms) == known:  # some class hides behind another's sketch
                trusts_sketches = False
            candidates = (next(each) for each in reversed(samplers) for _ in range(_SAMPLES))

    def name(self, element: Ints) -> Factors:
        is_identity = (element == np.arange(len(element))).all()
        return () if is_identity else tuple((element[self._options] - self.matrix.width).tolist())

    def sketch(self, element: Ints) -> int:
        """A number that conjugates share."""
        labels = self._graph.labels << 32 | cycle_lengths(element)
        return self._graph._replace(labels=labels).sketch()

    def _centraliser(self, element: Ints) -> Canon:
        """With a symmetry drawn into it as arrows, the graph has a form that conjugates share."""
        lengths = cycle_lengths(element)
        is_drawn = lengths > 1
        is_drawn[self._options] = False  # they follow the rest
        tails = np.flatnonzero(is_drawn)
        graph = self._graph._replace(labels=self._graph.labels << 32 | lengths)
        canon = Canon(graph.with_arrows(tails, element[tails])).finish(self._limits)
        self.work += canon.work + _WORK_PER_SEARCH
        return canon
