"""Depth-first search, with line logic and probing at every node."""

import math

from dlx.jit import kernel
from dlx_plugins.nonogram._kernels.beliefs import belief, weigh_line
from dlx_plugins.nonogram._kernels.grids import allows, assume, copy, rule_out
from dlx_plugins.nonogram._kernels.lines import propagate
from dlx_plugins.nonogram._kernels.masks import count, load, store
from dlx_plugins.nonogram._kernels.probing import begin_probing, is_open, probe
from dlx_plugins.nonogram._kernels.state import *


@routine
def _best_choice(s: State) -> int:
    colors, best, best_score = color_count(s), -1, -math.inf
    for index in range(s.registers[OPEN]):
        cell = s.open[index]
        row, column = divmod(cell, s.width)
        if not is_open(s, row, column):
            continue
        likeliest, most, total, least_gain, most_gain = -1, -1.0, 0.0, 1 << 60, 0
        expected = 0.0
        for choice in range(cell * colors, (cell + 1) * colors):
            if allows(s, row, column, choice - cell * colors):
                weight = belief(s, choice)
                if s.knobs[2] == 0:
                    weight = 1.0 / (1 + s.gain[choice])
                total += weight
                if weight > most:
                    likeliest, most = choice, weight
                least_gain, most_gain = min(least_gain, s.gain[choice]), max(most_gain, s.gain[choice])
        p = most / total
        mode = s.knobs[3]
        if mode == 0:
            score = least_gain + math.log((most_gain + 1) / (least_gain + 1))
        elif mode == 1:
            score = math.log(s.gain[likeliest]) + s.knobs[4] * math.log(p)
        elif mode == 2:
            score = math.log(least_gain) + s.knobs[5] * math.log(most_gain) + s.knobs[4] * math.log(p)
        else:
            score = math.log(s.gain[likeliest]) - s.knobs[4] * math.log(1.0 + s.knobs[5] - p)
        if score > best_score or best < 0:
            best, best_score = likeliest, score
    s.registers[WORK] += s.registers[OPEN]
    return best


@helper
def _branch(s: State, choice: int) -> None:
    registers, size = s.registers, grid_size(s)
    depth, trail = registers[DEPTH], registers[TRAIL]
    s.path[depth], s.trail_start[depth] = choice, trail
    if depth == 0:
        copy(s, CURRENT, ROOT)
    else:
        for index in range(size - 2):
            earlier = load(s.grids, BRANCHED * size + index)
            if earlier != load(s.grids, index):
                s.trail_index[trail] = index
                store(s.trail_mask, trail, earlier)
                trail += 1
    copy(s, CURRENT, BRANCHED)
    registers[DEPTH], registers[TRAIL] = depth + 1, trail
    registers[NODES] += 1
    cell, color = divmod(choice, color_count(s))
    assume(s, CURRENT, cell // s.width, cell % s.width, color)


@helper
def _spend_last_choice(s: State) -> None:
    """Step back to the deepest choice that is not spent, and mark it. Depth 0 means none."""
    registers, size, depth = s.registers, grid_size(s), s.registers[DEPTH]
    while depth and s.path[depth - 1] < 0:
        depth -= 1
        for entry in range(s.trail_start[depth], registers[TRAIL]):
            store(s.grids, BRANCHED * size + s.trail_index[entry], load(s.trail_mask, entry))
        registers[TRAIL] = s.trail_start[depth]
    if depth:
        s.path[depth - 1] = ~s.path[depth - 1]
    registers[DEPTH], registers[PHASE] = depth, FAILED


@helper
def _take_other_branch(s: State) -> None:
    copy(s, BRANCHED, CURRENT)
    colors = color_count(s)
    s.choices_left[CURRENT] = 0
    for index in range(s.height * colors):
        s.choices_left[CURRENT] += count(load(s.grids, index))
    cell, color = divmod(~s.path[s.registers[DEPTH] - 1], colors)
    rule_out(s, CURRENT, cell // s.width, cell % s.width, color)
    s.registers[NODES] += 1


def _advance(s: State) -> int:
    """Search until the deadline, a solution (left in the current grid), or the end."""
    registers, lines = s.registers, s.height + s.width
    while registers[WORK] < registers[DEADLINE]:
        phase = registers[PHASE]
        if phase in (LINES, RESTORED):
            registers[CLOCK] += 1
            status = propagate(s, CURRENT)
            if status == CONTRADICTION:
                _spend_last_choice(s)
            elif status == SETTLED and s.choices_left[CURRENT] == s.height * s.width:
                _spend_last_choice(s)
                return SOLVED
            elif status == SETTLED:
                registers[PHASE], registers[QUIET] = PROBING if phase == LINES else FRESH, 0
                registers[CLOSEST] = min(registers[CLOSEST], s.choices_left[CURRENT])
        elif phase == FRESH:
            begin_probing(s)
            registers[PHASE] = PROBING
        elif phase == PROBING:
            left = s.choices_left[CURRENT]
            if probe(s) == SETTLED:
                registers[PHASE] = WEIGHING if s.choices_left[CURRENT] == left else LINES
                registers[SWEEPS] = lines * int(s.knobs[2])
        elif phase == WEIGHING and registers[SWEEPS]:
            registers[SWEEPS] -= 1
            weigh_line(s, registers[SWEEPS] % lines)
        elif phase == WEIGHING:
            _branch(s, _best_choice(s))
            registers[PHASE] = LINES
        elif registers[DEPTH]:
            _take_other_branch(s)
            registers[PHASE] = RESTORED
        else:
            return EXHAUSTED
    return PAUSED


advance = kernel(_advance, _nrt=False)
