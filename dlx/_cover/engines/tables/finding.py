"""Finding a constraint problem in a matrix.

Where all the options of an exact item colour one secondary item, the first is a *table* and the
second a *variable* of it, whose values are its colours. No two tables share an option.
"""

import numpy as np

from dlx._cover.model.matrix import Flags, Indices, Ints, Matrix, Words, offsets
from dlx._cover.reasoning.bitsets import Columns
from dlx._cover.reasoning.entries import Entries
from dlx.jit import Constant, Struct, inline, kernel
from dlx.jit.words import mix

MOST_COLORS = 62  # so that a domain is one word
NO_TABLE = -1


class Scopes(Entries):
    """A *use* is one variable of one table."""

    codes: Words  # by entry
    first: Indices  # of each item's options
    options: Indices
    may_vary: Flags  # by item
    tally: Words
    table: Words  # by option
    code: Words  # by option: a hash of its values
    first_use: Indices  # by exact item
    used: Words  # by use: the variable's item
    colors: Words  # by item

    def __init__(self, matrix: Matrix):
        super().__init__(matrix)
        self.table = np.full(matrix.height, NO_TABLE)
        self.first_use = np.zeros(matrix.exact + 1, np.int32)
        self.codes, self.colors = matrix.color_codes
        self.may_vary = (self.colors > 1) & (self.colors <= MOST_COLORS)
        self.may_vary[matrix.items[self.codes < 0]] = False
        self.used = np.empty(len(matrix.items), np.int64)
        self.code, self.tally = np.zeros(matrix.height, np.int64), np.zeros(matrix.width, np.int64)
        if self.may_vary.any():
            self.first, self.options = matrix.columns
            _find_tables(self)
        self.used = self.used[: self.first_use[-1]].copy()


class Network(Struct):
    """The tables and variables, on columns in which each table has words of its own."""

    columns: Columns
    table_words: Constant  # the live words that tables take
    is_all_pure: Constant
    table: Words  # by option
    # By primary item:
    first_use: Indices
    is_pure: Flags  # its options are distinct, and have nothing but it and its variables
    # By use:
    variable: Words
    first_piece: Words  # of the variable's pieces that lie in the table
    end_piece: Words
    # By variable:
    item: Words
    colors: Words
    first_row: Words  # as `spared` in the columns, for its first colour
    first_table: Indices
    tables: Words
    variable_of: Words  # by item, or -1
    codes: Words  # by entry

    def __init__(self, matrix: Matrix, scopes: Scopes):
        super().__init__()
        uses = np.zeros(matrix.primary, np.int32)
        uses[: matrix.exact] = np.diff(scopes.first_use)
        place, first_word = _places(matrix, scopes.table)
        self.columns = c = Columns(matrix, place)
        self.first_use, self.is_pure = offsets(uses), _are_pure(matrix, scopes, uses)
        self.table, self.table_words = scopes.table, int(first_word[matrix.exact])
        self.is_all_pure = bool(self.is_pure.all())
        self.item, self.variable = np.unique(scopes.used, return_inverse=True)
        self.colors, self.codes = scopes.colors[self.item], scopes.codes
        self.variable_of = np.full(matrix.width, -1)
        self.variable_of[self.item] = np.arange(len(self.item))
        rows, is_first = np.zeros(matrix.width, np.int64), scopes.codes == 0
        rows[matrix.items[is_first]] = c.spared[is_first]
        self.first_row = rows[self.item]

        table = np.repeat(np.arange(matrix.primary), uses)
        pieces = np.repeat(np.arange(matrix.width), np.diff(c.first)) * c.live_words + c.word
        self.first_piece = pieces.searchsorted(scopes.used * c.live_words + first_word[table])
        self.end_piece = pieces.searchsorted(scopes.used * c.live_words + first_word[table + 1])
        self.first_table = offsets(np.bincount(self.variable, minlength=len(self.item)))
        self.tables = table[self.variable.argsort(kind="stable")]


def _places(matrix: Matrix, table: Ints) -> tuple[Ints, Ints]:
    """Each option's bit, and each table's first word. Options of no table come last."""
    group = np.where(table == NO_TABLE, matrix.exact, table)
    sizes = np.bincount(group, minlength=matrix.exact + 1)
    first_word = offsets(-(-sizes // 64)).astype(np.int64)
    rank = group.argsort(kind="stable").argsort() - offsets(sizes)[group]
    return 64 * first_word[group] + rank, first_word


def _are_pure(matrix: Matrix, scopes: Scopes, uses: Ints) -> Flags:
    options = np.flatnonzero(scopes.table != NO_TABLE)
    options = options[np.lexsort((scopes.code[options], scopes.table[options]))]
    table, code = scopes.table[options], scopes.code[options]
    is_pure = uses > 0
    is_pure[table[np.diff(matrix.starts)[options] > uses[table] + 1]] = False
    # Hashes may be equal by chance, which only costs a shortcut.
    is_pure[table[1:][(table[1:] == table[:-1]) & (code[1:] == code[:-1])]] = False
    return is_pure


@kernel
def _find_tables(s: Scopes) -> None:
    for item in range(s.exact):
        count = s.first_use[item]
        if _is_unclaimed(s, item):
            count = _list_variables(s, item, count)
        s.first_use[item + 1] = count
        for at in range(s.first[item], s.first[item + 1] * (count > s.first_use[item])):
            s.table[s.options[at]] = item


@inline
def _is_unclaimed(s: Scopes, item: int) -> bool:
    is_unclaimed = s.first[item + 1] > s.first[item]
    for at in range(s.first[item], s.first[item + 1]):
        is_unclaimed &= s.table[s.options[at]] == NO_TABLE
    return bool(is_unclaimed)


@inline
def _list_variables(s: Scopes, table: int, count: int) -> int:
    """Those of its first option's items that all the others have too."""
    first, end = s.first[table], s.first[table + 1]
    one, one_end = s.starts[s.options[first]], s.starts[s.options[first] + 1]
    for entry in range(one, one_end):
        s.tally[s.items[entry]] = 0
    for at in range(first, end):
        option, code = s.options[at], 0
        for entry in range(s.starts[option], s.starts[option + 1]):
            s.tally[s.items[entry]] += 1
            code += mix(0, s.items[entry] << 32 ^ s.codes[entry]) >> 8
        s.code[option] = code
    for entry in range(one, one_end):
        s.used[count] = s.items[entry]
        count += s.may_vary[s.items[entry]] and s.tally[s.items[entry]] == end - first
    return count
