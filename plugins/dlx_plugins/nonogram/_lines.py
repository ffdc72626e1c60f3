"""What one line's clue allows, in plain Python. A set of places is an int with a bit for each."""

from collections.abc import Sequence

Clue = Sequence[tuple[int, int]]


def fits(clue: Clue, cells: Sequence[int]) -> bool:
    """Whether a clue can be laid on cells that each have a bit for the colours that they allow."""
    return bool(_places(clue, cells)[0][-1] >> len(cells))


def narrowed(clue: Clue, cells: Sequence[int]) -> list[int]:
    """The colours that each cell has in some way of laying the clue."""
    size = len(cells)

    def mirrored(places: int) -> int:
        return int(f"{places:0{size + 1}b}"[::-1], 2)

    (before, ends), (after, starts) = _places(clue, cells), _places(clue[::-1], cells[::-1])
    covered = dict.fromkeys([0, *(color for _, color in clue)], 0)
    for ahead, behind in zip(before, reversed(after), strict=True):
        covered[0] |= ahead & mirrored(behind) >> 1
    covered[0] &= _allowing(0, cells)
    for (length, color), end, start in zip(clue, ends, reversed(starts), strict=True):
        firsts = end >> length & mirrored(start)
        for offset in range(length):
            covered[color] |= firsts << offset
    return [sum((at >> k & 1) << color for color, at in covered.items()) for k in range(size)]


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
