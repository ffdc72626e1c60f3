"""What a puzzle draws. It says what is where; renderers decide how that looks."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self


@dataclass(frozen=True)
class Cell:
    """A square, or a cube in a solid picture."""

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


@dataclass(frozen=True)
class Picture:
    """Cells at (row, column), or at (layer, row, column) with layer 0 at the bottom."""

    cells: Mapping[Any, Cell] = field(default_factory=dict)
    _: KW_ONLY
    title: str = ""
    notes: Sequence[str] = ()
    """Lines of text below the cells."""
    left: Sequence[Sequence[Cell]] = ()
    """For each row, the labels or clues to its left."""
    top: Sequence[Sequence[Cell]] = ()
    """For each column, the labels or clues above it."""
    steps: Sequence["Picture"] = ()
    """Pictures that follow this one, such as the position after each move."""

    @classmethod
    def from_rows(cls, rows: Iterable[Iterable[object]], **details: Any) -> Self:
        """Each value is a cell's text and names its piece; `.` and None leave a gap."""
        return cls(_lettered(rows), **details)

    @classmethod
    def from_layers(cls, layers: Iterable[Iterable[Iterable[object]]], **details: Any) -> Self:
        """Like `from_rows`, for each layer of a solid from the bottom up."""
        cells = {
            (level, *place): cell
            for level, rows in enumerate(layers)
            for place, cell in _lettered(rows).items()
        }
        return cls(cells, **details)


def _lettered(rows: Iterable[Iterable[object]]) -> dict[tuple[int, int], Cell]:
    return {
        (row, column): Cell(str(value), piece=value)
        for row, values in enumerate(rows)
        for column, value in enumerate(values)
        if value is not None and value != "."
    }
