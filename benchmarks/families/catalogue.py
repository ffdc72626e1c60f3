"""The instances that are raced, and which families are held back from tuning."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from . import allocations, designs, enumerations, graphs, grids, packings, pencil, squares
from .problem import Problem

Family = Callable[..., Problem]
Arguments = tuple[int, ...]

# A good solver counts each of these in a few seconds at most.
TO_COUNT: dict[Family, list[Arguments]] = {
    allocations.bin_packing: [(5, 4, 200, 1), (7, 3, 300, 1)],
    allocations.disjoint_union: [(8, 1), (20, 2)],
    allocations.latin_union: [(6, 16, 110), (4, 20, 160)],
    allocations.roster: [(9, 4, 4, 2), (8, 6, 4, 1), (8, 7, 4, 3)],
    allocations.set_partition: [(40, 480, 5, 1), (60, 2600, 10, 1), (120, 6000, 20, 1)],
    designs.all_interval: [(13,), (15,)],
    designs.costas: [(8,), (9,)],
    designs.dominating_queens: [(7, 7, 4), (8, 8, 4), (6, 7, 5)],
    designs.no_three_in_line: [(8, 0, 1), (10, 15, 1), (11, 30, 1)],
    designs.skolem: [(11,), (12,)],
    designs.steiner: [(15, 52, 1), (15, 55, 2), (19, 38, 1)],
    graphs.binary_constraints: [(36, 170, 8, 70, 2), (40, 200, 10, 66, 1)],
    graphs.dense_coloring: [(40, 42, 7, 3), (60, 50, 8, 3), (70, 18, 5, 4)],
    graphs.geometric_coloring: [(40, 70, 5, 1), (50, 95, 6, 1), (60, 110, 6, 2)],
    graphs.graceful: [(9, 13, 1), (9, 15, 1)],
    graphs.independent_sets: [(40, 75, 2), (44, 70, 1)],
    graphs.matchings: [(26, 8, 1), (56, 4, 2), (90, 3, 1)],
    graphs.sparse_coloring: [(100, 228, 2), (300, 720, 3), (350, 860, 2)],
    grids.dominosa: [(20, 1), (32, 5), (34, 1)],
    grids.edge_matching: [(5, 3, 1), (6, 5, 1), (7, 7, 1)],
    grids.numberlink: [(7, 4, 1), (8, 8, 2), (9, 12, 2)],
    grids.slitherlink: [(16, 60, 1), (20, 60, 2), (24, 65, 3)],
    packings.holed_pentominoes: [(6, 11, 3), (8, 8, 1)],
    packings.holed_trominoes: [(10, 12, 3, 2), (14, 14, 7, 2)],
    packings.mutilated_board: [(10, 2, 1), (12, 2, 1)],
    packings.polycubes: [(3, 3, 4, 7, 1), (3, 4, 4, 8, 2), (4, 4, 4, 8, 1)],
    packings.strip: [(10, 300, 2, 2), (300, 10, 2, 2), (4, 400, 1, 4), (400, 4, 1, 4)],
    squares.crossword: [(6, 90, 2), (7, 115, 2), (9, 125, 2)],
    squares.kakuro: [(5, 10, 2), (5, 20, 1), (6, 35, 3)],
    squares.latin: [(20, 167, 1), (30, 312, 2), (35, 392, 1)],
    squares.magic: [(5, 7, 2), (5, 8, 3), (7, 29, 2)],
    squares.sudoku: [(4, 155, 1), (5, 308, 1), (5, 324, 3)],
    squares.tomography: [(10, 50, 1), (11, 40, 1), (13, 28, 1)],
    squares.transversals: [(12, 2), (13, 1)],
}
# These had no part in choosing the race's constants.
HELD_BACK: dict[Family, list[Arguments]] = {
    enumerations.kings: [(12, 30), (13, 36), (14, 45)],
    enumerations.permanent: [(20, 50, 1), (24, 30, 1), (28, 20, 2)],
    enumerations.rods: [(3, 6, 9, 3), (3, 6, 12, 3), (4, 5, 6, 2)],
    enumerations.round_robin: [(8, 20, 1), (10, 38, 1)],
    enumerations.square_ice: [(15,), (17,), (19,)],
    enumerations.starters: [(11,), (12,)],
    enumerations.triangle_factors: [(27, 60, 2), (30, 50, 1), (36, 38, 2), (42, 30, 1)],
    pencil.futoshiki: [(6, 4, 2, 1), (7, 14, 6, 1), (8, 24, 12, 2)],
    pencil.light_up: [(10, 16, 2), (11, 20, 3), (12, 30, 1), (14, 50, 2), (16, 70, 1)],
    pencil.minesweeper: [(50, 38, 1)],
    pencil.shikaku: [(8, 14, 1), (10, 18, 2), (10, 24, 1), (11, 30, 3)],
    pencil.tents: [(32, 190, 1), (36, 230, 1), (40, 290, 2)],
}
# These are too large to count.
TO_SOLVE: dict[Family, list[Arguments]] = {
    allocations.bin_packing: [(10, 4, 200, 1)],
    allocations.roster: [(10, 28, 5, 1)],
    designs.all_interval: [(22,)],
    designs.costas: [(13,)],
    designs.no_three_in_line: [(12, 0, 1)],
    designs.skolem: [(40,)],
    designs.steiner: [(21, 60, 1)],
    graphs.dense_coloring: [(60, 50, 11, 1)],
    graphs.geometric_coloring: [(300, 1200, 10, 1)],
    graphs.graceful: [(12, 20, 1)],
    graphs.matchings: [(1000, 3, 1)],
    graphs.sparse_coloring: [(400, 880, 1)],
    grids.dominosa: [(48, 2)],
    grids.numberlink: [(12, 14, 1)],
    grids.slitherlink: [(36, 50, 1)],
    packings.holed_trominoes: [(30, 30, 18, 1)],
    squares.crossword: [(11, 400, 1)],
    squares.kakuro: [(10, 25, 1)],
    squares.latin: [(32, 360, 2)],
    squares.magic: [(5, 0, 1)],
    squares.sudoku: [(5, 350, 1)],
    squares.tomography: [(16, 40, 1)],
}


class Instance(NamedTuple):
    name: str
    text: str
    is_countable: bool
    is_held_back: bool = False


def instances(held_back: bool, only: str = "") -> Iterator[Instance]:
    """Those whose names, such as `latin-20-167-1`, contain `only`."""
    for family, countable in (HELD_BACK if held_back else TO_COUNT).items():
        for arguments in countable + TO_SOLVE.get(family, []):
            name = "-".join(map(str, (family.__name__, *arguments)))
            if only in name:
                yield Instance(name, family(*arguments).text(), arguments in countable, held_back)
