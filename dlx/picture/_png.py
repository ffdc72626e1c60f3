"""A scene as PNG, drawn large by Pillow and then reduced to smooth its edges."""

import logging
from functools import lru_cache
from io import BytesIO
from math import ceil, sqrt

from PIL import Image, ImageDraw, ImageFont

from dlx.picture._scene import FONT, PAPER, Dot, Fill, Scene, Shape, Stroke, Text

MAX_PIXELS = 16_000_000
MAX_SIDE = 16_000
_WORKING_PIXELS = 40_000_000

_log = logging.getLogger("dlx")


def png(scene: Scene) -> bytes:
    """At twice the scene's size, or as near to that as the caps allow."""
    area, longest = scene.width * scene.height, max(scene.width, scene.height)
    scale = min(2, sqrt(MAX_PIXELS / area), MAX_SIDE / longest)
    width, height = max(1, int(scene.width * scale)), max(1, int(scene.height * scale))
    smoothing = min(3, int(sqrt(_WORKING_PIXELS / (width * height))))
    image = Image.new("RGB", (width * smoothing, height * smoothing), PAPER)
    pen = ImageDraw.Draw(image)
    for shape in scene.placed(scale * smoothing):
        _draw(pen, shape)
    written = {character for each in scene.texts() for character in each.text}
    box = _stamp("\uffff", 24)  # no font has this character
    if missing := sorted(it for it in written if not it.isascii() and _stamp(it, 24) == box):
        listed = " ".join(missing[:12]) + " …" * (len(missing) > 12)
        _log.warning("the PNG's font lacks %s, so boxes stand there; use .svg or .html", listed)
    file = BytesIO()
    image.reduce(smoothing).save(file, "PNG")
    return file.getvalue()


def _draw(pen: ImageDraw.ImageDraw, shape: Shape) -> None:
    match shape:
        case Fill(polygons, color):
            for polygon in polygons:
                pen.polygon(polygon, color)
        case Stroke(lines, color, width):
            pixels = max(1, round(width))
            for points in lines:
                pen.line(points, color, pixels)
                for point in points if pixels > 2 else ():
                    pen.circle(point, (pixels - 1) / 2, color)
        case Dot(centre, radius, color):
            pen.circle(centre, radius, color)
        case Text(at, text, size, color, centred=False):
            pen.text(at, text, color, _font(max(1, round(size))), anchor="ls")
        case Text((x, y), text, size, color):
            mask, left, top = _stamp(text, max(1, round(size)))
            pen.bitmap((round(x) + left, round(y) + top), mask, color)


@lru_cache(256)
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(BytesIO(FONT.read_bytes()), size)


@lru_cache(4096)  # the same few letters and clues come up in thousands of cells
def _stamp(text: str, size: int) -> tuple[Image.Image, int, int]:
    """The text as a mask, and its top left as seen from the middle of its baseline."""
    left, top, right, bottom = map(ceil, _font(size).getbbox(text, anchor="ms"))
    mask = Image.new("L", (right - left + 1, bottom - top + 1))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, _font(size), anchor="ms")
    return mask, left, top
