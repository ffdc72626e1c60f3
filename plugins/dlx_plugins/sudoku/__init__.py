"""Sudoku, from 4×4 to 25×25. Cells are numbered in reading order."""

import functools
import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import filterfalse, product
from operator import eq, itemgetter
from typing import Any, ClassVar, Self

import dlx
from dlx_plugins.sudoku._reader import EMPTY, SIDES, Grid, grids, of_lines

Label = tuple[int, str]
_GIVEN_COLOR = "#e9ecf0"
_HEAD = 6000  # the characters by which a file is known


class _Board:
    """What all the puzzles with these symbols and boxes share."""

    def __init__(self, symbols: tuple[str, ...], box: tuple[int, ...]):
        self.symbols, self.box, self.side = symbols, box, len(symbols)
        self.places = list(product(range(self.side), repeat=2))
        high, wide = box
        self.houses_of = [
            (("row", y), ("column", x), ("box", y // high * high + x // wide))
            for y, x in self.places
        ]
        self.houses: dict[tuple[str, int], list[int]] = {}
        for cell, houses in enumerate(self.houses_of):
            for house in houses:
                self.houses.setdefault(house, []).append(cell)
        self.readers: list[Callable[[Any], Any]] = [itemgetter(*it) for it in self.houses.values()]
        self.ranks = {symbol: rank for rank, symbol in enumerate(symbols)}
        self.gap = " " if "10" in symbols else ""

    def cells(self, rows: Sequence[str]) -> Sequence[str]:
        return " ".join(rows).split() if self.gap else "".join(rows)

    def model(self, cells: Sequence[str]) -> dlx.ExactCover:
        """Of what the givens leave: each open cell, and each digit that a house lacks."""
        used = {(*house, cells[at]) for house, members in self.houses.items() for at in members}
        digits = [(*house, symbol) for house in self.houses for symbol in self.symbols]
        empty = {cell: place for cell, place in enumerate(self.places) if cells[cell] == EMPTY}
        problem = dlx.ExactCover([*empty.values(), *filterfalse(used.__contains__, digits)])
        for cell, symbol in product(empty, self.symbols):
            items = [(*house, symbol) for house in self.houses_of[cell]]
            if used.isdisjoint(items):
                problem.add([empty[cell], *items], label=(cell, symbol))
        return problem

    @functools.cached_property
    def empty_model(self) -> dlx.ExactCover:
        return self.model(EMPTY * self.side**2)


_board = functools.lru_cache(32)(_Board)


@dataclass
class Sudoku(dlx.Puzzle):
    """Fill the grid so that each row, column and box has each digit once.

    Type the rows, with . or 0 for an empty cell. Spaces, bars and rules between the boxes are
    passed over. Past 9×9, go on with A, B, C, or part numbers by spaces. `size: 16` alone is an
    empty grid, and `box: 3x2` gives the boxes' rows and columns. Files of one puzzle a line, .sdk
    and .ss files need no header.
    """

    name = "sudoku"
    aliases = ("судоку",)
    setting_aliases: ClassVar = {"размер": "size", "блок": "box"}
    endings = (".sdk", ".ss", ".sdm")
    example = "puzzle: sudoku\n1...\n..2.\n.3..\n...4\n"
    blank_spec = "size: 9"

    grid: Grid
    board: _Board

    @classmethod
    def recognises(cls, spec: dlx.Spec) -> bool:
        return _look(spec) == "plain"

    @classmethod
    def resembles(cls, spec: dlx.Spec) -> bool:
        return _look(spec) == "possible"

    @classmethod
    def parse_all(cls, spec: dlx.Spec) -> list[Self]:
        if "size" in spec and not spec.body:
            side, *other = set(spec.size("size", 1, 2))
            if other or side not in SIDES:
                sides = ", ".join(map(str, SIDES))
                raise dlx.SpecError(f"size must be one of {sides}", spec.line_of("size"))
            found = [*of_lines([dlx.Line(1, " ".join(EMPTY * side))] * side)]
        elif not (found := grids(spec)):
            mend = "type its rows, with . for an empty cell"
            raise dlx.SpecError("the grid is missing", mend=mend)
        box, boards = spec.size("box") if "box" in spec else None, {}
        for symbols in {grid.symbols for grid in found}:
            side = len(symbols)
            if "size" in spec and {*spec.size("size", 1, 2)} != {side}:
                cause = f"the grid is {side}x{side}, unlike the size"
                raise dlx.SpecError(cause, spec.line_of("size"))
            if box and math.prod(box) != side:
                raise dlx.SpecError(f"a box of this grid has {side} cells", spec.line_of("box"))
            boards[symbols] = _board(symbols, box or _usual_box(side))
        return [cls(grid, boards[grid.symbols]) for grid in found]

    @classmethod
    def parse(cls, spec: dlx.Spec) -> Self:
        first, *others = cls.parse_all(spec)
        if others:
            raise dlx.SpecError(f"the file holds {len(others) + 1} puzzles", mend="use parse_all")
        return first

    def obstacle(self) -> str | None:
        for (kind, number), members in self.board.houses.items():
            given = [self.grid.cells[at] for at in members if self.grid.cells[at] != EMPTY]
            if len(set(given)) < len(given):
                return f"{kind} {number + 1} has {max(given, key=given.count)} twice"
        return None

    def model(self) -> dlx.ExactCover:
        return dlx.ExactCover(["givens"]) if self.obstacle() else self.board.model(self.grid.cells)

    def shared_model(self) -> tuple[dlx.ExactCover, list[int]]:
        side, ranks = self.board.side, self.board.ranks
        given = [cell * side + ranks[it] for cell, it in enumerate(self.grid.cells) if it != EMPTY]
        return self.board.empty_model, given

    def answer(self, solution: Iterable[Label]) -> dict[str, list[str]]:
        cells, side = [*self.grid.cells], self.board.side
        for cell, symbol in solution:
            cells[cell] = symbol
        join = self.board.gap.join
        return {"rows": [join(cells[at : at + side]) for at in range(0, len(cells), side)]}

    def check(self, answer: Any) -> bool:
        rows, board = answer["rows"], self.board
        cells = board.cells(rows)
        symbols, given = {*board.symbols}, self.grid.cells
        return (
            len(rows) == board.side
            and len(cells) == len(given)
            and all([{*read(cells)} == symbols for read in board.readers])  # noqa: C419
            and sum(map(eq, given, cells)) + given.count(EMPTY) == len(given)
        )

    def one_line(self, answer: Any) -> str:
        return "".join(answer["rows"]) if self.grid.is_one_line else ""

    def draw(self, answer: Any) -> dlx.Picture:
        return self._picture(enumerate(self.board.cells(answer["rows"])), _GIVEN_COLOR, mark=False)

    def draw_partial(self, labels: tuple[Label, ...]) -> dlx.Picture:
        return self._picture(labels, None, mark=True)

    def draw_blank(self) -> dlx.Picture:
        return self._picture((), None, mark=False)

    def with_givens(self, givens: Sequence[Label]) -> str:
        high, wide = box = self.board.box
        setting = [] if box == _usual_box(self.board.side) else [f"box: {high}x{wide}"]
        return "\n".join(["puzzle: sudoku", *setting, *self.answer(givens)["rows"]])

    def describe_item(self, item: Any) -> str:
        if len(item) == 3:
            return f"the {item[2]} of {item[0]} {item[1] + 1}"
        return f"row {item[0] + 1}, column {item[1] + 1}" if len(item) == 2 else str(item)

    def describe_option(self, label: Label) -> str:
        return f"{label[1]} in {self.describe_item(self.board.places[label[0]])}"

    def _picture(self, new: Iterable[Label], shade: str | None, mark: bool) -> dlx.Picture:
        """The givens have the colour `shade`. `mark` is whether the `new` digits are marked."""
        board, side = self.board, self.board.side
        cells = dict.fromkeys(board.places, dlx.Cell(""))
        cells.update((board.places[at], dlx.Cell(symbol, marked=mark)) for at, symbol in new)
        givens = zip(board.places, self.grid.cells, strict=True)
        cells.update((at, dlx.Cell(given, color=shade)) for at, given in givens if given != EMPTY)
        across = [[(y, 0), (y, side)] for y in range(0, side + 1, board.box[0])]
        down = [[(0, x), (side, x)] for x in range(0, side + 1, board.box[1])]
        return dlx.Picture(cells, borders=across + down)


def _usual_box(side: int) -> tuple[int, ...]:
    high = max(rows for rows in range(1, math.isqrt(side) + 1) if side % rows == 0)
    return high, side // high


def _look(spec: dlx.Spec) -> str:
    """How like a Sudoku a file begins. Zeros and ones alone are a matrix or a figure."""
    rows = re.findall(r"(?m)^[-\dA-Z.x*?_·,;|!│┃ \t]{4,}", head := spec.text[:_HEAD])
    marks = "".join(rows)
    has_digits = re.search("[2-9]", marks) or (rows and len(rows[0]) >= 81 and "." in rows[0])
    if not has_digits or not re.search(r"[.0x_*?·]|- -|[,;\t]{2}", marks):
        return ""
    with suppress(dlx.SpecError):
        found = grids(dlx.Spec(head)) if len(head) < _HEAD else of_lines(dlx.Spec(head).body)
        first = next(iter(found), None)
        if first and (first.is_one_line or (EMPTY in first.cells and len(first.symbols) > 8)):
            return "plain"
    return "possible" if len(rows[0].split()) != 2 else ""  # two sizes begin other formats


@dlx.hookimpl
def dlx_puzzles() -> list[type[dlx.Puzzle]]:
    return [Sudoku]
