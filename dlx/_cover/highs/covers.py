"""A cover as an integer programme."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from dlx._cover.highs.programme import Programme, loaded
from dlx._cover.model.matrix import Matrix, offsets
from dlx._cover.model.problem import ExactCover, flatten
from dlx.errors import UsageError


def programme_of(matrix: Matrix, costs: list[float]) -> Programme:
    """Each (item, colour) is a further column, which uses the item, and which its options need."""
    is_colored = matrix.colored
    codes = matrix.items[is_colored].astype(np.int64) << 32 | matrix.values[is_colored]
    kinds, kind = np.unique(codes, return_inverse=True)
    needs, rows = matrix.width + np.arange(len(codes)), matrix.items.copy()
    rows[is_colored] = needs
    kind_columns = matrix.height + np.append(kind, np.arange(len(kinds)))
    columns = np.append(matrix.owners, kind_columns)
    rows = np.concatenate([rows, needs, kinds >> 32])
    units = np.where(is_colored, 1, matrix.values.clip(1))
    values = units, -np.ones(len(kind)), np.ones(len(kinds))
    order, spare = columns.argsort(kind="stable"), np.zeros(matrix.width - matrix.primary)
    return Programme(
        costs=np.append(costs, np.zeros(len(kinds))),
        most=np.ones(matrix.height + len(kinds)),
        starts=offsets(np.bincount(columns)),
        rows=rows[order],
        values=np.concatenate(values)[order],
        low=np.concatenate([matrix.low, spare, np.full(len(needs), -np.inf)]),
        high=np.concatenate([matrix.high, spare + 1, np.zeros(len(needs))]),
    )


def mps_of(problem: ExactCover) -> str:
    """Column ck is option k, and row rk is item k. Any further ones serve the colours."""
    matrix, costs = flatten(problem), problem.costs
    for option, cost in enumerate(costs):
        written = f"{float(cost):.15g}"
        if type(cost) is not float and written != str(cost) and float(written) != cost:
            raise UsageError(f"option {option} costs {cost}, but MPS has only 15 digits")
    programme = programme_of(matrix, [*map(float, costs)])
    programme.most[: matrix.height] = matrix.choosable
    with TemporaryDirectory() as folder:
        path = Path(folder, "cover.mps")
        loaded(programme, len(programme.costs)).writeModel(str(path))
        return path.read_text("ascii")
