"""Small operations on grids."""

from dlx_plugins.nonogram._kernels.masks import as_mask, load, store
from dlx_plugins.nonogram._kernels.state import WORK, State, color_count, grid_size, helper


@helper
def allows(s: State, row: int, column: int, color: int) -> bool:
    """Whether the current grid, which comes first in `grids`, allows a cell this colour."""
    return bool((load(s.grids, row * color_count(s) + color) >> column) & 1 != 0)


@helper
def rule_out(s: State, grid: int, row: int, column: int, color: int) -> None:
    """Take a colour from a cell, if it still has it, and queue the cell's lines."""
    grids, colors, size = s.grids, color_count(s), grid_size(s)
    in_row, in_column = as_mask(grids, 1) << column, as_mask(grids, 1) << row
    across = grid * size + row * colors + color
    if load(grids, across) & in_row != 0:
        down, queues = grid * size + (s.height + column) * colors + color, (grid + 1) * size - 2
        store(grids, across, load(grids, across) ^ in_row)
        store(grids, down, load(grids, down) ^ in_column)
        store(grids, queues, load(grids, queues) | in_column)
        store(grids, queues + 1, load(grids, queues + 1) | in_row)
        s.choices_left[grid] -= 1


@helper
def assume(s: State, grid: int, row: int, column: int, color: int) -> None:
    for other in range(color_count(s)):
        if other != color:
            rule_out(s, grid, row, column, other)


@helper
def copy(s: State, source: int, target: int) -> None:
    size = grid_size(s)
    for index in range(size):
        store(s.grids, target * size + index, load(s.grids, source * size + index))
    s.choices_left[target] = s.choices_left[source]
    s.registers[WORK] += 1 + size // 64
