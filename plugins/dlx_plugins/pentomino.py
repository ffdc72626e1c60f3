"""Tiling a rectangle, or a board with holes, with different pentominoes."""

import math
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, ClassVar, Self

import click

import dlx
import dlx.cli
from dlx import shapes

_NAMES = tuple("FILNPTUVWXYZ")
_LONGEST_BOARD = 10_000
_MAX_MODELLED = 1_000_000


@dataclass
class Pentomino(shapes.PackingPuzzle):
    """Tile a rectangle or a drawn board with pentominoes, none of them twice.

    Give `size: 6x10`, rows by columns, or draw the board with # for a cell and . for a hole. Any
    of the 12 pieces may be left out. They turn and flip. A piece's letter in place of # puts
    that piece there in advance.
    """

    name = "pentomino"
    aliases = ("pentominoes", "пентамино", "пентомино")
    setting_aliases: ClassVar = {"размер": "size", "размеры": "size", "поле": "size"}
    example = "puzzle: pentomino\nsize: 3x5\n"
    blank_spec = "size: 6x10"

    size: tuple[int, ...]
    drawn: Sequence[tuple[int, ...]] | None = None
    placed: Sequence[tuple[str, Sequence[tuple[int, ...]]]] = ()

    @classmethod
    def resembles(cls, spec: dlx.Spec) -> bool:
        """A board in one part. Digits that are parted, as in a table, are left to the matrices."""
        if len(spec.text) > _LONGEST_BOARD or re.search(r"(?m)^[01][ \t,;]", spec.text):
            return False
        return len(shapes.parts(spec.figure(names=_NAMES))) == 1

    @classmethod
    def parse(cls, spec: dlx.Spec) -> Self:
        if not spec.body:
            return cls(spec.size("size"))
        figure = spec.figure(names=_NAMES)
        if "size" in spec and spec.size("size") != figure.size:
            cause = "the size disagrees with the drawing, which is {}x{}".format(*figure.size)
            raise dlx.SpecError(cause, spec.line_of("size"), mend="keep one of the two")
        return cls(figure.size, *shapes.lettered(spec, figure, _pieces(), is_box="size" in spec))

    def obstacle(self) -> str | None:
        if self._area % 5:
            return f"the board has {self._area:,} cells, which 5 does not divide"
        if self._area > 60:
            return f"the board has {self._area:,} cells, but all 12 pentominoes together cover 60"
        return super().obstacle()

    def answer(self, solution: tuple[Any, ...]) -> dict[str, list[str]]:
        return {"rows": self._rows([*self.placed, *solution], gap="")}

    def with_givens(self, givens: Sequence[Any]) -> str:
        rows = self._rows([("#", self.packing.figure), *self.placed, *givens], gap=" ")
        return "\n".join(["puzzle: pentomino", *rows])

    def _rows(self, laid: Iterable[tuple[str, Iterable[Any]]], gap: str) -> list[str]:
        letters = {cell: name for name, cells in laid for cell in cells}
        rows, columns = map(range, self.size)
        return [gap.join(letters.get((y, x), ".") for x in columns) for y in rows]

    def placements(self, answer: Any) -> Iterable[tuple[str, list[tuple[int, ...]]]]:
        cells = defaultdict(list)
        for place, cell in dlx.Picture.from_rows(answer["rows"]).cells.items():
            cells[cell.text].append(place)
        return cells.items()

    def check(self, answer: Any) -> bool:
        sizes = {(len(answer["rows"]), len(row)) for row in answer["rows"]}
        return sizes == {self.size} and super().check(answer)

    @property
    def _area(self) -> int:
        return math.prod(self.size) if self.drawn is None else len(self.drawn)

    @cached_property
    def packing(self) -> shapes.Packing:  # type: ignore[override]
        if self._area > _MAX_MODELLED:
            raise dlx.SpecError(f"the board is larger than the limit of {_MAX_MODELLED:,} cells")
        cells = self.drawn or product(*map(range, self.size))
        return shapes.Packing(cells, _pieces(), placed=self.placed)


def _pieces() -> list[shapes.Piece]:
    return [replace(piece, copies=(0, 1)) for piece in shapes.piece_set("pentominoes")]


@click.command("pentomino")
@click.argument("sides", nargs=-1, metavar="[M N]")
@dlx.cli.solving
def _command(sides: tuple[str, ...]) -> Pentomino:
    """Tile a rectangle of M rows and N columns with pentominoes, none of them twice."""
    if sides:
        try:
            return Pentomino(_size(" ".join(sides), 2))
        except dlx.SpecError:
            raise click.UsageError("give two whole numbers of 1 or more, as in 6 10") from None
    size = _ask("Rows (M)", 1, 2)
    return Pentomino(size if len(size) == 2 else size + _ask("Columns (N)", 1))


def _ask(question: str, *counts: int) -> tuple[int, ...]:
    """A person is asked again after a slip; a pipe is not."""
    while True:
        click.echo(f"{question}: ", nl=False, err=True)
        typed = sys.stdin.buffer.readline(1000).decode(errors="replace")
        if not sys.stdin.isatty() or not typed:
            click.echo(err=True)
        if not typed:
            raise dlx.SpecError("the input ended", mend="give M and N, as in `dlx pentomino 6 10`")
        try:
            return _size(typed, *counts)
        except dlx.SpecError:
            complaint = f"a side must be a whole number of 1 or more, not {typed.strip()[:40]!r}"
            if not sys.stdin.isatty():
                raise dlx.SpecError(complaint, file="<stdin>") from None
            dlx.cli.note(complaint)


def _size(text: str, *counts: int) -> tuple[int, ...]:
    return dlx.Spec(f"size: {' '.join(text.split())}").size("size", *counts)


@dlx.hookimpl
def dlx_puzzles() -> list[type[dlx.Puzzle]]:
    return [Pentomino]


@dlx.hookimpl
def dlx_commands() -> list[click.Command]:
    return [_command]
