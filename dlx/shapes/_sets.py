"""All the shapes of a size, and the sets of pieces that have names."""

import functools
from dataclasses import replace

from dlx._geometry.lattice import CUBE, HEX, SQUARE, TRIANGLE, Lattice
from dlx.shapes._moving import Shape, lifted, normalised, orientations
from dlx.shapes._pieces import Piece

_FAMILIES = {
    SQUARE: "monominoes dominoes trominoes tetrominoes pentominoes hexominoes heptominoes "
    "octominoes",
    TRIANGLE: "moniamonds diamonds triamonds tetriamonds pentiamonds hexiamonds heptiamonds "
    "octiamonds",
    HEX: "monohexes dihexes trihexes tetrahexes pentahexes hexahexes heptahexes",
    CUBE: "monocubes dicubes tricubes tetracubes pentacubes hexacubes",
}
_SETS = {
    name: (lattice, order)
    for lattice, names in _FAMILIES.items()
    for order, name in enumerate(names.split(), 1)
}
SET_NAMES = ("soma", *_SETS)

# Spaces part rows, and slashes layers. A row begins at column 0, whatever the lattice's slant.
_SCREWS_AND_TRIPOD = {"A": "## #./.# ..", "B": "## #./.. #.", "P": "## #./#. .."}
_SOMA = {"V": "## #.", "L": "### #..", "T": "### .#.", "Z": "##. .##", **_SCREWS_AND_TRIPOD}
_LETTERED = {
    (SQUARE, 1): {"O": "#"},
    (SQUARE, 2): {"I": "##"},
    (SQUARE, 3): {"I": "###", "L": "#. ##"},
    (SQUARE, 4): {"I": "####", "L": "#. #. ##", "O": "## ##", "S": ".## ##.", "T": "### .#."},
    (SQUARE, 5): {
        "F": ".## ##. .#.",
        "I": "#####",
        "L": "#. #. #. ##",
        "N": ".# .# ## #.",
        "P": "## ## #.",
        "T": "### .#. .#.",
        "U": "#.# ###",
        "V": "#.. #.. ###",
        "W": "#.. ##. .##",
        "X": ".#. ### .#.",
        "Y": ".# ## .# .#",
        "Z": "##. .#. .##",
    },
    (TRIANGLE, 1): {"A": "#"},
    (TRIANGLE, 2): {"I": "##"},
    (TRIANGLE, 3): {"I": "###"},
    (TRIANGLE, 4): {"C": ".### #...", "I": "####", "T": "### #.."},
    (TRIANGLE, 6): {
        "C": "#### ..##",
        "E": "...#. #####",
        "F": ".#### ..##.",
        "G": "#### .##.",
        "H": "#### #.#.",
        "I": "######",
        "J": ".##### #.....",
        "O": ".### ###.",
        "P": "...#.. .#####",
        "S": ".#.. #### ..#.",
        "V": "#### ##..",
        "X": "..### .###.",
    },
    (HEX, 1): {"O": "#"},
    (HEX, 2): {"I": "##"},
    (HEX, 3): {"A": "## #.", "I": "###", "V": "## .#"},
    (HEX, 4): {
        "I": "####",
        "J": "### ..#",
        "O": "## ##",
        "P": "### #..",
        "S": "##. .##",
        "U": ".## #.#",
        "Y": ".#. .## #..",
    },
    (CUBE, 4): _SCREWS_AND_TRIPOD,
}


@functools.cache
def polyforms(order: int, lattice: Lattice, *, flips: bool = True) -> tuple[Shape, ...]:
    """Every shape of so many cells, once, however it is turned, and with `flips` mirrored."""
    if order < 1:
        raise ValueError(f"a shape has at least one cell, not {order}")
    if order == 1:
        row = (0,) * (lattice.dimensions - 1)
        grown: set[Shape] = {((*row, kind),) for kind in range(len(lattice.outlines))}
    else:
        grown = {
            normalised((*smaller, beside), lattice)
            for smaller in polyforms(order - 1, lattice, flips=flips)
            for cell in smaller
            for beside in lattice.neighbours(cell)
            if beside not in smaller
        }
    found = []
    while grown:
        alike = orientations(grown.pop(), flips=flips, lattice=lattice)
        grown.difference_update(alike)
        found.append(alike[0])
    return tuple(sorted(found))


def polyominoes(order: int) -> tuple[Shape, ...]:
    """Every shape of so many squares, once, however it is turned or flipped."""
    return polyforms(order, SQUARE)


def piece_set(name: str) -> list[Piece]:
    """One of each piece of a set among `SET_NAMES`, perhaps `one-sided ...`.

    A one-sided set has a piece's mirror image as a piece of its own, such as F' beside F. No hand
    can mirror a solid, so sets of cubes are one-sided anyway.
    """
    if name == "soma":
        drawn = _SOMA.items()
        return [Piece(key, _drawn(text, CUBE), flips=False, lattice=CUBE) for key, text in drawn]
    if (plain := name.removeprefix("one-sided ")) not in _SETS:
        raise ValueError(f"there is no set of pieces called {name!r}")
    lattice, order = _SETS[plain]
    flips = lattice != CUBE
    pieces = [Piece(*each, flips=flips, lattice=lattice) for each in _named(lattice, order).items()]
    return [side for each in pieces for side in _sides(each)] if flips and name != plain else pieces


def _named(lattice: Lattice, order: int) -> dict[str, Shape]:
    """Shapes that have no customary letter are numbered."""
    drawings = _LETTERED.get((lattice, order), {})
    named = {letter: _drawn(text, lattice) for letter, text in drawings.items()}
    if lattice == CUBE:
        flat = _LETTERED.get((SQUARE, order), {})
        named = {key: lifted(_drawn(text, SQUARE), CUBE) for key, text in flat.items()} | named
    elif named:
        return named
    flips = lattice != CUBE
    known = {orientations(shape, flips=flips, lattice=lattice)[0] for shape in named.values()}
    others = [shape for shape in polyforms(order, lattice, flips=flips) if shape not in known]
    return named | {str(number): shape for number, shape in enumerate(others, 1)}


def _sides(piece: Piece) -> list[Piece]:
    front, lattice = replace(piece, flips=False), piece.lattice or SQUARE
    mirror = next(motion for motion in lattice.motions if motion.is_mirror)
    back = normalised([*map(mirror, piece.cells)], lattice)
    if back in orientations(piece.cells, flips=False, lattice=lattice):
        return [front]
    return [front, replace(front, name=f"{piece.name}'", cells=back)]


def _drawn(text: str, lattice: Lattice) -> Shape:
    return tuple(
        (level, row, column)[-lattice.dimensions :]
        for level, layer in enumerate(text.split("/"))
        for row, marks in enumerate(layer.split())
        for column, mark in enumerate(marks)
        if mark == "#"
    )
