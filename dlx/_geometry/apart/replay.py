"""Making the moves cube by cube, to check them. It shares no reasoning with those who find them."""

from collections.abc import Hashable, Iterable

from dlx._geometry.apart.moves import Move, Pieces
from dlx._geometry.lattice import Point


def replay(pieces: Pieces, moves: Iterable[Move]) -> set[frozenset[Hashable]]:
    """The sets of pieces that are still together at the end. A collision is an `AssertionError`."""
    cubes = {piece: list(cells) for piece, cells in pieces.items()}
    whole = {cube: piece for piece in cubes for cube in cubes[piece]}
    part_of = dict.fromkeys(cubes, whole)
    beyond = max((max(values) - min(values) + 1 for values in zip(*whole, strict=True)), default=0)
    for move in moves:
        part, distance = part_of[move.pieces[0]], sum(map(abs, move.by))
        if any(part_of[piece] is not part for piece in move.pieces) or move.by.count(0) != 2:
            raise AssertionError(f"{move} is no slide of one part along an axis")
        held = {cube: part.pop(cube) for piece in move.pieces for cube in cubes[piece]}
        step = [each // distance for each in move.by]
        for far in range(1, (beyond if move.frees else distance) + 1):
            if any(_shifted(cube, step, far) in part for cube in held):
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


def _shifted(cube: Point, step: list[int], far: int) -> Point:
    return cube[0] + far * step[0], cube[1] + far * step[1], cube[2] + far * step[2]
