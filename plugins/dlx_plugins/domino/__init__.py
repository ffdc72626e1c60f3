"""Laying out a figure with a whole set of dominoes (after L. Mochalov)."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, product
from typing import Any, ClassVar, Self

import dlx
from dlx import shapes
from dlx_plugins.domino._reader import SET_OF_CELLS, Point, pips_of, read_layout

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

    regions: dict[Point, str]
    given: dict[Point, int]
    sums: dict[str, int]  # regions that are left out are free
    shares_equally: bool

    @classmethod
    def parse(cls, spec: dlx.Spec) -> Self:
        return cls(*read_layout(spec))

    def obstacle(self) -> str | None:
        if self.highest is None:
            sizes = ", ".join(f"{cells} (double-{top})" for cells, top in SET_OF_CELLS.items())
            return f"{len(self.regions):,} cells are no whole set of dominoes; sets have {sizes}"
        for part in shapes.parts(self.regions):
            if len(part) % 2:
                corner = self.describe_item(part[0])
                return f"the part at {corner} has an odd number of cells, {len(part)}"
        cells = Counter(self.regions.values())
        total, pips = sum(self.sums.values()), pips_of(len(self.regions))
        if len(self.sums) == len(cells) and total != pips:
            if self.shares_equally:
                return f"the set's {pips} pips cannot be shared equally by {len(cells)} regions"
            return f"the sums add up to {total}, but the set has {pips} pips"
        halves = sorted(list(range(self.highest + 1)) * (self.highest + 2))
        for region, wanted in self.sums.items():
            least, most = sum(halves[: cells[region]]), sum(halves[-cells[region] :])
            if not least <= wanted <= most:
                return f"region {region} needs {wanted} pips, but can hold only {least} to {most}"
        return None

    def model(self) -> dlx.ExactCover:
        """Cells and tiles are covered once, contacts agree in colour, and sums are weights."""
        if self.highest is None:
            raise dlx.SpecError(str(self.obstacle()))
        numbers, contacts = range(self.highest + 1), self._contacts
        tiles = [_tile(*pips) for pips in combinations_with_replacement(numbers, 2)]
        sums = {_sum(region): total for region, total in self.sums.items()}
        problem = dlx.ExactCover([*self.regions, *tiles, *sums], contacts, bounds=sums)
        for pair, pips in product(contacts, product(numbers, repeat=2)):
            halves = dict(zip(pair, pips, strict=True))
            if all(self.given.get(cell, number) == number for cell, number in halves.items()):
                weights, colors = Counter[str](), {}
                for cell, number in halves.items():
                    if self.regions[cell] in self.sums:
                        weights[_sum(self.regions[cell])] += number
                    for contact in _contacts_of(cell):
                        if contact in contacts and contact != pair:
                            colors[contact] = number
                items = [*pair, _tile(*sorted(pips))]
                problem.add(items, colors=colors, weights=weights, label=(pair, pips))
        return problem

    def symmetries(self) -> Iterator[dict[Any, Hashable]]:
        """The figure's symmetries that keep the given pips, and carry sums to equal ones."""
        for image in shapes.symmetries(self.regions):
            pairs = {(self.regions[cell], self.regions[image[cell]]) for cell in image}
            summed = {(one, other) for one, other in pairs if {one, other} & self.sums.keys()}
            if (
                len(summed) == len(self.sums)
                and all(self.sums.get(one) == self.sums.get(other) for one, other in summed)
                and all(self.given.get(cell) == self.given.get(image[cell]) for cell in image)
            ):
                contacts = {(a, b): tuple(sorted([image[a], image[b]])) for a, b in self._contacts}
                yield {**image, **contacts, **{_sum(one): _sum(other) for one, other in summed}}

    def answer(self, solution: tuple[Any, ...]) -> dict[str, list[dict[str, Any]]]:
        return {"tiles": [{"cells": [*map(list, at)], "pips": [*pips]} for at, pips in solution]}

    def check(self, answer: Any) -> bool:
        tiles = answer["tiles"]
        whole_set = combinations_with_replacement(range((self.highest or 0) + 1), 2)
        pairs = {tuple(sorted(map(tuple, tile["cells"]))) for tile in tiles}
        pips = _pips(answer)
        return (
            sorted(tuple(sorted(tile["pips"])) for tile in tiles) == list(whole_set)
            and pairs <= self._contacts.keys()
            and len(pips) == 2 * len(tiles)
            and pips.keys() == self.regions.keys()
            and all(pips[one] == pips[other] for one, other in self._contacts.keys() - pairs)
            and self.given.items() <= pips.items()
            and self.sums.items() <= self._totals(pips).items()
        )

    def draw(self, answer: Any) -> dlx.Picture:
        cells = {
            tuple(cell): dlx.Cell(piece=index, pips=number, color=_IVORY)
            for index, tile in enumerate(answer["tiles"])
            for cell, number in zip(tile["cells"], tile["pips"], strict=True)
        }
        totals = self._totals(_pips(answer))
        sums = ", ".join(f"{region} = {total}" for region, total in totals.items())
        told = sums if len(totals) > 1 else pips_of(len(self.regions))
        return dlx.Picture(cells, notes=[f"Pips: {told}"])

    def describe_option(self, label: Any) -> str:
        (first, second), pips = label
        return f"{_tile(*pips)} from {self.describe_item(first)} to {self.describe_item(second)}"

    def describe_item(self, item: Any) -> str:
        if item in self.regions:
            return f"row {item[0] + 1}, column {item[1] + 1}"
        if item in self._contacts:
            return " beside ".join(map(self.describe_item, item))
        return f"the sum of {item[3:]}" if item.startswith("sum") else f"the tile {item}"

    def draw_blank(self) -> dlx.Picture:
        given = self.given
        cells = {at: dlx.Cell(corner=name, pips=given.get(at)) for at, name in self.regions.items()}
        listed = ", ".join(f"{region} = {total}" for region, total in self.sums.items())
        rule = f"Lay a double-{self.highest} set. Touching halves of two tiles must match."
        return dlx.Picture(cells, notes=[rule, f"Pips: {listed}"] if listed else [rule])

    def draw_partial(self, labels: tuple[Any, ...]) -> dlx.Picture:
        cells = {cell: dlx.Cell(region) for cell, region in self.regions.items()}
        cells |= {cell: dlx.Cell(pips=n, color=_IVORY) for cell, n in self.given.items()}
        for index, (pair, pips) in enumerate(labels):
            for cell, number in zip(pair, pips, strict=True):
                cells[cell] = dlx.Cell(piece=index, pips=number, color=_IVORY, marked=True)
        return dlx.Picture(cells)

    @property
    def highest(self) -> int | None:
        """The set's highest number, or None if no set has so many cells."""
        return SET_OF_CELLS.get(len(self.regions))

    @cached_property
    def _contacts(self) -> dict[tuple[Point, Point], None]:
        """Each two cells that share a side, as an ordered set."""
        cells = self.regions
        pairs = (pair for cell in cells for pair in _contacts_of(cell)[:2])
        return dict.fromkeys(pair for pair in pairs if pair[1] in cells)

    def _totals(self, pips: dict[Point, int]) -> dict[str, int]:
        """From left to right, as a word is read."""
        totals = Counter[str]()
        for cell in sorted(pips, key=lambda cell: cell[::-1]):
            totals[self.regions[cell]] += pips[cell]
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
