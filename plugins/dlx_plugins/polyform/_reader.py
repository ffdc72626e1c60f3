"""From a polyform spec to a packing."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

import dlx
from dlx import shapes
from dlx_plugins.polyform._sets import Copies, named_pieces, read_copies

MAX_CELLS, MAX_PIECE_CELLS = 1_000_000, 100_000

Cells = Sequence[tuple[int, ...]]

_HEADING = re.compile(r"\[\s*(?:(figure|optional)|(piece|placed)\s+(\S{1,20}?))\s*\][\s,;]*", re.I)
_SETTING = re.compile(r"([^\W\d_]+)\s*[:=]\s*(.*?)(\s#\s.*)?[\s,;]*")
_YES_OR_NO = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


@dataclass
class _Section:
    kind: str
    name: str
    line: int
    settings: dict[str, dlx.Line] = field(default_factory=dict)
    rows: list[dlx.Line] = field(default_factory=list)


def read_packing(spec: dlx.Spec) -> shapes.Packing:
    sections = _sections(spec.body)
    figure = _figure(spec, [section for section in sections if section.kind == "figure"])
    pieces = _pieces(spec, sections, figure_is_flat=len(figure[0]) == 2)
    is_flat = all(len(cells[0]) == 2 for cells in (figure, *(piece.cells for piece in pieces)))
    if not is_flat:
        figure = [(0, *cell)[-3:] for cell in figure]
    inside = frozenset(figure)

    def marked(section: _Section) -> Cells:
        cells = spec.figure(section.rows) if is_flat else spec.solid(section.rows)
        if not inside.issuperset(cells):
            mend = "draw it where it lies, from the figure's first row and column"
            raise dlx.SpecError("this drawing reaches outside the figure", section.line, mend=mend)
        return cells

    optional = {cell for each in sections if each.kind == "optional" for cell in marked(each)}
    if (spare := spec.get("optional", "none").lower()) not in ("all", "none"):
        mend = "to choose cells, draw them in a section [optional]"
        raise dlx.SpecError("optional must be all or none", spec.line_of("optional"), mend=mend)
    placed = [(section, marked(section)) for section in sections if section.kind == "placed"]
    _require_possible(placed, pieces)
    return shapes.Packing(
        inside,
        pieces,
        optional=inside if spare == "all" else optional,
        placed=[(section.name, cells) for section, cells in placed],
    )


def _sections(body: Sequence[dlx.Line]) -> list[_Section]:
    sections: list[_Section] = []
    for line in body:
        if line.text.startswith("["):
            if not (match := _HEADING.fullmatch(line.text)):
                mend = "use [piece NAME], [placed NAME], [optional] or [figure]"
                raise dlx.SpecError(f"unknown section {line.text[:40]!r}", line.number, mend=mend)
            sections.append(_Section((match[1] or match[2]).lower(), match[3] or "", line.number))
            continue
        sections = sections or [_Section("figure", "", line.number)]
        section = sections[-1]
        if match := _SETTING.fullmatch(" ".join(line.text[:200].split())):
            key = match[1].lower()
            if section.kind != "piece" or key not in {"copies", "flips"} - section.settings.keys():
                mend = "a [piece] takes one `copies` and one `flips`; the rest go at the top"
                raise dlx.SpecError(f"{key[:40]!r} cannot be set here", line.number, mend=mend)
            section.settings[key] = dlx.Line(line.number, match[2])
        elif line.text or section.rows:
            section.rows.append(line)
    for section in sections:
        if not section.rows:
            raise dlx.SpecError("this section has no drawing", section.line, mend="add one below")
    return sections


def _figure(spec: dlx.Spec, drawn: list[_Section]) -> Cells:
    if len(drawn) + ("box" in spec) > 1:
        raise dlx.SpecError("the figure is given twice", drawn[-1].line, mend="keep one")
    if drawn:
        return _drawing(spec, drawn[0])
    if "box" not in spec:
        raise dlx.SpecError("the figure is missing", mend="add a line `box: 6x10`, or draw it")
    sides = spec.size("box", 2, 3)
    if math.prod(sides) > MAX_CELLS:
        cause = f"the box is larger than the limit of {MAX_CELLS:,} cells"
        raise dlx.SpecError(cause, spec.line_of("box"))
    return list(product(*map(range, sides)))


def _drawing(spec: dlx.Spec, section: _Section) -> Cells:
    """Flat if it has one layer, or if blank lines merely part its rows."""
    cells = spec.solid(section.rows)
    if cells.size[0] == 1:
        return [cell[1:] for cell in cells]
    if cells.size[1] == 1 and not any("/" in row.text for row in section.rows):
        return [cell[::2] for cell in cells]
    return cells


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
    if setting := section.settings.get("copies"):
        copies = read_copies(setting.text, setting.number)
    if setting := section.settings.get("flips"):
        if setting.text.lower() not in _YES_OR_NO:
            cause = f"flips must be yes or no, not {setting.text[:40]!r}"
            raise dlx.SpecError(cause, setting.number)
        flips = _YES_OR_NO[setting.text.lower()]
    return shapes.Piece(section.name, _drawing(spec, section), copies, flips)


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
