"""A scene as SVG."""

from collections.abc import Sequence
from html import escape
from math import ceil

from dlx.picture._scene import PAPER, Dot, Fill, Point, Scene, Shape, Stroke, Text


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
