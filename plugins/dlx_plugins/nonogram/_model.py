"""A nonogram as exact cover with colours, at polynomial size.

A line is a walk from its front to its end. Each step either lays the next block or leaves one cell
blank, so there is an option for each block position and each blank position, never for a pattern.

- Each cell of each line is a primary item, so the steps tile the line.
- Each block is a primary item, so it is laid once.
- Each boundary between two cells of a line is a secondary item, which both steps that meet there
  colour with the number of blocks before it. That keeps the blocks in order.
- Each cell of the grid is a secondary item, which its row and its column must colour alike.

A step that would give a cell a colour that the givens forbid is left out.
"""

from collections.abc import Hashable, Iterable, Iterator

from dlx import ExactCover, SpecError
from dlx_plugins.nonogram._clues import Clue, Clues, packed_starts

MAX_ENTRIES = 20_000_000

Label = tuple[range, int] | None  # the cells and the colour of a block; None for a blank


def exact_cover(clues: Clues) -> ExactCover:
    lines = clues.lines()
    if sum(_entries(clue, len(cells)) for clue, cells in lines) > MAX_ENTRIES:
        cause = f"this nonogram is past the limit of {MAX_ENTRIES:,} items in all"
        raise SpecError(f"as an exact cover, {cause}", mend="solve it without --engine")
    primary: list[Hashable] = []
    secondary: list[Hashable] = [("cell", cell) for cell in range(clues.height * clues.width)]
    for line, (clue, cells) in enumerate(lines):
        primary += [("block", line, block) for block in range(len(clue))]
        primary += [("place", line, at) for at in range(len(cells))]
        secondary += [("boundary", line, at) for at in range(len(cells) + 1)]
    problem = ExactCover(primary, secondary)
    ruled_out = {(("cell", cell), color) for cell, color in clues.ruled_out()}
    for line, (clue, cells) in enumerate(lines):
        for start, shades, before in _steps(clue, len(cells)):
            end, color = start + len(shades), shades[-1]
            items: list[Hashable] = [("place", line, at) for at in range(start, end)]
            items += [("block", line, before)] if color else []
            colors: dict[Hashable, int]
            colors = {("cell", cells[at]): shade for at, shade in enumerate(shades, start)}
            if ruled_out and not ruled_out.isdisjoint(colors.items()):
                continue
            colors["boundary", line, start] = before
            colors["boundary", line, end] = before + bool(color)
            label = (cells[end - clue[before].length : end], color) if color else None
            problem.add(items, colors=colors, label=label)
    return problem


def picture(clues: Clues, labels: Iterable[Label]) -> bytes:
    """Each cell's colour, from the labels of a solution."""
    colors = bytearray(clues.height * clues.width)
    for cells, color in filter(None, labels):
        for cell in cells:
            colors[cell] = color
    return bytes(colors)


def _steps(clue: Clue, size: int) -> Iterator[tuple[int, list[int], int]]:
    """Where each step starts, the colours that it lays, and how many blocks lie before it."""
    starts, front = packed_starts(clue), 0
    slack = size - starts[-1]
    for block, (length, color) in enumerate(clue):
        gap = starts[block] - front  # 1 for the blank that parts two blocks of one colour
        shades = [0] * gap + [color] * length
        yield from ((front + shift, [0], block) for shift in range(slack))
        yield from ((front + shift, shades, block) for shift in range(slack + 1))
        front += len(shades)
    yield from ((front + shift, [0], len(clue)) for shift in range(slack))


def _entries(clue: Clue, size: int) -> int:
    """A bound on the items in a line's options."""
    packed = packed_starts(clue)[-1]
    return max(0, size - packed + 1) * (2 * packed + 7 * len(clue) + 4)
