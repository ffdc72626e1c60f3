"""The compiled search, as Python sees it."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from dlx_plugins.nonogram._clues import BLACK, MAX_SIDE, WHITE, Block, Clues, Color
from dlx_plugins.nonogram._kernels import lines, tree
from dlx_plugins.nonogram._kernels.state import CURRENT, ROOT, Phase, State, Status


class Native:
    """Line logic, probing and search, each done a given amount of work at a time."""

    def __init__(self, clues: Clues):
        self.clues, self.finished = clues, False
        self.state = s = State(clues)
        masks = s.grids.view(np.uint8).reshape(len(s.choices_left), -1, s.grids.itemsize)
        self._rows = masks[:, : s.height * s.colors]

    def settle(self, work: int) -> bool:
        """Apply line logic, and say whether it has come to its end. This precedes `advance`."""
        self.state.deadline = self.state.work + work
        status = lines.settle(self.state)
        self.finished = status == Status.CONTRADICTION
        return status != Status.PAUSED

    def advance(self, work: int) -> bytes | None:
        """Search on, and return the next picture if it comes within that much work."""
        s = self.state
        if not s.nodes and s.phase == Phase.FRESH and s.choices_left[CURRENT] == s.height * s.width:
            self.finished = True  # without the search kernel, which may be yet to compile
            return self._picture()
        s.deadline = s.work + work
        status = tree.advance(s)
        self.finished = s.phase == Phase.FAILED and not s.depth
        return self._picture() if status == Status.SOLVED else None

    def open_cells(self) -> int:
        return int(np.count_nonzero(self._allowed(CURRENT).sum(axis=1) > 1))

    def block_places(self) -> int:
        """The number of places that the blocks have in all, by their own clues."""
        s = self.state
        blocks = np.diff(s.first_block)
        filled = np.diff(np.concatenate(([0], s.block_length.cumsum()))[s.first_block])
        sizes = np.repeat((s.width, s.height), (s.height, s.width))
        gaps = (blocks - 1) * (s.colors == 2)
        return int(blocks @ (sizes - filled - gaps + 1)) + s.height * s.width

    def allowed_at_root(self) -> list[int]:
        """For each cell, a bit for each colour that the root had left when it last settled."""
        bits = np.int64(1) << np.arange(self.state.colors)
        colors: list[int] = (bits @ self._allowed(ROOT)).ravel().tolist()
        return colors

    def spent_branches(self) -> Iterator[tuple[int, ...]]:
        """Sets of choices below which every picture has been found."""
        made: list[int] = []
        for choice in self.state.path[: self.state.depth].tolist():
            if choice < 0:
                yield (*made, ~choice)
            else:
                made.append(choice)

    def _picture(self) -> bytes:
        return bytes(self._allowed(CURRENT).argmax(axis=1).astype(np.uint8).data)

    def _allowed(self, grid: int) -> NDArray[np.uint8]:
        """By row, colour and column."""
        s = self.state
        bits = np.unpackbits(self._rows[grid], axis=1, count=s.width, bitorder="little")
        return bits.reshape(s.height, s.colors, s.width)


def exercises() -> Iterator[Callable[[], object]]:
    """A kernel is compiled for each width of mask, and apart for two colours."""
    for palette in ((WHITE, BLACK), (WHITE, BLACK, Color("r", "red", "#cc0000"))):
        for bits in range(6, MAX_SIDE.bit_length() + 1):
            ones, blanks = ((Block(1),),) * 2, ((),) * (min(2**bits - 1, MAX_SIDE) - 2)
            yield partial(_search, Clues(ones, ones + blanks, palette))


def _search(clues: Clues) -> None:
    native = Native(clues)
    native.settle(2**62)
    native.advance(1)
