"""Problems whose options have costs."""

from random import Random

from dlx import shapes

from .allocations import roster
from .classics import packing
from .problem import Problem, option

Priced = tuple[Problem, list[int]]


def partitioning(items: int, options: int, shortest: int, longest: int, seed: int) -> Priced:
    """Random sets at random costs. Each item has a dear option of its own, so it is solvable."""
    rng = Random(seed)
    sets = [rng.sample(range(items), rng.randint(shortest, longest)) for _ in range(options)]
    costs = [rng.randint(10 * len(each), 100 * len(each)) for each in sets] + [200] * items
    sets += [[item] for item in range(items)]
    return Problem.of(range(items), (option(*each) for each in sets)), costs


def planted(items: int, options: int, shortest: int, longest: int, seed: int) -> Priced:
    """As `partitioning`, but solvable only thanks to a few hidden partitions."""
    rng, sets = Random(seed), []
    for _ in range(3):
        left = rng.sample(range(items), items)
        while left:
            sets.append([left.pop() for _ in range(min(rng.randint(shortest, longest), len(left)))])
    sets += [rng.sample(range(items), rng.randint(shortest, longest)) for _ in range(options)]
    rng.shuffle(sets)
    costs = [rng.randint(1, 100) for _ in sets]
    return Problem.of(range(items), (option(*each) for each in sets)), costs


def pairings(flights: int, options: int, seed: int) -> Priced:
    """Crews fly a few flights that follow closely, and are paid for the time away."""
    rng, sets = Random(seed), [[flight] for flight in range(flights)]
    while len(sets) < options:
        legs = [rng.randrange(flights)]
        for _ in range(rng.randint(2, 7)):
            legs.append(legs[-1] + rng.randint(1, 20))
        sets.append([leg for leg in legs if leg < flights])
    costs = [500 + 7 * (legs[-1] - legs[0]) + rng.randrange(300) for legs in sets]
    return Problem.of(range(flights), (option(*each) for each in sets)), costs


def intervals(items: int, options: int, seed: int) -> Priced:
    """Runs of neighbouring items, a few with a gap. The linear programme is nearly enough."""
    rng, sets = Random(seed), [[item] for item in range(items)]
    while len(sets) < options:
        first = rng.randrange(items)
        run = range(first, min(first + rng.randint(2, 12), items))
        sets.append([item for item in run if item == first or rng.random() < 0.97])
    costs = [rng.randint(80 * len(each), 120 * len(each)) + 100 for each in sets]
    return Problem.of(range(items), (option(*each) for each in sets)), costs


def at_random(problem: Problem, seed: int) -> Priced:
    rng = Random(seed)
    return problem, [rng.randint(1, 100) for _ in problem.options]


def tiling(order: int, rows: int, columns: int, seed: int) -> Priced:
    """By any number of each polyomino of an order."""
    pieces = [shapes.Piece(str(k), cells) for k, cells in enumerate(shapes.polyominoes(order))]
    return at_random(packing(pieces, rows, columns, copies=(0, None)), seed)


def wishes(nurses: int, days: int, each_day: int, seed: int) -> Priced:
    return at_random(roster(nurses, days, each_day, seed), seed)


def most_pieces(name: str, side: int) -> Priced:
    """As many copies of one pentomino as fit in a square."""
    pieces = [piece for piece in shapes.piece_set("pentominoes") if piece.name == name]
    options = packing(pieces, side, side, copies=(0, None)).options
    options = [option("pieces", *each.items) for each in options]
    return Problem.of([], options, {"pieces": (0, side * side // 5)}), [-1] * len(options)
