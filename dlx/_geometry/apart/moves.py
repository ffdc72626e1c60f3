"""The moves that take a solid apart, and what lies where between them."""

import math
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from dlx._geometry.lattice import Point
from dlx._geometry.lattice.vectors import NEAR, plus

Pieces = Mapping[Hashable, Collection[Point]]

_TOWARD = ("down", "up"), ("back", "forward"), ("left", "right")


class Move(NamedTuple):
    pieces: Sequence[Hashable]
    by: Sequence[Any]
    """(up, front, right): in cubes, or only the direction if it frees the pieces."""
    frees: bool = False
    """They slide on until they are clear, and are a part of their own from then on."""

    def as_data(self) -> dict[str, Any]:
        return {"pieces": list(self.pieces), "by": list(self.by), "frees": self.frees}

    def way(self, backwards: bool = False) -> str:
        """In words, such as `2 up`."""
        ways = zip(_TOWARD, self.by, strict=True)
        words = " and ".join(pair[(far > 0) != backwards] for pair, far in ways if abs(far) > NEAR)
        return words if self.frees else f"{math.hypot(*self.by):.0f} {words}"


class Stage(NamedTuple):
    offsets: dict[Hashable, Point]
    """The pieces of the part in hand, and how far each has slid."""
    move: Move | None
    """What is done to it next, unless it is put aside."""


def level(moves: Iterable[Move]) -> int:
    """The moves that it takes to free the first piece, or the first few together."""
    return next((number for number, move in enumerate(moves, 1) if move.frees), 0)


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
