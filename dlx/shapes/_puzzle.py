"""What all puzzles about a packing share."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from dlx._cover.model.problem import ExactCover
from dlx.picture import Picture
from dlx.puzzle import Puzzle, shaded
from dlx.shapes._packing import Packing, Placement


class PackingPuzzle(Puzzle):
    """A puzzle that has a `packing`, and so needs only `parse`.

    It can also be asked for rotations only, and for the solutions that come apart. For an answer
    of another form, which must be a dict, give `answer` and `placements`.
    """

    packing: Packing

    def obstacle(self) -> str | None:
        return self.packing.obstacle()

    def model(self) -> ExactCover:
        return self.packing.model()

    def symmetries(self) -> list[dict[Hashable, Hashable]]:
        return self.packing.symmetries()

    def answer(self, solution: tuple[Any, ...]) -> dict[str, Any]:
        laid = self.packing.laid(solution)
        return {"pieces": [{"name": name, "cells": [*map(list, cells)]} for name, cells in laid]}

    def placements(self, answer: Any) -> Iterable[Placement]:
        return ((piece["name"], [*map(tuple, piece["cells"])]) for piece in answer["pieces"])

    def check(self, answer: Any) -> bool:
        return self.packing.check(self.placements(answer))

    def draw(self, answer: Any) -> Picture:
        picture = self.packing.draw(self.placements(answer))
        if "level" not in answer:
            return picture
        return replace(picture, moves=answer["moves"], notes=[f"Level {answer['level']}"])

    def draw_partial(self, labels: tuple[Any, ...]) -> Picture:
        return self.packing.draw_partial(labels)

    def draw_weights(self, weights: Mapping[Any, int]) -> Picture | None:
        return shaded(weights, self.packing.lattice)
