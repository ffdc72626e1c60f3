"""The moves that take a solid apart, and making them cube by cube to check them."""

import math
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from dlx._geometry.lattice import CUBE, PRISM, Lattice, Point
from dlx._geometry.vectors import NEAR, minus, plus

Pieces = Mapping[Hashable, Collection[Point]]

BOX = "the box"
AXES: dict[Lattice, list[Point]] = {
    CUBE: [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
    PRISM: [(1, 0, 0), (0, 1, 0), (0, 0, 2), (0, 1, -2)],
}
"""The shifts along which pieces slide."""
_TOWARD = ("down", "up"), ("back", "forward"), ("left", "right")


class Move(NamedTuple):
    pieces: Sequence[Hashable]
    by: Sequence[Any]
    """In layers, rows and columns. Where pieces cannot slide, a direction (up, front, right)."""
    frees: bool = False
    """They slide on until they are clear, and are a part of their own from then on."""

    def as_data(self) -> dict[str, Any]:
        return {"pieces": list(self.pieces), "by": list(self.by), "frees": self.frees}

    def vector(self, lattice: Lattice) -> Sequence[float]:
        return in_space(self.by, lattice)

    def way(self, lattice: Lattice, backwards: bool = False) -> str:
        """In words, such as `2 up`."""
        ways = zip(_TOWARD, vector := self.vector(lattice), strict=True)
        words = " and ".join(pair[(far > 0) != backwards] for pair, far in ways if abs(far) > NEAR)
        return words if self.frees else f"{math.hypot(*vector):.0f} {words}"


class Stage(NamedTuple):
    offsets: dict[Hashable, Point]  # the pieces of the part in hand, and how far each has slid
    move: Move | None  # what is done to it next, unless it is put aside


def in_space(by: Sequence[Any], lattice: Lattice) -> Sequence[float]:
    return minus(lattice.centre(tuple(by)), lattice.centre((0, 0, 0))) if lattice == PRISM else by


def both_ways(lattice: Lattice) -> list[Point]:
    """Each axis forward, and then backward."""
    return [way for shift in AXES[lattice] for way in (shift, minus((0, 0, 0), shift))]


def passed_cells(cell: Point, shift: Point, lattice: Lattice) -> list[Point]:
    """Those that a cell enters in one shift. A triangle passes through one that points back."""
    end, near = plus(cell, shift), lattice.neighbours(cell)
    return [end] if end in near else [*set(near).intersection(lattice.neighbours(end)), end]


def levels(moves: Iterable[Move]) -> list[int]:
    """The moves that each parting takes, with the one that frees the pieces."""
    ends = [number for number, move in enumerate(moves, 1) if move.frees]
    return [end - start for start, end in zip([0, *ends], ends, strict=False)]


def stages(pieces: Iterable[Hashable], moves: Iterable[Move]) -> Iterator[Stage]:
    """What has just come free is dealt with first, and then the part that it came from."""
    parts: list[dict[Hashable, Point]] = [dict.fromkeys(pieces, (0, 0, 0))]
    for move in moves:
        while move.pieces[0] not in parts[-1]:
            yield Stage(parts.pop(), None)
        yield Stage(dict(part := parts[-1]), move)
        if move.frees:
            parts.append({piece: part.pop(piece) for piece in move.pieces})
        else:
            part.update({piece: plus(part[piece], move.by) for piece in move.pieces})
    yield from (Stage(part, None) for part in reversed(parts))


def replay(
    pieces: Pieces, moves: Iterable[Move], lattice: Lattice = CUBE
) -> set[frozenset[Hashable]]:
    """The sets of pieces that are still together at the end. A collision is an `AssertionError`."""
    cubes = {piece: list(cells) for piece, cells in pieces.items()}
    whole = {cube: piece for piece in cubes for cube in cubes[piece]}
    part_of = dict.fromkeys(cubes, whole)
    beyond = max((max(values) - min(values) + 1 for values in zip(*whole, strict=True)), default=0)
    ways = both_ways(lattice)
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
