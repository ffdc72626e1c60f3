"""Every move of a position."""

from collections.abc import Iterable
from itertools import repeat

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
        self._nodes, self._alphabet, self._words = _trie.build(sorted(fitting))
        self._numbers = {word: number for number, word in enumerate(self._words)}
        self._codes = {letter: code for code, letter in enumerate(self._alphabet)}
        self._codes[FREE] = _kernel.FREE
        self._idle: dict[tuple[int, int, bool], _kernel.Search] = {}

    def moves(
        self, board: Board, used: Iterable[str], limits: dlx.Limits, most: int | None = None
    ) -> list[Move]:
        """The longest first, then by word, cell and letter. `most` keeps only so many."""
        grid = board.height, board.width, board.diagonals
        # It is taken out while in use, so that another thread makes its own.
        idle = self._idle.pop(grid, None)
        s = idle or _kernel.Search(self._nodes, len(self._alphabet), _links(*grid))
        s.letters[:] = [*map(self._codes.get, board.letters, repeat(_kernel.FOREIGN))]
        s.used = np.array(sorted(map(self._numbers.get, used, repeat(_trie.NO_WORD))), np.int64)
        moves = self._batch(s, limits, most)
        if s.waiting:
            merged = {_rank(move): move for move in moves}
            while s.waiting:
                merged.update((_rank(move), move) for move in self._batch(s, limits, most))
            moves = [merged[rank] for rank in sorted(merged)[:most]]
        self._idle[grid] = s
        return moves

    def _batch(self, s: _kernel.Search, limits: dlx.Limits, most: int | None) -> list[Move]:
        limits.check()
        found = _kernel.find_moves(s)
        s.keys[:found].sort()
        count = _kernel.list_moves(s, found)
        words = self._words[s.words[:count][:most]].tolist()
        paths = s.joined[: s.length].tobytes().split(_END_OF_PATH, most or -1)
        fields = zip(words, paths, s.cells[:count].tobytes(), strict=False)
        # What `Move(...)` would do, without a Python call for each.
        return list(map(tuple.__new__, repeat(Move), fields))


def _rank(move: Move) -> tuple[int, str, int, str]:
    return -len(move.word), move.word, move.cell, move.letter


def _links(height: int, width: int, diagonals: bool) -> _kernel.Numbers:
    size = height * width
    links = np.zeros((size + 1, size + 1), np.int64)
    for cell, near in enumerate([*neighbours(height, width, diagonals), range(size)]):
        links[cell, : len(near) + 1] = len(near), *near
    return links
