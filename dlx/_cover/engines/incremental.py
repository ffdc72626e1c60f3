"""Many short searches of one matrix, each under its own assumptions, with no set-up between them.

Making a puzzle, grading it and explaining a failure all ask hundreds of such questions.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from dlx._cover.model.matrix import Indices, Matrix
from dlx._cover.model.parts import Solution
from dlx._cover.reasoning import propagation
from dlx._cover.reasoning.propagation import DORMANT_BIT, NONE, Live, is_live, next_live
from dlx.jit import Struct, inline, kernel
from dlx.jit.words import mix

SOLVED, EXHAUSTED, PAUSED = range(3)
TRY_WORK = 3_000_000  # after so much, a race is the better way

_NEW, _ALIVE, _DEAD = range(3)


class State(Struct):
    live: Live
    own_number: Indices  # by the whole problem's options; NONE for those that the matrix has lost
    whole_number: Indices
    assumed: Indices  # `k` takes option k, and `~k` omits it
    assumed_count: int
    base: int  # the trail's height after the moves that every search shares; NONE at first
    phase: int
    level: int
    heights: Indices  # by level: the trail's height, and the option that was taken there
    choices: Indices
    first_item: int  # to branch on at the root, or NONE
    seed: int  # 0 takes options in order
    moves: int
    max_moves: int
    pause_at: int
    solution: Indices
    solution_size: int


class Incremental:
    """It speaks of options by the whole problem's numbers, of which there are `options`."""

    def __init__(self, matrix: Matrix, options: int):
        self.matrix, self.state = matrix, State()
        s = self.state
        s.live, s.whole_number = Live(matrix), matrix.option_numbers.astype(np.int32)
        s.own_number, s.base = np.full(options, NONE, np.int32), NONE
        s.own_number[s.whole_number] = np.arange(matrix.height)
        s.heights, s.choices, s.solution = np.empty((3, matrix.height + 1), np.int32)
        s.assumed, self.live = np.empty(2 * options, np.int32), s.live

    def first(self, wanted: int, assumed: Sequence[int], seed: int = 0) -> list[Solution] | None:
        """So many solutions, or all that there are. None if that takes more than a short try."""
        s, found = self.state, list[Solution]()
        self._assume(assumed)
        s.seed, s.first_item, s.max_moves, s.pause_at = seed, NONE, 2**62, self.live.work + TRY_WORK
        while len(found) < wanted and (status := _search(s)) == SOLVED:
            found.append(s.solution[: s.solution_size].tolist())
        return None if status == PAUSED else found

    def without(self, option: int, item: int, moves: int) -> Iterator[Solution | None]:
        """The solutions that lack an option, branching on `item` first. None ends them early."""
        s = self.state
        self._assume([~option])
        s.seed, s.first_item, s.max_moves, s.pause_at = 0, item, moves, 2**62
        while (status := _search(s)) == SOLVED:
            yield s.solution[: s.solution_size].tolist()
        if status == PAUSED:
            yield None

    def commit(self, assumed: Sequence[int]) -> None:
        """Make these moves and all that they force, for good. They must leave a solution."""
        self._propagate(assumed)
        self.state.base, self._taken = self.live.hidden_count, self.live.taken_count

    def moves_to_failure(self, option: int) -> int:
        """With the option itself, after a `commit`; or 0 if the forced moves meet no dead end."""
        return 0 if self._propagate([option]) else self.live.taken_count - self._taken

    def _propagate(self, assumed: Sequence[int]) -> bool:
        self._assume(assumed)
        self.state.pause_at = 0
        return _search(self.state) != EXHAUSTED

    def _assume(self, assumed: Sequence[int]) -> None:
        s = self.state
        s.assumed[: len(assumed)], s.assumed_count, s.phase = assumed, len(assumed), _NEW


@kernel
def _search(s: State) -> int:
    """To the next solution. Each node takes an option, and then omits it."""
    live = s.live
    if s.phase == _NEW:
        s.level = s.moves = 0
        s.phase = _ALIVE if _make_assumptions(s) else _DEAD
        _propagate(s, live.taken_count)
    while s.phase == _ALIVE or s.level > 0:
        if live.work >= s.pause_at or s.moves > s.max_moves:
            return PAUSED
        if s.phase == _DEAD:
            s.level, s.phase = s.level - 1, _ALIVE
            propagation.back_to(live, s.heights[s.level])
            before = live.taken_count
            propagation.hide(live, s.choices[s.level])
        else:
            option, before = _choose(s, live), live.taken_count
            if option == NONE:
                for index in range(before):
                    s.solution[index] = s.whole_number[live.taken[index]]
                s.solution_size, s.phase = before, _DEAD
                return SOLVED
            s.heights[s.level], s.choices[s.level] = live.hidden_count, option
            s.level += 1
            propagation.take(live, option, NONE)
        _propagate(s, before)
    return EXHAUSTED


@inline
def _propagate(s: State, taken_before: int) -> None:
    if s.phase == _ALIVE and propagation.propagate(s.live) != NONE:
        s.phase = _DEAD
    s.moves += s.live.taken_count - taken_before


@inline
def _make_assumptions(s: State) -> bool:
    live = s.live
    if s.base == NONE:
        propagation.start_over(live)
    else:
        propagation.back_to(live, s.base)
    for index in range(s.assumed_count):
        is_wanted = s.assumed[index] >= 0
        option = s.own_number[max(s.assumed[index], ~s.assumed[index])]
        if option == NONE or not is_live(live, option):
            turn = 0 if option == NONE else live.hidden_by[option]
            if is_wanted != (turn > 0 and live.taken[turn - 1] == option):
                return False
        elif is_wanted:
            propagation.take(live, option, NONE)
        else:
            propagation.hide(live, option)
        if live.least_spare < 0:
            return False
    return True


@inline
def _choose(s: State, live: Live) -> int:
    """An option of the item that has fewest to spare, or else any that is left."""
    best, item = DORMANT_BIT, s.first_item
    if s.level > 0 or item == NONE or live.spare[item] >= DORMANT_BIT:
        for each in range(live.primary):
            best = min(best, live.spare[each])
        item = 0
        while best < DORMANT_BIT and live.spare[item] != best:
            item += 1
    live.work += 30 + live.primary // 4
    is_needy = live.primary > 0 and live.spare[item] < DORMANT_BIT
    end = live.first_slot[item + 1 if is_needy else live.primary]
    slot = next_live(live, live.first_slot[item], end)
    if s.seed and is_needy:
        s.seed = mix(s.seed, 1)
        for _ in range((s.seed >> 20) % (live.spare[item] + 1)):
            slot = next_live(live, slot + 1, end)
    return live.option[slot] if slot < end else NONE
