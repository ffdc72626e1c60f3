"""Every move of a position. Importing this module imports numba."""

import functools
from collections.abc import Container, Iterable, Iterator
from itertools import accumulate, chain, islice, repeat

import numpy as np

import dlx
from dlx_plugins.balda import _kernel, _trie
from dlx_plugins.balda._board import FREE, MAX_SIDE, Board, Move, neighbours
from dlx_plugins.balda._letters import MIN_WORD

_END_OF_PATH = bytes([_kernel.END_OF_PATH])


class MoveFinder:
    """A move is a cell, a letter and a word. Where several paths spell it, one stands for all."""

    def __init__(self, words: Iterable[str]):
        fitting = {word for word in words if MIN_WORD <= len(word) <= MAX_SIDE**2}
        self._trie = _trie.build(sorted(fitting))
        self._codes = {letter: code for code, letter in enumerate(self._trie.alphabet)}
        self._codes[FREE] = _kernel.FREE

    def moves(
        self, board: Board, used: Container[str], limits: dlx.Limits, most: int | None = None
    ) -> list[Move]:
        """The longest first, then by word, cell and letter. `most` keeps only so many."""
        batches = self._batches(board, limits)
        found: Iterable[Move] = next(batches)
        if second := next(batches, None):
            found = _merged(chain([found, second], batches))
        return list(islice((move for move in found if move[0] not in used), most))

    def _batches(self, board: Board, limits: dlx.Limits) -> Iterator[Iterator[Move]]:
        nodes, _, words = self._trie
        links, first_link = _links(board.height, board.width, board.diagonals)
        codes = map(self._codes.get, board.letters, repeat(_kernel.FOREIGN))
        letters = np.fromiter(codes, np.int64, len(board.letters))
        frames = np.zeros((len(letters) + 1, _kernel.FRAME), np.int64)
        depth = 0
        while depth != _kernel.FINISHED:
            limits.check()
            depth, found, cells, paths = _kernel.walk(
                nodes, links, first_link, letters, frames, depth
            )
            fields = words[found].tolist(), paths.tobytes().split(_END_OF_PATH), cells.tobytes()
            # What `Move(...)` would do, without a Python call for each.
            yield map(tuple.__new__, repeat(Move), zip(*fields, strict=False))


def _merged(batches: Iterable[Iterable[Move]]) -> list[Move]:
    moves: dict[tuple[int, str, int, str], Move] = {}
    for batch in batches:
        for move in batch:
            moves.setdefault((-len(move.word), move.word, move.cell, move.letter), move)
    return [moves[key] for key in sorted(moves)]


@functools.cache
def _links(height: int, width: int, diagonals: bool) -> tuple[_kernel.Array, _kernel.Array]:
    lists = [*neighbours(height, width, diagonals), range(height * width)]
    starts = accumulate(map(len, lists), initial=0)
    return np.fromiter(chain(*lists), np.int64), np.fromiter(starts, np.int64)
