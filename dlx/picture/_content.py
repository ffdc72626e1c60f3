"""What renderers are given to draw. They know no `Picture`, since a picture calls on them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from numbers import Integral
from typing import Any

from dlx._geometry.lattice import Lattice

# Controls, marks that reorder text, line separators, and what UTF-8 or XML cannot carry.
_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069"
    r"\ud800-\udfff\ufffe\uffff]"
)

_COLOR = re.compile("#[0-9a-fA-F]{6}")


def one_line(text: str) -> str:
    """Spell out newlines, and control and bidirectional characters, as in `\\x1b`."""
    return text if text.isprintable() else _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def columns(text: str) -> int:
    """How wide printable text is in a terminal."""
    return len(text) if text.isascii() else sum(map(_character_columns, text))


def _character_columns(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


@dataclass(frozen=True)
class Cell:
    """A square, a cube, or a cell of a picture's lattice. It shows its `text`, or 0 to 9 `pips`.

    Cells of one `piece`, any hashable, share an outline and a colour, which `color` replaces.
    Colours are `#rrggbb`, and hide the texts `#` and `.`. A `marked` cell is framed. `circle` is
    the colour of a disc under the text, and `corner` a small label at the top left. `edges` has a
    colour or None for each side, clockwise from the top. `halves` has two cells for a falling
    diagonal, as in Kakuro, the lower first. Raises `TypeError` or `ValueError` for a wrong value.

    >>> print(dlx.Picture({(0, 0): dlx.Cell("4", corner="7+"), (0, 1): dlx.Cell(circle="#000000")}))
    7+ 4   ●
    """

    text: str = ""
    _: KW_ONLY
    piece: Hashable = None
    color: str | None = None
    pips: int | None = None
    marked: bool = False
    edges: Sequence[str | None] = ()
    halves: Sequence["Cell"] = ()
    circle: str | None = None
    corner: str = ""

    def __post_init__(self) -> None:
        for name, text in ("text", self.text), ("corner", self.corner):
            if not isinstance(text, str):
                raise TypeError(f"a Cell's {name} must be a str, not {type(text).__name__}")
        _require_color(self.color, "color")
        _require_color(self.circle, "circle")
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
    extras = cell.halves, cell.circle, cell.corner
    return cell.text, cell.color, cell.pips, cell.marked, extras, cell.piece is None


Place = tuple[int, ...]
Cells = Mapping[Place, Cell]
Labels = Sequence[Sequence[Cell]]


def places_of_pieces(cells: Cells) -> dict[Hashable, list[Place]]:
    pieces = defaultdict(list)
    for place, cell in cells.items():
        if cell.piece is not None:
            pieces[cell.piece].append(place)
    return pieces


@dataclass(frozen=True)
class Content:
    """The fields of a `Picture`, which tells what they mean."""

    cells: Mapping[Any, Cell] = field(default_factory=dict)
    _: KW_ONLY
    title: str = ""
    notes: Sequence[str] = ()
    left: Labels = ()
    top: Labels = ()
    steps: Sequence["Content"] = ()
    lattice: Lattice | None = None
    moves: Sequence[Mapping[str, Any]] | None = None
    paths: Sequence[Sequence[Sequence[int]]] = ()
    borders: Sequence[Sequence[Sequence[int]]] = ()
    box: Sequence[Place] = ()
