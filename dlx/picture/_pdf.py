"""Scenes as the pages of a PDF, by ReportLab."""

import logging
from collections.abc import Sequence
from io import BytesIO
from typing import Any

from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

from dlx.picture._scene import FONT, Dot, Fill, Scene, Shape, Stroke, Text

_FONT, _POINTS = "dlx DejaVu Sans", 72 / 96  # to a pixel
_log = logging.getLogger("dlx")


def pdf(pages: Sequence[Scene], title: str) -> bytes:
    font, file = ttfonts.TTFont(_FONT, BytesIO(FONT.read_bytes())), BytesIO()
    pdfmetrics.registerFont(font)
    canvas = Canvas(file, invariant=True, initialFontName=_FONT)
    canvas.setTitle(title)
    for page in pages:
        canvas.setPageSize((page.width * _POINTS, page.height * _POINTS))
        canvas.scale(_POINTS, _POINTS)
        canvas.setLineCap(1)
        canvas.setLineJoin(1)
        for shape in page.placed():
            _draw(canvas, shape, page.height)
        canvas.showPage()
    written = {character for page in pages for each in page.texts() for character in each.text}
    if missing := sorted(each for each in written if ord(each) not in font.face.charToGlyph)[:12]:
        _log.warning("the PDF's font lacks %s, so boxes stand there; use .svg", " ".join(missing))
    canvas.save()
    return file.getvalue()


def _draw(canvas: Any, shape: Shape, top: float) -> None:
    canvas.setFillColor(shape.color)
    match shape:
        case Fill(lines, _) | Stroke(lines, _, _):
            path = canvas.beginPath()
            for points in lines:
                for number, (x, y) in enumerate(points):
                    (path.lineTo if number else path.moveTo)(x, top - y)
            canvas.setStrokeColor(shape.color)
            canvas.setLineWidth(shape.width if isinstance(shape, Stroke) else 0)
            canvas.drawPath(path, isinstance(shape, Stroke), isinstance(shape, Fill), fillMode=1)
        case Dot((x, y), radius, _):
            canvas.circle(x, top - y, radius, stroke=0, fill=1)
        case Text((x, y), text, size, _, centred):
            canvas.setFont(_FONT, size)
            (canvas.drawCentredString if centred else canvas.drawString)(x, top - y, text)
