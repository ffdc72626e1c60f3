"""A linear or integer programme, and a HiGHS that holds one."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]

_BY_COLUMNS, _MINIMISE = 1, 1


class Programme(NamedTuple):
    """Minimise `costs @ x`, with `0 <= x <= most` and `low <= A @ x <= high`.

    Column k of A has the entries starts[k]:starts[k + 1] of `rows` and `values`.
    """

    costs: Reals
    most: Reals
    starts: NDArray[Any]
    rows: NDArray[Any]
    values: NDArray[Any]
    low: NDArray[Any]
    high: NDArray[Any]

    def with_shortfalls(self, rows: NDArray[Any]) -> "Programme":
        """With a column that makes up what each of these rows lacks, at a cost of 1 a unit."""
        ones = np.ones(len(rows))
        return self._replace(
            costs=np.append(self.costs, ones),
            most=np.append(self.most, np.inf * ones),
            starts=np.append(self.starts, self.starts[-1] + 1 + np.arange(len(rows))),
            rows=np.append(self.rows, rows),
            values=np.append(self.values, ones),
        )


def loaded(programme: Programme, integers: int, **options: Any) -> Any:
    """The first so many columns are integers."""
    import highspy

    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    for name, value in {"output_flag": False, "parallel": "off", "threads": 1, **options}.items():
        solver.setOptionValue(name, value)
    costs, most, starts, rows, values, low, high = programme
    sizes = len(costs), len(low), len(rows), _BY_COLUMNS, _MINIMISE, 0.0
    columns = costs, np.zeros(len(costs)), most
    is_integer = (np.arange(len(costs)) < integers).astype(np.int32)
    solver.passModel(*sizes, *columns, low, high, starts[:-1], rows, values, is_integer)
    return solver


def over_a_half(values: Any) -> list[int]:
    columns: list[int] = np.flatnonzero(np.array(values) > 0.5).tolist()
    return columns
