"""Refutations modulo a prime power, by elimination.

The weightings under which all options so far total 0 form a module, which is kept as a list of
*generators*. Each new item adds one, and each option takes at most one away. The items come as a
wavefront, so on a board the list stays short.
"""

from collections.abc import Generator

import numpy as np
from numpy.typing import NDArray

from dlx._cover.model.matrix import Indices, Ints, Matrix, Words
from dlx._cover.reasoning.orders import Orders
from dlx._cover.reasoning.refuting.weights import Attempt, Weighing, at_once
from dlx.jit import Constant, Struct, inline, kernel

POWERS = {2: 6, 3: 3, 5: 2, 7: 1, 11: 1, 13: 1}  # the highest of each prime that is tried

_MOST_BYTES = 1 << 28
_FIRST_CAPACITY = 32
_STEP = 2_000_000
_HUB = 4  # times the median's options; a wavefront would pass through such an item to everywhere
_MOST_TIDIED, _TIDYING = 200, 3  # generators, and rounds
_NONE = -1


def modular(matrix: Matrix) -> Attempt:
    """With the least power of the least prime that will do."""
    fixed = matrix.only(matrix.low == matrix.high)
    if not fixed.low.any():
        return None
    ordered = _as_a_wavefront(fixed)
    yield 1_000_000 + 70 * len(matrix.items) + 500 * matrix.width
    for prime, highest in POWERS.items():
        # A refutation modulo any lower power, multiplied up, is one modulo the highest.
        if (yield from _generators(ordered, prime**highest)) is not None:
            for modulus in (prime**power for power in range(1, highest + 1)):
                generators = yield from at_once(_generators(ordered, modulus))
                if generators is not None:
                    weights = np.zeros(matrix.width, np.int64)
                    weights[ordered.item_numbers] = _plainest(generators, ordered.low, modulus)
                    return Weighing(weights, modulus)
    return None


def _as_a_wavefront(fixed: Matrix) -> Matrix:
    """Hubs first, then the other items as they are reached; and options by their last item."""
    is_hub = fixed.sizes > _HUB * np.median(fixed.sizes)
    board, once = fixed.only(~is_hub), np.ones(np.count_nonzero(~is_hub), np.int64)
    orders = Orders(Matrix(board.starts, board.items, board.values, once, once, board.width))
    (wave,) = orders.distinct("wavefront")
    wave = wave[wave < board.width]
    order = np.concatenate([np.flatnonzero(is_hub), np.flatnonzero(~is_hub)[wave]])
    items, low = order.argsort().astype(np.int32)[fixed.items], fixed.low[order]
    origin = fixed.option_numbers, fixed.item_numbers[order]
    renamed = Matrix(fixed.starts, items, fixed.values, low, low, fixed.width, origin)
    last = np.zeros(fixed.height, np.int32)
    np.maximum.at(last, fixed.owners, items)
    return renamed.reordered(last.argsort(kind="stable"))


def _generators(matrix: Matrix, modulus: int) -> Generator[int, None, Ints | None]:
    """As rows. None unless the items' total under one of them is not 0."""
    m = _Module(matrix, modulus)
    while m.option < matrix.height or m.seen < matrix.width:
        if m.count == m.capacity:
            if 2 * len(m.table) > _MOST_BYTES:
                return None
            m.widen()
        m.work, m.pause_at = 0, _STEP
        _eliminate(m)
        yield 2 * m.work + 200_000 + 300 * matrix.width * (m.seen == matrix.width)
    generators = m.table.reshape(matrix.width, -1)[:, : m.count].T
    wholes = np.array([row @ (matrix.low % modulus) % modulus for row in generators])
    kept = np.argsort(wholes == 0, kind="stable")[:_MOST_TIDIED]
    return generators[kept].astype(np.int64) if wholes.any() else None


def _plainest(generators: Ints, needs: Ints, modulus: int) -> Ints:
    """From the first, add multiples of each for as long as that lightens the weights."""
    best: Ints = generators[0]
    factors = np.arange(modulus)[:, None]
    for _ in range(_TIDYING):
        for generator in generators:
            sums = np.concatenate([best + factors * generator, factors * best]) % modulus
            sums = sums[sums @ (needs % modulus) % modulus != 0]
            best = sums[sums.sum(axis=1).argmin()]
    return best


class _Module(Struct):
    modulus: Constant
    width: Constant
    starts: Indices
    items: Indices
    units: Indices
    divisor: Words  # by residue: its greatest common divisor with the modulus
    quotient: Words  # by pair of residues: the second over the first, where there is one

    table: NDArray[np.uint8]  # by item and then generator: the weight
    capacity: Constant  # of generators
    count: int
    first: Words  # by generator: no earlier item has a weight
    totals: Words  # by generator: the option's total, and then what it loses of the pivot
    seen: int  # items
    option: int
    work: int
    pause_at: int

    def __init__(self, matrix: Matrix, modulus: int):
        super().__init__()
        self.modulus, self.width, residues = modulus, matrix.width, np.arange(modulus)
        self.starts, self.items, self.units = matrix.starts, matrix.items, matrix.values % modulus
        self.divisor, self.quotient = np.gcd(residues, modulus), np.zeros(modulus**2, np.int64)
        products = np.outer(residues, residues) % modulus
        self.quotient[residues[:, None] * modulus + products] = residues
        self.table, self.first = np.zeros(0, np.uint8), np.zeros(0, np.int64)

    def widen(self) -> None:
        old, self.capacity = self.capacity, max(2 * self.capacity, _FIRST_CAPACITY)
        table = np.zeros((self.width, self.capacity), np.uint8)
        table[:, :old] = self.table.reshape(self.width, old)
        self.table, self.first = table.ravel(), np.resize(self.first, self.capacity)
        self.totals = np.zeros(self.capacity, np.int64)


@kernel
def _eliminate(m: _Module) -> None:
    """It pauses when the work allowed is done, or when a new item finds no room."""
    while m.work < m.pause_at:
        is_past_options = m.option == len(m.starts) - 1
        last = m.width - 1 if is_past_options else _last_item(m)
        while m.seen <= last and m.count < m.capacity:
            m.table[m.seen * m.capacity + m.count], m.first[m.count] = 1, m.seen
            m.seen, m.count = m.seen + 1, m.count + 1
        if is_past_options or m.seen <= last:
            return
        pivot = _weigh_option(m)
        if pivot != _NONE and not _cancel_totals(m, pivot):
            _drop(m, pivot)
        m.option += 1


@inline
def _last_item(m: _Module) -> int:
    last = _NONE
    for entry in range(m.starts[m.option], m.starts[m.option + 1]):
        last = max(last, m.items[entry])
    return last


@inline
def _residue(m: _Module, number: int, inverse: int) -> int:
    """Without a division, for numbers below 2 ** 26."""
    return number - m.modulus * (int(number) * inverse >> 32)


@inline
def _weigh_option(m: _Module) -> int:
    """Returns the youngest generator whose total divides all the others, if any is not 0."""
    count, inverse = m.count, (1 << 32) // m.modulus + 1
    for generator in range(count):
        m.totals[generator] = 0
    for entry in range(m.starts[m.option], m.starts[m.option + 1]):
        row, units = m.items[entry] * m.capacity, m.units[entry]
        for generator in range(count):
            total = m.totals[generator] + units * m.table[row + generator]
            m.totals[generator] = _residue(m, total, inverse)
        m.work += 8 + count
    pivot, least = _NONE, (m.modulus - 1) * m.width + 1
    for generator in range(count):
        merit = m.divisor[m.totals[generator]] * m.width - m.first[generator]
        if m.totals[generator] and merit < least:
            pivot, least = generator, merit
    return pivot


@inline
def _cancel_totals(m: _Module, pivot: int) -> bool:
    """The others lose multiples of the pivot, which is multiplied up. Is anything left of it?"""
    count, total, inverse = m.count, m.totals[pivot], (1 << 32) // m.modulus + 1
    for generator in range(count):
        if m.totals[generator]:
            m.first[generator] = min(m.first[generator], m.first[pivot])
            m.totals[generator] = m.modulus - m.quotient[total * m.modulus + m.totals[generator]]
    m.totals[pivot], is_left = m.modulus // m.divisor[total] - 1, False
    for item in range(m.first[pivot], m.seen):
        row = item * m.capacity
        weight = m.table[row + pivot]
        for generator in range(count if weight else 0):
            changed = m.table[row + generator] + weight * m.totals[generator]
            m.table[row + generator] = _residue(m, changed, inverse)
        is_left |= m.table[row + pivot] != 0
        m.work += 4 + count * (weight != 0)
    return is_left


@inline
def _drop(m: _Module, generator: int) -> None:
    m.count -= 1
    m.first[generator] = m.first[m.count]
    for item in range(m.first[generator], m.seen):
        row = item * m.capacity
        m.table[row + generator], m.table[row + m.count] = m.table[row + m.count], 0
    m.work += 3 * (m.seen - m.first[generator])
