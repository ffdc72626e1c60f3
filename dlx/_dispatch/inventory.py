"""What a packing's solution uses: its pieces, or the cells that it leaves empty."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dlx.shapes import Packing

Placement = tuple[str, Sequence[Any]]
Key = tuple[Any, ...]
"""Names of pieces, once for each copy, or cells; sorted."""


class Inventory:
    """A placement's *code* is a number, such that the sum over a solution tells its key."""

    def __init__(self, packing: Packing, of_pieces: bool):
        self._packing, self._of_pieces = packing, of_pieces
        self._things: list[Any] = sorted(
            (piece.name for piece in packing.pieces) if self._of_pieces else packing.optional
        )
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
