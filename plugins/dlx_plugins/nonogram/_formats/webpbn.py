"""webpbn's XML format."""

import re
from html.entities import html5
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from dlx import Spec, SpecError
from dlx_plugins.nonogram._clues import BLACK, MAX_SIDE, WHITE, Block, Clue, Clues, Color, runs
from dlx_plugins.nonogram._formats import common
from dlx_plugins.nonogram._formats.common import Entry, quoted

MAX_CHARACTERS = 64 << 20

_ENTITY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(\w+;)", re.DOTALL)


class _Numbering(TreeBuilder):
    """Notes each element's line."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[Element, int] = {}
        self.expat: Any = None

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        element = super().start(tag, attributes)
        self.lines[element] = self.expat.CurrentLineNumber
        return element


def read(spec: Spec) -> list[Entry]:
    root, lines = _parse(spec.text)
    entries = []
    for puzzle in root.iter("puzzle"):
        author = _text(puzzle, "author") or _text(root, "author")
        title = _text(puzzle, "title") or _text(root, "title")
        entries.append(Entry(_Puzzle(puzzle, lines).clues(spec), title, author))
    if not entries:
        raise SpecError("this XML has no <puzzle>", lines[root], mend="export it as webpbn XML")
    return entries


def _parse(text: str) -> tuple[Element, dict[Element, int]]:
    """The DTD is never fetched, so HTML's entities, which it would define, are spelt out first."""
    if len(text) > MAX_CHARACTERS:
        raise SpecError(f"the XML is longer than the limit of {MAX_CHARACTERS:,} characters")
    xml = text.lstrip()
    skipped = text.count("\n", 0, len(text) - len(xml))
    builder = _Numbering()
    parser = DefusedXMLParser(target=builder, encoding="utf-8")
    builder.expat = parser.parser
    try:
        parser.feed(_ENTITY.sub(_spelt_out, xml).encode(errors="replace"))
        root = parser.close()
    except ParseError as error:
        cause = f"the XML is broken: {ErrorString(error.code)}"
        raise SpecError(cause, error.position[0] + skipped) from None
    except DefusedXmlException:
        line = builder.expat.CurrentLineNumber + skipped
        raise SpecError("the XML declares entities", line, mend="write their text out") from None
    return root, {element: line + skipped for element, line in builder.lines.items()}


def _spelt_out(entity: re.Match[str]) -> str:
    return "".join(f"&#{ord(char)};" for char in html5.get(entity[1], "")) or entity[0]


def _text(parent: Element, tag: str) -> str:
    return " ".join(parent.findtext(tag, "").split())


class _Puzzle:
    def __init__(self, element: Element, lines: dict[Element, int]):
        self._element, self._lines = element, lines
        if (kind := element.get("type", "grid")) != "grid":
            raise SpecError(f"only grids can be solved, not {quoted(kind)}", lines[element])
        colors = {"white": WHITE, "black": BLACK._replace(letter="X")}
        declared: dict[str, str] = {}
        for color in element.findall("color"):
            name, letter = color.get("name", ""), color.get("char", "")
            colors[name] = Color(letter, name, common.rgb((color.text or "").strip(), lines[color]))
            declared[letter] = name
        self._by_letter = {".": "white", "X": "black", **declared}
        self._default = element.get("defaultcolor", "black")
        background = element.get("backgroundcolor", "white")
        if background not in colors:
            raise self._undeclared(background, element)
        colors["black"] = colors["black"]._replace(letter=BLACK.letter)
        self._colors = [colors.pop(background), *colors.values()]
        self._numbers = {color.name: number for number, color in enumerate(self._colors)}

    def clues(self, spec: Spec) -> Clues:
        images = self._element.findall("solution")
        goal = next((image for image in images if image.get("type", "goal") == "goal"), None)
        cells = [] if goal is None else self._image(goal)
        if goal is not None and self._element.find("clues") is None:
            return self._clues_of(cells, goal)
        clues = common.with_palette(self._side("rows"), self._side("columns"), self._colors)
        if goal is not None:
            colors = [None if n is None else self._colors[n] for row in cells for n in row]
            common.check_goal(spec, clues, colors, self._lines[goal])
        return clues

    def _side(self, name: str) -> list[Clue]:
        found = self._element.findall(f"clues[@type='{name}']")
        if len(found) != 1:
            cause = f'a puzzle needs one <clues type="{name}">, but this has {len(found)}'
            raise SpecError(cause, self._lines[self._element])
        lines = self._children(found[0], "line")
        common.side(str(len(lines)), f"number of {name}", self._lines[found[0]])
        return [self._clue(line) for line in lines]

    def _clue(self, line: Element) -> Clue:
        common.require_short_clue(len(line), self._lines[line])
        blocks = []
        for count in self._children(line, "count"):
            text, name = (count.text or "").strip(), count.get("color", self._default)
            if not common.is_number(text) or len(count):
                raise SpecError(f"{quoted(text)} is not a block length", self._lines[count])
            if not int(text):
                continue
            if name not in self._numbers:
                raise self._undeclared(name, count)
            if not self._numbers[name]:
                raise SpecError(
                    f"this block has the background's colour, {quoted(name)}",
                    self._lines[count],
                    mend="give it a `color`, or change the puzzle's `defaultcolor`",
                )
            blocks.append(Block(int(text), self._numbers[name]))
        return tuple(blocks)

    def _children(self, parent: Element, tag: str) -> list[Element]:
        loose = "".join([parent.text or "", *(child.tail or "" for child in parent)])
        if loose.strip() or any(child.tag != tag for child in parent):
            raise SpecError(f"<{parent.tag}> may hold only <{tag}> elements", self._lines[parent])
        return list(parent)

    def _image(self, solution: Element) -> list[list[int | None]]:
        """Rows of colour numbers, with None for what is no colour."""
        rows = solution.findtext("image", "").split("|")[1::2]
        if " " not in self._by_letter:
            rows = ["".join(row.split()) for row in rows]
        if len(rows) > MAX_SIDE or any(len(row) > MAX_SIDE for row in rows):
            cause = f"the image is past the limit of {MAX_SIDE:,} cells a side"
            raise SpecError(cause, self._lines[solution])
        numbers = {letter: self._numbers[name] for letter, name in self._by_letter.items()}
        return [[numbers.get(letter) for letter in row] for row in rows]

    def _clues_of(self, cells: list[list[int | None]], goal: Element) -> Clues:
        """The format lets a puzzle be given by its picture alone."""
        if not cells or any(not row or None in row or len(row) != len(cells[0]) for row in cells):
            raise SpecError(
                "the puzzle has no clues, and its goal is not a whole picture",
                self._lines[goal],
                mend="give equally long rows of declared colours, each between two |",
            )
        letters = "".join(map(chr, range(len(self._colors))))
        picture = ["".join(letters[number or 0] for number in row) for row in cells]
        rows, columns = (
            [tuple(Block(*run) for run in runs(line, letters)) for line in lines]
            for lines in (picture, map("".join, zip(*picture, strict=True)))
        )
        return common.with_palette(rows, columns, self._colors)

    def _undeclared(self, name: str, element: Element) -> SpecError:
        cause = f"the colour {quoted(name)} is unknown"
        return SpecError(cause, self._lines[element], mend="declare it with <color>")
