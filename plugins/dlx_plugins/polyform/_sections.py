"""The sections of a polyform spec, and the cells that each draws or lists."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import product

import dlx
from dlx import shapes
from dlx_plugins.polyform._synonyms import usual

PIECE_SETTINGS = ("copies", "flips", "turns", "cost")

_MOST_PLACES = 4_000_000
_HEADING = re.compile(r"\[\s*([^\W\d_]+)(?:\s+(\S{1,20}?))?\s*\][\s,;]*")
_NUMBER = r"[-+]?[0-9]{1,18}(?![0-9])"
_CELL = re.compile(
    rf"(?:[(\[]\s*({_NUMBER}(?:[\s,;]+{_NUMBER})+)\s*[)\]]|({_NUMBER}(?:,{_NUMBER})+))([^\W\d_]?)"
)

Point = tuple[int, ...]

_SIDES = ("bottom", "top", "back", "front", "left", "right")


@dataclass
class Section:
    kind: str
    name: str
    line: int
    lines: list[dlx.Line] = field(default_factory=list)

    def cells(
        self, spec: dlx.Spec, grid: shapes.Lattice | None, names: Collection[str] = ()
    ) -> dlx.Figure:
        """Without a grid they are squares, or cubes if they have layers."""
        settings, rows = spec.section(self.lines, "cells", *PIECE_SETTINGS * (self.kind == "piece"))
        if "cells" in settings:
            rows = [dlx.Line(settings.line_of("cells") or self.line, settings.get("cells")), *rows]
        if not any(row.text for row in rows):
            raise dlx.SpecError("this section has no drawing", self.line, mend="add one below")
        if "cells" in settings or rows[0].text.startswith("("):
            return _listed(rows, grid, names)
        if grid is not None:
            return spec.figure(rows, names=names, lattice=grid)
        cells = spec.solid(rows, names=names)
        if cells.size[0] == 1:
            return cells.without(0)
        # Blank lines may merely part rows. A slash or a heading makes layers of single rows.
        is_double_spaced = not any(mark in row.text for row in rows for mark in "/:(")
        return cells.without(1) if cells.size[1] == 1 and is_double_spaced else cells


def sections_of(body: Sequence[dlx.Line]) -> list[Section]:
    sections: list[Section] = []
    for line in body:
        if line.text.startswith("["):
            match = _HEADING.fullmatch(line.text)
            word, name = match.groups("") if match else ("", "")
            kind = usual("named-section" if name else "section", word)
            if kind not in (("piece", "placed") if name else ("optional", "opening", "figure")):
                mend = "use [piece NAME], [placed NAME], [optional], [opening] or [figure]"
                raise dlx.SpecError(f"unknown section {line.text[:40]!r}", line.number, mend=mend)
            sections.append(Section(kind, name, line.number))
        else:
            sections = sections or [Section("figure", "", line.number)]
            sections[-1].lines.append(line)
    return sections


def _listed(
    rows: list[dlx.Line], grid: shapes.Lattice | None, names: Collection[str]
) -> dlx.Figure:
    """Coordinates, each perhaps with a letter after it. On a solid grid, two mean layer 0."""
    found: dict[tuple[int, ...], dlx.Line] = {}
    sizes = {2, grid.dimensions if grid else 3}
    for number, text in rows:
        text = text.replace("−", "-")
        if stray := _CELL.sub("", text).strip(" \t\xa0,;[]"):
            mend = "list cells as (row, column) or (layer, row, column), or else draw them"
            raise dlx.SpecError(f"{stray[:40]!r} is not a cell", number, mend=mend)
        for bracketed, bare, letter in _CELL.findall(text):
            cell = tuple(map(int, re.findall(_NUMBER, bracketed or bare)))
            if len(cell) not in sizes:
                expected = " or ".join(map(str, sorted(sizes)))
                raise dlx.SpecError(f"the cell {cell} needs {expected} coordinates", number)
            if cell in found:
                raise dlx.SpecError(f"the cell {cell} is listed twice", number, mend="keep one")
            if letter and letter not in names:
                raise dlx.SpecError(f"{letter} is no colour", number, mend="list it in `colors:`")
            found[cell], sizes = dlx.Line(number, letter), {len(cell)}
    if not found:
        raise dlx.SpecError("no cell is listed", rows[0].number, mend="write `cells: (0,0) (0,1)`")
    if grid is not None:
        found = {(0, *cell)[-grid.dimensions :]: name for cell, name in found.items()}
    size = tuple(max(values) - min(values) + 1 for values in zip(*found, strict=True))
    if math.prod(size) > _MOST_PLACES:
        cause = f"the cells spread over more than the limit of {_MOST_PLACES:,} places"
        raise dlx.SpecError(cause, rows[0].number)
    figure = dlx.Figure(found, size, grid)
    figure.names = {cell: name for cell, name in found.items() if name.text}
    return figure


def read_box(
    spec: dlx.Spec, drawn: Sequence[Section], figure: Collection[Point], lattice: shapes.Lattice
) -> set[Point]:
    """The walls: all around the figure, but for the ways out through the open sides."""
    words, line = re.findall(r"[^\s,;]+", spec.get("opening", "").lower()), spec.line_of("opening")
    if not words and not drawn:
        return set()
    if lattice != shapes.CUBE:
        raise dlx.SpecError("only a figure of cubes can have an opening", line or drawn[0].line)
    spans = [range(min(values) - 1, max(values) + 2) for values in zip(*figure, strict=True)]
    ways = []
    for word in words:
        if (side := usual("opening", word)) not in _SIDES:
            raise dlx.SpecError(f"{word[:40]!r} is no side", line, mend=f"use {', '.join(_SIDES)}")
        ways += [(cell, *divmod(_SIDES.index(side), 2)) for cell in figure]
    tops = {cell[1:]: cell for cell in sorted(figure)}
    for section in drawn:
        if not tops.keys() >= set(lid := section.cells(spec, shapes.SQUARE)):
            mend = "draw it from above, from the figure's first row and column"
            raise dlx.SpecError("the opening reaches outside the figure", section.line, mend=mend)
        ways += [(tops[place], 0, 1) for place in lid]
    walls = set(product(*spans)).difference(figure)
    for cell, axis, is_rising in ways:
        beyond = (at for at in spans[axis] if (at > cell[axis]) == is_rising)
        walls.difference_update((*cell[:axis], at, *cell[axis + 1 :]) for at in beyond)
    return walls
