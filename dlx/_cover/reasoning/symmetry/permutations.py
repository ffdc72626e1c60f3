"""Permutations as arrays, with `after[before]` for a product, and the groups that they make."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from dlx._cover.model.matrix import Ints
from dlx.limits import Limits

MAX_TABLE = 1 << 26  # numbers, in all the permutations that are held at once
_STIRRING, _FEWEST_SLOTS = 5, 10
_CONVINCING = 60  # random elements in a row that add nothing to a chain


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
