"""A flat map of cells as lines of text."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import dist
from typing import NamedTuple

from dlx.picture._content import Cell, Cells, Content, Labels, Place, columns, kind
from dlx.picture._geometry import pip_places
from dlx.picture._palette import Colors, cell_text, colored, fill, ink, text_on_color

# Indexed by the walls that meet: 1 up, 2 down, 4 left, 8 right.
_JOINTS = {True: " │││─╯╮┤─╰╭├─┴┬┼", False: " |||-+++-+++-+++"}
_ACROSS, _DOWN = 12, 3

_WAYS = {(-1, 0): 1, (1, 0): 2, (0, -1): 4, (0, 1): 8, (1, 1): 16, (1, -1): 32}
_LINE_JOINTS = {True: " ┃┃┃━┛┓┫━┗┏┣━┻┳╋", False: " |||-+++-+++-+++"}


class Block(NamedTuple):
    """Lines that all take `width` columns."""

    lines: list[str]
    width: int


class Style(NamedTuple):
    colors: Colors | None  # None for no colour
    unicode: bool
    cell_width: int
    walls: bool = False  # lines between pieces
    dots: bool = False  # pips as dots, three lines to a cell, and not as digits
    gap: str = " "  # what stands where there is no cell
    slim: frozenset[int] = frozenset()  # empty columns that take no room but their wall's

    @property
    def speck(self) -> str:
        return "·" if self.unicode else "."

    @property
    def height(self) -> int:
        """The stripes, or lines of text, to a cell."""
        return 3 if self.dots else 1

    def width(self, across: range, left: Labels = ()) -> int:
        cells = self.cell_width * (len(across) - len(self.slim))
        return _margin(left) + cells + self.walls * (len(across) + 1)


class _Look(NamedTuple):
    """The text of one place, and of its upper and left edges where they have no wall."""

    stripes: list[str]
    corner: str
    above: str
    beside: str


class _Row(NamedTuple):
    """With an empty place after the last column; `pieces` has one before the first too."""

    looks: list[_Look]
    pieces: list[Hashable]


def grid(
    cells: Cells, spans: list[range], style: Style, left: Labels = (), top: Labels = ()
) -> Block:
    rows, across = spans
    margin = _margin(left)
    lines = [" " * margin + line for line in _top_lines(top, across, style)]
    drawn = _rows(cells, range(rows.start - 1, rows.stop + 1), across, style)
    for number, (above, row) in enumerate(pairwise(drawn), rows.start):
        if style.walls:
            lines.append(" " * margin + _wall_line(above, row, style))
        for stripe in range(style.height if number in rows else 0):
            labels = left[number] if 0 <= number < len(left) and stripe == style.height // 2 else ()
            lines.append(_left_labels(labels, margin, style) + _cell_line(row, stripe, style))
    return Block(lines, style.width(across, left))


def _rows(cells: Cells, numbers: range, across: range, style: Style) -> Iterator[_Row]:
    """A million cells may be of as many pieces, but have few looks. Each is made once."""
    colors, known = style.colors or {}, dict[Hashable, _Look]()

    def look(cell: Cell) -> _Look:
        key = kind(cell), colors.get(cell.piece)
        return known.get(key) or known.setdefault(key, _look(cell, style))

    gap = _Look([_padded(style.gap, style)] * style.height, " ", " " * style.cell_width, " ")
    nothing = _Look([""] * style.height, " ", "", " ")
    gaps = [nothing if column in style.slim else gap for column in across]
    for number in numbers:
        row = [cells.get((number, column)) for column in across]
        looks = [look(cell) if cell else gap for cell, gap in zip(row, gaps, strict=True)]
        yield _Row([*looks, nothing], [None, *[cell and cell.piece for cell in row], None])


def _look(cell: Cell, style: Style) -> _Look:
    """The seams are the room between two cells of one piece. A domino has a dotted line there."""
    is_dotted = style.dots and style.unicode and cell.piece is not None
    across, down = ("┈", "┊") if is_dotted else (" ", " ")
    seams = [" ", across * style.cell_width, down]
    if cell.piece is not None:
        seams = [_painted(seam, cell, style) for seam in seams]
    return _Look([face(cell, stripe, style) for stripe in range(style.height)], *seams)


def _margin(left: Labels) -> int:
    return max((sum(columns(cell_text(cell)) + 1 for cell in row) for row in left), default=0)


def _left_labels(labels: Sequence[Cell], margin: int, style: Style) -> str:
    texts = [_painted(cell_text(cell), cell, style) + " " for cell in labels]
    return " " * (margin - _margin([labels])) + "".join(texts)


def _top_lines(top: Labels, across: range, style: Style) -> list[str]:
    stacks = [top[column] if 0 <= column < len(top) else () for column in across]
    wall = " " * style.walls
    lines = []
    for depth in range(max(map(len, top), default=0), 0, -1):
        labels = [stack[-depth] if len(stack) >= depth else Cell() for stack in stacks]
        texts = [_painted(_padded(cell_text(cell), style), cell, style) for cell in labels]
        lines.append(wall + wall.join(texts) + wall)
    return lines


def _cell_line(row: _Row, stripe: int, style: Style) -> str:
    if not style.walls:
        return "".join([look.stripes[stripe] for look in row.looks])
    wall = _JOINTS[style.unicode][_DOWN]
    return "".join(
        (wall if west != here else look.beside) + look.stripes[stripe]
        for look, (west, here) in zip(row.looks, pairwise(row.pieces), strict=True)
    )


def _wall_line(above: _Row, row: _Row, style: Style) -> str:
    """The line between two rows."""
    joints = _JOINTS[style.unicode]
    wall = joints[_ACROSS] * style.cell_width
    line: list[str] = []
    places = zip(row.looks, pairwise(above.pieces), pairwise(row.pieces), strict=True)
    for look, (northwest, north), (west, here) in places:
        up, down, left, right = northwest != north, west != here, northwest != west, north != here
        walls = up + 2 * down + 4 * left + 8 * right
        line += joints[walls] if walls else look.corner, wall if right else look.above
    return "".join(line)


def face(cell: Cell, stripe: int, style: Style) -> str:
    """One line of a cell."""
    if cell.halves and not cell.marked and stripe == style.height // 2:
        return _halves(cell, style)
    if style.dots and cell.pips is not None:
        dot, dots = "●" if style.unicode else "o", pip_places(cell.pips)
        text = " ".join(dot if (stripe, column) in dots else " " for column in range(3))
    elif style.dots and stripe != 1:
        text = ""
    elif style.colors is not None and fill(cell, style.colors):
        text = "" if cell.text != text_on_color(cell) and cell.pips is None else cell_text(cell)
    elif cell.piece is None:
        # With neither colour nor outline, a cell with no text would look like a gap.
        dark = cell.color and ink(cell.color) == "#ffffff"
        text = cell_text(cell) or ("#" if dark else style.speck)
    else:
        text = cell_text(cell)
    text = text if style.unicode else text.replace("●", "@").replace("○", "O")
    if cell.marked:
        roomy = style.cell_width >= columns(text or " ") + 2
        text = f"[{text or ' '}]" if roomy else f"{text or ' '}*"
    return _painted(_padded(text, style), cell, style)


def _halves(cell: Cell, style: Style) -> str:
    """The lower, a backslash, and the upper."""
    lower, upper = (half if half.color else replace(half, color=cell.color) for half in cell.halves)
    spare = style.cell_width - columns(cell_text(cell))
    left = " " * (spare // 2) + cell_text(lower) + "\\"
    right = cell_text(upper) + " " * (spare - spare // 2)
    return _painted(left, lower, style) + _painted(right, upper, style)


def _padded(text: str, style: Style) -> str:
    spare = style.cell_width - columns(text)
    return " " * (spare // 2) + text + " " * (spare - spare // 2)


def _painted(text: str, cell: Cell, style: Style) -> str:
    if style.colors is None:
        return text
    color = fill(cell, style.colors)
    return colored(text, color and ink(color), color, cell.marked)


def lined(picture: Content, spans: list[range], style: Style) -> list[str]:
    """Where the lines only rule the grid, as Sudoku's do, the rows between them stand close."""
    # Places count half cells, so that cells have odd rows and columns, and corners even ones.
    joints, lines = defaultdict[Place, int](int), [*picture.borders, *picture.paths]
    for number, points in enumerate(lines):
        is_path = number >= len(picture.borders)
        places = [(2 * row + is_path, 2 * column + is_path) for row, column in points]
        for (y, x), end in pairwise(places):
            down, right = (end[0] > y) - (end[0] < y), (end[1] > x) - (end[1] < x)
            while (y, x) != end:
                joints[y, x] |= _WAYS.get((down, right), 0)
                y, x = y + down, x + right
                joints[y, x] |= _WAYS.get((-down, -right), 0)
    sides = {len(span) for span in spans}
    is_ruled = not picture.paths and all(len(it) == 2 and dist(*it) in sides for it in lines)
    rows, columns = (list(range(2 * span.start, 2 * span.stop + 1)) for span in spans)
    if is_ruled:
        ruled = [{2 * point[axis] for points in lines for point in points} for axis in (0, 1)]
        rows = [y for y in rows if y % 2 or y in ruled[0]]
        columns = [x for x in columns if x % 2 or x in ruled[1]]

    def text(y: int, x: int) -> str:
        joint, cell = joints[y, x], picture.cells.get((y // 2, x // 2))
        mark = "\\/X"[(joint >> 4) - 1] if joint >> 4 else _LINE_JOINTS[style.unicode][joint]
        if x % 2 == 0:
            return style.speck if y % 2 == joint == 0 and not is_ruled else mark
        if y % 2 and cell and (cell_text(cell) or cell.color or cell.marked or is_ruled):
            return face(cell, 0, style)
        left, right = (_LINE_JOINTS[style.unicode][joint & side] for side in (4, 8))
        return left * ((style.cell_width - 1) // 2) + mark + right * (style.cell_width // 2)

    return ["".join(text(y, x) for x in columns) for y in rows]
