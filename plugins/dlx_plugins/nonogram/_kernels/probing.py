"""Probing: assume each colour of each open cell in turn, and see what line logic makes of it.

Each assumption keeps its grid from one round, and one node, to the next. Probing it again then
costs only the lines that have news, and lets contrapositives build up: if A rules out B, then B's
grid loses A, which line logic might never find. This is FP2 of Wu et al., "An efficient approach
to solving nonograms" (2013), for any number of colours.
"""

from dlx.jit import inline, popcount, routine, trailing_zeros
from dlx_plugins.nonogram._kernels import state
from dlx_plugins.nonogram._kernels.lines import propagate
from dlx_plugins.nonogram._kernels.state import CURRENT, PROBES, State, Status


@inline
def _load_probes(s: State, cell: int) -> None:
    row, column = divmod(cell, s.width)
    for color in range(s.colors):
        state.copy(s, CURRENT, s.probe_grid[cell] + color)
        state.assume(s, s.probe_grid[cell] + color, row, column, color)
    s.probed_at[cell], s.loaded = s.clock, cell


@routine
def begin_probing(s: State) -> None:
    """List the open cells, and forget the probes of other branches."""
    colors, cells = s.colors, 0
    for row in range(s.height):
        for column in range(s.width):
            if state.is_open(s, row, column):
                s.open[cells] = row * s.width + column
                cells += 1
    remembering = PROBES + cells * colors <= len(s.choices_left)
    for index in range(cells):
        s.probe_grid[s.open[index]] = PROBES + index * colors * remembering
        if remembering:
            _load_probes(s, s.open[index])
    s.open_count, s.remembering, s.loaded = cells, remembering, -1
    s.cursor, s.thorough = 0, True
    s.work += s.height * s.width // 16


@inline
def _catch_up(s: State, cell: int) -> None:
    """Give a cell's probes what the current grid has learnt since they last looked.

    A line needs solving only if each of the two grids knew something that the other did not.
    """
    grids, colors, size = s.grids, s.colors, s.grid_size
    since, nothing = s.probed_at[cell], s.nothing
    first, work = s.probe_grid[cell], size // 32
    for line in range(s.height + s.width):
        if s.changed_at[line] <= since:
            continue
        work += 1
        down = int(line >= s.height)
        for grid in range(first, first + colors):
            news, own, lost = nothing, nothing, 0
            for index in range(line * colors, (line + 1) * colors):
                current, probed = grids[index], grids[grid * size + index]
                both = current & probed
                grids[grid * size + index] = both
                news, own = news | (probed ^ both), own | (current ^ both)
                lost += popcount(probed ^ both)
            s.choices_left[grid] -= lost * (1 - down)
            queue = (grid + 1) * size - 2 + down
            needed = s.nothing + (news != 0) & (own != 0)
            grids[queue] |= needed << (line - down * s.height)
    s.probed_at[cell] = s.clock
    s.work += work // 2


@inline
def _keep_shared(s: State, cell: int, row: int, column: int) -> None:
    """Rule out what every colour of the cell rules out."""
    grids, colors, size = s.grids, s.colors, s.grid_size
    first, live = s.probe_grid[cell], 0
    for color in range(colors):
        live |= state.allows(s, row, column, color) << color
    for index in range(s.height * colors):
        lost = grids[index]
        for color in range(colors):
            if live >> color & 1:
                lost ^= lost & grids[(first + color) * size + index]
        while lost != 0:
            state.rule_out(s, CURRENT, index // colors, trailing_zeros(lost), index % colors)
            lost &= lost - 1
    s.work += size // 32


@inline
def _is_due(s: State, cell: int, row: int, column: int) -> bool:
    """On the way down from a node that went well, only where both of a cell's lines have news."""
    since = s.probed_at[cell]
    return bool(
        s.thorough or (s.changed_at[row] > since and s.changed_at[s.height + column] > since)
    )


@routine
def probe(s: State) -> int:
    """Go round the open cells until one teaches something, or a whole round teaches nothing."""
    colors, size = s.colors, s.grid_size
    left = s.choices_left[CURRENT]
    while s.quiet < s.open_count and s.choices_left[CURRENT] == left:
        if s.work >= s.deadline:
            return Status.PAUSED
        cell = s.open[s.cursor]
        row, column = divmod(cell, s.width)
        if _is_due(s, cell, row, column) and state.is_open(s, row, column):
            if not s.remembering and s.loaded != cell:
                _load_probes(s, cell)
            if s.probed_at[cell] < s.clock:
                _catch_up(s, cell)
            learnt = False
            for color in range(colors):
                grid = s.probe_grid[cell] + color
                queues = (grid + 1) * size - 2
                waiting = s.grids[queues] | s.grids[queues + 1]
                if waiting != 0 and state.allows(s, row, column, color):
                    status = propagate(s, grid)
                    if status == Status.CONTRADICTION:
                        state.rule_out(s, CURRENT, row, column, color)
                        return Status.SETTLED
                    learnt |= s.removed_count > 0
                    for index in range(s.removed_count * s.remembering):
                        other, its_color = divmod(s.removed[index], colors)
                        state.rule_out(s, s.probe_grid[other] + its_color, row, column, color)
                    if status == Status.PAUSED:
                        return Status.PAUSED
                s.gain[cell * colors + color] = left - s.choices_left[grid]
            if learnt:
                _keep_shared(s, cell, row, column)
            s.work += 1
        s.quiet += 1
        s.cursor = s.cursor + 1 if s.cursor + 1 < s.open_count else 0
    return Status.SETTLED
