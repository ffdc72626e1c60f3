"""Pieces to pack into boards and boxes."""

from itertools import product
from random import Random

from dlx import shapes

from .grids import cells_of
from .problem import Option, Problem, option


def holed_pentominoes(rows: int, columns: int, seed: int) -> Problem:
    """The twelve pentominoes, in a board with random holes that leave 60 cells."""
    figure = sorted(Random(seed).sample(cells_of(rows, columns), 60))
    return _each_once(shapes.piece_set("pentominoes"), figure)


def holed_trominoes(rows: int, columns: int, holes: int, seed: int) -> Problem:
    """Any number of bent trominoes, in a board with random holes."""
    figure = sorted(Random(seed).sample(cells_of(rows, columns), rows * columns - holes))
    return Problem.of(figure, _placed([(0, 0), (0, 1), (1, 0)], figure))


def polycubes(layers: int, rows: int, columns: int, pieces: int, seed: int) -> Problem:
    """Put a box together again from the pieces that grew in it from random cells."""
    rng, box = Random(seed), list(product(range(layers), range(rows), range(columns)))
    grown = [[cell] for cell in rng.sample(box, pieces)]
    free = [cell for cell in box if [cell] not in grown]
    while free:
        for piece in grown:
            if beside := [cell for cell in free if any(_touch(cell, own) for own in piece)]:
                piece.append(rng.choice(beside))
                free.remove(piece[-1])
    return _each_once([shapes.Piece(f"piece{k}", cells) for k, cells in enumerate(grown)], box)


def mutilated_board(side: int, holes: int, seed: int) -> Problem:
    """Dominoes on a chessboard that has lost some black cells, which is impossible."""
    cells = cells_of(side, side)
    lost = Random(seed).sample([cell for cell in cells if sum(cell) % 2], holes)
    figure = [cell for cell in cells if cell not in lost]
    return Problem.of(figure, _placed([(0, 0), (0, 1)], figure))


def strip(rows: int, columns: int, smallest: int, largest: int) -> Problem:
    """Any number of polyominoes, of a range of sizes. The cells are listed row by row."""
    figure = cells_of(rows, columns)
    pieces = [each for size in range(smallest, largest + 1) for each in shapes.polyominoes(size)]
    return Problem.of(figure, [each for piece in pieces for each in _placed(piece, figure)])


def _each_once(pieces: list[shapes.Piece], figure: list) -> Problem:
    options = [each for piece in pieces for each in _placed(piece.cells, figure, piece.name)]
    return Problem.of([*figure, *(piece.name for piece in pieces)], options)


def _placed(piece: list, figure: list, *also: str) -> list[Option]:
    """A flat piece may be turned over; a solid one cannot be mirrored."""
    places = shapes.placements(piece, figure, flips=len(figure[0]) == 2)
    return [option(*also, *cells) for cells in sorted(map(sorted, places))]


def _touch(a: tuple, b: tuple) -> bool:
    return sum(abs(x - y) for x, y in zip(a, b, strict=True)) == 1
