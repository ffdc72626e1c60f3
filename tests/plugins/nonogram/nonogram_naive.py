"""Slow, plain twins of the solver. A picture is a list of rows, with `.` for the background."""

from itertools import groupby, product
from random import Random

from hypothesis import strategies as st

import dlx
from dlx_plugins.nonogram import Nonogram
from dlx_plugins.nonogram._clues import Entry, Given


def clue(line):
    return [(len(list(run)), letter) for letter, run in groupby(line) if letter != "."]


def clues(picture):
    return [clue(row) for row in picture], [clue(column) for column in zip(*picture, strict=True)]


def spec(rows, columns):
    def written(blocks):
        return " ".join(f"{length}{letter.strip('#')}" for length, letter in blocks) or "0"

    palette = ["color r #c00", "color g #0c0"]
    return "\n".join([*palette, "rows", *map(written, rows), "columns", *map(written, columns)])


def puzzle(rows, columns):
    return Nonogram.parse(dlx.Spec(spec(rows, columns)))


def puzzle_with_givens(rows, columns, givens):
    """`givens` has, for some cells in reading order, the letters that each may have."""
    plain = puzzle(rows, columns)._clues
    bits = {letter: 1 << color for color, letter in enumerate(plain.letters)}
    known = [Given(cell, sum(bits.get(c, 0) for c in letters)) for cell, letters in givens.items()]
    return Nonogram(Entry(plain._replace(givens=tuple(sorted(known)))))


def keeps(picture, givens):
    return all("".join(picture)[cell] in letters for cell, letters in givens.items())


def arrangements(blocks, size):
    if not blocks:
        return ["." * size] if size >= 0 else []
    (length, letter), *rest = blocks
    block = letter * length + ("." if rest and rest[0][1] == letter else "")
    return [
        "." * shift + block + tail
        for shift in range(size - len(block) + 1)
        for tail in arrangements(rest, size - shift - len(block))
    ]


def solutions(rows, columns):
    """Every way to lay the rows that also meets the columns."""
    ways = [arrangements(blocks, len(rows)) for blocks in columns]
    pictures = [[]]
    for depth, blocks in enumerate(rows, 1):
        fronts = [{way[:depth] for way in column} for column in ways]
        longer = ([*top, row] for top, row in product(pictures, arrangements(blocks, len(columns))))
        pictures = [
            picture
            for picture in longer
            if all(map(set.__contains__, fronts, map("".join, zip(*picture, strict=True))))
        ]
    return sorted(pictures)


def line_logic(rows, columns, givens=()):
    """The letters left to each cell, in reading order, or None after a contradiction."""
    height, width = len(rows), len(columns)
    left = [set(dict(givens).get(cell, ".#rg")) for cell in range(height * width)]
    lines = [(arrangements(c, width), left[y * width :][:width]) for y, c in enumerate(rows)]
    lines += [(arrangements(c, height), left[x::width]) for x, c in enumerate(columns)]
    before = None
    while before != (before := sum(map(len, left))):
        for ways, cells in lines:
            ways[:] = [way for way in ways if all(map(set.__contains__, cells, way))]
            if not ways:
                return None
            for cell, letters in zip(cells, zip(*ways, strict=True), strict=True):
                cell &= set(letters)
    return left


def noise(seed, height, width, letters):
    random = Random(seed)
    return ["".join(random.choices(letters, k=width)) for _ in range(height)]


def pictures(longest):
    """A black corner keeps `#` for black: a lone colour would take that letter."""
    sides = st.integers(1, longest) | st.integers(longest - 2, longest)
    mixes = st.sampled_from([".#", "..#", "...#", ".##", "..#r", "...#rg", "#r"])
    drawn = st.builds(noise, st.integers(), sides, sides, mixes)
    return drawn.map(lambda rows: ["#" + rows[0][1:], *rows[1:]])


@st.composite
def shuffled_clues(draw, longest):
    """A picture's clues, at times with two columns swapped, which often leaves no solution."""
    rows, columns = clues(draw(pictures(longest)))
    if draw(st.booleans()):
        index = draw(st.integers(0, len(columns) - 1))
        columns[0], columns[index] = columns[index], columns[0]
    return rows, columns


@st.composite
def clues_and_givens(draw, longest):
    """Most givens agree with the picture; some leave a choice, and some are wrong."""
    picture = draw(pictures(longest))
    text, givens = "".join(picture), {}
    for cell in draw(st.sets(st.integers(0, len(text) - 1), max_size=5)):
        right = {text[cell]}
        givens[cell] = draw(st.sampled_from([right, right, right | {"r"}, {"."}, {"#", "g"}]))
    return *clues(picture), givens
