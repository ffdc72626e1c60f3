"""webpbn's XML format."""

import re
from functools import reduce
from operator import or_
from xml.etree.ElementTree import Element

from dlx import Spec, SpecError, read_xml
from dlx_plugins.nonogram._clues import BLACK, MAX_SIDE, WHITE, Clues, Color, Entry, Given
from dlx_plugins.nonogram._formats import common, grids

_CELL = re.compile(r"\[[^][]*\]|.", re.DOTALL)
_TOO_WIDE = re.compile(rf"(?>{_CELL.pattern}){{{MAX_SIDE + 1}}}", re.DOTALL)
_WEIGHTY = ("clues", "count", "solution", "image")
_ATTRIBUTES = {
    "puzzle": {"type", "defaultcolor", "backgroundcolor", "id"},
    "solution": {"type", "id"},
    "count": {"color"},
}


def read(spec: Spec) -> list[Entry]:
    root, lines = read_xml(spec.text)
    puzzles = list(root.iter("puzzle"))
    if not puzzles:
        raise SpecError("this XML has no <puzzle>", lines[root], mend="export it as webpbn XML")
    common.limit("puzzles", len(puzzles))
    shared = {tag: _text(root, tag) for tag in ("title", "author", "copyright")}
    return [_Puzzle(spec, puzzle, lines).read(shared) for puzzle in puzzles]


def _text(parent: Element, tag: str) -> str:
    return " ".join(parent.findtext(tag, "").split())


def _type(element: Element, default: str = "") -> str:
    return element.get("type", default).strip().lower()


class _Puzzle:
    def __init__(self, spec: Spec, element: Element, lines: dict[Element, int]):
        self._spec, self._element, self._lines = spec, element, lines
        if (kind := _type(element, "grid")) != "grid":
            raise SpecError(f"only grids can be solved, not {common.quoted(kind)}", lines[element])
        self._default = element.get("defaultcolor", "black")
        self._by_letter = {".": "white", "X": "black"}
        self._background = element.get("backgroundcolor", "white")
        colors = {"white": WHITE, "black": BLACK}
        for color in element.findall("color"):
            name, letter, line = color.get("name", ""), color.get("char", ""), lines[color]
            shade = grids.rgb((color.text or "").strip(), line)
            colors[name] = Color(BLACK.letter if name == "black" else letter, name, shade)
            self._by_letter[letter] = name
            common.limit("declared colours", len(colors), line)
        if self._background not in colors:
            raise self._undeclared(self._background, element)
        self._colors = {self._background: colors[self._background]} | colors

    def read(self, shared: dict[str, str]) -> Entry:
        """`shared` has the title, author and copyright of the whole file."""
        self._warn_of_unread()
        goals, saved = self._solutions("goal"), self._solutions("saved")
        image = self._image(goals[0]) if goals else []
        goal_line = self._lines[goals[0]] if goals else None
        if goals and self._element.find("clues") is None:
            draft = self._draft_of(image, goal_line)
        else:
            draft = grids.Draft(self._side("rows"), self._side("columns"), self._colors)
        grids.warn_of_later_givens(self._spec, [self._lines[each] for each in saved])
        givens = self._givens(saved[0], len(draft.rows), len(draft.columns)) if saved else []
        clues = draft.clues(givens)
        self._refuse_blots(clues)
        colors = {letter: self._colors[name] for letter, name in self._by_letter.items()}
        cells = [*map(colors.get, "".join(image))]
        goal = grids.checked_goal(self._spec, clues, cells, goal_line) if goals else None
        title, author, rights = (_text(self._element, tag) or text for tag, text in shared.items())
        return Entry(clues, title, author, rights, goal)

    def _sides(self, name: str) -> list[Element]:
        return [clues for clues in self._element.findall("clues") if _type(clues) == name]

    def _solutions(self, kind: str) -> list[Element]:
        return [each for each in self._element.findall("solution") if _type(each, "goal") == kind]

    def _side(self, name: str) -> list[grids.Blocks]:
        found = self._sides(name)
        if len(found) != 1:
            cause = f'a puzzle needs one <clues type="{name}">, but this has {len(found)}'
            raise SpecError(cause, self._lines[self._element])
        lines = self._children(found[0], "line")
        common.side(str(len(lines)), f"number of {name}", self._lines[found[0]])
        return [self._blocks(line) for line in lines]

    def _blocks(self, line: Element) -> grids.Blocks:
        common.limit("blocks", len(line), self._lines[line])
        blocks = []
        for count in self._children(line, "count"):
            text, name = (count.text or "").strip(), count.get("color", self._default)
            if not common.is_number(text) or len(count):
                raise SpecError(f"{common.quoted(text)} is not a block length", self._lines[count])
            if not int(text):
                continue
            if name not in self._colors:
                raise self._undeclared(name, count)
            if name == self._background:
                cause = f"this block has the background's colour, {common.quoted(name)}"
                mend = "give it a `color`, or change the puzzle's `defaultcolor`"
                raise SpecError(cause, self._lines[count], mend=mend)
            blocks.append((int(text), name))
        return blocks

    def _children(self, parent: Element, tag: str) -> list[Element]:
        loose = "".join([parent.text or "", *(child.tail or "" for child in parent)])
        if loose.strip() or any(child.tag != tag for child in parent):
            raise SpecError(f"<{parent.tag}> may hold only <{tag}> elements", self._lines[parent])
        return list(parent)

    def _image(self, solution: Element) -> list[str]:
        rows = solution.findtext("image", "").split("|", 2 * MAX_SIDE + 2)[1::2]
        if " " not in self._by_letter:
            rows = ["".join(row.split()) for row in rows]
        if len(rows) > MAX_SIDE or any(map(_TOO_WIDE.match, rows)):
            cause = f"the image is past the limit of {MAX_SIDE:,} cells a side"
            raise SpecError(cause, self._lines[solution])
        return rows

    def _givens(self, saved: Element, height: int, width: int) -> list[Given]:
        """`?` is an unknown cell, and `[ab]` one that has either colour."""
        line, bits = self._lines[saved], {"?": grids.UNKNOWN}
        names = list(self._colors)
        bits |= {letter: 1 << names.index(name) for letter, name in self._by_letter.items()}
        rows = [_CELL.findall(row) for row in self._image(saved)]
        outside = "".join(saved.findtext("image", "").split("|")[::2]).strip()
        if [*map(len, rows)] != [width] * height or outside or len(saved.findall("image")) > 1:
            cause = f"the saved image must have {height} rows of {width} cells, each between two |"
            raise SpecError(cause, line)
        cells = [cell for row in rows for cell in row]
        for cell in dict.fromkeys(cells):
            letters = {*cell[1:-1]} if len(cell) > 1 else {cell}
            if not letters <= bits.keys():
                mend = "write a colour's `char`, or ? for an unknown cell"
                raise SpecError(f"{common.quoted(cell)} is not a given cell", line, mend=mend)
            bits[cell] = reduce(or_, map(bits.__getitem__, letters), 0)
        return grids.givens(self._spec, [bits[cell] for cell in cells], height * width, line)

    def _draft_of(self, image: list[str], line: int | None) -> grids.Draft:
        """The format lets a puzzle be given by its picture alone."""
        letters = set("".join(image))
        if not letters or letters - self._by_letter.keys() or len(set(map(len, image))) > 1:
            mend = "give equally long rows of declared colours, each between two |"
            raise SpecError(grids.NO_PICTURE, line, mend=mend)
        return grids.draft_of([[self._by_letter[it] for it in row] for row in image], self._colors)

    def _refuse_blots(self, clues: Clues) -> None:
        """webpbn can hide a block's length. A 0 beside other counts is that, or padding."""
        for line in self._element.iterfind("clues/line"):
            if len(line) > 1 and any(not (c.text or "").strip().strip("0") for c in line):
                if clues.obstacle():
                    raise SpecError("blocks of hidden length are not supported", self._lines[line])
                self._spec.warn("skipping the counts of 0", self._lines[line])
                return

    def _warn_of_unread(self) -> None:
        """Of what may have been meant as a clue or a given cell."""
        read = {*self._sides("rows"), *self._sides("columns")}
        read.update(*map(self._solutions, ("goal", "saved", "solution")))
        unread = {
            f"this <{child.tag}>": child
            for child in self._element
            if child not in read and any(e.tag in _WEIGHTY for e in child.iter())
        }
        for tag, known in _ATTRIBUTES.items():
            for element in self._element.iter(tag):
                for name in element.attrib.keys() - known:
                    unread.setdefault(f"the attribute {common.quoted(name)} of <{tag}>", element)
        for what, element in sorted(unread.items(), key=lambda pair: pair[0])[:5]:
            self._spec.warn(f"skipping {what}, which dlx does not know", self._lines[element])

    def _undeclared(self, name: str, element: Element) -> SpecError:
        cause = f"the colour {common.quoted(name)} is unknown"
        return SpecError(cause, self._lines[element], mend="declare it with <color>")
