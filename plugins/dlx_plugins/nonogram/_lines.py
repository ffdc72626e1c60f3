"""What one line's clue allows, in plain Python. A set of places is an int with a bit for each."""

from collections.abc import Sequence

Clue = Sequence[tuple[int, int]]


def fits(clue: Clue, cells: Sequence[int]) -> bool:
    """Whether a clue can be laid on cells that each have a bit for the colours that they allow."""
    return bool(_places(clue, cells)[0][-1] >> len(cells))


def possible_places(clue: Clue, cells: Sequence[int]) -> tuple[int, list[int]]:
    """Where there is a blank, and where each block starts, in some way of laying the clue."""

    def mirrored(places: int) -> int:
        return int(f"{places:0{len(cells) + 1}b}"[::-1], 2)

    (before, ends), (after, starts) = _places(clue, cells), _places(clue[::-1], cells[::-1])
    gaps = 0
    for ahead, behind in zip(before, reversed(after), strict=True):
        gaps |= ahead & mirrored(behind) >> 1
    blocks = zip(clue, ends, reversed(starts), strict=True)
    return gaps & _allowing(0, cells), [end >> n & mirrored(start) for (n, _), end, start in blocks]


def narrowed(clue: Clue, cells: Sequence[int]) -> list[int]:
    """The colours that each cell has in some way of laying the clue."""
    blanks, block_starts = possible_places(clue, cells)
    covered = {0: blanks} | {color: 0 for _, color in clue}
    for (length, color), starts in zip(clue, block_starts, strict=True):
        for offset in range(length):
            covered[color] |= starts << offset
    return [sum((at >> k & 1) << c for c, at in covered.items()) for k in range(len(cells))]


def _allowing(color: int, cells: Sequence[int]) -> int:
    return sum((colors >> color & 1) << at for at, colors in enumerate(cells))


def _places(clue: Clue, cells: Sequence[int]) -> tuple[list[int], list[int]]:
    """How far the first 0, 1, ... blocks and some blanks can reach; where each block can end."""
    allowed = {color: _allowing(color, cells) for color in {0, *(color for _, color in clue)}}
    blank, ends, previous = allowed[0], list[int](), 0

    def slid(places: int) -> int:
        return places | ((places & blank) + blank) ^ blank  # a carry slides them across blanks

    reaches = [slid(1)]
    for length, color in clue:
        places = (reaches[-1] & blank) << 1 if color == previous else reaches[-1]
        for _ in range(length):
            places = (places & allowed[color]) << 1
        ends.append(places)
        reaches.append(slid(places))
        previous = color
    return reaches, ends
