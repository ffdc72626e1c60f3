"""What renderers are given to draw. They know no `Picture`, since a picture calls on them."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Any, Protocol

from dlx._geometry.lattice import Lattice

_COLOR = re.compile("#[0-9a-fA-F]{6}")


@dataclass(frozen=True)
class Cell:
    """A square, a cube in a solid picture, or a cell of the picture's lattice."""

    text: str = ""
    _: KW_ONLY
    piece: Hashable = None
    """Cells of one piece share a colour and an outline."""
    color: str | None = None
    """`#rrggbb`, in place of the piece's colour. Text output shows `text` if it has no colours."""
    pips: int | None = None
    """Dots, 0 to 9, as on a domino."""
    marked: bool = False
    """Stands out from the rest."""
    edges: Sequence[str | None] = ()
    """A colour or None for each side, clockwise from the top."""
    halves: Sequence["Cell"] = ()
    """The texts and colours below and above a falling diagonal, as in Kakuro."""

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise TypeError(f"a Cell's text must be a str, not {type(self.text).__name__}")
        _require_color(self.color, "color")
        if self.edges != () or self.halves != ():
            self._check_parts()
        if self.pips is not None and not (isinstance(self.pips, Integral) and 0 <= self.pips <= 9):
            raise ValueError(f"a Cell's pips must be a whole number, 0 to 9, not {self.pips!r}")
        try:
            hash(self.piece)
        except TypeError:
            raise TypeError(f"a Cell's piece must be hashable, unlike {self.piece!r}") from None

    def _check_parts(self) -> None:
        for name in "edges", "halves":
            if not isinstance(parts := getattr(self, name), list | tuple):
                raise TypeError(f"a Cell's {name} must be a list, not {type(parts).__name__}")
            object.__setattr__(self, name, tuple(parts))
        for color in self.edges:
            _require_color(color, "edges")
        if [isinstance(half, Cell) for half in self.halves] not in ([], [True, True]):
            raise TypeError("a Cell's halves must be two Cells")


def _require_color(color: object, what: str) -> None:
    if color is not None and not (isinstance(color, str) and _COLOR.fullmatch(color)):
        raise ValueError(f"a Cell's {what} must be like '#1a2b3c', not {color!r}")


def kind(cell: Cell) -> Hashable:
    """Cells of one kind differ only in which piece they are of."""
    return cell.text, cell.color, cell.pips, cell.marked, cell.halves, cell.piece is None


Place = tuple[int, ...]
Cells = Mapping[Place, Cell]
Labels = Sequence[Sequence[Cell]]


class Content(Protocol):
    """The fields of a `Picture`."""

    @property
    def cells(self) -> Cells: ...
    @property
    def title(self) -> str: ...
    @property
    def notes(self) -> Sequence[str]: ...
    @property
    def left(self) -> Labels: ...
    @property
    def top(self) -> Labels: ...
    @property
    def steps(self) -> Sequence["Content"]: ...
    @property
    def lattice(self) -> Lattice | None: ...
    @property
    def moves(self) -> Sequence[Mapping[str, Any]] | None: ...
