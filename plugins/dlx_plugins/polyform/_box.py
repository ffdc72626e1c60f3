"""The setting `opening:` and the section [opening], which put the figure in a box."""

import re
from collections.abc import Collection, Sequence
from itertools import product

import dlx
from dlx import shapes
from dlx_plugins.polyform._sections import Section
from dlx_plugins.polyform._synonyms import usual

Point = tuple[int, ...]

_SIDES = ("bottom", "top", "back", "front", "left", "right")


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
