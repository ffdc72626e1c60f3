"""Your own packing puzzle, flat or solid."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import dlx
from dlx import shapes
from dlx_plugins.polyform._costs import covers_most
from dlx_plugins.polyform._reader import read_packing

__all__ = ["Polyform"]


@dataclass
class Polyform(dlx.Puzzle):
    """Pack pieces of your choice into a flat or solid figure.

    `pieces:` lists sets, parted by commas: monominoes to octominoes, each perhaps `one-sided`, and
    soma. Letters after a set pick from it, and copies may come first: `2 tetrominoes`,
    `0-1 pentominoes F X`, `any dominoes`. `copies:` and `flips: no` set the defaults.

    The figure is `box: 6x10`, `box: 3x4x5`, or a drawing, in layers if it is solid. A piece's
    name in a cell places it in advance. Sections follow, each with a drawing:

      [piece NAME]   a piece of your own; `copies:`, `flips:` and `cost:` may stand above it
      [optional]     the figure's cells that may stay empty (or set `optional: all`)
      [placed NAME]  where one copy of a piece lies in advance
      [figure]       the figure, if it does not come first

    `cover: most` asks to cover as much as possible; a number of copies is then the most. Or give
    `costs: F=3 X=-1`, and ask for `--cheapest`.
    """

    name = "polyform"
    aliases = ("polyforms", "полиформы", "полиформа", "полимино", "полиомино")
    setting_aliases: ClassVar = {
        **dict.fromkeys(("детали", "фигуры", "фигурки"), "pieces"),
        **dict.fromkeys(("коробка", "размер", "size"), "box"),
        **dict.fromkeys(("копии", "копий", "количество"), "copies"),
        **dict.fromkeys(("перевороты", "отражения"), "flips"),
        **dict.fromkeys(("необязательные", "необязательно"), "optional"),
        **dict.fromkeys(("цены", "стоимости"), "costs"),
        **dict.fromkeys(("цена", "стоимость"), "cost"),
        "покрыть": "cover",
    }
    example = (
        "puzzle: polyform\npieces: 2 trominoes L, tetrominoes O\nbox: 3x5\n\n[piece U]\n#.#\n###\n"
    )

    packing: shapes.Packing
    seeks_cheapest: bool = False

    @classmethod
    def parse(cls, spec: dlx.Spec) -> Self:
        return cls(read_packing(spec), covers_most(spec))

    def obstacle(self) -> str | None:
        packing, reason = self.packing, self.packing.obstacle()
        if reason and "but the pieces have only" in reason and not packing.optional:
            return f"{reason}; add `optional: all` if cells may stay empty"
        return reason

    def model(self) -> dlx.ExactCover:
        return self.packing.model()

    def symmetries(self) -> list[dict[Hashable, Hashable]]:
        return self.packing.symmetries()

    def answer(self, solution: tuple[Any, ...]) -> dict[str, list[dict[str, Any]]]:
        laid = sorted((*self.packing.placed, *solution), key=lambda placement: placement[1])
        return {"pieces": [{"name": name, "cells": [*map(list, cells)]} for name, cells in laid]}

    def check(self, answer: Any) -> bool:
        return self.packing.check((piece["name"], piece["cells"]) for piece in answer["pieces"])

    def draw(self, answer: Any) -> dlx.Picture:
        cells, copies = {}, Counter[str]()
        if all(len(cell) == 2 for cell in self.packing.optional):
            cells = dict.fromkeys(self.packing.optional, dlx.Cell())
        for piece in answer["pieces"]:
            name = piece["name"]
            copies[name] += 1
            cell = dlx.Cell(name, piece=name if copies[name] == 1 else f"{name} {copies[name]}")
            cells.update(dict.fromkeys(map(tuple, piece["cells"]), cell))
        notes, pieces = [] if answer["pieces"] else ["no piece is used"], answer["pieces"]
        if self.seeks_cheapest and pieces:
            covered = sum(len(piece["cells"]) for piece in pieces)
            notes = [
                f"Pieces: {len(pieces):,}, on {covered:,} of {len(self.packing.figure):,} cells"
            ]
        return dlx.Picture(cells, notes=notes)

    def draw_partial(self, labels: tuple[Any, ...]) -> dlx.Picture:
        return self.packing.draw_partial(labels)

    def remarks(self, answers: Sequence[Any], complete: bool) -> Iterator[str]:
        packing = self.packing
        if (
            answers
            and packing.optional == packing.figure
            and not any(p.cost for p in packing.pieces)
        ):
            yield "Any cell may stay empty. To cover as many as possible, add `cover: most`."


@dlx.hookimpl
def dlx_puzzles() -> list[type[dlx.Puzzle]]:
    return [Polyform]
