"""A search that branches on one colour of an item, where others would try whole options.

It suits constraint problems, which reach exact cover as tables of the colours that are allowed.

A table's live options are a bit vector, as in Compact-Table. The choice goes by the dead ends that
a variable's tables have met, over the size of its domain. A table that allows every combination
that is left is closed, and when all are, the domains' sizes are multiplied.
"""

import math

import numpy as np

from dlx._cover.engines import tree
from dlx._cover.engines.interface import Engine, LearningEngine, Walk, walk_work
from dlx._cover.engines.tables.finding import NO_TABLE, Network, Scopes
from dlx._cover.engines.tree import Choices, TreeWalk
from dlx._cover.model.matrix import Matrix, Reals, Words
from dlx._cover.model.parts import Part, Solution
from dlx._cover.reasoning import bitsets
from dlx._cover.reasoning.bitsets import Subproblem, is_open, size_of
from dlx._cover.reasoning.propagation import NONE
from dlx.jit import Constant, inline, kernel, popcount, routine, trailing_zeros
from dlx.jit.words import without_lowest
from dlx.limits import Limits

LARGE = 1 << 55  # Python adds up counts past this

_MAX_WORDS = 1 << 26


class Filtering(Choices):
    """A *move* is an option, or else `options + 64 * variable + colour`."""

    network: Network
    now: Subproblem
    options: Constant
    domains: Constant  # the word of the state at which they begin
    is_listing: int  # then no table is closed before it has one option
    has_large_product: int  # the state is a solved one, whose count Python must work out
    blame: Reals  # by primary item: 1, and its dead ends
    lost: Words  # by piece of a variable
    noticed: int  # how many of the options taken have narrowed their variables
    # By level:
    states: Words
    taken_counts: Words

    def __init__(self, matrix: Matrix, network: Network, blame: Reals):
        moves = matrix.height + int(network.colors.sum())
        super().__init__(moves, matrix.max_depth + len(network.item))
        self.network, self.options, self.blame = network, matrix.height, blame
        self.now = Subproblem(network.columns, len(network.item))
        self.domains = len(network.columns.start)
        self.now.state[self.domains :] = (1 << network.colors) - 1
        self.lost = np.empty(network.columns.live_words, np.int64)
        self.states = np.empty(len(self.mark) * len(self.now.state), np.int64)
        self.taken_counts = np.empty(len(self.mark), np.int64)


@kernel
def search(s: Filtering) -> None:
    if s.has_large_product:
        s.has_large_product = False
        deny_last_move(s)
    while tree.is_running(s) and s.found < LARGE:
        s.nodes, s.work, s.now.work = s.nodes + 1, s.work + s.now.work + 30, 0
        failed = propagate(s)
        if failed != NONE:
            s.blame[failed] += 1
        elif make_best_move(s):
            continue
        elif not count_solutions(s):
            return
        deny_last_move(s)


@inline
def propagate(s: Filtering) -> int:
    """Returns an item that can no longer be satisfied, or NONE."""
    n, now = s.network, s.now
    while True:
        while s.noticed < now.taken_count:
            _fix_variables(s, now.taken[s.noticed])
            s.noticed += 1
        item = bitsets.next_dirty(now)
        if item == NONE:
            return NONE
        if n.first_use[item] < n.first_use[item + 1] and _revise(s, item):
            bitsets.close(now, item)
        elif not bitsets.settle(now, item):
            return item


@inline
def _fix_variables(s: Filtering, option: int) -> None:
    """Taking it has dropped the other colours' options already."""
    n, c = s.network, s.network.columns
    for entry in range(c.starts[option], c.starts[option + 1]):
        if n.variable_of[c.items[entry]] >= 0:
            s.now.state[s.domains + n.variable_of[c.items[entry]]] = 1 << n.codes[entry]


@inline
def _revise(s: Filtering, table: int) -> bool:
    """Drop the values that it no longer allows. Returns whether it allows all that is left."""
    n, size, product = s.network, size_of(s.now, table), 1.0
    for use in range(n.first_use[table], n.first_use[table + 1] * (size > 0)):
        domain = s.now.state[s.domains + n.variable[use]]
        if without_lowest(domain):
            allowed = _allowed_values(s, use, domain)
            if allowed != domain:
                narrow(s, n.variable[use], allowed)
            product *= popcount(allowed)
    return bool(n.is_pure[table] and size == product and not s.is_listing)


@inline
def _allowed_values(s: Filtering, use: int, domain: int) -> int:
    n, c, variable, allowed = s.network, s.network.columns, s.network.variable[use], 0
    pitch = c.first[n.item[variable] + 1] - c.first[n.item[variable]]
    first, pieces = n.first_piece[use], n.end_piece[use] - n.first_piece[use]
    s.now.work += 2 + popcount(domain) * (2 + pieces) // 2
    while domain:
        color, support = trailing_zeros(domain), 0
        row = n.first_row[variable] + color * pitch + first
        for piece in range(pieces):
            support |= s.now.state[c.word[first] + piece] & c.alike[row + piece]
        allowed, domain = allowed | (support != 0) << color, without_lowest(domain)
    return allowed


@routine
def narrow(s: Filtering, variable: int, kept: int) -> None:
    """It goes through the values that are kept or those that are lost, whichever are fewer."""
    n, c, at = s.network, s.network.columns, s.domains + variable
    first = c.first[n.item[variable]]
    pieces, gone = c.first[n.item[variable] + 1] - first, s.now.state[at] & ~kept
    s.now.state[at] ^= gone
    is_by_kept = popcount(s.now.state[at]) < popcount(gone)
    colors = s.now.state[at] if is_by_kept else gone
    s.now.work += 8 + pieces * (8 + popcount(colors)) // 6
    for piece in range(pieces):
        s.lost[piece] = 0
    while colors:
        row = n.first_row[variable] + trailing_zeros(colors) * pieces + first
        for piece in range(pieces):
            s.lost[piece] |= c.alike[row + piece]
        colors = without_lowest(colors)
    for piece in range(pieces):
        lost = s.lost[piece] ^ c.mask[first + piece] * is_by_kept
        bitsets.drop(s.now, c.word[first + piece], lost)


@inline
def make_best_move(s: Filtering) -> bool:
    """Returns False if none is left, so that the state is solved."""
    now, level = s.now, s.level
    move, degree = _choose(s)
    if move == NONE:
        return False
    for word in range(len(now.state)):
        s.states[level * len(now.state) + word] = now.state[word]
    s.taken_counts[level] = now.taken_count
    s.work += len(now.state) // 4
    tree.branch_on(s, move, degree)
    if move < s.options:
        bitsets.take(now, move)
    else:
        narrow(s, move - s.options >> 6, 1 << (move - s.options & 63))
    return True


@inline
def deny_last_move(s: Filtering) -> None:
    now = s.now
    if not tree.back_to_choice(s):
        return
    for word in range(len(now.state)):
        now.state[word] = s.states[s.level * len(now.state) + word]
    for word in range(len(now.dirty)):
        now.dirty[word] = 0
    s.noticed = now.taken_count = s.taken_counts[s.level]
    move = s.current[s.level]
    if move < s.options:
        bitsets.omit(now, move)
    else:
        narrow(s, move - s.options >> 6, ~(1 << (move - s.options & 63)))


@inline
def _choose(s: Filtering) -> tuple[int, int]:
    """A move, and how many others are as likely."""
    n, now, best, move, degree = s.network, s.now, 0.0, NONE, 2
    for variable in range(len(n.item)):
        domain = now.state[s.domains + variable]
        if without_lowest(domain):
            score = _blame_of(s, variable) / popcount(domain)
            if score > best:
                best, degree = score, popcount(domain)
                move = s.options + 64 * variable + trailing_zeros(domain)
    for item in range(len(s.blame) * (not n.is_all_pure)):
        if not n.is_pure[item] and is_open(now, item) and s.blame[item] > 2 * best:
            size = size_of(now, item)
            if size and s.blame[item] > size * best:
                best, move, degree = s.blame[item] / size, bitsets.first_option(now, item), size
    s.work += len(n.item) + len(s.blame) // 2
    return (_unconstrained_option(s), 2) if move == NONE else (move, max(degree, 2))


@inline
def _blame_of(s: Filtering, variable: int) -> float:
    n, blame = s.network, 0.0
    for at in range(n.first_table[variable], n.first_table[variable + 1]):
        blame += s.blame[n.tables[at]] * is_open(s.now, n.tables[at])
    s.work += (n.first_table[variable + 1] - n.first_table[variable]) // 2
    return blame


@inline
def _unconstrained_option(s: Filtering) -> int:
    """One whose bounded items are all closed, or NONE."""
    c = s.network.columns
    for word in range(s.network.table_words, c.live_words):
        if s.now.state[word]:
            return int(c.option[64 * word + trailing_zeros(s.now.state[word])])
    return NONE


@inline
def count_solutions(s: Filtering) -> bool:
    """Returns False if they are too many for a word."""
    product = 1
    for word in range(s.domains, len(s.now.state)):
        product *= popcount(s.now.state[word])
        if product >= LARGE:
            s.has_large_product = True
            return False
    tree.record_solution(s, s.now.taken, s.now.taken_count)
    s.found += product - 1
    return True


class Tables(LearningEngine):
    name = "tables"
    method = "colours as variables"

    @classmethod
    def promise(cls, matrix: Matrix) -> float:
        """By the share of the options that lie in tables."""
        if not matrix.has_colors:
            return 0
        return 1.5 * float(np.mean(Scopes(matrix).table != NO_TABLE))

    @classmethod
    def entry_work(cls, matrix: Matrix) -> int:
        return 2 * walk_work(matrix)

    @classmethod
    def prepare(cls, matrix: Matrix, budget: float, limits: Limits) -> tuple[Engine | None, int]:
        words = matrix.height // 64 + matrix.width
        stack = words * (matrix.max_depth + matrix.width - matrix.primary)
        rows = matrix.color_codes[1] @ np.minimum(matrix.sizes, words) if matrix.has_colors else 0
        return cls(matrix, limits.memory) if stack + rows <= _MAX_WORDS else None, 0

    def walk(self, part: Part) -> Walk:
        return _FilteringWalk(self.rest(part), part, self.blame)

    def restart(self, shuffled: Matrix, run: int, last: Walk | None) -> Walk:
        blame = last.blame if isinstance(last, _FilteringWalk) else self.blame.copy()
        return _FilteringWalk(shuffled, Part(), blame)


class _FilteringWalk(TreeWalk[Filtering]):
    def __init__(self, matrix: Matrix, part: Part, blame: Reals):
        self.blame, self._items = blame, matrix.item_numbers[: matrix.primary]
        state = Filtering(matrix, Network(matrix, Scopes(matrix)), blame[self._items])
        super().__init__(matrix, part, state, self._search_and_add)
        self._total = 0

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        self.state.is_listing = wanted > 0
        solutions = super().advance(work, wanted)
        self.found = self._total
        return solutions

    def _search_and_add(self, s: Filtering) -> None:
        """It stops only between nodes, where the stack says what is left."""
        while True:
            search(s)
            self._total, s.found = self._total + s.found, 0
            if s.has_large_product:
                self._total += math.prod(np.bitwise_count(s.now.state[s.domains :]).tolist())
                s.work += 10_000
            elif s.level < 0 or s.work >= s.pause_at:
                break
        self.blame[self._items] = s.blame

    def _trail(self, level: int) -> tuple[tuple[int, ...], list[int]]:
        s, trail, lengths = self.state, list(self.part.decisions), []
        marks, moves = s.mark[: level + 2].tolist(), s.tried[: s.mark[level + 1]].tolist()
        for each in range(level + (level == s.level)):
            denied = moves[marks[each] : marks[each + 1] - (each < level)]
            trail += [decision for move in denied for decision in self._decisions(move, False)]
            if each < level:
                lengths.append(len(trail))
                trail += self._decisions(moves[marks[each + 1] - 1], True)
        return tuple(trail), lengths

    def _reversal(self, level: int, trail: tuple[int, ...], depth: int) -> tuple[int, ...]:
        return self._decisions(int(self.state.current[level]), False)

    def _decisions(self, move: int, is_made: bool) -> tuple[int, ...]:
        """A variable's value is settled by omitting options of one of its tables."""
        if move < self.matrix.height:
            return self.matrix.named([move if is_made else ~move])
        n, (variable, color) = self.state.network, divmod(move - self.matrix.height, 64)
        first, item = self.matrix.columns[0], n.item[variable]
        entries = self.matrix.by_item[first[item] : first[item + 1]]
        entries = entries[n.table[self.matrix.owners[entries]] == n.tables[n.first_table[variable]]]
        omitted = self.matrix.owners[entries[(n.codes[entries] == color) != is_made]]
        return self.matrix.named((~omitted).tolist())
