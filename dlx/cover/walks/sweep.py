"""The first-fit walk. Its tables are built once for a problem, and serve all of its parts."""

import numpy as np

from dlx.cover.kernels import memo, sweep
from dlx.cover.kernels.stack import NO_OPTION
from dlx.cover.layout import Layout, lay_out
from dlx.cover.matrix import Ints, Matrix, Part, offsets
from dlx.cover.walks.base import KernelWalk

MAX_TABLES = 1 << 16  # of 2 KiB each


def build_sweep(matrix: Matrix, rank: Ints) -> sweep.Sweep | None:
    """The kernel's arrays, at the root and with their tables built. None if they are too large."""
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
    arrays = sweep.Sweep(
        reg=np.array([layout.stages, words, len(layout.counters) // 4, most_chunks, 0], np.int64),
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
        state=layout.start,
        fitting=np.zeros(0, np.int64),
        stage=np.zeros(0, np.int64),
        chunk=np.zeros(0, np.int64),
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
    """Unlike the other walks, it takes the whole matrix, for which `root` was built."""

    def __init__(self, matrix: Matrix, part: Part, root: sweep.Sweep):
        stages, words, _, most_chunks, _ = root.reg.tolist()
        super().__init__(matrix, part, stages)
        levels = len(self.stack.mark)
        state = np.zeros(levels * words, np.int64)
        taken = self._slots(root, part.take)
        state[:words] = root.state | np.bitwise_or.reduce(root.sets.reshape(-1, words)[taken])
        state[:words] += root.adds.reshape(-1, words)[taken].sum(axis=0)

        reg, members = root.reg.copy(), root.members.copy()
        omitted = self._slots(root, part.omit)
        if len(omitted):
            chunks = np.searchsorted(root.first_slot, omitted, side="right") - 1
            np.bitwise_and.at(members, chunks, ~(1 << omitted - root.first_slot[chunks]))
            reg[sweep.CACHED_FROM] = np.searchsorted(root.first_chunk, chunks[-1], side="right")
        self._sweep = root._replace(
            reg=reg,
            members=members,
            state=state,
            fitting=np.zeros(levels * most_chunks, np.int64),
            stage=np.zeros(levels, np.int64),
            chunk=np.zeros(levels, np.int64),
        )
        self._memo = memo.new_memo(0, words, 0, levels)

    def _slots(self, root: sweep.Sweep, numbers: tuple[int, ...]) -> Ints:
        if not numbers:
            return np.zeros(0, np.int64)
        return np.flatnonzero(self.matrix.among(numbers)[root.option] & (root.option != NO_OPTION))

    def _run(self) -> None:
        sweep.search(self.stack, self._sweep, self._memo)
