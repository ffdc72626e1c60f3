"""Which colour each cell gets."""

from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache
from itertools import count, filterfalse, product
from math import dist
from numbers import Integral
from string import ascii_lowercase
from zlib import crc32

from dlx._geometry.lattice import Lattice
from dlx.picture._content import Cell, Cells, one_line
from dlx.picture._geometry import in_order, touching

# All are among a terminal's 256 colours. Light and dark alternate, so that the first few
# differ without colour vision too.
PALETTE = (
    *("#ffd75f", "#d75f5f", "#87d7ff", "#5faf5f", "#875faf", "#ffaf87", "#005f87", "#d7ff87"),
    *("#008787", "#ffd7d7", "#af5f00", "#afafff", "#87005f", "#5fd7af", "#5f87d7", "#ff87af"),
)
BLANK = "#f1f2f4"
"""The colour of a cell that has none of its own."""
_MARKED_BLANK = "#ffe8a3"
_LETTERS: dict[Hashable, int] = {letter: index for index, letter in enumerate("VLTZABPFINUWXY")}

Colors = dict[Hashable, str]


def piece_colors(cells: Cells, lattice: Lattice) -> Colors:
    """Each piece gets the colour that its name suggests, or else the next one that is free.

    Once the palette is used up, a colour is free if no neighbour has it.
    """
    pieces = in_order({cell.piece: None for cell in cells.values() if cell.piece is not None}, repr)
    rivals: dict[Hashable, list[Hashable]] = defaultdict(list)
    if len(pieces) <= len(PALETTE):
        rivals.update(dict.fromkeys(pieces, pieces))
    else:
        for one, other in touching(cells, lattice):
            if one.piece is not other.piece:
                rivals[one.piece].append(other.piece)
                rivals[other.piece].append(one.piece)
    colors: Colors = {}
    for piece in pieces:
        taken = set(map(colors.get, rivals.pop(piece, ())))
        first = _preference(piece) % len(PALETTE)
        choices = PALETTE[first:] + PALETTE[:first]
        colors[piece] = next(filterfalse(taken.__contains__, choices), choices[0])
    return colors


def _preference(piece: Hashable) -> int:
    if isinstance(piece, Integral):
        return int(piece)
    return _LETTERS.get(piece, crc32(ascii(piece).encode()))  # hash() differs from run to run


def fill(cell: Cell, colors: Colors) -> str | None:
    return cell.color or colors.get(cell.piece)


def background(cell: Cell, colors: Colors) -> str:
    return fill(cell, colors) or (_MARKED_BLANK if cell.marked else BLANK)


def cell_text(cell: Cell) -> str:
    """All that a cell says, in one line."""
    if cell.halves:
        return "\\".join(map(cell_text, cell.halves))
    text = one_line(cell.text) if cell.pips is None else str(cell.pips)
    if cell.circle:
        text = ("●" if ink(cell.circle) == "#ffffff" else "○") + text
    return f"{one_line(cell.corner)} {text}".rstrip() if cell.corner else text


def edge_letters(cells: Cells) -> dict[str, str]:
    """A name for each colour that an edge has."""
    names = ("".join(each) for size in count(1) for each in product(ascii_lowercase, repeat=size))
    used = sorted({color for cell in cells.values() for color in cell.edges if color})
    return dict(zip(used, names, strict=False))


def text_on_color(cell: Cell) -> str:
    """What to write on a coloured cell: `#` and `.` only stand in for the colour."""
    return "" if cell.color and cell.text in ("#", ".") else cell.text


def channels(color: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(color[1:]))


@lru_cache(maxsize=1024)
def ink(background: str) -> str:
    """Black or white, whichever reads better on the background."""
    red, green, blue = ((value / 255) ** 2.2 for value in channels(background))
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.26 else "#ffffff"


@lru_cache(maxsize=1024)
def ansi(color: str) -> int:
    """The nearest of a terminal's 256 colours, leaving out the 16 that themes change."""
    cube = product((0, 95, 135, 175, 215, 255), repeat=3)
    greys = ((grey, grey, grey) for grey in range(8, 248, 10))
    errors = [dist(channels(color), known) for known in (*cube, *greys)]
    return 16 + errors.index(min(errors))


def colored(text: str, front: str | None, back: str | None, is_bold: bool = False) -> str:
    """The text between a terminal's codes for these colours."""
    codes = ["1"] if is_bold else []
    codes += [f"{code};5;{ansi(color)}" for code, color in ((38, front), (48, back)) if color]
    return f"\x1b[{';'.join(codes)}m{text}\x1b[0m" if codes and text else text


@lru_cache(maxsize=1024)
def mixed(color: str, other: str, share: float) -> str:
    """The colour `share` of the way from one to the other."""
    pairs = zip(channels(color), channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()
