"""The arrays in which the search keeps all that it knows, so that it can pause anywhere.

A *grid* is a run of masks: for each line (rows, then columns) and each colour, the cells that may
still have that colour; then the rows, and the columns, that wait to be solved again. A *choice* is
`cell * colors + color`, with cells numbered in reading order.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from dlx.jit import inline
from dlx_plugins.nonogram._clues import Clues
from dlx_plugins.nonogram._kernels.masks import mask_dtype

PROBE_BYTES = 48 << 20
CACHE_BYTES = 8 << 20
CACHE_ENTRIES_PER_LINE = 512

# Grids: the node being searched, the last node that branched, the root, then one for each probe.
CURRENT, BRANCHED, ROOT, PROBES = range(4)

# Registers.
(
    WORK,  # done so far, in units of about one cached line
    DEADLINE,  # the WORK at which to pause
    PHASE,
    DEPTH,
    TRAIL,  # entries in use
    NODES,
    CLOCK,  # ticks when the current grid changes
    OPEN,  # entries in use
    CURSOR,  # the index in `open` of the next cell to probe
    QUIET,  # cells probed in a row that taught nothing
    REMEMBERING,  # whether each open cell has probe grids of its own
    LOADED,  # if not, the cell that has the only ones
    REMOVED,  # entries in use
    SWEEPS,  # of belief propagation, still to do at this node
    CLOSEST,  # the fewest choices that any node has had left
) = range(15)

# Phases.
START, LINES, RESTORED, FRESH, PROBING, WEIGHING, FAILED = range(7)

# What a step reports.
PAUSED, SETTLED, CONTRADICTION, SOLVED, EXHAUSTED = range(5)

Function = TypeVar("Function", bound=Callable[..., Any])
Masks = NDArray[np.void]
Numbers = NDArray[np.int64]


class State(NamedTuple):
    height: int
    width: int
    palette_size: int
    two_colors: tuple[int, ...]  # not empty if so: its type lets the compiler unroll colour loops
    cache_bits: int
    first_block: Numbers  # by line, an index into the next two
    block_length: Numbers
    block_color: Numbers
    registers: Numbers
    grids: Masks
    choices_left: Numbers  # by grid
    cache: Masks  # by line and hash: a line's masks, then the same solved
    scratch: Masks
    removed: Numbers  # the choices that the last propagation ruled out
    changed_at: Numbers  # by line, the CLOCK
    probed_at: Numbers  # by cell, the CLOCK
    open: Numbers  # cells that were undecided when probing began
    probe_grid: Numbers  # by cell, the grid that assumes its colour 0; the other colours follow
    gain: Numbers  # by choice, how many others it rules out
    path: Numbers  # by depth: the choice made, or ~choice once it is spent and so ruled out
    trail_start: Numbers  # by depth
    trail_index: Numbers  # with the next, how to take BRANCHED back to earlier nodes
    trail_mask: Masks
    beliefs: NDArray[np.float64]  # by direction and choice
    sums: NDArray[np.float64]  # scratch
    knobs: NDArray[np.float64]


def new_state(clues: Clues) -> State:
    """Most of this memory is never touched, and so never taken, unless the search goes deep."""
    height, width, colors = clues.height, clues.width, len(clues.palette)
    lines, cells, longest = clues.rows + clues.columns, height * width, max(height, width)
    mask, choices, most_blocks = mask_dtype(longest), cells * colors, max(map(len, lines))
    grid = len(lines) * colors + 2
    grids = PROBES + max(colors, min(choices, PROBE_BYTES // (grid * mask.itemsize)))
    entries = min(CACHE_ENTRIES_PER_LINE, cells, CACHE_BYTES // (2 * grid * mask.itemsize))
    cache_bits = max(1, entries.bit_length() - 1)

    def numbers(size: int) -> Numbers:
        return np.empty(size, np.int64)

    return State(
        height=height,
        width=width,
        palette_size=colors,
        two_colors=(2,) if colors == 2 else (),
        cache_bits=cache_bits,
        first_block=np.cumsum([0, *map(len, lines)], dtype=np.int64),
        block_length=np.array([block.length for clue in lines for block in clue], np.int64),
        block_color=np.array([block.color for clue in lines for block in clue], np.int64),
        registers=np.zeros(CLOSEST + 1, np.int64),
        grids=np.empty(grids * grid, mask),
        choices_left=numbers(grids),
        cache=np.zeros(2 * grid << cache_bits, mask),
        scratch=np.empty(2 * most_blocks + 2, mask),
        removed=numbers(choices),
        changed_at=np.zeros(len(lines), np.int64),
        probed_at=numbers(cells),
        open=numbers(cells),
        probe_grid=numbers(cells),
        gain=numbers(choices),
        path=numbers(choices),
        trail_start=numbers(choices),
        trail_index=numbers(2 * choices),
        trail_mask=np.empty(2 * choices, mask),
        beliefs=np.zeros(2 * choices),
        sums=np.empty(2 * (longest + 1) * (colors + most_blocks + 2)),
        knobs=KNOBS,
    )

KNOBS = np.zeros(10)


def helper(function: Function) -> Function:
    """Kernels allocate nothing, so they can do without counting references to these arrays."""
    return inline(function, _nrt=False)


@helper
def color_count(s: State) -> int:
    return 2 if len(s.two_colors) else s.palette_size


@helper
def grid_size(s: State) -> int:
    return (s.height + s.width) * color_count(s) + 2


def routine(function: Function) -> Function:
    """A helper that is too large, or too seldom called, to be worth a copy in each caller."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast(Function, numba.njit(_nrt=False, **options)(function))
