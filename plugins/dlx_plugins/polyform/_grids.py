"""The settings `grid:`, and `box:` or `figure:`, which give a figure by its size."""

import re
from collections.abc import Mapping, Sequence

import dlx
from dlx import shapes
from dlx_plugins.polyform._synonyms import usual

Grids = Mapping[str, shapes.Lattice]


def read_grid(spec: dlx.Spec, grids: Grids, named: Sequence[shapes.Piece]) -> shapes.Lattice | None:
    """As set, or else that of the named pieces. None leaves squares or cubes to the drawings."""
    if "grid" not in spec:
        own = (piece.lattice for piece in named)
        return next((each for each in own if each not in (shapes.SQUARE, shapes.CUBE)), None)
    word = spec.get("grid").lower()
    for name, grid in grids.items():
        if word in (name, f"{name}s") or usual("grid", word) == name:
            return grid
    mend = f"choose from {', '.join(grids)}"
    raise dlx.SpecError(f"there is no grid called {word[:40]!r}", spec.line_of("grid"), mend=mend)


def sized_figure(spec: dlx.Spec, grid: shapes.Lattice | None) -> dlx.Figure | None:
    if "box" in spec and "figure" in spec:
        raise dlx.SpecError("the figure is given twice", spec.line_of("figure"), mend="keep one")
    if "box" in spec:
        name, sides = "box", spec.size("box", 2, 3)
    elif "figure" in spec:
        name, sides = _named_figure(spec)
    else:
        return None
    is_solid = len(sides) == 3 or name == "pyramid"
    grid = grid or (shapes.CUBE if is_solid else shapes.SQUARE)
    try:
        cells = shapes.figure(name, sides, grid)
    except ValueError as error:
        raise dlx.SpecError(str(error), spec.line_of("box") or spec.line_of("figure")) from None
    size = tuple(max(values) + 1 for values in zip(*cells, strict=True)) if name != "box" else sides
    return dlx.Figure(cells, (1, 1, *size)[-grid.dimensions :], grid)


def _named_figure(spec: dlx.Spec) -> tuple[str, tuple[int, ...]]:
    name, _, sides = re.sub(r"\s+", " ", spec.get("figure").lower()).partition(" ")
    try:
        return usual("figure", name), dlx.Spec(f"size: {sides}").size("size", 1, 2, 3, 4)
    except dlx.SpecError:
        cause = "figure must be a name and its sides, such as `hexagon 3` or `parallelogram 4x9`"
        raise dlx.SpecError(cause, spec.line_of("figure")) from None
