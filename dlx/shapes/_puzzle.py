"""What all puzzles about a packing share, such as letters that place pieces in advance."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from dlx._cover.model.problem import ExactCover
from dlx._geometry.lattice import Point
from dlx._geometry.plans import is_upright
from dlx.errors import SpecError, shown
from dlx.picture import Picture
from dlx.puzzle import Puzzle, shaded
from dlx.shapes._moving import Shape
from dlx.shapes._packing import Packing, Painted, Placement, painted
from dlx.shapes._pieces import Piece, poses_of
from dlx.shapes._placing import Board
from dlx.spec import Figure, Spec

_MOST_LETTERS = 100_000


def lettered(
    spec: Spec, drawing: Figure, pieces: Sequence[Piece], *, is_box: bool = False
) -> tuple[list[Point], list[Placement]]:
    """Returns the cells of a `drawing`, and the `pieces` that it places, for a `Packing`.

    It must be read from the `spec` with the pieces' names. In one of only names and dots, the dots
    are to be filled if it `is_box`, or if only that makes sense. Raises `SpecError` if the cells
    that bear a name are not copies of that piece.

    >>> spec = dlx.Spec("LL\\nL#")
    >>> shapes.lettered(spec, spec.figure(names="IL"), shapes.piece_set("trominoes"))[1]
    [('L', ((0, 0), (0, 1), (1, 0)))]
    """
    if len(drawing.names) > _MOST_LETTERS:
        raise SpecError(f"the placed pieces are past the limit of {_MOST_LETTERS:,} cells")
    cells_of: dict[str, list[Point]] = defaultdict(list)
    for cell, name in drawing.names.items():
        cells_of[name.text].append(cell)
    room = {piece.name: (piece.copies[1] or math.inf) * len(piece.cells) for piece in pieces}
    if not is_box and len(cells_of.get("X", ())) == len(drawing) > room.get("X", math.inf):
        spec.note("X is read as a plain cell, since the piece X cannot fill them all")
        return drawing, []
    placed: list[Placement] = []
    for piece in pieces:
        if cells := cells_of.get(piece.name):
            placed += [(piece.name, copy) for copy in _copies(piece, cells, drawing)]
    lattice = drawing.lattice
    if is_upright(lattice) and len(drawing.names) == len(drawing) < math.prod(drawing.size):
        box = list(product(*map(range, drawing.size)))
        if is_box:
            return box, placed
        if not Packing(box, pieces, placed=placed, lattice=lattice).obstacle():
            line = drawing.names[drawing[0]].number
            if Packing(drawing, pieces, placed=placed, lattice=lattice).obstacle():
                spec.note("the dots are read as cells to fill, since only that makes sense", line)
                return box, placed
            spec.warn("the dots are read as holes; draw cells that are to be filled as #", line)
    return drawing, placed


def _copies(piece: Piece, cells: list[Point], drawing: Figure) -> list[Shape]:
    """Part the cells that bear one name into copies of the piece, by forced steps alone."""

    def fault(cause: str, cell: Point, mend: str = "") -> SpecError:
        cause = f"the cells marked {shown(piece.name)} {cause}"
        return SpecError(cause, drawing.names[cell].number, mend=mend)

    most = piece.copies[1]
    if most is not None and len(cells) > most * len(piece.cells):
        cause = f"are {len(cells)}, but there is room for {most * len(piece.cells)} in that piece"
        raise fault(cause, cells[0])
    ways: dict[Point, set[Shape]] = {cell: set() for cell in cells}
    for way in _ways(piece, cells, drawing):
        for cell in way:
            ways[cell].add(way)
    copies, forced = [], [cell for cell in reversed(cells) if len(ways[cell]) < 2]
    while forced:
        if (cell := forced.pop()) in ways:
            if not ways[cell]:
                limit = "" if piece.flips else ", which may not be mirrored"
                limit = limit if piece.turns else ", which may not turn"
                raise fault(f"do not have the shape of that piece{limit}", cell)
            copies.append(copy := min(ways[cell]))
            for rival in set().union(*map(ways.pop, copy)):
                for other in filter(ways.__contains__, rival):
                    ways[other].discard(rival)
                    forced += [other] * (len(ways[other]) < 2)
    if ways:
        mend = "give each copy in a section [placed NAME]"
        raise fault("do not show where one copy ends and the next begins", min(ways), mend)
    return copies


def _ways(piece: Piece, cells: list[Point], drawing: Figure) -> list[Shape]:
    try:
        poses = poses_of(replace(piece, colors=()), drawing.lattice)
    except ValueError:  # a solid piece, in a flat drawing
        return []
    board = Board(cells, drawing.lattice)
    return [way for pose in poses for way in board.placements(pose) if _follows_walls(way, drawing)]


def _follows_walls(way: Shape, drawing: Figure) -> bool:
    """Walls show only within a layer."""
    joined = drawing.joined
    return joined is None or all(
        ((min(cell, beside), max(cell, beside)) in joined) == (beside in way)
        for cell in way
        for beside in drawing.lattice.neighbours(cell)
        if beside[:-2] == cell[:-2]
    )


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
        form = "l{}r{}c{}" if len(label[1][0]) == 3 else "r{}c{}"
        return f"{label[0]} on " + " ".join(form.format(*(k + 1 for k in at)) for at in label[1])

    def draw_partial(self, labels: tuple[Any, ...]) -> Picture:
        return self.packing.draw_partial(labels)

    def draw_weights(self, weights: Mapping[Any, int]) -> Picture | None:
        return shaded(weights, self.packing.lattice)
