"""A refutation, told to a person or to a script."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

from dlx._cover.model.problem import ExactCover
from dlx._cover.results import Refutation
from dlx.errors import blamed_on
from dlx.picture import Picture
from dlx.puzzle import Puzzle

_MOST_WEIGHTS, _MOST_NAMES = 12, 30


class Reason:
    def __init__(self, refutation: Refutation, problem: ExactCover, puzzle: Puzzle):
        self._weights, self._modulus = refutation.weights, refutation.modulus
        self._problem = problem
        every = dict.fromkeys(problem.primary + problem.secondary, 0) | refutation.weights
        with blamed_on(puzzle.name, "draw_weights"):
            self._drawing = puzzle.draw_weights(every)
        drawn = self._drawing.cells if self._drawing else {}
        self._undrawn = {item: w for item, w in self._weights.items() if item not in drawn}

    @property
    def sentence(self) -> str:
        part, whole = "each option covers", "the items'"
        if self._drawing and self._undrawn:
            part, whole = "each piece with its cells has", "the whole puzzle's"
        elif self._drawing:
            part, whole = "each piece covers", "the board's"
        if self._modulus == 2:
            return f"{part} an even total, and {whole} is odd"
        if self._modulus:
            return f"{part} a multiple of {self._modulus}, and {whole} total is {self._total:,}"
        return f"{part} a total of 0 or more, and {whole} is at most {self._total:,}"

    @property
    def picture(self) -> Picture:
        by_weight = defaultdict(list)
        for item, weight in self._undrawn.items():
            by_weight[weight].append(item_name(item))
        lines = [f"weight {w}: {_some(by_weight[w], _MOST_NAMES)}" for w in sorted(by_weight)]
        if len(lines) > _MOST_WEIGHTS or any(len(n) > _MOST_NAMES for n in by_weight.values()):
            lines = [*lines[:_MOST_WEIGHTS], "--json gives every weight"]
        picture = self._drawing or Picture()
        return replace(picture, notes=[*picture.notes, *lines])

    @property
    def as_json(self) -> dict[str, Any]:
        items = self._problem.primary + self._problem.secondary
        name = item_name if len(set(map(item_name, items))) == len(items) else repr
        weights = {name(item): weight for item, weight in self._weights.items()}
        return {"weights": weights, "modulus": self._modulus}

    @property
    def _total(self) -> int:
        spans = dict.fromkeys(self._problem.secondary, (0, 1)) | self._problem.bounds
        return sum(w * spans.get(item, (1, 1))[w > 0] for item, w in self._weights.items())


def item_name(item: Hashable) -> str:
    return ",".join(map(item_name, item)) if isinstance(item, tuple) else str(item)


def _some(names: Iterable[str], most: int) -> str:
    listed = list(names)
    more = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return " ".join(listed[:most]) + more
