"""Packing pieces into a figure, as an exact-cover problem."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, cycle, product, repeat
from operator import itemgetter, sub
from typing import Any, TypeAlias

from dlx._cover.model.problem import ExactCover, add_in_bulk
from dlx._geometry.lattice import CUBE, Lattice, Point, lattice_of
from dlx.limits import require_size
from dlx.picture import Cell, Picture
from dlx.shapes._moving import Mover, Shape, interruptible, self_maps
from dlx.shapes._pieces import Coloring, Piece, Pose, Twins, poses_of
from dlx.shapes._placing import Board, cells_called, miscounts, misfits

Placement: TypeAlias = tuple[str, Sequence[Point]]  # a piece's name, and the cells that it covers

_EMPTY: Any = ("empty",)  # an item, and the label of an option that leaves a cell so


class Painted(tuple[Point, ...]):
    """A placement's cells, in order, where the piece could show other `colors` on them too."""

    colors: Coloring = ()


class Packing:
    """The `pieces` that must fill a `figure` of some `lattice`. Those `placed` stay put.

    `optional` cells may stay empty, up to `most_empty` of them. A piece's coloured cell lies on a
    cell that has no colour in `colors`, or the same one; `matches` replaces "the same" by pairs,
    the piece's colour first. `box` has the cubes of any walls, past which pieces must slide.
    Raises `ValueError` if these do not fit together.

    >>> box = shapes.figure("box", [3, 20], shapes.SQUARE)
    >>> dlx.count(shapes.Packing(box, shapes.piece_set("pentominoes")).model())
    8
    """

    def __init__(
        self,
        figure: Iterable[Point],
        pieces: Iterable[Piece],
        *,
        optional: Iterable[Point] = (),
        placed: Iterable[Placement] = (),
        lattice: Lattice | None = None,
        colors: Mapping[Point, str] | None = None,
        matches: Iterable[tuple[str, str]] | None = None,
        most_empty: int | None = None,
        box: Iterable[Point] = (),
    ):
        self.figure = _frozen(figure)
        self.pieces = tuple(pieces)
        self.optional = _frozen(optional)
        self.placed = tuple((name, tuple(sorted(cells))) for name, cells in placed)
        self.lattice = lattice_of(self.figure, lattice)
        self.colors = dict(colors or {})
        alike = ((color, color) for color in self.colors.values())
        self.matches = frozenset(alike if matches is None else matches)
        self.most_empty, self.box = most_empty, _frozen(box)
        if self.box and (self.lattice != CUBE or not self.box.isdisjoint(self.figure)):
            raise ValueError("a box must be of cubes, and lie outside the figure")
        if not self.figure:
            raise ValueError("a figure needs at least one cell")
        if len({piece.name for piece in self.pieces}) < len(self.pieces):
            raise ValueError("two pieces have the same name")
        if not self.figure.issuperset(interruptible(chain(self.optional, self.colors))):
            raise ValueError("an optional or coloured cell is outside the figure")
        if self.placed and not self._can_lie(self.placed):
            raise ValueError("the placed pieces overlap, stick out, or are not among the pieces")
        self._free = _without(self.figure, {cell for _, cells in self.placed for cell in cells})
        self._piece_colors = sorted({it for piece in self.pieces for it in piece.colors if it})
        self._required = _without(self._free, self.optional)

    def model(self) -> ExactCover:
        """Each option's label is a placement. Those placed in advance are not among them."""
        places, spans = self._places, self._spans
        cells = self._board.cells if self._free else {}
        unbound = self.optional if self.most_empty is None else ()
        required = [bit for bit, cell in cells.items() if cell not in unbound]
        optional = [bit for bit, cell in cells.items() if cell in unbound]
        # A secondary item says "at most once" to any solver, but an option needs a primary one.
        spare = [name for name in spans if spans[name] == (0, 1) and not self.optional]
        counted: dict[Hashable, tuple[int, int]] = {n: spans[n] for n in spans if n not in spare}
        if self.most_empty is not None:
            counted[_EMPTY] = 0, self.most_empty
        problem = ExactCover(
            [*counted, *(cells[bit] for bit in required)],
            [*spare, *(cells[bit] for bit in optional), *product(cells.values(), self._shown)],
            bounds={name: span for name, span in counted.items() if span != (1, 1)},
        )
        items = chain(counted, required, spare, optional)
        numbers: dict[Any, int] = {item: number for number, item in enumerate(items)}
        for piece in self.pieces:
            own = [numbers[piece.name]] if piece.name in spans else []
            label = partial(_placement, piece.name, len(own))
            for pose in self._poses[piece.name] if places[piece.name] else ():
                if self._shown and pose.colorings:
                    self._add_painted(problem, piece, pose)
                    continue
                for rows in self._board.rows(pose, numbers, own):
                    add_in_bulk(problem, rows, len(own) + len(pose.cells), label, piece.cost)
        for cell in sorted(self.optional & self._free) if _EMPTY in counted else ():
            problem.add([_EMPTY, cell], label=_EMPTY)
        return problem

    def _add_painted(self, problem: ExactCover, piece: Piece, pose: Pose) -> None:
        """An item for each colour that a cell may show lets symmetries tell the options apart."""
        own = [piece.name] if piece.name in self._spans else []
        for colors in sorted(pose.colorings, key=repr):
            for cells in self._board.placements(Pose(pose.cells, frozenset([colors]))):
                shown = [pair for pair in zip(cells, colors, strict=True) if pair[1]]
                label = piece.name, painted(cells, colors)
                problem.add([*own, *cells, *shown], label=label, cost=piece.cost)

    def laid(self, labels: Iterable[Placement]) -> list[Placement]:
        """The placements of a solution, with those made in advance, in the order of their cells."""
        chosen = (label for label in labels if label != _EMPTY)
        return sorted((*self.placed, *chosen), key=itemgetter(1))

    def check(self, placements: Iterable[Placement]) -> bool:
        """Whether these, which include the pieces placed in advance, are a solution."""
        laid = [(name, _in_order(cells)) for name, cells in placements]
        used = Counter(name for name, _ in laid)
        empty = len(self.figure) - sum(len(cells) for _, cells in laid)
        return (
            self._can_lie(laid)
            and not (self.placed and set(self.placed).difference(interruptible(laid)))
            and all(used[piece.name] >= piece.copies[0] for piece in self.pieces)
            and (self.most_empty is None or empty <= self.most_empty)
            # No cell is covered twice, so counting them is enough.
            and sum(cell not in self.optional for _, cells in laid for cell in cells)
            == len(self.figure) - len(self.optional)
        )

    def draw(self, placements: Iterable[Placement]) -> Picture:
        """A solution. Its empty cells show if it is flat; in a solid they would hide the pieces."""
        empty = self.optional if self.lattice.dimensions == 2 else ()
        return self._picture(empty, "", placements, None)

    def draw_partial(self, placements: Iterable[Placement]) -> Picture:
        """The figure with the pieces placed in advance, and with these, which are marked."""
        chosen = (label for label in placements if label != _EMPTY)
        return self._picture(self.figure, "#", chain(self.placed, chosen), len(self.placed))

    def draw_blank(self) -> Picture:
        """The figure with the pieces placed in advance. The loose pieces are its `steps`."""
        steps = []
        for piece in self.pieces:
            (low, high), used = piece.copies, sum(name == piece.name for name, _ in self.placed)
            low, high = max(low - used, 0), None if high is None else high - used
            if len(self._free) == self._most_covered:  # then every piece is needed
                low = high or 0
            if high != 0:
                steps.append(_loose(piece, low, high, self.lattice))
        return replace(self._picture(self.figure, "", self.placed, None), steps=steps)

    def obstacle(self) -> str | None:
        """Why there is no solution, where counting or one look at each piece shows it."""
        return next(self._obstacles(), None)

    def symmetries(self, *, mirrors: bool = True) -> list[dict[Hashable, Hashable]]:
        """For `Puzzle.symmetries`. A motion counts only if it carries the pieces to themselves."""
        found: list[dict[Hashable, Hashable]] = []
        taken, placed = [cell for _, cells in self.placed for cell in cells], set(self.placed)
        free = self._board.cells.values() if self._free else ()  # in order, which is far quicker
        twins_under = Twins(self.pieces, self._poses, self.lattice).under
        for images, motion in self_maps(chain(free, taken, self.box), self.lattice, mirrors):
            if (
                (twins := twins_under(motion)) is not None
                and all(images[cell] in self.box for cell in self.box)
                and all(images[cell] in self.optional for cell in self.optional)
                and all(self.colors.get(images[cell]) == it for cell, it in self.colors.items())
                and placed == {(twins[n], tuple(sorted(images[c] for c in at))) for n, at in placed}
            ):
                renaming: dict[Any, Any] = images
                for cell in chain(taken, self.box):
                    del renaming[cell]
                renaming.update({(at, it): (images[at], it) for it in self._shown for at in free})
                renaming.update((name, twins[name]) for name in self._spans)
                found.append(renaming)
        return found

    def _obstacles(self) -> Iterator[str]:
        """Counting comes first, since it needs no placements."""
        free, required, unit = len(self._free), len(self._required), cells_called(self.lattice)
        left = " left" * bool(self.placed)
        yield from miscounts(self.pieces, self._copies, free, required, unit + left)
        for name, (fewest, _) in self._copies.items():
            if not self._places[name] and fewest:
                yield f"the piece {name} fits nowhere"
        if self._required:
            yield from misfits(self._board, self._poses.values(), self.optional, self.lattice)

    def _picture(
        self, ground: Iterable[Point], mark: str, laid: Iterable[Placement], first_new: int | None
    ) -> Picture:
        def drawn(cells: Iterable[Point], text: str, **look: Any) -> dict[Point, Cell]:
            looks = {each: Cell(text, color=each, **look) for each in palette}
            own = dict(zip(cells, cells.colors, strict=True)) if isinstance(cells, Painted) else {}
            return {at: looks[own.get(at) or self.colors.get(at)] for at in map(tuple, cells)}

        palette = {None, *self.colors.values(), *self._piece_colors}
        cells = drawn(ground, mark)
        for number, (copy, (name, at)) in enumerate(by_copy(laid).items()):
            is_new = first_new is not None and number >= first_new
            cells.update(drawn(at, name, piece=copy, marked=is_new))
        return Picture(cells, lattice=self.lattice, box=sorted(self.box))

    @cached_property
    def _poses(self) -> dict[str, list[Pose]]:
        return {each.name: poses_of(each, self.lattice) for each in self.pieces}

    @cached_property
    def _board(self) -> Board:
        board = Board(self._free, self.lattice)
        for color in self._piece_colors:
            board.bar(color, {at for at in self.colors if not self._suits(color, at)})
        return board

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
    def _most_covered(self) -> int:
        return sum(len(piece.cells) * self._copies[piece.name][1] for piece in self.pieces)

    @cached_property
    def _shown(self) -> list[str]:
        """The pieces' colours, if some piece can cover the same cells with its colours two ways."""
        for pose in chain(*self._poses.values()) if self._free else ():
            ways = [Pose(pose.cells, frozenset([colors])) for colors in pose.colorings]
            if len(ways) > 1 and sum(map(self._board.count, ways)) > self._board.count(pose):
                return self._piece_colors
        return []

    @cached_property
    def _spans(self) -> dict[str, tuple[int, int]]:
        """Bounds for the pieces that need an item, narrowed by what the others can fill."""
        spans, surplus = {}, self._most_covered - len(self._required)
        for piece in self.pieces:
            (low, high), size = self._copies[piece.name], len(piece.cells)
            is_forced = len(self.pieces) == 1 and low <= high
            if self.optional or high < len(self._free) // size or not (low == 0 or is_forced):
                low = max(low, high - max(surplus, 0) // size)
                spans[piece.name] = low, max(low, high)
        return spans

    @cached_property
    def _places(self) -> dict[str, int]:
        """How many placements each piece has. Too many in all are refused, before any is made."""
        places, options, entries = dict.fromkeys(self._poses, 0), 0, 0
        for name, poses in self._poses.items() if self._free else ():
            places[name] = sum(map(self._board.count, poses))
            options += places[name]
            entries += places[name] * (len(poses[0].cells) + 1)
            require_size(options, entries)
        return places

    @cached_property
    def _outlines(self) -> dict[tuple[str, tuple[int, ...]], frozenset[Coloring]]:
        poses = ((name, pose) for name, own in self._poses.items() for pose in own)
        return {(name, self._outline(pose.cells)): pose.colorings for name, pose in poses}

    def _outline(self, shape: Shape) -> tuple[int, ...]:
        """The first cell's kind, and the cells as seen from it: the same after any shift."""
        return self.lattice.kind(shape[0]), *map(sub, chain(*shape), cycle(shape[0]))

    def _suits(self, color: str | None, cell: Point) -> bool:
        ground = self.colors.get(cell)
        return color is None or ground is None or (color, ground) in self.matches

    def _fits(self, name: str, cells: Shape) -> bool:
        colorings = self._outlines.get((name, self._outline(cells))) if cells else None
        if colorings is None:
            return False
        if isinstance(cells, Painted):
            return cells.colors in colorings and all(map(self._suits, cells.colors, cells))
        return not colorings or any(all(map(self._suits, each, cells)) for each in colorings)

    def _can_lie(self, laid: Sequence[tuple[str, Shape]]) -> bool:
        inside = {cell for _, cells in laid for cell in cells if cell in self.figure}
        used = Counter(name for name, _ in laid)
        return (
            len(inside) == sum(len(cells) for _, cells in laid)
            and all(self._fits(*placement) for placement in laid)
            and all(p.copies[1] is None or used[p.name] <= p.copies[1] for p in self.pieces)
        )


def _loose(piece: Piece, low: int, high: int | None, lattice: Lattice) -> Picture:
    """A piece that is still to be placed on the lattice, from `low` to `high` times."""
    is_flatter = len(piece.cells[0]) < lattice.dimensions
    own = piece.lattice or lattice_of(piece.cells, None if is_flatter else lattice)
    looks = (Cell(piece=piece.name, color=color) for color in piece.colors or repeat(None))
    cells = dict(zip(Mover(piece.cells, own).image(own.motions[0]), looks, strict=False))
    span = f"{low} or more" if high is None else f"{low} to {high}" if low < high else high
    return Picture(cells, title=piece.name if span == 1 else f"{piece.name}: {span}", lattice=own)


def by_copy(placements: Iterable[Placement]) -> dict[str, Placement]:
    """The first copy goes by the piece's name, as `L`, and the later ones by `L 2` and so on."""
    copies, found = Counter[str](), {}
    for name, cells in placements:
        copies[name] += 1
        found[name if copies[name] == 1 else f"{name} {copies[name]}"] = name, cells
    return found


def painted(cells: Iterable[Point], colors: Iterable[str | None]) -> Painted:
    found = Painted(cells)
    found.colors = tuple(colors)
    return found


def _in_order(cells: Iterable[Point]) -> Shape:
    return cells if isinstance(cells, Painted) else tuple(sorted(map(tuple, cells)))


def _frozen(cells: Iterable[Point]) -> frozenset[Point]:
    return cells if isinstance(cells, frozenset) else frozenset(interruptible(cells))


def _without(cells: frozenset[Point], others: Collection[Point]) -> frozenset[Point]:
    return frozenset(cell for cell in cells if cell not in others) if others else cells


def _placement(name: str, first_cell: int, items: tuple[Any, ...]) -> Placement:
    return name, items[first_cell:]
