"""From a polyform spec to a packing."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

import dlx
from dlx import shapes
from dlx_plugins.polyform._costs import covers_most, read_cost, with_costs
from dlx_plugins.polyform._sets import Copies, named_pieces, read_copies

MAX_CELLS, MAX_PIECE_CELLS = 1_000_000, 100_000

Cells = Sequence[tuple[int, ...]]

_HEADING = re.compile(r"\[\s*([^\W\d_]+)(?:\s+(\S{1,20}?))?\s*\][\s,;]*")
_UNNAMED = {
    "figure": "figure",
    "optional": "optional",
    "фигура": "figure",
    "необязательные": "optional",
}
_NAMED = {
    **dict.fromkeys(("piece", "деталь", "фигура", "фигурка"), "piece"),
    **dict.fromkeys(("placed", "поставлена", "размещена"), "placed"),
}
_PIECE_SETTINGS = ("copies", "flips", "cost")
_OPTIONAL = {"all": True, "все": True, "none": False, "нет": False}


@dataclass
class _Section:
    kind: str
    name: str
    line: int
    lines: list[dlx.Line] = field(default_factory=list)

    def rows(self, spec: dlx.Spec) -> list[dlx.Line]:
        keys = _PIECE_SETTINGS if self.kind == "piece" else ()
        if not (rows := spec.section(self.lines, *keys)[1]):
            raise dlx.SpecError("this section has no drawing", self.line, mend="add one below")
        return rows


def read_packing(spec: dlx.Spec) -> shapes.Packing:
    sections = _sections(spec.body)
    figure, pieces, placed = _board(spec, sections)
    is_flat = _are_flat(figure, pieces)
    if not is_flat:
        figure = [(0, *cell)[-3:] for cell in figure]
    inside = frozenset(figure)

    def marked(section: _Section) -> Cells:
        rows = section.rows(spec)
        cells = spec.figure(rows) if is_flat else spec.solid(rows)
        if not inside.issuperset(cells):
            mend = "draw it where it lies, from the figure's first row and column"
            raise dlx.SpecError("this drawing reaches outside the figure", section.line, mend=mend)
        return cells

    optional = {cell for each in sections if each.kind == "optional" for cell in marked(each)}
    unasked = "all" if covers_most(spec) and not optional else "none"
    if (spare := spec.get("optional", unasked).lower()) not in _OPTIONAL:
        mend = "to choose cells, draw them in a section [optional]"
        raise dlx.SpecError("optional must be all or none", spec.line_of("optional"), mend=mend)
    placed += [(section, marked(section)) for section in sections if section.kind == "placed"]
    _require_possible(placed, pieces)
    return shapes.Packing(
        inside,
        with_costs(spec, pieces),
        optional=inside if _OPTIONAL[spare] else optional,
        placed=[(section.name, cells) for section, cells in placed],
    )


def _board(
    spec: dlx.Spec, sections: list[_Section]
) -> tuple[Cells, list[shapes.Piece], list[tuple[_Section, Cells]]]:
    """The figure, the pieces, and those that the figure's letters place."""
    drawn = [section for section in sections if section.kind == "figure"]
    # The figure may bear the pieces' names, and whether they flip depends on the figure.
    pieces = _pieces(spec, sections, figure_is_flat=True)
    drawing = _drawing(spec, drawn[0], [piece.name for piece in pieces]) if drawn else None
    figure = _figure(spec, drawn, drawing)
    if len(figure[0]) == 3:
        pieces = _pieces(spec, sections, figure_is_flat=False)
    if not drawing or not drawing.names:
        return figure, pieces, []
    if len(drawing.size) == 2 and not _are_flat(figure, pieces):
        raise dlx.SpecError("solid pieces cannot be placed in a flat drawing", drawn[0].line)
    cells, lettered = shapes.lettered(spec, drawing, pieces, is_box="box" in spec)
    if len(cells) < len(figure):
        raise dlx.SpecError("the drawing has holes, but the box has none", drawn[0].line)
    placed = [(_Section("placed", name, drawn[0].line), at) for name, at in lettered]
    return cells, pieces, placed


def _are_flat(figure: Cells, pieces: list[shapes.Piece]) -> bool:
    return all(len(cells[0]) == 2 for cells in (figure, *(piece.cells for piece in pieces)))


def _sections(body: Sequence[dlx.Line]) -> list[_Section]:
    sections: list[_Section] = []
    for line in body:
        if line.text.startswith("["):
            match = _HEADING.fullmatch(line.text)
            kind = match and (_NAMED if match[2] else _UNNAMED).get(match[1].lower())
            if not match or not kind:
                mend = "use [piece NAME], [placed NAME], [optional] or [figure]"
                raise dlx.SpecError(f"unknown section {line.text[:40]!r}", line.number, mend=mend)
            sections.append(_Section(kind, match[2] or "", line.number))
        else:
            sections = sections or [_Section("figure", "", line.number)]
            sections[-1].lines.append(line)
    return sections


def _figure(spec: dlx.Spec, drawn: list[_Section], drawing: dlx.Figure | None) -> Cells:
    """A lettered drawing may go with a box of its size, as a printed solution does."""
    is_laid_in_box = drawing and drawing.names and "box" in spec
    if len(drawn) + ("box" in spec and not is_laid_in_box) > 1:
        raise dlx.SpecError("the figure is given twice", drawn[-1].line, mend="keep one")
    if drawing and not is_laid_in_box:
        return drawing
    if "box" not in spec:
        raise dlx.SpecError("the figure is missing", mend="add a line `box: 6x10`, or draw it")
    sides = spec.size("box", 2, 3)
    if math.prod(sides) > MAX_CELLS:
        cause = f"the box is larger than the limit of {MAX_CELLS:,} cells"
        raise dlx.SpecError(cause, spec.line_of("box"))
    if drawing and drawing.size != sides:
        cause = f"the box disagrees with the drawing, which is {'x'.join(map(str, drawing.size))}"
        raise dlx.SpecError(cause, spec.line_of("box"), mend="keep one of the two")
    return list(product(*map(range, sides)))


def _drawing(spec: dlx.Spec, section: _Section, names: Sequence[str] = ()) -> dlx.Figure:
    """Flat if it has one layer, or if blank lines merely part its rows."""
    rows = section.rows(spec)
    cells = spec.solid(rows, names=names)
    if cells.size[0] == 1:
        return cells.without(0)
    # A slash or a heading makes layers of single rows.
    is_double_spaced = not any(mark in row.text for row in rows for mark in "/:(")
    return cells.without(1) if cells.size[1] == 1 and is_double_spaced else cells


def _pieces(spec: dlx.Spec, sections: list[_Section], figure_is_flat: bool) -> list[shapes.Piece]:
    copies = read_copies(spec.get("copies", "1"), spec.line_of("copies"))
    flips = spec.flag("flips", figure_is_flat)
    named = named_pieces(spec.get("pieces", ""), spec.line_of("pieces"), copies, flips)
    pieces, cells = {piece.name: piece for piece in named}, 0
    for section in sections:
        if section.kind == "piece":
            if section.name in pieces:
                cause = f"there is already a piece called {section.name!r}"
                raise dlx.SpecError(cause, section.line, mend="give this one another name")
            piece = pieces[section.name] = _own_piece(spec, section, copies, flips)
            if (cells := cells + len(piece.cells)) > MAX_PIECE_CELLS:
                cause = f"the pieces are past the limit of {MAX_PIECE_CELLS:,} cells in all"
                raise dlx.SpecError(cause, section.line)
    if not pieces:
        mend = "add a line such as `pieces: pentominoes`, or a section [piece NAME]"
        raise dlx.SpecError("there are no pieces", mend=mend)
    return list(pieces.values())


def _own_piece(spec: dlx.Spec, section: _Section, copies: Copies, flips: bool) -> shapes.Piece:
    settings, _ = spec.section(section.lines, *_PIECE_SETTINGS)
    if "copies" in settings:
        copies = read_copies(settings.get("copies"), settings.line_of("copies"))
    cells = list(_drawing(spec, section))
    cost = read_cost(settings.get("cost", "0"), settings.line_of("cost"))
    return shapes.Piece(section.name, cells, copies, settings.flag("flips", flips), cost)


def _require_possible(placed: list[tuple[_Section, Cells]], pieces: list[shapes.Piece]) -> None:
    """`Packing` would refuse these too, but it knows no lines."""
    by_name, taken = {piece.name: piece for piece in pieces}, set[tuple[int, ...]]()
    left = {piece.name: piece.copies[1] for piece in pieces}
    for section, cells in placed:
        name = section.name
        if name not in by_name:
            mend = f"choose from {' '.join(list(by_name)[:40])}"
            raise dlx.SpecError(f"there is no piece called {name!r}", section.line, mend=mend)
        piece = by_name[name]
        if tuple(sorted(cells)) not in shapes.placements(piece.cells, cells, flips=piece.flips):
            mirror = "" if piece.flips else ", which may not be flipped"
            raise dlx.SpecError(f"this is not the shape of {name!r}{mirror}", section.line)
        if not taken.isdisjoint(cells):
            raise dlx.SpecError("this piece overlaps one that is placed above", section.line)
        taken.update(cells)
        if (copies := left[name]) is not None:
            if not copies:
                raise dlx.SpecError(f"no copy of {name!r} is left to place", section.line)
            left[name] = copies - 1
