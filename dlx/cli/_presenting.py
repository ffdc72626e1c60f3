"""Showing what a search has found: in the terminal or as JSON, and in a picture file."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from dlx._cover.model.holdings import Cost
from dlx._cover.results import Optimum
from dlx._dispatch import Search
from dlx.cli._console import show
from dlx.cli._files import Gallery
from dlx.cli._outcome import Outcome
from dlx.cli._reasons import Refuted
from dlx.errors import PluginError, Stopped, blamed_on
from dlx.picture import Picture
from dlx.puzzle import Puzzle


class Presenter:
    def __init__(self, outcome: Outcome, gallery: Gallery | None, is_numbered: bool):
        self.first_two: list[Any] = []
        self._outcome, self._gallery, self._is_numbered = outcome, gallery, is_numbered
        self._count, self.is_json = 0, outcome.json is not None

    def show_answers(self, answers: Iterable[Any]) -> None:
        for answer in answers:
            self._show_answer(answer)

    def show_classes(self, search: Search, limit: int | None) -> None:
        for found in search.classes(limit):
            self._outcome.fields.setdefault("sizes", []).append(found.size)
            self._outcome.fields.setdefault("stabilisers", []).append(found.stabiliser)
            self._show_answer(found.solution)

    def show_cheapest(self, search: Search, limit: int | None) -> None:
        """If the search is stopped, the best so far are shown all the same."""
        try:
            for found in search.cheapest(limit):
                bound = found.cost if found.bound is None else found.bound
                has_gap = bound != found.cost
                self._outcome.fields |= {"bound": _for_json(bound)} if has_gap else {}
                self._show_optimum(found, f", and no solution is under {found.bound}" * has_gap)
        except (Stopped, KeyboardInterrupt):
            caveat = f", unproved: no solution costs less than {_shown(search.bound)}"
            for found in search.unproved[: None if limit is None else limit - self._count]:
                search.found += 1
                self._show_optimum(found, caveat)
            if search.bound not in (math.inf, -math.inf):
                self._outcome.fields["bound"] = _for_json(search.bound)
            raise

    def show_reason(self, verdict: str) -> None:
        """Why there is no solution."""
        outcome = self._outcome
        if not outcome.json:
            because = outcome.reason
            if isinstance(outcome.refuted, Refuted):
                because = f"under these weights, {because}"
            show(f"{outcome.label}{verdict}{f': {because}' if because else ''}.")
        if outcome.refuted:
            picture = outcome.refuted.picture
            if not outcome.json:
                show(picture)
            if self._gallery:
                sentence = f"{verdict}: {outcome.reason}."
                self._gallery.add(replace(picture, notes=[*picture.notes, sentence]))

    def show_picture(self, picture: Picture) -> None:
        if self._gallery:
            self._gallery.add(picture)
        show(picture)

    def _show_optimum(self, found: Optimum[Any], caveat: str) -> None:
        fields = self._outcome.fields
        fields.setdefault("cost", _for_json(found.cost))
        if self._is_numbered:
            fields.setdefault("costs", []).append(_for_json(found.cost))
        self._show_answer(found.solution, f"Cost {_shown(found.cost)}{caveat}")

    def _show_answer(self, answer: Any, *notes: str) -> None:
        outcome, gallery = self._outcome, self._gallery
        self._count += 1
        if self._count <= 2:
            self.first_two.append(answer)
        picture = None
        if not outcome.json or (gallery and gallery.has_room()):
            picture = drawn(outcome.puzzle, "draw", answer)
            picture = replace(picture, notes=[*picture.notes, *notes]) if notes else picture
        if gallery:
            gallery.add(picture)
        if outcome.json:
            outcome.json.add(answer)
        elif picture is not None:
            if self._is_numbered:
                show("\n" * (self._count > 1) + f"Solution {self._count:,}")
            show((outcome.label and outcome.puzzle.one_line(answer)) or picture)


def _shown(cost: Cost) -> str:
    return f"{cost:,}" if isinstance(cost, int | float) else str(cost)


def _for_json(cost: Cost) -> int | float | str:
    """A reader would round a Decimal or a Fraction that came as a number."""
    return cost if isinstance(cost, int | float) else str(cost)


def drawn(puzzle: Puzzle, method: str, *subject: Any) -> Picture:
    """What one of the puzzle's methods draws, with its title."""
    with blamed_on(puzzle.name, method):
        picture = getattr(puzzle, method)(*subject)
    if not isinstance(picture, Picture):
        raise PluginError(
            f"plugin {puzzle.name!r}: {method} must return a dlx.Picture, as `Picture.from_rows` "
            f"makes, not {type(picture).__name__}"
        )
    return replace(picture, title=puzzle.title) if puzzle.title and not picture.title else picture
