"""Every move of a position, by a compiled search that follows the board and a trie together."""

from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

import dlx
from dlx.jit import Constant, Struct, inline, kernel, popcount
from dlx_plugins.balda._board import FREE, MAX_SIDE, MIN_WORD, Board, Move, neighbours

MASK, FIRST_CHILD, LETTER, WORD, ROW = range(5)
NO_WORD = -1
LAST_BIT = 62

_NO_LETTER, FOREIGN = -1, -2  # a cell with no letter, and one whose letter is in no word
END_OF_PATH = 255

_STEPS = 1 << 17
_FIND_BITS, _LETTER_BITS, _CELL_BITS = 11, 21, 7
_FINDS = 1 << _FIND_BITS

Numbers = NDArray[np.int64]
Bytes = NDArray[np.uint8]

_END_OF_PATH = bytes([END_OF_PATH])


def build(words: Sequence[str]) -> tuple[NDArray[np.int64], str, NDArray[np.object_]]:
    """The nodes, the alphabet, and the words, longest first. `words` must be sorted and distinct.

    Nodes are numbered level by level from the root, so siblings lie side by side. A node's row
    holds a mask of its children's letters, its first child, its own letter, and the word that ends
    there. Letters from `LAST_BIT` on share that bit. The last row only ends the children of the
    one before it.
    """
    points = np.frombuffer("".join(words).encode("utf-32-le"), np.uint32)
    alphabet = np.flatnonzero(np.bincount(points))
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    starts = np.cumsum(lengths) - lengths

    node_of = np.zeros(len(words), np.int64)  # how far each word has come
    parents, letters = [np.array([-1])], [np.array([0])]
    longer, count = np.arange(len(words)), 1
    for depth in range(lengths.max(initial=0)):
        longer = longer[lengths[longer] > depth]
        parent, point = node_of[longer], points[starts[longer] + depth]
        is_new = np.append(True, (parent[1:] != parent[:-1]) | (point[1:] != point[:-1]))
        node_of[longer] = count - 1 + np.cumsum(is_new)
        parents.append(parent[is_new])
        letters.append(np.searchsorted(alphabet, point[is_new]))
        count += len(parents[-1])

    parent, letter = np.concatenate(parents), np.concatenate(letters)
    by_length = np.argsort(-lengths, kind="stable")
    nodes = np.zeros((count + 1, ROW), np.int64)
    np.bitwise_or.at(nodes[:, MASK], parent[1:], 1 << np.minimum(letter[1:], LAST_BIT))
    nodes[:, FIRST_CHILD] = np.searchsorted(parent, np.arange(count + 1))
    nodes[:count, LETTER] = letter
    nodes[:, WORD] = NO_WORD
    nodes[node_of[by_length], WORD] = np.arange(len(words))
    return nodes, "".join(map(chr, alphabet)), np.array(words, object)[by_length]


class Search(Struct):
    """It starts in a cell off the board, numbered `size`, that neighbours all others."""

    size: Constant
    nodes: Numbers  # the trie
    links: Numbers  # by cell, a row of `size + 1`: its number of neighbours, then those
    letters: Numbers  # by cell
    used: Numbers  # words, sorted

    around: Numbers  # by cell, a mask of its neighbours' letters
    trail: Numbers  # by depth, a step
    depth_of: Numbers  # by cell, where it was last on the trail
    stack: Numbers  # a cell waits at most once a letter for each of 9 ways in
    waiting: int

    # What the last call of `find_moves` found, and then what `list_moves` kept of that.
    keys: Numbers
    paths: Bytes
    words: Numbers
    cells: Bytes
    joined: Bytes  # the paths, each followed by END_OF_PATH
    length: int

    def __init__(self, nodes: Numbers, alphabet: int, links: Numbers):
        super().__init__()
        size = len(links) - 1
        self.size, self.nodes, self.links = size, nodes.ravel(), links.ravel()
        self.letters = np.empty(size, np.int64)
        self.around, self.trail, self.depth_of = np.empty((3, size + 1), np.int64)
        self.stack = np.empty(9 * size * alphabet + 1, np.int64)
        self.keys, self.words = np.empty((2, _FINDS), np.int64)
        self.paths, self.joined = np.empty((2, _FINDS * (size + 1)), np.uint8)
        self.cells = np.empty(_FINDS, np.uint8)


@kernel
def find_moves(s: Search) -> int:
    """Search depth first for a while, from the start unless steps are waiting. Counts the finds."""
    if not s.waiting:
        _begin(s)
    nodes, stack, waiting, found = s.nodes, s.stack, s.waiting, 0
    for _ in range(_STEPS):
        if not waiting or found == _FINDS:
            break
        waiting -= 1
        node, here, depth, placed = _parts(stack[waiting])
        s.trail[depth], s.depth_of[here] = stack[waiting], depth
        if placed and nodes[node * ROW + WORD] != NO_WORD:
            _record(s, found, nodes[node * ROW + WORD], depth, placed)
            found += 1

        mask = nodes[node * ROW + MASK]
        if placed and not mask & s.around[here]:
            continue
        first, end = nodes[node * ROW + FIRST_CHILD], nodes[(node + 1) * ROW + FIRST_CHILD]
        row = here * (s.size + 1)
        for link in range(row + 1, row + s.links[row] + 1):
            cell = s.links[link]
            letter, around = s.letters[cell], s.around[cell]
            if letter >= 0:
                bit = min(letter, LAST_BIT)
                if not mask >> bit & 1:
                    continue
                if s.depth_of[cell] <= depth and _parts(s.trail[s.depth_of[cell]])[1] == cell:
                    continue
                child = first + popcount(mask & ((1 << bit) - 1))
                while bit == LAST_BIT and child < end and nodes[child * ROW + LETTER] != letter:
                    child += 1
                stack[waiting] = _step(child, cell, depth + 1, placed)
                waiting += child < end
            elif letter == _NO_LETTER and not placed and around:
                for child in range(first, end):
                    # Most letters lead nowhere. Which ones is hard to predict, so do not branch.
                    goes_on = (nodes[child * ROW + MASK] & around) != 0
                    stack[waiting] = _step(child, cell, depth + 1, depth + 1)
                    waiting += goes_on | (nodes[child * ROW + WORD] != NO_WORD)
    s.waiting = waiting
    return found


@inline
def _begin(s: Search) -> None:
    for cell in range(s.size + 1):
        s.depth_of[cell] = s.around[cell] = 0
    for cell in range(s.size):
        if s.letters[cell] >= 0:
            row = cell * (s.size + 1)
            for link in range(row + 1, row + s.links[row] + 1):
                s.around[s.links[link]] |= 1 << min(s.letters[cell], LAST_BIT)
    s.stack[0], s.waiting = _step(0, s.size, 0, 0), 1


@inline
def _record(s: Search, find: int, word: int, depth: int, placed: int) -> None:
    """Keys sort by word, cell and letter."""
    node, cell, _, _ = _parts(s.trail[placed])
    move = (word << _CELL_BITS | cell) << _LETTER_BITS | s.nodes[node * ROW + LETTER]
    s.keys[find], path = move << _FIND_BITS | find, find * (s.size + 1)
    for level in range(depth):
        s.paths[path + level] = _parts(s.trail[level + 1])[1]
    s.paths[path + depth] = END_OF_PATH


@inline
def _step(node: int, cell: int, depth: int, placed: int) -> int:
    """Entering a cell. `placed` is the depth of the new letter, or 0 if that is still to come."""
    return node << 24 | cell << 16 | depth << 8 | placed


@inline
def _parts(step: int) -> tuple[int, int, int, int]:
    return step >> 24, step >> 16 & 255, step >> 8 & 255, step & 255


@kernel
def list_moves(s: Search, found: int) -> int:
    """From sorted keys, keep the first path of each move whose word is not used. Counts them."""
    count = length = next_used = 0
    for index in range(found):
        move, find = s.keys[index] >> _FIND_BITS, s.keys[index] & (_FINDS - 1)
        word = move >> (_LETTER_BITS + _CELL_BITS)
        while next_used < len(s.used) and s.used[next_used] < word:
            next_used += 1
        if next_used < len(s.used) and s.used[next_used] == word:
            continue
        if index and s.keys[index - 1] >> _FIND_BITS == move:
            continue
        s.words[count], s.cells[count] = word, move >> _LETTER_BITS & ((1 << _CELL_BITS) - 1)
        count += 1
        for place in range(find * (s.size + 1), len(s.paths)):
            s.joined[length] = s.paths[place]
            length += 1
            if s.paths[place] == END_OF_PATH:
                break
    s.length = length
    return count


class MoveFinder:
    """A move is a cell, a letter and a word. Where several paths spell it, one stands for all."""

    def __init__(self, words: Iterable[str]):
        fitting = {word for word in words if MIN_WORD <= len(word) <= MAX_SIDE**2}
        self._nodes, self._alphabet, self._words = build(sorted(fitting))
        self._numbers = {word: number for number, word in enumerate(self._words)}
        self._codes = {letter: code for code, letter in enumerate(self._alphabet)}
        self._codes[FREE] = _NO_LETTER
        self._idle: dict[tuple[int, int, bool], Search] = {}

    def moves(
        self, board: Board, used: Iterable[str], limits: dlx.Limits, most: int | None = None
    ) -> list[Move]:
        """The longest first, then by word, cell and letter. `most` keeps only so many."""
        grid = board.height, board.width, board.diagonals
        # It is taken out while in use, so that another thread makes its own.
        idle = self._idle.pop(grid, None)
        s = idle or Search(self._nodes, len(self._alphabet), _links(*grid))
        s.letters[:] = [*map(self._codes.get, board.letters, repeat(FOREIGN))]
        s.used = np.array(sorted(map(self._numbers.get, used, repeat(NO_WORD))), np.int64)
        moves = self._batch(s, limits, most)
        if s.waiting:
            merged = {_rank(move): move for move in moves}
            while s.waiting:
                merged.update((_rank(move), move) for move in self._batch(s, limits, most))
            moves = [merged[rank] for rank in sorted(merged)[:most]]
        self._idle[grid] = s
        return moves

    def _batch(self, s: Search, limits: dlx.Limits, most: int | None) -> list[Move]:
        limits.check()
        found = find_moves(s)
        s.keys[:found].sort()
        count = list_moves(s, found)
        words = self._words[s.words[:count][:most]].tolist()
        paths = s.joined[: s.length].tobytes().split(_END_OF_PATH, most or -1)
        fields = zip(words, paths, s.cells[:count].tobytes(), strict=False)
        # What `Move(...)` would do, without a Python call for each.
        return list(map(tuple.__new__, repeat(Move), fields))


def _rank(move: Move) -> tuple[int, str, int, str]:
    return -len(move.word), move.word, move.cell, move.letter


def _links(height: int, width: int, diagonals: bool) -> Numbers:
    size = height * width
    links = np.zeros((size + 1, size + 1), np.int64)
    for cell, near in enumerate([*neighbours(height, width, diagonals), range(size)]):
        links[cell, : len(near) + 1] = len(near), *near
    return links
