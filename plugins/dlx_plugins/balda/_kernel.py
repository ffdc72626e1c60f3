"""The compiled walk that follows the board and the trie together."""

from typing import Any

import numpy as np

from dlx.jit import inline, kernel, popcount
from dlx_plugins.balda._trie import FIRST_CHILD, LAST_BIT, LETTER, MASK, NO_WORD, WORD

Array = np.ndarray[Any, Any]

FREE, FOREIGN = -1, -2  # a cell with no letter, and one whose letter is in no word
END_OF_PATH = 255
FINISHED = -1

# A frame of the walk: the trie node so far, the cell that led to it, the next place to look in
# `links`, the next child to try in a free cell, and the depth of the new letter, if it is placed.
_NODE, _CELL, _LINK, _CHILD, _PLACED = range(5)
FRAME = 5

_STEPS = 1 << 20
_FINDS = 1 << 12
_CELL_BITS = 7
_LETTER_BITS = 21
_FIND_BITS = 12


@kernel
def walk(
    nodes: Array, links: Array, first_link: Array, letters: Array, frames: Array, depth: int
) -> tuple[int, Array, Array, Array]:
    """Search for a while, from where `frames` and `depth` left off; zeros are the beginning.

    A cell's neighbours are `links[first_link[cell] : first_link[cell + 1]]`. One more cell, off
    the board, neighbours all others, and the walk starts there.

    Returns the depth to go on from, or `FINISHED`, and the moves found meanwhile in order of word
    and cell: their words, their cells, and their paths with `END_OF_PATH` after each.
    """
    size = len(letters)
    on_path = np.zeros(size + 1, np.bool_)
    if depth == 0 and frames[0, _LINK] == 0:
        frames[0, _CELL], frames[0, _LINK] = size, first_link[size]
    for level in range(depth + 1):
        on_path[frames[level, _CELL]] = True

    keys = np.empty(_FINDS, np.int64)
    paths = np.empty((_FINDS, size + 1), np.uint8)
    found = 0
    for _ in range(_STEPS):
        node, link, placed = frames[depth, _NODE], frames[depth, _LINK], frames[depth, _PLACED]
        child = cell = 0
        while link < first_link[frames[depth, _CELL] + 1] and not child:
            cell = links[link]
            if letters[cell] != FREE:
                child = 0 if on_path[cell] else _child(nodes, node, letters[cell])
            elif not placed:
                child = frames[depth, _CHILD] or nodes[node, FIRST_CHILD]
                if child < nodes[node + 1, FIRST_CHILD]:
                    frames[depth, _CHILD] = child + 1
                    placed = depth + 1
                    break
                child = frames[depth, _CHILD] = 0
            link += 1
        frames[depth, _LINK] = link
        if not child:
            on_path[frames[depth, _CELL]] = False
            depth -= 1
            if depth == FINISHED:
                break
            continue

        depth += 1
        on_path[cell] = True
        frames[depth, _NODE], frames[depth, _CELL] = child, cell
        frames[depth, _LINK], frames[depth, _CHILD] = first_link[cell], 0
        frames[depth, _PLACED] = placed
        if placed and nodes[child, WORD] != NO_WORD:
            key = nodes[child, WORD] << _CELL_BITS | frames[placed, _CELL]
            key = key << _LETTER_BITS | nodes[frames[placed, _NODE], LETTER]
            keys[found] = key << _FIND_BITS | found
            for level in range(depth):
                paths[found, level] = frames[level + 1, _CELL]
            paths[found, depth] = END_OF_PATH
            found += 1
            if found == _FINDS:
                break
    words, cells, joined = _in_order(keys[:found], paths)
    return depth, words, cells, joined


@inline
def _child(nodes: Array, node: int, letter: int) -> int:
    """The child of `node` for `letter`, or 0."""
    bit = min(letter, LAST_BIT)
    if letter == FOREIGN or not nodes[node, MASK] >> bit & 1:
        return 0
    child: int = nodes[node, FIRST_CHILD] + popcount(nodes[node, MASK] & ((1 << bit) - 1))
    if bit < LAST_BIT:
        return child
    for sibling in range(child, nodes[node + 1, FIRST_CHILD]):
        if nodes[sibling, LETTER] == letter:
            return sibling
    return 0


@inline
def _in_order(keys: Array, paths: Array) -> tuple[Array, Array, Array]:
    """Sort the finds, and keep the first path of each move."""
    keys.sort()
    words, cells = np.empty(len(keys), np.int64), np.empty(len(keys), np.uint8)
    joined = np.empty(len(keys) * paths.shape[1], np.uint8)
    count = length = 0
    previous = -1
    for key in keys:
        move = key >> _FIND_BITS
        if move != previous:
            previous = move
            words[count] = move >> (_LETTER_BITS + _CELL_BITS)
            cells[count] = move >> _LETTER_BITS & ((1 << _CELL_BITS) - 1)
            count += 1
            for cell in paths[key & (_FINDS - 1)]:
                joined[length] = cell
                length += 1
                if cell == END_OF_PATH:
                    break
    return words[:count], cells[:count], joined[:length]
