"""What only a packing can be asked: classes by rotation, what is used, and what comes apart."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from dlx._cover.model.problem import labels_of
from dlx._cover.results import Optimum
from dlx._dispatch.base import Search, Settings
from dlx._dispatch.inventory import Inventory, images_of
from dlx._dispatch.puzzles import PuzzleSearch
from dlx._geometry.apart import level, take_apart
from dlx._geometry.lattice import CUBE, SQUARE
from dlx.errors import Stopped, UsageError
from dlx.limits import Limits
from dlx.shapes import PackingPuzzle, Piece, by_copy


def packing_search(puzzle: object, settings: Settings, limits: Limits) -> PuzzleSearch:
    if not isinstance(puzzle, PackingPuzzle):
        name = getattr(puzzle, "name", type(puzzle).__name__)
        raise UsageError(f"{settings.packing_only[0]} is for pieces in a figure, unlike {name}")
    return (_ApartSearch if settings.apart else _PackingSearch)(puzzle, settings, limits)


class _PackingSearch(PuzzleSearch):
    _puzzle: PackingPuzzle

    def _symmetries(self) -> list[Any] | None:
        if self.settings.rotations_only:
            return self._puzzle.packing.symmetries(mirrors=False)
        return super()._symmetries()

    def _count_by(self) -> Mapping[Any, int]:
        if self.settings.by == "cost":
            return super()._count_by()
        packing, is_listed = self._puzzle.packing, self.settings.distinct or self.settings.apart
        inventory = Inventory(packing, of_pieces=self.settings.by == "pieces")
        if is_listed or type(self._puzzle).model is not PackingPuzzle.model:
            renamings = self._symmetries() if self.settings.distinct else []
            keys = (inventory.key(self._puzzle.placements(each)) for each in self.solutions())
            return Counter(image for key in keys for image in images_of(key, renamings or []))
        problem = self.cover().problem
        labels = labels_of(problem, range(len(problem)))
        totals = self.cover().tally([inventory.code(label) for label in labels])
        return {inventory.decode(total): count for total, count in totals.items()}


class _ApartSearch(_PackingSearch):
    """Every assembly is listed and tried. The answers gain their `level` and `moves`."""

    def __init__(self, puzzle: PackingPuzzle, settings: Settings, limits: Limits):
        super().__init__(puzzle, settings, limits)
        if not settings.is_here_and_now:
            raise UsageError("a count of what comes apart has no checkpoint and no cluster")
        self._locked = 0

    def obstacle(self) -> str | None:
        if not self._locked:
            return super().obstacle()
        tried = f"none of the {self._locked:,} assemblies comes"
        tried = "the one assembly does not come" if self._locked == 1 else tried
        return f"{tried} apart by sliding; turning moves are not tried"

    def _solutions(self, limit: int | None) -> Iterator[Any]:
        self._require_cubes()
        try:
            yield from filter(None, map(self._taken_apart, super()._solutions(None)))
        except Stopped as stop:
            stop.count = self.found  # and not the assemblies
            raise

    def _count(self, limit: int | None) -> None:
        Search._count(self, limit)

    def _cheapest(self, limit: int | None) -> Iterator[Optimum]:
        self._require_cubes()
        try:
            for found in super()._cheapest(None):
                if answer := self._taken_apart(found.solution):
                    yield Optimum(answer, found.cost)
        finally:
            self.unproved = []  # there was no time to try them

    def _random(self, size: int, seed: int | None) -> Iterator[Any]:
        raise UsageError("random solutions cannot be drawn from only those that come apart")

    def _require_cubes(self) -> None:
        if not self._obstacle and (lattice := self._puzzle.packing.lattice) not in (CUBE, SQUARE):
            raise UsageError(f"only cubes can be taken apart, and this grid is {lattice.name}")

    def _taken_apart(self, answer: Any) -> dict[str, Any] | None:
        laid = by_copy(self._puzzle.placements(answer))
        kinds = {piece.name: piece for piece in self._puzzle.packing.pieces}
        may_stay = partial(_fit_groups, {copy: kinds[name] for copy, (name, _) in laid.items()})
        cubes: dict[Hashable, Any] = {
            copy: [(0, *cell)[-3:] for cell in cells] for copy, (_, cells) in laid.items()
        }
        if (moves := take_apart(cubes, CUBE, self.limits, may_stay)) is None:
            self._locked += 1
            return None
        return {**answer, "level": level(moves), "moves": [move.as_data() for move in moves]}


def _fit_groups(
    pieces: Mapping[Any, Piece],
    parts: Sequence[Collection[Hashable]],
    used: Counter[tuple[str, int]] | None = None,
) -> bool:
    """Whether each part can be put in a group that has room for its copies of each piece."""
    if not parts:
        return True
    members = [pieces[copy] for copy in parts[0]]
    for group, _ in members[0].groups:
        now = Counter((piece.name, group) for piece in members) + Counter(used)
        has_room = all(now[p.name, group] <= dict(p.groups).get(group, 0) for p in members)
        if has_room and _fit_groups(pieces, parts[1:], now):
            return True
    return False
