"""A picture as text for a terminal. This is on the start-up path: keep its imports light."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from math import prod
from typing import Any

from dlx._geometry.lattice import CUBE, PRISM, SPHERE, SQUARE, TRIANGLE
from dlx._geometry.lattice.plans import Frame, drift, plan_of, spot
from dlx._geometry.lattice.vectors import minus
from dlx.picture import _geometry as geometry
from dlx.picture._content import Cells, Content, Labels, kind
from dlx.picture._palette import Colors, cell_text, edge_letters, piece_colors, text_on_color
from dlx.picture._text import columns, one_line
from dlx.picture._textgrid import Block, Style, grid

_GUTTER = 3
_BAND, _THIN = 24, 20  # rows; times its cells, in the area that a figure spans


def render(picture: Content, *, color: bool, unicode: bool, width: int) -> str:
    """The picture in at most `width` columns where that can be done, with no final newline."""
    lines = [one_line(picture.title)] if picture.title else []
    spans = geometry.extent(picture)
    if bands := _bands(picture, spans):
        lines += (render(band, color=color, unicode=unicode, width=width) for band in bands)
    elif refusal := geometry.too_large(picture, spans):
        lines.append(refusal)
    elif picture.cells or picture.left or picture.top:
        lattice = geometry.lattice_in(picture)
        colors = piece_colors(picture.cells, lattice) if color else None
        draw = _solid if lattice.dimensions == 3 else _flat
        lines += [line.rstrip(" ") for line in draw(picture, spans, colors, unicode, width)]
        lines += _footnotes(picture, color)
    lines += map(one_line, picture.notes)
    steps = [render(step, color=color, unicode=unicode, width=width) for step in picture.steps]
    return "\n\n".join(filter(None, ["\n".join(lines), *steps]))


def _bands(picture: Content, spans: list[range]) -> list[Content]:
    """A long, thin figure whose rows slant would be nearly all margin, so it is cut across."""
    cells, lattice = picture.cells, geometry.lattice_in(picture)
    if lattice in (SQUARE, CUBE) or len(spans[-2]) <= _BAND:
        return []
    if prod(geometry.area(cells, spans, lattice)[2:]) < _THIN * len(cells) / prod(
        map(len, spans[:-2])
    ):
        return []
    bands = defaultdict[int, dict[Any, Any]](dict)
    for (*layer, row, column), cell in cells.items():
        bands[row // _BAND][*layer, row % _BAND, column] = cell
    titles = {band: f"From row {band * _BAND + 1:,}" for band in sorted(bands)}
    return [Content(bands[band], title=title, lattice=lattice) for band, title in titles.items()]


def _flat(
    picture: Content, spans: list[range], colors: Colors | None, unicode: bool, width: int
) -> list[str]:
    """The roomiest style that fits. Labels give way before the cells do."""
    cells, left, top = picture.cells, picture.left, picture.top
    if geometry.lattice_in(picture) != SQUARE or _have_edges(cells):
        [block] = _maps(picture, [(0, cells)], colors, unicode, width)
        return block.lines + ["(The labels are left out.)"] * bool(left or top)
    across = spans[1]
    styles = list(_styles(cells, colors, unicode))
    if picture.paths or picture.borders:
        from dlx.picture._textlines import lined

        room = max(style.cell_width for style in styles)
        room = max(room, 3) if (max(room, 3) + 1) * len(across) < width else room
        lines = lined(picture, spans, Style(colors, unicode, room))
        return lines + ["(The labels are left out.)"] * bool(left or top)
    label_width = max((columns(cell_text(cell)) for stack in top for cell in stack), default=0)
    labelled = [
        style._replace(cell_width=max(style.cell_width, label_width + bool(top)))
        for style in styles
    ]
    if not top and styles[0].dots:
        # Narrow gaps between the regions of a figure leave room for larger tiles.
        slim = frozenset(across) - {column for _, column in cells}
        labelled = [each for style in labelled for each in (style, style._replace(slim=slim))]
    style = _fitting(labelled, across, left, width)
    needed = style.width(across, left)
    if needed <= width or not (left or top):
        return grid(cells, spans, style, left, top).lines
    lines = grid(cells, spans, _fitting(styles, across, (), width), (), ()).lines
    return [*lines, f"(The labels are left out: they need {needed} columns.)"]


def _solid(
    picture: Content, spans: list[range], colors: Colors | None, unicode: bool, width: int
) -> list[str]:
    """A map of each layer from the bottom up, then the views from four sides."""
    cells, lattice, levels = picture.cells, geometry.lattice_in(picture), spans[0]
    views = geometry.side_views(cells, spans, lattice)
    widest = max((across for _, (_, across) in views), key=len)[:: 2 if lattice == SPHERE else 1]
    style = _fitting(list(_styles(cells, colors, unicode)), widest, (), width)
    layers, dotted = geometry.layers(cells), style._replace(gap=style.speck)
    if lattice == CUBE and not _have_edges(cells):
        blocks = [grid(layers[level], spans[1:], dotted, (), ()) for level in levels]
    elif lattice == SPHERE:
        blocks = _nested(layers, levels, Frame.around(cells, lattice), dotted)
    else:
        blocks = _maps(
            picture, [(level, layers[level]) for level in levels], colors, unicode, width
        )
    names = [geometry.layer_name(number, levels) for number in range(1, len(levels) + 1)]
    if lattice == SPHERE:
        sides = [_staggered(shown, face, style._replace(gap=" ")) for shown, face in views]
    else:
        sides = [grid(shown, face, style, (), ()) for shown, face in views]
    return [
        *_side_by_side(map(_captioned, names, blocks), width),
        "",
        *_side_by_side(map(_captioned, ("Front", "Right", "Back", "Left"), sides), width),
    ]


def _nested(layers: Mapping[int, Cells], levels: range, frame: Frame, style: Style) -> list[Block]:
    """Layers of balls. Those in the hollows are set in by half a cell."""
    blocks = []
    for level in levels:
        rows = list(frame.rows(SPHERE, level))
        if not rows or not rows[0]:
            blocks.append(Block([], 0))
            continue
        spans = [range(rows[0][0][axis], rows[-1][-1][axis] + 1) for axis in (1, 2)]
        lines, width = grid(layers[level], spans, style, (), ())
        indent = round(
            (spot(rows[0][0], SPHERE)[1] - frame.left) * (style.cell_width + style.walls)
        )
        blocks.append(Block([" " * indent + line for line in lines], indent + width))
    return blocks


def _staggered(cells: Cells, spans: list[range], style: Style) -> Block:
    """Balls from the side. Their columns count half steps."""
    rows, across = spans
    lines, half = [], (style.cell_width + style.walls) // 2
    for row in rows:
        filled = [column - across.start for column in across if (row, column) in cells]
        own: Cells = {(0, at // 2): cells[row, across.start + at] for at in filled}
        block = grid(own, [range(1), range((len(across) + 1) // 2)], style, (), ())
        indent = half * (min(filled, default=0) % 2)
        lines += [" " * indent + line + " " * (half - indent) for line in block.lines]
    return Block(lines, block.width + half)


def _maps(
    picture: Content,
    layers: Iterable[tuple[int, Cells]],
    colors: Colors | None,
    unicode: bool,
    width: int,
) -> list[Block]:
    """Of anything but plain squares, in the roomiest style that fits."""
    from dlx.picture import _textmap

    cells, lattice = picture.cells, geometry.lattice_in(picture)
    plan, frame = plan_of(lattice), Frame.around(cells, lattice)
    ways = list(_textmap.styles(cells, plan, colors, unicode, _need_walls(cells, colors)))
    style = next((each for each in ways if each.width(frame) <= width), ways[-1])
    letters, blocks = edge_letters(cells), []
    for level, layer in layers:
        own = Frame(*minus(frame, drift(lattice, level) * 2))
        blocks.append(_textmap.text_map(layer, own, plan, style, letters))
    return blocks


def _have_edges(cells: Cells) -> bool:
    return any(cell.edges for cell in cells.values())


def _footnotes(picture: Content, color: bool) -> Iterator[str]:
    if not color and (letters := edge_letters(picture.cells)):
        yield "Edges: " + ", ".join(f"{letter} {color}" for color, letter in letters.items())
    if picture.moves:
        from dlx._geometry.apart import Move

        for number, move in enumerate((Move(**each) for each in picture.moves), 1):
            pieces = ", ".join(one_line(str(piece)) for piece in move.pieces)
            yield f"{number}. {pieces}: {move.way(PRISM if picture.lattice in (PRISM, TRIANGLE) else CUBE)}{', and out' * move.frees}"


def _styles(cells: Cells, colors: Colors | None, unicode: bool) -> Iterator[Style]:
    """The ways to draw these cells, roomiest first."""
    kinds = {kind(cell): cell for cell in cells.values()}.values()
    text_width = max([1, *(columns(cell_text(cell)) for cell in kinds)])
    marked = any(cell.marked for cell in kinds)
    pips = any(cell.pips is not None for cell in kinds)
    walls = pips or _need_walls(cells, colors)
    plain = Style(colors, unicode, text_width + 1, walls)
    if colors is None and not walls and any(cell.piece is not None for cell in kinds):
        plain = plain._replace(gap=plain.speck)
    if pips:
        yield plain._replace(cell_width=max(7, text_width + 2), dots=True)
        if text_width <= 3 and not marked:
            yield plain._replace(cell_width=5, dots=True)
    if walls or marked or (colors is not None and all(map(text_on_color, kinds))):
        yield plain._replace(cell_width=text_width + 2)
    if marked or not walls:
        yield plain
    if not marked and (walls or text_width == 1):
        yield plain._replace(cell_width=text_width)


def _fitting(styles: list[Style], across: range, left: Labels, width: int) -> Style:
    """The first style that fits, or else the narrowest."""
    return next((style for style in styles if style.width(across, left) <= width), styles[-1])


def _need_walls(cells: Cells, colors: Colors | None) -> bool:
    """Where letters do not tell the pieces apart, or where colours cut across them."""
    if not _told_apart_by_text(cells):
        return True
    paints = {(cell.piece, cell.color) for cell in cells.values() if cell.piece is not None}
    return colors is not None and len(paints) > len(dict(paints))


def _told_apart_by_text(cells: Cells) -> bool:
    """Whether each piece has one text, and no other piece has it."""
    texts: dict[Hashable, str] = {}
    pieces: dict[str, Hashable] = {}
    return all(
        cell.text
        and texts.setdefault(cell.piece, cell.text) == cell.text
        and pieces.setdefault(cell.text, cell.piece) == cell.piece
        for cell in cells.values()
        if cell.piece is not None
    )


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
