"""Algorithm X on bit vectors: branch on the item with the fewest live options, found by popcount.

Each level has its own set of live options, so backtracking undoes nothing but the bounds. Where
the subtrees at a depth have proved large enough to repay it, the live options are repacked into
fewer words.
"""

import numpy as np

from dlx._cover.engines import tree
from dlx._cover.engines.bits import columns
from dlx._cover.engines.bits.columns import SHRINK, Columns, column_at
from dlx._cover.engines.tree import NO_OPTION, Stack
from dlx._cover.model.matrix import Indices, Matrix, Words
from dlx.jit import Constant, inline, kernel, lanes, routine, trailing_zeros
from dlx.jit.lanes import LANES, aligned, load, popcounts, splat, store
from dlx.jit.words import without_lowest

# An item's key is (options - need) << shift | item: negative at a dead end, least if forced.
ITEM_BITS = 20
NO_KEY = 1 << 62
_SIGN = -1 << 63
_MANY = 48  # items; with fewer, a scan is quicker finished than left
SOLVED = -1


class Bits(Stack):
    columns: Columns
    has_weights: Constant
    units: Indices  # by entry: what it takes of a bounded item
    spared: Indices  # by entry: as in the columns, but `blank` if it has just filled its item
    pitch: Constant  # the words in a level's set of live options
    covers: Words  # by option, from NO_OPTION: its exact items
    numbers: Words  # 0, 1, 2, ...
    shift: Words  # by needy item: ITEM_BITS, or more to put it off
    failures: Words  # by primary item: the dead ends that it has caused
    need: Words  # by item: the units that it must still take; less than 0 with more
    slack: Words  # high - low
    heaviest: Words
    sums: Words  # the needy items that have weights, whose options cannot just be counted
    # By level:
    live: Words
    active: Words  # the needy items that need more, but for the sums
    tier: Words
    branch: Words
    entered: Words  # the node count on entering
    below: Words  # 16 times the running mean size of the subtrees that branch here

    def __init__(self, matrix: Matrix):
        super().__init__(matrix.height, matrix.max_depth)
        self.columns = Columns(matrix)
        levels, groups, needy = len(self.mark), self.columns.groups, self.columns.needy_lanes
        self.pitch = int(self.columns.stride[0])

        is_exact = matrix.items < matrix.exact
        exact_items = matrix.items[is_exact].astype(np.int64)
        self.covers = np.zeros((matrix.height + 1) * groups, np.int64)
        places = (matrix.owners[is_exact] + 1) * groups + (exact_items >> 6)
        np.add.at(self.covers, places, 1 << (exact_items & 63))
        self.numbers, self.shift = aligned(2 * needy).reshape(2, -1)
        self.numbers[:], self.shift[:] = np.arange(needy), ITEM_BITS
        self.failures = np.zeros(matrix.primary, np.int64)
        self.need, self.slack = aligned(matrix.width + LANES), np.ones(matrix.width, np.int64)
        self.need[: matrix.primary] = matrix.low
        self.slack[: matrix.primary] = matrix.high - matrix.low
        self.units = np.where(~is_exact & (matrix.items < matrix.primary), matrix.values, 0)
        self.spared = self.columns.spared.copy()
        self.heaviest, self.has_weights = matrix.heaviest, bool((matrix.heaviest > 1).any())
        self.sums = np.flatnonzero(matrix.heaviest[: matrix.needy] > 1)

        self.live, self.active = aligned(levels * self.pitch), np.zeros(levels * groups, np.int64)
        counted = np.flatnonzero(matrix.heaviest[: matrix.needy] == 1)
        np.add.at(self.active, counted >> 6, 1 << (counted & 63))
        self.tier, self.branch, self.entered, self.below = np.zeros((4, levels), np.int64)


@kernel
def search(s: Bits) -> None:
    while tree.is_running(s):
        if s.level == 0:
            begin_at_root(s)
        enter_node(s)
        while tree.is_spent(s):
            leave_node(s)
        if tree.has_branch(s):
            take_next_option(s)


@routine
def begin_at_root(s: Bits) -> None:
    c = s.columns
    if c.words[0] == 0:
        columns.pack(c, 0, c.options, s.live, 0)
    columns.fill(c, 0, c.options, s.live, 0)
    s.tier[0] = 0


@inline
def enter_node(s: Bits) -> None:
    level = s.level
    item, degree = choose(s)
    s.branch[level], s.entered[level] = item, s.nodes
    s.nodes += 1
    s.work += node_work(s, s.columns.words[s.tier[level]])
    if item == SOLVED:
        tree.record_solution(s, s.current, level)
    elif degree == 0:
        s.failures[item] += 1
        if item >= s.columns.exact and level:  # a sum came out wrong: blame the last move too
            s.failures[s.branch[level - 1]] += 1
    elif degree > 1 and s.below[level] >= 4 * 16 and not s.probes:
        shrink(s)
    for _ in range(tree.open_level(s, degree)):
        drop_slot(s, level, next_slot(s))


@inline
def leave_node(s: Bits) -> None:
    level, c = s.level, s.columns
    if s.degree[level] > 1:
        s.below[level] += s.nodes - s.entered[level] - s.below[level] // 16
    s.level -= 1
    if c.primary > c.exact and level and s.current[level - 1] != NO_OPTION:
        refund(s, s.current[level - 1])


@inline
def take_next_option(s: Bits) -> None:
    level, c, slot = s.level, s.columns, next_slot(s)
    option = c.option[c.first_slot[s.tier[level]] + slot] if slot != NO_OPTION else NO_OPTION
    tree.note_branch(s, option)
    if slot != NO_OPTION:
        drop_slot(s, level, slot)
    tree.descend(s)
    inherit_items(s, option)
    if option != NO_OPTION and c.primary > c.exact:
        spend(s, option)
    inherit_options(s, option)
    if option != NO_OPTION and s.has_weights:
        drop_too_heavy(s, option)


@inline
def choose(s: Bits) -> tuple[int, int]:
    """The item with the fewest branches or SOLVED, and that number."""
    c = s.columns
    key = fewest_narrow(s) if c.stride[s.tier[s.level]] == LANES else fewest_wide(s)
    best, degree = SOLVED, NO_KEY
    if key != NO_KEY:
        best = key & ((1 << ITEM_BITS) - 1)
        degree = max((key >> s.shift[best]) + 1, 0)
    for index in range(len(s.sums)):
        item = s.sums[index]
        if degree and s.need[item] > 0:
            branches = sum_branches(s, item)
            if branches < degree:
                best, degree = item, branches
    if best == SOLVED:
        best = unsettled_item(s)
        degree = 0 if best == SOLVED else live_options(s, best) + 1
    return best, degree


@inline
def fewest_narrow(s: Bits) -> int:
    """The least key, eight items at a time."""
    c, tier, at = s.columns, s.tier[s.level], s.level * s.pitch
    across, best = tier * LANES * c.needy_lanes, splat(NO_KEY)
    for group in range(c.groups):
        active = s.active[s.level * c.groups + group]
        while active:
            offset = trailing_zeros(active) & -LANES
            item, counts = 64 * group + offset, splat(0)
            for word in range(c.words[tier]):
                column = load(c.across, across + word * c.needy_lanes + item)
                counts = counts + popcounts(column & s.live[at + word])
            keys = ((counts - load(s.need, item)) << load(s.shift, item)) | load(s.numbers, item)
            best = lanes.where(active >> offset, lanes.minimum(best, keys), best)
            active &= ~(0xFF << offset)
            if c.needy > _MANY and lanes.nonzero(best & _SIGN):  # a dead end
                return int(lanes.least(best))
    return int(lanes.least(best))


@inline
def fewest_wide(s: Bits) -> int:
    """The least key, 512 options at a time."""
    c, best = s.columns, NO_KEY
    for group in range(c.groups):
        active = s.active[s.level * c.groups + group]
        while active:
            item = 64 * group + trailing_zeros(active)
            count = live_options(s, item)
            best = min(best, (count - s.need[item]) << s.shift[item] | item)
            if best < 0:
                return best
            active = without_lowest(active)
    return best


@inline
def live_options(s: Bits, column: int) -> int:
    c, tier = s.columns, s.tier[s.level]
    first, at, counts = column_at(c, tier, column), s.level * s.pitch, splat(0)
    for word in range(0, c.stride[tier], LANES):
        counts = counts + popcounts(load(s.live, at + word) & load(c.bits, first + word))
    return int(lanes.total(counts))


@inline
def sum_branches(s: Bits, item: int) -> int:
    c, need = s.columns, s.need[item]
    supply = options = live_options(s, item)
    for kind in range(c.first_kind[item], c.first_kind[item + 1]):
        supply += live_options(s, kind) * (c.weight[kind] - 1)
    return tree.bounded_degree(options, need, s.heaviest[item]) if supply >= need else 0


@routine
def unsettled_item(s: Bits) -> int:
    """A bounded item that needs more, or still has options; else SOLVED."""
    for item in range(s.columns.exact, s.columns.primary):
        if s.need[item] > 0 or (s.need[item] + s.slack[item] and live_options(s, item)):
            return item
    return SOLVED


@routine
def shrink(s: Bits) -> None:
    """Repack the live options, if that will pay."""
    c, level, counts = s.columns, s.level, splat(0)
    tier, at, expected = s.tier[level], level * s.pitch, s.below[level] // 16
    for word in range(0, c.stride[tier], LANES):
        counts = counts + popcounts(load(s.live, at + word))
    options = lanes.total(counts)
    words, setup = (options + 63) // 64, packing_work(s, options)
    saving = expected * (node_work(s, c.words[tier]) - node_work(s, words))
    if words <= SHRINK * c.words[tier] and saving > 2 * setup:
        columns.list_live(c, tier, s.live, at)
        columns.pack(c, tier + 1, options, s.live, at)
        s.tier[level] = tier + 1
        s.work += setup


@inline
def node_work(s: Bits, words: int) -> int:
    """What a node costs in a tier of so many words. This model also decides when to repack."""
    c, vectors = s.columns, (words + LANES - 1) // LANES
    choosing = c.needy * (words if vectors == 1 else 12 + 2 * vectors) // 10
    bounds = 2 * c.entries_per_option * (c.primary > c.exact)
    return 24 + choosing + bounds + vectors * (c.entries_per_option + 8 * len(s.sums))


@inline
def packing_work(s: Bits, options: int) -> int:
    c = s.columns
    clearing = c.blank * ((options + 511) // 512) + c.needy * min(options // 64 + 1, 8)
    return clearing + options * (2 + c.entries_per_option)


@inline
def next_slot(s: Bits) -> int:
    """The first live option of the level's item, as a bit's number, or NO_OPTION."""
    c, tier, at = s.columns, s.tier[s.level], s.level * s.pitch
    column = column_at(c, tier, s.branch[s.level])
    for start in range(0, c.stride[tier], LANES):
        filled = lanes.nonzero(load(s.live, at + start) & load(c.bits, column + start))
        if filled:
            word = start + trailing_zeros(filled)
            return 64 * word + trailing_zeros(s.live[at + word] & c.bits[column + word])
    return NO_OPTION


@inline
def drop_slot(s: Bits, level: int, slot: int) -> None:
    s.live[level * s.pitch + (slot >> 6)] &= ~(1 << (slot & 63))


@inline
def inherit_items(s: Bits, option: int) -> None:
    """Make a new level's set of items: that of the level above, less the option's exact ones."""
    groups, level = s.columns.groups, s.level
    for group in range(groups):
        covered = s.covers[(option + 1) * groups + group]
        s.active[level * groups + group] = s.active[(level - 1) * groups + group] & ~covered


@inline
def inherit_options(s: Bits, option: int) -> None:
    """Make a new level's live options: those of the level above, less all that conflict."""
    c, at = s.columns, s.level * s.pitch
    tier = s.tier[s.level] = s.tier[s.level - 1]
    base, stride = c.base[tier], c.stride[tier]
    first, end = (c.starts[option], c.starts[option + 1]) if option != NO_OPTION else (0, 0)
    for word in range(0, stride, LANES):
        live = load(s.live, at - s.pitch + word)
        for entry in range(first, end):
            users = load(c.bits, base + c.items[entry] * stride + word)
            spared = load(c.bits, base + s.spared[entry] * stride + word)
            live = live & ~(users & ~spared)
        store(s.live, at + word, live)


@inline
def spend(s: Bits, option: int) -> None:
    """Charge an option to its bounded items, with no branch for the processor to guess."""
    c = s.columns
    for entry in range(c.starts[option], c.starts[option + 1]):
        item, usual = c.items[entry], c.spared[entry]
        need = s.need[item] = s.need[item] - s.units[entry]
        s.spared[entry] = usual + (c.blank - usual) * (need + s.slack[item] == 0)
        bit = min(item, c.needy)  # the bit after the last is never set
        s.active[s.level * c.groups + (bit >> 6)] &= ~((need <= 0) << (bit & 63))


@routine
def drop_too_heavy(s: Bits, option: int) -> None:
    c = s.columns
    for entry in range(c.starts[option], c.starts[option + 1]):
        item = c.items[entry]
        if s.units[entry]:
            room, kind = s.need[item] + s.slack[item], c.first_kind[item + 1] - 1
            while room and kind >= c.first_kind[item] and c.weight[kind] > room:
                drop_column(s, kind)
                kind -= 1


@inline
def drop_column(s: Bits, column: int) -> None:
    c, tier, at = s.columns, s.tier[s.level], s.level * s.pitch
    first = column_at(c, tier, column)
    for word in range(0, c.stride[tier], LANES):
        store(s.live, at + word, load(s.live, at + word) & ~load(c.bits, first + word))


@inline
def refund(s: Bits, option: int) -> None:
    c = s.columns
    for entry in range(c.starts[option], c.starts[option + 1]):
        s.need[c.items[entry]] += s.units[entry]
