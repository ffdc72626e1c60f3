"""Permutations as arrays, with `after[before]` for a product; and small groups as tables."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from dlx._cover.model.matrix import Ints, Matrix, offsets
from dlx._cover.model.parts import Part
from dlx._cover.model.problem import Color, ExactCover, item_numbers, points_of
from dlx._cover.reasoning.symmetry.graph import scrambled
from dlx.errors import ModelError, shown
from dlx.limits import MAX_UNITS, Limits

MAX_TABLE = 1 << 26  # numbers, in all the permutations that are held at once
_STIRRING, _FEWEST_SLOTS = 5, 10
_CONVINCING = 60  # random elements in a row that add nothing to a chain

Factors = tuple[int, ...]
"""A symmetry, as the declared ones that make it, in the order they are applied."""

MAX_ORDER = 2000
_MAX_SEEN = 100_000


def cycle_leaders(image: Ints) -> Ints:
    """The least point of each point's cycle."""
    leader, step = np.arange(len(image)), image
    while ((further := np.minimum(leader, leader[step])) != leader).any():
        leader, step = further, step[step]
    return leader


def cycle_lengths(image: Ints) -> Ints:
    leaders = cycle_leaders(image)
    return np.bincount(leaders, minlength=len(image))[leaders]


def orbits(generators: Sequence[Ints], points: int) -> Ints:
    """The least point of each point's orbit."""
    cycles, leader = [cycle_leaders(each) for each in generators], np.arange(points)
    while True:
        before = leader.copy()
        for cycle in cycles:
            np.minimum.at(leader, cycle, leader.copy())
            leader = leader[leader[cycle]]
        if (leader == before).all():
            return leader


def random_elements(generators: Sequence[Ints], rng: "np.random.Generator") -> Iterator[Ints]:
    """Nearly uniform, by product replacement."""
    slots = [*generators] * (_FEWEST_SLOTS // len(generators) + 1)
    product, steps = slots[0], _STIRRING * len(slots)
    while True:
        for one, offset in rng.integers(1, [len(slots) + 1, len(slots)], (steps, 2)).tolist():
            slots[one - 1] = slots[one - 1].take(slots[one - 1 - offset])
            product = product.take(slots[one - 1])
        steps = 3
        yield product


def has_order(generators: Sequence[Ints], order: int, limits: Limits) -> bool:
    """Whether a group that has at most this order has just that. True is certain.

    Sims's chain: level k holds, for each place to which the stabiliser of the earlier levels'
    points is known to send its own point, an element that takes it back.
    """
    identity = np.arange(len(generators[0]))
    chain: list[tuple[int, list[Ints], dict[int, Ints]]] = []
    elements, fruitless = random_elements(generators, np.random.default_rng(0)), 0
    while math.prod(len(returns) for *_, returns in chain) < order:
        limits.check()
        held = sum(len(returns) for *_, returns in chain) * len(identity)
        if fruitless == _CONVINCING or held > MAX_TABLE:
            return False
        element, depth, fruitless = next(elements), 0, fruitless + 1
        while depth < len(chain) and element[chain[depth][0]] in chain[depth][2]:
            element, depth = chain[depth][2][element[chain[depth][0]]][element], depth + 1
        if len(moved := np.flatnonzero(element != identity)):
            if depth == len(chain):
                chain.append((int(moved[0]), [], {int(moved[0]): identity}))
            chain[depth][1].append(element)
            _close_orbit(*chain[depth][1:])
            fruitless = 0
    return True


def _close_orbit(generators: list[Ints], returns: dict[int, Ints]) -> None:
    queue, inverses = list(returns), [each.argsort() for each in generators]
    for point in queue:
        for step, back in zip(generators, inverses, strict=True):
            if (image := int(step[point])) not in returns:
                returns[image] = returns[point][back]
                queue.append(image)


def item_permutations(
    problem: ExactCover, symmetries: Iterable[Mapping[Any, Hashable]]
) -> list[Ints]:
    """Where they send the items, and then the colours if any of them renames one."""
    renamings, permutations = [dict(each.items()) for each in symmetries], []
    numbers = item_numbers(problem)
    if any(Color in map(type, renaming) for renaming in renamings):
        numbers = {point: number for number, point in enumerate(points_of(problem))}
    for index, renaming in enumerate(renamings):
        image = np.arange(len(numbers), dtype=np.int32)
        try:
            image[[numbers[item] for item in renaming]] = [numbers[i] for i in renaming.values()]
        except KeyError as error:
            unknown = shown(error.args[0])
            raise ModelError(f"symmetry {index} names the unknown item {unknown}") from None
        if len(set(image.tolist())) < len(image):
            raise ModelError(f"symmetry {index} sends two items to the same one")
        permutations.append(image)
    return permutations


class Element(NamedTuple):
    factors: Factors
    items: Ints
    options: Ints

    def then(self, other: "Element") -> "Element":
        factors = self.factors + other.factors
        return Element(factors, other.items[self.items], other.options[self.options])


class Group:
    """All that some symmetries generate, or as much of it as is within the limits.

    Each is given by where it sends the items, and then any other points that tell it apart.
    `element` makes the rest of it, unless it is a product of earlier ones.
    """

    def __init__(
        self, matrix: Matrix, given: Sequence[Ints], element: Callable[[int], Element], most: int
    ):
        self.matrix, self.signature = matrix, given
        points = np.arange(len(given[0]) if given else matrix.width, dtype=np.int32)
        self._identity = Element((), points, np.arange(matrix.height, dtype=np.int32))
        self._elements = {points.tobytes(): self._identity}
        self.generators: list[Element] = []
        self.is_whole, most = True, min(most, MAX_TABLE // max(matrix.height, 1))
        for index, items in enumerate(given):
            if items.tobytes() not in self._elements:
                self.generators.append(element(index))
                self.is_whole = self.is_whole and self._close(most)
        self.order = self.renamings = len(self._elements)
        self.items = np.stack([element.items for element in self._elements.values()])
        self.options = np.stack([element.options for element in self._elements.values()])

    @classmethod
    def declared(cls, matrix: Matrix, given: Sequence[Ints], most: int = MAX_ORDER) -> "Group":
        """Raises `ModelError` for a renaming that is no symmetry."""

        def element(index: int) -> Element:
            options = _option_permutation(matrix, given[index])
            if options is None:
                raise ModelError(
                    f"symmetry {index} is not one: it must carry each option to an option, "
                    "and each item to one with the same bounds"
                )
            return Element((index,), given[index], options)

        return cls(matrix, given, element, most)

    def orbit_size(self, solution: list[int]) -> int:
        return len({each.tobytes() for each in np.sort(self.options[:, solution])})

    def leading(self, rest: Matrix) -> tuple[Ints, Matrix]:
        """Ranks for the options, and `rest` without some that no least member of a class holds.

        The options of one item come first, so such a member covers it by the least of an orbit.
        """
        whole, every = self.matrix, np.arange(self.matrix.height)
        keepers = self.items[:, : whole.primary] == np.arange(whole.primary)
        merits = keepers.sum(axis=0) * ((whole.low == 1) & (whole.high == 1))
        if not merits.any():
            return every, rest
        sizes = whole.sizes[: whole.primary]
        item = np.lexsort([np.where(sizes < merits, whole.height, sizes), -merits])[0]
        column = whole.column(item)
        later = column[self.options[keepers[:, item]][:, column].min(axis=0) < column]
        ranks = np.argsort(np.argsort(~np.isin(every, column), kind="stable"))
        return ranks, rest.residual(Part(own=tuple((~later).tolist())))

    def knows(self, factors: Factors) -> bool:
        return all(0 <= index < len(self.signature) for index in factors)

    def conjugacy_classes(self) -> Iterator[tuple[Factors, int]]:
        """A member and the size of each."""
        inverses, seen = np.argsort(self.items), set()
        for key, element in self._elements.items():
            if key not in seen:
                conjugates = np.take_along_axis(self.items, element.items[inverses], axis=1)
                twins = {conjugate.tobytes() for conjugate in conjugates}
                seen |= twins
                yield element.factors, len(twins)

    def fixed_by(self, factors: Factors) -> Matrix:
        items = self._identity.items
        for index in factors:
            items = self.signature[index][items]
        return merge_orbits(self.matrix, self._elements[items.tobytes()].options)

    def one_of_each(self, solutions: Iterable[list[int]]) -> Iterator[list[int]]:
        """One solution from each orbit, given all of them.

        At first that is whichever comes first, so the first solution costs no more than usual.
        Later it is the orbit's least member, which needs no memory.
        """
        seen: set[tuple[int, ...]] = set()
        for solution in solutions:
            images = np.sort(self.options[:, solution]).tolist()
            least = tuple(min(images))
            if least in seen:
                continue
            if len(seen) < _MAX_SEEN:
                seen.add(least)
                yield solution
            elif least == tuple(images[0]):
                yield solution

    def _close(self, most: int) -> bool:
        elements = dict(self._elements)
        queue = list(elements.values())
        for element in queue:
            for step in self.generators:
                if (key := step.items[element.items].tobytes()) not in elements:
                    if len(elements) >= most:
                        return False
                    elements[key] = element.then(step)
                    queue.append(elements[key])
        self._elements = elements
        return True


def _option_permutation(matrix: Matrix, image: Ints) -> Ints | None:
    """Where each option goes when the items are renamed. Identical options keep their order."""
    primary = image[: matrix.primary]
    if (primary >= matrix.primary).any() or (image[: matrix.width] >= matrix.width).any():
        return None
    if (matrix.low[primary] != matrix.low).any() or (matrix.high[primary] != matrix.high).any():
        return None
    values, colors = matrix.values.copy(), np.append(0, image[matrix.width :] - matrix.width + 1)
    if len(colors) > 1:
        values[matrix.colored] = colors[values[matrix.colored]]
    before = _entries(matrix, matrix.items, matrix.values)
    after = _entries(matrix, image[matrix.items], values)
    places = np.empty(matrix.height, np.int32)
    places[_by_content(matrix, after)] = _by_content(matrix, before)
    # Hashes have only proposed this pairing; the entries themselves decide.
    lengths = np.diff(matrix.starts)
    if (lengths[places] != lengths).any():
        return None
    shifts = np.repeat(matrix.starts[places] - matrix.starts[:-1], lengths)
    return places if (before[np.arange(len(before)) + shifts] == after).all() else None


def _entries(matrix: Matrix, items: Ints, values: Ints) -> Ints:
    """Each entry as one number, with each option's in the order of their items."""
    order = np.argsort(matrix.owners.astype(np.int64) << 32 | items, kind="stable")
    return (items.astype(np.int64) << 32 | values).take(order)


def _by_content(matrix: Matrix, entries: Ints) -> Ints:
    """The options, sorted by a hash of their entries."""
    sums = np.concatenate([np.zeros(1, np.uint64), scrambled(entries).cumsum()])
    return np.argsort(np.diff(sums[matrix.starts]), kind="stable")


def merge_orbits(matrix: Matrix, image: Ints) -> Matrix:
    """The problem of the solutions that a symmetry fixes: they take whole cycles of options.

    A cycle becomes one option, numbered as its least member, unless it conflicts with itself.
    """
    codes = cycle_leaders(image)[matrix.owners].astype(np.int64) << 32 | matrix.items
    order = np.argsort(codes)
    codes, first, uses = np.unique(codes[order], return_index=True, return_counts=True)
    values = matrix.values[order].astype(np.int64)
    owners, items = codes >> 32, codes & 0xFFFFFFFF
    summed, least, most = (op.reduceat(values, first) for op in (np.add, np.minimum, np.maximum))
    is_primary = items < matrix.primary
    high = np.pad(matrix.high, (0, matrix.width - matrix.primary))[items]
    clash = np.where(is_primary, summed > high, (uses > 1) & ((least == 0) | (least != most)))
    kept = ~np.isin(owners, owners[clash])
    numbers, lengths = np.unique(owners[kept], return_counts=True)
    values = np.where(is_primary, summed.clip(max=MAX_UNITS), most)[kept]  # which meets any low
    origin = numbers.astype(np.int32), matrix.item_numbers
    entries = offsets(lengths), items[kept].astype(np.int32), values.astype(np.int32)
    return Matrix(*entries, matrix.low, matrix.high, matrix.width, origin)
