"""Pencil puzzles, with so few clues that they have many solutions."""

from itertools import combinations, product
from random import Random

from .grids import Cell, cells_of
from .problem import Problem, option, shuffled

_SIDEWAYS = (0, 1), (1, 0), (0, -1), (-1, 0)


def shikaku(side: int, clues: int, seed: int) -> Problem:
    """Rectangles of up to 12 cells fill the grid, and each holds one of the marked cells."""
    cells = cells_of(side, side)
    marks, options = set(Random(seed).sample(cells, clues)), []
    for (top, left), rows, columns in product(cells, range(1, 7), range(1, 7)):
        block = [(top + r, left + c) for r, c in cells_of(rows, columns)]
        if len(block) <= 12 and max(block[-1]) < side and len(marks.intersection(block)) == 1:
            options.append(option(*block))
    return Problem.of(cells, options)


def futoshiki(side: int, signs: int, givens: int, seed: int) -> Problem:
    """A Latin square, in which some neighbours are known to be the smaller."""
    rng, cells, digits = Random(seed), cells_of(side, side), range(side)
    rows, columns, names = (shuffled(digits, rng) for _ in range(3))
    hidden = {(r, c): names[(rows[r] + columns[c]) % side] for r, c in cells}
    pairs = [(a, b) for a in cells for b in _beside(a, side) if hidden[a] < hidden[b]]
    pairs, given, options = rng.sample(pairs, signs), rng.sample(cells, givens), []
    for cell in cells:
        for digit in [hidden[cell]] if cell in given else digits:
            below = [(pair, k) for pair in pairs if pair[0] == cell for k in range(digit + 1)]
            above = [(pair, k) for pair in pairs if pair[1] == cell for k in range(digit, side)]
            lines = ("row", cell[0], digit), ("column", cell[1], digit)
            options.append(option(("cell", cell), *lines, *below, *above))
    kinds = [(kind, k, digit) for kind in ("row", "column") for k in digits for digit in digits]
    return Problem.of([*(("cell", cell) for cell in cells), *kinds], options)


def tents(side: int, trees: int, seed: int) -> Problem:
    """Each tree has a tent beside it, no two tents touch, and each row's tents are counted."""
    rng, pitched = Random(seed), dict[Cell, Cell]()
    for tent in shuffled(cells_of(side, side), rng):
        is_clear = all(max(abs(tent[0] - r), abs(tent[1] - c)) > 1 for r, c in pitched.values())
        tree = rng.choice(_beside(tent, side))
        if is_clear and tent not in pitched and tree not in pitched and len(pitched) < trees:
            pitched[tree] = tent
    counts = {("row", r): sum(tent[0] == r for tent in pitched.values()) for r in range(side)}
    options = [
        option(("tree", tree), ("row", r), *product((r, r + 1), (c, c + 1)))
        for tree in sorted(pitched)
        for r, c in _beside(tree, side)
        if (r, c) not in pitched
    ]
    bounds = {row: (count, count) for row, count in counts.items()}
    return Problem.of((("tree", tree) for tree in sorted(pitched)), options, bounds)


def light_up(side: int, walls: int, seed: int) -> Problem:
    """Lamps light every open cell, along rows and columns, and no lamp lights another."""
    cells = sorted(Random(seed).sample(cells_of(side, side), side * side - walls))

    def run(cell: Cell, down: int, across: int) -> tuple:
        while (before := (cell[0] - down, cell[1] - across)) in cells:
            cell = before
        return "run", cell, down

    runs = {cell: {run(cell, 1, 0), run(cell, 0, 1)} for cell in cells}
    options = [
        option(*sorted(runs[lamp]), *(cell for cell in cells if runs[cell] & runs[lamp]))
        for lamp in cells
    ]
    return Problem.of([], options, dict.fromkeys(cells, (1, 2)))


def minesweeper(side: int, percent_open: int, seed: int) -> Problem:
    """The ways to lay mines that agree with the open cells' numbers."""
    rng, cells = Random(seed), cells_of(side, side)
    mines = set(rng.sample(cells, side * side // 4))
    safe = [cell for cell in cells if cell not in mines]
    opened, options = sorted(rng.sample(safe, side * side * percent_open // 100)), []
    for r, c in opened:
        near = [at for at in cells if max(abs(at[0] - r), abs(at[1] - c)) == 1 and at not in opened]
        for laid in combinations(near, len(mines.intersection(near))):
            options.append(option(("open", r, c), colors={at: at in laid for at in near}))
    return Problem.of((("open", *cell) for cell in opened), options)


def _beside(cell: Cell, side: int) -> list[Cell]:
    steps = [(cell[0] + r, cell[1] + c) for r, c in _SIDEWAYS]
    return [(r, c) for r, c in steps if 0 <= r < side and 0 <= c < side]
