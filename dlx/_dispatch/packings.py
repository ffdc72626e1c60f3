"""What only a packing can be asked: classes by rotation, what is used, and what comes apart."""

import hashlib
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from dlx._cover.engines import is_compiled
from dlx._cover.model.problem import ExactCover
from dlx._cover.results import Optimum
from dlx._dispatch.base import Search, Settings
from dlx._dispatch.covers import CoverSearch
from dlx._dispatch.puzzles import PuzzleSearch
from dlx._geometry.apart import AXES, BOX, Move, levels, take_apart
from dlx._geometry.lattice import CUBE, PRISM, SQUARE, TRIANGLE, Lattice
from dlx._system.watchdog import within
from dlx.errors import Stopped, UsageError
from dlx.limits import Limits
from dlx.shapes import Packing, PackingPuzzle, Piece, by_copy

if TYPE_CHECKING:
    from dlx._cover.reasoning.symmetry.table import Group
    from dlx._cover.solver.job import Job
    from dlx._geometry.apart.sifting import Sieve

Placement = tuple[str, Sequence[Any]]
Key = tuple[Any, ...]  # names of pieces, once for each copy, or cells; sorted


class Inventory:
    """A placement's *code* is a number, such that the sum over a solution tells its key."""

    def __init__(self, packing: Packing, of_pieces: bool):
        self._packing, self._of_pieces = packing, of_pieces
        names = [piece.name for piece in packing.pieces]
        self._things: list[Any] = sorted(names if of_pieces else packing.optional)
        most = max(piece.copies[1] or len(packing.figure) for piece in packing.pieces)
        self._bits = min(most, len(packing.figure)).bit_length() if self._of_pieces else 1
        self._codes = {thing: 1 << self._bits * k for k, thing in enumerate(self._things)}

    def key(self, placements: Iterable[Placement]) -> Key:
        return self._key(Counter(thing for each in placements for thing in self._used(each)))

    def code(self, label: Placement) -> int:
        """An option that only leaves a cell empty has no cells."""
        return sum(self._codes.get(it, 0) for it in self._used(label)) if label[1:] else 0

    def decode(self, total: int) -> Key:
        total, mask = total + sum(map(self.code, self._packing.placed)), (1 << self._bits) - 1
        return self._key({it: total >> self._bits * k & mask for k, it in enumerate(self._things)})

    def _used(self, placement: Placement) -> Sequence[Any]:
        return placement[:1] if self._of_pieces else placement[1]

    def _key(self, uses: Mapping[Any, int]) -> Key:
        if self._of_pieces:
            return tuple(name for name in self._things for _ in range(uses[name]))
        return tuple(cell for cell in self._things if not uses[cell])


def images_of(key: Key, renamings: Sequence[Mapping[Any, Any]]) -> list[Key]:
    """The keys of all the solutions in a class, from that of one."""
    images = [key]
    for image in images:
        moved = {tuple(sorted(renaming.get(it, it) for it in image)) for renaming in renamings}
        images += moved.difference(images)
    return images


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
        labels = problem.answer(range(len(problem)))
        totals = self.cover().tally([inventory.code(label) for label in labels])
        return {inventory.decode(total): count for total, count in totals.items()}


class _ApartSearch(_PackingSearch):
    """A sieve keeps the assemblies that come apart. Those that are shown gain their moves."""

    def __init__(self, puzzle: PackingPuzzle, settings: Settings, limits: Limits):
        super().__init__(puzzle, settings, limits)
        own = "model", "symmetries", "search"
        is_plain = all(getattr(type(puzzle), it) is getattr(PackingPuzzle, it) for it in own)
        self._is_sifted = is_plain and is_compiled() and not puzzle.is_relaxed
        if settings.cluster is not None or (settings.checkpoint and not self._is_sifted):
            lacking = "checkpoint" if settings.cluster is None else "cluster"
            raise UsageError(f"this count of what comes apart can have no {lacking}")
        self._sieve: Sieve | None = None
        self._has_met_any = False

    def obstacle(self) -> str | None:
        if not self._has_met_any and not (self._sieve and self._sieve.has_met_any):
            return super().obstacle()
        return "no assembly comes apart by sliding; turning moves are not tried"

    def _solutions(self, limit: int | None) -> Iterator[Any]:
        try:
            yield from filter(None, map(self._taken_apart, super()._solutions(None)))
        except Stopped as stop:
            stop.count = self.found  # and not the assemblies
            raise

    def _count(self, limit: int | None) -> None:
        (super()._count if self._is_sifted else partial(Search._count, self))(limit)

    def _cheapest(self, limit: int | None) -> Iterator[Optimum[Any]]:
        self._is_sifted = False
        try:
            for found in super()._cheapest(None):
                if answer := self._taken_apart(found.solution):
                    yield Optimum(answer, found.cost)
        finally:
            self.unproved = []  # there was no time to try them

    def _random(self, size: int, seed: int | None) -> Iterator[Any]:
        raise UsageError("random solutions cannot be drawn from only those that come apart")

    @contextmanager
    def _modelled(self, counting: bool) -> Iterator[Search]:
        if self._lattice not in AXES:
            grid = self._puzzle.packing.lattice.name
            raise UsageError(f"only cubes and prisms can be taken apart, and this grid is {grid}")
        with super()._modelled(counting) as search:
            if self._is_sifted and isinstance(search, CoverSearch):
                search.prepare, search.incremental = partial(self._add_sieve, search.problem), None
            yield search

    @property
    def _lattice(self) -> Lattice:
        lattice = self._puzzle.packing.lattice
        return {SQUARE: CUBE, TRIANGLE: PRISM}.get(lattice, lattice)

    def _add_sieve(self, problem: ExactCover, job: "Job") -> None:
        import numpy as np

        from dlx._geometry.apart.sifting import Sieve

        def judge(options: list[int]) -> bool:
            return self._moves(packing.laid(problem.answer(options)), False) is not None

        packing, groups = self._puzzle.packing, [it.groups for it in self._puzzle.packing.pieces]
        labels = within(self.limits, lambda: problem.answer(range(len(problem))))
        cells = [_solid(it[1]) if it[1:] else () for it in (*labels, *packing.placed)]
        images, ranks = np.arange(len(labels))[None], np.arange(len(labels))
        if self.settings.distinct:
            group = cast("Group", job.group)
            images, (ranks, job.rest) = group.options, group.leading(job.rest)
        shapes = [*cells, packing.box]
        self._sieve = Sieve(shapes, images, ranks, self._lattice, judge, any(groups))
        job.goal.sieve = self._sieve
        terms = repr((groups, [*map(sorted, shapes)])).encode() + np.sort(images, axis=0).tobytes()
        job.sieve_name = f" apart {hashlib.sha256(terms).hexdigest()}"

    def _taken_apart(self, answer: Any) -> dict[str, Any] | None:
        self._has_met_any = True
        if (moves := self._moves(self._puzzle.placements(answer), True)) is None:
            return None
        found, data = levels(moves), [move.as_data() for move in moves]
        return {**answer, "level": found[0] if found else 0, "levels": found, "moves": data}

    def _moves(self, placements: Iterable[Any], is_shortest: bool) -> list[Move] | None:
        laid, packing = by_copy(placements), self._puzzle.packing
        kinds = {piece.name: piece for piece in packing.pieces}
        pieces = {copy: kinds[name] for copy, (name, _) in laid.items()} | {BOX: Piece(BOX, ())}
        cells: dict[Hashable, Any] = {copy: _solid(at) for copy, (_, at) in laid.items()}
        cells |= {BOX: packing.box} if packing.box else {}
        may_stay = partial(_fit_groups, pieces)
        return take_apart(cells, self._lattice, self.limits, may_stay, is_shortest=is_shortest)


def _solid(cells: Iterable[Any]) -> list[Any]:
    return [(0, *cell)[-3:] for cell in cells]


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
