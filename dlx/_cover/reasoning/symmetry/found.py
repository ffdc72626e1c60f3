"""All the symmetries that a matrix has, however many: known by its graph, and never listed."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from dlx._cover.model.matrix import Ints, Matrix
from dlx._cover.model.parts import Part
from dlx._cover.reasoning.symmetry.canon import Canon
from dlx._cover.reasoning.symmetry.graph import COLOR, Graph
from dlx._cover.reasoning.symmetry.permutations import (
    cycle_lengths,
    has_order,
    orbits,
    random_elements,
)
from dlx._cover.reasoning.symmetry.table import Element, Factors, Group, merge_orbits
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
        own[self._options] = marks
        graph = graph.marked(own)
        self._graph = graph.marked(ranks := graph.twin_ranks())
        self._marked = self._graph._replace(labels=self._graph.labels.copy())
        self._canon = Canon(self._marked)
        self.work = 0
        """Spent on conjugacy classes."""
        self.order = self.search(Part()).order()
        self.renamings = self.order * math.prod((ranks[: matrix.width] + 1).tolist())
        """Those that exchange identical items too."""

    @classmethod
    def generated_by(cls, table: Group, limits: Limits) -> "FoundGroup | None":
        """A declared group that is too large for a table, if its orbits are enough to define it."""
        generators = [element.options for element in table.generators]
        group = cls(
            table.matrix, limits, orbits(generators, table.matrix.height), keeps_colors=True
        )
        group.signature = table.signature
        return group if has_order(generators, group.order, limits) else None

    @property
    def search_work(self) -> int:
        return self._canon.work

    def search(self, part: Part) -> Canon:
        """For the symmetries that keep a part's decisions. It is valid until the next search."""
        labels = self._marked.labels
        np.multiply(self._graph.labels, 3, out=labels)
        labels[self._options][np.array(part.take, np.intp)] += 1
        labels[self._options][np.array(part.omit, np.intp)] += 2
        return self._canon.finish(self._limits)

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
        return merge_orbits(self.matrix, np.array(factors, np.int32))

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
                lengths = cycle_lengths(element)
                sketch = self._sketch(lengths) if trusts_sketches else hash(element.tobytes())
                self.work += _WORK_PER_SAMPLE
                if sketch not in sketches:
                    sketches.add(sketch)
                    centraliser = self._centraliser(element, lengths)
                    if (form := centraliser.conclude()) not in forms:
                        forms.add(form)
                        size = self.order // centraliser.order()
                        yield self._name(element), size
                        if not (missing := missing - size):
                            return
                        generators = [each[: len(identity)] for each in centraliser.generators()]
                        samplers.append(random_elements(generators, rng))
                yield (), 0
            if len(forms) == known:  # some class hides behind another's sketch
                trusts_sketches = False
            candidates = (next(each) for each in reversed(samplers) for _ in range(_SAMPLES))

    def _name(self, element: Ints) -> Factors:
        is_identity = (element == np.arange(len(element))).all()
        return () if is_identity else tuple((element[self._options] - self.matrix.width).tolist())

    def _sketch(self, lengths: Ints) -> int:
        """A number that conjugates share."""
        return self._graph._replace(labels=self._graph.labels << 32 | lengths).sketch()

    def _centraliser(self, element: Ints, lengths: Ints) -> Canon:
        """With a symmetry drawn into it as arrows, the graph has a form that conjugates share."""
        is_drawn = lengths > 1
        is_drawn[self._options] = False  # they follow the rest
        tails = np.flatnonzero(is_drawn)
        graph = self._graph._replace(labels=self._graph.labels << 32 | lengths)
        canon = Canon(graph.with_arrows(tails, element[tails])).finish(self._limits)
        self.work += canon.work + _WORK_PER_SEARCH
        return canon
