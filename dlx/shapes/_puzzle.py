"""What all puzzles about a packing share."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from dlx._cover.model.problem import ExactCover
from dlx.picture import Picture
from dlx.puzzle import Puzzle, shaded
from dlx.shapes._packing import Packing, Painted, Placement, painted


class PackingPuzzle(Puzzle):
    """A puzzle that has a `packing`, and so needs only `parse`.

    It can also be asked for rotations only, and for the solutions that come apart. For an answer
    of another form, which must be a dict, give `answer` and `placements`.

    >>> isinstance(dlx.load("specs/cube.txt"), shapes.PackingPuzzle)
    True
    """

    packing: Packing

    def obstacle(self) -> str | None:
        return self.packing.obstacle()

    def model(self) -> ExactCover:
        return self.packing.model()

    def symmetries(self) -> list[dict[Hashable, Hashable]]:
        return self.packing.symmetries()

    def answer(self, solution: tuple[Any, ...]) -> dict[str, Any]:
        pieces: list[dict[str, Any]] = []
        for name, cells in self.packing.laid(solution):
            pieces.append({"name": name, "cells": [*map(list, cells)]})
            pieces[-1] |= {"colors": [*cells.colors]} if isinstance(cells, Painted) else {}
        return {"pieces": pieces}

    def placements(self, answer: Any) -> Iterable[Placement]:
        for piece in answer["pieces"]:
            cells = [*map(tuple, piece["cells"])]
            yield piece["name"], painted(cells, piece["colors"]) if "colors" in piece else cells

    def check(self, answer: Any) -> bool:
        return self.packing.check(self.placements(answer))

    def draw(self, answer: Any) -> Picture:
        picture = self.packing.draw(self.placements(answer))
        if "level" not in answer:
            return picture
        level = ".".join(map(str, answer.get("levels") or [answer["level"]]))
        return replace(picture, moves=answer["moves"], notes=[f"Level {level}"])

    def draw_blank(self) -> Picture:
        return self.packing.draw_blank()

    def describe_item(self, item: Any) -> str:
        if item not in self.packing.figure:
            return f"piece {item}" if isinstance(item, str) else super().describe_item(item)
        axes = ("layer", "row", "column")[-len(item) :]
        return ", ".join(f"{axis} {at + 1}" for axis, at in zip(axes, item, strict=True))

    def describe_option(self, label: Any) -> str:
        if len(label) < 2:
            return "An empty cell"
        cells = (",".join(str(at + 1) for at in cell) for cell in label[1])
        return f"{label[0]} on " + " ".join(f"({cell})" for cell in cells)

    def draw_partial(self, labels: tuple[Any, ...]) -> Picture:
        return self.packing.draw_partial(labels)

    def draw_weights(self, weights: Mapping[Any, int]) -> Picture | None:
        return shaded(weights, self.packing.lattice)
