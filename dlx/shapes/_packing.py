"""Packing pieces into a figure, as an exact-cover problem."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, cycle
from operator import sub
from typing import Any, TypeAlias

from dlx._cover.problem import ExactCover, add_in_bulk, require_size
from dlx.picture import Cell, Picture
from dlx.shapes._lattice import (
    Point,
    Shape,
    dimensions_of,
    interruptible,
    lifted,
    mirrored,
    normalised,
    orientations,
    regions,
    self_maps,
)
from dlx.shapes._pieces import Piece
from dlx.shapes._placing import Board

Placement: TypeAlias = tuple[str, Sequence[Point]]
"""A piece's name, and the cells that it covers."""


class Packing:
    """Pieces that must fill a figure. `optional` cells may stay empty; `placed` pieces stay put."""

    def __init__(
        self,
        figure: Iterable[Point],
        pieces: Iterable[Piece],
        *,
        optional: Iterable[Point] = (),
        placed: Iterable[Placement] = (),
    ):
        self.figure = _frozen(figure)
        self.pieces = tuple(pieces)
        self.optional = _frozen(optional)
        self.placed = tuple((name, tuple(sorted(cells))) for name, cells in placed)
        self._dimensions = dimensions_of(self.figure)
        if len({piece.name for piece in self.pieces}) < len(self.pieces):
            raise ValueError("two pieces have the same name")
        if not self.figure.issuperset(interruptible(self.optional)):
            raise ValueError("an optional cell is outside the figure")
        if self.placed and not self._can_lie(self.placed):
            raise ValueError("the placed pieces overlap, stick out, or are not among the pieces")
        self._free = _without(self.figure, {cell for _, cells in self.placed for cell in cells})
        self._required = _without(self._free, self.optional)

    def model(self) -> ExactCover:
        """Each option's label is a placement. Those placed in advance are not among them."""
        places, spans = self._places, self._spans
        cells = self._board.cells if self._free else {}
        required = [bit for bit, cell in cells.items() if cell not in self.optional]
        optional = [bit for bit, cell in cells.items() if cell in self.optional]
        # A secondary item says "at most once" to any solver, but an option needs a primary one.
        spare = [name for name in spans if spans[name] == (0, 1) and not self.optional]
        counted = [name for name in spans if spans[name] != (0, 1) or self.optional]
        problem = ExactCover(
            [*counted, *(cells[bit] for bit in required)],
            [*spare, *(cells[bit] for bit in optional)],
            bounds={name: spans[name] for name in counted if spans[name] != (1, 1)},
        )
        items = chain(counted, required, spare, optional)
        numbers: dict[Any, int] = {item: number for number, item in enumerate(items)}
        for piece in self.pieces:
            name, shapes = piece.name, self._shapes[piece.name]
            own = [numbers[name]] if name in spans else []
            label = partial(_placement, name, len(own))
            for shape in shapes if places[name] else ():
                for rows in self._board.rows(shape, numbers, own):
                    add_in_bulk(problem, rows, len(own) + len(shape), label, piece.cost)
        return problem

    def check(self, placements: Iterable[Placement]) -> bool:
        """Whether these, which include the pieces placed in advance, are a solution."""
        laid = [(name, tuple(sorted(map(tuple, cells)))) for name, cells in placements]
        used = Counter(name for name, _ in laid)
        return (
            self._can_lie(laid)
            and not (self.placed and set(self.placed).difference(interruptible(laid)))
            and all(used[piece.name] >= piece.copies[0] for piece in self.pieces)
            # No cell is covered twice, so counting them is enough.
            and sum(cell not in self.optional for _, cells in laid for cell in cells)
            == len(self.figure) - len(self.optional)
        )

    def draw_partial(self, placements: Iterable[Placement]) -> Picture:
        """The figure with the pieces placed in advance, and with these, which are marked."""
        cells, copies = dict.fromkeys(self.figure, Cell("#")), Counter[str]()
        for is_new, laid in ((False, self.placed), (True, placements)):
            for name, at in laid:
                copies[name] += 1
                piece = name if copies[name] == 1 else f"{name} {copies[name]}"
                cells.update(dict.fromkeys(at, Cell(name, piece=piece, marked=is_new)))
        return Picture(cells)

    def obstacle(self) -> str | None:
        """Why there is no solution, where counting or one look at each piece shows it."""
        return next(self._obstacles(), None)

    def symmetries(self) -> list[dict[Hashable, Hashable]]:
        """For `Puzzle.symmetries`. A mirror counts only if it carries the pieces to themselves."""
        found: list[dict[Hashable, Hashable]] = []
        taken, placed = [cell for _, cells in self.placed for cell in cells], set(self.placed)
        free = self._board.cells.values() if self._free else ()  # in order, which is far quicker
        for images, is_mirror in self_maps(chain(free, taken)):
            twins = self._mirror_twins if is_mirror else {name: name for name in self._shapes}
            if twins is None or any(images[cell] not in self.optional for cell in self.optional):
                continue
            if placed == {(twins[n], tuple(sorted(images[c] for c in at))) for n, at in placed}:
                renaming: dict[Any, Any] = images
                for cell in taken:
                    del renaming[cell]
                renaming.update((name, twins[name]) for name in self._spans)
                found.append(renaming)
        return found

    @cached_property
    def _shapes(self) -> dict[str, list[Shape]]:
        return {
            piece.name: orientations(lifted(piece.cells, self._dimensions), flips=piece.flips)
            for piece in self.pieces
        }

    @cached_property
    def _board(self) -> Board:
        return Board(self._free)

    @cached_property
    def _copies(self) -> dict[str, tuple[int, int]]:
        """The fewest and the most copies still to place. The free cells limit the most."""
        used, copies = Counter(name for name, _ in self.placed), {}
        for piece in self.pieces:
            (low, high), room = piece.copies, len(self._free) // len(piece.cells)
            most = room if high is None else min(high - used[piece.name], room)
            copies[piece.name] = max(low - used[piece.name], 0), most
        return copies

    @cached_property
    def _spans(self) -> dict[str, tuple[int, int]]:
        """Bounds for the pieces that need an item, narrowed by what the others can fill."""
        spans, surplus = {}, self._volume(1) - len(self._required)
        for piece in self.pieces:
            (low, high), size = self._copies[piece.name], len(piece.cells)
            is_forced = len(self.pieces) == 1 and low <= high
            if self.optional or high < len(self._free) // size or not (low == 0 or is_forced):
                low = max(low, high - max(surplus, 0) // size)
                spans[piece.name] = low, max(low, high)
        return spans

    @cached_property
    def _mirror_twins(self) -> dict[str, str] | None:
        """Which piece each becomes in a mirror, if all have a twin in copies and cost too."""
        alike, kinds = defaultdict(list), {}
        for piece in self.pieces:
            shapes = self._shapes[piece.name]
            kinds[piece.name] = frozenset(shapes), (piece.copies, piece.cost)
            alike[kinds[piece.name]].append(piece.name)
        twins: dict[str, str] = {}
        for (handed, terms), names in alike.items():
            others = alike.get((frozenset(normalised(mirrored(s)) for s in handed), terms), [])
            if len(others) != len(names):
                return None
            twins.update(zip(names, others, strict=True))
        return twins

    @cached_property
    def _places(self) -> dict[str, int]:
        """How many placements each piece has. Too many in all are refused, before any is made."""
        places, options, entries = dict.fromkeys(self._shapes, 0), 0, 0
        for name, shapes in self._shapes.items() if self._free else ():
            places[name] = sum(map(self._board.count, shapes))
            options += places[name]
            entries += places[name] * (len(shapes[0]) + 1)
            require_size(options, entries)
        return places

    @cached_property
    def _outlines(self) -> set[tuple[str, tuple[int, ...]]]:
        return {(name, _outline(shape)) for name, each in self._shapes.items() for shape in each}

    def _can_lie(self, laid: Sequence[tuple[str, Shape]]) -> bool:
        inside = {cell for _, cells in laid for cell in cells if cell in self.figure}
        used = Counter(name for name, _ in laid)
        return (
            len(inside) == sum(len(cells) for _, cells in laid)
            and all(cells and (name, _outline(cells)) in self._outlines for name, cells in laid)
            and all(p.copies[1] is None or used[p.name] <= p.copies[1] for p in self.pieces)
        )

    def _volume(self, end: int) -> int:
        """The cells of all pieces still to place, at their fewest (0) or most (1) copies."""
        return sum(len(piece.cells) * self._copies[piece.name][end] for piece in self.pieces)

    def _obstacles(self) -> Iterator[str]:
        unit = "cubes" if self._dimensions == 3 else "cells"
        area = f"{len(self._required):,} {unit}{' left' if self.placed else ''}"
        step = math.gcd(*(len(piece.cells) for piece in self.pieces))
        is_fixed = all(piece.copies[0] == piece.copies[1] for piece in self.pieces)
        fewest, most = self._volume(0), self._volume(0 if is_fixed else 1)
        if len(self._free) < fewest:
            yield (
                f"the figure has {len(self._free):,} {unit}{' left' if self.placed else ''}, "
                f"but the pieces have {'' if is_fixed else 'at least '}{fewest:,}"
            )
        if step and not self.optional and len(self._required) % step and not is_fixed:
            yield f"the figure has {area}, which {step} does not divide"
        if len(self._required) > most:
            if not is_fixed and not most:
                yield f"the figure has {area}, too few for any piece"
            yield f"the figure has {area} to fill, but the pieces have only {most:,}"
        places = self._places
        for name, (fewest, _) in self._copies.items():
            if fewest and not places[name]:
                yield f"the piece {name} fits nowhere"
        if self._required:
            for cell in self._board.unreached(chain(*self._shapes.values())):
                if cell not in self.optional:
                    yield f"no piece can cover {_place_name(cell)}"
            if (
                step > 1
                and not self.optional
                and all(len(regions(piece.cells)) == 1 for piece in self.pieces)
            ):
                for cell, size in self._board.regions():
                    if size % step:
                        yield (
                            f"the part at {_place_name(cell)} has {size:,} {unit}, "
                            f"which {step} does not divide"
                        )


def _frozen(cells: Iterable[Point]) -> frozenset[Point]:
    return cells if isinstance(cells, frozenset) else frozenset(interruptible(cells))


def _without(cells: frozenset[Point], others: Collection[Point]) -> frozenset[Point]:
    return frozenset(cell for cell in cells if cell not in others) if others else cells


def _placement(name: str, first_cell: int, items: tuple[Any, ...]) -> Placement:
    return name, items[first_cell:]


def _outline(shape: Shape) -> tuple[int, ...]:
    """The cells' coordinates as seen from the first: the same wherever the shape is shifted."""
    return tuple(map(sub, chain(*shape), cycle(shape[0])))


def _place_name(cell: Point) -> str:
    """Counted from 1, as people do."""
    axes = ("layer", "row", "column")[-len(cell) :]
    return ", ".join(f"{axis} {value + 1}" for axis, value in zip(axes, cell, strict=False))
