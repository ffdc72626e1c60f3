"""Shapes on a page, in pixels from the top left, and their SVG. PNG and PDF draw the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from math import ceil
from pathlib import Path
from typing import NamedTuple

from dlx.picture._content import columns

Point = tuple[float, float]

PAPER, INK, FAINT = "#ffffff", "#1f2328", "#656d76"
ASSETS = Path(__file__).with_name("assets")
FONT = ASSETS / "DejaVuSans-subset.ttf"  # Pillow's has no Cyrillic, and a machine may have no other


class Fill(NamedTuple):
    polygons: Sequence[Sequence[Point]]
    color: str


class Stroke(NamedTuple):
    lines: Sequence[Sequence[Point]]
    color: str
    width: float


class Dot(NamedTuple):
    centre: Point
    radius: float
    color: str


class Text(NamedTuple):
    """One line of printable text. `at` is on its baseline, in the middle or at the start."""

    at: Point
    text: str
    size: float
    color: str
    centred: bool


Shape = Fill | Stroke | Dot | Text


@dataclass
class Scene:
    """Shapes, later ones on top, and then smaller scenes at their offsets."""

    width: float
    height: float
    shapes: list[Shape] = field(default_factory=list)
    children: list[tuple[Point, "Scene"]] = field(default_factory=list)

    def flattened(self, x: float = 0, y: float = 0) -> Iterator[tuple[Point, list[Shape]]]:
        """Each list of shapes with its offset on the page, in drawing order."""
        if self.shapes:
            yield (x, y), self.shapes
        for (right, down), child in self.children:
            yield from child.flattened(x + right, y + down)

    def placed(self, scale: float = 1) -> Iterator[Shape]:
        """Each shape at its place on the page, times the scale."""
        for offset, shapes in self.flattened():
            yield from (_placed(shape, offset, scale) for shape in shapes)

    def texts(self) -> list[Text]:
        return [each for _, shapes in self.flattened() for each in shapes if isinstance(each, Text)]


def _placed(shape: Shape, offset: Point, scale: float) -> Shape:
    def moved(points: Sequence[Point]) -> list[Point]:
        return [((x + offset[0]) * scale, (y + offset[1]) * scale) for x, y in points]

    match shape:
        case Fill(polygons, color):
            return Fill([*map(moved, polygons)], color)
        case Stroke(lines, color, width):
            return Stroke([*map(moved, lines)], color, width * scale)
        case Dot(centre, radius, color):
            return Dot(moved([centre])[0], radius * scale, color)
        case Text(at, text, size, color, centred):
            return Text(moved([at])[0], text, size * scale, color, centred)


def rectangle(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def label(text: str, centre: Point, size: float, room: float, color: str) -> Text:
    """Text around a point, made smaller if it would be wider than `room`."""
    size = min(size, room / max(_ems(text), 0.1))
    return Text((centre[0], centre[1] + 0.36 * size), text, size, color, centred=True)


def line(text: str, size: float = 14, color: str = INK, *, centred: bool = False) -> Scene:
    width = size * _ems(text)
    at = width / 2 if centred else 0, size * 1.1
    return Scene(width, size * 1.5, [Text(at, text, size, color, centred)])


def _ems(text: str) -> float:
    """A generous guess at the width of text, since an SVG's font is up to its viewer."""
    return sum(map(_em, text))


def _em(character: str) -> float:
    if character in "MWmw@%ЖМФШЩЫЮжмфшщыю":
        return 1.05
    if character in " .,:;'!|ijl":
        return 0.36
    return columns(character) * (0.78 if character.isupper() else 0.65)


def stacked(scenes: Sequence[Scene], gap: float = 0, *, centred: bool = False) -> Scene:
    """Scenes one below another. Empty ones take no room."""
    whole = Scene(max((scene.width for scene in scenes), default=0), 0)
    for scene in scenes:
        if scene.height:
            top = whole.height + gap if whole.children else 0
            whole.children.append((((whole.width - scene.width) / 2 if centred else 0, top), scene))
            whole.height = top + scene.height
    return whole


def remark(text: str) -> Scene:
    return line(text, color=FAINT) if text else Scene(0, 0)


def tiled(scenes: Sequence[Scene], width: float, gap: float, is_even: bool = True) -> Scene:
    """Scenes in reading order, as many to a row as `width` holds, and perhaps in even columns."""
    widest, rows = max((scene.width for scene in scenes), default=0), list[Scene]()
    for scene in scenes:
        room = widest if is_even else scene.width
        if not rows or rows[-1].width + gap + room > width + 1e-6:
            rows.append(Scene(-gap, 0))
        row = rows[-1]
        row.children.append(((row.width + gap, 0), scene))
        row.width, row.height = row.width + gap + room, max(row.height, scene.height)
    return stacked(rows, gap)


def padded(scene: Scene, margin: float) -> Scene:
    width, height = scene.width + 2 * margin, scene.height + 2 * margin
    return Scene(width, height, [], [((margin, margin), scene)])


def svg(scene: Scene, title: str = "", card: bool = True) -> str:
    """A white `card` under the scene lets it be read on a dark page too."""
    width, height = ceil(scene.width), ceil(scene.height)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif"'
        ' text-anchor="middle" stroke-linecap="round" stroke-linejoin="round">',
        *([f"<title>{escape(title)}</title>"] if title else []),
        *[f'<rect width="{width}" height="{height}" rx="10" fill="{PAPER}"/>'] * card,
    ]
    for offset, shapes in scene.flattened():
        lines += [f'<g transform="translate({_point(offset)})">', *map(_element, shapes), "</g>"]
    return "\n".join([*lines, "</svg>\n"])


def _element(shape: Shape) -> str:
    match shape:
        case Fill(polygons, color):
            return f'<path d="{_path(polygons, "z")}" fill="{color}"/>'
        case Stroke(lines, color, width):
            pen = f'stroke="{color}" stroke-width="{width:.3g}"'
            return f'<path d="{_path(lines, "")}" fill="none" {pen}/>'
        case Dot((x, y), radius, color):
            return f'<circle cx="{_number(x)}" cy="{_number(y)}" r="{radius:.3g}" fill="{color}"/>'
        case Text((x, y), text, size, color, centred):
            start = "" if centred else ' text-anchor="start" xml:space="preserve"'
            font = f'font-size="{_number(size)}" fill="{color}"{start}'
            return f'<text x="{_number(x)}" y="{_number(y)}" {font}>{escape(text)}</text>'


def _path(lines: Sequence[Sequence[Point]], end: str) -> str:
    return "".join(f"M{' '.join(map(_point, points))}{end}" for points in lines)


def _point(point: Point) -> str:
    return f"{_number(point[0])},{_number(point[1])}"


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")
