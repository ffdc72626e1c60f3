"""What searches tell their callers."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from dlx._cover.model.holdings import Cost

Solution = TypeVar("Solution", covariant=True)


@dataclass(frozen=True)
class Progress:
    """How far a search has come. A `progress` callback gets one about five times a second.

    `share` guesses the part that is done, from 0 to 1. `count` solutions are known after `seconds`,
    at `rate` a second, and `seconds_left` is None until there is something to go by. A search for
    the cheapest gives the best `cost` so far, and a `bound` that no solution is under. A state
    space gives its `states` so far and such a `bound`, and its share stays 0.

    >>> dlx.count(dlx.load("specs/cube.txt"), progress=lambda now: print(now.share))
    1.0
    11520
    """

    share: float
    count: int
    seconds: float
    rate: float
    seconds_left: float | None
    cost: Cost | None = None
    bound: Cost | None = None
    states: int | None = None


@dataclass(frozen=True)
class Optimum(Generic[Solution]):
    """A `solution` and its `cost`. If a gap stopped the search, no solution is under `bound`.

    >>> dlx.cheapest(dlx.ExactCover.from_sets(["a", "a"], costs=[5, 3])).cost
    3
    """

    solution: Solution
    cost: Cost
    bound: Cost | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Refutation:
    """Whole `weights`, by item, which show that there is no solution. Those of 0 are left out.

    An option's total is the sum of its items' weights, each times the units that it takes. If the
    `modulus` is 0, no option's total is negative, yet the items' is, even with each item at the end
    of its bounds that favours it. Otherwise every option's total is a multiple of the modulus, and
    the items' is not. A secondary item counts from 0 to 1, and one with colours has no weight.

    >>> dlx.refute(dlx.ExactCover.from_sets(["ab", "bc", "ca"])).modulus
    2
    """

    weights: dict[Hashable, int]
    modulus: int


@dataclass(frozen=True)
class Conflict:
    """Some `items`, and options to `take` and to `omit`, that admit no solution by themselves.

    If it `is_minimal`, they admit one without any one of them. It is, unless time ran out.

    >>> dlx.conflict(dlx.ExactCover.from_sets(["ab", "bc", "c"]), take=[1])
    Conflict(items=('a', 'b'), take=(1,), omit=(), is_minimal=True)
    """

    items: tuple[Hashable, ...]
    take: tuple[int, ...]
    omit: tuple[int, ...]
    is_minimal: bool


@dataclass(frozen=True)
class Estimate:
    """How many `solutions` a count would give, and in how many `seconds` on this machine.

    `solutions_range` and `seconds_range` should hold the truth nine times in ten. Where no probe
    reached a solution, the first two are None, which does not mean 0. If it is `exact`, the count
    was quick, and these are its results.

    >>> dlx.estimate(dlx.load("specs/cube.txt")).exact
    True
    """

    solutions: float | None
    solutions_range: tuple[float, float] | None
    seconds: float
    seconds_range: tuple[float, float]
    exact: bool


@dataclass(frozen=True)
class Rating:
    """How hard a puzzle is: a `score`, its `level`, whether it is `unique`, and `steps` in words.

    >>> dlx.rate(dlx.ExactCover.from_sets(["ab", "b"])).steps
    ('0 is the only option left for a.',)
    """

    score: float
    level: Literal["easy", "medium", "hard"]
    unique: bool
    steps: tuple[str, ...]


@dataclass(frozen=True)
class Automorphisms:
    """A group: its `order`, and `generators` in the form that `symmetries=` takes.

    >>> dlx.automorphisms(dlx.ExactCover.from_sets(["ab", "bc"]))
    Automorphisms(order=2, generators=({'a': 'c', 'c': 'a'},))
    """

    order: int
    generators: tuple[dict[Hashable, Hashable], ...]


@dataclass(frozen=True)
class SolutionClass(Generic[Solution]):
    """One `solution` of a class, the class's `size`, and the order of the solution's `stabiliser`.

    >>> next(dlx.classes(dlx.load("specs/cube.txt"))).size
    48
    """

    solution: Solution
    size: int
    stabiliser: int


Reporter = Callable[[Progress], object]
