"""Algorithm X on dancing links, with colours, bounds and weights.

Each item heads a circular, doubly linked list of the nodes that use it. Hiding an option unlinks
its nodes but leaves their own links alone, so that they can dance back. What was hidden goes on a
trail, and backtracking replays the trail in reverse.
"""

import numpy as np
from numpy.typing import NDArray

from dlx._cover.engines import tree
from dlx._cover.engines.tree import NO_OPTION, Stack
from dlx._cover.model.matrix import Indices, Matrix, Words
from dlx.jit import Constant, inline, kernel, routine
from dlx.jit.lanes import LANES, aligned, least, load, minimum, splat

# A node is four neighbouring fields, and is known by the index of its first.
UP, DOWN, ITEM, RIGHT, NODE = 0, 1, 2, 3, 4

# An item's key is its number, plus ONE for each of its options, plus DORMANT unless it is an
# uncovered exact item. The smallest key is then the item to branch on.
ONE = 1 << 32
DORMANT = 1 << 62
SCAN = 32 * LANES  # how many keys are compared before asking whether the best will do
SOLVED = -1

_ENTRIES_IN_CACHE = 200_000


class Links(Stack):
    exact: Constant
    primary: Constant
    width: Constant
    work_per_option: Constant
    starts: Indices
    items: Indices
    values: Indices
    owners: Indices

    links: NDArray[np.uint32]  # the items' list heads, then one node for each entry
    key: Words
    scan_from: int
    room: Words  # the units that a bounded item can still take; a secondary item's uses so far
    slack: Words  # high - low
    heaviest: Words
    trail: Words  # a node of each hidden option; negated if that node is unlinked too
    top: int

    # By level:
    branch: Words  # the item
    cursor: Words  # the node being tried
    opened_at: Words  # the trail's height on entering the node
    tried_at: Words  # the trail's height before taking the option

    def __init__(self, matrix: Matrix):
        super().__init__(matrix.height, matrix.max_depth)
        self.exact, self.primary, self.width = matrix.exact, matrix.primary, matrix.width
        self.starts, self.items, self.values = matrix.starts, matrix.items, matrix.values
        self.owners, entries = matrix.owners, len(matrix.items)
        work_per_entry = 2 if entries < _ENTRIES_IN_CACHE else 20
        self.work_per_option = work_per_entry * (entries // max(matrix.height, 1) + 1)

        self.links = np.empty(NODE * (matrix.width + entries), np.uint32)
        self.key = aligned(matrix.width + LANES)
        self.key[: matrix.width] = matrix.sizes * ONE + np.arange(matrix.width)
        self.key[matrix.exact :] += DORMANT
        self.room = np.zeros(matrix.width, np.int64)
        self.room[matrix.exact : matrix.primary] = matrix.high[matrix.exact :]
        self.slack, self.heaviest = matrix.high - matrix.low, matrix.heaviest
        self.trail = np.empty(matrix.height, np.int64)
        by_level = np.zeros((4, len(self.mark)), np.int64)
        self.branch, self.cursor, self.opened_at, self.tried_at = by_level


@kernel
def search(s: Links) -> None:
    if s.nodes == 0:
        link(s)
    while tree.is_running(s):
        enter_node(s)
        while tree.is_spent(s):
            leave_node(s)
        if tree.has_branch(s):
            take_next_option(s)


@routine
def link(s: Links) -> None:
    links = s.links
    for item in range(s.width):
        links[item * NODE + UP] = links[item * NODE + DOWN] = item * NODE
    for option in range(len(s.starts) - 1):
        link_option(s, option)


@inline
def link_option(s: Links, option: int) -> None:
    links, first, end = s.links, s.starts[option], s.starts[option + 1]
    for entry in range(first, end):
        node, head = (s.width + entry) * NODE, s.items[entry] * NODE
        last = links[head + UP]
        links[node + UP], links[node + DOWN], links[node + ITEM] = last, head, s.items[entry]
        links[node + RIGHT] = (s.width + (entry + 1 if entry + 1 < end else first)) * NODE
        links[last + DOWN] = links[head + UP] = node


@inline
def enter_node(s: Links) -> None:
    item, degree = choose(s)
    skip, level = tree.open_level(s, degree), s.level
    s.nodes += 1
    if item == SOLVED:
        tree.record_solution(s, s.current, level)
    if degree:
        s.branch[level], s.cursor[level], s.opened_at[level] = item, item * NODE, s.top
        if item < s.exact:
            s.key[item] += DORMANT
            cover(s, item)
            s.work += s.work_per_option * degree
        for _ in range(skip):
            move_cursor(s)


@inline
def leave_node(s: Links) -> None:
    """Undo all that has happened since the level above took its option."""
    level = s.level
    if s.degree[level] and s.branch[level] < s.exact:
        s.key[s.branch[level]] -= DORMANT
    unhide_down_to(s, s.tried_at[level - 1] if level else 0)
    s.level -= 1
    if level:
        book_option(s, -1)


@inline
def take_next_option(s: Links) -> None:
    level = s.level
    move_cursor(s)
    s.tried_at[level], cursor = s.top, s.cursor[level]
    tree.note_branch(s, s.owners[entry_of(s, cursor)] if cursor >= s.width * NODE else NO_OPTION)
    book_option(s, 1)
    node, more = first_to_commit(s)
    while more:
        height = s.top
        hide_conflicts(s, node)
        node = s.links[node + RIGHT]
        more = node != cursor
        # Once an item has lost its last option, the rest need not be hidden: the next scan
        # starts at that item, and ends the branch.
        if more and LANES * (s.top - height) > s.exact and fewest_exact(s) < ONE:
            break
    s.work += s.work_per_option * (s.top - s.tried_at[level])
    tree.descend(s)


@inline
def choose(s: Links) -> tuple[int, int]:
    """The item with the fewest branches or SOLVED, and that number."""
    key = fewest_exact(s)
    best, degree = (key % ONE, key // ONE) if key < DORMANT else (SOLVED, ONE)
    for item in range(s.exact, s.primary):
        options, need = (s.key[item] - DORMANT) // ONE, s.room[item] - s.slack[item]
        if s.room[item] > 0 and (options > 0 or need > 0):
            branches = tree.bounded_degree(options, need, s.heaviest[item])
            if s.heaviest[item] > 1 and not can_supply(s, item, need):
                branches = 0
            if branches < degree:
                best, degree = item, branches
    s.work += 20 + 3 * (s.primary - s.exact)
    return best, 0 if best == SOLVED else degree


@inline
def fewest_exact(s: Links) -> int:
    """The smallest key, or one that forces a move.

    The scan starts where the last ended, which keeps a long chain of forced moves linear.
    """
    start, best, scanned = s.scan_from, DORMANT, 0
    while scanned < s.exact:
        end = min(start + SCAN, s.exact)
        keys = splat(best)
        for index in range(start, end, LANES):
            keys = minimum(keys, load(s.key, index))
        best = least(keys)
        scanned += end - start
        if best < 2 * ONE:
            s.scan_from = start
            break
        start = end if end < s.exact else 0
    s.work += scanned // 4
    return best


@inline
def can_supply(s: Links, item: int, need: int) -> bool:
    node = s.links[item * NODE + DOWN]
    while need > 0 and node != item * NODE:
        need -= s.values[entry_of(s, node)]
        node = s.links[node + DOWN]
    return need <= 0


@inline
def move_cursor(s: Links) -> None:
    """To the level's next option. A bounded item's option is ruled out for the later branches."""
    item = s.branch[s.level]
    node = s.cursor[s.level] = s.links[s.cursor[s.level] + DOWN]
    if item >= s.exact and node != item * NODE:
        remove(s, node)


@inline
def first_to_commit(s: Links) -> tuple[int, bool]:
    """The first node of the cursor's option to commit, going right, and whether there is one.

    An exact item was covered once for all its branches, so its own node is left out.
    """
    item, node = s.branch[s.level], s.cursor[s.level]
    if item < s.exact:
        return s.links[node + RIGHT], s.links[node + RIGHT] != node
    return node, node != item * NODE


@inline
def book_option(s: Links, sign: int) -> None:
    """Charge the cursor's option to its items, or with a sign of -1 refund it."""
    node, more = first_to_commit(s)
    while more:
        item = s.links[node + ITEM]
        if item < s.exact:
            s.key[item] += sign * DORMANT
        elif item < s.primary:
            s.room[item] -= sign * s.values[entry_of(s, node)]
        else:
            s.room[item] += sign
        node = s.links[node + RIGHT]
        more = node != s.cursor[s.level]


@inline
def hide_conflicts(s: Links, node: int) -> None:
    """Hide what conflicts with an entry that has been booked."""
    item, value = s.links[node + ITEM], s.values[entry_of(s, node)]
    is_primary, room = item < s.primary, s.room[item]
    if room == 0 or value == 0:
        cover(s, item)
    elif room < s.heaviest[item] if is_primary else room == 1:
        other = s.links[item * NODE + DOWN]
        while other != item * NODE:
            theirs = s.values[entry_of(s, other)]
            if theirs > room if is_primary else theirs != value:
                remove(s, other)
            other = s.links[other + DOWN]


@inline
def cover(s: Links, item: int) -> None:
    node = s.links[item * NODE + DOWN]
    while node != item * NODE:
        hide(s, node)
        node = s.links[node + DOWN]


@inline
def hide(s: Links, node: int) -> None:
    """Take an option out of every list but this node's."""
    other = s.links[node + RIGHT]
    while other != node:
        unlink(s, other)
        other = s.links[other + RIGHT]
    s.trail[s.top] = node
    s.top += 1


@inline
def remove(s: Links, node: int) -> None:
    """Take an option out of all lists, for an item that stays in play."""
    hide(s, node)
    unlink(s, node)
    s.trail[s.top - 1] = -node


@inline
def unhide_down_to(s: Links, height: int) -> None:
    for index in range(s.top - 1, height - 1, -1):
        node = s.trail[index]
        if node < 0:
            node = -node
            relink(s, node)
        other = s.links[node + RIGHT]
        while other != node:
            relink(s, other)
            other = s.links[other + RIGHT]
    s.top = height


@inline
def unlink(s: Links, node: int) -> None:
    up, down = s.links[node + UP], s.links[node + DOWN]
    s.key[s.links[node + ITEM]] -= ONE
    s.links[up + DOWN], s.links[down + UP] = down, up


@inline
def relink(s: Links, node: int) -> None:
    up, down = s.links[node + UP], s.links[node + DOWN]
    s.key[s.links[node + ITEM]] += ONE
    s.links[up + DOWN] = s.links[down + UP] = node


@inline
def entry_of(s: Links, node: int) -> int:
    return node // NODE - s.width
