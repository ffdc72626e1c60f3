"""Many small problems beside xcover; samples and frequencies beside a count; and refutations."""

from functools import partial
from itertools import product
from random import Random

import xcover
from families.classics import langford, packing, tilings
from measuring import heading, in_turns, machine, require_agreement, row, timed

import dlx
from dlx import shapes
from dlx.testing import verify_refutation

TINY = [["a", "b"], ["b", "c"], ["c"]]
SUDOKUS, CLUES = 30, 26
MOVES = list(product(range(9), repeat=3))
OPTIONS = [[f"p{r}{c}", f"r{r}{d}", f"c{c}{d}", f"b{r // 3}{c // 3}{d}"] for r, c, d in MOVES]
ITEMS = list(dict.fromkeys(item for option in OPTIONS for item in option))


def built(items: list[str], options: list[list[str]]) -> dlx.ExactCover:
    problem = dlx.ExactCover(items)
    for option in options:
        problem.add(option)
    return problem


def sudoku(seed: int) -> list[int]:
    """The givens, as options, from a random full grid."""
    rng = Random(seed)
    order = rng.sample(range(len(OPTIONS)), len(OPTIONS))
    grid = dlx.solve(built(ITEMS, [OPTIONS[option] for option in order]))
    return rng.sample([order[option] for option in grid], CLUES)


def small_problems() -> None:
    heading("Problem", "dlx, µs", "xcover, µs", "xcover / dlx")

    def race(name: str, ours, theirs, cases: list) -> None:
        require_agreement(name, [len(way(cases[0])) for way in (ours, theirs)])
        runs = (lambda way=way: [*map(way, cases)] for way in (ours, theirs))
        seconds = [1e6 * each / len(cases) for each in in_turns(*runs, enough_seconds=3)]
        row(name, *seconds, seconds[1] / seconds[0])

    def with_xcover(options: list[list[str]]) -> list[int]:
        return next(xcover.covers(options))

    race("Three options", lambda sets: dlx.solve(built([*"abc"], sets)), with_xcover, [TINY] * 500)
    puzzles, model, allowed = [*map(sudoku, range(SUDOKUS))], built(ITEMS, OPTIONS), {}
    for givens in puzzles:
        cells = {option // 9 for option in givens}
        allowed[id(givens)] = [
            o for k, o in enumerate(OPTIONS) if k in givens or k // 9 not in cells
        ]
    ways = {
        "Sudokus, each by `add`": lambda givens: dlx.solve(built(ITEMS, allowed[id(givens)])),
        "Sudokus, each by `from_sets`": lambda givens: dlx.solve(
            dlx.ExactCover.from_sets(allowed[id(givens)])
        ),
        "Sudokus, by `take=`": lambda givens: dlx.solve(model, take=givens),
    }
    for name, ours in ways.items():
        race(name, ours, lambda givens: with_xcover(allowed[id(givens)]), puzzles)


def all_at_once() -> None:
    board = tilings("dominoes", "I", 16, 16).disguised().for_dlx()
    asks = {"Count": dlx.count, "1,000 samples": partial(dlx.sample, size=1000)}
    asks["Frequencies"] = dlx.frequencies
    times = in_turns(*(partial(ask, board, threads=1) for ask in asks.values()), enough_seconds=6)
    heading("Dominoes 16x16", "Seconds", "Times the count's")
    for name, seconds in zip(asks, times, strict=True):
        row(name, seconds, seconds / times[0])


def refutations() -> None:
    def bricks(brick: tuple[int, ...], *sides: int, holes=()):
        piece = shapes.Piece("brick", list(product(*map(range, brick))))
        return packing([piece], *sides, copies=(0, None), holes=holes)

    problems = {
        "Dominoes, 100x100 less two corners": bricks((1, 2), 100, 100, holes=[(0, 0), (99, 99)]),
        "1x2x4 bricks in a 6-cube": bricks((1, 2, 4), 6, 6, 6),
        "1x1x4 rods in a 22-cube": bricks((1, 1, 4), 22, 22, 22),
        "Langford pairs, 101": langford(101),
        "The 35 hexominoes in 14x15": packing("hexominoes", 14, 15),
        "T-tetrominoes in 30x30": tilings("tetrominoes", "T", 30, 30),
    }
    heading("Problem", "Modulus", "`refute`", "`solve`")
    for name, stated in problems.items():
        problem = stated.disguised().for_dlx()
        found = timed(partial(dlx.refute, problem))
        verify_refutation(problem, found.result)
        solving = timed(lambda p=problem: dlx.solve(p, threads=1) is None)
        row(name, found.result.modulus, found, solving)


if __name__ == "__main__":
    print(machine())
    small_problems()
    all_at_once()
    refutations()
