"""Small operations on grids."""

from dlx.jit import inline
from dlx_plugins.nonogram._kernels.state import State


@inline
def allows(s: State, row: int, column: int, color: int) -> bool:
    """Whether the current grid, which comes first in `grids`, allows a cell this colour."""
    return bool((s.grids[row * s.colors + color] >> column) & 1 != 0)


@inline
def is_open(s: State, row: int, column: int) -> bool:
    colors = 0
    for color in range(s.colors):
        colors += allows(s, row, column, color)
    return colors > 1


@inline
def rule_out(s: State, grid: int, row: int, column: int, color: int) -> None:
    """Take a colour from a cell, if it still has it, and queue the cell's lines."""
    grids, colors, size = s.grids, s.colors, s.grid_size
    in_row, in_column = (s.nothing + 1) << column, (s.nothing + 1) << row
    across = grid * size + row * colors + color
    if grids[across] & in_row != 0:
        down, queues = grid * size + (s.height + column) * colors + color, (grid + 1) * size - 2
        grids[across] ^= in_row
        grids[down] ^= in_column
        grids[queues] |= in_column
        grids[queues + 1] |= in_row
        s.choices_left[grid] -= 1


@inline
def assume(s: State, grid: int, row: int, column: int, color: int) -> None:
    for other in range(s.colors):
        if other != color:
            rule_out(s, grid, row, column, other)


@inline
def copy(s: State, source: int, target: int) -> None:
    size = s.grid_size
    for index in range(size):
        s.grids[target * size + index] = s.grids[source * size + index]
    s.choices_left[target] = s.choices_left[source]
    s.work += 1 + size // 64
