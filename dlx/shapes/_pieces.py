"""Pieces, their poses, and the sets of them that have names."""

import functools
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from dlx._geometry.lattice import CUBE, HEX, SQUARE, TRIANGLE, Lattice, Point, repeat_of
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


@dataclass(frozen=True)
class Piece:
    """A shape of some `cells`, with a `name`. Its copies are not told apart.

    `copies` has the fewest and the most that are used, with None for no limit, and each has the
    `cost`. With `flips` its mirror image may stand in for it; in a solid, a flat piece turns over
    anyway. Without `turns` it is only shifted. `colors` has for each cell `#rrggbb`, or None if it
    may lie on any colour. `lattice` says what the cells are, if not those of the figure or of one
    of its layers. `groups` has pairs: a group that need not come apart, and the most copies in it.

    >>> shapes.Piece("I", [(0, 0), (0, 1)], copies=(0, None)).on(shapes.CUBE).cells
    ((0, 0, 0), (0, 0, 1))
    """

    name: str
    cells: Sequence[Point]
    copies: tuple[int, int | None] = (1, 1)
    flips: bool = True
    cost: float = 0
    _: KW_ONLY
    turns: bool = True
    colors: Sequence[str | None] = ()
    lattice: Lattice | None = field(default=None, compare=False)
    groups: Sequence[tuple[int, int]] = ()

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


def poses_of(piece: Piece, lattice: Lattice) -> list[Pose]:
    """In sorted order, on which checkpoints depend."""
    cells = lifted(piece.cells, lattice, piece.lattice)
    motions = allowed_motions(cells, lattice, piece.flips) if piece.turns else lattice.motions[:1]
    return _poses(cells, [tuple(piece.colors)] if piece.colors else [], motions, lattice)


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
    cells: Shape, colorings: Collection[Coloring], motions: Iterable[Motion], lattice: Lattice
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
    """Returns every shape of `order` cells of the `lattice`, once however it is turned.

    With `flips`, mirror images are one shape too. Raises `ValueError` for an order below 1.

    >>> len(shapes.polyforms(4, shapes.HEX))
    7
    """
    if order < 1:
        raise ValueError(f"a shape has at least one cell, not {order}")
    if order == 1:
        grown: set[Shape] = {(cell,) for cell in repeat_of(lattice)}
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
    """Returns every shape of `order` squares, once however it is turned or flipped.

    >>> len(shapes.polyominoes(5))
    12
    """
    return polyforms(order, SQUARE)


def piece_set(name: str) -> list[Piece]:
    """Returns one of each piece of a set. Its `name` is in `SET_NAMES`, perhaps after `one-sided `.

    A one-sided set has a piece's mirror image as a piece of its own, such as F' beside F. Sets of
    cubes are one-sided anyway. Raises `ValueError` for an unknown name.

    >>> [piece.name for piece in shapes.piece_set("one-sided tetrominoes")]
    ['I', 'L', "L'", 'O', 'S', "S'", 'T']
    """
    plain = name.removeprefix("one-sided ")
    if name != "soma" and plain not in _SETS:
        raise ValueError(f"there is no set of pieces called {name!r}")
    lattice, order = (CUBE, 0) if name == "soma" else _SETS[plain]
    flips, named = lattice != CUBE, dict(_lettered(plain, lattice))
    if not named or (lattice == CUBE and name != "soma"):  # shapes with no letter are numbered
        known = {orientations(shape, flips=flips, lattice=lattice)[0] for shape in named.values()}
        others = [shape for shape in polyforms(order, lattice, flips=flips) if shape not in known]
        named |= {str(number): shape for number, shape in enumerate(others, 1)}
    pieces = [Piece(*each, flips=flips, lattice=lattice) for each in named.items()]
    return [side for each in pieces for side in _sides(each)] if flips and name != plain else pieces


def _lettered(name: str, lattice: Lattice) -> Iterator[tuple[str, Shape]]:
    """The shapes of a set that have customary letters."""
    for block in Path(__file__).with_name("letters.txt").read_text("utf-8").split("\n\n")[1:]:
        heading, *lines = block.splitlines()
        if name in heading.strip("[]").split():
            yield from ((line[0], _drawn(line[1:], lattice)) for line in lines)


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
