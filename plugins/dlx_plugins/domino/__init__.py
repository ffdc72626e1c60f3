"""Laying out a figure with a whole set of dominoes (after L. Mochalov)."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, product
from typing import Any, ClassVar, Self

import dlx
from dlx import shapes
from dlx_plugins.domino._reader import SET_OF_CELLS, Layout, Point, read_layout

__all__ = ["Domino"]

_IVORY = "#f4efe1"


@dataclass
class Domino(dlx.Puzzle):
    """Lay out a figure with a whole domino set, with equal sums of pips in its regions.

    Touching halves of different tiles must show the same number. In the grid, `.` is empty and
    each other character names a region. The set follows from the number of cells: 12 for double-2,
    30 for double-4, 56 for double-6, and so on to double-9.

    A digit gives a cell's pips in advance. It belongs to the region that it touches; where cells
    are parted by spaces, `A5` says so outright. `sums: A=10 B=14` gives the regions' sums, and
    `sums: none` leaves them free. `regions: parts` makes each separate part a region of its own.
    """

    name = "domino"
    aliases = ("dominoes", "домино")
    setting_aliases: ClassVar = {"суммы": "sums", "сумма": "sums", "области": "regions"}
    example = "puzzle: domino\nAAAA\nA..A\nB..B\nBBBB\n"

    layout: Layout

    @classmethod
    def parse(cls, spec: dlx.Spec) -> Self:
        return cls(read_layout(spec))

    def obstacle(self) -> str | None:
        layout = self.layout
        if layout.highest is None:
            sizes = ", ".join(f"{cells} (double-{top})" for cells, top in SET_OF_CELLS.items())
            return f"{len(layout.regions):,} cells are no whole set of dominoes; sets have {sizes}"
        for part in shapes.parts(layout.regions):
            if len(part) % 2:
                row, column = part[0]
                return (
                    f"the part at row {row + 1}, column {column + 1} has an odd number of cells, "
                    f"{len(part)}"
                )
        cells, total = Counter(layout.regions.values()), sum(layout.sums.values())
        if len(layout.sums) == len(cells) and total != layout.pips:
            if layout.shares_equally:
                return (
                    f"the set's {layout.pips} pips cannot be shared equally by {len(cells)} regions"
                )
            return f"the sums add up to {total}, but the set has {layout.pips} pips"
        halves = sorted(list(range(layout.highest + 1)) * (layout.highest + 2))
        for region, wanted in layout.sums.items():
            least, most = sum(halves[: cells[region]]), sum(halves[-cells[region] :])
            if not least <= wanted <= most:
                return f"region {region} needs {wanted} pips, but can hold only {least} to {most}"
        return None

    def model(self) -> dlx.ExactCover:
        """Cells and tiles are covered once, contacts agree in colour, and sums are weights."""
        layout = self.layout
        if layout.highest is None:
            raise dlx.SpecError(str(self.obstacle()))
        numbers, contacts = range(layout.highest + 1), self._contacts
        tiles = [_tile(*pips) for pips in combinations_with_replacement(numbers, 2)]
        sums = {_sum(region): total for region, total in layout.sums.items()}
        problem = dlx.ExactCover([*layout.regions, *tiles, *sums], contacts, bounds=sums)
        for pair, pips in product(contacts, product(numbers, repeat=2)):
            halves = dict(zip(pair, pips, strict=True))
            if all(layout.given.get(cell, number) == number for cell, number in halves.items()):
                weights = Counter[str]()
                for cell, number in halves.items():
                    if layout.regions[cell] in layout.sums:
                        weights[_sum(layout.regions[cell])] += number
                colors = {
                    contact: number
                    for cell, number in halves.items()
                    for contact in _contacts_of(cell)
                    if contact in contacts and contact != pair
                }
                items = [*pair, _tile(*sorted(pips))]
                problem.add(items, colors=colors, weights=weights, label=(pair, pips))
        return problem

    def symmetries(self) -> Iterator[dict[Hashable, Hashable]]:
        """The figure's symmetries that keep the given pips, and carry sums to equal ones."""
        layout = self.layout
        for image in shapes.symmetries(layout.regions):
            pairs = {(layout.regions[cell], layout.regions[image[cell]]) for cell in image}
            summed = {(one, other) for one, other in pairs if {one, other} & layout.sums.keys()}
            if (
                len(summed) == len(layout.sums)
                and all(layout.sums.get(one) == layout.sums.get(other) for one, other in summed)
                and all(layout.given.get(cell) == layout.given.get(image[cell]) for cell in image)
            ):
                yield {
                    **dict[Hashable, Hashable](image.items()),
                    **{
                        pair: tuple(sorted(image[cell] for cell in pair)) for pair in self._contacts
                    },
                    **{_sum(one): _sum(other) for one, other in summed},
                }

    def answer(self, solution: tuple[Any, ...]) -> dict[str, list[dict[str, Any]]]:
        return {"tiles": [{"cells": [*map(list, at)], "pips": [*pips]} for at, pips in solution]}

    def check(self, answer: Any) -> bool:
        layout, tiles = self.layout, answer["tiles"]
        whole_set = combinations_with_replacement(range((layout.highest or 0) + 1), 2)
        pairs = {tuple(sorted(map(tuple, tile["cells"]))) for tile in tiles}
        pips = _pips(answer)
        return (
            sorted(tuple(sorted(tile["pips"])) for tile in tiles) == list(whole_set)
            and pairs <= self._contacts.keys()
            and len(pips) == 2 * len(tiles)
            and pips.keys() == layout.regions.keys()
            and all(pips[one] == pips[other] for one, other in self._contacts.keys() - pairs)
            and layout.given.items() <= pips.items()
            and layout.sums.items() <= self._totals(pips).items()
        )

    def draw(self, answer: Any) -> dlx.Picture:
        cells = {
            tuple(cell): dlx.Cell(piece=index, pips=number, color=_IVORY)
            for index, tile in enumerate(answer["tiles"])
            for cell, number in zip(tile["cells"], tile["pips"], strict=True)
        }
        totals = self._totals(_pips(answer))
        sums = ", ".join(f"{region} = {total}" for region, total in totals.items())
        return dlx.Picture(cells, notes=[f"Pips: {sums if len(totals) > 1 else self.layout.pips}"])

    def describe_option(self, label: Any) -> str:
        (first, second), pips = label
        return f"{_tile(*pips)} from {self.describe_item(first)} to {self.describe_item(second)}"

    def describe_item(self, item: Any) -> str:
        if item in self.layout.regions:
            return f"row {item[0] + 1}, column {item[1] + 1}"
        if item in self._contacts:
            return " beside ".join(map(self.describe_item, item))
        return f"the sum of {item[3:]}" if item.startswith("sum") else f"the tile {item}"

    def draw_blank(self) -> dlx.Picture:
        sums = ", ".join(f"{region} = {total}" for region, total in self.layout.sums.items())
        rule = f"Lay a double-{self.layout.highest} set. Touching halves of two tiles must match."
        regions = self.layout.regions
        cells = {
            at: dlx.Cell(corner=name, pips=self.layout.given.get(at))
            for at, name in regions.items()
        }
        return dlx.Picture(cells, notes=[rule, *[f"Pips: {sums}"] * bool(sums)])

    def draw_partial(self, labels: tuple[Any, ...]) -> dlx.Picture:
        cells = {cell: dlx.Cell(region) for cell, region in self.layout.regions.items()}
        cells |= {cell: dlx.Cell(pips=n, color=_IVORY) for cell, n in self.layout.given.items()}
        for index, (pair, pips) in enumerate(labels):
            for cell, number in zip(pair, pips, strict=True):
                cells[cell] = dlx.Cell(piece=index, pips=number, color=_IVORY, marked=True)
        return dlx.Picture(cells)

    @cached_property
    def _contacts(self) -> dict[tuple[Point, Point], None]:
        """Each two cells that share a side, as an ordered set."""
        cells = self.layout.regions
        return {
            (c, beside): None for c in cells for _, beside in _contacts_of(c)[:2] if beside in cells
        }

    def _totals(self, pips: dict[Point, int]) -> dict[str, int]:
        """From left to right, as a word is read."""
        totals: dict[str, int] = {}
        for cell in sorted(pips, key=lambda cell: cell[::-1]):
            region = self.layout.regions[cell]
            totals[region] = totals.get(region, 0) + pips[cell]
        return totals


def _contacts_of(cell: Point) -> list[tuple[Point, Point]]:
    row, column = cell
    after = [(cell, (row, column + 1)), (cell, (row + 1, column))]
    return [*after, ((row, column - 1), cell), ((row - 1, column), cell)]


def _pips(answer: Any) -> dict[Point, int]:
    return {
        tuple(cell): number
        for tile in answer["tiles"]
        for cell, number in zip(tile["cells"], tile["pips"], strict=False)
    }


def _tile(low: int, high: int) -> str:
    return f"{low}-{high}"


def _sum(region: str) -> str:
    return f"sum{region}"


@dlx.hookimpl
def dlx_puzzles() -> list[type[dlx.Puzzle]]:
    return [Domino]
