"""Counting a component: for each branch, multiply the counts of the components that it leaves.

A node of the stack is a component. The children of its current branch wait on the stack of
components, and are counted from the smallest to the largest, since a zero spares the rest.
"""

import numpy as np

from dlx._cover.engines.components.cache import MISSING, Cache, find, remember
from dlx._cover.engines.components.finding import Components, divide, first_option, most_levels
from dlx._cover.engines.components.numbers import Numbers, add, is_zero, multiply, set_small
from dlx._cover.engines.limbs import LIMB_BITS
from dlx._cover.engines.stack import (
    NO_OPTION,
    Stack,
    descend,
    is_running,
    note_branch,
    record_solution,
)
from dlx._cover.model.matrix import Matrix, Reals, Words
from dlx._cover.reasoning.live import NONE, hide, next_live, take
from dlx._cover.reasoning.propagation import Propagator, back_to, propagate
from dlx.jit import Constant, inline, kernel, routine

BULK = 3  # progress takes the work of a component to grow as this power of its options
_WORK_PER_LOOKUP = 60


class Counting(Stack):
    propagator: Propagator
    components: Components
    cache: Cache
    is_full: int  # the cache has had to turn a count away
    is_listing: int  # then components stay together, and only barren ones are skipped
    numbers: Numbers  # by level: the sum over the branches done, then the current one's product
    pitch: Constant  # the words of a number
    # By level:
    component: Words
    height: Words  # the trail's, on entering
    cursor: Words  # the slot after the last option tried
    first_child: Words  # on the stack of components
    waiting: Words  # how many children have not been begun
    children_size: Reals  # the bulk of those that the cache does not know
    children_done: Reals  # and over those that are counted
    # By component:
    order: Words  # from `first_child` on, the children from the largest to the smallest

    def __init__(self, matrix: Matrix, cache: Cache):
        super().__init__(matrix.height, most_levels(matrix))
        self.propagator, self.cache = Propagator(matrix), cache
        self.components = Components(matrix, self.propagator.live)
        self.numbers, self.pitch = Numbers(), number_words(matrix)
        self.numbers.words = np.empty(2 * len(self.mark) * self.pitch, np.int64)
        self.numbers.scratch = np.empty(2 * self.pitch, np.int64)
        by_level = np.zeros((5, len(self.mark)), np.int64)
        self.component, self.height, self.cursor, self.first_child, self.waiting = by_level
        self.children_size, self.children_done = np.ones((2, len(self.mark)))
        self.order = np.zeros(len(self.components.first), np.int64)


def number_words(matrix: Matrix) -> int:
    return matrix.count_bits // LIMB_BITS + 4


@kernel
def search(s: Counting) -> None:
    """Go on until the work allowed is done, enough solutions are out, or the tree is spent."""
    live = s.propagator.live
    while is_running(s):
        enter_node(s)
        while s.level >= 0 and not begin_next_child(s):
            finish_branch(s)
            if s.left[s.level]:
                take_next_branch(s)
            else:
                leave_node(s)
        s.work += live.work
        live.work = 0


@inline
def enter_node(s: Counting) -> None:
    """An exact item has a branch for each option. Else there are two: take one option, or not."""
    live, level = s.propagator.live, s.level
    item, degree = s.components.branch[s.component[level]], 2
    if level == 0:
        degree = 1
    elif 0 <= item < live.exact:
        s.cursor[level], degree = live.first_slot[item], live.spare[item] + 1
    s.degree[level] = s.left[level] = degree
    s.height[level], s.first_child[level] = live.hidden_count, s.components.count
    set_small(s.numbers, sum_at(s, level), 0)
    if level and s.components.size[s.component[level]] == 0:  # only a listing comes to this
        record_solution(s, live.taken, live.taken_count)
        set_small(s.numbers, product_at(s, level), 1)
        s.left[level] = 0
    else:
        take_next_branch(s)


@routine
def take_next_branch(s: Counting) -> None:
    level, c = s.level, s.components
    note_branch(s, decide(s) if level else NO_OPTION)
    is_possible = propagate(s.propagator) == NONE
    set_small(s.numbers, product_at(s, level), is_possible)
    if is_possible:
        divide(c, s.component[level], s.is_listing != 0)
        sort_children(s)
    s.waiting[level] = c.count - s.first_child[level]
    s.nodes += 1


@inline
def decide(s: Counting) -> int:
    """Make the level's next move, and return the option that it takes."""
    live, level = s.propagator.live, s.level
    item = s.components.branch[s.component[level]]
    if 0 <= item < live.exact:
        slot = next_live(live, s.cursor[level], live.first_slot[item + 1])
        option, s.cursor[level] = live.option[slot], slot + 1
    elif s.left[level] == 1:
        hide(live, s.current[level])
        return NO_OPTION
    elif item == NONE:
        option = first_option(s.components, s.component[level])
    else:
        option = live.option[next_live(live, live.first_slot[item], live.first_slot[item + 1])]
    take(live, option, item)
    return int(option)


@inline
def sort_children(s: Counting) -> None:
    """Only so far that the largest is counted last: a ledger can hold decisions in that one."""
    c, first = s.components, s.first_child[s.level]
    s.children_size[s.level] = s.children_done[s.level] = 0.0
    for child in range(first, c.count):
        s.order[child] = child
        s.children_size[s.level] += float(c.size[child]) ** BULK
        if c.size[child] > c.size[s.order[first]]:
            s.order[child], s.order[first] = s.order[first], child


@inline
def begin_next_child(s: Counting) -> bool:
    """Go down to the next child that the cache does not know. Returns whether there is one."""
    level, c, product = s.level, s.components, product_at(s, s.level)
    while s.waiting[level] and not is_zero(s.numbers, product):
        s.waiting[level] -= 1
        child = s.order[s.first_child[level] + s.waiting[level]]
        count = find(s.cache, c.keys, c.first[child], c.first[child + 1], c.hashed[child])
        s.work += _WORK_PER_LOOKUP
        if count == MISSING or (s.is_listing and s.cache.entries[count]):
            descend(s)
            s.component[s.level] = child
            return True
        multiply(s.numbers, product, s.cache.entries, count)
        s.children_size[level] -= float(c.size[child]) ** BULK
    return False


@inline
def finish_branch(s: Counting) -> None:
    add(s.numbers, sum_at(s, s.level), product_at(s, s.level))
    s.components.count, s.waiting[s.level] = s.first_child[s.level], 0
    back_to(s.propagator, s.height[s.level])


@inline
def leave_node(s: Counting) -> None:
    c, level, words = s.components, s.level, s.numbers.words
    own, total = s.component[level], sum_at(s, level)
    s.level -= 1
    if level == 0:
        return
    multiply(s.numbers, product_at(s, level - 1), words, total)
    s.children_done[level - 1] += float(c.size[own]) ** BULK
    if s.is_listing and not is_zero(s.numbers, total):
        return
    if not remember(s.cache, c.keys, c.first[own], c.first[own + 1], c.hashed[own], words, total):
        s.is_full, s.pause_at = True, 0


@inline
def sum_at(s: Counting, level: int) -> int:
    return 2 * level * s.pitch


@inline
def product_at(s: Counting, level: int) -> int:
    return (2 * level + 1) * s.pitch
