"""Pictures laid out on a page, within the caps. What is left out is said on the page."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from math import hypot, inf, sqrt
from textwrap import wrap

from dlx._geometry.apart import BOX
from dlx._geometry.plans import drift, plan_of
from dlx._geometry.vectors import plus
from dlx.picture import _scene
from dlx.picture._assembly import Assembler, Step
from dlx.picture._content import Cells, Content, Place, one_line
from dlx.picture._flat import enlargement, flat
from dlx.picture._geometry import Drawing
from dlx.picture._palette import BLANK, Colors, fill, mixed, piece_colors
from dlx.picture._scene import FAINT, INK, PAPER, Fill, Scene, Stroke, line, padded, stacked, tiled
from dlx.picture._solid import CORNERS, Sight, View, with_patches

MAX_STEPS = 100
"""Of one picture. It caps the steps of assembly and the layer maps too."""
MAX_LINES = 200  # of one title, or of one picture's notes
MAX_CELLS = 150_000
"""Of one file, with labels and lines of notes. The drawing that crosses this line is the last."""
MAX_AREA = 16_000_000
"""Of the drawings on one page, in pixels, so that a PNG of it can still be read."""

_WIDTH, _GAP, _LINE_LENGTH = 1000, 28, 110
_SHOWN_ENOUGH, _HIDDEN, _MOST_CLEAR = 0.6, 0.25, 3
_VIEW_WIDTH, _FLOOR = 228, "#eceef1"


def page(pictures: Sequence[Content], total: int, is_open: bool) -> Scene:
    """One picture in full, or several, the first of `total`, as a gallery."""
    layout = Layout(MAX_AREA)
    if len(pictures) == 1:
        return padded(layout.picture(pictures[0], pictures[0].title), 24)
    # A title that all share is written once.
    shared = len({picture.title for picture in pictures}) == 1
    panels = []
    for number, picture in enumerate(pictures, 1):
        if layout.full:
            break
        title = str(number) if shared or not picture.title else f"{number}. {picture.title}"
        panels.append(layout.picture(picture, title, small=True))
    sections = [
        paragraphs([pictures[0].title] if shared else [], 20),
        _scene.remark(left_out(len(panels), total, "pictures")),
        _scene.remark("There may be more solutions." * is_open),
        _spread(panels, 1.3 * _WIDTH),
    ]
    return padded(stacked(sections, 14), 24)


def left_out(drawn: int, total: int, things: str) -> str:
    if drawn == total:
        return ""
    return f"Showing {drawn:,} of {total:,} {things}; the rest are left out."


class Layout:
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
        notes = paragraphs(picture.notes, 13 if small else 15)
        heading = paragraphs([title], 14 if small else 20)
        self.count(picture)
        body = stacked([heading, self._drawing(picture, small), notes], gap)
        self._area_left -= _area(body)
        steps = []
        for step in picture.steps[:MAX_STEPS]:
            if not self.full:
                steps.append(self.picture(step, step.title, small=True))
        remark = _scene.remark(left_out(len(steps), len(picture.steps), "steps"))
        return stacked([body, remark, _spread(steps, _WIDTH / 2 if small else _WIDTH)], gap)

    def _drawing(self, picture: Content, small: bool) -> Scene:
        drawing = Drawing(picture)
        cells, lattice = drawing.cells, drawing.lattice
        if refusal := drawing.refusal():
            return _scene.remark(refusal)
        colors = piece_colors(cells, lattice)
        if lattice.dimensions == 2:
            return flat(cells, drawing.area, lattice, colors, usual_unit(drawing, small), picture)
        layers = layer_maps(drawing, colors, 18 if small else 26)
        remark = _scene.remark(left_out(len(layers), len(drawing.spans[0]), "layers"))
        maps = stacked([remark, _spread(layers, 300 if small else _WIDTH, 14 if small else 20)])
        views = [View(lattice, corner) for corner in range(0, len(CORNERS), 2 if small else 1)]
        frames = {view: view.frame([*cells, *picture.box]) for view in views}
        unit = 18 if small else _unit_for(frames, 40)
        cells = with_patches(cells, lattice)
        scenes = [Sight(cells, it).scene(frames[it], colors, unit, picture.box) for it in views]
        if small:
            return stacked([tiled(scenes, _WIDTH, 12), maps], 8)
        corners = list(map(_captioned, scenes, CORNERS))
        pitch = max(view.width for view in corners) + _GAP
        width = pitch * (4 if 4 * pitch <= 1.3 * _WIDTH else 2)
        assembly = self._assembly(picture, cells, views, colors)
        return stacked([tiled(corners, width, _GAP), maps, assembly], _GAP)

    def _assembly(self, picture: Content, cells: Cells, views: list[View], colors: Colors) -> Scene:
        """Each step shows what moves in colour, from the first corner that shows it well."""
        steps, failure = self.assembler.assembly(picture)[:2]
        if not steps:
            return _scene.remark(failure)
        built = []
        for step in steps[:MAX_STEPS]:
            if not self.full:
                self._cells_left -= len(cells)
                built.append(_after(step, cells, colors))
        frames = {view: view.frame(set(cells).union(picture.box, *built)) for view in views}
        unit, scenes = _unit_for(frames, 24), []
        for number, (step, on_hand) in enumerate(zip(steps, built, strict=False), 1):
            sight, clear = _best_sight(on_hand, step.pieces, views)
            corner, clear = sight.view.corner, clear + [*picture.box] * (BOX in step.offsets)
            scene = sight.scene(frames[sight.view], colors, unit, clear)
            captions = [f"{number}. {step.names[:30]}" if step.names else str(number), step.way]
            captions += wrap(step.remark, 24)
            captions += [f"seen from the {CORNERS[corner].lower()}"] * bool(corner)
            scene = _with_arrow(scene, sight.view.seen(step.by))
            scenes.append(_captioned(scene, *filter(None, captions)))
        remark = _scene.remark(left_out(len(scenes), len(steps), "steps of assembly"))
        sections = [line("Assembly", 16), _scene.remark(failure), remark]
        return stacked([*sections, _spread(scenes, 1.1 * _WIDTH, 14)], 8)


def _best_sight(
    cells: Cells, moving: Sequence[Hashable], views: list[View]
) -> tuple[Sight, list[Place]]:
    """And the places that must be see-through: the largest pieces, while they hide what moves."""
    sizes = Counter(cell.piece for cell in cells.values() if cell.piece not in moving)
    shown = cells
    for largest, _ in [*sizes.most_common(_MOST_CLEAR), (None, 0)]:
        sights = [Sight(shown, view) for view in views]
        shares = [min(sight.share_shown(moving), _SHOWN_ENOUGH) for sight in sights]
        is_box = 2 * sizes[largest] > len(cells)
        if max(shares) >= (_SHOWN_ENOUGH if is_box else _HIDDEN) or largest is None:
            break
        shown = {place: cell for place, cell in shown.items() if cell.piece != largest}
    return sights[shares.index(max(shares))], [place for place in cells if place not in shown]


def usual_unit(drawing: Drawing, small: bool) -> float:
    has_clues = max(map(len, drawing.spans)) >= 10 and drawing.picture.left and drawing.picture.top
    is_divided = any(cell.edges or cell.halves or cell.corner for cell in drawing.cells.values())
    return (28 if has_clues else 56 if is_divided else 42) * (0.6 if small else 1)


def layer_maps(drawing: Drawing, colors: Colors, unit: float) -> list[Scene]:
    whole, plan = drawing.area, plan_of(drawing.lattice)
    scale = min(unit * enlargement(plan), 600 / max(whole.height, whole.width))
    # A floor under every map shows how the layers line up.
    floor = Fill([_scene.rectangle(0, 0, whole.width * scale, whole.height * scale)], _FLOOR)
    maps = []
    for name, level, cells in islice(drawing.layers(), MAX_STEPS):
        down, right = drift(drawing.lattice, level)
        area = whole._replace(top=whole.top - down, left=whole.left - right)
        scene = flat(cells, area, plan, colors, scale / enlargement(plan))
        scene.shapes.append(floor)
        maps.append(_captioned(scene, name))
    return maps


def _after(step: Step, cells: Cells, colors: Colors) -> Cells:
    """The pieces on hand: those that have moved as they are, the others pale and unlettered."""
    pale = {}
    for cell in set(cells.values()):
        if cell.piece not in step.pieces:
            color = mixed(fill(cell, colors) or BLANK, PAPER, 0.78)
            pale[cell] = replace(cell, text="", circle=None, color=color)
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


def _unit_for(frames: Mapping[View, Sequence[float]], largest: float) -> float:
    """The cell size that makes every view about as wide, but no cell too small to read."""
    widest = max(width for _, _, width, _ in frames.values())
    return max(largest / 2, min(largest, _VIEW_WIDTH / widest))


def _spread(scenes: list[Scene], width: float, gap: float = _GAP) -> Scene:
    """Scenes tiled at this width, or wider where the page would grow long and thin."""
    return tiled(scenes, max(width, 1.2 * sqrt(sum(map(_area, scenes)))), gap)


def _area(scene: Scene) -> float:
    return (scene.width + _GAP) * (scene.height + _GAP)


def _captioned(scene: Scene, *captions: str) -> Scene:
    lines = stacked([line(text, 12, FAINT, centred=True) for text in captions], centred=True)
    return stacked([scene, lines], 4, centred=True)


def paragraphs(texts: Sequence[str], size: float) -> Scene:
    if not any(texts):
        return Scene(0, 0)
    lines = [row for text in texts for row in wrap(one_line(text), _LINE_LENGTH) or [""]]
    shown = [line(text, size, INK) for text in lines[:MAX_LINES]]
    return stacked([*shown, _scene.remark(left_out(len(shown), len(lines), "lines"))])
