"""All that the search knows, kept outside the kernels so that they can pause anywhere.

A *grid* is a run of masks: for each line (rows, then columns) and each colour, the cells that may
still have that colour; then the rows, and the columns, that wait to be solved again. A *choice* is
`cell * colors + color`, with cells numbered in reading order.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from dlx.jit import Constant, Struct, inline, masks
from dlx_plugins.nonogram._clues import Clues

PROBE_BYTES = 64 << 20
CACHE_BYTES = 8 << 20
CACHE_ENTRIES_PER_LINE = 512

# Grids: the node being searched, the last node that branched, the root, then one for each probe.
CURRENT, BRANCHED, ROOT, PROBES = range(4)

Phase = IntEnum("Phase", "START LINES RESTORED FRESH PROBING WEIGHING FAILED", start=0)
Status = IntEnum("Status", "PAUSED SETTLED CONTRADICTION SOLVED EXHAUSTED", start=0)

Numbers = NDArray[np.int64]
Reals = NDArray[np.float64]
Masks = NDArray[masks.Mask]


class State(Struct):
    nothing: masks.Mask  # as wide as the longest line, with a bit to spare for its far end

    # The puzzle.
    height: Constant
    width: Constant
    colors: Constant
    first_block: Numbers  # by line, an index into the next two
    block_length: Numbers
    block_color: Numbers
    forbidden: Numbers  # the choices that the given cells rule out

    # Progress.
    work: int  # done so far, in units of about one cached line
    deadline: int  # the work at which to pause
    phase: int  # a Phase
    nodes: int
    found: int  # solutions
    closest: int  # the fewest choices that any node has had left

    # Line logic.
    grid_size: Constant
    grids: Masks
    choices_left: Numbers  # by grid
    cache_bits: Constant
    cache: Masks  # by line and hash: a line's masks, then the same solved
    scratch: Masks
    removed: Numbers  # the choices that the last propagation ruled out
    removed_count: int

    # Probing.
    clock: int  # ticks when the current grid changes
    changed_at: Numbers  # by line, the clock
    probed_at: Numbers  # by cell, the clock
    open: Numbers  # cells that were undecided when probing began
    open_count: int
    cursor: int  # the index in `open` of the next cell to probe
    quiet: int  # cells probed in a row that taught nothing
    thorough: int  # whether this node is the root, or follows a dead end
    remembering: int  # whether each open cell has probe grids of its own
    loaded: int  # if not, the cell that has the only ones
    probe_grid: Numbers  # by cell, the grid that assumes its colour 0; the other colours follow
    gain: Numbers  # by choice, how many others it rules out

    # The tree.
    depth: int
    path: Numbers  # by depth: the choice made, or ~choice once it is spent and so ruled out
    trail_start: Numbers  # by depth
    trail_index: Numbers  # with the next, how to take BRANCHED back to earlier nodes
    trail_mask: Masks
    trail_count: int
    dead_ends: int  # since the last restart
    restarts: int

    # What to branch on.
    beliefs: Reals  # by direction and choice
    sums: Reals  # scratch
    lines_to_weigh: int  # at this node
    branched_at: int  # the clock at the last choice
    blame: Reals  # by line, its recent contradictions

    def __init__(self, clues: Clues):
        """Most of this memory is never touched, and so never taken, unless the search goes deep."""
        height, width, colors = clues.height, clues.width, len(clues.palette)
        lines, cells, longest = clues.rows + clues.columns, height * width, max(height, width)
        mask, choices, most_blocks = masks.dtype(longest + 1), cells * colors, max(map(len, lines))
        # Knowing that there are two colours lets the compiler unroll the loops over them.
        super().__init__(8 * mask.itemsize, **({"colors": 2} if colors == 2 else {}))
        self.height, self.width, self.colors = height, width, colors
        self.first_block = np.cumsum([0, *map(len, lines)], dtype=np.int64)
        self.block_length = np.array([block.length for clue in lines for block in clue], np.int64)
        self.block_color = np.array([block.color for clue in lines for block in clue], np.int64)
        self.forbidden = np.array([cell * colors + c for cell, c in clues.ruled_out()], np.int64)

        self.grid_size = size = len(lines) * colors + 2
        grids = PROBES + max(colors, min(choices, PROBE_BYTES // (size * mask.itemsize)))
        self.grids, self.choices_left = np.empty(grids * size, mask), np.empty(grids, np.int64)
        entries = min(CACHE_ENTRIES_PER_LINE, cells, CACHE_BYTES // (2 * size * mask.itemsize))
        self.cache_bits = max(1, entries.bit_length() - 1)
        self.cache = np.zeros(2 * size << self.cache_bits, mask)
        self.scratch = np.empty(2 * most_blocks + 2, mask)

        self.changed_at, self.blame = np.zeros(len(lines), np.int64), np.zeros(len(lines))
        self.probed_at, self.open, self.probe_grid = np.empty((3, cells), np.int64)
        self.removed, self.gain, self.path, self.trail_start = np.empty((4, choices), np.int64)
        self.trail_index = np.empty(2 * choices, np.int64)
        self.trail_mask = np.empty(2 * choices, mask)
        self.beliefs = np.zeros(2 * choices)
        self.sums = np.empty(2 * (longest + 1) * (colors + most_blocks + 2))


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
