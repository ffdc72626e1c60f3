"""Puzzles on paper: several to a page, in little ink, with their answers on later pages."""

from collections.abc import Iterator, Sequence
from math import ceil, sqrt

from dlx.picture import _geometry as geometry
from dlx.picture._content import Content
from dlx.picture._flat import flat
from dlx.picture._layout import layer_maps, paragraphs, usual_unit
from dlx.picture._palette import BLANK, Colors
from dlx.picture._scene import PAPER, Scene, scaled, stacked, tiled
from dlx.picture._solid import Sight, View

_MARGIN, _GAP = 48, 30
_PLACED = "#dfe2e6"
_SMALLEST, _LARGEST = 0.68, 1.5  # scales: of puzzles that share a page, and of any
_ANSWERS = 0.5  # times that, since nobody writes in them


def pages(
    blanks: Sequence[Content], answers: Sequence[Content], size: tuple[int, int], most: int | None
) -> list[Scene]:
    puzzles = _pages([*map(_panel, blanks)], size, most or 6, 0 if most else _SMALLEST, _LARGEST)
    small = _pages([*map(_panel, answers)], size, 12, _ANSWERS * _SMALLEST, _ANSWERS * _LARGEST)
    return [*puzzles, *small]


def _pages(
    panels: list[Scene], size: tuple[int, int], most: int, smallest: float, largest: float
) -> Iterator[Scene]:
    """Each takes as many panels as stay large enough, in the columns that suit them best."""
    width, height = (side - 2 * _MARGIN + _GAP for side in size)
    while panels:
        for count in range(min(most, len(panels)), 0, -1):
            wide, high = (
                max(sides)
                for sides in zip(*((p.width, p.height) for p in panels[:count]), strict=True)
            )
            scale, columns = max(
                (min((width / n - _GAP) / wide, (height / ceil(count / n) - _GAP) / high), n)
                for n in range(1, count + 1)
            )
            if scale >= smallest:
                break
        scale, page = min(scale, largest), Scene(*size)
        for index, panel in enumerate(panels[:count]):
            row, column = divmod(index, columns)
            left = (column + 0.5) * width / columns - (wide * scale + _GAP) / 2
            top = row * min(height / ceil(count / columns), high * scale + 2 * _GAP)
            page.children.append(((_MARGIN + left, _MARGIN + top), scaled(panel, scale, BLANK)))
        panels = panels[count:]
        yield page


def _panel(picture: Content) -> Scene:
    """Loose pieces are as large as they are in the tray, so that they can be cut out."""
    is_solid = geometry.lattice_in(picture).dimensions == 3
    unit = 26 if is_solid else min(usual_unit(picture, geometry.extent(picture), False), 42)
    drawing = _drawing(picture, unit, is_whole=True)
    loose = [
        stacked([paragraphs([step.title], 14), _drawing(step, unit, is_whole=False)], 2)
        for step in picture.steps
    ]
    area = sum((each.width + 16) * (each.height + 16) for each in loose)
    pieces = tiled(
        sorted(loose, key=lambda it: it.height), max(drawing.width, 1.5 * sqrt(area)), 16, False
    )
    return stacked(
        [paragraphs([picture.title], 20), drawing, paragraphs(picture.notes, 15), pieces], 10
    )


def _drawing(picture: Content, unit: float, is_whole: bool) -> Scene:
    """A solid has its layers too, unless it is a piece that one view shows in full."""
    cells, spans, lattice = picture.cells, geometry.extent(picture), geometry.lattice_in(picture)
    if refusal := geometry.too_large(picture, spans):
        return paragraphs([refusal], 15)
    pieces = {cell.piece for cell in cells.values()}
    colors: Colors = dict.fromkeys(pieces - {None}, _PLACED if None in pieces else PAPER)
    if lattice.dimensions == 2:
        return flat(cells, geometry.area(cells, spans, lattice), lattice, colors, unit, picture)
    sights = [Sight(cells, View(lattice, corner)) for corner in range(1 if is_whole else 4)]
    sight = max(sights, key=lambda it: it.share_shown(pieces))
    scenes = [sight.scene(sight.view.frame([*cells, *picture.box]), colors, unit, picture.box)]
    if is_whole or sight.share_shown(pieces) < 1:
        scenes += layer_maps(picture, spans, colors, unit)
    return tiled(scenes, 640, 16, False)
