"""Sharing things out: shifts, loads and abstract sets."""

from itertools import pairwise, product
from random import Random

from .classics import langford, queens
from .graphs import matchings
from .problem import Problem, option, shuffled
from .squares import latin


def roster(people: int, days: int, volunteers: int, seed: int) -> Problem:
    """Two people for each of three shifts a day, fairly shared, and no morning after a night."""
    rng, shifts, options = Random(seed), range(3), []
    for day, shift in product(range(days), shifts):
        for person in sorted(rng.sample(range(people), volunteers)):
            rest = {0: [("rest", person, day)], 2: [("rest", person, day + 1)]}.get(shift, [])
            options.append(option(person, ("shift", day, shift), ("day", person, day), *rest))
    fair = 6 * days // people
    staffed = {("shift", day, shift): (2, 2) for day, shift in product(range(days), shifts)}
    return Problem.of([], options, staffed | dict.fromkeys(range(people), (fair, fair + 1)))


def bin_packing(bins: int, parcels_each: int, capacity: int, seed: int) -> Problem:
    """Fill the bins to the brim, with parcels that were cut from full bins."""
    rng, sizes = Random(seed), []
    for _ in range(bins):
        cuts = sorted(rng.sample(range(1, capacity), parcels_each - 1))
        sizes += [end - start for start, end in pairwise([0, *cuts, capacity])]
    return Problem.of(
        range(len(sizes)),
        (
            option(parcel, weights={("bin", k): size})
            for parcel, size in enumerate(shuffled(sizes, rng))
            for k in range(bins)
        ),
        {("bin", k): (capacity, capacity) for k in range(bins)},
    )


def set_partition(items: int, sets: int, size: int, seed: int) -> Problem:
    """Random sets of about the given size, among which one partition is hidden."""
    rng = Random(seed)
    order, parts = shuffled(range(items), rng), items // size
    chosen = [order[k::parts] for k in range(parts)]
    chosen += [rng.sample(order, size + rng.randint(-1, 1)) for _ in range(sets - parts)]
    return Problem.of(range(items), (option(*sorted(each)) for each in shuffled(chosen, rng)))


def latin_union(parts: int, order: int, holes: int) -> Problem:
    """Latin square completions that share no item. Each is too wide for a sweep."""
    primary, options = [], []
    for k in range(parts):
        part = latin(order, holes, k)
        part = part.renamed({item: f"{k}_{item}" for item in part.primary})
        primary, options = primary + part.primary, options + part.options
    return Problem.of(primary, options)


def disjoint_union(parts: int, seed: int) -> Problem:
    """Small problems that share no item, shuffled together. Their counts multiply."""
    rng, primary, options = Random(seed), [], []
    for k in range(parts):
        part = rng.choice([queens(7), queens(8), langford(7), matchings(24, 4, seed + k)])
        part = part.renamed({item: f"{k}_{item}" for item in part.primary + part.secondary})
        primary += part.primary
        options += part.options
    return Problem.of(shuffled(primary, rng), shuffled(options, rng))
