"""Line logic: all that one clue says about its line, repeated until no line changes."""

import numpy as np

from dlx.jit import inline, kernel, masks, routine, trailing_zeros
from dlx_plugins.nonogram._kernels.state import CURRENT, ROOT, Phase, State, Status, copy, rule_out

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inline
def _slide(places: masks.Mask, blank: masks.Mask) -> masks.Mask:
    """Add the places that lie further on across blank cells: a carry runs through each stretch."""
    return places | (((places & blank) + blank) ^ blank)


@inline
def _solve_line(s: State, line: int, given: int, solved: int) -> None:
    """From the masks at `cache[given]`, keep at `cache[solved]` what some arrangement uses.

    Bit i of a set of places is the boundary before cell i. A pass forwards finds where each block
    can end given those before it; a pass backwards keeps the ends that also suit those after it.
    Carries run only upwards, so the second pass works on the mirror image.
    """
    cache, scratch, colors = s.cache, s.scratch, s.colors
    size = s.width if line < s.height else s.height
    first, blocks = s.first_block[line], s.first_block[line + 1] - s.first_block[line]
    nothing, edge = s.nothing, s.nothing + 1
    for color in range(colors):
        cache[solved + color] = nothing

    blank, previous = cache[given], 0
    places = _slide(edge, blank)
    for block in range(blocks):
        length, color = s.block_length[first + block], s.block_color[first + block]
        scratch[2 * block] = places
        if color == previous:
            places = (places & blank) << 1
        fits, span = cache[given + color], 1
        while 2 * span < length:
            fits &= fits >> span
            span *= 2
        ends = (places & fits & (fits >> (length - span))) << length
        scratch[2 * block + 1] = ends
        places, previous = _slide(ends, blank), color
    if places >> size == 0:
        return

    blank, previous = masks.mirror(blank, size - 1), 0
    behind = _slide(edge, blank)
    gaps = behind & masks.mirror(places, size - 1)
    for block in range(blocks - 1, -1, -1):
        length, color = s.block_length[first + block], s.block_color[first + block]
        if color == previous:
            behind = (behind & blank) << 1
        starts = behind & masks.mirror(scratch[2 * block + 1], size)
        covered, span = starts, 1
        while 2 * span < length:
            covered |= covered << span
            span *= 2
        covered |= covered << (length - span)
        cache[solved + color] |= covered
        behind, previous = _slide(starts << length, blank), color
        gaps |= behind & masks.mirror(scratch[2 * block], size - 1)
    cache[solved] = gaps & blank
    for color in range(colors):
        cache[solved + color] = masks.mirror(cache[solved + color], size - 1)


@routine
def propagate(s: State, grid: int) -> int:
    """Solve a grid's waiting lines, all rows and all columns in turn, until none waits.

    It lists in `removed` the choices that it rules out. After a pause, call it again.
    """
    grids, cache, colors = s.grids, s.cache, s.colors
    base = grid * s.grid_size
    queues = base + s.grid_size - 2
    nothing, one = s.nothing, s.nothing + 1
    waiting, crossing, down = grids[queues], grids[queues + 1], 0
    work, deadline, removed, status = s.work, s.deadline, 0, Status.SETTLED
    while waiting | crossing != 0:
        if waiting == 0:
            waiting, crossing, down = crossing, nothing, 1 - down
        if work >= deadline:
            status = Status.PAUSED
            break
        index = trailing_zeros(waiting)
        waiting &= waiting - 1
        line = index + down * s.height
        own = base + line * colors

        digest = np.uint64(0)
        for color in range(colors):
            digest ^= digest >> np.uint64(29)
            digest = (digest ^ masks.folded(grids[own + color])) * _GOLDEN
        slot = (line << s.cache_bits) + int(np.int64(digest >> np.uint64(64 - s.cache_bits)))
        given = 2 * colors * slot
        solved, differences, possible = given + colors, nothing, nothing
        for color in range(colors):
            differences |= cache[given + color] ^ grids[own + color]
        work += colors // 2
        if differences != 0:
            for color in range(colors):
                cache[given + color] = grids[own + color]
            _solve_line(s, line, given, solved)
            work += 1 + (s.first_block[line + 1] - s.first_block[line]) // 3
        for color in range(colors):
            possible |= cache[solved + color]
        if possible == 0:
            s.blame[line] += 1.0
            status = Status.CONTRADICTION
            break

        others, bit = (1 - down) * s.height, one << index
        origin, step = (index, s.width) if down else (index * s.width, 1)
        for color in range(colors):
            lost = grids[own + color] ^ cache[solved + color]
            grids[own + color] = cache[solved + color]
            crossing |= lost
            while lost != 0:
                place = trailing_zeros(lost)
                lost &= lost - 1
                other = base + (others + place) * colors + color
                grids[other] ^= bit
                s.removed[removed] = (origin + place * step) * colors + color
                removed += 1
        if grid == CURRENT:
            s.changed_at[line] = s.clock
    grids[queues + down] = waiting
    grids[queues + 1 - down] = crossing
    s.choices_left[grid] -= removed
    s.work, s.removed_count = work + removed // 4, removed
    return status


@inline
def _allow_everything(s: State) -> None:
    colors, lines, one = s.colors, s.height + s.width, s.nothing + 1
    for index in range(lines * colors):
        s.grids[index] = (one << (s.width if index < s.height * colors else s.height)) - 1
    s.grids[lines * colors] = (one << s.height) - 1
    s.grids[lines * colors + 1] = (one << s.width) - 1
    s.choices_left[CURRENT] = s.height * s.width * colors


@kernel
def settle(s: State) -> int:
    """Line logic from the given cells. Most puzzles need no more, so it is a kernel of its own."""
    if s.phase == Phase.START:
        _allow_everything(s)
        for index in range(len(s.forbidden)):
            cell, color = divmod(s.forbidden[index], s.colors)
            rule_out(s, CURRENT, cell // s.width, cell % s.width, color)
        s.phase = Phase.LINES
    status = propagate(s, CURRENT)
    if status == Status.SETTLED:
        copy(s, CURRENT, ROOT)
        s.phase, s.closest = Phase.FRESH, s.choices_left[CURRENT]
    return status
