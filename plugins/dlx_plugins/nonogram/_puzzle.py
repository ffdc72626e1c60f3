"""The nonogram as dlx sees it."""

import math
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, Self

from dlx import Cell, ExactCover, Limits, Picture, Puzzle, Spec, SpecError
from dlx_plugins.nonogram import _model
from dlx_plugins.nonogram._clues import Clue, Entry, Given
from dlx_plugins.nonogram._hints import steps

Answer = dict[str, list[str]]

PATIENCE = 10.0  # seconds to look for a picture's doubtful cells, where the user has set no timeout

_UNKNOWN = Cell("?", color="#b8bcc4")
_FIGURE = re.compile(r"(?:[01.*/\s,;]++|#.*+|title:.*+)*+")


class Nonogram(Puzzle):
    """Find the picture from the lengths of the blocks in each row and column.

    Write `rows`, then one clue a line from the top, and `columns`, then one clue a line from the
    left. Part a clue's numbers with spaces or commas, and write 0 for an empty line. `title`, `by`,
    `width` and `height` are optional. For colours, declare each, as in `color r #cc0000`, and put
    its letter after a length: `2r 1 3r`. Blocks of different colours need no gap.

    Cells that are known in advance go below `saved`, row by row: 1 is filled, 0 blank, ? unknown.

    Files in the formats .non, .nonpack, .nin, .mk, .cwd, .g, .gno, JSON and webpbn XML, and
    tournament sets, are read as they are. So is pixel art: dlx derives its clues, and says whether
    they have one solution. `dlx solve -o FILE.non` or `-o FILE.xml` writes the puzzle.
    """

    name = "nonogram"
    aliases = (
        *("нонограмма", "японский кроссворд", "японский-кроссворд", "японский"),
        *("japanese crossword", "griddler", "hanjie", "picross", "paint by numbers"),
    )
    endings = (".non", ".nonpack", ".nonopack", ".nin", ".mk", ".cwd", ".g", ".gno")
    is_relaxed = False
    example = "puzzle: nonogram\ntitle: Flag\nrows\n4\n1 1\n4\n1\n1\ncolumns\n5\n1 1\n1 1\n3\n"

    def __init__(self, entry: Entry):
        self._entry, self._clues = entry, entry.clues
        self._drawing = entry.goal if entry.drawn else None
        self.title = entry.title
        if entry.author:
            self.title += f", by {entry.author}" if entry.title else f"By {entry.author}"
        self._limits = Limits()  # of the last search
        self._left_by_line_logic: int | None = None  # cells; known once the search has begun

    @classmethod
    def recognises(cls, spec: Spec) -> bool:
        if _FIGURE.fullmatch(spec.text, endpos=1 << 16):
            return False  # without the cost of importing the readers
        from dlx_plugins.nonogram._formats import text

        return text.recognises(spec)

    @classmethod
    def resembles(cls, spec: Spec) -> bool:
        from dlx_plugins.nonogram._formats import text

        return text.resembles(spec)

    @classmethod
    def parse_all(cls, spec: Spec) -> list[Self]:
        from dlx_plugins.nonogram._formats import text

        return [cls(entry) for entry in text.read(spec)]

    @classmethod
    def parse(cls, spec: Spec) -> Self:
        first, *others = cls.parse_all(spec)
        if others:
            raise SpecError(f"the file holds {len(others) + 1} puzzles", mend="use parse_all")
        return first

    def obstacle(self) -> str | None:
        return self._clues.obstacle()

    def model(self) -> ExactCover:
        return _model.exact_cover(self._clues)

    def answer(self, solution: tuple[_model.Label, ...]) -> Answer:
        return self._answer(_model.picture(self._clues, solution))

    @classmethod
    def kernels(cls) -> Iterable[Callable[[], object]]:
        from dlx_plugins.nonogram._native import exercises

        return exercises()

    def search(self, limits: Limits) -> Iterator[Answer] | None:
        from dlx import jit

        return self._answers(limits) if jit.ENABLED else None

    def _answers(self, limits: Limits) -> Iterator[Answer]:
        if self.obstacle():
            return
        from dlx_plugins.nonogram._search import pictures, settled

        search, self._limits = settled(self._clues, limits), limits
        self._left_by_line_logic = search.open_cells()
        if self._drawing:
            yield self._answer(self._drawing)
        yield from (self._answer(it) for it in pictures(search, limits) if it != self._drawing)

    def check(self, answer: Any) -> bool:
        clues = self._clues
        rows = answer.get("rows") if isinstance(answer, dict) and len(answer) == 1 else None
        return (
            isinstance(rows, list)
            and len(rows) == clues.height
            and all(isinstance(row, str) and len(row) == clues.width for row in rows)
            and set("".join(rows)) <= set(clues.letters)
            and not clues.flaw("".join(rows))
        )

    def draw(self, answer: Answer) -> Picture:
        return self._picture(self._cells(answer))

    def draw_hint(self, answer: Answer) -> Picture:
        if (step := next(steps(self._clues, self._colors(answer)), None)) is None:
            return replace(self.draw(answer), notes=["Every cell is filled in."])
        known = zip(self._cells(answer, step.cells), step.known, strict=True)
        cells = [cell if colors.bit_count() == 1 else _UNKNOWN for cell, colors in known]
        return replace(self._picture(cells), notes=[f"{step.sentence}, as marked."])

    def solving_steps(self, answer: Answer, limits: Limits) -> Iterator[tuple[str, float]]:
        for step in steps(self._clues, self._colors(answer)):
            limits.check()
            yield f"{step.sentence}.", step.effort

    def draw_blank(self) -> Picture:
        """A given blank is a dot."""
        clues = self._clues
        cells = [Cell()] * (clues.height * clues.width)
        inks = [Cell("•"), *(Cell("#", color=color.rgb) for color in clues.palette[1:])]
        for cell, colors in clues.givens:
            if colors.bit_count() == 1:
                cells[cell] = inks[colors.bit_length() - 1]
        return self._picture(cells)

    def intended_answer(self) -> Answer | None:
        return self._answer(self._entry.goal) if self._entry.goal else None

    def possible_givens(self, answer: Answer) -> Iterator[Given]:
        return (Given(cell, 1 << color) for cell, color in enumerate(self._colors(answer)))

    def with_givens(self, givens: Sequence[Given]) -> str:
        from dlx_plugins.nonogram._formats import writers

        known = sorted((dict(self._clues.givens) | dict(givens)).items())
        clues = self._clues._replace(givens=tuple(Given(*each) for each in known))
        return "puzzle: nonogram\n" + writers.non(self._entry._replace(clues=clues, goal=None))

    def describe_item(self, item: Any) -> str:
        if item[0] == "cell":
            return self._clues.cell_name(item[1])
        return f"{item[0]} {item[2] + 1} of {self._clues.line_name(item[1])}"

    def remarks(self, answers: Sequence[Answer], complete: bool) -> Iterator[str | Picture]:
        if answers:
            yield self._verdict_of_line_logic()
        if len(answers) == 1 and (complete or self._left_by_line_logic == 0):
            yield "The solution is unique."
        elif answers and self._drawing:
            yield from self._verdict_on_drawing(self._drawing)
        elif len(answers) > 1:
            first, second = ("".join(answer["rows"]) for answer in answers[:2])
            cells = {cell for cell, letter in enumerate(first) if letter != second[cell]}
            yield f"The puzzle is ambiguous: the first two solutions differ in {len(cells)} cells."
            yield self._picture(self._cells(answers[0], cells))
        elif self._clues.givens and not (answers or self._clues._replace(givens=()).obstacle()):
            yield "The given cells count as clues: without them there may be a solution."

    def _verdict_on_drawing(self, drawing: bytes) -> Iterator[str | Picture]:
        from dlx_plugins.nonogram import _search

        limits = Limits(PATIENCE) if self._limits.seconds_left == math.inf else self._limits
        proved, undecided = _search.find(self._clues, drawing, limits)
        if proved:
            yield f"The puzzle is ambiguous: {len(proved):,} cells are in doubt, as marked."
            yield self._picture(self._cells(self._answer(drawing), proved))
        if undecided:
            matter = f"{len(undecided):,} more cells are" if proved else "any cell is"
            yield f"There was no time to tell whether {matter} in doubt; give a longer --timeout."
        elif not proved:
            yield "The solution is unique."

    def _verdict_of_line_logic(self) -> str:
        left, cells = self._left_by_line_logic, self._clues.height * self._clues.width
        if left is None:  # another engine found the answers
            from dlx_plugins.nonogram._search import settled

            left = self._left_by_line_logic = settled(self._clues, Limits()).open_cells()
        if left:
            return f"Line logic is not enough: it leaves {left} of {cells} cells open."
        return "Line logic alone solves it."

    def _answer(self, colors: bytes) -> Answer:
        text, width = colors.decode().translate(self._clues.letters), self._clues.width
        return {"rows": [text[start : start + width] for start in range(0, len(text), width)]}

    def _colors(self, answer: Answer) -> list[int]:
        return [*map(self._clues.letters.index, "".join(answer["rows"]))]

    def _cells(self, answer: Answer, marks: Container[int] = ()) -> list[Cell]:
        plain = [Cell(color.letter, color=color.rgb) for color in self._clues.palette]
        marked = [Cell(color.letter, color=color.rgb, marked=True) for color in self._clues.palette]
        return [(marked if at in marks else plain)[c] for at, c in enumerate(self._colors(answer))]

    def _picture(self, in_reading_order: list[Cell]) -> Picture:
        places = product(range(self._clues.height), range(self._clues.width))
        cells = dict(zip(places, in_reading_order, strict=True))
        left = [self._labels(clue) for clue in self._clues.rows]
        return Picture(cells, left=left, top=[self._labels(clue) for clue in self._clues.columns])

    def _labels(self, clue: Clue) -> list[Cell]:
        palette = self._clues.palette
        shades = [color.rgb if len(palette) > 2 else None for color in palette]
        return [Cell(str(length), color=shades[color]) for length, color in clue] or [Cell("0")]
