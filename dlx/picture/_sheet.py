"""Pictures laid out on a page, within the caps. What is left out is said on the page."""

from collections.abc import Sequence
from dataclasses import replace
from math import hypot, inf, sqrt
from textwrap import wrap

from dlx._geometry.lattice.plans import plan_of
from dlx._geometry.lattice.vectors import plus
from dlx.picture import _geometry as geometry
from dlx.picture._assembly import Assembler, Step
from dlx.picture._content import Cells, Content
from dlx.picture._flat import enlargement, flat
from dlx.picture._palette import BLANK, Colors, fill, mixed, piece_colors
from dlx.picture._scene import (
    FAINT,
    INK,
    PAPER,
    Fill,
    Scene,
    Stroke,
    line,
    padded,
    rectangle,
    stacked,
    tiled,
)
from dlx.picture._solid import CORNERS, Sight, View
from dlx.picture._text import one_line

MAX_STEPS = 100
"""Of one picture. It caps the steps of assembly and the layer maps too."""
MAX_LINES = 200
"""Of one title, or of one picture's notes."""
MAX_CELLS = 150_000
"""Of one file, with labels and lines of notes. The drawing that crosses this line is the last."""
MAX_AREA = 16_000_000
"""Of the drawings on one page, in pixels, so that a PNG of it can still be read."""

_WIDTH, _GAP, _LINE_LENGTH = 1000, 28, 110
_SHOWN_ENOUGH = 0.6
_VIEW_WIDTH = 228


def page(pictures: Sequence[Content], total: int, is_open: bool) -> Scene:
    """One picture in full, or several, the first of `total`, as a gallery."""
    sheet = Sheet(MAX_AREA)
    if len(pictures) == 1:
        return padded(sheet.picture(pictures[0], pictures[0].title), 24)
    # A title that all share is written once.
    shared = len({picture.title for picture in pictures}) == 1
    panels = []
    for number, picture in enumerate(pictures, 1):
        if sheet.full:
            break
        title = str(number) if shared or not picture.title else f"{number}. {picture.title}"
        panels.append(sheet.picture(picture, title, small=True))
    sections = [
        _text([pictures[0].title] if shared else [], 20),
        _remark(left_out(len(panels), total, "pictures")),
        _remark("There may be more solutions." * is_open),
        _spread(panels, 1.3 * _WIDTH),
    ]
    return padded(stacked(sections, 14), 24)


def left_out(drawn: int, total: int, things: str) -> str:
    if drawn == total:
        return ""
    return f"Showing {drawn:,} of {total:,} {things}; the rest are left out."


class Sheet:
    """Lays out the drawings of one file, and counts them against the caps."""

    def __init__(self, area: float = inf):
        self.assembler = Assembler()
        self._cells_left = MAX_CELLS
        self._area_left = area

    @property
    def full(self) -> bool:
        return self._cells_left <= 0 or self._area_left <= 0

    def count(self, picture: Content) -> None:
        labels = sum(map(len, [*picture.left, *picture.top]))
        self._cells_left -= 1 + len(picture.cells) + labels + min(len(picture.notes), MAX_LINES)

    def picture(self, picture: Content, title: str = "", *, small: bool = False) -> Scene:
        """Title, drawing, notes and steps."""
        gap = 4 if small else 14
        notes = _text(picture.notes, 13 if small else 15)
        heading = _text([title], 14 if small else 20)
        self.count(picture)
        body = stacked([heading, self._drawing(picture, small), notes], gap)
        self._area_left -= _area(body)
        steps = []
        for step in picture.steps[:MAX_STEPS]:
            if not self.full:
                steps.append(self.picture(step, step.title, small=True))
        remark = _remark(left_out(len(steps), len(picture.steps), "steps"))
        return stacked([body, remark, _spread(steps, _WIDTH / 2 if small else _WIDTH)], gap)

    def _drawing(self, picture: Content, small: bool) -> Scene:
        cells, spans, lattice = (
            picture.cells,
            geometry.extent(picture),
            geometry.lattice_in(picture),
        )
        if refusal := geometry.too_large(picture, spans):
            return _remark(refusal)
        colors = piece_colors(cells, lattice)
        if lattice.dimensions == 2:
            area, unit = geometry.area(cells, spans, lattice), usual_unit(picture, spans, small)
            return flat(cells, area, lattice, colors, unit, picture.left, picture.top)
        layers = layer_maps(picture, spans, colors, 18 if small else 26)
        remark = _remark(left_out(len(layers), len(spans[0]), "layers"))
        maps = stacked([remark, _spread(layers, 300 if small else _WIDTH, 14 if small else 20)])
        views = [View(lattice, corner) for corner in range(0, len(CORNERS), 2 if small else 1)]
        frames = [view.frame(cells) for view in views]
        unit = 18 if small else _unit_for(frames, 40)
        scenes = [
            Sight(cells, view).scene(frame, colors, unit)
            for view, frame in zip(views, frames, strict=True)
        ]
        if small:
            return stacked([tiled(scenes, _WIDTH, 12), maps], 8)
        corners = list(map(_captioned, scenes, CORNERS))
        pitch = max(view.width for view in corners) + _GAP
        width = pitch * (4 if 4 * pitch <= 1.3 * _WIDTH else 2)
        assembly = self._assembly(picture, views, colors)
        return stacked([tiled(corners, width, _GAP), maps, assembly], _GAP)

    def _assembly(self, picture: Content, views: list[View], colors: Colors) -> Scene:
        """Each step shows what moves in colour, from the first corner that shows it well."""
        steps, failure = self.assembler.assembly(picture)
        if not steps:
            return _remark(failure)
        built = []
        for step in steps[:MAX_STEPS]:
            if not self.full:
                self._cells_left -= len(picture.cells)
                built.append(_after(step, picture.cells, colors))
        frames = [view.frame(set(picture.cells).union(*built)) for view in views]
        unit, scenes = _unit_for(frames, 24), []
        for number, (step, cells) in enumerate(zip(steps, built, strict=False), 1):
            sights = [Sight(cells, view) for view in views]
            shares = [min(sight.share_shown(step.pieces), _SHOWN_ENOUGH) for sight in sights]
            corner = shares.index(max(shares))
            scene = sights[corner].scene(frames[corner], colors, unit)
            captions = [f"{number}. {step.names[:30]}" if step.names else str(number), step.way]
            captions += [f"seen from the {CORNERS[corner].lower()}"] * bool(corner)
            scene = _with_arrow(scene, views[corner].seen(step.by))
            scenes.append(_captioned(scene, *filter(None, captions)))
        remark = _remark(left_out(len(scenes), len(steps), "steps of assembly"))
        return stacked([line("Assembly", 16), remark, _spread(scenes, 1.1 * _WIDTH, 14)], 8)


def usual_unit(picture: Content, spans: list[range], small: bool) -> float:
    has_clues = max(map(len, spans)) >= 10 and picture.left and picture.top
    is_divided = any(cell.edges or cell.halves for cell in picture.cells.values())
    return (28 if has_clues else 56 if is_divided else 42) * (0.6 if small else 1)


def layer_maps(picture: Content, spans: list[range], colors: Colors, unit: float) -> list[Scene]:
    lattice, layers = geometry.lattice_in(picture), geometry.layers(picture.cells)
    whole, plan = geometry.area(picture.cells, spans, lattice), plan_of(lattice)
    scale = min(unit * enlargement(plan), 600 / max(whole.height, whole.width))
    # A floor under every map shows how the layers line up.
    floor = Fill([rectangle(0, 0, whole.width * scale, whole.height * scale)], BLANK)
    maps = []
    for number, level in enumerate(spans[0][:MAX_STEPS], 1):
        area = geometry.layer_area(whole, lattice, level)
        scene = flat(layers[level], area, plan, colors, scale / enlargement(plan))
        scene.shapes.append(floor)
        maps.append(_captioned(scene, geometry.layer_name(number, spans[0])))
    return maps


def _after(step: Step, cells: Cells, colors: Colors) -> Cells:
    """The pieces on hand: those that have moved as they are, the others pale and unlettered."""
    pale = {
        cell: replace(cell, text="", color=mixed(fill(cell, colors) or BLANK, PAPER, 0.78))
        for cell in set(cells.values())
        if cell.piece not in step.pieces
    }
    return {
        plus(place, step.offsets[cell.piece]): pale.get(cell, cell)
        for place, cell in cells.items()
        if cell.piece in step.offsets
    }


def _with_arrow(scene: Scene, way: Sequence[float]) -> Scene:
    """To the left of the scene, which gets the same margin if there is no way to point."""
    arrow = Scene(30, 30)
    if (length := hypot(*way[:2])) > 0.01:
        along, middle = complex(*way[:2]) / length, complex(15, 15)
        tail, tip, *barbs = (middle + along * each for each in (-13, 13, 5 + 5j, 5 - 5j))
        lines = [[(end.real, end.imag), (tip.real, tip.imag)] for end in (tail, *barbs)]
        arrow.shapes.append(Stroke(lines, INK, 2))
    return Scene(scene.width + 30, scene.height, [], [((0, 0), arrow), ((30, 0), scene)])


def _unit_for(frames: Sequence[Sequence[float]], largest: float) -> float:
    """The cell size that makes every view about as wide, but no cell too small to read."""
    return max(largest / 2, min(largest, _VIEW_WIDTH / max(width for _, _, width, _ in frames)))


def _spread(scenes: list[Scene], width: float, gap: float = _GAP) -> Scene:
    """Scenes tiled at this width, or wider where the page would grow long and thin."""
    return tiled(scenes, max(width, 1.2 * sqrt(sum(map(_area, scenes)))), gap)


def _area(scene: Scene) -> float:
    return (scene.width + _GAP) * (scene.height + _GAP)


def _captioned(scene: Scene, *captions: str) -> Scene:
    lines = stacked([line(text, 12, FAINT, centred=True) for text in captions], centred=True)
    return stacked([scene, lines], 4, centred=True)


def _remark(text: str) -> Scene:
    return line(text, color=FAINT) if text else Scene(0, 0)


def _text(paragraphs: Sequence[str], size: float) -> Scene:
    if not any(paragraphs):
        return Scene(0, 0)
    lines = [row for text in paragraphs for row in wrap(one_line(text), _LINE_LENGTH) or [""]]
    shown = [line(text, size, INK) for text in lines[:MAX_LINES]]
    return stacked([*shown, _remark(left_out(len(shown), len(lines), "lines"))])
