"""Piet Hein's Soma cube: build a figure from all seven pieces."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Self

import dlx
from dlx import shapes

_CELLS, _SEPARATORS = "01#*.", " \t\xa0,;/"
_LONGEST_TEXT = 20_000_000


@dataclass
class Soma(dlx.Puzzle):
    """Build a figure from all seven Soma pieces.

    The spec holds a matrix of 0 and 1 for each layer, bottom first, and needs no header. Give the
    layers as blocks parted by blank lines, or one a line with spaces between its rows, or side by
    side with / between them. Pieces turn, but are never mirrored.
    """

    name = "soma"
    endings = (".soma",)
    example = "111111111 111111111\n001111100 000000000\n000111000 000000000\n000010000 000000000\n"

    packing: shapes.Packing
    size: tuple[int, ...]

    @classmethod
    def recognises(cls, spec: dlx.Spec) -> bool:
        """A figure with a slip in it is still one, and `parse` will point to the slip."""
        if len(spec.text) > _LONGEST_TEXT:
            return False
        rows = [line.text[:1000] for line in spec.body[:1000] if line.text]
        below_title = rows[1:] if rows and rows[0][0] not in _CELLS + "|" else rows
        marks = [mark for row in below_title for mark in row if mark not in _SEPARATORS]
        return 10 * sum(mark not in _CELLS for mark in marks) < len(marks)

    @classmethod
    def parse(cls, spec: dlx.Spec) -> Self:
        figure = spec.solid()
        return cls(shapes.Packing(figure, shapes.piece_set("soma")), figure.size)

    def obstacle(self) -> str | None:
        return self.packing.obstacle()

    def model(self) -> dlx.ExactCover:
        return self.packing.model()

    def symmetries(self) -> list[dict[Hashable, Hashable]]:
        return self.packing.symmetries()

    def answer(self, solution: tuple[Any, ...]) -> dict[str, list[list[str]]]:
        letters = {cell: name for name, cells in solution for cell in cells}
        levels, rows, columns = map(range, self.size)
        return {
            "layers": [
                ["".join(letters.get((z, y, x), ".") for x in columns) for y in rows]
                for z in levels
            ]
        }

    def check(self, answer: Any) -> bool:
        layers, cells = answer["layers"], defaultdict(list)
        sizes = {(len(layers), len(rows), len(row)) for rows in layers for row in rows}
        for place, cell in self.draw(answer).cells.items():
            cells[cell.text].append(place)
        return sizes == {self.size} and self.packing.check(cells.items())

    def draw(self, answer: Any) -> dlx.Picture:
        return dlx.Picture.from_layers(answer["layers"])


@dlx.hookimpl
def dlx_puzzles() -> list[type[dlx.Puzzle]]:
    return [Soma]
