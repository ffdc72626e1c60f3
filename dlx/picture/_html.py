"""Pictures as one web page that needs no network."""

import json
from base64 import b64encode
from collections.abc import Hashable, Iterable, Iterator, Sequence
from hashlib import sha256
from html import escape
from itertools import pairwise
from string import Template

from dlx._geometry.apart import BOX, in_space
from dlx._geometry.lattice import SQUARE, Lattice
from dlx._geometry.plans import faces_of
from dlx.picture._assembly import Assembler, Step, told_apart
from dlx.picture._content import Cell, Cells, Content, one_line
from dlx.picture._flat import flat
from dlx.picture._geometry import Drawing
from dlx.picture._layout import MAX_LINES, MAX_STEPS, Layout, layer_maps, left_out, usual_unit
from dlx.picture._palette import BLANK, fill, ink, piece_colors
from dlx.picture._scene import ASSETS, Scene, padded, svg
from dlx.picture._solid import face_text, with_patches

_SCRIPTS = "model.js", "painter.js", "viewer.js"
_LEGIBLE = 9
"""The size in pixels below which no text is shrunk. A wider drawing scrolls."""
_PARTED_WIDTHS = range(9, 100)


def html(pictures: Sequence[Content], total: int, is_open: bool, title: str) -> str:
    """Every picture is there as SVG. A solid also gets its cells, for the script to turn."""
    layout = Layout()
    sections: list[str] = []
    slides = []
    for drawing in map(Drawing, pictures):
        if layout.full:
            break
        body = "\n".join(_body(drawing, layout, small=False))
        sections.append(f"<section{' hidden' if sections else ''}>{body}</section>")
        slides.append(
            {"title": one_line(drawing.picture.title), **_model(drawing, layout.assembler)}
        )
    more = " or more" if is_open else ""
    script, style = "".join(map(_asset, _SCRIPTS)), _asset("viewer.css")
    return Template(_asset("viewer.html")).substitute(
        title=escape(title or "dlx"),
        sections="\n".join(sections),
        total=f"{total:,}{more}",
        left_out=left_out(len(slides), total, "pictures"),
        # With no "<" in it, no text can close the element that holds it.
        slides=json.dumps(slides, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        style=style,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _body(drawing: Drawing, layout: Layout, small: bool) -> Iterator[str]:
    """Each map and step is an element of its own, so that they wrap on a narrow screen."""
    picture, lattice = drawing.picture, drawing.lattice
    layout.count(picture)
    notes = [*picture.notes[:MAX_LINES]]
    notes.append(left_out(len(notes), len(picture.notes), "lines"))
    if refusal := drawing.refusal():
        notes.insert(0, refusal)
    elif lattice.dimensions == 3:
        maps = layer_maps(drawing, piece_colors(picture.cells, lattice), 18 if small else 26)
        yield _wrapped(map(_figure, maps), "layers")
        notes.append(left_out(len(maps), len(drawing.spans[0]), "layers"))
        notes.append("Layers are seen from above, with the front below." * (not small))
    elif picture.cells or picture.left or picture.top:
        yield _wrapped(map(_figure, _flat_parts(drawing, small)), "parts")
    yield from (f"<p>{escape(one_line(note))}</p>" for note in notes if note)
    steps = []
    for step in picture.steps[:MAX_STEPS]:
        if not layout.full:
            caption = f"<figcaption>{escape(one_line(step.title))}</figcaption>"
            steps.append(f"<figure>{caption}{''.join(_body(Drawing(step), layout, True))}</figure>")
    if picture.steps:
        yield f"<p>{left_out(len(steps), len(picture.steps), 'steps')}</p>"
        yield _wrapped(steps, "steps")


def _flat_parts(drawing: Drawing, small: bool) -> list[Scene]:
    """A wide drawing is cut after its empty columns, as between the letters of a word."""
    picture, cells, lattice, area = drawing.picture, drawing.cells, drawing.lattice, drawing.area
    extras = picture.left, picture.top, picture.paths, picture.borders
    colors, unit = piece_colors(cells, lattice), usual_unit(drawing, small)
    if lattice != SQUARE or any(extras) or max(area[2:]) not in _PARTED_WIDTHS:
        return [flat(cells, area, lattice, colors, unit, picture)]
    used, across = sorted({column for _, column in cells}), drawing.spans[1]
    cuts = [after for before, after in pairwise(used) if after > before + 1]
    unit, parts = min(unit, 1000 / max(area[2:])), []
    for start, stop in pairwise([across.start, *cuts, across.stop]):
        own = {place: cell for place, cell in cells.items() if start <= place[1] < stop}
        parts.append(flat(own, area._replace(left=start, width=stop - start), SQUARE, colors, unit))
    return parts


def _wrapped(elements: Iterable[str], kind: str) -> str:
    return f'<div class="{kind}">{"".join(elements)}</div>'


def _figure(scene: Scene) -> str:
    sizes = sorted(text.size for text in scene.texts() if text.text.strip())
    share = min(1, _LEGIBLE / sizes[len(sizes) // 10]) if sizes else 0
    drawing = svg(padded(scene, 2), card=False)
    return f'<div class="map" style="--least:{scene.width * share:.0f}px">{drawing}</div>'


def _model(drawing: Drawing, assembler: Assembler) -> dict[str, object]:
    """A solid's pieces, the faces of each kind of cell, and its assembly."""
    picture, lattice = drawing.picture, drawing.lattice
    if lattice.dimensions == 2 or drawing.refusal():
        return {"pieces": [], "steps": []}
    pieces = _pieces(with_patches(picture.cells, lattice), lattice)
    if picture.box:
        pieces |= {BOX: _pieces(dict.fromkeys(picture.box, Cell()), lattice)[None]}
        pieces[BOX] |= {"name": BOX, "isClear": True}
    numbers = {piece: number for number, piece in enumerate(pieces)}
    steps, failure, moves = assembler.assembly(picture)
    faces = [[(face.normal, *face.corners) for face in each] for each in faces_of(lattice)]

    def numbered(pieces: Iterable[Hashable]) -> list[int]:
        return [numbers[piece] for piece in pieces]

    def step_data(step: Step) -> dict[str, object]:
        move = ": ".join(filter(None, (step.names, step.way)))
        offsets = {numbers[it]: in_space(at, lattice) for it, at in step.offsets.items() if any(at)}
        return {
            "caption": f"{move} ({step.remark})" if step.remark else move,
            "shown": numbered(step.offsets),
            "offsets": offsets,
            "moving": numbered(step.pieces),
            "by": step.by,
            "isEntry": step.is_entry,
        }

    return {
        "pieces": list(pieces.values()),
        "kinds": [[[*map(_short, face)] for face in each] for each in faces],
        "failure": failure,
        "moves": [
            {"moving": numbered(it.pieces), "by": _short(it.vector(lattice)), "frees": it.frees}
            for it in moves
        ],
        "steps": [*map(step_data, steps)],
    }


def _pieces(cells: Cells, lattice: Lattice) -> dict[Hashable, dict[str, object]]:
    """In the order of their names."""
    colors, names = piece_colors(cells, lattice), dict[Hashable, str]()
    members: dict[Hashable, list[list[object]]] = {}
    for place, cell in cells.items():
        color = fill(cell, colors) or BLANK
        names.setdefault(cell.piece, one_line(cell.text))
        look: tuple[object, ...] = lattice.kind(place), color, ink(color), face_text(cell)
        look += (cell.circle, ink(cell.circle)) if cell.circle else ()
        members.setdefault(cell.piece, []).append([_short(lattice.centre(place)), *look])
    names = told_apart(names)
    order = sorted(names, key=lambda piece: (names[piece], repr(piece)))
    return {piece: {"name": names[piece], "cells": members[piece]} for piece in order}


def _short(vector: Iterable[float]) -> list[float]:
    return [round(value, 4) for value in vector]


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
