"""Piet Hein's Soma cube, and its figures as other programs write them."""

import math
import re
from collections.abc import Hashable, Sequence
from typing import Any

import dlx
from dlx import shapes
from dlx_plugins.soma._puzzle import CUBES, SCREWS, Soma, from_figure

MAX_BYTES, MAX_CELLS = 1 << 20, 1_000_000

_FIXED = {"3": "V", "l": "L", "t": "T", "z": "Z", "c": "P", "p": "B", "n": "A"}
_YASS_MARKS = frozenset("o*. ").union(_FIXED)
_DLX_MARKS = frozenset("01,;/:=")

Layers = list[list[dlx.Line]]


class TopFirst(shapes.Packing):
    """It stands upright, but its model keeps the file's order, on which checkpoints depend."""

    def __init__(self, listed: shapes.Packing, layers: int):
        self._listed, self._top = listed, layers - 1
        placed = map(self._placement, listed.placed)
        super().__init__(map(self._mirrored, listed.figure), listed.pieces, placed=placed)

    def model(self) -> dlx.ExactCover:
        listed = self._listed.model()
        bounds = {self._mirrored(item): span for item, span in listed.bounds.items()}
        primary = map(self._mirrored, listed.primary)
        problem = dlx.ExactCover(primary, map(self._mirrored, listed.secondary), bounds)
        for option in listed.options():
            problem.add(map(self._mirrored, option.items), label=self._placement(option.label))
        return problem

    def symmetries(self, *, mirrors: bool = True) -> list[dict[Hashable, Hashable]]:
        return [
            {self._mirrored(item): self._mirrored(image) for item, image in renaming.items()}
            for renaming in self._listed.symmetries(mirrors=mirrors)
        ]

    def _placement(self, placement: Any) -> tuple[str, tuple[Any, ...]]:
        name, cells = placement
        return self._mirrored(name), tuple(sorted(map(self._mirrored, cells)))

    def _mirrored(self, item: Any) -> Any:
        """A cell or a piece's name. Each screw becomes the other."""
        if isinstance(item, str):
            return SCREWS.get(item, item)
        return self._top - item[0], *item[1:]


class Yass(dlx.Format):
    """The Soma figures of the solver yass, top layer first, with its fixed pieces."""

    name = "yass"
    puzzles = ("soma",)
    endings = (".soma",)

    @classmethod
    def recognises(cls, file: dlx.File) -> bool:
        """The two notations overlap. Where both read a file alike, it is left to dlx's own."""
        marks = _yass_marks(file)
        if not marks.strip(". ") or _DLX_MARKS.intersection(marks):
            return False
        spec, is_whole = _spec(file), _cubes(marks) == CUBES
        is_named = file.ending in cls.endings
        if not is_named and not (is_whole and set(marks) <= _YASS_MARKS | {"x", "X"}):
            return False
        try:
            own = Soma.parse(spec)
        except dlx.SpecError:
            drawn = (line.text for line in spec.body if not line.text.strip("#. "))
            is_drawn_in_hashes = "#" in "".join(drawn)
            return (is_named or "*" not in marks) and (is_whole or not is_drawn_in_hashes)
        other = _yass_as_listed(spec)
        if not is_whole or other.packing.figure == own.packing.figure or other.obstacle():
            return False
        return bool(own.obstacle()) or (is_named and " " in marks and "puzzle" not in spec)

    @classmethod
    def resembles(cls, file: dlx.File) -> bool:
        """With any one mark for a cube, such as x."""
        marks = _yass_marks(file)
        plain = set(marks).difference(". ", _FIXED)
        return _cubes(marks) == CUBES and len(plain) == 1 and not plain & _DLX_MARKS

    @classmethod
    def read(cls, file: dlx.File) -> list[Soma]:
        spec = _spec(file)
        listed = _yass_as_listed(spec)
        return [_titled(Soma(TopFirst(listed.packing, listed.size[0]), listed.size), spec)]


class Bundgaard(dlx.Format):
    """Soma figures in Thorleif Bundgaard's notation: /row/row/row, the top layer first."""

    name = "bundgaard"
    puzzles = ("soma",)

    @classmethod
    def recognises(cls, file: dlx.File) -> bool:
        if len(file.data) > MAX_BYTES or b"/" not in file.data:
            return False
        lines = [line.text for line in _spec(file).body if line.text[:1] not in ";"]
        lines = [text for text in lines if text[0] == "/" or ";" not in text]
        rows = [text for text in lines if text[0] == "/" and not text.startswith(("//", "/*"))]
        return len(rows) >= max(1, len(lines) - 1)

    @classmethod
    def read(cls, file: dlx.File) -> list[Soma]:
        spec = _spec(file)
        puzzles = [
            _titled(from_figure(spec, _slashed_figure(spec, rows)), spec, title)
            for title, rows in _slashed_figures(spec)
            if rows
        ]
        if not puzzles:
            raise dlx.SpecError("there is no figure", mend="start each of its rows with /")
        return puzzles


def _spec(file: dlx.File) -> dlx.Spec:
    if len(file.data) > MAX_BYTES:
        raise dlx.SpecError(f"the file is larger than the limit of {MAX_BYTES:,} bytes")
    return dlx.Spec(file.text, file.name, file.path)


def _header_lines(spec: dlx.Spec) -> set[int | None]:
    return {spec.line_of("puzzle"), spec.line_of("title")}


def _titled(puzzle: Soma, spec: dlx.Spec, title: str = "") -> Soma:
    puzzle.title = spec.get("title", title)
    return puzzle


def _yass_as_listed(spec: dlx.Spec) -> Soma:
    """With the first layer at the bottom."""
    layers = _yass_layers(spec)
    rows = [row for layer in layers for row in layer]
    for row in rows:
        if "\t" in row.text:
            raise dlx.SpecError("a tab has no width", row.number, mend="use spaces or dots")
    _require_one_mark(spec, rows)
    if spaced := [row for row in rows if " " in row.text]:
        way = "with 1 and 0 for cells they would not be"
        spec.note(f"spaces are empty cells, as in yass; {way}", spaced[0].number)
    elif len({len(row.text) for row in rows}) > 1 or len(set(map(len, layers))) > 1:
        spec.note("rows and layers of unequal size start at the same corner, as in yass")
    figure = _yass_figure(layers)
    try:
        return from_figure(spec, figure, has_handed_names=False)
    except dlx.SpecError as error:
        error.mend = "in yass, 3 l t z c fix the pieces V L T Z P, and p and n the two screws"
        raise


def _yass_layers(spec: dlx.Spec) -> Layers:
    layers: Layers = [[]]
    header = _header_lines(spec)
    for number, text in enumerate(spec.text.replace("\xa0", " ").split("\n"), 1):
        row = text.partition("#")[0].rstrip()
        if row and number not in header:
            layers[-1].append(dlx.Line(number, row))
        else:  # a line of comment parts layers too
            layers.append([])
    indents = (len(row.text) - len(row.text.lstrip(" ")) for layer in layers for row in layer)
    margin = min(indents, default=0)
    return [[dlx.Line(at, text[margin:]) for at, text in layer] for layer in layers if layer]


def _yass_marks(file: dlx.File) -> str:
    return "".join(row.text for layer in _yass_layers(_spec(file)) for row in layer)


def _cubes(marks: str) -> int:
    return len(marks) - marks.count(".") - marks.count(" ")


def _require_one_mark(spec: dlx.Spec, rows: Sequence[dlx.Line]) -> None:
    """Any mark is a cube to yass, so a title or a mistyped piece would pass for cubes."""
    marks = "".join(row.text for row in rows)
    usual = max(sorted(set(marks).difference(". ", _FIXED)), key=marks.count, default="o")
    for number, text in rows:
        if odd := [mark for mark in text if mark not in _YASS_MARKS and mark != usual]:
            if _cubes(marks) != CUBES:
                mend = "start a remark with #"
                raise dlx.SpecError(f"{odd[0]!r} is not a cell", number, mend=mend)
            spec.warn(f"{odd[0]!r} is read as a plain cube, as yass reads it", number)
            return


def _slashed_figures(spec: dlx.Spec) -> list[tuple[str, list[dlx.Line]]]:
    """Each figure's title and rows."""
    figures: list[tuple[str, list[dlx.Line]]] = [("", [])]
    header = _header_lines(spec)
    for number, text in spec.lines:
        row, has_remark, _ = text.partition(";")
        if "/SOMA" in row.upper():
            figures.append((row.strip("/ "), []))
        elif row.startswith("/") and (row.count("/") > 1 or not has_remark):
            figures[-1][1].append(dlx.Line(number, "".join(row.split())))
        elif row and has_remark:
            spec.warn("this line is taken for a remark, since it has a ;", number)
        elif row and not row.startswith("#") and number not in header:
            if "/" in row or any(rows for _, rows in figures):
                raise dlx.SpecError("a row must start with /, and a remark with ;", number)
            figures[-1] = row, []
    return figures


def _slashed_figure(spec: dlx.Spec, rows: Sequence[dlx.Line]) -> dlx.Figure:
    """It is one of dlx's layouts, but for the marks and the order of the layers."""
    drawn = [(at, re.sub("[^-./0]", "1", text).replace("-", ".").strip("/")) for at, text in rows]
    return spec.solid([dlx.Line(at, "/".join(text.split("/")[::-1])) for at, text in drawn])


def _yass_figure(layers: Layers) -> dlx.Figure:
    marks = {
        (level, row, column): dlx.Line(line.number, mark)
        for level, layer in enumerate(layers)
        for row, line in enumerate(layer)
        for column, mark in enumerate(line.text)
        if mark not in ". "
    }
    if not marks:
        raise dlx.SpecError("the figure is empty")
    width = max(len(line.text) for layer in layers for line in layer)
    figure = dlx.Figure(marks, (len(layers), max(map(len, layers)), width))
    if math.prod(figure.size) > MAX_CELLS:
        raise dlx.SpecError(f"the drawing is larger than the limit of {MAX_CELLS:,} cells")
    figure.names = {c: dlx.Line(at, _FIXED[m]) for c, (at, m) in marks.items() if m in _FIXED}
    return figure


@dlx.hookimpl
def dlx_puzzles() -> list[type[dlx.Puzzle]]:
    return [Soma]


@dlx.hookimpl
def dlx_formats() -> list[type[dlx.Format]]:
    return [Yass, Bundgaard]
