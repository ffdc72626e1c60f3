"""The memo's walk. A state forgets all that no longer matters, which makes more states alike."""

import numpy as np

from dlx._cover.engines.first_fit.path import Path, find_fitting, take_next_option
from dlx._cover.engines.first_fit.tables import Tables, within_bounds
from dlx._cover.engines.memo.cache import Cache, add_to_parent, find, remember
from dlx._cover.engines.stack import has_branch, is_running, is_spent, open_level, record_solution
from dlx._cover.model.matrix import Matrix, Words
from dlx._cover.model.parts import Part
from dlx.jit import inline, kernel

_WORK_PER_LOOKUP, _WORK_PER_MISS, _ROWS_IN_CACHE = 50, 100, 1 << 18


class Remembering(Path):
    cache: Cache
    relevant: Words  # by stage: the bits of the state that still matter from there on

    def __init__(self, matrix: Matrix, part: Part, tables: Tables):
        super().__init__(matrix, part, tables)
        relevant = np.zeros((tables.stages + 1, tables.words), np.int64)
        np.bitwise_or.at(relevant, tables.stage, tables.forbids.reshape(-1, tables.words))
        stages = ((1 << tables.stages) - 1).to_bytes(8 * tables.words, "little")
        relevant[-1] = np.frombuffer(stages, "<i8")
        bit, mask = tables.counters[::4], tables.counters[1::4]
        last_stage = np.searchsorted(tables.closed, np.arange(len(bit)), side="right") - 1
        np.bitwise_or.at(relevant, (last_stage.clip(0), bit >> 6), mask << (bit & 63))
        self.relevant = np.bitwise_or.accumulate(relevant[::-1])[::-1].ravel()


@kernel
def search(s: Remembering) -> None:
    """Go on until the work allowed is done, enough solutions are out, or the tree is spent."""
    while is_running(s):
        enter_node(s)
        while is_spent(s):
            leave_node(s)
        if has_branch(s):
            take_next_option(s)


@inline
def enter_node(s: Remembering) -> None:
    cache, level, degree = s.cache, s.level, find_fitting(s)
    for limb in range(cache.limbs):
        cache.sums[level * cache.limbs + limb] = 0
    if not close_counters(s):
        degree = 0
    elif s.stage[level] == s.tables.stages:
        cache.sums[level * cache.limbs] = 1
        record_solution(s, s.current, level)
    elif is_cached(s, degree) and recall(s):
        degree = 0
    open_level(s, degree)


@inline
def leave_node(s: Remembering) -> None:
    note_count(s)
    if s.level and add_to_parent(s.cache, s.level):
        s.pause_at = 0
    s.level -= 1


@inline
def note_count(s: Remembering) -> None:
    cache, level = s.cache, s.level
    if is_cached(s, s.degree[level]):
        at = level * cache.limbs
        remember(cache, s.state, level * cache.key_words, cache.sums, at, cache.limbs)


@inline
def close_counters(s: Remembering) -> bool:
    """Whether the bounded items whose last options have just gone by are satisfied."""
    t, level = s.tables, s.level
    first = t.closed[s.stage[level - 1]] if level else 0
    return within_bounds(t, s.state, level * t.words, first, t.closed[s.stage[level]])


@inline
def is_cached(s: Remembering, degree: int) -> bool:
    """A forced move is quicker made than looked up. Where options are omitted, counts differ."""
    return bool(degree > 1 and s.level > 0 and s.stage[s.level] >= s.whole_from)


@inline
def recall(s: Remembering) -> bool:
    """Take a node's count from the cache, if it is there. A listing may skip only barren nodes."""
    cache, level = s.cache, s.level
    words, at = cache.key_words, level * cache.key_words
    for word in range(words):
        s.state[at + word] &= s.relevant[s.stage[level] * words + word]
    row, is_known = find(cache, s.state, at)
    s.work += _WORK_PER_LOOKUP + _WORK_PER_MISS * (cache.count > _ROWS_IN_CACHE) + cache.limbs
    if not is_known:
        return False
    for limb in range(cache.limbs):
        if s.wanted and cache.rows[row + words + limb]:
            return False
    for limb in range(cache.limbs):
        cache.sums[level * cache.limbs + limb] = cache.rows[row + words + limb]
    return True
