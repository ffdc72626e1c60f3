"""The first-fit walks: plain, and with a memory."""

import numpy as np

from dlx.cover.kernels import memo, sweep
from dlx.cover.layout import Layout, lay_out
from dlx.cover.matrix import Ints, Matrix, Part, offsets
from dlx.cover.walks.base import KernelWalk, Solution

MAX_TABLES = 1 << 16  # of 2 KiB each
MEMO_BYTES = 1 << 30
_FIRST_ROWS = 1 << 14
_WORDS_MOVED_AT_ONCE = 1 << 18


def plan_sweep(matrix: Matrix, rank: Ints) -> sweep.Sweep | None:
    """The kernel's arrays, with their tables built. None if they would be too large."""
    layout = lay_out(matrix, rank)
    if layout is None:
        return None
    words, levels = len(layout.start), layout.stages + 2
    sizes = np.bincount(layout.stage, minlength=layout.stages + 1)
    first_chunk = offsets(-(-sizes // 64))
    place_in_stage = np.arange(len(layout.stage)) - offsets(sizes)[layout.stage]
    first_slot = np.flatnonzero(place_in_stage % 64 == 0)
    members = np.diff(first_slot, append=len(layout.stage)).astype(np.uint64)
    watched = np.bitwise_or.reduceat(layout.forbids, first_slot).astype("<i8").view(np.uint8)
    chunk_of_table, byte = np.nonzero(watched)
    most_chunks = max(int(np.diff(first_chunk).max()), 1)
    if len(byte) > MAX_TABLES or levels * most_chunks > 256 * MAX_TABLES:
        return None
    state = np.zeros(levels * words, np.int64)
    state[:words] = layout.start
    arrays = sweep.Sweep(
        reg=np.array([layout.stages, words, len(layout.counters) // 4, most_chunks], np.int64),
        first_chunk=first_chunk,
        relevant=_relevant(layout).ravel(),
        first_slot=first_slot,
        members=(~np.uint64(0) >> (np.uint64(64) - members)).view(np.int64),
        first_table=offsets(np.bincount(chunk_of_table, minlength=len(first_slot))),
        byte=byte.astype(np.int32),
        tables=np.empty(256 * len(byte), np.int64),
        option=layout.option,
        sets=layout.sets.ravel(),
        adds=layout.adds.ravel(),
        counters=layout.counters,
        state=state,
        fitting=np.zeros(levels * most_chunks, np.int64),
        stage=np.zeros(levels, np.int64),
        chunk=np.zeros(levels, np.int64),
    )
    sweep.build_tables(arrays, layout.forbids.ravel())
    return arrays


def _relevant(layout: Layout) -> Ints:
    """Forgetting the secondary items that no later option uses makes more states alike."""
    lasting = (1 << layout.stages) - 1
    for bit, mask, _, _ in layout.counters.reshape(-1, 4).tolist():
        lasting |= mask << bit
    relevant = np.zeros((layout.stages + 1, len(layout.start)), np.int64)
    np.bitwise_or.at(relevant, layout.stage, layout.forbids)
    relevant[-1] = np.frombuffer(lasting.to_bytes(8 * len(layout.start), "little"), "<i8")
    return np.bitwise_or.accumulate(relevant[::-1])[::-1]


class SweepWalk(KernelWalk):
    engine = "bits"

    def __init__(self, matrix: Matrix, part: Part, arrays: sweep.Sweep):
        super().__init__(matrix, part, int(arrays.reg[sweep.STAGES]))
        self._sweep = arrays
        self._key_words = int(arrays.reg[sweep.WORDS])
        self._memo = self._new_memo(rows=0, sum_words=0)

    def _new_memo(self, rows: int, sum_words: int) -> memo.Memo:
        return memo.Memo(
            reg=np.array([rows, self._key_words, sum_words, 0], np.int64),
            rows=np.zeros(rows * (self._key_words + sum_words), np.int64),
            sums=np.zeros(len(self.stack.mark) * sum_words, np.int64),
        )

    def _run(self) -> None:
        sweep.search(self.stack, self._sweep, self._memo)


class MemoWalk(SweepWalk):
    """Its cache grows to at most `memory` bytes; while it moves, the old one is held too."""

    engine = "memo"

    def __init__(self, matrix: Matrix, part: Part, arrays: sweep.Sweep, memory: int):
        super().__init__(matrix, part, arrays)
        self._memory = memory
        self._memo = self._new_memo(self._affordable(_FIRST_ROWS, sum_words=2), sum_words=2)
        self._old: memo.Memo | None = None
        self._moved = 0

    @property
    def found(self) -> int:
        limbs = self._totals()[1:]
        return sum(limb << memo.LIMB_BITS * place for place, limb in enumerate(limbs))

    @property
    def nodes_covered(self) -> int:
        """How many nodes a walk without the cache would have visited, up to about 2**61."""
        return self._totals()[0]

    def donate(self) -> Part | None:
        """Never: the cache would learn the count of a subtree with a piece missing."""
        return None

    def advance(self, work: int, wanted: int = 0) -> list[Solution]:
        if self._old is None and not self.done:
            self._grow_if_needed()
        if self._old is None:
            # A step stores a fraction of what the cache holds, so it can grow before it chokes.
            rows, _, sum_words, _ = self._memo.reg.tolist()
            can_grow = self._affordable(2 * rows, sum_words) > rows
            return super().advance(min(work, 24 * rows) if can_grow else work, wanted)
        rows, key_words, sum_words, _ = self._old.reg.tolist()
        end = min(self._moved + _WORDS_MOVED_AT_ONCE // (key_words + sum_words) + 1, rows)
        memo.move_rows(self._old, self._memo, self._moved, end)
        self._old, self._moved = (None, 0) if end == rows else (self._old, end)
        return []

    def _sums(self) -> Ints:
        return self._memo.sums.reshape(len(self.stack.mark), -1)

    def _totals(self) -> list[int]:
        return list(map(sum, self._sums()[: 1 if self.done else self.level].T.tolist()))

    def _grow_if_needed(self) -> None:
        rows, _, words, filled = self._memo.reg.tolist()
        sums = self._sums()
        new_words = words + words // 2 if sums[:, -1].max() >= memo.CROWDED_LIMB else words
        new_rows = self._affordable(4 * rows if 5 * filled > 2 * rows else rows, new_words)
        if (new_rows, new_words) != (rows, words):
            self._old, self._memo = self._memo, self._new_memo(new_rows, new_words)
            self._sums()[:, :words] = sums

    def _affordable(self, rows: int, sum_words: int) -> int:
        most = self._memory // (8 * (self._key_words + sum_words))
        return min(rows, 1 << max(most.bit_length() - 1, 0))
