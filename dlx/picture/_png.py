"""A scene as PNG, drawn large by Pillow and then reduced to smooth its edges."""

import logging
from collections.abc import Sequence
from importlib.resources import files
from io import BytesIO
from math import ceil, sqrt

from PIL import Image, ImageDraw, ImageFont

from dlx.picture._scene import PAPER, Dot, Fill, Point, Scene, Shape, Stroke, Text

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
    canvas = _Canvas((width * smoothing, height * smoothing), scale * smoothing)
    for offset, shapes in scene.flattened():
        for shape in shapes:
            canvas.draw(shape, offset)
    if missing := canvas.missing():
        listed = " ".join(missing[:12]) + " …" * (len(missing) > 12)
        _log.warning("the PNG's font lacks %s, so boxes stand there; use .svg or .html", listed)
    file = BytesIO()
    canvas.image.reduce(smoothing).save(file, "PNG")
    return file.getvalue()


class _Canvas:
    def __init__(self, size: tuple[int, int], scale: float):
        self.image = Image.new("RGB", size, PAPER)
        self._pen = ImageDraw.Draw(self.image)
        self._scale = scale
        # Pillow's own font has no Cyrillic, and a machine may have no other.
        self._font = (files("dlx.picture") / "assets" / "DejaVuSans-subset.ttf").read_bytes()
        self._fonts: dict[float, ImageFont.FreeTypeFont] = {}
        self._stamps: dict[tuple[str, float], tuple[Image.Image, int, int]] = {}
        self._written: set[str] = set()

    def missing(self) -> list[str]:
        """The characters written that came out as one that no font has."""
        font = ImageFont.truetype(BytesIO(self._font), 24)
        box = font.getbbox("\uffff"), bytes(font.getmask("\uffff"))
        unusual = sorted(each for each in self._written if not each.isascii())
        return [each for each in unusual if (font.getbbox(each), bytes(font.getmask(each))) == box]

    def draw(self, shape: Shape, offset: Point) -> None:
        def placed(points: Sequence[Point]) -> list[Point]:
            scale, (right, down) = self._scale, offset
            return [((x + right) * scale, (y + down) * scale) for x, y in points]

        match shape:
            case Fill(polygons, color):
                for polygon in polygons:
                    self._pen.polygon(placed(polygon), color)
            case Stroke(lines, color, width):
                pixels = max(1, round(width * self._scale))
                for points in map(placed, lines):
                    self._pen.line(points, color, pixels)
                    for point in points if pixels > 2 else ():
                        self._pen.circle(point, (pixels - 1) / 2, color)
            case Dot(centre, radius, color):
                self._pen.circle(placed([centre])[0], radius * self._scale, color)
            case Text(at, text, size, color, centred):
                [(x, y)] = placed([at])
                self._write(x, y, text, max(1, round(size * self._scale)), color, centred)

    def _write(self, x: float, y: float, text: str, size: int, color: str, centred: bool) -> None:
        if size not in self._fonts:
            self._fonts[size] = ImageFont.truetype(BytesIO(self._font), size)
        font = self._fonts[size]
        self._written.update(text)
        if not centred:
            self._pen.text((x, y), text, color, font, anchor="ls")
            return
        # The same few letters and clues come up in thousands of cells: set each only once.
        if (text, size) not in self._stamps:
            left, top, right, bottom = map(ceil, font.getbbox(text, anchor="ms"))
            mask = Image.new("L", (right - left + 1, bottom - top + 1))
            ImageDraw.Draw(mask).text((-left, -top), text, 255, font, anchor="ms")
            self._stamps[text, size] = mask, left, top
        mask, left, top = self._stamps[text, size]
        self._pen.bitmap((round(x) + left, round(y) + top), mask, color)
