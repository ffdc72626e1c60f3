"""Sets, matrices and costs as people hold them. scipy and pandas are known by their methods."""

import operator
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from dlx.errors import ModelError, shown
from dlx.limits import MAX_COST, MAX_UNITS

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


def is_boolean(value: object) -> bool:
    """Python's or numpy's. Taken for a number, a mask's member would name item or option 0 or 1."""
    return type(value).__name__ == "bool"


def in_order(items: Iterable[Hashable]) -> Sequence[Hashable]:
    """A set is sorted, since its own order may change from run to run."""
    if not isinstance(items, set | frozenset):
        return tuple(items)
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=repr)


def read_sets(sets: Any) -> tuple[list[Any] | None, Sequence[Any]]:
    """The labels, if they have any, and the options."""
    labels = list(sets.keys()) if hasattr(sets, "keys") else None
    given: Any = in_order(sets) if labels is None else [each for _, each in sets.items()]
    if {list, tuple}.issuperset(map(type, given)):
        return labels, given
    options = []
    for index, each in enumerate(given):
        if not isinstance(each, Iterable):
            name = shown(labels[index] if labels else index)
            raise ModelError(f"set {name} is {shown(each)}, and not a collection of items")
        options.append(each if isinstance(each, dict) else in_order(each))
    return labels, options


class Table(NamedTuple):
    labels: list[Any] | None
    names: Sequence[Hashable]
    lengths: Any  # by row: how many entries it has
    columns: Any  # and where
    weights: Any


def read_matrix(matrix: Any) -> Table:
    import numpy as np

    labels = names = None
    if hasattr(matrix, "columns") and hasattr(matrix, "index"):
        labels, names = matrix.index.tolist(), matrix.columns.tolist()
        is_sparse = names and all(getattr(kind, "fill_value", 1) == 0 for kind in matrix.dtypes)
        matrix = matrix.sparse.to_coo() if is_sparse else matrix.to_numpy(na_value=np.nan)
        for name, uses in Counter(names).most_common(1):
            if uses > 1:
                raise ModelError(f"the matrix has {uses} columns called {shown(name)}")
    shape, rows, columns, values = (_sparse if hasattr(matrix, "tocoo") else _dense)(matrix)
    is_sound = [_is_weight(each) for each in values[values != 1].tolist()]
    for at in np.flatnonzero(values != 1)[~np.array(is_sound, np.bool_)][:1]:
        value, row, column = values[at : at + 1].tolist()[0], int(rows[at]), int(columns[at])
        row, column = labels[row] if labels else row, names[column] if names else column
        cause = f"the matrix holds {shown(value)} in row {shown(row)}, column {shown(column)}"
        raise ModelError(f"{cause}; use 0, 1 and other whole weights")
    lengths = np.bincount(rows, minlength=shape[0])
    return Table(labels, names or range(shape[1]), lengths, columns, values.astype(np.int32))


def _is_weight(value: object) -> bool:
    return isinstance(value, int | float) and 0 < value <= MAX_UNITS and value % 1 == 0


def _dense(matrix: Any) -> tuple[Any, Any, Any, Any]:
    """Its shape; and the rows, columns and values of all that is not 0."""
    import numpy as np

    try:
        cells = np.asarray(matrix)
    except ValueError:
        raise ModelError("the matrix's rows differ in length") from None
    _require_two(cells.ndim)
    rows, columns = np.nonzero(cells != 0)
    return cells.shape, rows, columns, cells[rows, columns]


def _sparse(matrix: Any) -> tuple[Any, Any, Any, Any]:
    _require_two(matrix.ndim)
    compressed = matrix.tocsr(copy=True)
    compressed.sum_duplicates()
    compressed.eliminate_zeros()
    listed = compressed.tocoo()
    return matrix.shape, listed.row, listed.col, listed.data


def _require_two(dimensions: int) -> None:
    if dimensions != 2:
        raise ModelError(f"the matrix must have 2 dimensions, not {dimensions}")
