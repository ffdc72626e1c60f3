"""Costs as people give them. An exact number stays exact."""

import operator
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeAlias

from dlx._cover.model.sizes import MAX_COST
from dlx.errors import ModelError, shown

if TYPE_CHECKING:
    from decimal import Decimal
    from fractions import Fraction

    Cost: TypeAlias = int | float | Decimal | Fraction
else:  # those two are slow to import
    Cost = object

Costs: TypeAlias = Iterable[Cost] | Mapping[Any, Cost]

_MOST_PLACES = 1000  # of a Decimal, which becomes a whole number


def read_costs(costs: Costs | None, labels: Sequence[Any]) -> dict[int, Cost]:
    """By option. They are given in the options' order, or by label, where 0 may be left out."""
    if costs is None:
        return {}
    if hasattr(costs, "items"):
        by_label, known = dict(costs.items()), set(labels)
        for label, uses in Counter(label for label, _ in costs.items()).most_common(1):
            if uses > 1:
                raise ModelError(f"there are {uses} costs for {shown(label)}; give them as a list")
        for label in by_label.keys() - known:
            raise ModelError(f"there is a cost for {shown(label)}, but no such option")
        costs = [by_label.get(label, 0) for label in labels]
    if isinstance(costs, Set) or len(listed := list(costs)) != len(labels):
        raise ModelError(f"give a list of {len(labels):,} costs, one for each option")
    return {index: checked_cost(cost, index) for index, cost in enumerate(listed)}


def checked_cost(cost: Any, option: int) -> Cost:
    number: Cost | None = cost if type(cost) in (int, float) else _plain(cost)
    if number is None or not -MAX_COST < number < MAX_COST:
        mend = "give a finite int, float, Decimal or Fraction, below 1e300"
        raise ModelError(f"option {option} has the cost {shown(cost)}; {mend}")
    return number


def _plain(cost: Any) -> Cost | None:
    """As one of Python's own types, or None if it is no real number."""
    with suppress(TypeError):
        return operator.index(cost)
    import numbers
    from decimal import Decimal
    from fractions import Fraction

    if isinstance(cost, Decimal):
        return cost if cost.is_finite() and abs(cost.adjusted()) < _MOST_PLACES else None
    with suppress(TypeError, ValueError, AttributeError, OverflowError):
        if isinstance(cost, numbers.Rational):
            return Fraction(operator.index(cost.numerator), operator.index(cost.denominator))
        is_complex = isinstance(cost, numbers.Complex) and not isinstance(cost, numbers.Real)
        if hasattr(cost, "__float__") and not is_complex:
            return float(cost) if float(cost) == cost else Fraction(*cost.as_integer_ratio())
    return None
