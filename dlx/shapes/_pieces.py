"""Pieces, their poses, and the sets of them that have names."""

import functools
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import product
from typing import NamedTuple

from dlx._geometry.lattice import CUBE, HEX, SQUARE, TRIANGLE, Lattice, Point
from dlx._geometry.motions import Motion
from dlx.shapes._moving import Mover, Shape, allowed_motions, lifted, normalised, orientations

Coloring = tuple[str | None, ...]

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


@dataclass(frozen=True)
class Piece:
    """A shape, and how many copies of it are used. Copies are not told apart."""

    name: str
    cells: Sequence[Point]
    copies: tuple[int, int | None] = (1, 1)
    """The fewest and the most; None for no limit."""
    flips: bool = True
    """Whether its mirror image may stand in for it. In a solid, a flat piece turns over anyway."""
    cost: float = 0
    """Of each copy."""
    _: KW_ONLY
    turns: bool = True
    """Without, it is only shifted, and not mirrored either."""
    colors: Sequence[str | None] = ()
    """For each cell `#rrggbb`, or None if it may lie on any colour."""
    lattice: Lattice | None = field(default=None, compare=False)
    """What its cells are, if not simply those of the figure, or of one of its layers."""
    groups: Sequence[tuple[int, int]] = ()
    """Pieces of one group need not come apart. Each pair is a group, and the most copies in it."""

    def __post_init__(self) -> None:
        if len(self.colors) not in (0, len(self.cells)):
            raise ValueError(f"the piece {self.name} needs a colour or None for each of its cells")

    def on(self, lattice: Lattice) -> "Piece":
        """The same in that lattice's cells, or `ValueError` if it cannot lie there."""
        return replace(self, cells=lifted(self.cells, lattice, self.lattice), lattice=lattice)


class Pose(NamedTuple):
    """One orientation, at the origin."""

    cells: Shape
    colorings: frozenset[Coloring] = frozenset()
    """The ways in which its colours can then lie, if they matter."""


def poses_of(piece: Piece, lattice: Lattice, is_colored: bool = True) -> list[Pose]:
    """In sorted order, on which checkpoints depend."""
    cells = lifted(piece.cells, lattice, piece.lattice)
    motions = allowed_motions(cells, lattice, piece.flips) if piece.turns else lattice.motions[:1]
    return _poses(cells, [piece.colors] if is_colored and piece.colors else [], motions, lattice)


class Twins:
    """Which piece each becomes under a motion: the one with those poses, on the same terms.

    Two pieces that turn alike and have one pose in common have them all.
    """

    def __init__(self, pieces: Sequence[Piece], poses: Mapping[str, list[Pose]], lattice: Lattice):
        self._lattice = lattice
        self._all_turn = all(piece.turns for piece in pieces)
        self._found: dict[object, dict[str, str] | None] = {}
        self._firsts: dict[tuple[Pose, object], None] = {}
        self._owners: dict[tuple[Pose, object], list[str]] = defaultdict(list)
        for piece in pieces:
            own = poses[piece.name]
            terms = piece.turns, len(own), piece.copies, piece.cost, tuple(piece.groups)
            self._firsts[own[0], terms] = None
            for pose in own:
                self._owners[pose, terms].append(piece.name)

    def under(self, motion: Motion) -> dict[str, str] | None:
        """None if a piece has no twin."""
        key = motion.is_mirror if self._all_turn else motion
        if key not in self._found:
            self._found[key] = self._find(motion)
        return self._found[key]

    def _find(self, motion: Motion) -> dict[str, str] | None:
        twins: dict[str, str] = {}
        for pose, terms in self._firsts:
            [image] = _poses(*pose, [motion], self._lattice)
            names, others = self._owners[pose, terms], self._owners[image, terms]
            if len(others) != len(names):
                return None
            twins.update(zip(names, others, strict=True))
        return twins


def _poses(
    cells: Shape,
    colorings: Collection[Sequence[str | None]],
    motions: Iterable[Motion],
    lattice: Lattice,
) -> list[Pose]:
    images = map(Mover(cells, lattice).image, motions)
    if not colorings:
        return [*map(Pose, sorted({tuple(sorted(set(image))) for image in images}))]
    found: dict[Shape, set[Coloring]] = defaultdict(set)
    for image, colors in product(map(list, images), colorings):
        shape = tuple(sorted(set(image)))
        found[shape].add(tuple(map(dict(zip(image, colors, strict=True)).get, shape)))
    return [Pose(shape, frozenset(found[shape])) for shape in sorted(found)]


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
