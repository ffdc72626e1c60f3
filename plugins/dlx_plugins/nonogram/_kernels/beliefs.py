"""Belief propagation: a guess at each cell's colour. It orders the search, and never prunes it.

A line weighs each arrangement of its blocks by how well it suits the crossing lines' beliefs, and
from those weights gives its own.
"""

import math

from dlx.jit import inline, popcount, routine
from dlx_plugins.nonogram._kernels.state import State, allows, is_open

_DOUBT = 1e-4  # no belief falls below this, so that none is ever final
_HUGE = 1e290
_FADING = 0.97  # the part of a line's blame that outlasts a node


@inline
def _belief(s: State, choice: int) -> float:
    """In proportion to the chance that a choice is right."""
    across, down = s.beliefs[choice], s.beliefs[len(s.beliefs) // 2 + choice]
    return float((across + _DOUBT) * (down + _DOUBT))


@routine
def best_choice(s: State) -> int:
    """What to branch on: a choice that is likely, decides much, and lies near recent dead ends."""
    best, best_score = -1, 0.0
    for index in range(s.open_count):
        cell = s.open[index]
        row, column = divmod(cell, s.width)
        if not is_open(s, row, column):
            continue
        likeliest, most, total = -1, 0.0, 0.0
        for color in range(s.colors):
            if allows(s, row, column, color):
                weight = _belief(s, cell * s.colors + color)
                total += weight
                if weight > most:
                    likeliest, most = cell * s.colors + color, weight
        chance, trouble = most / total, 1.0 + s.blame[row] + s.blame[s.height + column]
        score = s.gain[likeliest] * chance * chance * trouble * math.sqrt(trouble)
        if score > best_score or best < 0:
            best, best_score = likeliest, score
    for line in range(s.height + s.width):
        s.blame[line] *= _FADING
    s.work += s.open_count // 2
    return best


@routine
def weigh_line(s: State, line: int) -> None:
    colors, sums, half = s.colors, s.sums, len(s.beliefs) // 2
    if line < s.height:
        size, origin, step, own = s.width, line * s.width * colors, colors, 0
    else:
        size, origin, step, own = s.height, (line - s.height) * colors, s.width * colors, half
    first, blocks = s.first_block[line], s.first_block[line + 1] - s.first_block[line]
    stride, choices = size + 1, 0
    for color in range(colors):
        choices += popcount(s.grids[line * colors + color])
    s.work += 1
    if choices == size:
        return
    # Four tables in `sums`: by colour and cell, its weight and the change in its share; then by
    # block and shift from its frontmost place, the weight of the line before it and its own.
    shares, before = colors * stride, 2 * colors * stride
    itself = before + (blocks + 1) * stride
    for color in range(colors):
        allowed = s.grids[line * colors + color]
        for place in range(size):
            possible = (allowed >> place) & 1 != 0
            heard = s.beliefs[half - own + origin + place * step + color] + _DOUBT
            sums[color * stride + place] = heard * possible
            sums[shares + color * stride + place] = 0.0
    for place in range(size):  # so that long products stay in range
        scale = 0.0
        for color in range(colors):
            scale = max(scale, sums[color * stride + place])
        scale = 1.0 / scale
        for color in range(colors):
            sums[color * stride + place] *= scale

    front, previous = 0, 0
    for block in range(first, first + blocks):
        front += s.block_length[block] + (s.block_color[block] == previous)
        previous = s.block_color[block]
    shifts, front, previous = size - front + 1, 0, 0
    sums[before] = 1.0
    for shift in range(1, shifts):
        sums[before + shift] = sums[before + shift - 1] * sums[shift - 1]
    for block in range(blocks):
        length, color = s.block_length[first + block], s.block_color[first + block]
        gap, total = int(color == previous), 0.0
        for shift in range(shifts):
            start = front + gap + shift
            reached = sums[before + block * stride + shift]
            weight = 0.0
            if reached > 0.0:
                weight = sums[start - 1] if gap else 1.0
                for place in range(start, start + length):
                    weight *= sums[color * stride + place]
            total = total * sums[start + length - 1] + reached * weight
            sums[itself + block * stride + shift] = weight
            sums[before + (block + 1) * stride + shift] = total
        front, previous = front + gap + length, color
    whole = sums[before + blocks * stride + shifts - 1]
    s.work += size // 2 + shifts * (blocks + front // 8) // 4
    if whole < 1 / _HUGE:
        return

    after = before + blocks * stride  # that row is spent: now the weight of the line after a block
    sums[after + shifts - 1] = 1.0 / whole
    for shift in range(shifts - 2, -1, -1):
        sums[after + shift] = sums[after + shift + 1] * sums[front + shift]
    for block in range(blocks - 1, -1, -1):
        length, color = s.block_length[first + block], s.block_color[first + block]
        end, total = front, 0.0
        front -= length + (block > 0 and s.block_color[first + block - 1] == color)
        for shift in range(shifts - 1, -1, -1):
            weight = sums[itself + block * stride + shift] * sums[after + shift]
            share = weight * sums[before + block * stride + shift]
            sums[shares + color * stride + end + shift - length] += share
            sums[shares + color * stride + end + shift] -= share
            total = total * sums[front + shift] + weight
            sums[after + shift] = total

    for place in range(size):
        blank = 1.0
        for color in range(1, colors):
            index = shares + color * stride + place
            sums[index + 1] += sums[index]
            blank -= sums[index]
        sums[shares + place], total = blank, 0.0
        for color in range(colors):
            index = color * stride + place
            # What a line tells a cell must leave out what it heard about that cell.
            sums[index] = max(sums[shares + index], 0.0) / sums[index] if sums[index] else 0.0
            total += sums[index]
        if 0.0 < total < _HUGE:  # on very long lines, a sum can leave the range of floats
            for color in range(colors):
                index = own + origin + place * step + color
                s.beliefs[index] = sums[color * stride + place] / total
