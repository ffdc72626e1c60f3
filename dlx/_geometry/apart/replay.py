"""Making the moves cube by cube, to check them. It shares no reasoning with those who find them."""

from collections.abc import Hashable, Iterable

from dlx._geometry.apart.moves import AXES, Move, Pieces, passed_cells
from dlx._geometry.lattice import CUBE, Lattice, Point
from dlx._geometry.lattice.vectors import minus


def replay(
    pieces: Pieces, moves: Iterable[Move], lattice: Lattice = CUBE
) -> set[frozenset[Hashable]]:
    """The sets of pieces that are still together at the end. A collision is an `AssertionError`."""
    cubes = {piece: list(cells) for piece, cells in pieces.items()}
    whole = {cube: piece for piece in cubes for cube in cubes[piece]}
    part_of = dict.fromkeys(cubes, whole)
    beyond = max((max(values) - min(values) + 1 for values in zip(*whole, strict=True)), default=0)
    ways = [way for shift in AXES[lattice] for way in (shift, minus((0, 0, 0), shift))]
    for move in moves:
        part, (up, front, right) = part_of[move.pieces[0]], move.by
        distance = abs(up or front or right // len(lattice.outlines))
        step = next((it for it in ways if _shifted((0, 0, 0), it, distance) == (*move.by,)), None)
        if any(part_of[piece] is not part for piece in move.pieces) or not step or not distance:
            raise AssertionError(f"{move} is no slide of one part along an axis")
        held = {cube: part.pop(cube) for piece in move.pieces for cube in cubes[piece]}
        ahead = {_shifted(at, step, 1) for at in held}
        if lattice != CUBE:
            ahead.update(passed for at in held for passed in passed_cells(at, step, lattice))
        ahead.difference_update(held)
        for far in range(beyond if move.frees else distance):
            if any(_shifted(cube, step, far) in part for cube in ahead):
                raise AssertionError(f"{move} runs into another piece")
        if move.frees:
            part_of.update(dict.fromkeys(move.pieces, held))
            continue
        beyond += distance
        for piece in move.pieces:
            cubes[piece] = [_shifted(cube, step, distance) for cube in cubes[piece]]
            part.update(dict.fromkeys(cubes[piece], piece))
    parts = {id(part): part for part in part_of.values()}.values()
    return {each for each in (frozenset(part.values()) for part in parts) if len(each) > 1}


def _shifted(cube: Point, step: Point, far: int) -> Point:
    return cube[0] + far * step[0], cube[1] + far * step[1], cube[2] + far * step[2]
