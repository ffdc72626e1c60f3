"""From packings to an `.xmpuzzle` file."""

import gzip
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import dlx
from dlx import shapes
from dlx_plugins.polyform._burrtools.grids import GRIDS, MOST_VOXELS, Point

Cells = Collection[Point]
Colors = Mapping[Point, str | None]

_MOST_COLORS = 63
_SOLID = {shapes.SQUARE: shapes.CUBE, shapes.TRIANGLE: shapes.PRISM}


def written(puzzles: Sequence[dlx.Puzzle]) -> bytes:
    """A flat puzzle becomes a solid of one layer."""
    packings = [each.packing for each in puzzles if isinstance(each, shapes.PackingPuzzle)]
    for packing in packings:
        if lack := next(_lacks(packing), None):
            raise dlx.SpecError(f"BurrTools has no {lack}")
    if len({_solid(packing) for packing in packings}) > 1:
        raise dlx.SpecError("BurrTools has no file with two grids")
    writer = _Writer(packings)
    for puzzle, packing in zip(puzzles, packings, strict=True):
        writer.add(packing, puzzle.title)
    indent(writer.root)
    text = f'<?xml version="1.0"?>\n{tostring(writer.root, "unicode")}\n'
    return gzip.compress(text.encode(), mtime=0)


def _solid(packing: shapes.Packing) -> shapes.Lattice:
    return _SOLID.get(packing.lattice, packing.lattice)


def _lacks(packing: shapes.Packing) -> Iterator[str]:
    lattice = packing.lattice
    if all(grid.lattice != _solid(packing) for grid in GRIDS):
        yield f"{lattice.name} grid"
    if packing.placed:
        yield "pieces placed in advance"
    for piece in packing.pieces:
        if piece.cost:
            yield "costs, and no way to cover the most"
        if not piece.turns:
            yield f"piece that may not turn, as {piece.name}"
        # It turns a flat piece over, and never mirrors a solid one.
        if piece.flips != (lattice.dimensions == 2) and _is_handed(piece, packing):
            verb = "may be mirrored" if piece.flips else "may not be turned over"
            yield f"piece that {verb}, as {piece.name}"


def _is_handed(piece: shapes.Piece, packing: shapes.Packing) -> bool:
    """Whether its mirror image, with its colours if they matter, is another piece."""
    lattice, cells = packing.lattice, piece.on(packing.lattice).cells
    image = [*map(next(motion for motion in lattice.motions if motion.is_mirror), cells)]
    colors = [color or "any" for color in piece.colors] if packing.colors else []
    unflipped = shapes.Piece(piece.name, cells, flips=False, colors=colors)
    painted = dict(zip(image, colors, strict=False))
    mirrored = shapes.Packing(image, [unflipped], lattice=lattice, colors=painted)
    return not mirrored.check([(piece.name, image)])


class _Writer:
    def __init__(self, packings: Sequence[shapes.Packing]):
        self._grid = next(grid for grid in GRIDS if grid.lattice == _solid(packings[0]))
        used = {color for each in packings for color in each.colors.values()}
        used.update(c for each in packings for piece in each.pieces for c in piece.colors if c)
        if len(used) > _MOST_COLORS:
            raise dlx.SpecError(f"BurrTools has no more than {_MOST_COLORS} colours")
        self._palette = sorted(used)
        self.root = Element("puzzle", version="2")
        _add(self.root, "gridType", type=GRIDS.index(self._grid))
        colors = SubElement(self.root, "colors")
        for red, green, blue in (bytes.fromhex(color[1:]) for color in self._palette):
            _add(colors, "color", red=red, green=green, blue=blue)
        self._shapes, self._problems = (SubElement(self.root, t) for t in ("shapes", "problems"))
        SubElement(self.root, "comment")

    def add(self, packing: shapes.Packing, title: str) -> None:
        problem = _add(self._problems, "problem", name=title, state=0, maxHoles=packing.most_empty)
        listed = SubElement(problem, "shapes")
        for piece in packing.pieces:
            cells, (low, high) = piece.on(packing.lattice).cells, piece.copies
            high = max(low, len(packing.figure) // len(cells)) if high is None else high
            colors = dict(zip(cells, piece.colors, strict=False))
            copies = {"count": low} if low == high else {"min": low, "max": high}
            entry = _add(listed, "shape", id=self._voxel(piece.name, cells, (), colors), **copies)
            for group, count in piece.groups:
                _add(entry, "group", group=group, count=count)
        result = self._voxel("Result", packing.figure, packing.optional, packing.colors)
        _add(problem, "result", id=result)
        bitmap, number = SubElement(problem, "bitmap"), self._palette.index
        for own, under in sorted(packing.matches):
            if own in self._palette and under in self._palette:
                _add(bitmap, "pair", piece=number(own), result=number(under))

    def _voxel(self, name: str, cells: Cells, variable: Cells, colors: Colors) -> int:
        """Add a shape, and give its number."""

        def entry(cell: Point) -> str:
            number = self._palette.index(color) + 1 if (color := colors.get(cell)) else ""
            return f"{'+' if cell in variable else '#'}{number}"

        voxels = self._grid.voxels([(0, *cell)[-3:] for cell in cells])
        entries = dict(zip(voxels, map(entry, cells), strict=True))
        x, y, z = (max(values) + 1 for values in zip(*voxels, strict=True))
        if x * y * z > MOST_VOXELS:
            raise dlx.SpecError(f"the box of {name} is past the limit of {MOST_VOXELS:,} cells")
        voxel = _add(self._shapes, "voxel", x=x, y=y, z=z, name=name, type=0)
        voxel.text = "".join(entries.get(at[::-1], "_") for at in product(*map(range, (z, y, x))))
        return len(self._shapes) - 1


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    """Characters that XML cannot carry become spaces."""
    given = {key: str(value) for key, value in attributes.items() if value not in (None, "")}
    safe = {key: "".join(c if c.isprintable() else " " for c in it) for key, it in given.items()}
    return SubElement(parent, tag, safe)
