"""A word list as a trie in flat arrays."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

MASK, FIRST_CHILD, LETTER, WORD, ROW = range(5)
NO_WORD = -1
LAST_BIT = 62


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
