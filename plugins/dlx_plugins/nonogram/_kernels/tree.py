"""Depth-first search, with line logic and probing at every node."""

from dlx.jit import inline, kernel, popcount
from dlx_plugins.nonogram._kernels import state
from dlx_plugins.nonogram._kernels.beliefs import best_choice, weigh_line
from dlx_plugins.nonogram._kernels.lines import propagate
from dlx_plugins.nonogram._kernels.probing import begin_probing, probe
from dlx_plugins.nonogram._kernels.state import BRANCHED, CURRENT, ROOT, Phase, State, Status

_PATIENCE = 10  # dead ends before the first restart; each later one waits for half as many more
_STALE_NODES = 4  # a line without news is weighed once in so many nodes


@inline
def _branch(s: State, choice: int) -> None:
    s.path[s.depth], s.trail_start[s.depth] = choice, s.trail_count
    if s.depth:
        for index in range(s.grid_size - 2):
            earlier = s.grids[BRANCHED * s.grid_size + index]
            if earlier != s.grids[index]:
                s.trail_index[s.trail_count], s.trail_mask[s.trail_count] = index, earlier
                s.trail_count += 1
    state.copy(s, CURRENT, BRANCHED)
    s.depth += 1
    s.branched_at, s.thorough = s.clock, False
    s.nodes += 1
    cell, color = divmod(choice, s.colors)
    state.assume(s, CURRENT, cell // s.width, cell % s.width, color)


@inline
def _spend_last_choice(s: State) -> None:
    """Step back to the deepest choice that is not spent, and mark it. Depth 0 means none."""
    while s.depth and s.path[s.depth - 1] < 0:
        s.depth -= 1
        for entry in range(s.trail_start[s.depth], s.trail_count):
            s.grids[BRANCHED * s.grid_size + s.trail_index[entry]] = s.trail_mask[entry]
        s.trail_count = s.trail_start[s.depth]
    if s.depth:
        s.path[s.depth - 1] = ~s.path[s.depth - 1]
    s.phase = Phase.FAILED


@inline
def _rule_out_spent(s: State, depth: int) -> None:
    cell, color = divmod(~s.path[depth], s.colors)
    state.rule_out(s, CURRENT, cell // s.width, cell % s.width, color)


@inline
def _take_other_branch(s: State) -> None:
    state.copy(s, BRANCHED, CURRENT)
    s.choices_left[CURRENT] = 0
    for index in range(s.height * s.colors):
        s.choices_left[CURRENT] += popcount(s.grids[index])
    _rule_out_spent(s, s.depth - 1)
    s.nodes += 1


@inline
def _restart(s: State) -> None:
    """Go back to the root, keeping what was proved there, and the blame that steers the next try.

    Only until the first solution, which would otherwise be found again.
    """
    state.copy(s, ROOT, CURRENT)
    for depth in range(s.depth):
        if s.path[depth] >= 0:
            break
        _rule_out_spent(s, depth)
    s.depth = s.trail_count = s.dead_ends = 0
    s.restarts += 1
    for index in range(len(s.beliefs)):  # they would lead down the same path again
        s.beliefs[index] = 0.0


@inline
def _apply_line_logic(s: State) -> bool:
    """Returns whether that has solved the puzzle."""
    s.clock += 1
    status = propagate(s, CURRENT)
    solved = status == Status.SETTLED and s.choices_left[CURRENT] == s.height * s.width
    if status == Status.CONTRADICTION or solved:
        _spend_last_choice(s)
        s.found += solved
    elif status == Status.SETTLED:
        s.phase, s.quiet = Phase.PROBING if s.phase == Phase.LINES else Phase.FRESH, 0
        if not s.depth:
            state.copy(s, CURRENT, ROOT)
        s.closest = min(s.closest, s.choices_left[CURRENT])
    return bool(solved)


@inline
def _probe(s: State) -> None:
    left = s.choices_left[CURRENT]
    if probe(s) == Status.SETTLED:
        s.phase = Phase.WEIGHING if s.choices_left[CURRENT] == left else Phase.LINES
        s.lines_to_weigh = (s.height + s.width) * (1 if s.depth else 2)


@inline
def _weigh_next_line(s: State) -> None:
    s.lines_to_weigh -= 1
    line = s.lines_to_weigh % (s.height + s.width)
    if s.thorough or s.changed_at[line] > s.branched_at or (line + s.nodes) % _STALE_NODES == 0:
        weigh_line(s, line)


@inline
def _back_up(s: State) -> None:
    if not s.found and 2 * s.dead_ends >= _PATIENCE * (2 + s.restarts):
        _restart(s)
    else:
        s.dead_ends += 1
        _take_other_branch(s)
    s.phase = Phase.RESTORED


@kernel
def advance(s: State) -> int:
    """Search until the deadline, a solution (left in the current grid), or the end."""
    while s.work < s.deadline:
        if s.phase == Phase.LINES or s.phase == Phase.RESTORED:
            if _apply_line_logic(s):
                return Status.SOLVED
        elif s.phase == Phase.FRESH:
            begin_probing(s)
            s.phase = Phase.PROBING
        elif s.phase == Phase.PROBING:
            _probe(s)
        elif s.phase == Phase.WEIGHING and s.lines_to_weigh:
            _weigh_next_line(s)
        elif s.phase == Phase.WEIGHING:
            _branch(s, best_choice(s))
            s.phase = Phase.LINES
        elif s.depth:
            _back_up(s)
        else:
            return Status.EXHAUSTED
    return Status.PAUSED
