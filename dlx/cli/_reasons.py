"""A refutation or a conflict, told to a person or to a script."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import Any

from dlx._cover.model.problem import ExactCover
from dlx._cover.results import Conflict, Refutation
from dlx.errors import blamed_on
from dlx.picture import Cell, Picture
from dlx.puzzle import Puzzle, implements, plain_name

_MOST_WEIGHTS, _MOST_NAMES = 12, 30


class Refuted:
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
            by_weight[weight].append(plain_name(item))
        lines = [f"weight {w}: {_some(by_weight[w], _MOST_NAMES)}" for w in sorted(by_weight)]
        if len(lines) > _MOST_WEIGHTS or any(len(n) > _MOST_NAMES for n in by_weight.values()):
            lines = [*lines[:_MOST_WEIGHTS], "--json gives every weight"]
        picture = self._drawing or Picture()
        return replace(picture, notes=[*picture.notes, *lines])

    @property
    def as_json(self) -> dict[str, Any]:
        name = _json_name(self._problem)
        weights = {name(item): weight for item, weight in self._weights.items()}
        return {"refutation": {"weights": weights, "modulus": self._modulus}}

    @property
    def _total(self) -> int:
        spans = dict.fromkeys(self._problem.secondary, (0, 1)) | self._problem.bounds
        return sum(w * spans.get(item, (1, 1))[w > 0] for item, w in self._weights.items())


class Clash:
    def __init__(self, conflict: Conflict, problem: ExactCover, puzzle: Puzzle):
        items, name = conflict.items, _json_name(problem)
        self.as_json = {"conflict": {"items": [*map(name, items)], "minimal": conflict.is_minimal}}
        self.sentence = f"these {len(items):,} rules clash" if len(items) > 1 else "this rule fails"
        self.sentence += "" if conflict.is_minimal else ", though some may have no part in it"
        spans = dict.fromkeys(problem.primary, (1, 1)) | problem.bounds
        colored = {item for option in problem.options() for item in option.colors}
        rules = defaultdict(list)
        with blamed_on(puzzle.name, "describe_item or draw_blank"):
            for item in items:
                rules[_rule(spans.get(item), item in colored)].append(puzzle.describe_item(item))
            ground = _ground(puzzle, spans)
        cells = dict(ground.cells)
        marked = {at: replace(cells[at], marked=True) for at in cells.keys() & items}
        notes = [f"{rule}: {_some(names, _MOST_NAMES, '; ')}" for rule, names in rules.items()]
        drawing = replace(ground, cells=cells | marked) if marked else Picture()
        self.picture = replace(drawing, notes=notes, steps=())


def _ground(puzzle: Puzzle, items: Iterable[Hashable]) -> Picture:
    """The puzzle as it is set, or else the bare figure that its items make."""
    if implements(type(puzzle), "draw_blank"):
        return puzzle.draw_blank()
    figure = puzzle.draw_weights(dict.fromkeys(items, 1)) or Picture()
    return replace(figure, cells=dict.fromkeys(figure.cells, Cell()))


def _rule(span: tuple[int, int] | None, has_colors: bool) -> str:
    if span is None:
        return "in one colour" if has_colors else "at most once"
    if span[0] == span[1]:
        return "exactly once" if span[0] == 1 else f"exactly {span[0]:,} times"
    return f"from {span[0]:,} to {span[1]:,} times"


def _json_name(problem: ExactCover) -> Callable[[Hashable], str]:
    items = problem.primary + problem.secondary
    return plain_name if len(set(map(plain_name, items))) == len(items) else repr


def _some(names: Iterable[str], most: int, gap: str = " ") -> str:
    listed = list(names)
    more = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return gap.join(listed[:most]) + more
