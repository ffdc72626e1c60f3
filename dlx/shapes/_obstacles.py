"""Reasons why a packing has no solution, that need no search."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain

from dlx._geometry.lattice import CUBE, Lattice, Point
from dlx._geometry.plans import is_upright
from dlx.shapes._moving import parts
from dlx.shapes._pieces import Piece, Pose
from dlx.shapes._placing import Board

Copies = Mapping[str, tuple[int, int]]


def cells_called(lattice: Lattice) -> str:
    return "cubes" if lattice == CUBE else "balls" if lattice.is_round else "cells"


def miscounts(
    pieces: Sequence[Piece], copies: Copies, free: int, required: int, unit: str
) -> Iterator[str]:
    """The copies are those still to place, in so many `free` cells, of which some are required."""
    is_fixed = all(piece.copies[0] == piece.copies[1] for piece in pieces)
    fewest = sum(len(piece.cells) * copies[piece.name][0] for piece in pieces)
    most = fewest if is_fixed else sum(len(it.cells) * copies[it.name][1] for it in pieces)
    area, step = f"{required:,} {unit}", math.gcd(*(len(piece.cells) for piece in pieces))
    if free < fewest:
        least = "" if is_fixed else "at least "
        yield f"the figure has {free:,} {unit}, but the pieces have {least}{fewest:,}"
    if step and free == required and required % step and not is_fixed:
        yield f"the figure has {area}, which {step} does not divide"
    if required > most:
        if not is_fixed and not most:
            yield f"the figure has {area}, too few for any piece"
        yield f"the figure has {area} to fill, but the pieces have only {most:,}"


def misfits(
    board: Board, poses: Collection[list[Pose]], optional: Collection[Point], lattice: Lattice
) -> Iterator[str]:
    """Cells that no piece can reach, and parts of the figure that none can fill."""
    for cell in board.unreached(chain(*poses)):
        if cell not in optional:
            yield f"no piece can cover {_place_name(cell, lattice)}"
    shapes = [each[0].cells for each in poses]
    step = math.gcd(*map(len, shapes))
    if step > 1 and not optional and all(len(parts(s, lattice=lattice)) == 1 for s in shapes):
        for cell, size in board.regions():
            if size % step:
                part = f"the part at {_place_name(cell, lattice)}"
                yield f"{part} has {size:,} {cells_called(lattice)}, which {step} does not divide"


def _place_name(cell: Point, lattice: Lattice) -> str:
    """Counted from 1, as people do, where columns are upright and so can be counted."""
    if not is_upright(lattice):
        return f"the cell {cell}"
    axes = ("layer", "row", "column")[-lattice.dimensions :]
    return ", ".join(f"{axis} {value + 1}" for axis, value in zip(axes, cell, strict=False))
