"""A flat map with lines through its cells or along their sides, as text.

Its places count half cells, so that cells have odd rows and columns, and corners even ones.
"""

from collections import defaultdict
from itertools import pairwise
from math import dist

from dlx.picture._content import Content, Place
from dlx.picture._palette import cell_text
from dlx.picture._textgrid import Style, face

_WAYS = {(-1, 0): 1, (1, 0): 2, (0, -1): 4, (0, 1): 8, (1, 1): 16, (1, -1): 32}
_JOINTS = {True: " ┃┃┃━┛┓┫━┗┏┣━┻┳╋", False: " |||-+++-+++-+++"}


def lined(picture: Content, spans: list[range], style: Style) -> list[str]:
    """Where the lines only rule the grid, as Sudoku's do, the rows between them stand close."""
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
        mark = "\\/X"[(joint >> 4) - 1] if joint >> 4 else _JOINTS[style.unicode][joint]
        if x % 2 == 0:
            return style.speck if y % 2 == joint == 0 and not is_ruled else mark
        if y % 2 and cell and (cell_text(cell) or cell.color or cell.marked or is_ruled):
            return face(cell, 0, style)
        left, right = (_JOINTS[style.unicode][joint & side] for side in (4, 8))
        return left * ((style.cell_width - 1) // 2) + mark + right * (style.cell_width // 2)

    return ["".join(text(y, x) for x in columns) for y in rows]
