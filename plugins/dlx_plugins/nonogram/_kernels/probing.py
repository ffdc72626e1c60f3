"""Probing: assume each colour of each open cell in turn, and see what line logic makes of it.

Each assumption keeps its grid from one round, and one node, to the next. Probing it again then
costs only the lines that have news, and lets contrapositives build up: if A rules out B, then B's
grid loses A, which line logic might never find. This is FP2 of Wu et al., "An efficient approach
to solving nonograms" (2013), for any number of colours.
"""

from dlx_plugins.nonogram._kernels.grids import allows, assume, copy, rule_out
from dlx_plugins.nonogram._kernels.lines import propagate
from dlx_plugins.nonogram._kernels.masks import as_mask, count, load, lowest, store
from dlx_plugins.nonogram._kernels.state import (
    CLOCK,
    CONTRADICTION,
    CURRENT,
    CURSOR,
    DEADLINE,
    LOADED,
    OPEN,
    PAUSED,
    PROBES,
    QUIET,
    REMEMBERING,
    REMOVED,
    SETTLED,
    WORK,
    State,
    color_count,
    grid_size,
    helper,
    routine,
)


@helper
def is_open(s: State, row: int, column: int) -> bool:
    colors = 0
    for color in range(color_count(s)):
        colors += allows(s, row, column, color)
    return colors > 1


@helper
def _load_probes(s: State, cell: int) -> None:
    row, column = divmod(cell, s.width)
    for color in range(color_count(s)):
        copy(s, CURRENT, s.probe_grid[cell] + color)
        assume(s, s.probe_grid[cell] + color, row, column, color)
    s.probed_at[cell] = s.registers[CLOCK]


@routine
def begin_probing(s: State) -> None:
    """List the open cells, and forget the probes of other branches."""
    registers, colors, cells = s.registers, color_count(s), 0
    for row in range(s.height):
        for column in range(s.width):
            if is_open(s, row, column):
                s.open[cells] = row * s.width + column
                cells += 1
    remembering = PROBES + cells * colors <= len(s.choices_left)
    for index in range(cells):
        s.probe_grid[s.open[index]] = PROBES + index * colors * remembering
        if remembering:
            _load_probes(s, s.open[index])
    registers[OPEN], registers[REMEMBERING], registers[LOADED] = cells, remembering, -1
    registers[CURSOR] = 0
    registers[WORK] += s.height * s.width // 16


@helper
def _catch_up(s: State, cell: int) -> None:
    """Give a cell's probes what the current grid has learnt since they last looked.

    A line needs solving only if each of the two grids knew something that the other did not.
    """
    grids, colors, size = s.grids, color_count(s), grid_size(s)
    since, nothing, one = s.probed_at[cell], as_mask(grids, 0), as_mask(grids, 1)
    first, work = s.probe_grid[cell], size // 32
    for line in range(s.height + s.width):
        if s.changed_at[line] <= since:
            continue
        work += 1
        down = int(line >= s.height)
        for grid in range(first, first + colors):
            news, own, lost = nothing, nothing, 0
            for index in range(line * colors, (line + 1) * colors):
                current, probed = load(grids, index), load(grids, grid * size + index)
                both = current & probed
                store(grids, grid * size + index, both)
                news, own = news | (probed ^ both), own | (current ^ both)
                lost += count(probed ^ both)
            s.choices_left[grid] -= lost * (1 - down)
            queue = (grid + 1) * size - 2 + down
            needed = as_mask(grids, (news != 0) & (own != 0))
            store(grids, queue, load(grids, queue) | (needed << (line - down * s.height)))
    s.probed_at[cell] = s.registers[CLOCK]
    s.registers[WORK] += work // 2


@helper
def _keep_shared(s: State, cell: int, row: int, column: int) -> None:
    """Rule out what every colour of the cell rules out."""
    grids, colors, size = s.grids, color_count(s), grid_size(s)
    first, live = s.probe_grid[cell], 0
    for color in range(colors):
        live |= allows(s, row, column, color) << color
    for index in range(s.height * colors):
        lost = load(grids, index)
        for color in range(colors):
            if live >> color & 1:
                lost ^= lost & load(grids, (first + color) * size + index)
        while lost != 0:
            rule_out(s, CURRENT, index // colors, lowest(lost), index % colors)
            lost &= lost - 1
    s.registers[WORK] += size // 32


@routine
def probe(s: State) -> int:
    """Go round the open cells until one teaches something, or a whole round teaches nothing."""
    registers, colors, size = s.registers, color_count(s), grid_size(s)
    left = s.choices_left[CURRENT]
    while registers[QUIET] < registers[OPEN] and s.choices_left[CURRENT] == left:
        if registers[WORK] >= registers[DEADLINE]:
            return PAUSED
        cell = s.open[registers[CURSOR]]
        row, column = divmod(cell, s.width)
        if is_open(s, row, column):
            if not registers[REMEMBERING] and registers[LOADED] != cell:
                registers[LOADED] = cell
                _load_probes(s, cell)
            if s.probed_at[cell] < registers[CLOCK]:
                _catch_up(s, cell)
            learnt = False
            for color in range(colors):
                grid = s.probe_grid[cell] + color
                queues = (grid + 1) * size - 2
                waiting = load(s.grids, queues) | load(s.grids, queues + 1)
                if waiting != 0 and allows(s, row, column, color):
                    status = propagate(s, grid)
                    if status == CONTRADICTION:
                        rule_out(s, CURRENT, row, column, color)
                        return SETTLED
                    learnt |= registers[REMOVED] > 0
                    for index in range(registers[REMOVED] * registers[REMEMBERING]):
                        other, its_color = divmod(s.removed[index], colors)
                        rule_out(s, s.probe_grid[other] + its_color, row, column, color)
                    if status == PAUSED:
                        return PAUSED
                s.gain[cell * colors + color] = left - s.choices_left[grid]
            if learnt:
                _keep_shared(s, cell, row, column)
                if s.knobs[0] and registers[REMEMBERING]:
                    registers[QUIET] = 0
            registers[WORK] += 1
        registers[QUIET] += 1
        registers[CURSOR] = registers[CURSOR] + 1 if registers[CURSOR] + 1 < registers[OPEN] else 0
    return SETTLED
