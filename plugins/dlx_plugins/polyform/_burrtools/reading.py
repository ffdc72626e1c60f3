"""From an `.xmpuzzle` file to its problems. Stored solutions are passed over."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import dlx
from dlx import shapes
from dlx_plugins.polyform._burrtools.grids import GRIDS, MOST_VOXELS, UNSUPPORTED, Grid, Point
from dlx_plugins.polyform._puzzle import Polyform

_ENTRY = re.compile(r"([#+])([0-9]{0,9})|_")


class Document:
    def __init__(self, file: dlx.File):
        self._file = file
        self._root, self._lines = dlx.read_xml(file.text)
        root = self._root
        if root.tag != "puzzle" or root.find("shapes") is None:
            raise self._fault(root, "this is no BurrTools file: it has no <puzzle> of <shapes>")
        if (version := self._number(root, "version")) not in (1, 2):
            raise self._fault(root, f"version {version} of the format is unknown; 1 and 2 are")
        self._grid = self._read_grid()
        self._palette = self._read_palette()
        self._voxels = root.findall("shapes/voxel")

    def puzzles(self) -> list[Polyform]:
        problems, found = self._root.findall("problems/problem"), []
        for number, problem in enumerate(problems, 1):
            untitled = f"Problem {number}" if len(problems) > 1 else ""
            if packing := self._packing(problem):
                found.append(Polyform(packing))
                found[-1].title = problem.get("name") or untitled
            else:
                cause = f"problem {number} has no result or no pieces, and is passed over"
                self._file.warn(cause, self._lines[problem])
        if not found:
            raise self._fault(self._root, "there is no problem with pieces and a result")
        return found

    def _packing(self, problem: Element) -> shapes.Packing | None:
        result, listed = problem.find("result"), problem.findall("shapes/shape")
        if result is None or self._number(result, "id") >= len(self._voxels) or not listed:
            return None
        cells, variable, colors = self._shape(self._voxels[self._number(result, "id")])
        pieces = list(self._pieces(listed))
        has_ranges = any(piece.copies[0] != piece.copies[1] for piece in pieces)
        is_capped = has_ranges and variable and "maxholes" in problem.attrib
        return shapes.Packing(
            cells,
            pieces,
            optional=variable,
            lattice=self._grid.lattice,
            colors=colors,
            matches=[self._pair(pair) for pair in problem.findall("bitmap/pair")],
            most_empty=self._number(problem, "maxholes") if is_capped else None,
        )

    def _pieces(self, listed: list[Element]) -> Iterator[shapes.Piece]:
        names: set[str] = set()
        for entry in listed:
            if (index := self._number(entry, "id")) >= len(self._voxels):
                raise self._fault(entry, f"there is no shape {index}; they are numbered from 0")
            voxel = self._voxels[index]
            cells, variable, colors = self._shape(voxel)
            if variable:
                raise self._fault(voxel, "this piece has variable cells, as only a result may")
            name = "_".join(voxel.get("name", "").split())[:20] or f"S{index + 1}"
            while name in names:
                name += "'"
            names.add(name)
            low, high = self._copies(entry)
            groups = {self._number(entry, "group", 0): high}
            for group in entry.findall("group"):
                groups[self._number(group, "group")] = self._number(group, "count")
            yield shapes.Piece(
                name,
                cells,
                (low, high),
                flips=False,
                colors=[*map(colors.get, cells)] if colors else (),
                lattice=self._grid.lattice,
                groups=tuple(each for each in sorted(groups.items()) if each[0]),
            )

    def _copies(self, entry: Element) -> tuple[int, int]:
        if "count" in entry.attrib or not {"min", "max"} & entry.attrib.keys():
            return self._number(entry, "count", 1), self._number(entry, "count", 1)
        low, high = self._number(entry, "min"), self._number(entry, "max")
        if low > high:
            raise self._fault(entry, f"min is {low}, but max is only {high}")
        return low, high

    def _shape(self, voxel: Element) -> tuple[list[Point], list[Point], dict[Point, str]]:
        """Its cells, those of them that are variable, and their colours."""
        wide, deep, high = (self._number(voxel, side) for side in "xyz")
        if self._number(voxel, "type", 0):
            raise self._fault(voxel, "only shapes of type 0 are known")
        if (size := wide * deep * high) > MOST_VOXELS:
            raise self._fault(voxel, f"the shape is larger than the limit of {MOST_VOXELS:,} cells")
        text = "".join((voxel.text or "").split())
        if stray := _ENTRY.sub("", text):
            raise self._fault(voxel, f"{stray[0]!r} is not a cell; a shape is made of _ # and +")
        if (count := sum(map(text.count, "_#+"))) != size:
            raise self._fault(voxel, f"this shape has {count:,} cells, but its box has {size:,}")
        filled = {
            (at % wide, at // wide % deep, at // (wide * deep)): (mark, int(color or 0))
            for at, (mark, color) in enumerate(_ENTRY.findall(text))
            if mark
        }
        if not filled:
            raise self._fault(voxel, "this shape is empty")
        if self._grid.lattice.is_round and any(sum(at) % 2 for at in filled):
            raise self._fault(voxel, "this shape has a ball where x + y + z is odd")
        cells = dict(sorted(zip(self._grid.cells(filled), filled.values(), strict=True)))
        variable = [cell for cell, (mark, _) in cells.items() if mark == "+"]
        colors = {at: self._color(voxel, color - 1) for at, (_, color) in cells.items() if color}
        return list(cells), variable, colors

    def _read_grid(self) -> Grid:
        if (element := self._root.find("gridtype")) is None:
            return GRIDS[0]
        if (number := self._number(element, "type")) < len(GRIDS):
            return GRIDS[number]
        name = UNSUPPORTED.get(number, f"number {number}")
        cause = f"BurrTools' {name} grid is not supported; cubes, prisms and spheres are"
        raise self._fault(element, cause)

    def _read_palette(self) -> list[str]:
        """Colours go by their values here, so of two that are equal one is changed a little."""
        palette: list[str] = []
        for color in self._root.findall("colors/color")[:63]:
            channels = (min(255, self._number(color, each)) for each in ("red", "green", "blue"))
            value = int.from_bytes(bytes(channels))
            shades = (f"#{value ^ bits:06x}" for bits in range(64))
            palette.append(next(shade for shade in shades if shade not in palette))
        return palette

    def _pair(self, pair: Element) -> tuple[str, str]:
        piece, result = (self._color(pair, self._number(pair, at)) for at in ("piece", "result"))
        return piece, result

    def _color(self, element: Element, index: int) -> str:
        if index >= len(self._palette):
            cause = f"this uses colour {index + 1}, but the file has {len(self._palette)}"
            raise self._fault(element, cause)
        return self._palette[index]

    def _number(self, element: Element, name: str, default: int | None = None) -> int:
        text = element.get(name, "" if default is None else str(default)).strip()
        if not re.fullmatch("[0-9]{1,18}", text):
            raise self._fault(element, f"<{element.tag}> needs a whole number for {name}")
        return int(text)

    def _fault(self, element: Element, cause: str) -> dlx.SpecError:
        return dlx.SpecError(cause, self._lines[element])
