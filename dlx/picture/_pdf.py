"""Scenes as the pages of a PDF, by ReportLab."""

import logging
from collections.abc import Sequence
from importlib.resources import files
from io import BytesIO
from typing import Any

from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

from dlx.picture._scene import Dot, Fill, Point, Scene, Shape, Stroke, Text

_FONT, _POINTS = "dlx DejaVu Sans", 72 / 96  # to a pixel
_log = logging.getLogger("dlx")


def pdf(pages: Sequence[Scene], title: str = "") -> bytes:
    data = (files("dlx.picture") / "assets" / "DejaVuSans-subset.ttf").read_bytes()
    pdfmetrics.registerFont(font := ttfonts.TTFont(_FONT, BytesIO(data)))
    canvas, written = Canvas(file := BytesIO(), invariant=True, initialFontName=_FONT), set[str]()
    canvas.setTitle(title)
    for page in pages:
        canvas.setPageSize((page.width * _POINTS, page.height * _POINTS))
        canvas.scale(_POINTS, _POINTS)
        canvas.setLineCap(1)
        canvas.setLineJoin(1)
        for (right, down), shapes in page.flattened():
            for shape in shapes:
                _draw(canvas, shape, (right, page.height - down))
                written.update(shape.text if isinstance(shape, Text) else "")
        canvas.showPage()
    if missing := sorted(each for each in written if ord(each) not in font.face.charToGlyph):
        _log.warning(
            "the PDF's font lacks %s, so boxes stand there; use .svg", " ".join(missing[:12])
        )
    canvas.save()
    return file.getvalue()


def _draw(canvas: Any, shape: Shape, origin: Point) -> None:
    right, top = origin
    canvas.setFillColor(shape.color)
    match shape:
        case Fill(lines, _) | Stroke(lines, _, _):
            path = canvas.beginPath()
            for points in lines:
                for number, (x, y) in enumerate(points):
                    (path.lineTo if number else path.moveTo)(right + x, top - y)
            canvas.setStrokeColor(shape.color)
            canvas.setLineWidth(shape.width if isinstance(shape, Stroke) else 0)
            canvas.drawPath(path, isinstance(shape, Stroke), isinstance(shape, Fill), fillMode=1)
        case Dot((x, y), radius, _):
            canvas.circle(right + x, top - y, radius, stroke=0, fill=1)
        case Text((x, y), text, size, _, centred):
            canvas.setFont(_FONT, size)
            (canvas.drawCentredString if centred else canvas.drawString)(right + x, top - y, text)
