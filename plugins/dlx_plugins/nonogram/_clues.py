"""Clues, and what follows from them without a search."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

MAX_SIDE = 1000
MAX_COLORS = 32

Blocks = Sequence[tuple[int, int]]


class Block(NamedTuple):
    """A run of cells in one colour. Colour 0 is the background, which no block has."""

    length: int
    color: int = 1


class Color(NamedTuple):
    letter: str
    name: str
    rgb: str


class Given(NamedTuple):
    """What is known of a cell in advance. Cells are numbered in reading order."""

    cell: int
    colors: int  # a bit for each colour that it may have

    def allows(self, color: int) -> bool:
        return bool(self.colors >> color & 1)


Clue = tuple[Block, ...]

WHITE = Color(".", "white", "#ffffff")
BLACK = Color("#", "black", "#000000")


class Clues(NamedTuple):
    """All that a solver may know of a puzzle."""

    rows: tuple[Clue, ...]
    columns: tuple[Clue, ...]
    palette: tuple[Color, ...] = (WHITE, BLACK)
    givens: tuple[Given, ...] = ()

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def letters(self) -> str:
        return "".join(color.letter for color in self.palette)

    def lines(self) -> list[tuple[Clue, range]]:
        """Each row, then each column, with its cells. Cells are numbered in reading order."""
        width, cells = self.width, range(self.width * self.height)
        rows = [(clue, cells[y * width : (y + 1) * width]) for y, clue in enumerate(self.rows)]
        return rows + [(clue, cells[x::width]) for x, clue in enumerate(self.columns)]

    def ruled_out(self) -> list[tuple[int, int]]:
        """Each cell and colour that the givens forbid."""
        colors = range(len(self.palette))
        return [(given.cell, c) for given in self.givens for c in colors if not given.allows(c)]

    def line_name(self, line: int) -> str:
        return f"row {line + 1}" if line < self.height else f"column {line - self.height + 1}"

    def cell_name(self, cell: int) -> str:
        return f"row {cell // self.width + 1}, column {cell % self.width + 1}"

    def flaw(self, picture: str) -> str | None:
        """Why a picture, with a letter of the palette for each cell, is no solution."""
        letters = self.letters
        for line, (clue, cells) in enumerate(self.lines()):
            if runs(picture[cells.start : cells.stop : cells.step], letters) != clue:
                return f"does not meet the clue of {self.line_name(line)}"
        if not all(given.allows(letters.index(picture[given.cell])) for given in self.givens):
            return "differs from the given cells"
        return None

    def obstacle(self) -> str | None:
        for line, (clue, cells) in enumerate(self.lines()):
            if (needed := packed_starts(clue)[-1]) > len(cells):
                name = self.line_name(line)
                return f"the clue of {name} needs {needed} cells, but the line has {len(cells)}"
        across, down = _totals(self.rows), _totals(self.columns)
        for number, color in enumerate(self.palette):
            if across[number] != down[number]:
                kind = "filled" if len(self.palette) == 2 else color.name
                cause = f"the row clues add up to {across[number]} {kind} cells"
                return f"{cause}, but the column clues to {down[number]}"
        known = dict(self.givens)
        for line, (clue, cells) in enumerate(self.lines() if known else ()):
            if not fits(clue, [known.get(cell, -1) for cell in cells]):
                return f"the given cells do not fit the clue of {self.line_name(line)}"
        return None


class Entry(NamedTuple):
    """One puzzle of a file."""

    clues: Clues
    title: str = ""
    author: str = ""
    rights: str = ""  # the copyright and the licence
    goal: bytes | None = None  # each cell's colour in a picture that is known to meet the clues
    drawn: bool = False  # whether the goal is all that the author gave, and wants it judged


def runs(line: Iterable[str], letters: str) -> tuple[tuple[int, int], ...]:
    """The length and colour of each block in a line of a picture."""
    blank = letters[0]
    return tuple([(len([*run]), letters.index(c)) for c, run in groupby(line) if c != blank])


def packed_starts(clue: Clue) -> list[int]:
    """Where each block starts when all are pushed to the front, and then where the last ends."""
    starts, end, previous = [], 0, 0
    for length, color in clue:
        starts.append(end + (color == previous))
        end, previous = starts[-1] + length, color
    return [*starts, end]


def _totals(clues: Iterable[Clue]) -> Counter[int]:
    totals = Counter[int]()
    for clue in clues:
        for length, color in clue:
            totals[color] += length
    return totals


def fits(clue: Blocks, cells: Sequence[int]) -> bool:
    """Whether a clue can be laid on cells that each have a bit for the colours that they allow."""
    return bool(_places(clue, cells)[0][-1] >> len(cells))


def possible_places(clue: Blocks, cells: Sequence[int]) -> tuple[int, list[int]]:
    """Where there is a blank, and where each block starts, in some way of laying the clue."""

    def mirrored(places: int) -> int:
        return int(f"{places:0{len(cells) + 1}b}"[::-1], 2)

    (before, ends), (after, starts) = _places(clue, cells), _places(clue[::-1], cells[::-1])
    gaps = 0
    for ahead, behind in zip(before, reversed(after), strict=True):
        gaps |= ahead & mirrored(behind) >> 1
    blocks = zip(clue, ends, reversed(starts), strict=True)
    return gaps & _allowing(0, cells), [end >> n & mirrored(start) for (n, _), end, start in blocks]


def narrowed(clue: Blocks, cells: Sequence[int]) -> list[int]:
    """The colours that each cell has in some way of laying the clue."""
    blanks, block_starts = possible_places(clue, cells)
    covered = {0: blanks} | {color: 0 for _, color in clue}
    for (length, color), starts in zip(clue, block_starts, strict=True):
        for offset in range(length):
            covered[color] |= starts << offset
    return [sum((at >> k & 1) << c for c, at in covered.items()) for k in range(len(cells))]


def _allowing(color: int, cells: Sequence[int]) -> int:
    return sum((colors >> color & 1) << at for at, colors in enumerate(cells))


def _places(clue: Blocks, cells: Sequence[int]) -> tuple[list[int], list[int]]:
    """How far the first 0, 1, ... blocks and some blanks can reach; where each block can end."""
    allowed = {color: _allowing(color, cells) for color in {0, *(color for _, color in clue)}}
    blank, ends, previous = allowed[0], list[int](), 0

    def slid(places: int) -> int:
        return places | ((places & blank) + blank) ^ blank  # a carry slides them across blanks

    reaches = [slid(1)]
    for length, color in clue:
        places = (reaches[-1] & blank) << 1 if color == previous else reaches[-1]
        for _ in range(length):
            places = (places & allowed[color]) << 1
        ends.append(places)
        reaches.append(slid(places))
        previous = color
    return reaches, ends
