"""What searches tell their callers."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from dlx._cover.model.costs import Cost


@dataclass(frozen=True)
class Progress:
    """How far a search has come."""

    share: float
    """Done so far, from 0 to 1. It is a guess, and never goes back."""
    count: int
    """Solutions so far."""
    seconds: float
    """Spent in this run."""
    rate: float
    """Solutions a second, in this run."""
    seconds_left: float | None
    """None until there is something to go by."""
    cost: Cost | None = None
    """In a search for the cheapest: the best so far."""
    bound: Cost | None = None
    """And what no solution can cost less than."""
    states: int | None = None
    """Searched so far, in a state space. There the share stays 0."""


@dataclass(frozen=True)
class Optimum:
    solution: Any
    cost: Cost


@dataclass(frozen=True)
class Refutation:
    """Why there is no solution. docs/api.md says how to check it."""

    weights: dict[Hashable, int]
    """By item; those of 0 are left out."""
    modulus: int


@dataclass(frozen=True)
class Estimate:
    """What a count would give and take. A range should hold the truth 9 times in 10."""

    solutions: float | None
    """None where no probe reached a solution, which does not mean that there is none."""
    solutions_range: tuple[float, float] | None
    seconds: float
    seconds_range: tuple[float, float]
    exact: bool
    """The count was quick, so these are its results: `solutions` is an exact int."""
