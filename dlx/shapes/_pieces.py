"""A piece, and the poses that it can take."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import product
from typing import NamedTuple

from dlx._geometry.lattice import Lattice, Point
from dlx._geometry.lattice.motions import Motion
from dlx.shapes._moving import Mover, Shape, allowed_motions, lifted

Coloring = tuple[str | None, ...]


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
