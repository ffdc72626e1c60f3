"""Puzzles on paper: several to a page, in little ink, with their answers on later pages."""

from collections.abc import Iterator, Sequence
from math import ceil, sqrt

from dlx.picture._content import Content
from dlx.picture._flat import flat
from dlx.picture._geometry import Drawing
from dlx.picture._layout import layer_maps, paragraphs, usual_unit
from dlx.picture._palette import BLANK, Colors
from dlx.picture._scene import PAPER, Fill, Scene, stacked, tiled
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
            wide = max(panel.width for panel in panels[:count])
            high = max(panel.height for panel in panels[:count])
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
            shapes = [
                it._replace(color=PAPER) if isinstance(it, Fill) and it.color == BLANK else it
                for it in panel.placed(scale)
            ]
            page.children.append(((_MARGIN + left, _MARGIN + top), Scene(0, 0, shapes)))
        panels = panels[count:]
        yield page


def _panel(picture: Content) -> Scene:
    """Loose pieces are as large as they are in the tray, so that they can be cut out."""
    drawing = Drawing(picture)
    unit = 26 if drawing.lattice.dimensions == 3 else min(usual_unit(drawing, False), 42)
    tray = _scene(drawing, unit, is_whole=True)
    loose = [
        stacked([paragraphs([step.title], 14), _scene(Drawing(step), unit, is_whole=False)], 2)
        for step in picture.steps
    ]
    loose.sort(key=lambda each: each.height)
    area = sum((each.width + 16) * (each.height + 16) for each in loose)
    pieces = tiled(loose, max(tray.width, 1.5 * sqrt(area)), 16, is_even=False)
    title, notes = paragraphs([picture.title], 20), paragraphs(picture.notes, 15)
    return stacked([title, tray, notes, pieces], 10)


def _scene(drawing: Drawing, unit: float, is_whole: bool) -> Scene:
    """A solid has its layers too, unless it is a piece that one view shows in full."""
    picture, cells, lattice = drawing.picture, drawing.cells, drawing.lattice
    if refusal := drawing.refusal():
        return paragraphs([refusal], 15)
    pieces = {cell.piece for cell in cells.values()}
    colors: Colors = dict.fromkeys(pieces - {None}, _PLACED if None in pieces else PAPER)
    if lattice.dimensions == 2:
        return flat(cells, drawing.area, lattice, colors, unit, picture)
    sights = [Sight(cells, View(lattice, corner)) for corner in range(1 if is_whole else 4)]
    sight = max(sights, key=lambda it: it.share_shown(pieces))
    scenes = [sight.scene(sight.view.frame([*cells, *picture.box]), colors, unit, picture.box)]
    if is_whole or sight.share_shown(pieces) < 1:
        scenes += layer_maps(drawing, colors, unit)
    return tiled(scenes, 640, 16, is_even=False)
