"""From a polyform spec to a packing."""

from collections.abc import Sequence
from dataclasses import replace

import dlx
from dlx import shapes
from dlx_plugins.polyform import _settings
from dlx_plugins.polyform._sections import PIECE_SETTINGS, Section, read_box, sections_of
from dlx_plugins.polyform._synonyms import usual

MAX_PIECE_CELLS = 100_000

Point = tuple[int, ...]
Cells = Sequence[Point]
Placed = list[tuple[Section, Cells]]

_ASKEW = "this drawing is half a cell off the figure"
_LINE_UP = "begin its rows as the figure's begin, or as dlx prints a figure of that size"


class Reader:
    def __init__(self, spec: dlx.Spec, grids: _settings.Grids):
        self._spec, self._sections = spec, sections_of(spec.body)
        self._copies = _settings.read_copies(spec.get("copies", "1"), spec.line_of("copies"))
        sets, line = spec.get("pieces", ""), spec.line_of("pieces")
        self._named = _settings.named_pieces(sets, line, self._copies)
        self._grid = _settings.read_grid(spec, grids, self._named)
        self._names = [piece.name for piece in self._named]
        self._names += [section.name for section in self._of_kind("piece")]
        is_pointed = self._grid in (shapes.TRIANGLE, shapes.PRISM)
        self._palette = _settings.read_colors(spec, self._names + ["v"] * is_pointed)
        # A drawing of squares or cubes shows by itself which of the two it is.
        self._drawn_grid = None if self._grid in (shapes.SQUARE, shapes.CUBE) else self._grid
        self._figure, self._drawing = self._read_figure()

    def packing(self) -> shapes.Packing:
        spec, figure, drawing = self._spec, self._figure, self._drawing
        colors = _settings.take_colors(drawing, self._palette) if drawing else {}
        pieces = self._pieces()
        is_solid = shapes.CUBE in (figure.lattice, *(piece.lattice for piece in pieces))
        lattice = self._grid or (shapes.CUBE if is_solid else shapes.SQUARE)
        cells, placed = self._lettered(pieces, lattice)
        if lattice != figure.lattice:  # solid pieces, in a figure of one layer
            cells = [(0, *cell) for cell in cells]
            colors = {(0, *cell): color for cell, color in colors.items()}
        inside = frozenset(cells)
        optional = self._optional(inside, lattice)
        placed += [(each, self._marked(each, inside, lattice)) for each in self._of_kind("placed")]
        _require_possible(placed, pieces, lattice, colors)
        if self._palette and not (colors and any(piece.colors for piece in pieces)):
            cause = "colours limit nothing unless both the figure and a piece have them"
            spec.warn(cause, spec.line_of("colors"))
        return shapes.Packing(
            inside,
            _settings.with_costs(spec, pieces),
            optional=optional,
            placed=[(section.name, at) for section, at in placed],
            lattice=lattice,
            colors=colors,
            box=read_box(spec, self._of_kind("opening"), inside, lattice),
        )

    def _of_kind(self, kind: str) -> list[Section]:
        return [section for section in self._sections if section.kind == kind]

    def _read_figure(self) -> tuple[dlx.Figure, dlx.Figure | None]:
        """The figure, and its drawing. A lettered one may go with a size, as a solution does."""
        spec, drawn = self._spec, self._of_kind("figure")
        marks = [*self._names, *self._palette]
        drawing = drawn[0].cells(spec, self._drawn_grid, marks) if drawn else None
        sized = _settings.sized_figure(spec, self._grid)
        if len(drawn) + bool(sized and not (drawing and drawing.names)) > 1:
            raise dlx.SpecError("the figure is given twice", drawn[-1].line, mend="keep one")
        if drawing and self._grid and drawing.lattice != self._grid:
            drawing = drawn[0].cells(spec, self._grid, marks)
        if not (figure := sized or drawing):
            raise dlx.SpecError("the figure is missing", mend="add a line `box: 6x10`, or draw it")
        if sized and drawing:
            self._require_agreement(sized, drawing)
        return figure, drawing

    def _require_agreement(self, sized: dlx.Figure, drawing: dlx.Figure) -> None:
        key = "box" if "box" in self._spec else "figure"
        if not drawing.lines_up_with(sized):
            raise dlx.SpecError(_ASKEW, self._of_kind("figure")[0].line, mend=_LINE_UP)
        if self._drawn_grid is None and drawing.size != sized.size:
            size = "x".join(map(str, drawing.size))
            cause = f"the {key} disagrees with the drawing, which is {size}"
        elif not set(sized).issuperset(drawing):
            cause = f"the drawing reaches outside the {key}"
        else:
            return
        raise dlx.SpecError(cause, self._spec.line_of(key), mend="keep one of the two")

    def _lettered(
        self, pieces: list[shapes.Piece], lattice: shapes.Lattice
    ) -> tuple[Cells, Placed]:
        """The figure's cells, and the pieces that its letters place."""
        figure, drawing = self._figure, self._drawing
        if drawing is None or (drawing is figure and not drawing.names):
            return figure, []
        line = self._of_kind("figure")[0].line
        if drawing.names and drawing.lattice != lattice:
            raise dlx.SpecError("solid pieces cannot be placed in a flat drawing", line)
        cells, laid = shapes.lettered(self._spec, drawing, pieces, is_box=drawing is not figure)
        if drawing is not figure and len(drawing.names) < len(drawing) < len(figure):
            raise dlx.SpecError("the drawing has holes, but the box has none", line)
        placed: Placed = [(Section("placed", name, line), at) for name, at in laid]
        return cells if drawing is figure else figure, placed

    def _marked(self, section: Section, inside: frozenset[Point], lattice: shapes.Lattice) -> Cells:
        cells = section.cells(self._spec, lattice)
        if not cells.lines_up_with(self._figure):
            raise dlx.SpecError(_ASKEW, section.line, mend=_LINE_UP)
        if not inside.issuperset(cells):
            mend = "draw it where it lies, from the figure's first row and column"
            raise dlx.SpecError("this drawing reaches outside the figure", section.line, mend=mend)
        return cells

    def _optional(self, inside: frozenset[Point], lattice: shapes.Lattice) -> frozenset[Point]:
        spec = self._spec
        drawn = [self._marked(each, inside, lattice) for each in self._of_kind("optional")]
        unasked = "all" if _settings.covers_most(spec) and not drawn else "none"
        if (spare := usual("optional", spec.get("optional", unasked))) not in ("all", "none"):
            mend = "to choose cells, draw them in a section [optional]"
            raise dlx.SpecError("optional must be all or none", spec.line_of("optional"), mend=mend)
        return inside if spare == "all" else frozenset[Point]().union(*drawn)

    def _pieces(self) -> list[shapes.Piece]:
        flips = self._spec.flag("flips", self._figure.lattice.dimensions == 2)
        turns = self._spec.flag("turns", True)
        pieces = {p.name: replace(p, flips=flips and p.flips, turns=turns) for p in self._named}
        for piece in self._named:
            self._require_fit(piece, self._spec.line_of("pieces"))
        cells = 0
        for section in self._of_kind("piece"):
            if section.name in pieces:
                cause = f"there is already a piece called {section.name!r}"
                raise dlx.SpecError(cause, section.line, mend="give this one another name")
            piece = pieces[section.name] = self._own_piece(section, flips, turns)
            self._require_fit(piece, section.line)
            if (cells := cells + len(piece.cells)) > MAX_PIECE_CELLS:
                cause = f"the pieces are past the limit of {MAX_PIECE_CELLS:,} cells in all"
                raise dlx.SpecError(cause, section.line)
        if not pieces:
            mend = "add a line such as `pieces: pentominoes`, or a section [piece NAME]"
            raise dlx.SpecError("there are no pieces", mend=mend)
        return list(pieces.values())

    def _require_fit(self, piece: shapes.Piece, line: int | None) -> None:
        if self._grid is not None:
            try:
                piece.on(self._grid)
            except ValueError:
                cause = f"the piece {piece.name} cannot lie on the {self._grid.name} grid"
                raise dlx.SpecError(cause, line, mend="choose other pieces, or a `grid:`") from None

    def _own_piece(self, section: Section, flips: bool, turns: bool) -> shapes.Piece:
        settings, _ = self._spec.section(section.lines, "cells", *PIECE_SETTINGS)
        copies = self._copies
        if "copies" in settings:
            copies = _settings.read_copies(settings.get("copies"), settings.line_of("copies"))
        drawing = section.cells(self._spec, self._drawn_grid, self._palette)
        colors = _settings.take_colors(drawing, self._palette)
        return shapes.Piece(
            section.name,
            list(drawing),
            copies,
            settings.flag("flips", flips),
            _settings.read_cost(settings.get("cost", "0"), settings.line_of("cost")),
            turns=settings.flag("turns", turns),
            colors=[*map(colors.get, drawing)] if colors else (),
            lattice=drawing.lattice,
        )


def _require_possible(
    placed: Placed, pieces: list[shapes.Piece], lattice: shapes.Lattice, colors: dict[Point, str]
) -> None:
    """`Packing` would refuse these too, but it knows no lines."""

    def can_lie(piece: shapes.Piece, cells: Cells, colors: dict[Point, str]) -> bool:
        alone = replace(piece, copies=(1, 1))
        return shapes.Packing(cells, [alone], lattice=lattice, colors=colors).check([(name, cells)])

    by_name, taken = {piece.name: piece for piece in pieces}, set[Point]()
    left = {piece.name: piece.copies[1] for piece in pieces}
    for section, cells in placed:
        name = section.name
        if name not in by_name:
            mend = f"choose from {' '.join(list(by_name)[:40])}"
            raise dlx.SpecError(f"there is no piece called {name!r}", section.line, mend=mend)
        piece = by_name[name]
        if not can_lie(piece, cells, {}):
            limit = "" if piece.flips else ", which may not be flipped"
            limit = limit if piece.turns else ", which may not turn"
            raise dlx.SpecError(f"this is not the shape of {name!r}{limit}", section.line)
        if colors and not can_lie(piece, cells, {at: colors[at] for at in cells if at in colors}):
            raise dlx.SpecError(f"the colours of {name!r} do not match here", section.line)
        if not taken.isdisjoint(cells):
            raise dlx.SpecError("this piece overlaps one that is placed above", section.line)
        taken.update(cells)
        if (copies := left[name]) is not None:
            if not copies:
                raise dlx.SpecError(f"no copy of {name!r} is left to place", section.line)
            left[name] = copies - 1
