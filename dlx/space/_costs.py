"""A space's costs and its heuristic, checked as they come."""

import math
from collections.abc import Callable
from numbers import Rational, Real
from typing import Any

from dlx.errors import ModelError
from dlx.space._checks import brief

_FLOAT_TOLERANCE = 1e-12


def overestimate(goal: object) -> ModelError:
    return ModelError(
        f"the heuristic overestimates on the way to the goal {brief(goal)}; it must never exceed "
        "the cost that remains, and so be 0 at a goal"
    )


def is_less(low: float, high: float) -> bool:
    """Less by more than rounding, so that 0.1 + 0.2 ties with 0.3."""
    if isinstance(low, float) or isinstance(high, float):
        return low < high and not math.isclose(low, high, rel_tol=_FLOAT_TOLERANCE)
    return low < high


def checked_cost(space: object) -> Callable[[Any, Any, Any], float]:
    cost = _method(space, "cost", "state, move, next_state")

    def checked(state: Any, move: Any, following: Any) -> float:
        given = cost(state, move, following) if cost else 1
        value: float = _number(given)
        if not value >= 0:
            raise ModelError(
                f"the move {brief(move)} from {brief(state)} costs {brief(given)}; "
                "a cost must be a number, 0 or more"
            )
        return value

    return checked


def checked_heuristic(space: object) -> Callable[[Any], float]:
    heuristic = _method(space, "heuristic", "state")

    def checked(state: Any) -> float:
        given = heuristic(state) if heuristic else 0
        value: float = _number(given)
        if value != value:
            raise ModelError(f"the heuristic of {brief(state)} is {brief(given)}, not a number")
        # Adding 0.0 would turn a goal's exact total into a float.
        return value if value > 0 else 0

    return checked


def _method(space: object, name: str, parameters: str) -> Callable[..., Any] | None:
    method: Callable[..., Any] | None = getattr(space, name, None)
    if method is not None and not callable(method):
        raise ModelError(f"{name} must be a method, {name}({parameters}), not {brief(method)}")
    return method


def _number(value: Any) -> Any:
    """An int, a float or a fraction, since numpy's small types overflow. NaN for a non-number."""
    if type(value) is int or type(value) is float:
        return value
    from decimal import Decimal
    from fractions import Fraction

    if isinstance(value, Decimal) and value.is_finite():
        value = Fraction(value)
    if isinstance(value, Rational):
        return int(value.numerator) if value.denominator == 1 else value
    return float(value) if isinstance(value, Real | Decimal) else math.nan
