"""A piece, and the poses that it can take."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from dlx._lattice import Lattice, Point
from dlx._lattice.motions import Motion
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


def poses_of(piece: Piece, lattice: Lattice, is_colored: bool) -> list[Pose]:
    """In sorted order, on which checkpoints depend."""
    cells = lifted(piece.cells, lattice, piece.lattice)
    motions = allowed_motions(cells, lattice, piece.flips) if piece.turns else lattice.motions[:1]
    return _poses(cells, [piece.colors] if is_colored and piece.colors else [], motions, lattice)


class Twins:
    """Which piece each becomes under a motion: the one with those poses, on the same terms."""

    def __init__(self, pieces: Sequence[Piece], poses: Mapping[str, list[Pose]], lattice: Lattice):
        self._lattice = lattice
        self._all_turn = all(piece.turns for piece in pieces)
        self._alike: dict[tuple[frozenset[Pose], object], list[str]] = defaultdict(list)
        for piece in pieces:
            terms = piece.copies, piece.cost, tuple(piece.groups)
            self._alike[frozenset(poses[piece.name]), terms].append(piece.name)

    def under(self, motion: Motion) -> dict[str, str] | None:
        """None if a piece has no twin."""
        if not self._all_turn:
            return self._find(motion)
        return self._mirrored if motion.is_mirror else self._unmoved

    @cached_property
    def _unmoved(self) -> dict[str, str]:
        return {name: name for names in self._alike.values() for name in names}

    @cached_property
    def _mirrored(self) -> dict[str, str] | None:
        return self._find(next(motion for motion in self._lattice.motions if motion.is_mirror))

    def _find(self, motion: Motion) -> dict[str, str] | None:
        twins: dict[str, str] = {}
        for (poses, terms), names in self._alike.items():
            images = frozenset(_poses(*pose, [motion], self._lattice)[0] for pose in poses)
            if len(others := self._alike.get((images, terms), [])) != len(names):
                return None
            twins.update(zip(names, others, strict=True))
        return twins


def _poses(
    cells: Shape,
    colorings: Iterable[Sequence[str | None]],
    motions: Iterable[Motion],
    lattice: Lattice,
) -> list[Pose]:
    found: dict[Shape, set[Coloring]] = defaultdict(set)
    for image in map(list, map(Mover(cells, lattice).image, motions)):
        shape = tuple(sorted(set(image)))
        ways = found[shape]
        for colors in colorings:
            ways.add(tuple(map(dict(zip(image, colors, strict=True)).get, shape)))
    return [Pose(shape, frozenset(found[shape])) for shape in sorted(found)]
