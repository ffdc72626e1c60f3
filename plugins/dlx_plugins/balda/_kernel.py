"""The compiled search that follows the board and the trie together."""

import numpy as np
from numpy.typing import NDArray

from dlx.jit import Constant, Struct, inline, kernel, popcount
from dlx_plugins.balda._trie import FIRST_CHILD, LAST_BIT, LETTER, MASK, NO_WORD, ROW, WORD

FREE, FOREIGN = -1, -2  # a cell with no letter, and one whose letter is in no word
END_OF_PATH = 255

_STEPS = 1 << 17
_FIND_BITS, _LETTER_BITS, _CELL_BITS = 11, 21, 7
_FINDS = 1 << _FIND_BITS

Numbers = NDArray[np.int64]
Bytes = NDArray[np.uint8]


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
            elif letter == FREE and not placed and around:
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
