"""The Soma puzzle."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import dlx
from dlx import shapes

CUBES = 27
SCREWS = {"A": "B", "B": "A"}  # each is the mirror image of the other

_WORD = re.compile(r"[^\s,;/]+")
_NAMES = tuple("VLTZABP")
_NEAR = range(CUBES - 4, CUBES + 5)
_WIDE_GAP = re.compile(r"\s\s+|,,|;;")
_LAYERED_ROW = re.compile(r"/|[^\s,;]{2}[\s,;]+[^\s,;]{2}")
_LONGEST_TEXT = 2_000_000


def _read_figure(spec: dlx.Spec) -> dlx.Figure:
    """No figure is flat, so wide gaps in a single block of parted cells must part its layers."""
    body = spec.body if len(spec.text) < 10_000 and "/" not in spec.text else []
    tables = [[_WORD.findall(part) for part in _WIDE_GAP.split(line.text)] for line in body]
    widths = {tuple(map(len, table)) for table in tables}
    is_parted = all(len(cell) == 1 for table in tables for row in table for cell in row)
    if len(widths) == 1 and len(width := min(widths)) > 1 and min(width) > 1 and is_parted:
        spec.note("wide gaps are read as parting the layers", body[0].number)
        return spec.solid([dlx.Line(n, _WIDE_GAP.sub("/", text)) for n, text in body], names=_NAMES)
    return spec.solid(names=_NAMES)


def _is_plainly_none(spec: dlx.Spec) -> bool:
    return len(spec.text) > _LONGEST_TEXT or len(re.findall("[2-9]", spec.text[:10_000])) > 200


def _is_nearly_a_figure(rows: list[str]) -> bool:
    """Blank lines may stand in any file, so they show layers only around about 27 cubes."""
    drawn = [row for row in rows if not re.search("[a-zа-я]{3}", row)]  # no titles or headings
    marks = "".join(_WORD.findall("".join(drawn)))
    cubes = sum(map(marks.count, (*"1#*Xx", *_NAMES)))
    strays = len(marks) - cubes - sum(map(marks.count, "0.·"))
    has_layers = 2 * sum(bool(_LAYERED_ROW.search(row)) for row in rows) > len(rows)
    has_layers |= sum(row.endswith(":") for row in rows) > 1 or ("" in rows and cubes in _NEAR)
    return has_layers and strays < min(3, len(marks))


@dataclass
class Soma(shapes.PackingPuzzle):
    """Build a figure from all seven Soma pieces.

    The spec holds a matrix of 0 and 1 for each layer, bottom first, and needs no header. Give the
    layers as blocks parted by blank lines, or one a line with spaces between its rows, or side by
    side with / between them. Pieces turn, but are never mirrored.

    The letters V L T Z A B P place those pieces in advance, and layers may have headings such as
    `Layer 1:`, so a printed solution reads back. yass's and Bundgaard's files are read as they are.
    """

    name = "soma"
    aliases = ("soma cube", "сома", "кубики сома", "куб сома")
    endings = (".soma",)
    example = "111111111 111111111\n001111100 000000000\n000111000 000000000\n000010000 000000000\n"
    blank_spec = "111 111 111\n111 111 111\n111 111 111\n"

    packing: shapes.Packing
    size: tuple[int, ...]

    @classmethod
    def recognises(cls, spec: dlx.Spec) -> bool:
        """A figure with a slip in it is still one, and `parse` will point to the slip."""
        if _is_plainly_none(spec) or re.search(r"(?m)^[01]\.0+[ ,;e][+ 01]", spec.text):
            return False  # numbers such as 1.0 are a matrix's
        try:
            figure = _read_figure(spec)
        except dlx.SpecError:
            return _is_nearly_a_figure([line.text for line in spec.body])
        return len(figure) in _NEAR and 1 not in figure.size[:2]  # unlike a board, it is not flat

    @classmethod
    def resembles(cls, spec: dlx.Spec) -> bool:
        """It has layers or has 27 cubes, but not both."""
        if _is_plainly_none(spec):
            return False
        figure = _read_figure(spec)
        return (len(figure) == CUBES) == (1 in figure.size[:2])

    @classmethod
    def parse(cls, spec: dlx.Spec) -> Self:
        puzzle = from_figure(spec, _read_figure(spec))
        if len(puzzle.packing.figure) == CUBES and puzzle.size[0] == 1:
            spec.warn("the figure is flat; if it has layers, part them by blank lines or /")
        return cls(puzzle.packing, puzzle.size)

    def answer(self, solution: tuple[Any, ...]) -> dict[str, list[list[str]]]:
        return {"layers": self._layers(self.packing.laid(solution))}

    def with_givens(self, givens: Sequence[Any]) -> str:
        layers = self._layers([("#", self.packing.figure), *self.packing.laid(givens)])
        blocks = ("\n".join([f"Layer {number}:", *rows]) for number, rows in enumerate(layers, 1))
        return "puzzle: soma\n" + "\n\n".join(blocks)

    def _layers(self, laid: Iterable[tuple[str, Iterable[Any]]]) -> list[list[str]]:
        letters = {cell: name for name, cells in laid for cell in cells}
        levels, rows, columns = map(range, self.size)
        return [
            ["".join(letters.get((z, y, x), ".") for x in columns) for y in rows] for z in levels
        ]

    def placements(self, answer: Any) -> Iterable[tuple[str, list[tuple[int, ...]]]]:
        cells = defaultdict(list)
        for place, cell in dlx.Picture.from_layers(answer["layers"]).cells.items():
            cells[cell.text].append(place)
        return cells.items()

    def check(self, answer: Any) -> bool:
        layers = answer["layers"]
        sizes = {(len(layers), len(rows), len(row)) for rows in layers for row in rows}
        return sizes == {self.size} and super().check(answer)


def from_figure(spec: dlx.Spec, figure: dlx.Figure, has_handed_names: bool = True) -> Soma:
    """The screws go by their shapes: layers in the other order turn each into the other."""
    pieces = shapes.piece_set("soma")
    screws = {cell: name for cell, name in figure.names.items() if name.text in SCREWS}
    line, name = next(iter(screws.values()), (0, ""))
    cells = [cell for cell in screws if screws[cell].text == name]
    twins = [piece for piece in pieces if piece.name == SCREWS.get(name)]
    if twins and any(shapes.placements(twins[0].cells, cells, flips=False)):
        for cell, (number, mark) in screws.items():
            figure.names[cell] = dlx.Line(number, SCREWS[mark])
        if has_handed_names:
            cause = f"{name} has the shape of its mirror image, and is read as {SCREWS[name]}"
            spec.warn(f"{cause}; is the bottom layer first?", line)
    cells, placed = shapes.lettered(spec, figure, pieces)
    return Soma(shapes.Packing(cells, pieces, placed=placed), figure.size)
