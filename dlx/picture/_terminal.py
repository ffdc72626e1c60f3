"""A picture as text for a terminal. This is on the start-up path: keep its imports light."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from math import prod
from typing import Any

from dlx._geometry.lattice import CUBE, PRISM, SPHERE, SQUARE, TRIANGLE
from dlx._geometry.plans import Frame, drift, plan_of, spot
from dlx._geometry.vectors import minus
from dlx.picture._content import Cell, Cells, Content, Labels, columns, kind, one_line
from dlx.picture._geometry import Drawing, Layer
from dlx.picture._palette import cell_text, edge_letters, piece_colors, text_on_color
from dlx.picture._textgrid import Block, Style, grid

_GUTTER = 3
_BAND, _THIN = 24, 20  # rows; times its cells, in the area that a figure spans


def render(picture: Content, *, color: bool, unicode: bool, width: int) -> str:
    """The picture in at most `width` columns where that can be done, with no final newline."""
    lines = [one_line(picture.title)] if picture.title else []
    drawing = Drawing(picture)
    if bands := _bands(drawing):
        lines += (render(band, color=color, unicode=unicode, width=width) for band in bands)
    elif refusal := drawing.refusal():
        lines.append(refusal)
    elif picture.cells or picture.left or picture.top:
        writer = _Writer(drawing, color, unicode, width)
        drawn = writer.solid() if drawing.lattice.dimensions == 3 else writer.flat()
        lines += [line.rstrip(" ") for line in drawn]
        lines += _footnotes(picture, color)
    lines += map(one_line, picture.notes)
    steps = [render(step, color=color, unicode=unicode, width=width) for step in picture.steps]
    return "\n\n".join(filter(None, ["\n".join(lines), *steps]))


def _bands(drawing: Drawing) -> list[Content]:
    """A long, thin figure whose rows slant would be nearly all margin, so it is cut across."""
    cells, lattice, (*levels, rows, _) = drawing.cells, drawing.lattice, drawing.spans
    if lattice in (SQUARE, CUBE) or len(rows) <= _BAND:
        return []
    if prod(drawing.area[2:]) < _THIN * len(cells) / prod(map(len, levels)):
        return []
    bands = defaultdict[int, dict[Any, Any]](dict)
    for (*layer, row, column), cell in cells.items():
        bands[row // _BAND][*layer, row % _BAND, column] = cell
    titles = {band: f"From row {band * _BAND + 1:,}" for band in sorted(bands)}
    return [Content(bands[band], title=title, lattice=lattice) for band, title in titles.items()]


class _Writer:
    """Draws in the roomiest style that fits the width."""

    def __init__(self, drawing: Drawing, color: bool, unicode: bool, width: int):
        self._drawing, self._cells, self._lattice = drawing, drawing.cells, drawing.lattice
        self._colors = piece_colors(self._cells, self._lattice) if color else None
        self._unicode, self._width = unicode, width
        has_edges = any(cell.edges for cell in self._cells.values())
        self._is_plain_grid = self._lattice in (SQUARE, CUBE) and not has_edges

    def flat(self) -> list[str]:
        """Labels give way before the cells do."""
        picture, spans = self._drawing.picture, self._drawing.spans
        cells, left, top, across = picture.cells, picture.left, picture.top, spans[1]
        remark = ["(The labels are left out.)"] if left or top else []
        if not self._is_plain_grid:
            return self._maps([Layer("", 0, cells)])[0].lines + remark
        styles = list(self._styles())
        if picture.paths or picture.borders:
            from dlx.picture._textgrid import lined

            room = max(style.cell_width for style in styles)
            room = max(room, 3) if (max(room, 3) + 1) * len(across) < self._width else room
            return lined(picture, spans, Style(self._colors, self._unicode, room)) + remark
        least = max((columns(cell_text(cell)) + 1 for stack in top for cell in stack), default=0)
        labelled = [style._replace(cell_width=max(style.cell_width, least)) for style in styles]
        if not top and styles[0].dots:
            # Narrow gaps between the regions of a figure leave room for larger tiles.
            slim = frozenset(across) - {column for _, column in cells}
            labelled = [each for style in labelled for each in (style, style._replace(slim=slim))]
        style = self._fitting(labelled, across, left)
        needed = style.width(across, left)
        if needed <= self._width or not (left or top):
            return grid(cells, spans, style, left, top).lines
        lines = grid(cells, spans, self._fitting(styles, across)).lines
        return [*lines, f"(The labels are left out: they need {needed} columns.)"]

    def solid(self) -> list[str]:
        """A map of each layer from the bottom up, then the views from four sides."""
        layers, views = list(self._drawing.layers()), list(self._drawing.side_views())
        is_sphere = self._lattice == SPHERE
        widest = max((across for _, (_, across) in views), key=len)
        style = self._fitting(list(self._styles()), widest[::2] if is_sphere else widest)
        dotted = style._replace(gap=style.speck)
        if self._is_plain_grid:
            maps = [grid(layer.cells, self._drawing.spans[1:], dotted) for layer in layers]
        elif is_sphere:
            frame = Frame.around(self._cells, SPHERE)
            maps = [_nested(layer, frame, dotted) for layer in layers]
        else:
            maps = self._maps(layers)
        sides = [(_staggered if is_sphere else grid)(*view, style) for view in views]
        above = map(_captioned, (layer.name for layer in layers), maps)
        below = map(_captioned, ("Front", "Right", "Back", "Left"), sides)
        return [*_side_by_side(above, self._width), "", *_side_by_side(below, self._width)]

    def _maps(self, layers: list[Layer]) -> list[Block]:
        """Of anything but plain squares."""
        from dlx.picture._textmap import TextMap, styles

        cells, lattice = self._cells, self._lattice
        plan, frame = plan_of(lattice), Frame.around(cells, lattice)
        ways = list(styles(cells, plan, self._colors, self._unicode, self._needs_walls()))
        style = next((each for each in ways if each.width(frame) <= self._width), ways[-1])
        letters, blocks = edge_letters(cells), []
        for layer in layers:
            own = Frame(*minus(frame, drift(lattice, layer.level) * 2))
            blocks.append(TextMap(own, plan, style).draw(layer.cells, letters))
        return blocks

    def _styles(self) -> Iterator[Style]:
        """The ways to draw plain squares, roomiest first."""
        kinds = {kind(cell): cell for cell in self._cells.values()}.values()
        text_width = max([1, *(columns(cell_text(cell)) for cell in kinds)])
        marked = any(cell.marked for cell in kinds)
        pips = any(cell.pips is not None for cell in kinds)
        walls = pips or self._needs_walls()
        plain = Style(self._colors, self._unicode, text_width + 1, walls)
        if self._colors is None and not walls and any(cell.piece is not None for cell in kinds):
            plain = plain._replace(gap=plain.speck)
        if pips:
            yield plain._replace(cell_width=max(7, text_width + 2), dots=True)
            if text_width <= 3 and not marked:
                yield plain._replace(cell_width=5, dots=True)
        if walls or marked or (self._colors is not None and all(map(text_on_color, kinds))):
            yield plain._replace(cell_width=text_width + 2)
        if marked or not walls:
            yield plain
        if not marked and (walls or text_width == 1):
            yield plain._replace(cell_width=text_width)

    def _fitting(self, styles: list[Style], across: range, left: Labels = ()) -> Style:
        return next((it for it in styles if it.width(across, left) <= self._width), styles[-1])

    def _needs_walls(self) -> bool:
        """Where texts do not match the pieces one to one, or where colours cut across them."""
        firsts: dict[Hashable, Cell] = {}
        pieces: dict[str, Hashable] = {}
        for cell in (cell for cell in self._cells.values() if cell.piece is not None):
            first = firsts.setdefault(cell.piece, cell)
            is_named = cell.text == first.text != ""
            if not is_named or pieces.setdefault(cell.text, cell.piece) != cell.piece:
                return True
            if self._colors is not None and cell.color != first.color:
                return True
        return False


def _nested(layer: Layer, frame: Frame, style: Style) -> Block:
    """A layer of balls. Those in the hollows are set in by half a cell."""
    rows = list(frame.rows(SPHERE, layer.level))
    if not rows or not rows[0]:
        return Block([], 0)
    first, last = rows[0][0], rows[-1][-1]
    lines, width = grid(layer.cells, [range(first[axis], last[axis] + 1) for axis in (1, 2)], style)
    indent = round((spot(first, SPHERE)[1] - frame.left) * (style.cell_width + style.walls))
    return Block([" " * indent + line for line in lines], indent + width)


def _staggered(cells: Cells, spans: list[range], style: Style) -> Block:
    """Balls from the side. Their columns count half steps."""
    rows, across = spans
    lines, half = [], (style.cell_width + style.walls) // 2
    for row in rows:
        filled = [column - across.start for column in across if (row, column) in cells]
        own: Cells = {(0, at // 2): cells[row, across.start + at] for at in filled}
        block = grid(own, [range(1), range((len(across) + 1) // 2)], style._replace(gap=" "))
        indent = half * (min(filled, default=0) % 2)
        lines += [" " * indent + line + " " * (half - indent) for line in block.lines]
    return Block(lines, block.width + half)


def _footnotes(picture: Content, color: bool) -> Iterator[str]:
    if not color and (letters := edge_letters(picture.cells)):
        yield "Edges: " + ", ".join(f"{letter} {color}" for color, letter in letters.items())
    if picture.moves:
        from dlx._geometry.apart import Move

        lattice = PRISM if picture.lattice in (PRISM, TRIANGLE) else CUBE
        for number, move in enumerate((Move(**each) for each in picture.moves), 1):
            pieces = ", ".join(one_line(str(piece)) for piece in move.pieces)
            yield f"{number}. {pieces}: {move.way(lattice)}{', and out' if move.frees else ''}"


def _captioned(caption: str, block: Block) -> Block:
    width = max(block.width, len(caption))
    padding = " " * (width - block.width)
    return Block([caption.ljust(width), *(line + padding for line in block.lines)], width)


def _side_by_side(blocks: Iterable[Block], width: int) -> list[str]:
    """In as many bands as the width calls for."""
    bands: list[list[Block]] = []
    room = 0
    for block in blocks:
        if block.width > room:
            bands.append([])
            room = width
        bands[-1].append(block)
        room -= block.width + _GUTTER
    lines: list[str] = []
    for band in bands:
        height = max(len(block.lines) for block in band)
        padded = (own + [" " * wide] * (height - len(own)) for own, wide in band)
        lines += map((" " * _GUTTER).join, zip(*padded, strict=True))
        lines.append("")
    return lines[:-1]
