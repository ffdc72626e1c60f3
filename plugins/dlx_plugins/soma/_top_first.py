"""A figure whose file lists the top layer first."""

from collections.abc import Hashable
from typing import Any

import dlx
from dlx import shapes


class TopFirst(shapes.Packing):
    """It stands upright, but its model keeps the file's order, on which checkpoints depend."""

    def __init__(self, listed: shapes.Packing, layers: int):
        self._listed, self._top = listed, layers - 1
        placed = map(self._placement, listed.placed)
        super().__init__(map(self._mirrored, listed.figure), listed.pieces, placed=placed)

    def model(self) -> dlx.ExactCover:
        listed = self._listed.model()
        bounds = {self._mirrored(item): span for item, span in listed.bounds.items()}
        primary = map(self._mirrored, listed.primary)
        problem = dlx.ExactCover(primary, map(self._mirrored, listed.secondary), bounds)
        for option in listed.options():
            problem.add(map(self._mirrored, option.items), label=self._placement(option.label))
        return problem

    def symmetries(self, *, mirrors: bool = True) -> list[dict[Hashable, Hashable]]:
        return [
            {self._mirrored(item): self._mirrored(image) for item, image in renaming.items()}
            for renaming in self._listed.symmetries(mirrors=mirrors)
        ]

    def _placement(self, placement: Any) -> tuple[str, tuple[Any, ...]]:
        name, cells = placement
        return self._mirrored(name), tuple(sorted(map(self._mirrored, cells)))

    def _mirrored(self, item: Any) -> Any:
        """A cell or a piece's name. Each screw becomes the other."""
        if isinstance(item, str):
            return {"A": "B", "B": "A"}.get(item, item)
        return self._top - item[0], *item[1:]
